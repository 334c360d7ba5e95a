package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file reads the verbs that relate one entity to another.

// anyRelation accepts a verb that the vocabulary does not list between two entities: "a doctor treats many patients",
// "each shift is covered by one nurse". The object must be named elsewhere too, unless it is surely a kind of record.
func (p *parser) anyRelation(owners []*subject, optional bool) bool {
	passive := p.Accept("copula")
	if !p.relatingVerb(passive) {
		return false
	}
	linked := p.Word("by", "in", "on", "at", "to", "for", "from", "into", "under") || p.Word("with") && p.Sees("many", "article")
	p.Word("by")
	isMany := p.Accept("many")
	one := p.Accept("article")
	n, found := p.entityName()
	if !found || p.Peek(-len(n)-1) == "different" && one || passive && !linked || !isMany && !one && !n.plural() || !p.AtPause() {
		return false
	}
	isNew := (isMany || isSurelyRecords(n, owners[0])) && objection(n, false, true) == nil
	if !isNew && !p.repeated(n) && !p.At("(") {
		return false
	}
	link := referTo(optional)
	if shared := p.Accept("vice versa") || linked; isMany || !one && !passive {
		link = map[bool]linker{true: (*model).join, false: (*model).hasMany}[shared]
	}
	target := &subject{noun: n}
	isNew = p.Try(func() bool { return p.At("(") && p.fieldBlock([]*subject{target}, styleList) }) || isNew
	p.do(phaseSubjects, func(m *model) error {
		if isNew {
			return m.mention(target)
		}
		return nil
	})
	p.do(phaseMembers, func(m *model) error {
		if target.entity = m.find(n); target.entity == nil {
			return fmt.Errorf("%q is not one of the entities", n.String())
		}
		return nil
	})
	return p.relate(owners, target, link)
}

// isSurelyRecords reports whether the object of a verb is a person, or things that a person has to do with.
func isSurelyRecords(n noun, owner *subject) bool {
	return n.endsIn("person") || n.plural() && n.endsIn("thing") && owner != nil && owner.noun.endsIn("person")
}

// linker relates two entities.
type linker = func(m *model, owner, other *entity) error

func referTo(optional bool) linker {
	return func(m *model, owner, other *entity) error {
		return m.refer(owner, other, other.Name, optionalIf(optional))
	}
}

// relatingVerb accepts a verb, unless it may tell the project to do something.
func (p *parser) relatingVerb(passive bool) bool {
	verb := noun{p.Peek(0)}
	isDeed := slices.ContainsFunc([]string{strings.TrimSuffix(verb[0], "ed"), strings.TrimSuffix(verb[0], "d"), verb.singular()[0]}, func(stem string) bool {
		return (is("command", stem) || is("operation", stem) || is("dynamic", stem) || is("deed", stem) || is("effect", stem) || is("done to data", stem) ||
			is("changing verb", stem)) && !is("relating verb", stem)
	})
	isPlace := passive && slices.Contains([]string{"in", "at", "on"}, p.Peek(1)) && is("article", p.Peek(2)) && is("placed", verb...)
	if isDeed && !isPlace || verb.behaviour() || (p.Sees("thing", "person", "field") || p.plainPlural(0) || verb.plural() && (is("verb", p.Peek(1)) || verb.endsIn("thing") && p.Peek(-2) == "," && is("preposition", p.Peek(1)))) && !p.Sees("relating verb") && !passive && (p.Peek(-1) == "and" || p.Peek(-1) == ",") || passive && !pastForm(verb[0]) && verb[0] != "available" || p.Sees("service", "app", "keeper") && !p.Sees("record") {
		return false
	}
	return p.openWord()
}

// belongs accepts "belongs to an owner and a clinic", or "belongs to many groups".
func (p *parser) belongs(owners []*subject, optional bool) bool {
	if p.At("in", "at") && p.Ahead(p.placeAside) && !owners[0].isSingle() || !p.Accept("belongs") && !p.byline() {
		return false
	}
	first := true
	isAssigned := p.Peek(-2) == "assigned"
	described := !is("via", p.Peek(-1)) || owners[0] != nil && p.Peek(-2) != owners[0].noun.head() // in "trees in a field with a height", the trees have it
	return p.List(func() bool {
		if !first && (p.clauseAhead() || !p.Sees("article") && !p.At("to")) {
			return false
		}
		first = false
		n, link, found := p.whole(optional, isAssigned)
		if !found {
			return false
		}
		target := p.relative(n)
		p.Try(func() bool { return p.At("(") && p.fieldBlock([]*subject{target}, styleList) })
		p.Try(func() bool { return described && p.Word("with") && p.members([]*subject{target}, styleLoose) })
		return p.relate(owners, target, link)
	})
}

// whole accepts what something belongs to, and returns how the two are related.
func (p *parser) whole(optional, isAssigned bool) (noun, linker, bool) {
	p.Word("to")
	many := p.Accept("many")
	atMostOne := p.Accept("at most one")
	isNarrowed, isDefinite := p.At("my", "our"), p.At("the")
	determined := p.Word("another") || p.Accept("article", "determiner") || many || atMostOne
	p.Accept("piece of")
	optional = p.Word("optional") || optional || atMostOne
	isNarrowed = isNarrowed || p.At("different") // "each is in a different team" is a rule
	isOutright := p.Peek(-2) == "belongs"
	n, found := p.entityName()
	determined = determined || found && isOutright && p.repeated(n)
	if !found || isNarrowed || is("period", n.singular()...) && !n.endsIn("thing") || !p.atBoundary() || !n.endsIn("thing") && (!determined && !n.plural() && !p.At("(") || isDefinite && !p.repeated(n)) {
		return nil, nil, false
	}
	optional = p.Try(func() bool { return p.Word("(") && p.Word("optional") && p.Word(")") }) || optional
	if many {
		return n, (*model).join, true
	}
	return n, func(m *model, owner, other *entity) error {
		if n.plural() && nounOf(owner.Name).endsIn("shared") && owner.Name != "topic" {
			return m.join(other, owner) // "tags on posts"
		}
		if isAssigned && nounOf(owner.Name).endsIn("person") && nounOf(other.Name).endsIn("work") {
			return referTo(true)(m, other, owner) // "technicians are assigned to tickets"
		}
		return referTo(optional)(m, owner, other)
	}, true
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
	if p.At("on") && is("shared", noun{p.Peek(-1)}.singular()...) && p.repeated(noun{p.Peek(1)}) {
		return p.Word("on")
	}
	if p.Peek(-1) != ")" && p.At("within", "inside", "in", "at", "under") && (noun{p.Peek(-1)}).plural() && (p.Peek(-2) == "," || p.Peek(-2) == "and") &&
		(noun{p.Peek(1)}).plural() && p.repeated(noun{p.Peek(1)}) {
		return p.Word(p.Peek(0)) // "marinas, and berths within marinas"
	}
	return (p.Peek(-1) == "each" || p.Peek(-1) == ")" && p.Peek(2) == "(") && p.Word("by", "from", "at", "for", "per")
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

func (p *parser) relate(owners []*subject, target *subject, link linker) bool {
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
