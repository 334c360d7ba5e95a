package goal

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// entityName accepts a noun for an entity, without the words that only say that it is one: "customer records".
func (p *parser) entityName() (noun, bool) {
	if !p.sees("thing") {
		p.skip("plain")
	}
	if p.sees("service", "provable", "filler") && !p.sees("thing") {
		return nil, false
	}
	n, found := p.noun("verb", "belongs", "service word", "copula", "read only")
	for len(n) > 1 && is("records", n.singular().head()) && !is("thing", n.singular()...) && !n[:len(n)-1].endsIn("record kind") {
		n = n[:len(n)-1]
		n[len(n)-1] = blueprint.Plural(n.head())
	}
	return n, found
}

// entities accepts a list of entities, each with its fields or without: "books (title, isbn) and authors".
func (p *parser) entities() bool {
	if p.lead == leadVerb {
		return false
	}
	var listed []*subject
	kept := p.lead == leadKeep || p.lead == leadRecord
	found := p.list(func() bool {
		if len(listed) > 0 && p.clauseAhead() {
			return false
		}
		possessed := len(listed) > 0 && p.at("their", "its")
		s, found := p.listedEntity()
		if !found {
			return false
		}
		if possessed {
			p.relate(listed[len(listed)-1:], s, (*model).hasMany)
		}
		listed = append(listed, s)
		return p.do(phaseListed, func(m *model) error {
			err := m.adopt(s, kept)
			if err == nil {
				s.entity.listed = true
			}
			return err
		})
	})
	if !found {
		return false
	}
	if p.focus = listed[len(listed)-1:]; p.at(",", "(") && p.peek(1) == "each" || p.at("each") {
		p.focus = slices.DeleteFunc(listed, func(s *subject) bool { return s.described })
	}
	return true
}

func (p *parser) listedEntity() (*subject, bool) {
	if p.recordVerb() {
		return nil, false
	}
	p.accept("many", "determiner")
	p.try(func() bool {
		p.skip("plain")
		return p.lead != leadNone && p.accept("container") && (p.accept("determiner") || true)
	})
	n, found := p.entityName()
	p.personalAside()
	if !found || n.behaviour() && !p.at("(", ":", "with") && !is("thing", n.singular()...) {
		return nil, false
	}
	if len(n) > 1 && is("command", n[0]) && p.lead != leadFor && p.lead != leadRecord && p.lead != leadKeep && !p.at("(", ":") {
		return nil, false // "archive old tasks"
	}
	s := &subject{noun: n}
	owners := []*subject{s}
	p.try(func() bool { return p.word("'s") && p.focusOnPossessed(s) })
	if p.try(func() bool { return p.fieldBlock(owners, styleList) }) {
		p.try(func() bool { return p.morePredicates(owners) })
		return s, true
	}
	return s, p.bareEntity(s)
}

// bareEntity reports whether a noun with no block of fields is an entity here, and accepts the fields after its "with".
func (p *parser) bareEntity(s *subject) bool {
	n := s.noun
	isSetting := !n.plural() && (!n.uncounted() || p.partsAhead()) && n.endsIn("domain", "app") && (!n.endsIn("thing") || p.partsAhead())
	counted := n.plural() || n.uncounted() || n.endsIn("thing") && p.lead != leadNone
	switch {
	case isSetting, !p.atBoundary():
		return false
	case !counted && (p.lead == leadWith || !p.at("with")) && p.lead != leadRecord && p.lead != leadKeep:
		return false
	case (p.lead == leadNone || p.lead == leadWith) && !n.endsIn("thing") && !p.at("with"):
		return false
	}
	return p.try(func() bool { return p.word("with", "having") && p.members([]*subject{s}, styleLoose) }) || counted || !n.process()
}

// partsAhead reports whether entities follow, as they do in "a hospital with patients".
func (p *parser) partsAhead() bool {
	return p.ahead(func() bool {
		if !p.word("with") {
			return false
		}
		n, found := p.entityName()
		return found && n.plural() && (n.endsIn("thing") || !knownField(n))
	})
}

// recordVerb reports whether a word such as "track" is a verb here, and not the name of an entity.
func (p *parser) recordVerb() bool {
	return p.span("record") > 1 || p.sees("record") && (!p.sees("thing") || p.lead != leadFor && p.lead != leadRecord && p.lead != leadKeep &&
		p.ahead(func() bool { p.pos++; return !p.sees("verb", "belongs") && (p.atOpenWord() || p.sees("determiner")) }))
}

// personalAside accepts words that only say whose the records are: "I want to visit", "that we sell".
func (p *parser) personalAside() bool {
	return p.try(func() bool {
		p.word("that", "which")
		if !p.accept("personal") || p.sees("query", "operation") && !p.sees("pastime verb") {
			return false
		}
		if !p.word("own", "have", "like", "make", "manage") {
			verb, found := p.nameWord()
			if !found || noun(verb).behaviour() {
				return false
			}
		}
		p.try(func() bool { return p.word("to", "out", "for", "on", "at") && (p.atPause() || p.at("with")) })
		return p.atPause() || p.at("with")
	})
}

// focusOnPossessed turns "my shop's products" into "products".
func (p *parser) focusOnPossessed(s *subject) bool {
	n, found := p.entityName()
	if !found || !s.noun.endsIn("domain") {
		return false
	}
	s.noun = n
	return true
}
