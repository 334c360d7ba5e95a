package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// clauseAhead reports whether a list must end here, because a clause of another kind begins.
func (p *parser) clauseAhead() bool {
	if p.pluralNoun() {
		return false
	}
	if p.Sees("field") && p.Sees("belongs") && p.Peek(1) == "," {
		return false // "reference, origin"
	}
	if p.Sees("operation", "mark") && (is("determiner", p.Peek(1)) || p.Peek(1) == "them") {
		return true
	}
	closed := slices.ContainsFunc([]func() bool{p.provable, p.query, p.readOnly, p.notNeeded, p.bareService, p.accessRule}, func(rule func() bool) bool {
		return p.Ahead(func() bool { return !p.Sees("thing", "field") && rule() && p.atBoundary() })
	})
	if !closed && p.nameAhead() {
		return false
	}
	if p.Sees("each") && !p.Sees("article", "many") || p.Sees("belongs", "no", "with", "modal") || p.Sees("filler") && !p.Sees("field", "field name", "thing") {
		return true
	}
	return closed || p.Ahead(p.sentenceStart) || p.Ahead(func() bool {
		return !p.Sees("field", "thing") && p.operationList(new([]string)) || p.Sees("mark") && !p.Sees("field")
	})
}

// sentenceStart accepts a subject and the start of what is said of it.
func (p *parser) sentenceStart() bool {
	p.Accept("each", "determiner")
	_, found := p.entityName()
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
	found := p.List(func() bool {
		p.Accept("each", "determiner")
		n, found := p.entityName()
		if !found || is("app", n.head()) && !n.endsIn("thing") || is("service", n.head()) && !is("thing", n.singular()...) {
			return false
		}
		s := p.subjectFor(n)
		owners = append(owners, s)
		return true
	})
	if !found {
		return false
	}
	p.Word(",")
	if p.lead != leadNone && p.lead != leadVerb && len(owners) > 1 {
		return false // "for students and courses, students have..." is a list and then a sentence
	}
	if p.lead == leadFor && (p.Span("belongs") < 2 || !owners[0].noun.plural()) && !p.At("i", "we", "store", "record", "keep", "track") && !p.Sees("verb", "modal") && (!isEach || !p.Sees("belongs")) {
		return false
	}
	if len(owners) == 1 && !owners[0].noun.plural() && ((owners[0].noun.endsIn("domain", "app") || p.lead == leadFor && !owners[0].noun.endsIn("thing")) && p.partsAhead() || p.namesProject(owners[0].noun)) {
		return false
	}
	p.Memory.focus = owners
	return p.predicate(owners) && (p.morePredicates(owners) || true)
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
		p.Word("each", "which", "that")
		return (joined || p.Sees("belongs") || p.Peek(-1) == ")" && (p.Sees("modal", "has") || p.atOpenWord() || p.Ahead(p.byline))) && !p.At("with") && p.predicate(owners)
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

// anyRelation accepts a verb that the vocabulary does not list between two entities: "a doctor treats many patients",
// "each shift is covered by one nurse". Both must be named elsewhere, and the verb must not be an order.
func (p *parser) anyRelation(owners []*subject, optional bool) bool {
	passive := p.Accept("copula")
	verb := noun{p.Peek(0)}
	stem := noun{strings.TrimSuffix(verb[0], "ed"), strings.TrimSuffix(verb[0], "d"), verb.singular()[0]}
	isDeed := slices.ContainsFunc(stem, func(word string) bool {
		return (is("command", word) || is("operation", word) || is("dynamic", word) || is("deed", word) || is("effect", word)) && !is("relating verb", word)
	})
	if p.Sees("service", "app", "keeper") && !p.Sees("record") || !p.openWord() || isDeed || verb.behaviour() || passive && !pastForm(verb[0]) && verb[0] != "available" {
		return false
	}
	linked := p.Word("by", "in", "on", "at", "to", "for", "from", "into", "under") || p.Word("with") && p.Sees("many", "article")
	p.Word("by")
	many := p.Accept("many")
	one := p.Accept("article")
	n, found := p.entityName()
	many = many || !one && !passive
	isNew := found && (n.endsIn("person") || is("many", p.Token(-len(n)-1).Word)) && objection(n, false, true) == nil
	if !found || !p.repeated(n) && !isNew || passive && !linked || !many && !one && !n.plural() || !p.AtPause() {
		return false
	}
	shared := p.Accept("vice versa") || linked
	for _, s := range owners {
		p.do(phaseMembers, func(m *model) error {
			owner, err := m.owner(s)
			other := m.find(n)
			if other == nil && isNew && err == nil {
				other, err = m.declare(n)
			}
			switch {
			case err != nil:
				return err
			case other == nil || other == owner:
				return fmt.Errorf("%q is not one of the other entities", n.String())
			case many && shared:
				return m.join(owner, other)
			case many:
				return m.hasMany(owner, other)
			default:
				return m.refer(owner, other, other.Name, optionalIf(optional))
			}
		})
	}
	return true
}

// belongs accepts "belongs to an owner and a clinic", or "belongs to many groups".
func (p *parser) belongs(owners []*subject, optional bool) bool {
	if p.At("in", "at") && p.Ahead(p.placeAside) && !owners[0].isSingle() || !p.Accept("belongs") && !p.byline() {
		return false
	}
	first := true
	described := !is("via", p.Peek(-1)) || owners[0] != nil && p.Peek(-2) != owners[0].noun.head() // in "trees in a park with a height", the trees have it
	return p.List(func() bool {
		if !first && (p.clauseAhead() || !p.Sees("article") && !p.At("to")) {
			return false
		}
		first = false
		p.Word("to")
		many := p.Accept("many")
		atMostOne := p.Accept("at most one")
		optional := atMostOne || optional
		another := p.Word("another") || atMostOne
		if p.At("my", "our") {
			return false
		}
		determined := p.Accept("article", "determiner")
		p.Accept("piece of")
		optional = p.Word("optional") || optional
		n, found := p.entityName()
		if !found || !p.atBoundary() || !determined && !many && !another && !n.endsIn("thing") && !n.plural() {
			return false
		}
		optional = p.Try(func() bool { return p.Word("(") && p.Word("optional") && p.Word(")") }) || optional
		target := p.relative(n)
		p.Try(func() bool { return p.At("(") && p.fieldBlock([]*subject{target}, styleList) })
		p.Try(func() bool { return described && p.Word("with") && p.members([]*subject{target}, styleLoose) })
		return p.relate(owners, target, func(m *model, owner, other *entity) error {
			if many {
				return m.join(owner, other)
			}
			return m.refer(owner, other, other.Name, optionalIf(optional))
		})
	})
}

// pairOf accepts the "players" of "a game is between two players", which are two references.
func (p *parser) pairOf(owners []*subject) bool {
	n, found := p.entityName()
	return found && n.plural() && n.endsIn("thing", "person") && p.AtPause() && p.relate(owners, p.relative(n), func(m *model, owner, other *entity) error {
		return cmp.Or(m.refer(owner, other, "first_"+other.Name, nil), m.refer(owner, other, "second_"+other.Name, nil))
	})
}

// byline accepts the "by" of "poems (title) by poets (name)", and the "for" of "each for a project".
func (p *parser) byline() bool {
	return p.Peek(-1) == ")" && p.Peek(2) == "(" && p.Word("by", "from", "at")
}

// links accepts "links a book to a member".
func (p *parser) links(owners []*subject) bool {
	end := func() bool {
		p.Accept("article")
		n, found := p.entityName()
		return found && p.relate(owners, p.relative(n), func(m *model, owner, other *entity) error { return m.refer(owner, other, other.Name, nil) })
	}
	if p.Try(func() bool { return p.Accept("links", "has") && p.Word("two", "2") && p.pairOf(owners) }) {
		return true
	}
	return p.Accept("links") && end() && p.Word("to", "with", "and") && end() && p.atBoundary()
}

// related accepts the object of "students enrol in courses" or of "customers place orders".
func (p *parser) related(owners []*subject, shared bool) bool {
	many := p.Accept("many")
	one := p.Accept("article")
	n, found := p.entityName()
	if !found || !many && !one && !n.plural() || !p.AtPause() && !p.At("with") {
		return false
	}
	target := p.relative(n)
	p.Try(func() bool { return p.At("(") && p.fieldBlock([]*subject{target}, styleList) })
	p.Try(func() bool { return p.Word("with") && p.members([]*subject{target}, styleLoose) })
	shared = p.Accept("vice versa") || shared
	return p.relate(owners, target, func(m *model, owner, other *entity) error {
		switch {
		case shared && one:
			return m.refer(owner, other, other.Name, nil)
		case shared:
			return m.join(owner, other)
		}
		return m.hasMany(owner, other)
	})
}

// relative returns the subject at the far end of a relation.
func (p *parser) relative(n noun) *subject {
	s := &subject{noun: n}
	p.do(phaseSubjects, func(m *model) error {
		if s.entity = m.shortened(n); s.entity == nil {
			return m.adopt(s, false)
		}
		return nil
	})
	return s
}

func (p *parser) relate(owners []*subject, target *subject, link func(m *model, owner, other *entity) error) bool {
	for _, s := range owners {
		p.do(phaseMembers, func(m *model) error {
			owner, err := m.owner(s)
			if err != nil || target.entity == nil {
				return err
			}
			return link(m, owner, target.entity)
		})
	}
	return true
}
