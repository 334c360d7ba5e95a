package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// nowhere is the position of a statement that has not begun.
const nowhere = -1

// noteStatement remembers where the owner begins to speak of the business: "we meet", "mention that".
func (p *parser) noteStatement() {
	if p.Sees("states", "mention") && p.Span("idle") <= max(p.Span("states"), p.Span("mention")) && (p.statementAt == nowhere || p.Sees("mention")) {
		p.statementAt = p.Pos
	}
}

// statement takes words that no rule read, if they are part of what the owner says of the business, for the text
// about it. The facts that rules found earlier in that sentence stay.
func (p *parser) statement() bool {
	lostAt := p.Pos
	if p.statementAt == nowhere || p.lost {
		return false
	}
	return p.Try(func() bool {
		p.Pos = p.statementAt
		p.Accept("mention")
		start := p.Pos
		for p.Pos-start < lookahead && !p.At(stop) && (p.Pos <= lostAt || !p.At(",", "and", "-", "with", "so", "but") || !p.requestFollows()) {
			p.Pos++
		}
		words, text := p.Words(start, p.Pos), p.since(start)
		if p.Pos <= lostAt || asksForMore(words) || holds("instruction", words) || holds("wish", words) || holds("layout word", words) {
			return false
		}
		about := p.Memory.imply(p.Memory.ofKind("about:About"))
		about.Text = strings.TrimSpace(about.Text + " " + capitalised(text) + ".")
		p.claims = append(p.claims, blueprint.Claim{Text: p.claimText(start), Needs: []blueprint.Need{{Kind: blueprint.NeedSiteText, Name: text}}})
		p.statementAt = nowhere
		return p.about("")
	})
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
