package goal

import (
	"slices"

	"forge/synth/internal/prose"
)

// This file answers questions about a text that come before any reading of it.

// IsForLibrary reports whether a goal asks for a library of code, which no reader can build, and not for the records of
// one that lends books.
func IsForLibrary(text string) bool {
	p := &parser{Cursor: prose.NewCursor[memory](lexicon(), text)}
	for !p.Sees("code unit") || p.Peek(-1) == "standard" {
		if p.At(stop) && p.Pos > lookahead || p.Done() || p.Sees("product") {
			return false
		}
		p.Pos++
	}
	unit, before := p.Peek(0), noun(p.Words(max(0, p.Pos-2), p.Pos))
	if p.Pos++; !p.AtPause() && !is("function", p.Peek(0)) && !p.Sees("called", "of code") && (!hasSuffix(p.Peek(0), "ing") || p.Sees("keeper")) {
		return false // "a Go package tracker"
	}
	if len(before) > 0 && (before.endsIn("language", "kind of code") || is("language", before[0]) && is("plain", before.head())) {
		return true
	}
	words := noun(p.Words(0, len(p.Tokens)))
	rest := words[p.Pos:]
	if words.holds("product") || slices.ContainsFunc(words, func(word string) bool { return is("lent", noun{word}.singular()...) }) {
		return false
	}
	isPlain := !slices.ContainsFunc(words[:p.Pos-1], func(word string) bool {
		return word == "for" || word == "my" || word == "our" || noun{word}.endsIn("thing", "pastime", "domain") && !is("filler", word)
	})
	return isPlain && (rest.holds("of code") || rest.holds("language") && p.At("in", "for", "written") ||
		is("library", unit) && (p.At("to", "that", "which") || p.At("for") && hasSuffix(p.Peek(1), "ing")) && !rest.holds("record"))
}

// CouldAsk reports whether any of the words names something that a program does.
func CouldAsk(words string) bool {
	p := &parser{Cursor: prose.NewCursor[memory](lexicon(), words)}
	for ; !p.Done(); p.Pos++ {
		if p.Sees("demand", "auth", "provable", "query") || p.atRiskyWord() {
			return true
		}
	}
	return false
}
