package goal

import (
	"slices"
	"strings"
)

// This file reads the names of fields.

func (p *parser) memberName(mem *member) (noun, bool) {
	var n noun
	var opener string
	named := func() (found bool) { n, found = p.noun("trait", "default"); return found }
	switch {
	case p.Try(func() bool { return p.Word("number") && p.Word("of") && p.AtPause() }): // "how many"
		return noun{"count"}, true
	case p.Try(func() bool { opener = p.Peek(0); p.Accept("extreme"); return p.Accept("count of") && named() }):
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "integer"})
		_ = p.Try(func() bool { return p.relativeTail(n) != nil }) || p.Accept("name tail")
		if n = append(noun{"number", "of"}, n...); is("extreme", opener) {
			n = append(noun{opener}, n...)
		}
		return n, true
	case p.Try(func() bool { p.Word("the"); opener = p.Peek(0); return p.Accept("when") && named() && len(n) == 1 }):
		p.Word("it", "them")
		p.Try(func() bool { more := p.particleTail(n); n = append(n, more...); return more != nil })
		return append(noun{strings.NewReplacer("when", "date", "where", "place").Replace(opener)}, n...), true
	case p.After("whether", func() bool { p.Word("the", "a", "an"); return named() }):
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "boolean"})
		return p.whetherTail(n), true
	case p.Try(func() bool {
		return p.Accept("who") && named() && len(n) == 1 && pastForm(n[0]) && p.Accept("name tail")
	}):
		mem.possessed = true
		return append(n, "by"), true
	case p.Try(func() bool { return p.Word("which", "what") && named() && (p.Accept("name tail") || p.AtPause()) }):
		return n, true
	}
	n, found := p.fieldName()
	if len(n) > 2 && is("last word", n[len(n)-2]) && is("type", n.head()) {
		n = n[:len(n)-1] // "taken_at timestamp"
	}
	kind, _ := fieldKind(n[:max(0, len(n)-1)])
	if len(n) > 1 && (is("flag noun", n.head()) || is("state noun", n.head()) && kind == "boolean" && !p.At("(", ":")) {
		mem.traits = append(mem.traits, trait{aspect: aspectType, text: "boolean"})
		n = n[:len(n)-1]
	}
	return n, found
}

// whetherTail accepts the end of "whether I sent a card" or of "whether pets are allowed", and returns the whole name.
func (p *parser) whetherTail(n noun) noun {
	var object noun
	if p.Try(func() (found bool) {
		if p.Word("a", "an", "the") {
			object, found = p.noun()
		}
		return found && !object.behaviour() && p.AtPause()
	}) {
		return append(object, n...)
	}
	if p.Try(func() bool {
		return (p.Word("is", "are", "was", "were") || p.Word("has", "have") && p.Word("been")) && p.openWord()
	}) {
		n = append(n, p.Token(-1).Parts...)
	}
	p.Accept("name tail")
	p.Accept("or not")
	return n
}

// nameAhead reports whether a field is ahead whose first word could begin a clause: "first name", "is smoker".
func (p *parser) nameAhead() bool {
	return p.Ahead(func() bool {
		if p.Sees("whether", "when", "who") || p.At("which", "what") {
			_, found := p.memberName(&member{})
			return found && p.AtPause()
		}
		n, found := p.fieldName()
		return found && len(n) > 1 && (!is("verb", n[1]) || is("field", n...)) && (!n.plural() || is("field", n...) || is("boolean prefix", n[0]) || is("omissible", n.singular().head()) && !is("operation", n[0]) && !is("query", n[0]) && !is("record", n[0])) && knownField(n) && !n.behaviour() && p.AtPause()
	})
}

// fieldName accepts the name of a field. It ends before a word that says something about the field.
func (p *parser) fieldName() (noun, bool) {
	if length := p.Span("field name"); length > 0 {
		n := noun(slices.DeleteFunc(p.Words(p.Pos, p.Pos+length), func(word string) bool { return word == "the" }))
		if p.Pos += length; length > 1 && (n.head() != "in" || !p.Sees("unit")) || p.AtPause() {
			if strings.Join(n, " ") == "date and time" {
				return noun{"date", "time"}, true
			}
			return n, true
		}
		p.Pos -= length
	}
	if n, found := p.flagName(); found {
		return n, true
	}
	n, found := p.plainName()
	if !found {
		return nil, false
	}
	for _, tail := range []func(noun) []string{p.possessedTail, p.ofTail, p.numberTail, p.particleTail, p.relativeTail} {
		p.Try(func() bool {
			more := tail(n)
			n = append(n, more...)
			return more != nil
		})
	}
	return n, true
}

func (p *parser) plainName() (noun, bool) {
	start := p.Pos
	n, found := p.noun("trait", "default", "type keyword", "bound", "field noun", "one of", "belongs", "copula", "key mark")
	if found && p.Pos-start > 1 && p.At("/") && choice(n[:len(n)-1]) && len(p.Token(-1).Parts) == 1 && !is("field", n...) { // "priority low/high"
		p.Pos--
		return n[:len(n)-1], true
	}
	return n, found
}

// wordyName accepts an item of a list of fields that has function words in it: "who it came from", "link to the posting".
// Only a few such words may occur, none of which can state a rule or a calculation.
func (p *parser) wordyName(bracketed bool) (n noun, found bool) {
	isQuestion := p.Sees("question") && (is("unsaid", p.Peek(1)) || p.At("who") || p.At("what") && !(noun{p.Peek(1)}).plural())
	if p.Sees("command", "operation", "record", "filler", "aggregate") && !p.Sees("field") && !isQuestion || p.Sees("aggregate") {
		return nil, false
	}
	n = p.wordyWords(isQuestion)
	if len(n) < 2 || n.behaviour() || n.holds("effect") || n.holds("deed") || !p.AtPause() && !p.Sees("flag noun") {
		return nil, false
	}
	isEnclosed := bracketed || p.Sees("flag noun") || p.Ahead(func() bool { return p.bracketTraits(new([]trait)) }) || p.Ahead(p.nextIsField)
	return n, isQuestion || n[1] == "to" && is("pointing", n[0]) || isEnclosed && (is("field", n[0]) || p.Sees("flag noun") || !n.verbal() && !is("function", n[0]))
}

// wordyWords accepts the words of such a name, and returns those that it keeps, or none if one cannot be in a name.
func (p *parser) wordyWords(isQuestion bool) (n noun) {
	start := p.Pos
	for ; p.Pos-start <= maxNounWords+2 && !p.AtPause() && !p.Sees("flag noun"); p.Pos++ {
		switch {
		case p.Sees("provable", "query", "stack word", "service word", "record") && !p.Sees("field") && !is("speaker", p.Peek(-1)):
			return nil
		case len(n) > 1 && p.At("is", "are") && (is("article", p.Peek(1)) || is("field", p.Peek(1)) && !pastForm(p.Peek(1))):
			return nil // a sentence: "where the main parts are title..."
		case p.Sees("unsaid") && (isQuestion || p.At("the", "a", "an", "i", "i'm", "we")):
		case p.atOpenWord() || p.Sees("in name") || p.Pos == start && isQuestion || p.At("from", "by", "with") && isQuestion:
			n = append(n, p.Token(0).Parts...)
		default:
			return nil
		}
	}
	return n
}

func (p *parser) nextIsField() bool {
	if !p.Separator() {
		return false
	}
	p.Accept("article")
	next, found := p.fieldName()
	return found && is("field", next.head())
}

// flagName accepts "is smoker" and "has garage" as an item of a list.
func (p *parser) flagName() (n noun, found bool) {
	found = p.Try(func() bool {
		prefix, before := p.Peek(0), p.Peek(-1)
		if !slices.Contains([]string{",", "(", ":", "and", "with", stop}, before) || !p.Accept("boolean prefix") {
			return false
		}
		if prefix == "is" && before != "and" {
			p.Word("a", "an")
		}
		if p.Sees("provable", "query", "read only", "trait", "operation", "type") && !p.Sees("field") || p.Sees("belongs") || p.At("private") && before == "and" {
			return false
		}
		state, found := p.plainName()
		n = append(noun{prefix}, state...)
		return found && len(state) <= 2 && !state.plural() && !state.behaviour() && !state.process() && (p.AtPause() || p.At("?") || p.Sees("type")) ||
			found && len(state) == 1 && before == "," && !state.endsIn("thing", "effect", "deed") && !state.behaviour() && p.AtPause()
	})
	return n, found
}

// possessedTail accepts the end of "the author's name".
func (p *parser) possessedTail(noun) []string {
	if !p.Word("'s") {
		return nil
	}
	n, _ := p.plainName()
	return n
}

// ofTail accepts the end of "price per night" and of "type of cuisine", but not of "a status of open or closed".
func (p *parser) ofTail(head noun) []string {
	if p.At("per") && p.isAllowance(head) {
		return nil
	}
	if kind, _ := fieldKind(head); p.At("per") && (is("period", p.Peek(1)) || kind == "decimal" && !head.endsIn("aggregate") && head.head() != "limit" && len(p.Token(1).Parts) == 1 && !is("function", p.Peek(1))) {
		p.Pos += 2
		return []string{"per", p.Peek(-1)}
	}
	if head.plural() && p.Accept("at hand") {
		return p.Words(p.Pos-2, p.Pos)
	}
	link := p.Peek(0)
	kind, _ := fieldKind(head)
	if !p.Word("of", "for") || len(head) > 1 || !is(class("before "+link), head...) || kind == "state" {
		return nil
	}
	if choice(head) && p.Ahead(func() bool {
		return p.values(new([]trait), 2) && slices.Contains([]string{p.Peek(-2), p.Peek(-3)}, "or") || p.Peek(-2) == "/"
	}) {
		return nil
	}
	p.Word("the")
	n, found := p.plainName()
	if found && p.At("per") && is("period", p.Peek(1)) {
		p.Pos += 2
		return slices.Concat(noun{link}, n, p.Words(p.Pos-2, p.Pos))
	}
	if !found || len(n) > 2 || !p.AtPause() && !p.Sees("trait", "type") {
		return nil
	}
	return append(noun{link}, n...)
}

// isAllowance reports whether the name before a "per" is counted out, as in "one vote per person", and is no rate.
func (p *parser) isAllowance(head noun) bool {
	kind, _ := fieldKind(head)
	isCounted := slices.Contains([]string{"one", "1", "single"}, p.Peek(-len(head)-1))
	return isCounted || !head.plural() && kind != "decimal" && kind != "number" && head.endsIn("deed", "event")
}

// particleTail accepts the end of "recorded at", "sold on date", "percent off" and "roll no".
func (p *parser) particleTail(head noun) []string {
	particle := p.Peek(0)
	if is("query", head.head()) && particle == "by" || particle == "no" && p.Sees("bound") || !p.Accept("particle") {
		return nil
	}
	if pastForm(head.head()) && (particle == "up" || particle == "off" || particle == "out" || particle == "in") && p.Word("at", "on", "by", "to") && p.AtPause() {
		return []string{particle, p.Peek(-1)}
	}
	if pastForm(head.head()) {
		p.Word("date", "time", "timestamp")
	}
	if !p.AtPause() && !p.At("?") && !p.Sees("or not") && (!is("adverb", particle) || !p.Ahead(func() bool { return p.trait(new([]trait)) })) {
		return nil
	}
	return []string{particle}
}

// numberTail accepts the end of "address line 1" and "player two".
func (p *parser) numberTail(head noun) []string {
	word := p.Peek(0)
	if _, found := p.Number(); !found || !is("numbered", head.head()) || len(word) > 1 && !is("number", word) || !p.AtPause() || p.At("-") {
		return nil
	}
	return []string{word}
}

// relativeTail accepts words that only tie a name to its record: "the city they live in", "teacher in charge".
func (p *parser) relativeTail(head noun) []string {
	if p.Accept("in charge") || p.Word("yet", "already") || p.Accept("so far") {
		return []string{}
	}
	p.Word("that", "which", "where")
	if !p.Accept("of the record") {
		return nil
	}
	for n := 0; n < maxNounWords && !p.AtPause(); n++ {
		isLast := p.Ahead(func() bool { p.Pos++; return p.AtPause() })
		if (noun{p.Peek(0)}).behaviour() || p.Sees("demand", "modal", "no") || !p.Word("it", "them", "for") && (!isLast || !p.Accept("particle")) && (n > 0 || !p.openWord()) {
			return nil
		}
	}
	if !p.AtPause() || head.behaviour() {
		return nil
	}
	return []string{}
}
