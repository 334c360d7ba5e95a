package goal

import "slices"

// clauseAhead reports whether a list must end here, because a clause of another kind begins.
func (p *parser) clauseAhead() bool {
	if p.pluralNoun() {
		return false
	}
	closed := slices.ContainsFunc([]func() bool{p.provable, p.query, p.readOnly, p.notNeeded, p.bareService}, func(rule func() bool) bool {
		return p.ahead(func() bool { return !p.sees("thing", "field") && rule() && p.atBoundary() })
	})
	if !closed && p.compoundFieldAhead() {
		return false
	}
	if p.sees("each") && !p.sees("article") || p.sees("belongs", "no", "with", "modal") || p.sees("filler") && !p.sees("field", "field name", "thing") {
		return true
	}
	return closed || p.ahead(p.sentenceStart) || p.ahead(func() bool {
		return !p.sees("field", "thing") && p.operationList(new([]string)) || p.sees("mark") && !p.sees("field")
	})
}

// compoundFieldAhead reports whether a known field is ahead whose first word could begin a clause: "first name".
func (p *parser) compoundFieldAhead() bool {
	return p.ahead(func() bool {
		n, found := p.fieldName()
		return found && len(n) > 1 && !n.plural() && knownField(n) && !n.behaviour() && p.atPause()
	})
}

// sentenceStart accepts a subject and the start of what is said of it.
func (p *parser) sentenceStart() bool {
	p.accept("each", "determiner")
	_, found := p.entityName()
	p.word("that", "which")
	return found && p.peek(-1) != "that" && p.peek(-1) != "which" &&
		(p.sees("verb") && !p.sees("field") || p.at("belongs", "belong") || p.after("modal", func() bool { return p.sees("verb", "belongs", "joins") }))
}

// statement accepts a sentence about entities: "each book has a title and belongs to an author".
func (p *parser) statement() bool {
	var owners []*subject
	if p.recordVerb() && !p.ahead(func() bool { p.pos++; return p.sees("verb", "belongs") }) {
		return false
	}
	if p.ahead(func() bool { return p.accept("pronoun") && p.sees("has", "modal", "belongs", "copula") }) {
		return false
	}
	found := p.list(func() bool {
		p.accept("each", "determiner")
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
	p.word(",")
	if p.lead != leadNone && p.lead != leadVerb && len(owners) > 1 {
		return false // "for students and courses, students have..." is a list and then a sentence
	}
	if p.lead == leadFor && !p.at("i", "we", "store", "record", "keep", "track") && !p.sees("verb", "modal") {
		return false
	}
	if len(owners) == 1 && !owners[0].noun.plural() && (owners[0].noun.endsIn("domain", "app") && p.partsAhead() || p.namesProject(owners[0].noun)) {
		return false
	}
	p.focus = owners
	return p.predicate(owners) && (p.morePredicates(owners) || true)
}

// subjectFor returns the subject that a sentence's noun stands for. "Each entry" is whatever was last spoken of.
func (p *parser) subjectFor(n noun) *subject {
	s := &subject{noun: n}
	if len(p.focus) != 1 || !is("generic", n.singular()...) {
		p.do(phaseSubjects, func(m *model) error { return m.mention(s) })
		return s
	}
	earlier := p.focus[0]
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

// focusPredicates accepts what is said of the entities last spoken of: "each with a name", "belongs to an owner".
func (p *parser) focusPredicates() bool {
	if len(p.focus) == 0 {
		return false
	}
	owners := p.focus
	pronoun := p.accept("pronoun") || p.try(func() bool { return p.word("for") && p.accept("pronoun") })
	if p.word(","); owners[0].topic && (!pronoun || p.peek(-1) == "it" || p.peek(-1) == "that" || p.peek(-1) == "which") {
		return false
	}
	if !pronoun && !p.sees("belongs", "modal") && !p.at("has", "have", "having") {
		return false
	}
	return p.predicate(owners) && (p.morePredicates(owners) || true)
}

func (p *parser) morePredicates(owners []*subject) bool {
	start := p.pos
	for n := 0; n < lookahead && p.try(func() bool {
		joined := p.separator()
		p.word("each", "which", "that")
		return (joined || p.sees("belongs")) && !p.at("with") && p.predicate(owners)
	}); {
		n++
	}
	return p.pos > start
}

func (p *parser) predicate(owners []*subject) bool {
	optional := false
	for n := 0; n < lookahead && p.span("modal") >= max(1, p.span("has")); n++ {
		value, _ := p.value("modal")
		optional = optional || value != ""
	}
	return p.try(func() bool { return p.belongs(owners, optional) }) ||
		p.after("joins", func() bool { return p.related(owners, true) }) ||
		p.after("has", func() bool {
			style := styleList
			if p.peek(-1) == "with" && p.peek(-2) != "each" {
				style = styleLoose
			} else if optional {
				style = styleOptional
			}
			p.accept("fields")
			return p.try(func() bool { return p.at(":", "(", stop) && p.fieldBlock(owners, style) }) || p.members(owners, style)
		}) ||
		p.after("owns", func() bool { return p.related(owners, false) })
}

// belongs accepts "belongs to an owner and a clinic", or "belongs to many groups".
func (p *parser) belongs(owners []*subject, optional bool) bool {
	if !p.accept("belongs") {
		return false
	}
	first := true
	described := !is("via", p.peek(-1)) || owners[0] != nil && p.peek(-2) != owners[0].noun.head() // in "trees in a park with a height", the trees have it
	return p.list(func() bool {
		if !first && (p.clauseAhead() || !p.sees("article") && !p.at("to")) {
			return false
		}
		first = false
		p.word("to")
		many := p.accept("many")
		optional := p.accept("at most one") || optional
		another := p.word("another")
		determined := p.accept("article", "determiner")
		optional = p.word("optional") || optional
		n, found := p.entityName()
		if !found || !p.atBoundary() || !determined && !many && !another && !n.endsIn("thing") && !n.plural() {
			return false
		}
		optional = p.try(func() bool { return p.word("(") && p.word("optional") && p.word(")") }) || optional
		target := p.relative(n)
		p.try(func() bool { return p.at("(") && p.fieldBlock([]*subject{target}, styleList) })
		p.try(func() bool { return described && p.word("with") && p.members([]*subject{target}, styleLoose) })
		return p.relate(owners, target, func(m *model, owner, other *entity) error {
			if many {
				return m.join(owner, other)
			}
			return m.refer(owner, other, other.Name, optionalIf(optional))
		})
	})
}

// related accepts the object of "students enrol in courses" or of "customers place orders".
func (p *parser) related(owners []*subject, shared bool) bool {
	many := p.accept("many")
	one := p.accept("article")
	n, found := p.entityName()
	if !found || !many && !one && !n.plural() || !p.atPause() && !p.at("with") {
		return false
	}
	target := p.relative(n)
	p.try(func() bool { return p.at("(") && p.fieldBlock([]*subject{target}, styleList) })
	p.try(func() bool { return p.word("with") && p.members([]*subject{target}, styleLoose) })
	shared = p.accept("vice versa") || shared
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
