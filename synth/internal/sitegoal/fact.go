package sitegoal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// labelled accepts a text that a word announces: `called "Bloom"`, "tagline: Fresh every day", "prices in euros".
func (p *parser) labelled() bool {
	m := &p.Memory
	isOfSite := !slices.Contains(blueprint.SiteKinds, m.last)
	p.Try(func() bool { return p.Span("label") < 2 && p.Accept("determiner") })
	if currency, found := p.Value("currency"); found {
		return settle(&m.site.Currency, currency) && p.need(blueprint.NeedSiteText, currency)
	}
	label, found := p.Value("label")
	if label == "name" && p.Try(func() bool { // "my name (Ann Lee)"
		if !p.Word("(") {
			return false
		}
		name, found := p.announcedName()
		return found && p.Word(")") && p.show(&m.site.Name, name)
	}) {
		return true
	}
	isAnnounced := p.Word(":", "=", "-") || label == "name" && p.Memory.site.Name == "" && p.Peek(-2) == "my" && p.Word(",") || p.Accept("copula", "saying") || p.At(quoted)
	switch {
	case !found:
		return false
	case label == "name" || label == "called" && isOfSite:
		name, found := p.announcedName()
		p.guessTrade(strings.Fields(strings.ToLower(name)))
		return found && (isAnnounced || label == "called" || name != strings.ToLower(name)) && p.show(&m.site.Name, name) && p.about("subject")
	case label == "role":
		p.Accept("determiner")
		return p.Memory.site.Subject == "" && isAnnounced && p.subject()
	case label == "kind":
		start := p.Pos
		return isAnnounced && len(p.run(3)) > 0 && !asksForMore(p.Words(start, p.Pos)) && p.describe(start)
	case label == "summary":
		return isAnnounced && p.showPhrase(&m.site.Summary) && p.about("fact")
	case label == "tagline":
		return (isAnnounced || p.atCapital()) && p.showPhrase(&m.site.Tagline) && (p.Accept("in the hero") || true) && p.about("fact")
	}
	return label == "action" && p.At(quoted) && p.action()
}

// labelAfter accepts `"Stories live here" as the headline`.
func (p *parser) labelAfter() bool {
	site := &p.Memory.site
	text, isQuoted := p.atom(quoted)
	if isQuoted && p.Accept("in the hero") {
		return p.show(&site.Tagline, text) && p.about("fact")
	}
	if !isQuoted || !p.Accept("as") {
		return false
	}
	p.Accept("determiner")
	label, _ := p.Value("label")
	setting := map[string]*string{"name": &site.Name, "tagline": &site.Tagline, "summary": &site.Summary}[label]
	return setting != nil && p.show(setting, text) && p.about("fact")
}

// button accepts `a "Book now" button` and "a sign up button".
func (p *parser) button() bool {
	p.Skip("determiner", "part adjective")
	return p.action() && p.Accept("button word") && p.about("hero")
}

// action accepts the text of the hero's button, and gives it the section that the text promises.
func (p *parser) action() bool {
	m := &p.Memory
	start := p.Pos
	text, isQuoted := p.atom(quoted)
	if !isQuoted {
		if !p.Accept("action") {
			return false
		}
		text = capitalised(p.since(start))
	}
	words := strings.Fields(strings.ToLower(strings.Trim(text, "!.")))
	value, isKnown := lexicon().LookupWithin("action", words)
	if value != "" {
		focus := m.focus
		if section := m.imply(m.ofKind(value)); takesForm(section.Kind) {
			p.giveForm()
		}
		assumption, _ := lexicon().Lookup("assumption", strings.Fields(strings.ToLower(m.focus))...)
		m.note(assumption)
		m.focus = cmp.Or(focus, m.focus)
	}
	return (isKnown && lexicon().Is("action", words...) || !asksForMore(words)) && p.show(&m.site.Action, text)
}

// featured accepts "the middle one highlighted" and "highlight the Pro plan", after a list of prices.
func (p *parser) featured() bool {
	m := &p.Memory
	if !m.hasKind("pricing") {
		return false
	}
	section := m.open(m.ofKind("pricing:"))
	isSaid := p.Accept("highlight")
	p.Accept("determiner")
	isSaid = p.Accept("highlight") || isSaid
	start := p.Pos
	if p.Accept("middle") || isSaid && p.Sees("tier word") {
		section.Featured = blueprint.SiteMiddle
	} else if p.run(1); slices.ContainsFunc(section.Items, func(item blueprint.SiteItem) bool { return strings.EqualFold(item.Name, p.since(start)) }) {
		section.Featured = p.since(start)
	} else {
		return false
	}
	_ = p.Accept("tier word") || p.Word("one", "option")
	p.Accept("copula")
	isSaid = p.Accept("highlight") || isSaid
	p.Try(func() bool {
		p.Word("as")
		p.Accept("determiner")
		badge, found := p.Value("badge")
		section.Badge, isSaid = badge, isSaid || found
		return found && p.need(blueprint.NeedSiteText, badge)
	})
	return isSaid && p.need(blueprint.NeedSitePart, "featured") && p.about("fact")
}

// contactFact accepts an email address or a phone number, with any words that announce it.
func (p *parser) contactFact() bool {
	site := &p.Memory.site
	p.Accept("determiner")
	if p.Try(func() bool {
		return p.Accept("form subject") && p.Sees("sent to", "relative") && p.formTarget()
	}) {
		if !slices.ContainsFunc(site.Sections, func(s blueprint.SiteSection) bool { return len(s.Fields) > 0 }) && !site.Cart {
			p.Memory.imply("contact:Contact")
			p.giveForm()
		}
		return p.about("fact")
	}
	p.Skip("contact word")
	p.Try(func() bool { // "call Dave on ..."
		start := p.Pos
		_, isNamed := p.properName()
		if !isNamed || !lexicon().Is("contact word", p.Peek(start-p.Pos-1)) || p.Pos-start > 2 || !p.At("on", "at") {
			return false
		}
		p.Memory.imply(p.Memory.ofKind("contact:Contact")).Text = "Ask for " + p.since(start) + "."
		return p.need(blueprint.NeedSiteText, p.since(start))
	})
	if !p.Word(":", "-", "at", "on") {
		p.Accept("copula")
	}
	if address, found := p.atom(email); found {
		p.Accept("among contacts")
		return p.show(&site.Email, address) && p.about("fact")
	}
	number, found := p.atom(phone)
	p.Accept("prominently", "among contacts") // the hero shows it
	return found && p.show(&site.Phone, number) && p.about("fact")
}

// address accepts "located at 12 High St, Leeds".
func (p *parser) address() bool {
	p.Accept("determiner")
	if p.Accept("address word") {
		_ = p.Word(":", "-") || p.Accept("copula")
	} else if p.Word("at", "on"); !p.atDigit() || !holds("street word", p.Words(p.Pos+1, p.Pos+5)) {
		return false
	}
	return p.street() && p.about("fact")
}

// street accepts an address: parts between commas, up to one that reads as something else.
func (p *parser) street() bool {
	start := p.Pos
	part := func() bool {
		from := p.Pos
		if length, _ := p.closedClause(); from > start && p.probes == 0 && (length > 0 || p.Sees("idle", "determiner", "opening", "offering")) {
			return false
		}
		for p.Pos-from < 8 && len(p.runUntil(8, "contact word", "opening")) > 0 && (p.isGlued() || p.At("#", "-")) {
			p.Pos++
		}
		words := p.Words(from, p.Pos)
		isMarked := p.since(from) != strings.ToLower(p.since(from)) || strings.ContainsAny(p.since(from), "0123456789")
		return len(words) > 0 && !asksForMore(words) && (isMarked || len(words) <= 2 && !holds("mood", words) && !holds("idle", words) && !holds("needed", words) || holds("street word", words))
	}
	if p.probes > 0 { // it is enough to know that an address begins
		for !p.AtPause() {
			p.Pos++
		}
		return p.Pos > start
	}
	if !p.Try(part) {
		return false
	}
	for n := 0; n < 4 && p.Try(func() bool { return p.Word(",", "in") && part() && !p.At(":") }); {
		n++
	}
	return p.show(&p.Memory.site.Address, p.since(start))
}

// social accepts "social links", "links to GitHub and LinkedIn", and "Instagram @bloom".
func (p *parser) social() bool {
	isOwn := p.At("my", "our")
	p.Skip("determiner")
	isGeneral := p.Accept("social")
	isLinked := p.Accept("links to") || isGeneral && p.Word("(", ":", "to", "for")
	had := len(p.Memory.site.Links)
	hasAddress := false
	isListed := p.List(func() bool {
		if had < len(p.Memory.site.Links) && p.At("email") && p.Peek(1) == stop { // "links to GitHub and email"
			p.Pos++
			return p.need(blueprint.NeedSitePart, p.Memory.imply(p.Memory.ofKind("contact:Contact")).Title)
		}
		found, isAddressed := p.profile()
		hasAddress = hasAddress || isAddressed
		return found
	})
	isLinked = p.Accept("link word") || isLinked
	if !isListed && isGeneral && had == 0 {
		p.Memory.site.Links = []blueprint.SiteLink{{Name: "Instagram"}, {Name: "LinkedIn"}}
	}
	p.Accept("in the footer")
	return (isGeneral || isListed && (isLinked || hasAddress || isOwn && p.AtPause())) && p.need(blueprint.NeedSitePart, "links") && p.about("fact")
}

func (p *parser) profile() (found, isAddressed bool) {
	p.Accept("determiner")
	network, isNamed := p.Value("network")
	name, base, _ := strings.Cut(network, " ")
	var address string
	p.Try(func() bool {
		isBracketed := p.Word("(")
		_ = p.Word(":", "at", "-") || p.Accept("copula")
		if text, found := p.atom(link); found {
			address = webAddress(text)
		} else if text, found := p.atom(handle); found && base != "" {
			address = base + text[1:]
		}
		return address != "" && (!isBracketed || p.Word(")"))
	})
	if !isNamed {
		network, _ = lexicon().LookupWithin("network", strings.FieldsFunc(strings.ToLower(address), func(r rune) bool { return r == '/' || r == '.' }))
		name, _, _ = strings.Cut(network, " ")
	}
	if name == "" {
		return false, false
	}
	site := &p.Memory.site
	others := slices.DeleteFunc(slices.Clone(site.Links), func(l blueprint.SiteLink) bool { return l.Name == name && l.URL == "" })
	if address != "" || !slices.ContainsFunc(others, func(l blueprint.SiteLink) bool { return l.Name == name }) {
		site.Links = append(slices.Clip(others), blueprint.SiteLink{Name: name, URL: address})
	}
	return true, address != ""
}
