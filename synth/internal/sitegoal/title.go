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
	if isExplained && p.Try(func() bool {
		return lexicon().Is("determiner", p.Peek(-1)) && !p.Sees("major") && p.Accept("trade", "business") && (p.AtPause() || p.Sees("idle"))
	}) {
		return "about:About", 0, true // "a bit about the shop"
	}
	if n, found := p.count(); found {
		if count = int(n); n < 1 || n > blueprint.MaxSiteItems {
			return "", 0, false
		}
		p.Word("tier", "step")
	}
	for n := 0; n < 4 && p.Span("section") < 2 && p.Span("topic") < 2 && p.Accept("part adjective", "mood"); {
		n++
	}
	value = p.title(isHeld, isExplained, count > 0)
	return value, count, value != ""
}

// count accepts a number of items, which the "one" of "one-off" is not.
func (p *parser) count() (n float64, found bool) {
	found = p.Try(func() bool {
		n, found = p.Number()
		return found && (!p.isGlued() || p.At("tier", "step"))
	})
	return n, found
}

// title accepts the words that name a section, and returns its "kind:Title". The flags say what came before them:
// "a section for", "a section about", or a number.
func (p *parser) title(isHeld, isExplained, isCounted bool) (value string) {
	if title, isQuoted := p.atom(quoted); isQuoted {
		if value = quotedSection(title); strings.HasPrefix(value, "contact:") && p.Word("form") {
			return value
		} else if !p.Sees("section word", "page word") {
			return ""
		}
		return value
	}
	known := p.Pos + p.Span("section")
	for _, title := range []func() string{p.clauseTitle, p.formTitle} {
		if p.Try(func() bool { value = title(); return value != "" && p.Pos > known && p.Memory.isUnderWay() }) {
			return value
		}
	}
	if p.Span("beyond") >= max(1, p.Span("section"), p.Span("topic"), p.Span("harmless")) {
		return ""
	}
	if p.Try(func() bool { value = p.ownTitle(isExplained); return value != "" }) {
		return value
	}
	from := p.Pos
	isTail := known > from && p.Ahead(func() bool { p.Pos = known; return p.atBoundary() || p.Sees("page word", "what we have") })
	if p.Try(func() bool {
		value = p.listedTitle(isHeld, isCounted)
		return value != "" && p.Pos > known && !holds("section word", p.Words(known, known+1)) && !isTail
	}) {
		return value
	}
	value, _ = p.Value("section")
	if kind, _, _ := strings.Cut(value, ":"); lexicon().Is("keeps its name", p.Words(from, p.Pos)...) {
		value = kind + ":" + capitalised(strings.Replace(strings.ToLower(p.since(from)), "cv", "CV", 1))
	}
	return value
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
		return isQualified && kind != "" && !namesWorkings(p.Words(start, p.Pos))
	}) || p.probes == 0 && p.Memory.isUnderWay() && titled(func() bool {
		kind = p.openTitle()
		return kind != ""
	}) || titled(func() bool {
		var isTopic bool
		kind, isTopic = p.Value("topic")
		return isTopic && (p.Accept("information") || true)
	}) || known == 0 && titled(func() bool {
		words := p.runUntil(3, "information", "major", "section word", "page word")
		kind = "text"
		return len(words) > 0 && !asksForMore(words) && !holds("layout word", words) &&
			(p.Accept("information") || isExplained || p.Memory.isUnderWay() && p.At("section", "page") && isPlainTopic(words))
	})
	if _, isSite := lexicon().LookupEnding("site word", p.Words(start, p.Pos+1)); !found || isSite && p.At("page") {
		return ""
	}
	if kind == "text" {
		p.Try(p.titleEnding)
	}
	return kind + ":" + capitalised(p.since(start))
}

// titleEnding accepts the end of "tips for beginners". A text has no line under its heading, so that is all title.
func (p *parser) titleEnding() bool {
	if !p.Word("for", "on", "about", "of", "from") || p.Memory.site.Subject+p.Memory.site.Name == "" {
		return false
	}
	p.Accept("determiner")
	words := p.run(3)
	return len(words) > 0 && isPlainTopic(words) && !holds("source", words) && !p.Sees("site")
}

// clauseTitle accepts a title that can only ask for an explanation: "how to enrol", "about our pastor", "meet the vets".
func (p *parser) clauseTitle() string {
	start, known := p.Pos, p.Span("topic")
	if (p.Memory.last == "head" || p.Memory.last == "subject") && p.At("about", "where", "who") && p.followsWord() {
		return "" // "a site about our farm", "a shop where I sell prints"
	}
	if p.Try(func() bool {
		return p.Word("how") && isPlainTopic(p.run(3)) && p.Pos-start > 2 && lexicon().Is("works", p.Peek(-1))
	}) {
		return "steps:" + capitalised(p.since(start))
	}
	kind, found := p.Value("opens title")
	if !found {
		return ""
	}
	isAdvice := lexicon().Is("opens advice", p.Words(start, p.Pos)...)
	from := p.Pos
	for p.Pos-from < 5 && p.atWord() && !p.Sees("section word", "page word", "ends title") && (!p.At("with") || lexicon().Is("after with", p.Peek(1)) || p.Peek(1) == "," || p.Peek(1) == stop) {
		p.Pos++
	}
	words := p.Words(from, p.Pos)
	if len(words) == 0 || p.Pos-start <= known || holds("instruction", words) && !isAdvice || holds("number", words) || strings.ContainsAny(p.since(from), "0123456789") ||
		asksForMore(words) && (!isAdvice || len(words) > 2) {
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
