package goal

// setting accepts the business that the project serves: "for a vet clinic", "I run a small bakery".
func (p *parser) setting() bool {
	told := p.Accept("setting")
	if !told && (p.lead == leadWith || p.lead == leadVerb || p.lead == leadNone && len(p.clauses) > 0) {
		return false
	}
	s, found := p.settingName(told)
	if !found {
		return false
	}
	if len(p.Memory.focus) > 0 || p.lead == leadVia {
		return p.do(phaseMembers, func(m *model) error { return m.aside(s) })
	}
	p.Memory.focus = []*subject{s}
	p.do(phaseTopics, func(m *model) error { return m.resolveTopic(s) })
	p.Try(func() bool { return p.At("(", ":", "-") && p.fieldBlock(p.Memory.focus, styleLoose) })
	return true
}

// settingName accepts the name of a setting. One that the vocabulary does not know must be introduced as such.
func (p *parser) settingName(told bool) (*subject, bool) {
	before, isOurs := p.Peek(-1), p.At("my", "our")
	if p.hasFields && !told && !is("for", before) && !is("via", before) {
		return nil, false // "and a newsletter" is a wish
	}
	if p.lead == leadVia && !told && !p.Sees("determiner") {
		return nil, false // "on Railway" is a host
	}
	introduced := p.Accept("determiner") && (told || is("for", before) && (isOurs || !p.hasFields))
	p.Skip("plain")
	n, found := p.noun("service")
	if !found || n.plural() && !is("domain", n...) || p.At("(") || n.behaviour() || !told && p.namesOther(n, isOurs) {
		return nil, false
	}
	holds := isOurs && len(p.Memory.focus) > 0 && !p.repeated(n) && !p.At("with") && p.AtPause() && !p.At(":") || (len(n) > 1 || !n.endsIn("thing")) && p.entitiesAhead()
	return &subject{noun: n, topic: true, holds: holds}, n.endsIn("domain", "pastime") || holds || introduced && (told || !n.endsIn("thing"))
}

// namesOther reports whether a noun that stands where a setting could is a device, a topic or an entity.
func (p *parser) namesOther(n noun, isOurs bool) bool {
	if p.lead == leadVia && p.hasFields && n.endsIn("thing") && p.repeated(n) {
		return true
	}
	_, kept := stripKeepers(n)
	return !n.endsIn("domain") && (kept || len(n) > 1 && is("app", n.head()) && n[:len(n)-1].endsIn("thing") || isOurs && len(n) == 1 && n.endsIn("device"))
}

// aside accepts a setting that follows the entities, as in "books for my shop". It asks for nothing.
func (m *model) aside(s *subject) error {
	if s.noun.endsIn("domain", "pastime") && len(m.entities) > 0 {
		return nil
	}
	return m.resolveTopic(s)
}
