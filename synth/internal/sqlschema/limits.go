package sqlschema

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"forge/synth/internal/blueprint"
)

// maxSetMembers bounds the words whose combinations are spelled out as an enum.
const maxSetMembers = 5

var (
	emailPattern  = regexp.MustCompile(`^[%_]+@[%_]+(\.[%_]+)?$`)
	memberPattern = regexp.MustCompile(`^%[^%_,]+%$`)
)

// narrow gives a text field a type that says more, and reports whether the field now has that type.
func narrow(f *blueprint.Field, to blueprint.Type) bool {
	if f.Type == blueprint.String && f.Reference == nil && (f.MinLength == 0 || to.IsFreeText()) {
		retype(f, to)
	}
	return f.Type == to
}

// limit holds a numeric field to one side of a value, or to the value itself.
func limit(f *blueprint.Field, operator string, value float64) bool {
	if f.Type == blueprint.Boolean {
		return operator == ">=" && value <= 0 || operator == "<=" && value >= 1
	}
	if operator == "!=" && f.Min != nil && f.Min.Value >= value {
		operator = ">"
	}
	if !isNumeric(f.Type) || operator == "!=" {
		return false
	}
	bound := &blueprint.Bound{Value: value, Exclusive: operator == "<" || operator == ">"}
	if operator[0] != '<' && (f.Min == nil || value > f.Min.Value || value == f.Min.Value && bound.Exclusive) {
		f.Min = bound
	}
	if operator[0] != '>' && (f.Max == nil || value < f.Max.Value || value == f.Max.Value && bound.Exclusive) {
		f.Max = bound
	}
	return true
}

// limitLength does for the length of a text field what limit does for a number.
func limitLength(f *blueprint.Field, operator string, value float64) bool {
	lengths := blueprint.Field{Type: blueprint.Integer, Min: &blueprint.Bound{Value: float64(f.MinLength)}}
	if f.MaxLength > 0 {
		lengths.Max = &blueprint.Bound{Value: float64(f.MaxLength)}
	}
	if value != math.Trunc(value) || value > math.MaxInt32 || !limit(&lengths, operator, value) {
		return false
	}
	shortest, longest := int(lengths.Min.Value), math.MaxInt32
	if lengths.Min.Exclusive {
		shortest++
	}
	if lengths.Max != nil {
		if longest = int(lengths.Max.Value); lengths.Max.Exclusive {
			longest--
		}
	}
	outside := func(text string) bool { n := utf8.RuneCountInString(text); return n < shortest || n > longest }
	switch {
	case f.Type == blueprint.Enum:
		return !slices.ContainsFunc(f.Values, outside)
	case f.Type == blueprint.UUID:
		return !outside("00000000-0000-0000-0000-000000000000")
	case f.Type == blueprint.Date:
		return !outside("2006-01-02")
	case !f.Type.IsFreeText():
		return f.Type != blueprint.Binary && shortest <= 1 && lengths.Max == nil
	}
	if f.MinLength = shortest; lengths.Max != nil {
		f.MaxLength = longest
	}
	return longest > 0
}

// expressValues handles alternatives that each hold the same column, or its typeof, to constants by = or IN.
func (e *entity) expressValues(choices []phrase) bool {
	var subject phrase
	var values []string
	for _, choice := range choices {
		left, operator, right := comparison(choice)
		listed := []phrase{right}
		if n := len(choice); n > 2 && choice[n-2:].is("IN ()") {
			left, operator, listed = choice[:n-2], "=", choice[n-1].inner.split(",")
		}
		if operator != "=" || subject != nil && !sameName(subject.String(), left.String()) {
			return false
		}
		subject = left
		for _, item := range listed {
			text, ok := e.constant(item)
			if !ok && !item.is("NULL") {
				return false
			}
			if ok && !slices.Contains(values, text) {
				values = append(values, text)
			}
		}
	}
	if f := e.called(subject, "typeof"); f != nil {
		f.Optional = f.Optional && slices.Contains(values, "null")
		return slices.Contains(values, storageClass(f.Type))
	}
	f := e.operand(subject)
	return f != nil && len(values) > 0 && limitValues(f, values)
}

// storageClass returns what typeof says of a stored value of this type.
func storageClass(t blueprint.Type) string {
	switch t {
	case blueprint.Integer, blueprint.Boolean:
		return "integer"
	case blueprint.Number, blueprint.Decimal:
		return "real"
	case blueprint.Binary:
		return "blob"
	}
	return "text"
}

func limitValues(f *blueprint.Field, values []string) bool {
	if f.Type == blueprint.String || f.Type == blueprint.Enum {
		// A list outranks a declared length, which SQLite does not enforce.
		values = slices.DeleteFunc(values, func(value string) bool {
			return utf8.RuneCountInString(value) < f.MinLength || f.Type == blueprint.Enum && !slices.Contains(f.Values, value)
		})
		if len(values) > 0 {
			retype(f, blueprint.Enum)
			f.Values = values
		}
		return len(values) > 0
	}
	if len(values) == 2 && (f.Type == blueprint.Boolean || isNumeric(f.Type) && f.Reference == nil) {
		a, aKnown := truths[fold(values[0])]
		b, bKnown := truths[fold(values[1])]
		if aKnown && bKnown && a != b {
			retype(f, blueprint.Boolean)
			return true
		}
	}
	// Whole numbers with no gap between them are a range.
	var numbers []float64
	for _, text := range values {
		value, ok := parseNumber(text)
		if !ok || value != math.Trunc(value) {
			return false
		}
		numbers = append(numbers, value)
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	lowest, highest := numbers[0], numbers[len(numbers)-1]
	return f.Type == blueprint.Integer && highest-lowest == float64(len(numbers)-1) && limit(f, ">=", lowest) && limit(f, "<=", highest)
}

// expressPatterns handles alternatives that each test the same column with LIKE, where they follow a known idiom.
// The field then accepts less than the patterns do, which is noted as an assumption.
func (e *entity) expressPatterns(choices []phrase) bool {
	var f *blueprint.Field
	var patterns []string
	for _, choice := range choices {
		if !choice.is("_ LIKE '") || f != nil && f != e.operand(choice[:1]) {
			return false
		}
		if f = e.operand(choice[:1]); f == nil {
			return false
		}
		patterns = append(patterns, choice[2].value())
	}
	has := func(pattern string) bool { return slices.Contains(patterns, pattern) }
	switch {
	case slices.ContainsFunc(patterns, emailPattern.MatchString) && narrow(f, blueprint.Email):
		e.Assume("%s takes an email address, which is stricter than its CHECK.", e.label(f))
	case (has("http%") || has("http://%") && has("https://%")) && narrow(f, blueprint.URL):
		e.Assume("%s takes a URL, which is stricter than its CHECK.", e.label(f))
	case len(patterns) > 1 && len(patterns) <= maxSetMembers && f.Type == blueprint.String && f.Reference == nil &&
		!slices.ContainsFunc(patterns, func(pattern string) bool { return !memberPattern.MatchString(pattern) }) &&
		limitValues(f, combinations(patterns)):
		e.Assume("%s takes the words that its CHECK names, alone or joined by commas in that order.", e.label(f))
	default:
		return false
	}
	return true
}

// combinations returns the values of a SET column whose members are tested by patterns like %member%.
func combinations(patterns []string) []string {
	var all []string
	for _, pattern := range patterns {
		member := strings.Trim(pattern, "%")
		for _, earlier := range slices.Clone(all) {
			all = append(all, earlier+","+member)
		}
		all = append(all, member)
	}
	slices.SortStableFunc(all, func(a, b string) int { return strings.Count(a, ",") - strings.Count(b, ",") })
	return all
}
