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
	return p.lead == leadWith && len(p.Memory.focus) > 0 && p.members(p.Memory.focus, styleLoose)
}

// fieldHeading accepts "fields: title, author", with the entity's name before it or without.
func (p *parser) fieldHeading() bool {
	owners := p.Memory.focus
	if !p.Sees("fields") {
		n, found := p.noun("fields")
		if !found || n.behaviour() {
			return false
		}
		owners = []*subject{p.subjectFor(n)}
	}
	if len(owners) == 0 {
		owners = []*subject{nil}
	}
	return p.Accept("fields") && (p.Try(func() bool { return p.fieldBlock(owners, styleList) }) || p.members(owners, styleList))
}

// fieldBlock accepts fields in brackets, after a colon or a dash, or on the lines below.
func (p *parser) fieldBlock(owners []*subject, how style) bool {
	p.Try(func() bool { p.Word("with"); return p.Accept("fields") && p.At(":", "(") })
	if p.Word("(") {
		p.After("fields", func() bool { return p.Word(":") })
		p.Try(func() bool { p.Word("each"); return p.Word("with", "has", "have") })
		if !p.members(owners, how) {
			return false
		}
		p.morePredicates(owners)
		return p.Word(")")
	}
	colon := p.Word(":", "-")
	if !p.Token(0).EndsLine {
		return colon && p.members(owners, how)
	}
	if !colon && (p.Token(0).Start != p.Token(0).End || !is("field", p.Peek(1))) {
		return false
	}
	lines := 0
	for lines < maxMembers && p.Try(func() bool { return p.fieldLine(owners, how) }) {
		lines++
	}
	return lines > 0
}

// fieldLine accepts a line break and a whole line of fields.
func (p *parser) fieldLine(owners []*subject, how style) bool {
	if !p.Token(0).EndsLine || !p.Word(stop) || p.Done() || p.Ahead(p.opensBlock) {
		return false
	}
	if !p.Try(func() bool { return p.Sees("belongs", "has") && !p.Sees("field", "thing") && p.predicate(owners) }) {
		start := p.Pos
		if !p.members(owners, how) || noun(p.Words(start, start+1)).holds("front end") {
			return false
		}
	}
	p.morePredicates(owners)
	return p.At(stop)
}

// opensBlock reports whether a line begins another entity or section.
func (p *parser) opensBlock() bool {
	n, found := p.entityName()
	switch {
	case !found:
		return false
	case p.Word(":", "(", "-"):
		return p.Token(0).EndsLine || p.mostlyFields() || is("heading", n...) && !is("field", n...)
	}
	return p.Token(0).EndsLine && (n.behaviour() || !knownField(n) && n.endsIn("thing") && is("field", p.Peek(1)) || is("heading", n...) && !knownField(n))
}

// mostlyFields reports whether a list of fields is ahead, and not a list of values or traits.
func (p *parser) mostlyFields() bool {
	known, all := 0, 0
	p.Ahead(func() bool {
		return !p.Ahead(func() bool { return p.traitList(new([]trait)) && p.At(")", stop) }) && p.List(func() bool {
			p.Skip("article", "trait")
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
	return p.Try(func() bool {
		if !p.Word("(") {
			return false
		}
		for n := 0; n < lookahead && !p.At(")", stop); n++ {
			p.Pos++
		}
		return p.Word(")")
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
	for len(all) < maxMembers && p.Try(func() bool {
		if len(all) > 0 && (!p.Separator() || p.Peek(-1) == "or") || p.clauseAhead() {
			return false
		}
		joined := len(all) > 0 && p.Peek(-1) == "and"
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
	p.Accept("etc")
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
	return mem.noun.plural() && mem.described && p.Peek(-1) != ")" && slices.ContainsFunc(earlier, func(e *member) bool { return !e.noun.plural() })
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
	if mem.noun, found = p.memberName(mem); !found || how == styleLoose && mem.noun.behaviour() && !knownField(mem.noun) && !is("password", mem.noun...) {
		return nil, false
	}
	p.Accept("field noun")
	self := []*subject{&mem.subject}
	entityLike := mem.many || mem.noun.plural() && (!knownField(mem.noun) || mem.noun.endsIn("thing"))
	nested := p.Try(func() bool {
		fields := p.Ahead(func() bool {
			return p.Word("(") && (p.mostlyFields() || entityLike && !p.Sees("trait", "type", "bound", "unit") && !mem.noun.endsIn("field"))
		})
		return fields && (entityLike || mem.noun.endsIn("thing")) && p.fieldBlock(self, styleList) ||
			entityLike && p.nestedMembers(self)
	})
	if mem.described = nested; !nested {
		p.fieldTraits(mem)
	}
	mem.shared = p.Accept("vice versa")
	if how == styleOptional && !mem.many && !mem.noun.plural() && !hasAspect(mem.traits, aspectPresence) {
		mem.traits = append(mem.traits, optionalIf(true)...)
	}
	return mem, p.atBoundary()
}

// nestedMembers accepts ", each with a quantity" after a member that is an entity.
func (p *parser) nestedMembers(self []*subject) bool {
	if p.Word(",") && !p.At("each") {
		return false
	}
	pronoun := p.Word("each", "that", "which")
	return (p.Word("with", "having") || pronoun && p.Word("has", "have")) && p.members(self, styleLoose)
}

func (p *parser) memberPrefix(mem *member) {
	for range lookahead {
		switch {
		case p.Sees("field name", "count of") && !p.Sees("article"):
			return
		case p.Accept("many"):
			mem.many = true
		case p.Accept("article", "determiner"):
			mem.article = true
		case p.Try(func() bool { return p.prefixTrait(&mem.traits) && (p.atOpenWord() || p.Sees("trait") || p.Word(",")) }):
		case !p.Sees("field", "thing") && is("plain", p.Peek(0)) && !is("name part", p.Peek(0)) && p.Accept("plain"):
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
	case p.After("count of", named):
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "integer"})
		return append(noun{"number", "of"}, n...), true
	case p.Try(func() bool { unit = p.Peek(0); return p.Accept("when") && named() && len(n) == 1 }):
		return append(noun{strings.Replace(unit, "when", "date", 1)}, n...), true
	case p.After("whether", named):
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "boolean"})
		return n, true
	}
	n, found := p.fieldName()
	kind, _ := fieldKind(n[:max(0, len(n)-1)])
	if len(n) > 1 && (is("flag noun", n.head()) || is("state noun", n.head()) && kind == "boolean" && !p.At("(", ":")) {
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "boolean"})
		n = n[:len(n)-1]
	}
	return n, found
}

// fieldName accepts the name of a field. It ends before a word that says something about the field.
func (p *parser) fieldName() (noun, bool) {
	var n noun
	if length := p.Span("field name"); length > 0 {
		n = noun(slices.DeleteFunc(p.Words(p.Pos, p.Pos+length), func(word string) bool { return word == "the" }))
		if p.Pos += length; length > 1 || p.AtPause() {
			if strings.Join(n, " ") == "date and time" {
				return noun{"date", "time"}, true
			}
			return n, true
		}
		p.Pos -= length
	}
	n, found := p.noun("trait", "default", "type keyword", "bound", "field noun", "one of", "belongs", "copula")
	if found && p.At("per") && is("period", p.Peek(1)) {
		p.Pos += 2
		return append(n, "per", p.Peek(-1)), true
	}
	if found && (participle(n.head()) || is("irregular participle", n.head())) && p.At("at", "on", "by") { // "recorded at", "sold on date"
		p.Try(func() bool {
			p.Pos++
			link := p.Peek(-1)
			if p.Word("date", "time", "timestamp"); !p.AtPause() {
				return false
			}
			n = append(n, link)
			return true
		})
	}
	return n, found
}
