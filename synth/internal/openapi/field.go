package openapi

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sample"
)

const (
	// maxNesting is the most lists and objects that a checked value may be inside, and maxInner the most such values in
	// one property.
	maxNesting = 5
	maxInner   = 200
	maxValues  = 1000
)

var formats = map[string]blueprint.Type{
	"email": blueprint.Email, "uri": blueprint.URL, "url": blueprint.URL, "uuid": blueprint.UUID, "uuid4": blueprint.UUID,
	"date": blueprint.Date, "date-time": blueprint.DateTime, "time": blueprint.Time, "byte": blueprint.Binary,
}

// uncheckedFormats are the others that JSON Schema and OpenAPI define for strings. One that neither defines is only a note.
var uncheckedFormats = strings.Fields(`binary duration hostname idn-email idn-hostname ipv4 ipv6 iri iri-reference json-pointer regex
	relative-json-pointer uri-reference uri-template`)

// place is where a value is, in a resource's row.
type place struct {
	*document
	// path names it to the caller, and name is its own.
	path, name string
	// outer holds the schemas of the lists and objects that it is in, and room counts how many more may be described.
	outer []*schema
	room  *int
}

func (d *document) place(owner, name string) place {
	return place{document: d, path: owner + "." + brief(name), name: name, room: new(maxInner)}
}

func (p place) inside(s *schema, suffix, name string) place {
	*p.room--
	p.path, p.name, p.outer = p.path+suffix, name, append(slices.Clone(p.outer), s)
	return p
}

func (p place) unchecked(what string) {
	p.LeaveOut(what+" in "+p.path, "it is not checked")
}

// field returns the type and the limits of a value. What it cannot hold is noted as unmet.
func (p place) field(s *schema) blueprint.Field {
	f := blueprint.Field{Name: p.name, Column: p.name, Type: blueprint.JSON}
	for _, what := range s.unbuilt {
		p.unchecked(what)
	}
	switch s.kind {
	case "string":
		p.setText(&f, s)
	case "integer", "number":
		p.setNumber(&f, s)
	case "boolean":
		f.Type = blueprint.Boolean
	case "array", "object":
		p.setShape(&f, s)
	case "":
		if slices.ContainsFunc(s.limits(), func(limit string) bool { return limit != "" }) {
			p.unchecked("a limit with no type")
		}
	default:
		p.unchecked("the type " + brief(s.kind))
	}
	if s.enum != nil && f.Is(blueprint.Boolean, blueprint.JSON) {
		p.unchecked("enum")
	}
	if !f.Satisfiable() || !sample.IsPossible(&f) {
		p.LeaveOut("the limits of "+p.path, "no value was found that keeps them all, so none is checked")
		return blueprint.Field{Name: f.Name, Column: f.Column, Type: f.Type, Values: f.Values}
	}
	return f
}

func (p place) setText(f *blueprint.Field, s *schema) {
	f.Type = blueprint.String
	if known, isKnown := formats[s.format]; isKnown && (known != blueprint.Binary || len(p.outer) == 0) {
		f.Type = known
	} else if isKnown || slices.Contains(uncheckedFormats, s.format) {
		p.unchecked("format " + s.format)
	}
	if isBroken := func(value *node) bool { return value.kind > text || strings.Contains(value.text, "\x00") }; len(s.enum) > 0 &&
		len(s.enum) <= maxValues && !slices.ContainsFunc(s.enum, isBroken) {
		f.Type = blueprint.Enum
		for _, value := range s.enum {
			f.Values = append(f.Values, value.text)
		}
		return
	} else if s.enum != nil {
		p.unchecked("enum")
	}
	if f.IsText() {
		f.MinLength, f.MaxLength = s.shortest, s.longest
	} else if s.shortest+s.longest > 0 && f.Type != blueprint.UUID {
		p.unchecked("the length")
	}
	if f.Type == blueprint.String && isPortable(s.pattern) {
		f.Pattern = s.pattern
	} else if s.pattern != "" {
		p.unchecked("pattern")
	}
	switch f.Type {
	case blueprint.URL:
		p.Assume("A URI must be an http or https URL.")
	case blueprint.Time:
		p.Assume("A time of day is returned in UTC, with no offset.")
	}
}

// dialectal matches what the regular expressions of Go, Pydantic and JavaScript do not all read in one way: flags and
// named groups, most escapes of letters, classes inside classes, and braces that count nothing.
var (
	portableParts = lazily(`\\[dDwWsSbtnr]|\\[^0-9A-Za-z<>\x{80}-\x{10FFFF}]|\(\?:|\{\d+(,\d*)?\}`)
	dialectal     = lazily(`[\\{}\x00\x{10000}-\x{10FFFF}]|\(\?|\[\^?\]|\[[^\]]*(\[|&&|--|~~)`)
)

func isPortable(pattern string) bool {
	const longest = 1000
	if len(pattern) > longest {
		return false
	}
	_, err := regexp.Compile(pattern)
	return err == nil && !dialectal().MatchString(portableParts().ReplaceAllString(pattern, "x"))
}

func (p place) setNumber(f *blueprint.Field, s *schema) {
	f.Type, f.Min, f.Max = blueprint.Type(s.kind), s.min, s.max
	narrow := func(least, most float64) {
		f.Min, f.Max = tighter(f.Min, numeral(least), nil, 1), tighter(f.Max, numeral(most), nil, -1)
	}
	if s.format == "int32" && f.Type == blueprint.Integer {
		narrow(math.MinInt32, math.MaxInt32)
	}
	if least, most, isRun := run(s.enum); isRun && f.Type == blueprint.Integer {
		narrow(least, most)
	} else if s.enum != nil {
		p.unchecked("enum")
	}
	for _, bound := range []**blueprint.Bound{&f.Min, &f.Max} {
		// A bound at the edge of 64 bits says only what the type does, and cannot be written exactly.
		if *bound != nil && math.Abs((*bound).Value) >= math.MaxInt64 && f.Type == blueprint.Integer {
			*bound = nil
		}
	}
	places := math.Round(-math.Log10(s.multipleOf))
	switch {
	case s.multipleOf == 0, s.multipleOf == 1 && f.Type == blueprint.Integer:
	case f.Type == blueprint.Number && places >= 0 && places <= 6 && s.multipleOf == math.Pow10(-int(places)):
		if f.Type, f.Scale = blueprint.Decimal, int(places); len(p.outer) > 0 {
			f.Type, f.Scale = blueprint.Number, 0
			p.unchecked("multipleOf")
		}
	default:
		p.unchecked("multipleOf")
	}
}

func numeral(value float64) *node {
	return &node{kind: number, text: strconv.FormatFloat(value, 'f', -1, 64)}
}

// run returns the ends of different values that are whole numbers with none missing between them.
func run(values []*node) (least, most float64, isRun bool) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		n, isNumber := value.number()
		if !isNumber || n != math.Trunc(n) {
			return 0, 0, false
		}
		least, most = min(least, n), max(most, n)
	}
	return least, most, most-least+1 == float64(len(values))
}

// plainName matches the names of parameters and of inner properties that every stack can write as they are.
var plainName = lazily(`^[A-Za-z][\w.-]{0,59}$`)

func (p place) setShape(f *blueprint.Field, s *schema) {
	holdsItself := slices.ContainsFunc(p.outer, func(outer *schema) bool {
		return len(s.names) > 0 && slices.Equal(outer.names, s.names) && outer.properties[s.names[0]][0] == s.properties[s.names[0]][0]
	})
	if holdsItself || len(p.outer) >= maxNesting || *p.room < len(s.names) {
		p.LeaveOut("the content of "+p.path, "it holds itself, or is too deep or too large, so any JSON is taken")
		return
	}
	if s.kind == "array" {
		inner, items := p.inside(s, "[]", p.name), p.schema(s.items...)
		if items.isNullable {
			p.LeaveOut("null in "+inner.path, "a list holds no null")
		}
		f.Items, f.MinLength, f.MaxLength, f.DistinctItems = new(inner.field(items)), s.shortest, s.longest, s.isDistinct
		return
	}
	f.IsObject = true
	p.noteOthers(s, p.path, false)
	for _, name := range s.names {
		inner, member := p.inside(s, "."+brief(name), name), p.schema(s.properties[name]...)
		if !plainName().MatchString(name) || member.isWriteOnly {
			p.LeaveOut(inner.path, "it is write-only or has an unusual name, so it is not kept")
			continue
		}
		m := inner.field(member)
		m.Optional = !s.required[name] || member.isNullable || member.isReadOnly
		m.RefusesNull = m.Optional && !member.isNullable
		if member.fallback != nil || member.isReadOnly || member.isNullable && s.required[name] {
			p.LeaveOut("the presence of "+inner.path, "inside an object, a property gets no default, is never read-only, and may be left out if it may be null")
		}
		f.Members = append(f.Members, m)
	}
}

// noteOthers notes what an object's schema says of the properties that it does not describe.
func (d *document) noteOthers(s *schema, path string, canRefuse bool) {
	switch {
	case s.isClosed && !canRefuse:
		d.LeaveOut("additionalProperties in "+path, "other properties are dropped, not refused")
	case s.isOpen && len(s.names) > 0:
		d.LeaveOut("additionalProperties in "+path, "other properties are dropped, not kept")
	}
	for name := range s.required {
		if !s.has(name) {
			d.LeaveOut("required in "+path, "it names a property that has no schema")
		}
	}
}
