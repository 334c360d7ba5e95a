package goal

import (
	"slices"
	"strings"
	"unicode"

	"forge/synth/internal/prose"
)

var closingQuotes = map[string]string{"«": "»", "»": "«", "「": "」", "『": "』", "‹": "›", "„": `"`}

// title takes the project's title out of a text, so that the words around it read as if it were not there.
func (p *parser) title() ([]prose.Token, bool) {
	if p.wording.title == "" && p.Try(p.leadingTitle) {
		return nil, true
	}
	if p.wording.title != "" || !p.titleCue() {
		return nil, false
	}
	hasCue := !p.afterProject()
	from := p.Pos
	title, isQuoted := p.quotedTitle()
	if !isQuoted && hasCue {
		for p.Pos = from; p.Pos-from < maxNounWords && p.atTitleWord(); {
			title = p.Source(from, p.Pos+1)
			p.Pos++
		}
	}
	if title == "" || !hasCue && !p.standsAsTitle(from, title) || !isQuoted && !p.atBoundary() && !p.Sees("record") {
		return nil, false
	}
	if p.wording.title = title; p.At(",") && is("after title", p.Peek(1)) {
		p.Pos++
	}
	return nil, true
}

// leadingTitle accepts the title of `Build "Coinbox", a web app` and of "Coinbox - an API".
func (p *parser) leadingTitle() bool {
	if p.Pos > 1 || p.Pos == 1 && !is("filler", p.Peek(-1)) {
		return false
	}
	title, found := p.quotedTitle()
	if word := (noun{p.Peek(0)}); !found && p.atTitleWord() && p.Peek(1) != "," && !lexicon().Knows(word.singular().head()) && !word.process() && !participle(word[0]) {
		title, found = p.Source(p.Pos, p.Pos+1), p.Word(p.Peek(0))
	}
	if !found || !p.Word(":", "-", ",") || !p.At("a", "an") {
		return false
	}
	p.wording.title = title
	return true
}

// titleCue accepts "call it" and, after a word for the project or its business, "to be named" or nothing.
func (p *parser) titleCue() bool {
	if (p.Peek(-1) == stop || p.Peek(-1) == "," || p.Peek(-1) == "and") && p.Accept("title cue") {
		return true
	}
	if !p.afterProject() || p.hasListedBefore(p.Pos) && !is("project word", p.Peek(-1)) {
		return false
	}
	p.Try(func() bool { p.Word(","); return p.Accept("titled") })
	return true
}

func (p *parser) afterProject() bool {
	word := p.Peek(-1)
	return p.Token(-1).Quote == 0 && (is("project word", word) || is("app", word) || is("service", word) || is("domain", word) || is("title bearer", word))
}

// standsAsTitle reports whether quoted words with no cue are a title, as in `the school "Babel"`, and not fields or
// values, as in `to store "name" and "price"`.
func (p *parser) standsAsTitle(from int, title string) bool {
	before := p.Words(max(0, from-maxNounWords), from)
	isNamed := from <= maxNounWords || slices.ContainsFunc(before, func(word string) bool { return is("determiner", word) })
	isVerb := is("record", before[len(before)-1]) && (len(before) == 1 || is("function", before[len(before)-2]))
	return isNamed && !isVerb && !p.hasListedBefore(from) && !unicode.IsLower([]rune(title)[0]) && p.Token(1).Quote == 0 && p.Token(2).Quote == 0
}

// hasListedBefore reports whether a list of fields may have begun in the sentence before a position.
func (p *parser) hasListedBefore(at int) bool {
	for _, t := range slices.Backward(p.Tokens[max(0, at-lookahead):at]) {
		if t.Word == stop || t.Word == "(" || is("has", t.Word) {
			return t.Word != stop
		}
	}
	return false
}

// quotedTitle accepts words in any kind of quotation marks.
func (p *parser) quotedTitle() (string, bool) {
	from, quote := p.Pos, p.Token(0).Quote
	start := p.Token(0).Start
	closer := closingQuotes[p.Peek(0)]
	switch {
	case quote > 0:
		start, closer = strings.LastIndexByte(p.Text[:start], '"')+1, `"`
	case closer != "":
		start = p.Token(0).End
	case start > 0 && p.Text[start-1] == '\'':
		closer = "'"
	default:
		return "", false
	}
	const longest = 120
	title, _, found := strings.Cut(p.Text[start:min(len(p.Text), start+longest)], closer)
	for found && p.Pos < len(p.Tokens)-1 && p.Token(0).Start <= start+len(title) {
		p.Pos++
	}
	return strings.TrimSpace(title), found && p.Pos > from && !strings.Contains(title, "\n")
}

// atTitleWord reports whether a word that begins with a capital, or is in a script with none, is here.
func (p *parser) atTitleWord() bool {
	t := p.Token(0)
	letters := []rune(p.Text[t.Start:t.End])
	return len(letters) > 0 && unicode.IsLetter(letters[0]) && !unicode.IsLower(letters[0]) && !p.Sees("function", "provable", "boundary", "type", "trait") &&
		!noun{t.Word}.behaviour() && (len(letters) < 2 || !unicode.IsUpper(letters[1]) || slices.ContainsFunc([]rune(p.Text[:min(len(p.Text), lookahead)]), unicode.IsLower))
}
