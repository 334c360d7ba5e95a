package sitegoal

import "forge/synth/internal/blueprint"

// visitorsCan accepts the start of "so people can ...", "a way for clients to ..." and "that lets guests ...".
func (p *parser) visitorsCan() bool {
	isIntroduced := p.Accept("so that")
	isSubject := p.Peek(-1) == stop
	return p.Accept("visitor") && (p.Accept("can") || isIntroduced && (p.Word("to") || true) || isSubject && p.Sees("browses"))
}

// purpose accepts what visitors are to do, where a part of the site lets them: "so customers can get in touch".
func (p *parser) purpose() bool {
	m := &p.Memory
	if !p.Try(p.visitorsCan) && !p.Accept("in order to") && !m.isPurpose {
		return false
	}
	m.isPurpose = true
	p.Accept("easily")
	if p.Span("look at") > p.Span("act") {
		isSent := p.Sees("sends")
		return p.Accept("look at") && (p.Try(p.section) || p.frame()) && (!isSent || takesForm(m.last))
	}
	if p.Try(func() bool { // "pick teas from a catalogue"
		return p.Word("pick", "choose", "select") && isPlainTopic(p.run(2)) && p.Word("from") && p.section() && (m.last == "menu" || m.last == "catalogue")
	}) {
		return true
	}
	value, found := p.act()
	if !found {
		return false
	} else if value == "cart" {
		m.site.Cart = true
		return p.need(blueprint.NeedSitePart, "cart") && p.about("cart")
	}
	section := m.open(value)
	if m.name(section.Title); takesForm(section.Kind) {
		p.giveForm()
		p.Accept("reason to write")
	}
	return p.need(blueprint.NeedSitePart, section.Title) && p.about(section.Kind)
}

// act accepts what a visitor does, and returns the "kind:Title" of the section that lets them, or "cart".
func (p *parser) act() (string, bool) {
	if p.Try(func() bool {
		return p.Word("ask", "enquire", "inquire") && p.Word("about") && (p.Accept("determiner") || true) && isPlainTopic(p.run(3)) && p.Peek(-1) != "about"
	}) {
		return "contact:Contact", true
	}
	if value, found := p.Value("act"); found {
		return value, true
	}
	return "cart", p.Word("add", "put", "drop") && (p.Word("them") || isPlainTopic(p.run(3))) && p.Accept("into the cart")
}
