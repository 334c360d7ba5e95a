package sitegoal

import "forge/synth/internal/blueprint"

// visitorsCan accepts the start of "so people can ...", "a way for clients to ..." and "that lets guests ...".
func (p *parser) visitorsCan() bool {
	isIntroduced := p.Accept("so that")
	return p.Accept("visitor") && (p.Accept("can") || isIntroduced && (p.Word("to") || true))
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
		return p.Accept("look at") && p.section() && (!isSent || takesForm(m.last))
	}
	value, found := p.Value("act")
	if !found && p.Word("add", "put") && isPlainTopic(p.run(3)) && p.Accept("into the cart") {
		value, found = "cart", true
	}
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
