package goal

import "slices"

// This file reads the words after an entity's name that only say which records people have in mind.

func (p *parser) asides() {
	for n := 0; n < maxNounWords && (p.Try(p.personalAside) || p.Try(p.placeAside) || p.Try(p.purposeAside) || p.Try(p.exampleAside) || p.Try(p.headerAside)); {
		n++
	}
}

func (p *parser) atAsideEnd() bool {
	return p.AtPause() || p.At("with", "including", "in", "at", "using", "for") || p.Sees("boundary") && !p.At("to")
}

// personalAside accepts "I want to visit", "that we sell" and "I've done".
func (p *parser) personalAside() bool {
	p.Word("that", "which")
	if !p.Accept("personal") || p.Sees("query", "operation") && !p.Sees("pastime verb") {
		return false
	}
	if !p.Word("own", "have", "like", "make", "manage", "get", "need", "want", "do", "send", "sent") && p.Peek(-1) != "been" && !p.harmlessVerb() {
		return false
	}
	p.Try(func() bool {
		return p.Word("to", "out", "for", "on", "at", "in", "up", "with", "from") && (p.AtPause() || p.At("with"))
	})
	p.Try(func() bool { return p.Word("to", "from", "for") && p.Accept("person", "people") })
	return p.atAsideEnd()
}

func (p *parser) harmlessVerb() bool {
	verb, found := p.nameWord()
	return found && !noun(verb).behaviour()
}

// placeAside accepts "in our sanctuary", "at the shelter" and "in a gallery".
func (p *parser) placeAside() bool {
	if p.Accept("on offer") || p.Try(func() bool { return p.Word("in") && is("speaker", p.Peek(-3)) && p.Accept("tongue") }) {
		return true
	}
	if pastForm(p.Peek(0)) && !is("with", p.Peek(0), p.Peek(1)) && (p.Peek(2) == "my" || p.Peek(2) == "our") && !p.relatingVerb(true) {
		return false
	}
	if !p.Word("in", "at", "of", "on", "for", "from", "around") {
		return false
	}
	isOurs := p.Word("my", "our") || p.Peek(-1) == "at" && p.Word("the")
	p.Word("a", "an", "the")
	p.Skip("plain")
	n, found := p.noun()
	if found && isOurs && is("front end", n...) && p.At("(", ":") {
		return true // "requests from our website"
	}
	if !found || n.behaviour() || n.plural() && (!isOurs || p.repeated(n) && p.At("(")) || n.endsIn("effect", "device") || !p.atBoundary() {
		return false
	}
	return isOurs || n.endsIn("domain") && !p.repeated(n)
}

// purposeAside accepts "to watch" and "to read later".
func (p *parser) purposeAside() bool {
	if !p.Word("to") || !p.Accept("leisure verb") {
		return false
	}
	p.Word("later", "next", "someday")
	return p.atAsideEnd() && !p.At("and") && (!p.At(",") || !is("operation", p.Peek(1)))
}

// exampleAside accepts "(netflix etc)" and "(e.g. drills, ladders)".
func (p *parser) exampleAside() bool {
	start := p.Pos
	if !p.At("(") || p.Ahead(func() bool { p.Pos++; p.Accept("example"); return p.mostlyFields() }) || !p.skipBrackets() {
		return false
	}
	words := noun(p.Words(start+1, p.Pos-1))
	return len(words) > 1 && !words.behaviour() && !words.holds("demand") && (is("example", words[0]) || is("example", words[:2]...) || words.head() == "etc") &&
		!slices.ContainsFunc(words, func(word string) bool { return is("naming", word) })
}

// headerAside accepts a few words between an entity and its list of fields: "donations coming in: donor, date".
// They must name no other entity and state no rule.
func (p *parser) headerAside() bool {
	const most = 6
	start := p.Pos
	if p.lead == leadNone && !(noun{p.Peek(-1)}).plural() || p.Sees("with", "has", "verb", "modal", "copula", "and", "fields") || p.At("or") {
		return false
	}
	for ; p.Pos-start < most && !p.AtPause() && len(p.Token(0).Parts) > 0; p.Pos++ {
		word := noun(p.Token(0).Parts)
		if p.Sees("demand", "record", "provable", "query", "no", "fields", "service", "app", "with") || word.endsIn("effect", "deed") || p.Sees("operation", "command") && !p.Sees("pastime verb", "leisure verb") ||
			p.atOpenWord() && (p.repeated(word) || word.endsIn("thing") && !word.endsIn("person", "domain", "kin")) {
			return false
		}
	}
	words := noun(p.Words(start, p.Pos))
	if len(words) == 0 || words.behaviour() || p.At("(") && words.plural() || p.At("(") && words.endsIn("thing") {
		return false
	}
	return p.Ahead(func() bool {
		if !p.Word(":", "(", "-") {
			return false
		}
		fields, things, _ := p.countItems()
		return fields > things
	})
}
