package goal

import "slices"

// This file reads relations that are drawn, and not said: "teams (name) 1:n players (name)", "posts <-> tags".

// chain accepts entities with a sign between each and the next.
func (p *parser) chain() bool {
	fromMany := p.Sees("many")
	last, found := p.chained()
	links := 0
	for found && links < lookahead && p.Try(func() bool {
		kind, isSign := p.sign()
		if !isSign {
			return false
		}
		if p.Sees("many") {
			kind = map[bool]string{true: "many", false: "one"}[fromMany]
		} else if p.At("one") && fromMany {
			kind = "back"
		}
		next, found := p.chained()
		if !found {
			return false
		}
		p.Try(func() bool { p.Word("(", ",", ":", "is", "are"); return p.cardinality(&kind) && (p.Word(")") || true) })
		p.relate([]*subject{last}, next, drawn(kind, !next.noun.plural()))
		last, fromMany = next, false
		return true
	}) {
		links++
	}
	p.Memory.focus = []*subject{last}
	return links > 0
}

func (p *parser) sign() (kind string, found bool) {
	if kind, found = p.Value("sign"); found {
		return kind, true
	}
	found = p.Try(func() bool {
		p.Word("-", ",")
		return p.cardinality(&kind) && (p.Word("-", "with", "to") || true)
	})
	return kind, found
}

// cardinality accepts "many-to-many" or "1:n".
func (p *parser) cardinality(kind *string) bool {
	value, found := p.Value("relation")
	if found {
		*kind = value
		p.Accept("relationship")
	}
	return found
}

// chained accepts an entity of a chain, with its fields or without.
func (p *parser) chained() (*subject, bool) {
	p.Accept("many", "each")
	n, found := p.entityName()
	if !found || n.behaviour() && !p.At("(") && !p.repeated(n) {
		return nil, false
	}
	s := &subject{noun: n}
	if p.Try(func() bool {
		return p.At("(") && !p.Ahead(func() bool { p.Pos++; return p.Sees("relation") }) && p.fieldBlock([]*subject{s}, styleList)
	}) {
		return s, p.enlist(s)
	}
	return p.relative(n), n.plural() || n.uncounted() || !knownField(n) && p.repeated(n) || n.endsIn("thing")
}

// drawn returns what a sign means. An arrow leads to the parts of a whole, unless it leads to what is surely the whole.
func drawn(kind string, toOne bool) linker {
	return func(m *model, a, b *entity) error {
		isAbove := slices.Contains(usualParents(a), b.Name) || toOne && nounOf(b.Name).endsIn("above")
		switch {
		case kind == "many":
			return m.join(a, b)
		case kind == "single":
			return m.refer(b, a, a.Name, namedTraits["unique"])
		case kind == "back", kind == "" && (a.reference(b) != nil || isAbove && !slices.Contains(usualParents(b), a.Name)):
			return m.hasMany(b, a)
		}
		return m.hasMany(a, b)
	}
}
