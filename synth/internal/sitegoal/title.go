package sitegoal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"forge/synth/internal/blueprint"
)

// sectionName returns the section's "kind:Title", and the number of items said before it.
func (p *parser) sectionName() (value string, count int, _ bool) {
	for n := 0; n < 6 && p.Span("section") < 2 && p.Span("holder") < 2 && p.Span("topic") < 2 && p.Accept("determiner", "part adjective"); {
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
	isHeld := p.Span("holder") > max(p.Span("section"), p.Span("topic")) && p.Accept("holder")
	p.Try(func() bool { return isHeld && p.Accept("some") })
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
	if p.Try(func() bool { value = p.clauseTitle(); return value != "" }) {
		return value, count, true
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
	}) || !p.probing && p.Memory.isUnderWay() && titled(func() bool {
		kind = p.openTitle()
		return kind != ""
	}) || titled(func() bool {
		var isTopic bool
		kind, isTopic = p.Value("topic")
		return isTopic && (p.Accept("information") || true)
	}) || known == 0 && titled(func() bool {
		for p.Pos-start < 3 && !p.Sees("information", "major", "section word", "page word") && len(p.run(1)) > 0 {
		}
		words := p.Words(start, p.Pos)
		kind = "text"
		return len(words) > 0 && !asksForMore(words) && !holds("layout word", words) &&
			(p.Accept("information") || isExplained || p.Memory.isUnderWay() && p.At("section", "page") && isPlainTopic(words))
	})
	if !found {
		return ""
	}
	return kind + ":" + capitalised(p.since(start))
}

// openTitle accepts up to two words of any kind before a noun for content, as in "staff picks", and returns the kind
// of section. The noun decides: a tool has a noun of its own, so "a tip splitter" is no title.
func (p *parser) openTitle() (kind string) {
	start := p.Pos
	for n := 0; n < 3; n++ {
		if len(p.run(1)) == 0 {
			return ""
		}
		p.Word("'s")
		modifiers := p.Words(start, p.Pos)
		if !isPlainTopic(modifiers) || lexicon().Is("major", modifiers...) {
			return ""
		}
		if p.Try(func() bool {
			found := false
			if kind, found = p.Value("titled"); !found {
				kind, found = p.Value("topic")
			}
			_, isOwner := lexicon().LookupEnding("business", p.Words(start, p.Pos))
			return found && !isOwner && !p.Sees("titled", "topic") && !p.isGlued() && !asksForMore(p.Words(start, p.Pos))
		}) {
			return kind
		}
	}
	return ""
}

// isPlainTopic reports whether words could only name a subject, and no behaviour or source of data.
func isPlainTopic(words []string) bool {
	for i, word := range words {
		isKnown := lexicon().Is("qualifier", word) || lexicon().Is("describes", word) || lexicon().Is("trade", word) || lexicon().Is("topic", word)
		isActive := lexicon().Is("active", word) || lexicon().Is("network", word) || lexicon().Is("no", word) || i == 0 && lexicon().Is("verb", word)
		if !isKnown && (isActive || len(word) > len("table") && (strings.HasSuffix(word, "able") || strings.HasSuffix(word, "ible") || strings.HasSuffix(word, "ed"))) {
			return false
		}
	}
	return !asksForMore(words) && !holds("layout word", words) && !holds("color", words) && !holds("theme", words)
}

// clauseTitle accepts a title that can only ask for an explanation: "how to enrol", "about our pastor", "meet the vets".
func (p *parser) clauseTitle() string {
	start, known := p.Pos, max(p.Span("section"), p.Span("topic"))
	kind, found := p.Value("opens title")
	if !found || !p.Memory.isUnderWay() || p.Memory.last == "head" && p.Peek(start-p.Pos) == "about" {
		return ""
	}
	isAdvice := lexicon().Is("opens advice", p.Words(start, p.Pos)...)
	from := p.Pos
	for p.Pos-from < 5 && p.atWord() && !p.Sees("section word", "page word", "ends title") && (!p.At("with") || lexicon().Is("us", p.Peek(1))) {
		p.Pos++
	}
	words := p.Words(from, p.Pos)
	if len(words) == 0 || p.Pos-start <= known || holds("instruction", words) || asksForMore(words) && (!isAdvice || len(words) > 2) {
		return ""
	}
	if lexicon().Is("find", words[0]) {
		return "location:Location"
	}
	return kind + ":" + capitalised(p.since(start))
}

// isUnderWay reports whether the site or its owner has been named, so that what follows may be its sections.
func (m *memory) isUnderWay() bool { return m.hasHead || m.site.Subject != "" }

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
