package goal

import (
	"errors"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// This file reads a list of what an entity has.

const (
	maxMembers = 250
	// maxNesting bounds lists within lists, each of which may be read more than once.
	maxNesting = 3
)

// list is one that is being read.
type list struct {
	owners []*subject
	how    style
	items  []*member
	// bracketed is set for "(title, author)", and bare for any list that punctuation opens.
	bracketed, bare bool
	// afterBlock is set for "(title) with ...": the fields were in the brackets, so these are more likely features.
	afterBlock bool
	// contained is set after a verb such as "contain".
	contained bool
	// possessed is set for "my plants' names and locations", whose plurals are one to each.
	possessed bool
}

// members accepts what the owners have: "a title, a unique ISBN and many reviews".
func (p *parser) members(owners []*subject, how style) bool {
	if p.nesting == maxNesting {
		return false
	}
	p.nesting++
	defer func() { p.nesting-- }()
	before := p.Peek(-1)
	l := &list{
		owners: owners, how: how, bracketed: before == "(" && how == styleList, afterBlock: before == "with" && p.Peek(-2) == ")",
		bare: slices.Contains([]string{":", "(", "-", "=", stop}, before),
	}
	l.contained = is("containing", before)
	l.possessed = before == "with" && strings.HasPrefix(p.Text[p.Token(-1).End:], "'")
	for n := 0; n < maxMembers && p.Try(func() bool { return p.nextItem(l) }); {
		n++
	}
	p.Accept("etc")
	p.Try(func() bool {
		var n noun
		return len(l.items) > 0 && p.At("of", "about", "for", "on") && owners[0] != nil && p.ownerAfter(&n) && (n == nil || n.head() == owners[0].noun.singular().head())
	})
	l.judge()
	for _, mem := range l.items {
		p.attach(owners, mem)
	}
	return len(l.items) > 0
}

// nextItem accepts a separator, unless the list is empty, and then an item.
func (p *parser) nextItem(l *list) bool {
	before, isLater := p.Pos, len(l.items) > 0
	semicolon := isLater && p.Text[p.Token(0).Start:p.Token(0).End] == ";" && !p.Token(0).EndsLine && p.Word(stop)
	plus := isLater && p.Try(func() bool { p.Word(","); return p.Accept("besides") })
	if isLater && !semicolon && !plus && (!p.Separator() || p.Peek(-1) == "or") {
		return false
	}
	joined, start := plus || isLater && p.Peek(-1) == "and", p.Pos
	var mem *member
	if !p.Try(func() (found bool) {
		mem, found = p.item(l.how, l.bracketed, isLater)
		if found && isLater && !p.atBoundary() {
			return false
		}
		return found && (!plus || mem.addedField() && p.AtPause()) && (!semicolon || l.bracketed || mem.surelyField() && p.AtPause() && !p.At(":"))
	}) {
		return isLater && (l.bracketed || !joined && !semicolon && !l.items[len(l.items)-1].joined && p.Ahead(p.fieldAfterItem)) && p.skipItem(before)
	}
	closed := isLater && l.items[len(l.items)-1].joined // after the item that follows an "and", a comma may begin a new clause
	if closed && !joined && !mem.described && !mem.article && !knownField(mem.noun) || isLater && p.nextEntity(mem, l.items, l.owners) {
		return false
	}
	mem.joined, mem.stray = joined, stray{text: p.Source(start, p.Pos), listed: p.Source(before, p.Pos)}
	l.items = append(l.items, mem)
	return true
}

// surelyField reports whether an item after a semicolon goes on with the list, and begins no sentence.
func (mem *member) surelyField() bool {
	return mem.known() && !mem.described && !pastForm(mem.noun.head()) && !mem.article && (!mem.noun.endsIn("thing") || !mem.noun.plural() && !mem.repeated)
}

// addedField reports whether an item after "plus" goes on with the list, and asks for nothing else.
func (mem *member) addedField() bool {
	return !mem.noun.plural() && !mem.noun.behaviour() && !mem.noun.endsIn("derivable", "deed") && !mem.noun.holds("effect") && (is("field", mem.noun.head()) || mem.definite && mem.repeated)
}

// judge marks each item by what the others say of the list.
func (l *list) judge() {
	if l.how == styleLoose {
		markLoose(l.items, l.owners[0])
	}
	singulars := len(slices.DeleteFunc(slices.Clone(l.items), func(mem *member) bool { return mem.noun.plural() || mem.article }))
	isQuestion := !slices.ContainsFunc(l.items, func(mem *member) bool { return !mem.definite || !is("aggregate", mem.noun...) }) // "the total and the count"
	for i, mem := range l.items {
		mem.doubtful = mem.doubtful || isQuestion && len(l.items) > 1
		isInner := i > 0 && slices.ContainsFunc(l.items[i+1:], func(later *member) bool { return later.known() && !later.noun.plural() })
		mem.sure = mem.sure || isInner
		mem.flat = ((l.bare || isInner) && singulars > 1 || l.possessed) && !mem.repeated && !mem.many && !mem.described
		mem.amongSingulars = len(slices.DeleteFunc(slices.Clone(l.items), func(mem *member) bool { return mem.noun.plural() })) > 1 || l.bare && singulars > 0
		mem.several = mem.noun.plural() && (l.contained || l.owners[0].isSingle() && l.how != styleLoose)
		mem.suspect = l.afterBlock && !mem.repeated
		isPlain := is("field", mem.noun...) || is("field", mem.noun.singular()...) || is("timestamps", mem.noun...)
		mem.doubtful = mem.doubtful || l.afterBlock && len(mem.traits) == 0 && (!isPlain || mem.noun.endsIn("derivable"))
	}
}

// markLoose judges the members of a list that may hold features too. Those come last, and are more often phrases than words.
func markLoose(all []*member, owner *subject) {
	known := len(slices.DeleteFunc(slices.Clone(all), func(mem *member) bool { return !mem.known() }))
	things := len(slices.DeleteFunc(slices.Clone(all), func(mem *member) bool { return !mem.noun.endsIn("thing") }))
	peers := owner != nil && owner.topic && things > 1 && !slices.ContainsFunc(all, func(mem *member) bool { return !mem.noun.plural() || len(mem.traits) > 0 })
	for i, mem := range all {
		mem.peer = peers && !is("omissible", mem.noun.singular()...) && (mem.noun.endsIn("thing") || !knownField(mem.noun.singular()))
		featureLike := mem.noun.process() && (!mem.article || known == 0 || hasSuffix(mem.noun.head(), "ly") || doing(mem.noun.head()) || working(mem.noun.head()) || len(mem.noun) > 1 && hasSuffix(mem.noun.head(), "ing")) || participle(mem.noun.head()) && !mem.known() || len(mem.noun) > 1 && !mem.article && (mem.noun.plural() || !mem.joined)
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

// fieldAfterItem reports whether the list surely goes on after the item at the cursor, which begins no clause.
func (p *parser) fieldAfterItem() bool {
	if p.clauseAhead() || p.Sees("command", "operation") && !p.Sees("field") {
		return false
	}
	for n := 0; n < lookahead && !p.At(",", "(", ":", stop); n++ {
		p.Pos++
	}
	if !p.At(",") || !p.Separator() {
		return false
	}
	mem, found := p.item(styleList, false, true)
	return found && is("field", mem.noun.head()) && !mem.noun.plural() && p.At(",", "and", stop)
}

// skipItem passes over an item that is not understood, so that the others are still read.
func (p *parser) skipItem(before int) bool {
	start := p.Pos
	if p.Sees("belongs", "has", "every", "modal", "provable", "query") {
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
