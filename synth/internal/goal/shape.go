package goal

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"forge/synth/internal/blueprint"
)

const (
	// defaultNow is the text of a default that is the present moment. No value that a caller writes can equal it.
	defaultNow = "\x00now"
	moneyScale = 2
	maxScale   = 8
	maxLength  = 1_000_000
)

// fieldKind returns what the vocabulary or the form of a name says of its values: a value of the "field" class.
func fieldKind(n noun) (string, bool) {
	if len(n) == 0 {
		return "", false
	}
	if kind, found := lookup("field", n...); found {
		return kind, true
	}
	if len(n) > 2 && is("at hand", n[len(n)-2:]...) {
		return "integer", true
	}
	if i := slices.IndexFunc(n, func(word string) bool { return is("name link", word) }); i > 0 && !is("boolean prefix", n[0]) && n[0] != "date" && !is("last word", n.head()) {
		if is("question", n[0]) || n.head() == "to" && (pastForm(n[i-1]) || !is("field", n[:i]...)) {
			return "string", true
		}
		if pastForm(n[i-1]) && i == len(n)-1 && n[i] != "to" {
			return "boolean", true // "checked in"
		}
		if kind, found := fieldKind(n[:i]); found {
			return kind, true
		}
	}
	if kind := kindByForm(n); kind != "" {
		return kind, true
	}
	if kind, found := lookupEnding("field", n); found {
		return kind, true
	}
	if kind, found := lookup("unit", n.head()); found && len(n.head()) > 1 {
		return kind, true
	}
	if participle(n.head()) {
		return "boolean", true
	}
	return "", false
}

// kindByForm returns what the first or last word of a longer name says of its values, if anything.
func kindByForm(n noun) string {
	switch first, last := n[0], n.head(); {
	case len(n) == 1:
	case is("question", first):
		return "string"
	case is("boolean prefix", first):
		return "boolean"
	case last == "at":
		return "datetime"
	case last == "on" || first == "date" || is("date link", last), len(n) == 2 && first == "last" && pastForm(last):
		return "date"
	case first == "time" && pastForm(last):
		return "datetime"
	case first == "num" || first == "n", is("extreme", first) && n.plural() && n.endsIn("thing", "person"):
		return "integer"
	case pastForm(last) && n[:len(n)-1].plural() && !is("measure", n[len(n)-2]):
		return "string" // "materials accepted"
	case last == "by" || last == "to" || last == "from" || first == "place" && pastForm(last):
		return "string"
	case (is("measure", n[len(n)-2]) || last == "used" && is("field", n[len(n)-2])) && (pastForm(last) || is("after measure", last)):
		kind, _ := fieldKind(n[:len(n)-1])
		return kind
	}
	return ""
}

func knownField(n noun) bool {
	_, found := fieldKind(n)
	return found
}

func numeric(n noun) bool {
	kind, _ := fieldKind(n)
	return blueprint.Type(kind).IsNumeric()
}

func choice(n noun) bool {
	kind, _ := fieldKind(n.singular())
	return kind == "choice" || kind == "state"
}

// said is what the caller said of a field, by aspect.
type said map[aspect]trait

func collect(name string, traits []trait) (said, error) {
	all := said{}
	for _, t := range traits {
		if t.aspect == aspectNone && t.text == "" {
			continue
		}
		if earlier, found := all[t.aspect]; found && !reflect.DeepEqual(earlier, t) {
			return nil, fmt.Errorf("the %s of %s is given in two ways", t.aspect, name)
		}
		all[t.aspect] = t
	}
	return all, nil
}

func (s said) has(aspects ...aspect) bool {
	return slices.ContainsFunc(aspects, func(a aspect) bool { _, found := s[a]; return found })
}

// shape makes a field from its name and its traits.
func shape(name string, traits []trait) (blueprint.Field, error) {
	f := blueprint.Field{Name: name, Column: name}
	s, err := collect(name, traits)
	if err != nil {
		return f, err
	}
	kind, _ := fieldKind(nounOf(name))
	f.Type = s.fieldType(kind)
	if (kind == "created" || kind == "updated") && f.Type == blueprint.DateTime && !s.has(aspectUnique, aspectMin, aspectMax) {
		f.Auto = blueprint.Auto(kind)
		return f, nil
	}
	if f.Type == blueprint.Decimal {
		f.Scale = moneyScale
	}
	if err := s.apply(&f); err != nil {
		return f, err
	}
	if !s.has(aspectPresence, aspectDefault, aspectUnique) {
		makeOmissible(&f, kind)
	}
	return f, nil
}

// makeOmissible spares callers the fields that a new row seldom has.
func makeOmissible(f *blueprint.Field, kind string) {
	switch {
	case f.Type == blueprint.Boolean:
		f.Default = nounOf(f.Name).endsIn("true by default")
	case kind == "state" && f.Type == blueprint.Enum && !nounOf(f.Name).endsIn("degree") && !is("truth", strings.ToLower(f.Values[0])):
		f.Default = f.Values[0]
	case kind == "state" && f.Type != blueprint.Enum || nounOf(f.Name).endsIn("omissible"):
		f.Optional = true
	}
}

func (s said) fieldType(kind string) blueprint.Type {
	inferred := blueprint.Type(kind)
	switch kind {
	case "", "choice", "state", "picture":
		inferred = blueprint.String
	case "moment", "created", "updated":
		inferred = blueprint.DateTime
	}
	stated := blueprint.Type(s[aspectType].text)
	switch {
	case s.has(aspectValues):
		return blueprint.Enum
	case s.has(aspectScale):
		return blueprint.Decimal
	case stated == blueprint.String && (inferred == blueprint.Email || inferred == blueprint.URL):
		return inferred
	case s[aspectType].vague && (inferred == blueprint.Integer || inferred == blueprint.Decimal || inferred == blueprint.String && s.has(aspectMin) && s.has(aspectMax)):
		return s.fitNumbers(inferred, false)
	case stated != "":
		return stated
	case s.has(aspectUnit) && (inferred != blueprint.Decimal || s[aspectUnit].text == "integer"):
		return blueprint.Type(s[aspectUnit].text)
	}
	return s.fitNumbers(inferred, kind == "string")
}

// fitNumbers makes a field numeric if its limits or its default say that it is.
func (s said) fitNumbers(inferred blueprint.Type, surelyText bool) blueprint.Type {
	fallback, err := strconv.ParseFloat(s[aspectDefault].text, 64)
	fractional := slices.ContainsFunc([]float64{s[aspectMin].number, s[aspectMax].number, fallback}, func(n float64) bool { return n != math.Trunc(n) })
	if inferred == blueprint.String && !surelyText && (s.has(aspectMin, aspectMax) || err == nil) {
		inferred = blueprint.Integer
		fractional = fractional || s[aspectMin].exclusive && !s.has(aspectMax) // what is only "positive" may be a measure
	}
	if _, flag := lookup("truth", strings.ToLower(s[aspectDefault].text)); flag && inferred == blueprint.String && !surelyText {
		return blueprint.Boolean
	}
	if inferred == blueprint.Integer && fractional {
		return blueprint.Number
	}
	return inferred
}

// apply puts the traits on a field whose type is settled.
func (s said) apply(f *blueprint.Field) error {
	if s.has(aspectPresence) {
		f.Optional = s[aspectPresence].text == "optional"
	}
	f.Unique = f.Unique || s.has(aspectUnique)
	if f.Unique && (f.Type == blueprint.Boolean || f.Type == blueprint.JSON) {
		return fmt.Errorf("%s is a %s, and cannot be unique", f.Name, f.Type)
	}
	if s.has(aspectValues) {
		f.Values = s[aspectValues].values
	}
	if places := s[aspectScale].number; s.has(aspectScale) {
		if f.Scale = int(places); places < 0 || places > maxScale || places != math.Trunc(places) {
			return fmt.Errorf("%s can have 0 to %d decimal places", f.Name, maxScale)
		}
	}
	if err := cmp.Or(s.applyRange(f), s.applyLength(f)); err != nil {
		return err
	}
	if !f.Satisfiable() {
		return fmt.Errorf("no value fits the limits of %s", f.Name)
	}
	if s.has(aspectDefault) {
		return setDefault(f, s[aspectDefault].text)
	}
	return nil
}

func (s said) applyRange(f *blueprint.Field) error {
	if !s.has(aspectMin, aspectMax) {
		return nil
	}
	if f.Type == blueprint.String && s.has(aspectMax) && !s.has(aspectMinLength, aspectMaxLength) {
		s[aspectMaxLength] = s[aspectMax]
		if s.has(aspectMin) {
			s[aspectMinLength] = s[aspectMin]
		}
		return nil
	}
	if !f.IsNumeric() {
		return fmt.Errorf("%s is not a number, so it has no range", f.Name)
	}
	if t, found := s[aspectMin]; found {
		f.Min = &blueprint.Bound{Value: t.number, Exclusive: t.exclusive}
	}
	if t, found := s[aspectMax]; found {
		f.Max = &blueprint.Bound{Value: t.number, Exclusive: t.exclusive}
	}
	return nil
}

func (s said) applyLength(f *blueprint.Field) error {
	if s[aspectNone].text == "filled" && f.Type == blueprint.String {
		f.MinLength = max(f.MinLength, 1)
	}
	if !s.has(aspectMinLength, aspectMaxLength) {
		return nil
	}
	shortest, longest := s[aspectMinLength], s[aspectMaxLength]
	if shortest.exclusive {
		shortest.number++
	}
	if longest.exclusive {
		longest.number--
	}
	if !f.Type.IsFreeText() {
		return fmt.Errorf("%s is not text, so it has no length", f.Name)
	}
	if shortest.number < 0 || max(shortest.number, longest.number) > maxLength || s.has(aspectMaxLength) && longest.number < 1 {
		return fmt.Errorf("the length of %s must be from 1 to %d", f.Name, maxLength)
	}
	f.MinLength, f.MaxLength = max(f.MinLength, int(shortest.number)), cmp.Or(int(longest.number), f.MaxLength)
	return nil
}

func setDefault(f *blueprint.Field, text string) error {
	number, err := strconv.ParseFloat(text, 64)
	inRange := err == nil && math.Abs(number) < 1e15 && f.InRange(number)
	truth, isTruth := lookup("truth", strings.ToLower(text))
	value := slices.IndexFunc(f.Values, func(v string) bool { return blueprint.Snake(v) == blueprint.Snake(text) })
	length := utf8.RuneCountInString(text)
	switch {
	case text == defaultNow && (f.Type == blueprint.Date || f.Type == blueprint.DateTime || f.Type == blueprint.Time):
		f.DefaultNow = true
	case text == defaultNow:
		return fmt.Errorf("%s is not a date or a time, so it cannot default to the present", f.Name)
	case value >= 0:
		f.Default = f.Values[value]
	case is("null", strings.ToLower(text)):
		f.Optional = true
	case f.Type == blueprint.Boolean && isTruth:
		f.Default = truth == "true"
	case f.Type == blueprint.Integer && inRange && number == math.Trunc(number):
		f.Default = int64(number)
	case f.Type == blueprint.Number && inRange, f.Type == blueprint.Decimal && inRange && decimalPlaces(number) <= f.Scale:
		f.Default = number
	case f.Type == blueprint.String && length >= f.MinLength && (f.MaxLength == 0 || length <= f.MaxLength):
		f.Default = text
	default:
		return fmt.Errorf("%q cannot be the default of %s", text, f.Name)
	}
	return nil
}

func decimalPlaces(number float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(number, 'f', -1, 64), ".")
	return len(fraction)
}
