package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/prose"
)

// run accepts up to most words, stopping at any that joins phrases or asks for something.
func (p *parser) run(most int) (words []string) {
	start := p.Pos
	for p.Pos-start < most && p.atWord() && (p.Pos > start && (p.isGlued() || p.raw(0) == "&" && !p.clauseFollows()) || !p.Sees("function word", "called", "no")) {
		p.Pos++
	}
	return p.Words(start, p.Pos)
}

// runUntil accepts up to most words as run does, and stops at a phrase of any of the classes too.
func (p *parser) runUntil(most int, ends ...prose.Class) []string {
	start := p.Pos
	for p.Pos-start < most && !p.Sees(ends...) {
		if len(p.run(1)) == 0 {
			break
		}
	}
	return p.Words(start, p.Pos)
}

// clauseFollows reports whether a clause begins after the next token.
func (p *parser) clauseFollows() bool {
	return p.Ahead(func() bool {
		p.Pos++
		return p.At(stop) || p.Sees("determiner", "major", "beyond", "cart", "theme")
	})
}

func holds(class prose.Class, words []string) bool {
	_, found := lexicon().LookupWithin(class, words)
	return found
}

// asksForMore reports whether free text names something that a static site cannot do.
func asksForMore(words []string) bool {
	for i := 0; i < len(words); i++ {
		word := func(j int) string { return strings.Join(words[min(i+j, len(words)):min(i+j+1, len(words))], "") }
		if harmless, _ := lexicon().Longest("harmless", word); harmless > 0 {
			i += harmless - 1
		} else if length, _ := lexicon().Longest("beyond", word); length > 0 {
			return true
		}
	}
	return false
}

// properName accepts capitalised words, with the small words and numbers between them.
func (p *parser) properName() (string, bool) {
	start := p.Pos
	atPart := func() bool { return p.atCapital() && !p.Sees("ends name") }
	for p.Pos-start < 10 {
		if atPart() || p.Pos > start && (p.isGlued() || p.atDigit()) {
			p.Pos++
		} else if !p.Try(func() bool {
			joins := p.Pos > start && (p.raw(0) == "&" || p.raw(0) == "+" || p.Sees("inside name")) && (!p.clauseFollows() || p.raw(0) == "&" && p.Peek(2) == stop) || p.Pos == start && p.atDigit()
			p.Pos += max(1, p.Span("inside name"))
			return joins && atPart()
		}) {
			break
		}
	}
	return p.since(start), p.Pos > start
}

// announcedName accepts what follows "called": a quotation, a proper name, or a few words in lower case.
func (p *parser) announcedName() (string, bool) {
	if name, found := p.atom(quoted); found {
		return name, true
	}
	start := p.Pos
	p.Word("the")
	if _, found := p.properName(); found {
		return p.since(start), true
	}
	words := p.run(5)
	p.Try(func() bool { // "salt and pepper", but not "bloom and dark mode"
		length := 0
		p.Ahead(func() bool { p.Pos++; length, _ = p.closedClause(); return true })
		return len(words) == 1 && length == 0 && p.Word("and", "of") && len(p.run(2)) > 0 && p.Sees("boundary", "with")
	})
	return p.since(start), len(words) > 0 && !asksForMore(p.Words(start+1, p.Pos))
}

// phrase accepts a quotation, or else free text up to one of the ends. It must not read as an instruction.
func (p *parser) phrase(ends ...string) (string, bool) {
	if text, found := p.atom(quoted); found {
		return text, true
	}
	start := p.Pos
	for p.Pos-start < lookahead && !p.At(stop) && !p.At(ends...) && (!p.At(",", "and", "with") || !p.wishFollows()) {
		p.Pos++
	}
	words := p.Words(start, p.Pos)
	return p.since(start), len(words) > 0 && !asksForMore(words) && !holds("instruction", words)
}

// wishFollows reports whether what comes after the separator at the cursor is a clause, or looks like one.
func (p *parser) wishFollows() bool {
	return p.Ahead(func() bool {
		if !p.Separator() {
			p.Pos++
		}
		length, about := p.closedClause()
		return length > 0 && (p.Sees("major") || !slices.Contains(minorKinds, about)) || p.At("a", "an", "with") || p.Sees("instruction", "no")
	})
}
