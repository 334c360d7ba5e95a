package goal

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// aspect is a side of a field that the caller can speak of.
type aspect string

const (
	aspectType      aspect = "type"
	aspectUnit      aspect = "unit" // a type that yields to one that is stated
	aspectPresence  aspect = "presence"
	aspectUnique    aspect = "uniqueness"
	aspectValues    aspect = "values"
	aspectDefault   aspect = "default"
	aspectMin       aspect = "minimum"
	aspectMax       aspect = "maximum"
	aspectMinLength aspect = "minimum length"
	aspectMaxLength aspect = "maximum length"
	aspectScale     aspect = "decimal places"
	aspectReference aspect = "reference"
	aspectNone      aspect = "none"
)

// trait is one thing said of a field.
type trait struct {
	aspect    aspect
	text      string
	number    float64
	exclusive bool
	values    []string
}

func hasAspect(traits []trait, a aspect) bool {
	return slices.ContainsFunc(traits, func(t trait) bool { return t.aspect == a })
}

func optionalIf(optional bool) []trait {
	if optional {
		return namedTraits["optional"]
	}
	return nil
}

// namedTraits gives the meaning of the values of the "trait" class.
var namedTraits = map[string][]trait{
	"optional": {{aspect: aspectPresence, text: "optional"}},
	"required": {{aspect: aspectPresence, text: "required"}},
	"filled":   {{aspect: aspectPresence, text: "required"}, {aspect: aspectNone, text: "filled"}},
	"unique":   {{aspect: aspectUnique}},
	"positive": {{aspect: aspectMin, exclusive: true}},
	"natural":  {{aspect: aspectMin}},
	"none":     {{aspect: aspectNone}},
}

// fieldTraits accepts all that follows a field's name. Brackets that are not understood make the clause unmet.
func (p *parser) fieldTraits(mem *member) {
	for n := 0; n < lookahead && (p.tryTraits(&mem.traits, p.bracketTraits) ||
		p.tryTraits(&mem.traits, func(traits *[]trait) bool { return p.colonTraits(mem.noun, traits) }) ||
		p.tryTraits(&mem.traits, p.trailingTrait) || p.otherUnit(mem) || p.tryTraits(&mem.traits, func(traits *[]trait) bool { return p.bareValues(mem.noun, traits) })); {
		n++
	}
	if start := p.pos; !p.ahead(func() bool { return p.word("(") && p.clauseAhead() }) && p.skipBrackets() {
		p.fail(fmt.Errorf("%q was not understood", p.source(start, p.pos)))
	}
}

// otherUnit accepts "in furlongs" after the name of a number.
func (p *parser) otherUnit(mem *member) bool {
	kind, _ := fieldKind(mem.noun)
	return blueprint.Type(kind).IsNumeric() && p.try(func() bool {
		if !p.word("in") || p.sees("provable", "stack word", "thing") {
			return false
		}
		unit, found := p.nameWord()
		if !found || noun(unit).behaviour() || !p.atPause() {
			return false
		}
		mem.traits = append(mem.traits, trait{aspect: aspectUnit, text: "number"})
		return true
	})
}

// tryTraits keeps the traits that a parser finds only if it succeeds.
func (p *parser) tryTraits(traits *[]trait, parse func(*[]trait) bool) bool {
	var found []trait
	if !p.try(func() bool { return parse(&found) }) {
		return false
	}
	*traits = append(*traits, found...)
	return true
}

func (p *parser) bracketTraits(traits *[]trait) bool {
	if !p.word("(") {
		return false
	}
	closed := func(parse func(*[]trait) bool) bool {
		return p.tryTraits(traits, func(found *[]trait) bool { return parse(found) && p.word(")") })
	}
	return closed(p.traitList) || closed(p.examples) || closed(p.valuesThenTraits)
}

// examples accepts "e.g. dog, cat", which limits nothing.
func (p *parser) examples(*[]trait) bool {
	var values []trait
	if !p.accept("example") || !p.values(&values, 1) {
		return false
	}
	p.try(func() bool { p.word(","); return p.accept("etc") })
	return true
}

func (p *parser) valuesThenTraits(traits *[]trait) bool {
	if !p.values(traits, 2) {
		return false
	}
	p.tryTraits(traits, func(more *[]trait) bool {
		return (p.word(",", "-") || p.at(stop) && !p.token(0).endsLine && p.word(stop)) && p.traitList(more)
	})
	return true
}

func (p *parser) colonTraits(name noun, traits *[]trait) bool {
	if !p.word(":", "-", "=") {
		return false
	}
	if p.tryTraits(traits, func(found *[]trait) bool {
		return p.trait(found) && (p.atBoundary() || p.ahead(func() bool { return p.trait(new([]trait)) }))
	}) {
		return true
	}
	return (choice(name) || !p.mostlyFields()) && p.values(traits, 2)
}

// trailingTrait accepts "that must be unique", "from 1 to 5", or ", required" where no name follows.
func (p *parser) trailingTrait(traits *[]trait) bool {
	if p.word(",", "and") {
		linked := p.word("which") || p.peek(-1) == "and" && p.sees("copula")
		p.accept("copula")
		return (linked || !p.sees("type", "unit", "article", "belongs", "field name")) && p.trait(traits) && (p.atPause() || p.sees("trait", "default", "bound"))
	}
	relative := p.word("that", "which", "who")
	if p.span("trait") <= p.span("copula") && p.accept("copula") && relative && p.tryTraits(traits, func(found *[]trait) bool {
		return !p.ahead(func() bool { return p.trait(new([]trait)) }) && p.values(found, 2)
	}) {
		return true
	}
	return p.trait(traits)
}

// bareValues accepts the values of a choice with no brackets: "priority low/medium/high", "a status of open or closed".
func (p *parser) bareValues(name noun, traits *[]trait) bool {
	return choice(name) && (p.word("of") || p.peek(1) == "/") && p.values(traits, 2)
}

func (p *parser) traitList(traits *[]trait) bool {
	start := p.pos
	for n := 0; n < lookahead && p.tryTraits(traits, func(found *[]trait) bool {
		if p.pos > start && !p.word(",", "and") && p.at(stop) && !p.token(0).endsLine {
			p.pos++
		}
		p.word("and")
		return p.tryTraits(found, p.trait) || p.accept("copula") && p.trait(found)
	}); {
		n++
	}
	return p.pos > start
}

// prefixTrait accepts a trait that can stand before a name: "unique", "integer", "1-5".
func (p *parser) prefixTrait(traits *[]trait) bool {
	if p.sees("type adjective") && !is("function", p.peek(1)) && len(p.token(1).parts) > 0 {
		return p.typeTrait(traits)
	}
	if p.sees("trait") && !p.ahead(func() bool { p.accept("trait"); return p.atPause() && !p.at(",") }) {
		return p.namedTrait(traits)
	}
	return p.tryTraits(traits, p.rangeTrait)
}

func (p *parser) trait(traits *[]trait) bool {
	return slices.ContainsFunc([]func(*[]trait) bool{
		p.scaleTrait, p.rangeTrait, p.namedTrait, p.boundTrait, p.defaultTrait, p.choiceTrait, p.referenceTrait, p.typeTrait, p.unitTrait,
	}, func(parse func(*[]trait) bool) bool { return p.tryTraits(traits, parse) })
}

func (p *parser) namedTrait(traits *[]trait) bool {
	if p.sees("article") && is("trait", p.peek(1)) {
		p.pos++
	}
	name, found := p.value("trait")
	*traits = append(*traits, namedTraits[name]...)
	return found && (name != "unique" || !p.sees("per", "together"))
}

func (p *parser) typeTrait(traits *[]trait) bool {
	p.accept("type link")
	p.accept("article")
	name, found := p.value("type")
	*traits = append(*traits, trait{aspect: aspectType, text: name})
	p.try(func() bool {
		if name != "string" || !p.word("(") {
			return false
		}
		length, found := p.number()
		if found = found && p.word(")"); found {
			*traits = append(*traits, trait{aspect: aspectMaxLength, number: length})
		}
		return found
	})
	p.accept("type noun")
	return found
}

func (p *parser) unitTrait(traits *[]trait) bool {
	p.word("in")
	name, found := p.value("unit")
	*traits = append(*traits, trait{aspect: aspectUnit, text: name})
	return found
}

func (p *parser) scaleTrait(traits *[]trait) bool {
	p.word("with", "to")
	places, found := p.number()
	*traits = append(*traits, trait{aspect: aspectScale, number: places})
	return found && p.accept("decimal places")
}

// rangeTrait accepts "1-5", "from 1 to 5", "between 3 and 30 characters" and "out of 10".
func (p *parser) rangeTrait(traits *[]trait) bool {
	var low float64
	if !p.accept("out of") {
		between := p.at("between")
		p.accept("range")
		var found bool
		if low, found = p.number(); !found || !p.word("-", "to", "..", "through") && (!between || !p.word("and")) {
			return false
		}
	}
	high, found := p.number()
	lower, upper := aspectMin, aspectMax
	if p.accept("characters") {
		lower, upper = aspectMinLength, aspectMaxLength
	} else if !is("field", p.peek(0)) || p.at("stars") && p.ahead(func() bool { p.pos++; return p.atBoundary() }) {
		p.accept("unit")
	}
	p.word("inclusive")
	*traits = append(*traits, trait{aspect: lower, number: low}, trait{aspect: upper, number: high})
	return found
}

// boundTrait accepts "at most 200 characters", "> 0" and "18 or more".
func (p *parser) boundTrait(traits *[]trait) bool {
	p.word("of", "with")
	p.accept("article")
	kind, before := p.value("bound")
	p.word(":", "=")
	limit, found := p.number()
	length := p.accept("characters") || strings.HasSuffix(kind, "length")
	if !before {
		kind, before = p.value("bound suffix")
		length = p.accept("characters") || length
	}
	t := trait{aspect: aspectMax, number: limit, exclusive: kind == "above" || kind == "below"}
	lower := kind == "above" || strings.HasPrefix(kind, "min")
	switch {
	case length && lower:
		t.aspect = aspectMinLength
	case length:
		t.aspect = aspectMaxLength
	case lower:
		t.aspect = aspectMin
	}
	if *traits = append(*traits, t); length && !before {
		*traits = append(*traits, trait{aspect: aspectMinLength, number: limit})
	}
	return found && (before || length)
}

func (p *parser) defaultTrait(traits *[]trait) bool {
	prefixed := p.accept("default")
	t := trait{aspect: aspectDefault}
	if p.accept("now") {
		t.text = defaultNow
	} else if number, found := p.number(); found {
		t.text = fmt.Sprint(number)
	} else if t.text, found = p.valueText(); !found {
		return false
	}
	*traits = append(*traits, t)
	return prefixed || p.accept("by default")
}

func (p *parser) choiceTrait(traits *[]trait) bool {
	if !p.accept("one of") {
		return false
	}
	p.word(":")
	if p.word("(") {
		return p.values(traits, 2) && p.word(")")
	}
	return p.values(traits, 2)
}

func (p *parser) referenceTrait(traits *[]trait) bool {
	if !p.accept("foreign key") {
		return false
	}
	p.accept("determiner")
	n, _ := p.noun("trait")
	*traits = append(*traits, trait{aspect: aspectReference, text: n.name()})
	return true
}

// values accepts the values of an enum. A list that uses slashes ends at a comma, and any list ends after its "or".
func (p *parser) values(traits *[]trait, least int) bool {
	var values []string
	separator := ""
	for len(values) < lookahead && p.try(func() bool {
		if len(values) > 0 {
			if separator == "or" || separator == "/" && !p.at("/") || !p.separator() {
				return false
			}
			separator = strings.Replace(p.peek(-1), "and", "or", 1)
		}
		if len(values) >= least && (p.sees("trait", "default", "etc") || p.peek(1) == ":") {
			return false
		}
		value, found := p.valueText()
		if found && p.try(func() bool { return p.word("(") && p.word("default") && p.word(")") }) {
			*traits = append(*traits, trait{aspect: aspectDefault, text: value})
		}
		if found = found && (p.atBoundary() || p.at("or") || p.sees("default")); found && !slices.Contains(values, value) {
			values = append(values, value)
		}
		return found
	}) {
		continue
	}
	*traits = append(*traits, trait{aspect: aspectValues, values: values})
	return len(values) >= least
}

// valueText accepts one value. Words are joined as in a name; what is quoted or hyphenated stays as it was written.
func (p *parser) valueText() (string, bool) {
	start, quote := p.pos, p.token(0).quote
	switch {
	case p.at(stop):
		return "", false
	case quote > 0:
		for p.pos-start < lookahead && !p.done() && p.token(0).quote == quote {
			p.pos++
		}
		return p.source(start, p.pos), true
	case p.span("value") > 1 || p.sees("value") && p.ahead(func() bool { p.pos++; return p.atPause() || p.at("or") }):
		p.accept("value")
	case digitAt(p.peek(0), 0):
		p.pos++
	default:
		if n, found := p.noun("default", "by default"); !found || len(n) > 3 || n.verbal() {
			return "", false
		}
	}
	return strings.ReplaceAll(p.source(start, p.pos), " ", "_"), true
}
