package sitegoal

import (
	"cmp"
	"slices"

	"forge/synth/internal/prose"
)

// openers accepts the words that lead up to the site, if none can ask for more: "I was wondering if you could make".
func (p *parser) openers() bool {
	return !p.lost && p.Try(func() bool {
		for start := p.Pos; p.Pos-start < lookahead && p.skipLongest("opener", "idle", "glue", "determiner"); {
			if p.Ahead(func() bool { return !p.Sees("opener") && p.head() && p.atBoundary() }) {
				return true
			}
		}
		return false
	})
}

func (p *parser) skipLongest(classes ...prose.Class) bool {
	length := 0
	for _, class := range classes {
		length = max(length, p.Span(class))
	}
	if length < p.Span("beyond") {
		return false
	}
	p.Pos += length
	return length > 0
}

// signature accepts the end of a letter: "Best regards, Maria".
func (p *parser) signature() bool {
	return p.Peek(-1) == stop && p.Try(func() bool {
		if !p.Accept("sign off") {
			return false
		}
		p.Word(",", stop, "-")
		start := p.Pos
		p.properName()
		words := p.Words(start, p.Pos)
		return len(words) <= 2 && !slices.ContainsFunc(words, lexicon().Knows) && p.At(stop) && p.Pos >= len(p.Tokens)-1
	})
}

// background takes the reason for wanting a site for no wish: "people keep phoning, so I need a website". It comes
// before the site is named, and speaks of how things have been. Of what rules found in it, only whose site it is stays.
func (p *parser) background() bool {
	from := p.sentence
	return !from.memory.hasHead && !p.lost && p.Try(func() bool {
		for p.Pos-from.at < lookahead && !p.At(stop) && (!p.At("so", "and", ",", "-", "we", "i", "that") || !p.Ahead(p.turnsToSite)) {
			p.Pos++
		}
		words, text, found := p.Words(from.at, p.Pos), p.claimText(from.at), p.Memory.site
		found.Name = cmp.Or(found.Name, p.nameAmong(from.at))
		if !holds("state of affairs", words) || asksForMore(words) || p.Memory.hasHead ||
			slices.ContainsFunc([]prose.Class{"instruction", "demand", "other kind", "site word"}, func(c prose.Class) bool { return holds(c, words) }) {
			return false
		}
		p.Memory = from.memory
		site := &p.Memory.site
		site.Name, site.Subject, site.Trade, site.Place = found.Name, found.Subject, found.Trade, found.Place
		if !p.At(stop) && !p.turnsToSite() {
			return false
		}
		p.claims, p.opening = p.claims[:from.claims], nil
		p.Memory.note("\"" + text + "\" was taken for background, and nothing was built for it.")
		return true
	})
}

// nameAmong returns the name after a "called" between a position and the cursor, so that it is not lost with the rest.
func (p *parser) nameAmong(from int) (name string) {
	if at := slices.IndexFunc(p.Words(from, p.Pos), func(word string) bool { return lexicon().Is("called", word) }); at >= 0 {
		p.Ahead(func() bool {
			p.Pos = from + at + 1
			name, _ = p.announcedName()
			return true
		})
	}
	return name
}

func (p *parser) turnsToSite() bool {
	p.Word(",", "-")
	return p.openers() || p.Ahead(p.head)
}
