package goal

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// entityName accepts a noun for an entity, without the words that only say that it is one: "customer records".
func (p *parser) entityName() (noun, bool) {
	if !p.Sees("thing") {
		p.Skip("plain")
	}
	isCounted := p.Sees("also noun") && (is("many", p.Peek(-1)) || is("verb", p.Peek(1)))
	if p.Sees("service", "provable", "filler") && !p.Sees("thing") && !p.pluralNoun() && !isCounted && !p.nounFirst() {
		return nil, false
	}
	n, found := p.noun("verb", "belongs", "service word", "copula", "read only")
	return withoutRecords(n), found
}

// nounFirst reports whether a word that could begin a phrase of the vocabulary is a noun here: "members can sign up for
// hikes", "to manage code reviews".
func (p *parser) nounFirst() bool {
	if p.Sees("modifier") && !is("function", p.Peek(1)) && len(p.Token(1).Parts) > 0 {
		return (is("record", p.Peek(-1)) || p.Peek(-1) == "for" || p.Peek(-1) == "of" || is("determiner", p.Peek(-1)) && p.At("public")) && p.lead != leadWith && (noun{p.Peek(1)}.plural() || noun{p.Peek(2)}.plural()) && !is("service", p.Peek(1))
	}
	return p.At("members") && p.Ahead(func() bool { p.Pos++; p.Skip("modal"); return p.Sees("joins") })
}

// withoutRecords turns "customer records" into "customers".
func withoutRecords(n noun) noun {
	for len(n) > 1 && is("records", n.head()) && !is("thing", n.singular()...) && !is("domain", n...) && !n[:len(n)-1].endsIn("record kind") {
		n = n[:len(n)-1]
		n[len(n)-1] = blueprint.Plural(n.head())
	}
	return n
}

// entities accepts a list of entities, each with its fields or without: "books (title, isbn) and authors".
func (p *parser) entities() bool {
	if p.lead == leadVerb && !p.blockAfterBlock() {
		return false
	}
	var listed []*subject
	whose := p.possessor()
	if !p.List(func() bool {
		if len(listed) > 0 && (p.clauseAhead() || p.theirField() || len(listed) == 1 && p.singularsAfterPlural()) {
			return false
		}
		possessed := p.At("their", "its")
		s, found := p.listedEntity()
		switch {
		case !found:
			return false
		case len(listed) > 0:
			p.relateToLast(listed[len(listed)-1], s, possessed)
		case whose != nil && s.noun.plural():
			p.relate([]*subject{s}, whose, (*model).hasMany)
		}
		listed = append(listed, s)
		return p.enlist(s)
	}) {
		return false
	}
	if only := listed[0]; len(listed) == 1 && !only.topic {
		only.heads = !p.repeated(only.noun)
	}
	if p.Memory.focus = listed[len(listed)-1:]; p.At(",", "(") && p.Peek(1) == "each" || p.At("each") {
		p.Memory.focus = slices.DeleteFunc(listed, func(s *subject) bool { return s.described })
	}
	return true
}

// singularsAfterPlural reports whether the cursor is at the fields of "internships, company, city, stipend".
func (p *parser) singularsAfterPlural() bool {
	if owner := (noun{p.Peek(-2)}); p.Peek(-1) != "," || !owner.plural() || p.Peek(-3) != "for" || p.Peek(1) != "," {
		return false
	}
	singulars, others := 0, 0
	p.Ahead(func() bool {
		return p.List(func() bool {
			mem, found := p.item(styleList, false, true)
			if found && (mem.noun.plural() || mem.noun.uncounted() || mem.described || mem.repeated) {
				others++
			} else if found {
				singulars++
			}
			return found
		})
	})
	return singulars > 1 && others == 0
}

// theirField reports whether the cursor is at the end of "projects and their deadlines".
func (p *parser) theirField() bool {
	return p.Ahead(func() bool {
		if !p.Word("their", "its") {
			return false
		}
		n, found := p.fieldName()
		return found && knownField(n.singular()) && !n.endsIn("thing") && !p.At("(", ":") && (!p.repeated(n) || !n.plural())
	})
}

// blockAfterBlock reports whether the cursor is at the "expenses" of "budgets (name) and expenses (amount)".
func (p *parser) blockAfterBlock() bool {
	return (p.Peek(-1) == "and" || p.Peek(-1) == ",") && (p.Peek(-2) == ")" || p.Peek(-3) == ")") && (p.Peek(1) == "(" || p.Peek(2) == "(")
}

// possessor returns the readings of "readings for apartments", when the cursor is at the last word.
func (p *parser) possessor() *subject {
	if focus := p.Memory.focus; p.Peek(-1) == "for" && len(focus) == 1 && focus[0].noun.plural() && p.Peek(-2) == focus[0].noun.head() {
		return focus[0]
	}
	return nil
}

func (p *parser) relateToLast(last, s *subject, possessed bool) {
	isShared := p.At("that", "which", "who") && !is("copula", p.Peek(1)) && p.Peek(1) != "they" && p.Peek(1) != "live" || p.At("they", "they've") && !is("has", p.Peek(1)) && !is("owns", p.Peek(1))
	if possessed {
		p.relate([]*subject{last}, s, (*model).possesses)
	} else if p.ofThem(s) {
		p.relate([]*subject{last}, s, map[bool]linker{true: (*model).join, false: (*model).hasMany}[isShared])
	}
}

// enlist makes an entity of a subject that is named outright.
func (p *parser) enlist(s *subject) bool {
	if s.topic {
		return p.do(phaseTopics, func(m *model) error { return m.resolveTopic(s) })
	}
	kept := p.lead == leadKeep || p.lead == leadRecord
	isFor := p.lead == leadFor
	return p.do(phaseListed, func(m *model) error {
		m.keepsRecords = m.keepsRecords || kept || isFor
		err := m.adopt(s, kept)
		if err == nil {
			s.entity.listed = true
		}
		return err
	})
}

// ofThem accepts the end of "units and the repairs done on them", with any fields after it.
func (p *parser) ofThem(s *subject) bool {
	found := p.Try(func() bool {
		relative := p.Word("that", "which", "who")
		if p.Word("they", "they've") {
			return (p.Accept("has", "owns") || p.harmlessVerb()) && p.atBoundary()
		}
		if relative {
			p.Accept("copula")
		}
		if pastForm(p.Peek(0)) || hasSuffix(p.Peek(0), "ing") || relative && p.atOpenWord() && (!p.Sees("command", "dynamic") || p.At("live")) {
			p.Pos++
		}
		return (p.Word("in", "on", "at", "to", "for", "from", "inside", "of") || relative) && p.Word("them", "each") && (p.Word("one") || true) && p.atBoundary()
	})
	return found && (p.Try(func() bool { return p.fieldBlock([]*subject{s}, styleList) }) || true)
}

func (p *parser) listedEntity() (*subject, bool) {
	if p.recordVerb() {
		return nil, false
	}
	p.skipWhich()
	isLater := p.Peek(-1) == "and" || p.Peek(-1) == ","
	isOne := p.At("a", "an", "my", "our") && !p.Sees("many")
	_ = p.Accept("many", "determiner") || (p.Peek(2) == "(" || p.Peek(3) == "(") && p.Word("one", "each", "every")
	p.Try(func() bool {
		p.Skip("plain")
		return p.lead != leadNone && p.Accept("container") && (p.Accept("determiner") || true)
	})
	n, found := p.entityName()
	if found && !is("service", n.head()) && !is("app", n.head()) {
		p.asides()
	}
	if !found || !p.canBeListed(n, isLater) || isLater && p.choiceAhead(n) {
		return nil, false
	}
	s := &subject{noun: n}
	if isOne && p.lead == leadFor && !n.plural() && !n.uncounted() && !p.repeated(n) && (p.At(stop) || n.endsIn("person") && p.partsAhead()) {
		s.topic, s.holds = true, true // "for my thesis survey" may only say what the records are for
	}
	if p.lead == leadFor && !isLater && !p.repeated(n) && (p.blocksBelow() || isOne && !n.plural() && is("records", p.Peek(-1)) && p.At(stop)) {
		s.topic, s.heads, s.isLabel, s.kept = true, true, p.At(":"), true
	}
	if p.lead == leadFor && !isLater && !p.repeated(n) && n.plural() && n.endsIn("person") && p.At(stop) && p.fieldsLater() {
		s.topic, s.heads, s.isLabel, s.kept = true, true, !is("thing", n.singular()...), true // they may be who it is for
	}
	owners := []*subject{s}
	if p.Try(func() bool { return !is("relation", p.Words(p.Pos+1, p.Pos+4)...) && p.fieldBlock(owners, styleList) }) {
		p.Try(func() bool { return p.morePredicates(owners) })
		return s, true
	}
	return s, p.bareEntity(s)
}

// skipWhich accepts the "which" of "track which books".
func (p *parser) skipWhich() {
	if p.lead == leadRecord || p.lead == leadKeep {
		p.Word("which", "what")
	}
}

// choiceAhead reports whether the brackets after a noun hold its values, and no fields: "size (S/M/L)".
func (p *parser) choiceAhead(n noun) bool {
	isField := knownField(n) && !n.endsIn("thing") && !p.repeated(n)
	return !n.plural() && (isField || p.Peek(2) == "/") && p.Ahead(func() bool { return p.bracketTraits(new([]trait)) })
}

// canBeListed reports whether a noun is not a feature, an order ("archive old tasks") or the heading of other entities.
func (p *parser) canBeListed(n noun, isLater bool) bool {
	isLed := p.lead == leadFor || p.lead == leadRecord || p.lead == leadKeep
	isFeature := n.behaviour() && !p.At("(", ":", "with") && !is("thing", n.singular()...)
	isOrder := len(n) > 1 && is("command", n[0]) && !p.At("(", ":") && (!isLed || isLater && !is("noun too", n[0]))
	isHeading := (!n.plural() && !n.uncounted() || is("field", n...)) && (!n.endsIn("thing") || len(n) > 1 && p.lead == leadFor) && p.entitiesAhead()
	return !isFeature && !isOrder && !isHeading
}

// bareEntity reports whether a noun with no block of fields is an entity here, and accepts the fields after its "with".
func (p *parser) bareEntity(s *subject) bool {
	n := s.noun
	counted := n.plural() || n.uncounted() || p.Peek(-len(n)-1) == "their" && p.repeated(n) || n.endsIn("thing") && p.lead != leadNone && (!p.hasFields || p.repeated(n))
	isField := knownField(n) && !n.plural() && !n.uncounted() || p.hasFields && !p.repeated(n) && n.endsIn("field")
	switch {
	case isField && !n.endsIn("thing") && !p.At("with"):
		return false
	case n.plural() && p.Ahead(func() bool { return p.ofThem(s) }):
		return true
	case p.isSetting(n), p.namesProject(n), !p.atBoundary():
		return false
	case !counted && (p.lead == leadWith || !p.At("with")) && p.lead != leadRecord && p.lead != leadKeep:
		return false
	case (p.lead == leadNone || p.lead == leadWith) && !n.endsIn("thing") && !p.At("with"):
		return false
	}
	return p.Try(func() bool {
		return p.Word("with", "having") && p.members([]*subject{s}, map[bool]style{true: styleList, false: styleLoose}[p.Accept("fields")])
	}) || counted || !n.process()
}

// isSetting reports whether a noun in a list of entities is rather the place that they are in.
func (p *parser) isSetting(n noun) bool {
	switch {
	case len(n) > 1 && is("domain", n...) && !p.repeated(n):
		return true
	case n.plural():
		return false
	case p.lead == leadFor && len(n) == 1 && n.endsIn("device") && len(p.Memory.focus) > 0:
		return true
	case p.partsAhead():
		return n.endsIn("domain", "app") || p.lead == leadFor && !n.endsIn("thing") && !p.repeated(n)
	}
	return !n.uncounted() && n.endsIn("domain", "app") && !n.endsIn("thing")
}

// namesProject reports whether a goal opens with a noun such as "expense tracker".
func (p *parser) namesProject(n noun) bool {
	_, kept := stripKeepers(n)
	kept = kept || len(n) > 1 && n.head() == "service"
	return kept && !n.plural() && len(p.clauses) == 0 && p.lead == leadNone && p.At("with")
}

// partsAhead reports whether entities follow, as they do in "a hospital with patients".
func (p *parser) partsAhead() bool {
	return p.Ahead(func() bool {
		if !p.Word("with") {
			return false
		}
		n, found := p.entityName()
		return found && n.plural() && (n.endsIn("thing") || !knownField(n))
	})
}

// recordVerb reports whether a word such as "track" is a verb here, and not the name of an entity.
func (p *parser) recordVerb() bool {
	return p.Span("record") > 1 || p.Sees("record") && is("question", p.Peek(1)) || p.Sees("record") && !p.pluralNoun() && !is("verb", p.Peek(1)) && (!p.Sees("thing") || p.lead != leadFor && p.lead != leadRecord && p.lead != leadKeep &&
		p.Ahead(func() bool { p.Pos++; return !p.Sees("verb", "belongs") && (p.atOpenWord() || p.Sees("determiner")) }))
}

// pluralNoun reports whether a word such as "stores" or "routes" stands where only the name of an entity can.
func (p *parser) pluralNoun() bool {
	if !p.Sees("also noun") || p.lead == leadVerb || p.lead == leadVia {
		return false
	}
	listed := p.lead == leadFor || p.lead == leadRecord || p.lead == leadKeep
	// Tests are more often asked for than kept, except right after "for" and at the end of a longer list.
	if p.At("tests") && p.Peek(-1) != "for" && (p.Peek(-1) != "and" || p.Peek(-3) != ",") {
		listed = false
	}
	isVerb := p.Sees("record")
	isPeer := func(word string) bool {
		return noun{word}.plural() && noun{word}.endsIn("thing") && !is("provable", word)
	}
	listed = listed || p.At("routes") && (p.Peek(1) == "," || p.Peek(1) == "and") && isPeer(p.Peek(2)) || p.At("routes") && p.Peek(-1) == "and" && isPeer(p.Peek(-2))
	return p.Ahead(func() bool {
		p.Pos++
		if p.Word("(", ":", "with") {
			return p.mostlyFields() || listed && isVerb
		}
		if p.Separator() && p.Sees("record", "operation") && !p.Sees("also noun") {
			return false // "stores and lists books"
		}
		return (listed || isVerb && p.lead == leadWith) && (p.AtPause() || p.Peek(-1) == "," || p.Peek(-1) == "and")
	})
}
