package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// minorKinds have names, such as "events" and "classes", that are as likely to be items of a list.
var minorKinds = strings.Fields("features services steps catalogue schedule text skills timeline stats logos menu projects")

func detailOf(kind string) prose.Class { return prose.Class("detail of " + kind) }

// open returns the section of this "kind:Title", adding it if it is new, for a rule to change.
func (m *memory) open(value string) *blueprint.SiteSection {
	kind, title, _ := strings.Cut(value, ":")
	m.site.Sections = slices.Clone(m.site.Sections)
	if m.site.Section(title) == nil {
		m.site.Sections = append(m.site.Sections, blueprint.SiteSection{Kind: kind, Title: title})
	}
	m.focus = title
	return m.site.Section(title)
}

// imply opens a section that a fact needs, and that does not count as named.
func (m *memory) imply(value string) *blueprint.SiteSection {
	if _, title, _ := strings.Cut(value, ":"); m.site.Section(title) == nil {
		m.implied = append(m.implied, title)
	}
	return m.open(value)
}

// name records that the caller asked for the section, and notes what it then does not do.
func (m *memory) name(title string) {
	m.implied = slices.DeleteFunc(slices.Clone(m.implied), func(t string) bool { return t == title })
	assumption, _ := lexicon().Lookup("assumption", strings.Fields(strings.ToLower(title))...)
	m.note(assumption)
}

func takesForm(kind string) bool {
	return kind == "contact" || kind == "request" || kind == "newsletter"
}

// focused returns the section last spoken of, for a rule to change.
func (p *parser) focused() *blueprint.SiteSection { return p.Memory.open(":" + p.Memory.focus) }

// section accepts a section's name, and what follows about its content: "three pricing tiers: Free, Pro $9, Team $29".
func (p *parser) section() bool {
	m := &p.Memory
	isInFrame := (m.last == "hero" || m.last == "footer") && !p.followsSeparator()
	start := p.Pos
	if p.namesTheWhole() || p.At("work", "works") && lexicon().Is("before verb", p.Peek(-1)) {
		return false
	}
	value, count, found := p.sectionName()
	if !found {
		return false
	}
	words := p.Words(start, p.Pos)
	if (strings.HasPrefix(value, "team:") || lexicon().Is("people", p.Peek(-1))) && p.Sees("acts") {
		return false // "teachers add the news"
	}
	section := m.open(value)
	kind, title := section.Kind, section.Title
	if isInFrame && !fitsFrame(m.last, kind, words) {
		return false
	}
	m.name(title)
	if count > 0 && !p.setCount(count) {
		return false
	}
	isBare := !p.Try(p.sectionSuffix) && p.Pos-start == 1 && p.Ahead(func() bool { p.Pos = start; return p.Peek(-1) == stop })
	if !asksForMore(words) && asksForMore(p.Words(start, p.Pos)) {
		return false // the name is only the start of a wish: "members area"
	}
	if p.Sees("page word") || lexicon().Is("page word", p.Peek(-1)) {
		p.focused().OwnPage = m.pages != 1
	}
	if asksForForm(kind, words) {
		p.giveForm()
	}
	p.about(kind)
	for n := 0; n < 6 && p.probes == 0 && p.Try(func() bool { return p.content(kind, isBare) && p.atBoundary() }); {
		n++
	}
	if p.probes > 0 && p.Ahead(func() bool { return p.Word("(", ":") }) {
		return p.about("fact") // a list of its own follows, so this is no item
	}
	return p.need(blueprint.NeedSitePart, title) && p.about(kind)
}

// fitsFrame reports whether the hero or the footer shows such a section. "A hero with a contact form" asks for a
// place that it would not get.
func fitsFrame(part, kind string, words []string) bool {
	return kind == "cta" || part == "footer" && slices.Contains(words, "address") || kind == "contact" && !slices.Contains(words, "form")
}

// asksForForm reports whether the words for a section want a form, as "contact details" do not.
func asksForForm(kind string, words []string) bool {
	return takesForm(kind) && (kind != "contact" || !holds("only details", words) || slices.Contains(words, "form"))
}

// namesTheWhole reports whether a section's name here speaks of the site: "a portfolio for ...", "product: a lamp".
func (p *parser) namesTheWhole() bool {
	m := &p.Memory
	return m.site.Subject == "" && p.At("product") && p.Peek(1) == ":" || !m.hasHead && (p.Ahead(p.head) || p.Pos == 0 && p.Ahead(p.openingSubject))
}

// sectionSuffix accepts "section", "grid" or "page". "pages" speaks of all the sections.
func (p *parser) sectionSuffix() bool {
	m := &p.Memory
	if p.At("pages") && m.pages == 0 {
		m.pages = several
	}
	start := p.Pos
	p.Skip("section word")
	if p.Accept("page word") && m.pages != 1 && p.Peek(-2) != "home" {
		p.need(blueprint.NeedSitePages, "")
	}
	return p.Pos > start
}

func (p *parser) setCount(count int) bool {
	section := p.focused()
	if len(section.Items) > count || section.Count > 0 && section.Count != count || slices.Contains(uncountedKinds, section.Kind) && count > 1 {
		return false
	}
	section.Count = count
	return true
}

var uncountedKinds = strings.Fields("about text hours location request cta newsletter contact")

// content accepts one thing that is said of the section in focus.
func (p *parser) content(kind string, isBare bool) bool {
	switch {
	case p.Try(func() bool { return p.details(kind) }), p.Try(func() bool { return p.itemCount() && p.atBoundary() }), p.Accept("what we have"):
		return true
	case p.At("online") && lexicon().Is("put online", p.Peek(-1)):
		return p.Word("online")
	case kind == "hours":
		return (p.Word(":", "(", "-") || p.Accept("copula") || true) && p.hourRows()
	case kind == "location":
		return (p.Word(":", "(", "-", "at") || p.Accept("copula")) && p.street()
	case takesForm(kind):
		return p.Try(p.formFields) || p.Accept("reason to write") || p.Try(p.formTarget) || p.At("for") && p.topic()
	case kind == "cta":
		return p.Accept("button word") || (p.Accept("saying") || p.Word(":", "(") || true) && p.At(quoted) && p.action()
	case kind == "about" || kind == "text":
		return (p.Accept("saying") || p.Word(":") && (p.Word(stop) || true) || p.At(quoted)) && p.sectionText()
	}
	return p.Try(func() bool { return p.ownPrice(kind) }) || p.Try(func() bool { return p.items(kind, isBare) }) || p.topic()
}

// details accepts what the section shows in any case: "with prices and descriptions".
func (p *parser) details(kind string) bool {
	isBracketed := p.Word("(")
	isJoined := (kind == "menu" || kind == "catalogue") && p.Peek(1) == "prices" && p.Peek(2) != ":" && p.Word("and") // "menu and prices"
	return (isJoined || p.Accept("with", "arranged by") || isBracketed) && p.List(func() bool {
		p.Skip("determiner", "part adjective")
		return (kind == "projects" && p.slot() || p.Span(detailOf(kind)) >= p.Span("section") && p.Accept(detailOf(kind))) && (p.Accept("of each") || true) && (p.AtPause() || p.Sees("idle", "boundary"))
	}) && (!isBracketed || p.Word(")"))
}

// each accepts "each product should have a name and a price".
func (p *parser) each() bool {
	if !p.Word("each", "every") {
		return false
	}
	value, found := p.Value("one of")
	if !found {
		return false
	}
	section := p.Memory.open(p.Memory.ofKind(value))
	return p.details(section.Kind) && p.need(blueprint.NeedSitePart, section.Title) && p.about(section.Kind)
}

// slot accepts what each project is to have, and only its owner can supply: "a link", "tags".
func (p *parser) slot() bool {
	label, found := p.Value("slot")
	if section := p.focused(); found && !slices.Contains(section.Slots, label) {
		section.Slots = append(slices.Clip(section.Slots), label)
	}
	return found && p.need(blueprint.NeedSiteText, label)
}

// ownPrice accepts the end of "tasting tours (€25 per person)", where the section is itself the thing on offer.
func (p *parser) ownPrice(kind string) bool {
	item := blueprint.SiteItem{Name: strings.Replace(p.focused().Title, "Pricing", "Rate", 1)}
	if !slices.Contains(pricedKinds, kind) && kind != "projects" || len(p.focused().Items) > 0 || !p.priceAfterName(&list{kind: "services", needsPrice: true}, &item) || !p.AtPause() && !p.Sees("idle") {
		return false
	}
	p.focused().Items = []blueprint.SiteItem{item}
	return !p.Ahead(func() bool { return p.Separator() && p.At(price) }) && p.need(blueprint.NeedSiteText, item.Price)
}

// itemCount accepts "with six photos", "of our work" and "(3 tiers)".
func (p *parser) itemCount() bool {
	isBracketed := p.Word("(")
	if !isBracketed && !p.Accept("with") && !p.Word("of", "for", ":", "in") {
		return false
	}
	p.Skip("determiner", "some")
	n, isCounted := p.Number()
	p.Skip("part adjective")
	isSame := func() bool {
		value, _ := p.Value("section")
		return strings.HasPrefix(value, p.focused().Kind+":")
	}
	isThings := func() bool {
		return isCounted && isPlainTopic(p.run(2)) && isPlural(p.Peek(-1)) && !p.Sees("layout word") && p.focused().Sells()
	}
	if !p.Try(isSame) && !p.Accept("item word") && !p.Try(isThings) {
		return false
	}
	p.Try(func() bool { return isBracketed && p.Word(",") && p.Accept(detailOf(p.focused().Kind)) })
	return (!isCounted || n >= 1 && n <= blueprint.MaxSiteItems && p.setCount(int(n))) && (!isBracketed || p.Word(")"))
}

// topic accepts the end of "a gallery of wedding cakes" or "classes by age group", which becomes the line under the heading.
func (p *parser) topic() bool {
	start := p.Pos
	if p.At("for") && p.Memory.site.Subject+p.Memory.site.Name == "" || !p.Word("of", "for", "by") && (!slices.Contains([]string{"testimonials", "gallery"}, p.focused().Kind) || !p.Word("from")) {
		return false
	}
	p.Accept("determiner")
	from := p.Pos
	words := p.run(4)
	p.Try(func() bool { // "for kids and adults"
		return p.Word("and") && p.Sees("people") && p.Accept("people") && p.AtPause()
	})
	if p.Accept("what we have"); p.Peek(start-p.Pos) == "of" {
		start++
	}
	if len(words) == 0 || holds("number", words) || prose.DigitAt(words[0], 0) || !isPlainTopic(words) || holds("source", words) || holds("other kind", words) || lexicon().Is("function word", p.Peek(from-p.Pos)) {
		return false
	}
	return p.show(&p.focused().Text, p.since(start))
}

func (p *parser) sectionText() bool {
	if length, _ := p.closedClause(); length > 0 && !p.At(quoted) {
		return false
	}
	text, found := p.phrase()
	return found && p.show(&p.focused().Text, text)
}

func (p *parser) showPhrase(setting *string) bool {
	text, found := p.phrase(")")
	return found && p.show(setting, text)
}
