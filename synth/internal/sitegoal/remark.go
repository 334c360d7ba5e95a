package sitegoal

import (
	"slices"

	"forge/synth/internal/prose"
)

// guarantee is something that holds for every site, and that callers ask for in too many ways to list.
type guarantee struct {
	// name is that of two classes: "names NAME", of which a remark needs a phrase, and "with NAME".
	name string
	// needs are written as for a trait.
	needs string
	// isDenied says that a remark must be negative, as "don't load anything from a CDN" is. Any other must not be.
	isDenied bool
}

var guarantees = []guarantee{
	{name: "contrast", needs: "site site_style"},
	{name: "screens", needs: "site_responsive"},
	{name: "both themes", needs: "site_part:toggle"},
	{name: "plain files", needs: "site"},
	{name: "samples", needs: "site"},
	{name: "free hand", needs: "site"},
	{name: "machinery", needs: "site", isDenied: true},
	{name: "invention", needs: "site", isDenied: true},
}

// remark accepts a clause made only of the words of one guarantee, in any order: "it has to meet WCAG AA contrast".
func (p *parser) remark() bool {
	isTail := p.Pos == p.clauseEnd && p.At("on", "for", "to", "from", "in", "as") && p.Memory.last != "head" && p.Memory.last != "subject"
	if isTail && p.Pos > 0 || p.followsDenial() { // "no gallery on phones"
		return false
	}
	var best guarantee
	end := p.Pos
	for _, g := range guarantees {
		p.Ahead(func() bool {
			if at := p.remarkEnd(g); at > end {
				best, end = g, at
			}
			return true
		})
	}
	words := p.Words(p.Pos, end)
	_, endsInSite := lexicon().LookupEnding("site", words)
	if best.name == "" || !p.Memory.hasHead && (endsInSite || holds("site word", words)) { // "a static site" names it
		return false
	}
	if best.name == "both themes" && p.Memory.site.Theme != "" && holds("system theme", words) {
		return false // a theme that was named does not follow the system
	}
	if slices.Contains(words, "wcag") {
		p.Memory.note("Of WCAG AA, the site is built to the rules on contrast. It has had no audit against the others.")
	}
	p.Pos = end
	return p.needAll(best.needs) && p.about("")
}

// remarkEnd returns the last place at which a remark on the guarantee could end, or 0.
func (p *parser) remarkEnd(g guarantee) (end int) {
	key, company := prose.Class("names "+g.name), prose.Class("with "+g.name)
	start := p.Pos
	if g.isDenied { // the denial comes first: "take payments without a server" is a wish
		p.Skip("in a remark")
		if !p.Accept("denial") {
			return 0
		}
	}
	for isNamed := false; p.Pos-start < lookahead && (!isNamed || !p.turnsToPart(g, key)); {
		from, keyLength := p.Pos, p.Span(key)
		deniesAgain := g.isDenied && (p.At("nor") || p.Peek(-1) == "and" || p.Peek(-1) == "so") // not "don't skip the analytics"
		if !p.skipLongest(key, company, "in a remark") && (!deniesAgain || !p.Accept("denial")) {
			break
		}
		isNamed = isNamed || p.Pos-from == keyLength
		if isNamed && (p.AtPause() || p.At("but", "with", "plus")) && !lexicon().Is("unfinished", p.Peek(-1)) {
			end = p.Pos
		}
	}
	return end
}

// followsDenial reports whether the words here are under a negation, as the last two of "no order without payment" are.
func (p *parser) followsDenial() bool {
	for back := -1; back > -6 && !slices.Contains([]string{stop, ",", "(", ")", ":", "-", "and", "but", "so"}, p.Peek(back)); back-- {
		if lexicon().Is("denial", p.Peek(back)) {
			return !p.At("no", "and", "but", "so")
		}
	}
	return false
}

// turnsToPart reports whether a wish of its own may begin here, as in "sample text and photos" or "no CDN but a login".
func (p *parser) turnsToPart(g guarantee, key prose.Class) bool {
	return p.Ahead(func() bool {
		if !p.Word("and", "but", "with", "plus", "so", "just") {
			return false
		}
		if g.isDenied {
			return !p.Sees("denial")
		}
		p.Skip("determiner")
		return p.Span("section") > p.Span(key) && p.Peek(1) != "later"
	})
}
