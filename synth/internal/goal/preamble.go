package goal

import (
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// This file reads the many ways to say no more than "these are the fields".

// preamble rewrites "what I need to know about each cow is" as "each cow has", if a list of fields follows. It may hold
// the name of one entity, and else only words that can ask for nothing but storage.
func (p *parser) preamble() ([]prose.Token, bool) {
	const most = 16
	from := p.Pos
	if from == 0 || p.Peek(-1) != stop && (p.Peek(-1) != "," || !p.Sees("speaker") && !p.Word("where")) {
		return nil, false
	}
	if word := p.Peek(1); p.Sees("article", "every") && is("about fields", word) && is("has", p.Peek(2)) && (is("thing", word) && !is("generic", word) || p.namedInPlural(word)) {
		return nil, false // "a note has a title" is about notes
	}
	var owner, named []prose.Token
	end, isAnchored := from, false
	for at := from; at-from < most && !p.endsPreamble(from) && p.preambleWord(&named, &isAnchored); at = p.Pos {
		if isAnchored && !p.At(",", ":") && !p.couldBeginName(at, end == at && end > from) && p.onlyFieldsAhead() {
			end, owner = p.Pos, named
		}
	}
	if p.Pos = end; end == from {
		return nil, false
	}
	if owner == nil {
		return p.spelled(from, "fields", ":")
	}
	words, _ := p.spelled(from, "each", "has")
	return slices.Concat(words[:1], owner, words[1:]), true
}

// namedInPlural reports whether the text has the plural of a word where only a noun can stand.
func (p *parser) namedInPlural(word string) bool {
	plural := blueprint.Plural(word)
	for i, t := range p.Tokens[1:] {
		if before := p.Tokens[i].Word; t.Word == plural && (before == "and" || before == "," || before == "for" || is("record", before) || is("many", before)) {
			return true
		}
	}
	return false
}

// endsPreamble reports whether the cursor is after a colon, or at the name of an entity such as "stores:".
func (p *parser) endsPreamble(from int) bool {
	return p.Peek(-1) == ":" || p.Pos == from && p.Sees("also noun") && (p.Peek(1) == ":" || p.Peek(1) == "(" || is("verb", p.Peek(1)))
}

// couldBeginName reports whether the word that was just accepted may be that of "a tracking code".
func (p *parser) couldBeginName(at int, isSpare bool) bool {
	word := p.Peek(-1)
	if p.Pos-at > 1 || is("function", word) || word == ":" || word == "," || is("fields", word) || is("has", word) && (noun{word}).plural() {
		return false
	}
	return isSpare || !is("about fields", word) || is("determiner", p.Peek(-2))
}

// preambleWord accepts a word of a preamble, or the one entity that it may name.
func (p *parser) preambleWord(named *[]prose.Token, isAnchored *bool) bool {
	start := p.Pos
	switch {
	case p.Sees("field") && (p.Peek(1) == "," || p.Peek(1) == "and" || p.Peek(1) == "(") && !is("every", p.Peek(-1)):
		return false
	case p.Accept("about fields"):
		*isAnchored = true
	case p.Accept("preamble"), *named != nil && p.Word(","):
	case *named == nil && p.atOpenWord() && p.repeated(p.Token(0).Parts):
		for p.Pos++; p.Pos-start < maxNounWords && p.atOpenWord() && !p.Sees("about fields", "preamble") && p.repeated(p.Token(0).Parts); {
			p.Pos++
		}
		*named = p.Tokens[start:p.Pos]
		n := noun(p.Words(start, p.Pos))
		return !n.behaviour() && (!knownField(n) || n.endsIn("thing")) && !is("service", n.head()) && !is("app", n.head()) && !n.endsIn("account holder")
	default:
		return false
	}
	return true
}

// onlyFieldsAhead reports whether a list of fields begins at the cursor, and is not the subject of a rule.
func (p *parser) onlyFieldsAhead() bool {
	return p.fieldsAhead() && !p.Ahead(func() bool {
		p.Accept("determiner")
		if p.Sees("aggregate") || (noun{p.Peek(0)}).plural() && !p.Sees("field") && (p.Peek(1) == ":" || p.Peek(1) == "(") {
			return true
		}
		return p.ruleSubject() || p.Sees("query")
	})
}

// fieldsFirst rewrites "store the name and age of my goats" as "store goats (name and age)".
func (p *parser) fieldsFirst() ([]prose.Token, bool) {
	from := p.Pos
	if !is("record", p.Peek(-1)) && p.Peek(-1) != "for" || !p.At("the") {
		return nil, false
	}
	last := from
	for ; p.Pos-from < lookahead && !p.At(stop, ":") && !p.Sees("of all"); p.Pos++ {
		if p.At("and") {
			last = p.Pos
		}
	}
	end := p.Pos
	if last == from || end-last > maxNounWords || !p.Accept("of all") {
		return nil, false
	}
	start := p.Pos
	n, found := p.entityName()
	if !found || !n.plural() && !n.uncounted() || !p.atBoundary() || !p.Ahead(func() bool { p.Pos = from; return p.fieldsAhead() }) {
		return nil, false
	}
	owner := slices.Clone(p.Tokens[start:p.Pos])
	for i := range owner {
		owner[i].Start = p.Tokens[from].Start
	}
	return slices.Concat(owner, []prose.Token{p.added("(")}, p.Tokens[from:end], []prose.Token{p.added(")")}), true
}
