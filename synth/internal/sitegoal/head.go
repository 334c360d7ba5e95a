package sitegoal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
)

// head accepts the words for the site itself.
func (p *parser) head() bool { return p.impliedHead() || p.namedHead() }

// impliedHead accepts "we have no website yet", and the end of "put my bakery on the web".
func (p *parser) impliedHead() bool {
	m := &p.Memory
	if !p.Accept("lacks a site") && (!m.hasHead || !p.Accept("another site")) && (m.hasHead || m.last != "subject" || !p.Accept("on the web")) {
		return false
	}
	m.hasHead, m.genre = true, cmp.Or(m.genre, "site")
	return p.need(blueprint.NeedSite, "") && p.about("head")
}

// namedHead accepts "a dark one-page bakery website".
func (p *parser) namedHead() bool {
	m := &p.Memory
	isKnown := m.hasHead
	if !p.mayBeHead() {
		return false
	}
	_ = p.Accept("determiner") || p.Span("page count") == 0 && p.Word("one")
	for n := 0; n < 12 && (p.Try(p.siteAdjective) || n > 0 && p.Word(",", "and")); {
		n++
	}
	if !isKnown && p.Try(p.onlineShop) {
		return true
	}
	if (p.Span("site") == 0 || p.Span("site") < p.Span("trade")) && !p.beforeSite() {
		return false
	}
	noun := p.Words(p.Pos, p.Pos+p.Span("site"))
	genre, found := p.Value("site")
	if !found || isKnown && lexicon().Is("section", noun...) {
		return false
	}
	p.Try(func() bool { return p.Word("/") && p.Accept("site") || p.Accept("site") })
	p.Accept("site suffix")
	p.Try(func() bool { return p.Word("is") && p.At("for") })
	if m.hasHead = true; m.genre == "" || m.genre == "site" {
		m.genre = genre
	}
	if pages, _ := lexicon().LookupWithin("page count", noun); pages == "1" {
		m.pages = 1
	}
	if value, isSection := lexicon().Lookup("site of section", noun...); isSection {
		section := m.open(value)
		p.need(blueprint.NeedSitePart, section.Title)
		p.about(section.Kind)
		p.Try(func() bool { return p.probes == 0 && p.At("with") && p.content(section.Kind, false) && p.atBoundary() })
	}
	if genre == "shop" {
		m.site.Cart = true
	}
	if !isKnown {
		p.need(blueprint.NeedSite, "")
	}
	return p.about("head")
}

// headWithArticle accepts the end of "give my bakery a website".
func (p *parser) headWithArticle() bool {
	return !p.Memory.hasHead && !lexicon().Is("idle", p.Peek(-1)) && p.Word("a", "an") && p.Sees("site")
}

// mayBeHead reports whether a word such as "website" could name the project here. It does not in "check a website",
// or as the last field of "contacts with name, email and website".
func (p *parser) mayBeHead() bool {
	m := &p.Memory
	if m.hasHead && p.Ahead(func() bool { p.Accept("determiner"); return p.Accept("section") && p.Sees("page word") }) {
		return false
	}
	if p.lost && !lexicon().Is("asks for", p.Peek(-1)) && (p.Sees("determiner") || !m.hasHead && (!p.followsWord() || p.Sees("weak site word"))) {
		return false
	}
	return m.hasHead || len(m.site.Sections) == len(m.implied) || !slices.Contains([]string{",", "and"}, p.Peek(-1)) || p.Sees("determiner")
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
	found := p.Try(p.pageCount) || p.Try(p.traitWord) || p.Try(p.styleWord) || p.Accept("mood")
	return found && (p.Word("looking", "feeling") || true)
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
	p.Try(func() bool { return p.subjectBeforeSite() && p.At(quoted) }) // `Bakery "Bloom" website`
	name, found := p.atom(quoted)
	if start := p.Pos; !found {
		for p.Pos-start < 4 && p.atWord() && !p.At("'s") && !p.Sees("function word", "site") {
			p.Pos++
		}
		if lexicon().Is("trade", p.Words(start, p.Pos)...) { // "Optician's website"
			return p.setSubject(start) && p.Word("'s")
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

// beforeSite accepts what tells whose site it is, or what it holds, before the word for it.
func (p *parser) beforeSite() bool {
	found := p.Try(p.sectionsBeforeSite) || p.Try(p.nameBeforeSite) || p.Try(p.subjectBeforeSite) || !p.Memory.hasHead && p.Try(p.unknownSubject)
	for n := 0; found && n < 6 && p.Try(p.siteAdjective); {
		n++
	}
	return found
}

// onlineShop accepts "online plant store".
func (p *parser) onlineShop() bool {
	m := &p.Memory
	if p.Sees("site") || !p.Word("online") {
		return false
	}
	start := p.Pos
	if words := p.run(3); !lexicon().Is("shop", p.Peek(-1)) || !isPlainTopic(words) || p.Sees("site") {
		return false
	}
	m.hasHead, m.genre, m.site.Cart = true, "shop", true
	return p.setSubject(start) && p.need(blueprint.NeedSite, "") && p.about("head")
}

// sectionsBeforeSite accepts the start of "a gallery website" and "a pricing and features page".
func (p *parser) sectionsBeforeSite() bool {
	m := &p.Memory
	return !m.isUnderWay() && !p.lost && p.List(func() bool {
		if !p.Sees("major") || p.Sees("site") {
			return false
		}
		value, found := p.Value("section")
		if !found {
			return false
		}
		section := m.open(value)
		if takesForm(section.Kind) {
			p.giveForm()
		}
		return p.need(blueprint.NeedSitePart, section.Title)
	}) && p.Sees("site") && p.Peek(p.Span("site")) == "for"
}

// unknownSubject accepts the start of "retirement home website", where no word is a known trade. The rest of the goal
// must then show that it is for a static site.
func (p *parser) unknownSubject() bool {
	start := p.Pos
	if p.lost || p.Memory.site.Subject != "" || p.Sees("idle") {
		return false
	}
	words := p.runUntil(3, "site")
	_, endsInTrade := lexicon().LookupEnding("trade", words)
	p.Memory.isSubjectGuessed = true
	return len(words) > 0 && !endsInTrade && isPlainTopic(words) && p.Span("site") > p.Span("weak site word") && !holds("other kind", words) && !isAdjective(words[len(words)-1]) && p.setSubject(start)
}

// tradeFollows reports whether a trade comes next, or after one more word.
func (p *parser) tradeFollows() bool {
	return p.Sees("trade") || p.Ahead(func() bool { return !p.Sees("site") && len(p.run(1)) > 0 && p.Sees("trade") })
}

func isAdjective(word string) bool {
	return slices.ContainsFunc(strings.Fields("al ive ous ic ish less ful first ready proof style like"), func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// subjectBeforeSite accepts the business in "vegan bakery website". Here an unknown word could be a wish, as in
// "multilingual bakery website", so it passes only before a word such as "company", or as a noun beside a trade.
func (p *parser) subjectBeforeSite() bool {
	start, isBusiness := p.Pos, false
	for p.Pos-start < 6 && (!p.Sees("site") || p.Span("site") < p.Span("trade")) {
		isFront := p.Span("trade") == 2 && p.Peek(2) == "front" // "cake shop front"
		if isFront && p.Word(p.Peek(0)) || p.Accept("trade", "business") {
			isBusiness = true
		} else if !p.Accept("describes") && !p.Try(func() bool {
			isIdle := p.Sees("idle")
			word := p.run(1)
			return len(word) == 1 && !asksForMore(word) && (p.Sees("business") ||
				!p.lost && !isIdle && isPlainTopic(word) && !isAdjective(word[0]) && (p.tradeFollows() || isBusiness && p.Sees("site word")))
		}) {
			break
		}
	}
	return isBusiness && p.setSubject(start)
}
