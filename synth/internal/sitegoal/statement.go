package sitegoal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// opening is where a statement begins, and how the reading stood there.
type opening struct {
	at, claims int
	memory     memory
}

// noteStatement remembers where the owner begins to speak of the business: "we meet", "mention that".
func (p *parser) noteStatement() {
	if p.Sees("states", "mention") && p.Span("idle") <= max(p.Span("states"), p.Span("mention")) && (p.opening == nil || p.Sees("mention")) {
		p.opening = &opening{p.Pos, len(p.claims), p.Memory}
	}
}

// statement takes words that no rule read, if they are part of what the owner says of the business, for the text
// about it. Of what rules found earlier in that sentence, only whose site it is stays.
func (p *parser) statement() bool {
	lostAt := p.Pos
	if p.opening == nil || p.lost {
		return false
	}
	return p.Try(func() bool {
		p.Pos = p.opening.at
		p.Accept("mention")
		start := p.Pos
		for p.Pos-start < lookahead && !p.At(stop) && (p.Pos <= lostAt || !p.At(",", "and", "-", "with", "so", "but") || !p.requestFollows()) {
			p.Pos++
		}
		words, text := p.Words(start, p.Pos), p.since(start)
		if p.Pos <= lostAt || asksForMore(words) || holds("instruction", words) || holds("wish", words) || holds("layout word", words) {
			return false
		}
		found, site := p.Memory.site, &p.Memory.site
		p.Memory, p.claims = p.opening.memory, p.claims[:p.opening.claims]
		site.Name, site.Subject, site.Trade, site.Place = found.Name, cmp.Or(site.Subject, found.Subject), found.Trade, found.Place
		p.Memory.tell(text)
		p.claims = append(p.claims, blueprint.Claim{Text: p.claimText(start), Needs: []blueprint.Need{{Kind: blueprint.NeedSiteText, Name: text}}})
		p.opening = nil
		return p.about("")
	})
}

// tell adds a sentence to the text about the business.
func (m *memory) tell(sentence string) {
	focus := m.focus
	about := m.imply(m.ofKind("about:About"))
	about.Text, m.focus = strings.TrimSpace(about.Text+" "+capitalised(sentence)+"."), cmp.Or(focus, m.focus)
}

// sellingPoint accepts a fact that needs no sentence: "sleeps 6", "dog friendly", "20 years of experience".
func (p *parser) sellingPoint() bool {
	start := p.Pos
	isCounted := p.Try(func() bool {
		isLed := p.Accept("before number")
		_, found := p.Number()
		p.Try(func() bool { return p.raw(0) == "+" && p.Word("and") })
		return found && (p.Accept("after number") || isLed && !lexicon().Is("roughly", p.Peek(-2)))
	})
	isSpeciality := !isCounted && p.Peek(-1) == stop && p.Try(func() bool { // "Mostly weddings and families."
		return p.Word("mostly", "mainly") && p.List(func() bool { words := p.run(2); return len(words) > 0 && isPlainTopic(words) && namesContent(words) })
	})
	if !p.Memory.isUnderWay() || !isCounted && !isSpeciality && !p.Accept("selling point") {
		return false
	}
	p.Memory.tell(p.since(start))
	return p.need(blueprint.NeedSiteText, p.since(start)) && p.about("subject")
}

// requestFollows reports whether the words after the next one turn from the business to its site.
func (p *parser) requestFollows() bool {
	return p.wishFollows() && !p.At("with") || p.Ahead(func() bool {
		p.Pos++
		p.Word("and")
		return p.Span("idle") > 1 || p.Sees("wish", "instruction", "verb")
	})
}

// ofKind returns the "kind:Title" of the site's first section of that kind, or else the one given.
func (m *memory) ofKind(value string) string {
	kind, _, _ := strings.Cut(value, ":")
	if i := slices.IndexFunc(m.site.Sections, func(s blueprint.SiteSection) bool { return s.Kind == kind }); i >= 0 {
		return kind + ":" + m.site.Sections[i].Title
	}
	return value
}
