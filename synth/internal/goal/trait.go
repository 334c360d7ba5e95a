package goal

import (
	"fmt"
	"slices"
	"strings"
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
	// vague marks the type "number", which people also say of whole ones.
	vague bool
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
	if numeric(mem.noun) && slices.ContainsFunc(mem.traits, isFormula) {
		mem.traits = slices.DeleteFunc(mem.traits, isFormula)
		p.fail(fmt.Errorf("working out the %s cannot be built without a model", mem.noun))
	}
	if !hasAspect(mem.traits, aspectValues) && p.tryTraits(&mem.traits, func(traits *[]trait) bool { return p.codes(mem.noun, traits) }) {
		return
	}
	if start := p.Pos; !p.Ahead(func() bool { return p.Word("(") && (p.clauseAhead() || p.Sees("relation")) }) && p.skipBrackets() {
		p.fail(fmt.Errorf("%q was not understood", p.Source(start, p.Pos)))
	}
}

// isFormula reports whether what looks like the values of a choice is a division: "bmi (weight / height)".
func isFormula(t trait) bool {
	return len(t.values) == 2 && !slices.ContainsFunc(t.values, func(value string) bool { return len(value) <= len("high") || !numeric(nounOf(strings.ToLower(value))) })
}

// otherUnit accepts "in furlongs" after the name of a number.
func (p *parser) otherUnit(mem *member) bool {
	return numeric(mem.noun) && p.Try(func() bool {
		bracketed := p.Word("(")
		if !p.Word("in") && (!bracketed || len(p.Peek(0)) > len("kcal")) || p.Sees("provable", "stack word", "thing", "aggregate", "rule word", "command") {
			return false
		}
		unit, found := p.nameWord()
		if !found || noun(unit).behaviour() || !p.AtPause() || bracketed && !p.Word(")") {
			return false
		}
		mem.traits = append(mem.traits, trait{aspect: aspectUnit, text: "number"})
		return true
	})
}

// tryTraits keeps the traits that a parser finds only if it succeeds.
func (p *parser) tryTraits(traits *[]trait, parse func(*[]trait) bool) bool {
	var found []trait
	if !p.Try(func() bool { return parse(&found) }) {
		return false
	}
	*traits = append(*traits, found...)
	return true
}

func (p *parser) bracketTraits(traits *[]trait) bool {
	if !p.Word("(") {
		return false
	}
	closed := func(parse func(*[]trait) bool) bool {
		return p.tryTraits(traits, func(found *[]trait) bool { return parse(found) && p.Word(")") })
	}
	return closed(p.traitList) || closed(p.series) || closed(p.examples) || closed(p.valuesThenTraits)
}

// examples accepts "e.g. dog, cat", which limits nothing.
func (p *parser) examples(*[]trait) bool {
	var values []trait
	if !p.Accept("example") || !p.values(&values, 1) {
		return false
	}
	p.Try(func() bool { p.Word(","); return p.Accept("etc") })
	return true
}

func (p *parser) valuesThenTraits(traits *[]trait) bool {
	if !p.values(traits, 2) {
		return false
	}
	p.tryTraits(traits, func(more *[]trait) bool {
		return (p.Word(",", "-") || p.At(stop) && !p.Token(0).EndsLine && p.Word(stop)) && p.traitList(more)
	})
	return true
}

func (p *parser) colonTraits(name noun, traits *[]trait) bool {
	if !p.Word(":", "-", "=") && (!choice(name) || !p.Accept("can be one of")) {
		return false
	}
	if p.Peek(-len(name)-2) == stop && name.plural() && !knownField(name) && p.Peek(1) == "," && p.mostlyFields() {
		return false // "shifts: date, hours" is an entity
	}
	if p.tryTraits(traits, func(found *[]trait) bool {
		return p.trait(found) && (p.atBoundary() || p.Ahead(func() bool { return p.trait(new([]trait)) }))
	}) {
		return true
	}
	if target := noun(p.Token(0).Parts); len(target) > 0 && p.Peek(-1) == ":" && slices.Equal(target, name) && p.Word(p.Peek(0)) {
		*traits = append(*traits, trait{aspect: aspectReference, text: target.name()}) // "owner: Owner"
		return true
	}
	return (choice(name) || !p.mostlyFields() && (!name.plural() || !p.Sees("naming"))) && p.values(traits, 2)
}

// trailingTrait accepts "that must be unique", "from 1 to 5", or ", required" where no name follows.
func (p *parser) trailingTrait(traits *[]trait) bool {
	if p.Word(",", "and") {
		linked := p.Word("which") || p.Peek(-1) == "and" && p.Sees("copula")
		if p.Accept("copula") && linked && p.Peek(-1) == "be" && p.tryTraits(traits, func(found *[]trait) bool {
			return !p.Ahead(func() bool { return p.trait(new([]trait)) }) && p.values(found, 2) && slices.Contains(p.Words(p.Pos-3, p.Pos), "or")
		}) {
			return true
		}
		return (linked || p.Span("one of") > 1 || !p.Sees("type", "unit", "article", "belongs", "field name")) && p.trait(traits) && (p.AtPause() || p.Sees("trait", "default", "bound"))
	}
	relative := p.Word("that", "which", "who")
	if p.Span("trait") <= p.Span("copula") && p.Accept("copula") && relative && p.tryTraits(traits, func(found *[]trait) bool {
		return !p.Ahead(func() bool { return p.trait(new([]trait)) }) && p.values(found, 2)
	}) {
		return true
	}
	return p.trait(traits)
}

// bareValues accepts the values of a choice with no brackets: "priority low/medium/high", "a status of open or closed".
func (p *parser) bareValues(name noun, traits *[]trait) bool {
	if p.Peek(1) == "/" && p.Peek(3) == "/" || choice(name) && (p.Word("of") || p.Peek(1) == "/") {
		return p.values(traits, 2)
	}
	return p.series(traits)
}

func (p *parser) traitList(traits *[]trait) bool {
	start := p.Pos
	for n := 0; n < lookahead && p.tryTraits(traits, func(found *[]trait) bool {
		if p.Pos > start && !p.Word(",", "and") && p.At(stop) && !p.Token(0).EndsLine {
			p.Pos++
		}
		p.Word("and")
		return p.tryTraits(found, p.trait) || p.Accept("copula") && p.trait(found)
	}); {
		n++
	}
	return p.Pos > start
}

// prefixTrait accepts a trait that can stand before a name: "unique", "integer", "1-5".
func (p *parser) prefixTrait(traits *[]trait) bool {
	if p.Sees("type adjective") && !is("function", p.Peek(1)) && len(p.Token(1).Parts) > 0 {
		return p.typeTrait(traits)
	}
	if p.Sees("trait") && !p.Ahead(func() bool { p.Accept("trait"); return p.AtPause() && !p.At(",") }) {
		return p.namedTrait(traits)
	}
	return p.tryTraits(traits, p.rangeTrait) || p.Ahead(func() bool { _, found := p.Number(); return found && p.Sees("characters") }) && p.tryTraits(traits, p.boundTrait)
}

func (p *parser) trait(traits *[]trait) bool {
	return slices.ContainsFunc([]func(*[]trait) bool{
		p.scaleTrait, p.rangeTrait, p.namedTrait, p.boundTrait, p.defaultTrait, p.choiceTrait, p.referenceTrait, p.typeTrait, p.unitTrait,
	}, func(parse func(*[]trait) bool) bool { return p.tryTraits(traits, parse) })
}

func (p *parser) namedTrait(traits *[]trait) bool {
	if p.Sees("article") && is("trait", p.Peek(1)) {
		p.Pos++
	}
	name, found := p.Value("trait")
	*traits = append(*traits, namedTraits[name]...)
	return found && (name != "unique" || !p.Sees("per", "together"))
}

func (p *parser) typeTrait(traits *[]trait) bool {
	p.Accept("type link")
	p.Accept("article")
	if p.Accept("or not") {
		*traits = append(*traits, trait{aspect: aspectType, text: "boolean"})
		return true
	}
	isVague := p.At("number", "numeric")
	name, found := p.Value("type")
	*traits = append(*traits, trait{aspect: aspectType, text: name, vague: isVague})
	p.Try(func() bool {
		if name != "string" || !p.Word("(") {
			return false
		}
		length, found := p.Number()
		if found = found && p.Word(")"); found {
			*traits = append(*traits, trait{aspect: aspectMaxLength, number: length})
		}
		return found
	})
	p.Accept("type noun")
	return found
}

func (p *parser) unitTrait(traits *[]trait) bool {
	p.Word("all", "both", "measured", "stored")
	p.Word("in")
	name, found := p.Value("unit")
	*traits = append(*traits, trait{aspect: aspectUnit, text: name})
	return found
}

func (p *parser) scaleTrait(traits *[]trait) bool {
	p.Word("with", "to")
	places, found := p.Number()
	*traits = append(*traits, trait{aspect: aspectScale, number: places})
	return found && p.Accept("decimal places")
}

// rangeTrait accepts "1-5", "from 1 to 5", "between 3 and 30 characters" and "out of 10".
func (p *parser) rangeTrait(traits *[]trait) bool {
	var low float64
	if !p.Accept("out of") {
		between := p.At("between")
		p.Accept("range")
		var found bool
		if low, found = p.Number(); !found || !p.Word("-", "to", "..", "through") && (!between || !p.Word("and")) {
			return false
		}
	}
	high, found := p.Number()
	lower, upper := aspectMin, aspectMax
	if p.Accept("characters") {
		lower, upper = aspectMinLength, aspectMaxLength
	} else if !is("field", p.Peek(0)) || p.At("stars") && p.Ahead(func() bool { p.Pos++; return p.atBoundary() }) {
		p.Accept("unit")
	}
	p.Word("inclusive")
	*traits = append(*traits, trait{aspect: lower, number: low}, trait{aspect: upper, number: high})
	return found
}

// boundTrait accepts "at most 200 characters", "> 0" and "18 or more".
func (p *parser) boundTrait(traits *[]trait) bool {
	p.Word("of", "with")
	p.Word("exactly")
	p.Accept("article")
	kind, before := p.Value("bound")
	p.Word(":", "=")
	limit, found := p.Number()
	length := p.Accept("characters") || strings.HasSuffix(kind, "length")
	if !before {
		kind, before = p.Value("bound suffix")
		length = p.Accept("characters") || length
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
	prefixed := p.Accept("default")
	t := trait{aspect: aspectDefault}
	if p.Accept("now") {
		t.text = defaultNow
	} else if number, found := p.Number(); found {
		t.text = fmt.Sprint(number)
	} else if t.text, found = p.valueText(); !found {
		return false
	}
	*traits = append(*traits, t)
	return prefixed || p.Accept("by default")
}

func (p *parser) choiceTrait(traits *[]trait) bool {
	if !p.Accept("one of") {
		return false
	}
	p.Word(":")
	if p.Word("(") {
		return p.values(traits, 2) && p.Word(")")
	}
	return p.values(traits, 2)
}

func (p *parser) referenceTrait(traits *[]trait) bool {
	if !p.Accept("foreign key") {
		return false
	}
	p.Accept("determiner")
	var n noun
	if !p.Try(func() (found bool) { found = p.Word("("); n, _ = p.noun(); return found && len(n) > 0 && p.Word(")") }) {
		n, _ = p.noun("trait")
	}
	*traits = append(*traits, trait{aspect: aspectReference, text: n.name()})
	return true
}
