package sitegoal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// list says how the items of a section are being read.
type list struct {
	kind string
	// isFenced says that brackets or bullets show where the list ends.
	isFenced bool
	// needsSign says that nothing announces a list, so an item must have a price, quotes or a capital to be one.
	needsSign, needsPrice bool
	// isLiteral says that items describe the caller's own product or work, so "search" is content and no wish.
	isLiteral bool
	// mayWish says that items could as well be wishes for the site, so each must be known to be content.
	mayWish bool
	onLines bool
	group   string
}

// items accepts what introduces a list, and its items. A bare "Features:" may list wishes for the site itself.
func (p *parser) items(kind string, isBare bool) bool {
	trade := p.Memory.site.Trade
	l := list{kind: kind, isLiteral: kind == "skills" || kind == "projects" || kind == "timeline" ||
		(kind == "features" && !isBare || kind == "pricing") && (trade == "saas" || trade == "app")}
	l.mayWish = kind == "features" && isBare && trade != "saas" && trade != "app"
	switch {
	case p.Word("("):
		l.isFenced = true
		p.Accept("such as")
		return p.inline(l) && p.Word(")")
	case p.Word(":"), p.At(stop) && p.Token(0).EndsLine && isBare:
		if p.Token(0).EndsLine {
			l.needsPrice = p.Peek(-1) != ":"
			return p.lines(l)
		}
	case p.Word("-"), p.Try(func() bool { p.Word(","); return p.Accept("such as") }), p.Accept("copula"), kind == "faq" && p.Accept("covering"),
		kind == "features" && p.Word("highlighting", "about", "on"),
		kind == "services" && p.Word("in"):
		p.Word(":")
	case kind == "menu" && p.Try(func() bool { return p.Accept("with") && p.menuHeadings() }):
		return true
	case p.Accept("with") || p.Word("of", "for") || p.Accept("called"):
		l.needsSign = true
	default:
		l.needsPrice = true
	}
	return p.inline(l)
}

// menuHeadings accepts the end of "a menu with vegetarian and meat sections".
func (p *parser) menuHeadings() bool {
	return p.List(func() bool {
		start := p.Pos
		p.runUntil(2, "section word")
		section := p.focused()
		section.Items = append(slices.Clip(section.Items), blueprint.SiteItem{Group: p.since(start)})
		return p.Pos > start && isPlainTopic(p.Words(start, p.Pos)) && !holds("major", p.Words(start, p.Pos)) && p.need(blueprint.NeedSiteText, p.since(start))
	}) && p.Word("sections")
}

// inline accepts items between commas. Outside brackets, the one after "and" is the last.
func (p *parser) inline(l list) bool {
	count, isLast := 0, false
	for !isLast && p.Try(func() bool {
		if count > 0 && !p.itemSeparator(&l, &isLast) {
			return false
		}
		return p.item(&l) && (p.atBoundary() || p.At("or") || l.kind == "faq")
	}) {
		count++
	}
	return count > 0
}

func (p *parser) itemSeparator(l *list, isLast *bool) bool {
	if p.raw(0) == ";" && !p.Token(0).EndsLine || p.At(stop) && l.group != "" && !p.Token(0).EndsLine {
		p.Pos++
		l.needsPrice = !l.isFenced && l.kind != "faq"
		return true
	}
	hasComma := p.Word(",", "/")
	hasAnd := p.Word("and", "or")
	*isLast = hasAnd && !l.isFenced && l.group == ""
	return hasComma || hasAnd || l.kind == "faq"
}

// lines accepts an item, or a list of them, on each of the following lines.
func (p *parser) lines(l list) bool {
	count := 0
	l.onLines = true
	for p.Try(func() bool {
		if !p.Token(0).EndsLine && !p.Token(-1).EndsLine || p.Done() {
			return false
		}
		p.Word(stop)
		isBulleted := p.isBulleted()
		if count > 0 && isBulleted != l.isFenced && !p.Ahead(func() bool { return p.groupHeading(&list{kind: l.kind}) }) && l.group == "" {
			return false
		}
		l.isFenced = isBulleted
		if p.Try(func() bool { return p.groupHeading(&l) && p.Token(0).EndsLine }) {
			return true
		}
		flat := l
		flat.onLines = false
		return p.Try(func() bool { return p.item(&l) && p.atLineEnd() }) || p.inline(flat) && p.atLineEnd()
	}) {
		count++
	}
	return count > 0 && len(p.focused().Items) > 0
}

func (p *parser) atLineEnd() bool { return p.Token(0).EndsLine || p.Token(-1).EndsLine }

func (p *parser) isBulleted() bool {
	at := p.Token(0).Start
	line, _, _ := strings.Cut(p.Text[strings.LastIndexByte(p.Text[:at], '\n')+1:], "\n")
	return !p.Done() && p.bulleted[line]
}

// groupHeading accepts "Desserts:" in a menu.
func (p *parser) groupHeading(l *list) bool {
	start := p.Pos
	if l.kind != "menu" || !p.Accept("menu group") {
		return false
	}
	name := p.since(start)
	if !p.Word(":") || p.At(price) || p.atDigit() {
		return false
	}
	l.group = name
	return true
}

// item accepts one item, and adds it to the section in focus.
func (p *parser) item(l *list) bool {
	p.Try(func() bool { return p.groupHeading(l) })
	item := blueprint.SiteItem{Group: l.group}
	read := func(rule func(*list, *blueprint.SiteItem) bool) bool {
		item = blueprint.SiteItem{Group: l.group}
		return p.Try(func() bool { return rule(l, &item) })
	}
	if !read(p.question) && !read(p.pricedItem) && (l.needsPrice || !read(p.plainItem)) {
		return false
	}
	section := p.focused()
	if len(section.Items) >= cmp.Or(section.Count, blueprint.MaxSiteItems) {
		return false
	}
	section.Items = append(slices.Clip(section.Items), item)
	for _, text := range []string{item.Name, item.Price, item.Group} {
		if text != "" {
			p.need(blueprint.NeedSiteText, text)
		}
	}
	return true
}

// offer accepts "we sell mugs, bowls and vases", and "offering cuts and colour".
func (p *parser) offer() bool {
	m := &p.Memory
	isOrder := p.At("make", "do", "cover", "fix", "handle", "provide") // "make a page for free"
	if !p.Accept("owner pronoun") && !p.Accept("relative") && (isOrder || m.last != "subject" && m.last != "head" && m.last != "") {
		return false
	}
	verb, found := p.Value("offering")
	if !found || p.servesArea() {
		return false
	}
	p.Word(":")
	start := p.Pos
	if ware, _ := lexicon().LookupWithin("ware", p.Words(start, start+3)); ware == "serve" { // "she does cakes"
		verb = ware
	}
	section := m.imply(m.stock(verb))
	had := len(section.Items)
	if !p.inline(list{kind: section.Kind}) {
		return false
	}
	p.guessTrade(p.Words(start, p.Pos))
	items := p.focused().Items[had:]
	return (len(items) > 1 || items[0].Price != "") && p.about("subject") // one thing alone is a summary
}

// looseItems accepts items with prices that no heading introduces.
func (p *parser) looseItems() bool {
	m := &p.Memory
	isOfSection := slices.Contains(blueprint.SiteKinds, m.last) && (p.Peek(-1) == "(" || p.Peek(-1) == ":") // its own list failed
	if !m.isUnderWay() || isOfSection {
		return false
	}
	verb, _ := lexicon().LookupWithin("ware", p.Words(p.Pos, p.Pos+4))
	if p.Sees("menu group") && p.Peek(p.Span("menu group")) == ":" {
		verb = "serve"
	} else if verb != "serve" || m.hasKind("catalogue", "pricing") {
		verb = ""
	}
	return p.inline(list{kind: m.imply(m.stock(verb)).Kind, needsPrice: true}) && p.about("fact")
}

// wares accepts a list that nothing introduces, if most of it is known to be goods or work: "brakes, tires, oil changes".
func (p *parser) wares() bool {
	m := &p.Memory
	if m.last != "subject" && p.Peek(-1) != stop || !m.isUnderWay() {
		return false
	}
	verb, _ := lexicon().LookupWithin("ware", p.Words(p.Pos, p.Pos+6))
	section := m.imply(m.stock(verb))
	had, start := len(section.Items), p.Pos
	if verb == "" || !p.inline(list{kind: section.Kind}) {
		return false
	}
	items, known := p.focused().Items[had:], 0
	for _, item := range items {
		if words := strings.Fields(strings.ToLower(item.Name + item.Group)); lexicon().Is("section", words...) {
			return false
		} else if holds("ware", words) {
			known++
		}
	}
	p.guessTrade(p.Words(start, p.Pos))
	return len(items) > 1 && 2*known > len(items) && p.about("fact")
}

// rate accepts a price that stands alone: "£35 an hour", "prices start at $50".
func (p *parser) rate() bool {
	item := blueprint.SiteItem{Name: "Rate"}
	isAnnounced := p.Accept("we charge")
	if !p.Memory.isUnderWay() || !p.price(&list{kind: "services", needsPrice: true}, &item) || item.Period == "" && !isAnnounced {
		return false
	}
	section := p.Memory.imply(p.Memory.ofKind("pricing:Pricing"))
	section.Items = append(slices.Clip(section.Items), item)
	return len(section.Items) == 1 && p.need(blueprint.NeedSiteText, item.Price) && p.about("fact")
}

// stock returns the section for things that are sold or offered: the one at hand, or else the usual one.
func (m *memory) stock(verb string) string {
	kinds := map[string][]string{"sell": {"menu", "catalogue"}, "serve": {"menu", "catalogue"}, "do": {"services"}}[verb]
	if kinds == nil {
		kinds = []string{"menu", "catalogue", "pricing", "services"}
	}
	for _, section := range slices.Backward(m.site.Sections) {
		if slices.Contains(kinds, section.Kind) {
			return section.Kind + ":" + section.Title
		}
	}
	for _, kind := range kinds {
		if i := slices.IndexFunc(m.usual(), func(value string) bool { return strings.HasPrefix(value, kind+":") }); i >= 0 {
			return m.usual()[i]
		}
	}
	return cmp.Or(map[string]string{"sell": "catalogue:Shop", "serve": "menu:Menu"}[verb], "services:Services")
}
