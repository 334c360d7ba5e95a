package goal

import (
	"slices"
	"strings"
)

// style says how sure it is that the items of a list are fields.
type style int

const (
	styleList     style = iota // "has a title", "(title, author)"
	styleOptional              // "may have a title"
	styleLoose                 // "with a title", where features are listed too
)

// member is one item of what an entity has. The model decides whether it is a field or a relation.
type member struct {
	subject
	traits []trait
	// article is set by "a" or "an", and many by "many" or "a list of".
	article, many bool
	// joined is set by an "and" before it.
	joined bool
	// shared is set by "and vice versa".
	shared bool
	// doubtful marks an unknown word in a list that may be one of features.
	doubtful bool
	// peer marks one of a list of entities after the project's name: "booking API with rooms and guests".
	peer bool
	// loose marks a member that came after "with", and may be an addition to the usual fields.
	loose bool
}

func (mem *member) known() bool {
	return len(mem.traits) > 0 || mem.described || mem.noun.endsIn("field", "field name") || knownField(mem.noun)
}

// focusMembers accepts fields after "with", for the entities last spoken of.
func (p *parser) focusMembers() bool {
	return p.lead == leadWith && len(p.focus) > 0 && p.members(p.focus, styleLoose)
}

// fieldHeading accepts "fields: title, author", with the entity's name before it or without.
func (p *parser) fieldHeading() bool {
	owners := p.focus
	if !p.sees("fields") {
		n, found := p.noun("fields")
		if !found || n.behaviour() {
			return false
		}
		owners = []*subject{p.subjectFor(n)}
	}
	if len(owners) == 0 {
		owners = []*subject{nil}
	}
	return p.accept("fields") && (p.try(func() bool { return p.fieldBlock(owners, styleList) }) || p.members(owners, styleList))
}

// fieldBlock accepts fields in brackets, after a colon or a dash, or on the lines below.
func (p *parser) fieldBlock(owners []*subject, how style) bool {
	p.try(func() bool { p.word("with"); return p.accept("fields") && p.at(":", "(") })
	if p.word("(") {
		p.after("fields", func() bool { return p.word(":") })
		p.try(func() bool { p.word("each"); return p.word("with", "has", "have") })
		if !p.members(owners, how) {
			return false
		}
		p.morePredicates(owners)
		return p.word(")")
	}
	colon := p.word(":", "-")
	if !p.token(0).endsLine {
		return colon && p.members(owners, how)
	}
	if !colon && (p.token(0).start != p.token(0).end || !is("field", p.peek(1))) {
		return false
	}
	lines := 0
	for lines < maxMembers && p.try(func() bool { return p.fieldLine(owners, how) }) {
		lines++
	}
	return lines > 0
}

// fieldLine accepts a line break and a whole line of fields.
func (p *parser) fieldLine(owners []*subject, how style) bool {
	if !p.token(0).endsLine || !p.word(stop) || p.done() || p.ahead(p.opensBlock) {
		return false
	}
	if !p.try(func() bool { return p.sees("belongs", "has") && !p.sees("field", "thing") && p.predicate(owners) }) {
		start := p.pos
		if !p.members(owners, how) || noun(p.words(start, start+1)).holds("front end") {
			return false
		}
	}
	p.morePredicates(owners)
	return p.at(stop)
}

// opensBlock reports whether a line begins another entity or section.
func (p *parser) opensBlock() bool {
	n, found := p.entityName()
	switch {
	case !found:
		return false
	case p.word(":", "(", "-"):
		return p.token(0).endsLine || p.mostlyFields() || is("heading", n...) && !is("field", n...)
	}
	return p.token(0).endsLine && (n.behaviour() || !knownField(n) && n.endsIn("thing") && is("field", p.peek(1)) || is("heading", n...) && !knownField(n))
}

// mostlyFields reports whether a list of fields is ahead, and not a list of values or traits.
func (p *parser) mostlyFields() bool {
	known, all := 0, 0
	p.ahead(func() bool {
		return !p.ahead(func() bool { return p.traitList(new([]trait)) && p.at(")", stop) }) && p.list(func() bool {
			p.skip("article", "trait")
			n, found := p.fieldName()
			if found {
				all++
			}
			if kind, _ := fieldKind(n); found && kind != "" && kind != "boolean" {
				known++
			}
			p.skipBrackets()
			return found
		})
	})
	return known*2 > all
}

func (p *parser) skipBrackets() bool {
	return p.try(func() bool {
		if !p.word("(") {
			return false
		}
		for n := 0; n < lookahead && !p.at(")", stop); n++ {
			p.pos++
		}
		return p.word(")")
	})
}

const (
	maxMembers = 250
	// maxNesting bounds lists within lists, each of which may be read more than once.
	maxNesting = 3
)

// members accepts what the owners have: "a title, a unique ISBN and many reviews".
func (p *parser) members(owners []*subject, how style) bool {
	if p.nesting == maxNesting {
		return false
	}
	p.nesting++
	defer func() { p.nesting-- }()
	var all []*member
	closed := false // after the item that follows an "and", a comma may begin a new clause
	for len(all) < maxMembers && p.try(func() bool {
		if len(all) > 0 && (!p.separator() || p.peek(-1) == "or") || p.clauseAhead() {
			return false
		}
		joined := len(all) > 0 && p.peek(-1) == "and"
		mem, found := p.member(how)
		if found && closed && !joined && !mem.described && !mem.article && !knownField(mem.noun) {
			return false
		}
		if found && (len(all) == 0 || !p.nextEntity(mem, all, owners)) {
			all, closed, mem.joined = append(all, mem), joined, joined
			return true
		}
		return false
	}) {
		continue
	}
	p.accept("etc")
	if how == styleLoose {
		markLoose(all, owners[0])
	}
	for _, mem := range all {
		p.attach(owners, mem)
	}
	return len(all) > 0
}

// markLoose judges the members of a list that may hold features too. Those come last, and are more often phrases than words.
func markLoose(all []*member, owner *subject) {
	known := len(slices.DeleteFunc(slices.Clone(all), func(mem *member) bool { return !mem.known() }))
	things := len(slices.DeleteFunc(slices.Clone(all), func(mem *member) bool { return !mem.noun.endsIn("thing") }))
	peers := owner != nil && owner.topic && things > 1 && !slices.ContainsFunc(all, func(mem *member) bool { return !mem.noun.plural() || len(mem.traits) > 0 })
	for i, mem := range all {
		mem.peer = peers && !is("omissible", mem.noun.singular()...) && (mem.noun.endsIn("thing") || !knownField(mem.noun.singular()))
		featureLike := mem.noun.process() || len(mem.noun) > 1 && !mem.article && (mem.noun.plural() || !mem.joined)
		isLast := !slices.ContainsFunc(all[i:], (*member).known)
		mem.doubtful = isLast && (known == 0 || featureLike || known*2 < len(all) && !mem.article)
		mem.loose = owner != nil && (owner.topic || mem.noun.plural())
	}
}

// nextEntity reports whether an item is no member but the next entity of an outer list, as "authors" is in "books with
// a title, and authors with a name".
func (p *parser) nextEntity(mem *member, earlier []*member, owners []*subject) bool {
	if owners[0] != nil && owners[0].setting() || mem.many {
		return false
	}
	return mem.noun.plural() && mem.described && p.peek(-1) != ")" && slices.ContainsFunc(earlier, func(e *member) bool { return !e.noun.plural() })
}

func (p *parser) attach(owners []*subject, mem *member) {
	p.do(phaseImplied, func(m *model) error { return m.imply(owners[0], mem) })
	for _, owner := range owners {
		if owner != nil && (!owner.topic || !mem.noun.plural() && !mem.described && mem.known()) {
			p.do(phaseDescribed, func(*model) error { owner.described = true; return nil })
		}
		p.do(phaseMembers, func(m *model) error { return m.attach(owner, mem) })
	}
}

func (p *parser) member(how style) (*member, bool) {
	mem := &member{}
	p.memberPrefix(mem)
	var found bool
	if mem.noun, found = p.memberName(mem); !found || how == styleLoose && mem.noun.behaviour() && !knownField(mem.noun) {
		return nil, false
	}
	p.accept("field noun")
	self := []*subject{&mem.subject}
	entityLike := mem.many || mem.noun.plural() && (!knownField(mem.noun) || mem.noun.endsIn("thing"))
	nested := p.try(func() bool {
		fields := p.ahead(func() bool {
			return p.word("(") && (p.mostlyFields() || entityLike && !p.sees("trait", "type", "bound", "unit") && !mem.noun.endsIn("field"))
		})
		return fields && (entityLike || mem.noun.endsIn("thing")) && p.fieldBlock(self, styleList) ||
			entityLike && p.nestedMembers(self)
	})
	if mem.described = nested; !nested {
		p.fieldTraits(mem)
	}
	mem.shared = p.accept("vice versa")
	if how == styleOptional && !mem.many && !mem.noun.plural() && !hasAspect(mem.traits, aspectPresence) {
		mem.traits = append(mem.traits, optionalIf(true)...)
	}
	return mem, p.atBoundary()
}

// nestedMembers accepts ", each with a quantity" after a member that is an entity.
func (p *parser) nestedMembers(self []*subject) bool {
	if p.word(",") && !p.at("each") {
		return false
	}
	pronoun := p.word("each", "that", "which")
	return (p.word("with", "having") || pronoun && p.word("has", "have")) && p.members(self, styleLoose)
}

func (p *parser) memberPrefix(mem *member) {
	for range lookahead {
		switch {
		case p.sees("field name", "count of") && !p.sees("article"):
			return
		case p.accept("many"):
			mem.many = true
		case p.accept("article", "determiner"):
			mem.article = true
		case p.try(func() bool { return p.prefixTrait(&mem.traits) && (p.atOpenWord() || p.sees("trait") || p.word(",")) }):
		case !p.sees("field", "thing") && is("plain", p.peek(0)) && !is("name part", p.peek(0)) && p.accept("plain"):
		default:
			return
		}
	}
}

func (p *parser) memberName(mem *member) (noun, bool) {
	var n noun
	var unit string
	named := func() (found bool) { n, found = p.noun("trait", "default"); return found }
	switch {
	case p.after("count of", named):
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "integer"})
		return append(noun{"number", "of"}, n...), true
	case p.try(func() bool { unit = p.peek(0); return p.accept("when") && named() && len(n) == 1 }):
		return append(noun{strings.Replace(unit, "when", "date", 1)}, n...), true
	case p.after("whether", named):
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "boolean"})
		return n, true
	}
	n, found := p.fieldName()
	kind, _ := fieldKind(n[:max(0, len(n)-1)])
	if len(n) > 1 && (is("flag noun", n.head()) || is("state noun", n.head()) && kind == "boolean" && !p.at("(", ":")) {
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "boolean"})
		n = n[:len(n)-1]
	}
	return n, found
}

// fieldName accepts the name of a field. It ends before a word that says something about the field.
func (p *parser) fieldName() (noun, bool) {
	var n noun
	if length := p.span("field name"); length > 0 {
		n = noun(slices.DeleteFunc(p.words(p.pos, p.pos+length), func(word string) bool { return word == "the" }))
		if p.pos += length; length > 1 || p.atPause() {
			if strings.Join(n, " ") == "date and time" {
				return noun{"date", "time"}, true
			}
			return n, true
		}
		p.pos -= length
	}
	n, found := p.noun("trait", "default", "type keyword", "bound", "field noun", "one of", "belongs", "copula")
	if found && p.at("per") && is("period", p.peek(1)) {
		p.pos += 2
		return append(n, "per", p.peek(-1)), true
	}
	if found && (participle(n.head()) || is("irregular participle", n.head())) && p.at("at", "on", "by") { // "recorded at", "sold on date"
		p.try(func() bool {
			p.pos++
			link := p.peek(-1)
			if p.word("date", "time", "timestamp"); !p.atPause() {
				return false
			}
			n = append(n, link)
			return true
		})
	}
	return n, found
}
