package sitegoal

import (
	"cmp"
	"strconv"

	"forge/synth/internal/blueprint"
)

// head accepts the words for the site itself: "a dark one-page bakery website".
func (p *parser) head() bool {
	m := &p.Memory
	isAskedFor := lexicon().Is("asks for", p.Peek(-1))
	if p.lost && !isAskedFor && (p.Sees("determiner") || !m.hasHead && (!p.followsWord() || p.Sees("weak site word"))) {
		return false // "check a website", "contacts with a name and website"
	}
	isKnown := m.hasHead
	p.Accept("determiner")
	for n := 0; n < 12 && (p.Try(p.siteAdjective) || n > 0 && p.Word(",", "and")); {
		n++
	}
	if p.Span("site") == 0 || p.Span("site") < p.Span("trade") {
		if !p.Try(p.nameBeforeSite) && !p.Try(p.subjectBeforeSite) {
			return false
		}
		for p.Try(p.siteAdjective) {
		}
	}
	noun := p.Words(p.Pos, p.Pos+p.Span("site"))
	genre, found := p.Value("site")
	if !found || isKnown && lexicon().Is("section", noun...) {
		return false
	}
	p.Try(func() bool { return p.Word("/") && p.Accept("site") || p.Accept("site") })
	p.Accept("site suffix")
	if m.hasHead = true; m.genre == "" || m.genre == "site" {
		m.genre = genre
	}
	if pages, _ := lexicon().LookupWithin("page count", noun); pages == "1" {
		m.pages = 1
	}
	if value, isSection := lexicon().Lookup("site of section", noun...); isSection {
		p.need(blueprint.NeedSitePart, m.open(value).Title)
	}
	if genre == "shop" {
		m.site.Cart = true
	}
	if !isKnown {
		p.need(blueprint.NeedSite, "")
	}
	return p.about("head")
}

func (p *parser) followsWord() bool {
	return p.Ahead(func() bool {
		p.Pos--
		return p.atWord() && !p.Sees("function word")
	})
}

func (p *parser) siteAdjective() bool {
	if p.Span("site") > p.Span("page count") || p.Span("trade") > 1 || p.Span("site") > 1 && p.Span("site") >= p.Span("page count") {
		return false
	}
	return p.Try(p.pageCount) || p.Try(p.traitWord) || p.Try(p.styleWord) || p.Accept("mood")
}

// pageCount accepts "one-page", "multi-page" and "5 page".
func (p *parser) pageCount() bool {
	count, found := p.Value("page count")
	if !found {
		n, isNumber := p.Number()
		if count = strconv.Itoa(int(n)); !isNumber || n < 1 || n > blueprint.MaxSiteSections || !p.Word("page", "pages") {
			return false
		}
	}
	p.Memory.pages, _ = strconv.Atoi(cmp.Or(count, strconv.Itoa(several)))
	return p.need(blueprint.NeedSitePages, count)
}

// nameBeforeSite accepts the name in `"Bloom" website` and "Jane Doe's portfolio".
func (p *parser) nameBeforeSite() bool {
	name, found := p.atom(quoted)
	if start := p.Pos; !found {
		for p.Pos-start < 4 && p.atWord() && !p.At("'s") && !p.Sees("function word", "site") {
			p.Pos++
		}
		if name = p.since(start); !p.Word("'s") || asksForMore(p.Words(start, p.Pos)) {
			return false
		}
		if p.Try(p.subjectBeforeSite) && p.Memory.site.Trade != "photographer" { // "Joe's Pizza website"
			name = p.since(start)
		}
	} else {
		p.Try(p.subjectBeforeSite)
	}
	return p.show(&p.Memory.site.Name, name)
}

// subjectBeforeSite accepts the business in "vegan bakery website". Here an unknown word could be a wish, as in
// "multilingual bakery website", so it passes only directly before a word such as "company".
func (p *parser) subjectBeforeSite() bool {
	start, isBusiness := p.Pos, false
	for p.Pos-start < 6 && (!p.Sees("site") || p.Span("site") < p.Span("trade")) {
		if p.Accept("trade", "business") {
			isBusiness = true
		} else if !p.Accept("describes") && !p.Try(func() bool {
			word := p.run(1)
			return len(word) == 1 && !asksForMore(word) && p.Sees("business")
		}) {
			break
		}
	}
	return isBusiness && p.setSubject(start)
}
