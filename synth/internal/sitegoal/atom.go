package sitegoal

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"forge/synth/internal/prose"
)

// The words of atoms: stretches of text that are one token, whatever punctuation is in them.
const (
	quoted = "<quoted>"
	email  = "<email>"
	link   = "<link>"
	handle = "<handle>"
	hex    = "<hex>"
	price  = "<price>"
	clock  = "<clock>"
	phone  = "<phone>"
)

const amount = `\d+(?:[.,]\d{3})*(?:[.,]\d\d?)?`

// atomPattern has a group for each of atomWords.
var (
	atomWords   = []string{quoted, quoted, email, link, handle, hex, price, clock, phone}
	atomPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)("[^"\n]+"|«[^»\n]+»|「[^」\n]+」)|\B('\pL(?:[^'\n]|\b'\b)*')\B|([\pL\d][\pL\d._%+-]*@[\pL\d-]+(?:\.[\pL\d-]+)+)|` +
			`(\b(?:https?://[\w-]|(?:[a-z\d-]+\.)+(?:com|org|io|dev|social|app|me|co|net)/)[^\s"'<>\\,()]*[\w/])|\B(@\w(?:[\w.]*\w)?)|(#(?:[\da-f]{6}|[\da-f]{3})\b)|` +
			`((?:\b[acr]\$|\p{Sc}|\b(?:usd|eur|gbp|chf|inr|aed|rs\.?|kr)) ?` + amount + `\b|\b` + amount + `(?:\p{Sc}| \p{Sc}\B|円|元| ?zł| ?(?:usd|eur|gbp|chf|inr|sek|nok|dkk|pln|kr|euros?|dollars?|bucks|pounds|rupees|yen)\b)|\b\d\d[cp¢]\b)|` +
			`(\b\d\d?[:.]\d\d ?- ?\d\d?[:.]\d\d\b|\b\d\d?(?:[:.]\d\d)? ?(?:[ap]m\b|[ap]\.m\.)|\b\d\d?:\d\d\b|\b24/7\b|\b(?:19|20)\d\d ?- ?(?:19|20)\d\d\b)|` +
			`((?:\+|\(|\b)\d(?:\)?[ .-]?\(?\d){6,14}\b)`)
	})
)

// fuse replaces the tokens of each atom by one, and drops the full stop of an abbreviation.
func fuse(text string, tokens []prose.Token) (fused []prose.Token) {
	matches := atomPattern().FindAllStringSubmatchIndex(text, -1)
	end := 0
	for i, token := range tokens {
		for len(matches) > 0 && token.End > matches[0][0] {
			atom := atomOf(text, matches[0])
			fused, matches, end = append(fused, atom), matches[1:], atom.End
		}
		isAbbreviation := i > 0 && token.Word == stop && text[token.Start:token.End] == "." && i+1 < len(tokens) &&
			(lexicon().Is("abbreviation", tokens[i-1].Word) || tokens[i+1].Word == "," || tokens[i+1].Start == token.End && unicode.IsLower(firstRune(text[token.End:])))
		switch {
		case token.EndsLine && token.Start < end:
			fused = append(fused, prose.Token{Word: stop, Start: end, End: end, EndsLine: true})
		case token.EndsLine || token.Start >= end && !isAbbreviation:
			fused = append(fused, token)
		}
	}
	return fused
}

func atomOf(text string, match []int) prose.Token {
	group := 1
	for match[2*group] < 0 {
		group++
	}
	atom := prose.Token{Word: atomWords[group-1], Start: match[0], End: match[1]}
	if raw := text[atom.Start:atom.End]; atom.Word == phone && raw[0] == '(' && !strings.Contains(raw, ")") {
		atom.Start++
	}
	return atom
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// raw returns the token at an offset from the cursor as it was typed.
func (p *parser) raw(offset int) string {
	token := p.Token(offset)
	return p.Text[token.Start:token.End]
}

// since returns the text from a position up to the cursor as it was typed.
func (p *parser) since(start int) string {
	if start >= min(p.Pos, len(p.Tokens)) {
		return ""
	}
	return p.Text[p.Tokens[start].Start:p.Tokens[min(p.Pos, len(p.Tokens))-1].End]
}

// atom accepts an atom, and returns its text without any quotes.
func (p *parser) atom(word string) (string, bool) {
	text := p.raw(0)
	if !p.At(word) {
		return "", false
	} else if word == quoted {
		size := utf8.RuneLen(firstRune(text)) // each pair of quotes has two of one size
		text = strings.TrimSpace(text[size : len(text)-size])
	}
	if text == "" {
		return "", false
	}
	p.Pos++
	return text, true
}

// atWord reports whether the next token is made of letters or digits.
func (p *parser) atWord() bool {
	r := firstRune(p.Peek(0))
	return unicode.IsLetter(r) || unicode.IsDigit(r) || p.At("'s")
}

// atCapital reports whether the next word could start a proper name: it has a capital, or its script has none.
func (p *parser) atCapital() bool {
	return p.atWord() && (strings.ContainsFunc(p.raw(0), unicode.IsUpper) || unicode.Is(unicode.Lo, firstRune(p.raw(0))))
}

func (p *parser) atDigit() bool { return prose.DigitAt(p.Peek(0), 0) }

// isGlued reports whether the next token is part of the word before it, as in "Smith's" and "walk-in".
func (p *parser) isGlued() bool {
	return p.At("'s") || p.Pos > 0 && p.atWord() && slices.Contains([]string{"-", "'", "."}, p.Text[min(p.Token(-1).End, p.Token(0).Start):p.Token(0).Start])
}
