package goal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// maxProbes bounds how many clauses a list looks ahead. Each one multiplies the time.
const maxProbes = 2

// clauseAhead reports whether a list must end here, because a clause of another kind begins.
func (p *parser) clauseAhead() bool {
	if p.probes == maxProbes {
		return true
	}
	p.probes++
	defer func() { p.probes-- }()
	if p.pluralNoun() {
		return false
	}
	if p.Sees("relation") {
		return true
	}
	if (p.Sees("field") && p.Sees("belongs") || p.Sees("modifier") && p.Sees("filler")) && p.Peek(1) == "," {
		return false // "reference, origin"
	}
	if p.atVerbWithObject() {
		return true
	}
	isField := p.Sees("thing", "field") || p.Sees("article") && is("field", p.Peek(1)) && !is("provable", p.Peek(1)) && !is("service", p.Peek(1))
	closed := slices.ContainsFunc([]func() bool{p.provable, p.query, p.readOnly, p.notNeeded, p.bareService, p.accessRule}, func(rule func() bool) bool {
		return p.Ahead(func() bool { return !isField && rule() && p.atBoundary() })
	})
	if !closed && p.nameAhead() {
		return false
	}
	if p.Sees("each") && !p.Sees("article", "many") || p.Sees("belongs", "no", "with", "modal") || p.Sees("filler") && !p.Sees("field", "field name", "thing") {
		return true
	}
	isVerb := p.Peek(-1) == "and" && !p.Sees("field", "thing", "article") && is("via", p.Peek(1)) && is("article", p.Peek(2)) && p.repeated(noun{p.Peek(3)})
	return closed || isVerb || p.Ahead(p.sentenceStart) || p.Ahead(func() bool {
		return !p.Sees("field", "thing") && p.operationList(new([]string)) || p.Sees("mark") && !p.Sees("field")
	})
}

func (p *parser) atVerbWithObject() bool {
	return p.Sees("operation", "mark") && (is("determiner", p.Peek(1)) || p.Peek(1) == "them" || p.Peek(1) == "one" && !p.Sees("field") || p.plainPlural(1))
}

// plainPlural reports whether the word at an offset is a plural that the text has elsewhere too, and no field.
func (p *parser) plainPlural(offset int) bool {
	n := noun(p.Token(offset).Parts)
	return len(n) > 0 && n.plural() && p.repeated(n) && !knownField(n) && !is("generic", n.singular()...) && !p.fieldsFollow(offset)
}

// both accepts "both have a name", in a goal that has two entities.
func (p *parser) both() bool {
	if !p.Accept("both") || !p.Sees("has") {
		return false
	}
	owners := []*subject{{noun: noun{"entries"}}, {noun: noun{"entries"}}}
	p.do(phaseMembers, func(m *model) error {
		all := m.resources()
		if len(all) != len(owners) {
			return errNoOwner
		}
		owners[0].entity, owners[1].entity = all[0], all[1]
		return nil
	})
	return p.predicate(owners)
}

// sentenceStart accepts a subject and the start of what is said of it.
func (p *parser) sentenceStart() bool {
	p.Accept("each", "determiner")
	n, found := p.entityName()
	if found && p.repeated(n) && (!knownField(n) || p.Sees("joins")) && !is("many", p.Peek(-len(n)-1)) && (p.atOpenWord() && p.verbAfter(n) || p.Sees("joins") || p.At("is", "are") && p.Sees("belongs")) {
		return true
	}
	p.Word("that", "which")
	return found && p.Peek(-1) != "that" && p.Peek(-1) != "which" &&
		(p.Sees("verb") && !p.Sees("field") || p.At("belongs", "belong") || p.After("modal", func() bool { return p.Sees("verb", "belongs", "joins") }))
}

// statement accepts a sentence about entities: "each book has a title and belongs to an author".
func (p *parser) statement() bool {
	var owners []*subject
	if p.recordVerb() && !p.Ahead(func() bool { p.Pos++; return p.Sees("verb", "belongs") }) {
		return false
	}
	if p.Ahead(func() bool {
		return p.Accept("pronoun") && p.Sees("has", "modal", "belongs", "copula") && !is("verb", p.Peek(1))
	}) {
		return false
	}
	isEach := p.Sees("each") && p.Peek(-1) == ","
	if !p.List(func() bool {
		p.Accept("each", "determiner")
		n, found := p.entityName()
		if found = found && p.canBeSubject(n); found {
			owners = append(owners, p.subjectFor(n))
		}
		return found
	}) {
		return false
	}
	isListed := p.Word(",") && p.At("has", "is", "needs") || p.lead != leadNone && p.lead != leadVerb
	if len(owners) > 1 && isListed {
		return false // "for students and courses, students have..." is a list and then a sentence
	}
	if p.lead == leadFor && !p.verbAfterFor(owners[0].noun, isEach) || len(owners) == 1 && p.isProject(owners[0].noun) {
		return false
	}
	p.Memory.focus = owners
	return p.predicate(owners) && (p.morePredicates(owners) || true)
}

// canBeSubject reports whether a sentence that begins with the noun is about an entity, and not the project or a field.
func (p *parser) canBeSubject(n noun) bool {
	isThing := is("thing", n.singular()...)
	isField := is("field", n...) && !n.plural() && !n.endsIn("thing") && (!p.At("has", "have") || numeric(n))
	isDemand := (p.Sees("demanding") || n.endsIn("field") && p.Sees("copula")) && !p.repeated(n) && !is("generic", n.singular()...) && !isThing
	isProject := is("app", n.head()) && !n.endsIn("thing") || is("service", n.head()) && !isThing || len(n) > 1 && is("domain", n...) && !p.repeated(n) && p.At("with")
	isProject = isProject && !strings.HasSuffix(p.Peek(-1), "_")
	isFigure := p.lead == leadWith && numeric(n.singular()) && !n.endsIn("thing") // "with prices in many currencies"
	return !isProject && !isFigure && (!p.hasFields || !isField && !isDemand)
}

// verbAfterFor reports whether a noun that follows "for" is the subject of a sentence all the same.
func (p *parser) verbAfterFor(n noun, isEach bool) bool {
	return p.At("i", "we", "store", "record", "keep", "track") || p.Sees("verb", "modal") || n.plural() && p.Sees("links") && is("article", p.Peek(1)) || isEach && (p.Sees("belongs") || is("many", p.Peek(1))) ||
		n.plural() && (p.Span("belongs") > 1 || p.Ahead(p.byline))
}

// isProject reports whether a noun names the project, as in "a hospital with patients".
func (p *parser) isProject(n noun) bool {
	return !n.plural() && ((n.endsIn("domain", "app") || p.lead == leadFor && !n.endsIn("thing")) && p.partsAhead() || p.namesProject(n))
}

// subjectFor returns the subject that a sentence's noun stands for. "Each entry" is whatever was last spoken of.
func (p *parser) subjectFor(n noun) *subject {
	s := &subject{noun: n}
	if len(p.Memory.focus) != 1 || !is("generic", n.singular()...) || p.namedBefore(n) {
		p.do(phaseSubjects, func(m *model) error { return m.mention(s) })
		return s
	}
	earlier := p.Memory.focus[0]
	p.do(phaseSubjects, func(m *model) error {
		if s.entity = m.named(n); s.entity == nil && earlier.topic {
			earlier.described = earlier.described || !earlier.setting()
			if earlier.setting() {
				return m.mention(s)
			}
		}
		return nil
	})
	p.do(phaseMembers, func(m *model) (err error) {
		if s.entity == nil {
			s.entity, err = m.owner(earlier)
		}
		return err
	})
	return s
}

// namedBefore reports whether a word such as "items" is the name of its own entity here.
func (p *parser) namedBefore(n noun) bool {
	focus := p.Memory.focus[0]
	plural := blueprint.Plural(n.head())
	return focus.topic && n.plural() && focus.noun.endsIn("event") ||
		!focus.topic && focus.noun.endsIn("person") && slices.Contains(p.Words(max(0, p.Pos-lookahead), max(0, p.Pos-len(n))), plural)
}

// focusPredicates accepts what is said of the entities last spoken of: "each with a name", "belongs to an owner".
func (p *parser) focusPredicates() bool {
	if len(p.Memory.focus) == 0 {
		return false
	}
	owners := p.Memory.focus
	pronoun := p.Accept("pronoun") || p.Try(func() bool { return p.Word("for") && p.Accept("pronoun") })
	if p.Word(","); owners[0].topic && (!pronoun || p.Peek(-1) == "it" || p.Peek(-1) == "that" || p.Peek(-1) == "which") {
		return false
	}
	if !pronoun && !p.Sees("belongs", "modal") && !p.At("has", "have", "having") {
		return false
	}
	return p.predicate(owners) && (p.morePredicates(owners) || true)
}

func (p *parser) morePredicates(owners []*subject) bool {
	start := p.Pos
	for n := 0; n < lookahead && p.Try(func() bool {
		joined := p.Separator()
		if joined && p.pluralNoun() {
			return false // "albums (title) and tracks (title)"
		}
		p.Word("each", "which", "that")
		return (joined || p.Sees("belongs") || p.Peek(-1) == ")" && (p.Sees("modal", "has", "copula", "owns") || p.atOpenWord() || p.Ahead(p.byline))) && !p.At("with") && p.predicate(owners)
	}); {
		n++
	}
	return p.Pos > start
}

func (p *parser) predicate(owners []*subject) bool {
	optional, isModal := false, p.Sees("modal")
	for n := 0; n < lookahead && p.Span("modal") >= max(1, p.Span("has")); n++ {
		value, _ := p.Value("modal")
		optional = optional || value != ""
	}
	return p.Try(func() bool { return p.links(owners) }) || p.Try(func() bool { return p.belongs(owners, optional) }) ||
		p.After("joins", func() bool { return p.related(owners, true) }) ||
		p.After("has", func() bool {
			style := styleList
			if p.Peek(-1) == "with" && p.Peek(-2) != "each" {
				style = styleLoose
			} else if optional {
				style = styleOptional
			}
			p.Accept("fields")
			return p.Try(func() bool { return p.At(":", "(", stop) && p.fieldBlock(owners, style) }) || p.members(owners, style)
		}) ||
		p.After("owns", func() bool { return p.related(owners, false) }) ||
		p.Try(func() bool {
			return !isModal && owners[0] != nil && !is("account holder", owners[0].noun...) && p.Accept("looks after") && p.related(owners, false)
		}) ||
		p.Try(func() bool {
			return p.Peek(-2) == "each" && p.Word("'s") && p.members(owners, styleList) && !p.Sees("copula")
		}) ||
		p.Try(func() bool {
			return owners[0].isSingle() && is("every", p.Peek(-len(owners[0].noun)-1)) && p.At(":", "=", "-") && p.fieldBlock(owners, styleList)
		}) ||
		p.Try(func() bool { return p.anyRelation(owners, optional) }) ||
		p.Try(func() bool { return p.states(owners) })
}

// states accepts "is open or closed", which gives a status.
func (p *parser) states(owners []*subject) bool {
	var traits []trait
	if !p.Accept("copula") || owners[0] == nil || knownField(owners[0].noun.singular()) && !owners[0].noun.endsIn("thing") {
		return false
	}
	p.Word("either")
	start := p.Pos
	if !p.values(&traits, 2) || !p.AtPause() {
		return false
	}
	words := noun(p.Words(start, p.Pos))
	if !slices.Contains(words, "or") || slices.ContainsFunc(words, func(word string) bool { return !is("state value", word) && word != "or" && word != "," }) {
		return false
	}
	p.attach(owners, &member{subject: subject{noun: noun{"status"}}, traits: traits, stray: stray{text: p.Source(start, p.Pos), listed: p.Source(start, p.Pos)}})
	return true
}
