package sitegoal

import (
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
)

// sectionName returns the section's "kind:Title", and the number of items said before it.
func (p *parser) sectionName() (value string, count int, _ bool) {
	for n := 0; n < 6 && p.Span("section") < 2 && p.Span("holder") < 2 && p.Accept("determiner", "part adjective"); {
		n++
	}
	if p.Try(func() bool { // `a section called "Our bees"`
		if !p.Accept("section word", "page word") || !p.Accept("called") {
			return false
		}
		title, found := p.atom(quoted)
		value = quotedSection(title)
		return found && value != ""
	}) {
		return value, 0, true
	}
	start := p.Pos
	isHeld := p.Span("holder") > p.Span("section") && p.Accept("holder")
	isExplained := isHeld && holds("explains", p.Words(start, p.Pos))
	p.Try(func() bool { return isHeld && p.Span("section") < 2 && p.Accept("determiner") })
	if n, found := p.Number(); found {
		if count = int(n); n < 1 || n > blueprint.MaxSiteItems {
			return "", 0, false
		}
		p.Word("tier", "step")
	}
	for n := 0; n < 4 && p.Span("section") < 2 && p.Accept("part adjective"); {
		n++
	}
	if title, isQuoted := p.atom(quoted); isQuoted {
		value = quotedSection(title)
		return value, count, value != "" && p.Sees("section word", "page word")
	}
	if p.Span("beyond") >= max(1, p.Span("section"), p.Span("topic")) {
		return "", 0, false
	}
	if p.Try(func() bool { value = p.ownTitle(isExplained); return value != "" }) {
		return value, count, true
	}
	value, found := p.Value("section")
	return value, count, found
}

// quotedSection returns the "kind:Title" for a title in quotes, or nothing if that asks for more than a text.
func quotedSection(title string) string {
	words := strings.Fields(strings.ToLower(title))
	if value, found := lexicon().Lookup("section", words...); found {
		kind, _, _ := strings.Cut(value, ":")
		return kind + ":" + title
	} else if asksForMore(words) {
		return ""
	}
	return "text:" + title
}

// ownTitle accepts a section that is titled in the caller's words, where those say more than a known name does:
// "tasting hours", "aftercare info", "parking". An unknown word passes only as something to be explained.
func (p *parser) ownTitle(isExplained bool) string {
	start, known := p.Pos, p.Span("section")
	kind := ""
	titled := func(class func() bool) bool {
		return p.Try(func() bool { return class() && p.Pos-start > known })
	}
	found := titled(func() bool {
		for n := 0; n < 2 && (n == 0 || !p.Sees("titled")) && p.Accept("trade", "describes", "people", "qualifier", "topic"); {
			n++
		}
		isQualified := p.Pos > start
		kind, _ = p.Value("titled")
		return isQualified && kind != ""
	}) || titled(func() bool {
		var isTopic bool
		kind, isTopic = p.Value("topic")
		return isTopic && (p.Accept("information") || true)
	}) || known == 0 && titled(func() bool {
		for p.Pos-start < 3 && !p.Sees("information", "major") && len(p.run(1)) > 0 {
		}
		words := p.Words(start, p.Pos)
		kind = "text"
		return len(words) > 0 && !asksForMore(words) && !holds("layout word", words) && (p.Accept("information") || isExplained)
	})
	if !found {
		return ""
	}
	title := []rune(p.since(start))
	title[0] = unicode.ToUpper(title[0])
	return kind + ":" + string(title)
}
