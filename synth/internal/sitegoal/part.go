package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// heading accepts a word that only introduces a list: "Sections:", "with these pages:".
func (p *parser) heading() bool {
	if p.Try(func() bool { return p.Peek(-1) == stop && p.Accept("line label") && p.Word(":", "=", "-") }) {
		return p.about("")
	}
	p.Accept("determiner")
	p.Try(func() bool {
		_, found := p.Number()
		return found && p.Word("main", "key") || found && p.At("sections")
	})
	if p.Try(func() bool { return p.Accept("separate") && p.At("pages") }); p.Word("pages") {
		if p.Memory.pages == 0 {
			p.Memory.pages = several
		}
		return p.Memory.pages != 1 && (p.Word(":", "for", "-") || p.At("(", stop) && p.Peek(-2) == "separate" || p.At("(")) && p.need(blueprint.NeedSitePages, "") && p.about("")
	}
	if p.Word("sections") {
		p.Try(func() bool { return p.Word(",") && p.Accept("idle") && p.At(":") }) // "sections, in order:"
		if p.Word("only") {
			p.Memory.hasNothingImplied = true
		}
		return (p.Word(":", "=", "for", "-", "on") || p.At("(")) && p.about("")
	}
	if p.Accept("only") {
		p.Memory.hasNothingImplied = p.Memory.hasNothingImplied || !p.Ahead(p.head) // not for "just a landing page"
		return (p.Sees("determiner", "section", "frame") || p.At(stop) && lexicon().Is("major", p.Peek(-2)) && p.Memory.last != "team") && p.about("only")
	}
	return p.Accept("heading") && p.Word(":") && p.about("")
}

// frame accepts the parts that every site has: "a sticky navbar", "a hero with a big headline".
func (p *parser) frame() bool {
	p.Skip("determiner", "part adjective", "mood")
	if p.Span("section") > p.Span("frame") {
		return false
	}
	part, found := p.Value("frame")
	if !found {
		return false
	}
	p.Try(p.sectionSuffix)
	p.Try(func() bool {
		return p.Accept("with", "relative") && p.List(func() bool {
			p.Skip("determiner", "part adjective")
			return p.Accept(detailOf(part)) && (p.AtPause() || p.Sees("idle"))
		})
	})
	p.Try(func() bool {
		return part == "hero" && (p.Accept("saying") || p.Word(":") || true) && p.At(quoted) && p.showPhrase(&p.Memory.site.Tagline)
	})
	return p.need(blueprint.NeedSitePart, part) && p.about(part)
}

func (p *parser) cart() bool {
	p.Skip("determiner", "part adjective")
	if !p.Accept("cart") && (!p.Memory.site.Cart || !p.Word("checkout")) { // with no cart, a checkout is a payment
		return false
	}
	p.Accept("section word")
	p.Accept("in the header")
	p.Try(func() bool {
		return p.Accept("with", "relative") && p.List(func() bool { p.Skip("determiner"); return p.Accept(detailOf("cart")) })
	})
	p.Memory.site.Cart = true
	return p.need(blueprint.NeedSitePart, "cart") && p.about("cart")
}

// negation accepts "no pricing or FAQ", and "the cart is not needed".
func (p *parser) negation() bool {
	if p.At("without") && p.followsDenial() {
		return false
	}
	if p.Accept("no") {
		p.Word(":", "is")
		isDefinite := p.At("the") // "skip the pricing and the FAQ"
		return p.unwanted() && (p.Try(func() bool { return p.moreUnwanted(isDefinite) }) || true) && (p.Accept("needed") || true) && p.about("")
	}
	if p.Word("leave", "keep", "take") {
		return p.unwanted() && p.Word("out", "off") && p.about("")
	}
	return p.unwanted() && p.Accept("not needed") && p.about("")
}

// moreUnwanted accepts the rest of a list that ends in "or". After "and" or a comma alone, a wish may follow.
func (p *parser) moreUnwanted(isDefinite bool) bool {
	for n := 0; n < lookahead && p.Try(func() bool { return p.Word(",", "/") && p.unwanted() }); {
		n++
	}
	p.Word(",")
	return p.Peek(-2) == "/" || (p.Word("or", "nor") || p.Peek(-1) != "," && p.At("and") && (!p.clauseHasArticle() || isDefinite && p.Peek(1) == "the") && p.Word("and")) && p.unwanted()
}

func (p *parser) clauseHasArticle() bool { return lexicon().Is("determiner", p.Peek(1)) }

func (p *parser) unwanted() bool {
	m := &p.Memory
	p.Skip("determiner")
	if !m.site.Cart && p.Word("checkout") { // a cart has one, which sends a request
		return p.need(blueprint.NeedSiteLacks, "cart")
	}
	longest := max(p.Span("section"), p.Span("frame"), p.Span("cart"), p.Span("theme"), p.Span("absent"), p.Span("beyond"))
	var part string
	switch longest {
	case 0:
		return false
	case p.Span("absent"), p.Span("beyond"):
		p.Pos += longest
		p.Skip("beyond", "section word")
		return !lexicon().Is("present", p.Words(p.Pos-longest, p.Pos)...) && p.need(blueprint.NeedSite, "")
	case p.Span("theme"):
		words := p.Words(p.Pos, p.Pos+longest)
		theme, _ := p.Value("theme")
		if p.Accept("whole style noun"); theme == "dark" || words[len(words)-1] == "mode" && words[0] == "dark" {
			m.site.Theme = "light"
		} else if theme != "both" {
			return false
		}
		part, m.site.Without = "toggle", append(m.site.Without, "toggle")
	case p.Span("cart"):
		p.Accept("cart")
		part = "cart"
	case p.Span("frame"):
		part, _ = p.Value("frame")
		m.site.Without = append(m.site.Without, part)
	default:
		isForm := slices.Contains(p.Words(p.Pos, p.Pos+longest), "form")
		value, _ := p.Value("section")
		if _, part, _ = strings.Cut(value, ":"); isForm && part == "Contact" {
			part = "form"
		}
	}
	p.Accept("section word", "page word")
	m.refused = append(m.refused, part)
	return p.need(blueprint.NeedSiteLacks, part)
}
