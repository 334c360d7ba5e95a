package goal

import (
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
	// suspect marks one that follows a block of fields and is named nowhere else.
	suspect bool
	// definite is set by "the".
	definite bool
	// possessed is set by "their": the fields are then only some of what the entity has.
	possessed bool
	// flat marks one of a bare list of fields, where a plural is text: "date, building, issues".
	flat bool
	// amongSingulars is set if two or more items of its list are singular.
	amongSingulars bool
	// several is set for a plural that is said of one owner, or that its owners contain.
	several bool
	// sure is set if its list can hold only fields.
	sure bool
	// keyword is set if its name is a programmer's word that surely names a field here.
	keyword bool
	// repeated is set if the goal has its last word elsewhere too.
	repeated bool
	// stray holds its text, for a claim of its own if it cannot be built.
	stray stray
}

func (mem *member) known() bool {
	if stem := strings.TrimSuffix(mem.noun.head(), "d"); len(mem.traits) == 0 && participle(mem.noun.head()) && !is("marked state", mem.noun.head()) && !is("field", mem.noun...) &&
		(is("done to data", stem) || is("done to data", strings.TrimSuffix(stem, "e"))) {
		return false
	}
	return len(mem.traits) > 0 || mem.described || mem.keyword || !mem.noun.plural() && (mem.noun.endsIn("person") || mem.definite && mem.noun.endsIn("thing")) ||
		mem.noun.endsIn("field", "field name") || knownField(mem.noun)
}

// isCount reports whether a plural names a number, as in "max players".
func (mem *member) isCount() bool {
	return len(mem.noun) == 2 && is("extreme", mem.noun[0]) && mem.noun.plural() && !mem.described && !mem.many
}

// typeAsCount makes a count a whole number, unless its name or its traits say more.
func (mem *member) typeAsCount() {
	if mem.isCount() && len(mem.traits) == 0 && !knownField(mem.noun) && mem.noun.endsIn("thing", "person") {
		mem.traits = []trait{{aspect: aspectType, text: "integer"}}
	}
}

// isThreshold reports whether a bound says when something happens, and limits no number: "approval above 200".
func (mem *member) isThreshold() bool {
	n := mem.noun
	if len(mem.traits) != 1 || !mem.traits[0].exclusive || mem.traits[0].number <= 1 {
		return false
	}
	if numeric(n) {
		return hasAspect(mem.traits, aspectMin) && (n.endsIn("effect", "deed") || n[0] == "free")
	}
	return (hasAspect(mem.traits, aspectMin) || hasAspect(mem.traits, aspectMax)) && (n.endsIn("effect", "deed", "thing") || n.process() || len(n) > 1 && !n.endsIn("naming"))
}

// keepsPlural reports whether the name is that of text which is plural in each row, as in "label, contents, volume".
func (mem *member) keepsPlural() bool {
	kind, _ := fieldKind(mem.noun.singular())
	return mem.amongSingulars && (kind == "string" || kind == "choice")
}

func (p *parser) attach(owners []*subject, mem *member) {
	p.do(phaseImplied, func(m *model) error { return m.clause.lose(mem.stray, m.imply(owners[0], mem)) })
	for _, owner := range owners {
		if owner != nil && (!owner.topic || !mem.noun.plural() && !mem.described && mem.known()) {
			p.do(phaseDescribed, func(m *model) error {
				owner.described, m.described[owner.noun.singular().head()] = true, true
				return nil
			})
		}
		p.do(phaseMembers, func(m *model) error { return m.clause.lose(mem.stray, m.attach(owner, mem)) })
	}
}

func (p *parser) member(how style) (*member, bool) {
	mem := &member{}
	p.memberPrefix(mem)
	var found bool
	mem.keyword = p.atKeyword()
	if mem.noun, found = p.memberName(mem); !found || how == styleLoose && !mem.keyword && mem.noun.behaviour() && !knownField(mem.noun) && !is("password", mem.noun...) {
		return nil, false
	}
	p.Accept("field noun")
	mem.repeated, mem.sure = p.repeated(mem.noun), how != styleLoose
	if p.Sees("sign") && mem.noun.plural() {
		return nil, false
	}
	self := []*subject{&mem.subject}
	entityLike := mem.many || mem.noun.plural() && (!knownField(mem.noun) || mem.noun.endsIn("thing"))
	nested := p.Try(func() bool {
		fields := p.Ahead(func() bool {
			return p.Word("(") && !p.Sees("relation") && (p.mostlyFields() || entityLike && !mem.noun.endsIn("field") && !p.Sees("example") &&
				(!p.Sees("trait", "type", "bound", "unit") || p.Sees("field") && (p.Peek(1) == "," && !is("trait", p.Peek(2)) || mem.repeated)))
		})
		return fields && (entityLike || mem.noun.endsIn("thing") || mem.noun.plural() && numeric(mem.noun)) && p.fieldBlock(self, styleList) ||
			entityLike && p.nestedMembers(self)
	})
	if mem.described = nested; !nested {
		p.fieldTraits(mem)
	}
	mem.typeAsCount()
	mem.shared = p.Accept("vice versa")
	if mem.noun.endsIn("thing") && mem.noun.plural() && !nested {
		p.Try(p.exampleAside)
	}
	if how == styleOptional && !mem.many && !mem.noun.plural() && !hasAspect(mem.traits, aspectPresence) {
		mem.traits = append(mem.traits, optionalIf(true)...)
	}
	return mem, p.atBoundary()
}

// nestedMembers accepts ", each with a quantity" after a member that is an entity.
func (p *parser) nestedMembers(self []*subject) bool {
	if p.Word(",") && !p.At("each") && (!p.At("which") || p.Peek(1) != "have" || !self[0].noun.endsIn("thing")) && (!p.At("with") || !is("many", p.Peek(-3))) {
		return false
	}
	pronoun := p.Word("each", "that", "which")
	return (p.Word("with", "having") || pronoun && p.Word("has", "have")) && p.members(self, styleLoose)
}

func (p *parser) memberPrefix(mem *member) {
	for range lookahead {
		switch {
		case p.Sees("field name", "count of", "when") && !p.Sees("article"):
			return
		case p.Accept("many"):
			mem.many = true
		case p.Accept("article", "determiner"):
			mem.definite = p.Peek(-1) == "the"
			mem.article, mem.possessed = true, p.Peek(-1) == "their" || p.Peek(-1) == "its"
		case p.tryTraits(&mem.traits, func(traits *[]trait) bool {
			return p.prefixTrait(traits) && (p.atOpenWord() || p.Sees("trait", "determiner") || p.Word(","))
		}):
		case hasSuffix(p.Peek(0), "ly") && pastForm(p.Peek(1)):
			return // "fairly chosen" says how
		case !p.Sees("field", "thing") && is("plain", p.Peek(0)) && !is("name part", p.Peek(0)) && p.Accept("plain"):
		default:
			return
		}
	}
}
