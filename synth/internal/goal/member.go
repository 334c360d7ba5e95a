package goal

import (
	"errors"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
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
	// possessed is set by "their": the fields are then only some of what the entity has.
	possessed bool
	// flat marks one of a bare list of fields, where a plural is text: "date, building, issues".
	flat bool
	// sure is set if its list can hold only fields.
	sure bool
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
	return len(mem.traits) > 0 || mem.described || mem.noun.endsIn("field", "field name") || knownField(mem.noun)
}

// focusMembers accepts fields after "with", for the entities last spoken of.
func (p *parser) focusMembers() bool {
	isAsked := (p.Peek(-1) == "and" || p.Peek(-1) == ",") && (p.Sees("who", "whether", "when", "question") || p.At("which") && p.nameAhead() || p.wasQuestion() || p.theirField())
	if p.lead == leadWith && len(p.Memory.focus) == 0 && p.antecedent != nil {
		return p.members([]*subject{nil}, styleLoose)
	}
	return (p.lead == leadWith || isAsked) && len(p.Memory.focus) > 0 && p.members(p.Memory.focus, styleLoose)
}

// wasQuestion reports whether the name at the cursor was typed as a question, such as "how often to water".
func (p *parser) wasQuestion() bool {
	first, _, _ := strings.Cut(strings.ToLower(p.Source(p.Pos, p.Pos+1)), " ")
	return is("question", first) || first == "when"
}

// fieldHeading accepts "fields: title, author", with the entity's name before it or without.
func (p *parser) fieldHeading() bool {
	owners := p.Memory.focus
	if !p.Sees("fields") {
		n, found := p.noun("fields")
		if p.Word(",", "-"); !found || n.behaviour() || p.At("field") && p.Peek(1) != ":" {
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
	colon := p.Word(":", "-", "=")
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
	bracketed, afterBlock := p.Peek(-1) == "(" && how == styleList, p.Peek(-1) == "with" && p.Peek(-2) == ")"
	isBare := slices.Contains([]string{":", "(", "-", stop}, p.Peek(-1))
	for len(all) < maxMembers && p.Try(func() bool {
		before := p.Pos
		semicolon := len(all) > 0 && p.Text[p.Token(0).Start:p.Token(0).End] == ";" && !p.Token(0).EndsLine && p.Word(stop)
		if len(all) > 0 && !semicolon && (!p.Separator() || p.Peek(-1) == "or") {
			return false
		}
		joined, start := len(all) > 0 && p.Peek(-1) == "and", p.Pos
		var mem *member
		found := p.Try(func() (found bool) {
			mem, found = p.item(how, bracketed, len(all) > 0)
			return found && (!semicolon || bracketed || mem.known() && !mem.described && !pastForm(mem.noun.head()) && !mem.article && !mem.noun.endsIn("thing") && p.AtPause() && !p.At(":"))
		})
		if found {
			mem.stray = stray{text: p.Source(start, p.Pos), listed: p.Source(before, p.Pos)}
		} else if bracketed && len(all) > 0 && p.skipItem(before) {
			return true
		}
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
	p.Try(func() bool {
		var n noun
		return len(all) > 0 && p.At("of", "about") && owners[0] != nil && p.ownerAfter(&n) && (n == nil || n.head() == owners[0].noun.singular().head())
	})
	if how == styleLoose {
		markLoose(all, owners[0])
	}
	singulars := len(slices.DeleteFunc(slices.Clone(all), func(mem *member) bool { return mem.noun.plural() || mem.article }))
	for _, mem := range all {
		mem.flat = isBare && singulars > 1 && !mem.repeated && !mem.many && !mem.described
	}
	for _, mem := range all { // the fields were listed in the brackets, so these are more likely features
		isPlain := is("field", mem.noun...) || is("field", mem.noun.singular()...) || is("timestamps", mem.noun...)
		mem.doubtful = mem.doubtful || afterBlock && len(mem.traits) == 0 && (!isPlain || mem.noun.endsIn("derivable"))
	}
	for _, mem := range all {
		p.attach(owners, mem)
	}
	return len(all) > 0
}

// item accepts one item of a list of members, with a plain name if it has one.
func (p *parser) item(how style, bracketed, isLater bool) (mem *member, found bool) {
	isPlain := p.Try(func() bool {
		if !p.clauseAhead() {
			mem, found = p.member(how)
		}
		return found && (p.AtPause() || p.Sees("boundary") && !p.At("to", "in", "on", "for", "called") || mem.described)
	})
	if isPlain {
		return mem, true
	}
	if either := new(member); isLater && how != styleLoose && p.Try(func() bool { return p.either(either) }) {
		return either, true
	}
	if wordy := new(member); (isLater || how != styleLoose || p.Sees("question")) && p.Try(func() bool { return p.wordyMember(wordy, bracketed) }) {
		return wordy, true
	}
	if !found {
		return nil, false
	}
	return p.member(how)
}

// either accepts "home or away", which is a choice named by its values.
func (p *parser) either(mem *member) bool {
	first, second := p.Peek(0), p.Peek(2)
	if !p.openWord() || !p.Word("or") || !p.openWord() || !p.AtPause() {
		return false
	}
	mem.noun, mem.traits = noun{first, "or", second}, []trait{{aspect: aspectValues, values: []string{first, second}}}
	return first != second && blueprint.Snake(mem.noun.name()) == mem.noun.name() && !slices.ContainsFunc([]string{first, second}, func(word string) bool {
		return is("field", word) || is("operation", word) || is("query", word) || is("command", word) || is("provable", word) || noun{word}.behaviour()
	})
}

// wordyMember accepts an item whose name has function words in it.
func (p *parser) wordyMember(mem *member, bracketed bool) (found bool) {
	if mem.article = p.Accept("article") || p.Word("the"); !p.Sees("question", "field") && p.clauseAhead() {
		return false
	}
	if mem.noun, found = p.wordyName(bracketed); !found {
		return false
	}
	if mem.traits = namedTraits["none"]; p.Accept("flag noun") {
		mem.traits = []trait{{aspect: aspectType, text: "boolean"}}
	}
	p.fieldTraits(mem)
	return p.AtPause()
}

// skipItem passes over an item in brackets that is not understood, so that the others are still read.
func (p *parser) skipItem(before int) bool {
	start := p.Pos
	if p.Sees("belongs", "has", "each", "modal", "provable", "query") {
		return false
	}
	for p.Pos-start < lookahead && !p.At(",", ")", stop) {
		if !p.skipBrackets() {
			p.Pos++
		}
	}
	if p.Pos == start || !p.At(",", ")") {
		return false
	}
	item, fault := stray{text: p.Source(start, p.Pos), listed: p.Source(before, p.Pos)}, errors.New(explain(p.Words(start, p.Pos)))
	return p.do(phaseMembers, func(m *model) error { return m.clause.lose(item, fault) })
}

// looseFields accepts a list of fields that nothing ties to its entity: "Artist, title, year.", "Record date and cost".
func (p *parser) looseFields() bool {
	before := p.Peek(-1)
	opened := before == "(" || before == ":" || before == "-"
	if !opened && before != stop && before != "," && before != "just" && p.lead != leadRecord && p.lead != leadKeep || len(p.Memory.focus) == 0 && !p.projectNamed() {
		return false
	}
	isHeader := p.Ahead(func() bool {
		n, found := p.noun()
		return found && !is("field", n...) && p.Word(":", "(") && (n.plural() || n.uncounted() || p.mostlyFields())
	})
	if isHeader || before == stop && p.Sees("keep") || !p.Sees("field") && (noun{p.Peek(0)}).plural() || p.At("my", "our") {
		return false
	}
	fields, things, all := p.countItems()
	if all < 2 || fields == 0 || fields < things || fields < 2 && (fields+things)*3 < all && !opened && p.hasFields {
		return false
	}
	owners, how := p.Memory.focus, styleList
	if before == "," {
		how = styleLoose
	}
	var named noun
	p.Ahead(func() bool { return p.members([]*subject{nil}, how) && p.ownerAfter(&named) })
	if named != nil {
		owners = []*subject{p.subjectFor(named)}
		p.Memory.focus = owners
	} else if len(owners) == 0 {
		owners = []*subject{nil}
	}
	p.do(phaseDescribed, func(m *model) error { m.keepsRecords = true; return nil })
	return p.members(owners, how) && (p.Try(func() bool { return p.ownerAfter(&named) }) || true)
}

// ownerAfter accepts the "for each customer" that follows a list of fields. It leaves "for each one" unnamed.
func (p *parser) ownerAfter(named *noun) bool {
	if !p.Word("for", "of", "about", "on") || !p.Word("each", "every") {
		return false
	}
	if p.Word("one", "pair") || p.AtPause() {
		return true
	}
	n, found := p.entityName()
	*named = n
	return found && p.atBoundary()
}

// countItems counts the items of the list ahead that are surely fields, those that are surely entities, and all.
func (p *parser) countItems() (fields, things, all int) {
	p.Ahead(func() bool {
		return p.List(func() bool {
			mem, found := p.item(styleList, false, true)
			switch {
			case !found:
				return false
			case mem.described || mem.noun.plural() && mem.noun.endsIn("thing") && !is("omissible", mem.noun.singular()...):
				things++
			case mem.known() && !mem.noun.endsIn("thing"):
				fields++
			}
			all++
			return true
		})
	})
	return fields, things, all
}

// markLoose judges the members of a list that may hold features too. Those come last, and are more often phrases than words.
func markLoose(all []*member, owner *subject) {
	known := len(slices.DeleteFunc(slices.Clone(all), func(mem *member) bool { return !mem.known() }))
	things := len(slices.DeleteFunc(slices.Clone(all), func(mem *member) bool { return !mem.noun.endsIn("thing") }))
	peers := owner != nil && owner.topic && things > 1 && !slices.ContainsFunc(all, func(mem *member) bool { return !mem.noun.plural() || len(mem.traits) > 0 })
	for i, mem := range all {
		mem.peer = peers && !is("omissible", mem.noun.singular()...) && (mem.noun.endsIn("thing") || !knownField(mem.noun.singular()))
		featureLike := mem.noun.process() || participle(mem.noun.head()) && !mem.known() || len(mem.noun) > 1 && !mem.article && (mem.noun.plural() || !mem.joined)
		isLast := !slices.ContainsFunc(all[i:], (*member).known)
		mem.doubtful = isLast && (known == 0 || featureLike || known*2 < len(all) && !mem.article && (known < 2 || len(mem.noun) > 1)) ||
			mem.noun.plural() && len(mem.traits) == 0 && !is("field", mem.noun.head()) && !familiar(mem.noun) && len(mem.noun) > 1 && i == len(all)-1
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
	if mem.noun, found = p.memberName(mem); !found || how == styleLoose && mem.noun.behaviour() && !knownField(mem.noun) && !is("password", mem.noun...) {
		return nil, false
	}
	p.Accept("field noun")
	mem.repeated, mem.sure = p.repeated(mem.noun), how != styleLoose
	if p.Sees("arrow") && mem.noun.plural() {
		return nil, false
	}
	self := []*subject{&mem.subject}
	entityLike := mem.many || mem.noun.plural() && (!knownField(mem.noun) || mem.noun.endsIn("thing"))
	nested := p.Try(func() bool {
		fields := p.Ahead(func() bool {
			return p.Word("(") && !p.Sees("relation") && (p.mostlyFields() || entityLike && !mem.noun.endsIn("field") && !p.Sees("example") &&
				(!p.Sees("trait", "type", "bound", "unit") || p.Sees("field") && (p.Peek(1) == "," && !is("trait", p.Peek(2)) || mem.repeated)))
		})
		return fields && (entityLike || mem.noun.endsIn("thing")) && p.fieldBlock(self, styleList) ||
			entityLike && p.nestedMembers(self)
	})
	if mem.described = nested; !nested {
		p.fieldTraits(mem)
	}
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
	if p.Word(",") && !p.At("each") && (!p.At("with") || !is("many", p.Peek(-3))) {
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
			mem.article, mem.possessed = true, p.Peek(-1) == "their" || p.Peek(-1) == "its"
		case p.tryTraits(&mem.traits, func(traits *[]trait) bool {
			return p.prefixTrait(traits) && (p.atOpenWord() || p.Sees("trait", "determiner") || p.Word(","))
		}):
		case !p.Sees("field", "thing") && is("plain", p.Peek(0)) && !is("name part", p.Peek(0)) && p.Accept("plain"):
		default:
			return
		}
	}
}
