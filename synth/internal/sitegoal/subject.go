package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// setSubject takes the words from a position up to the cursor for what the site is about.
func (p *parser) setSubject(start int) bool {
	site := &p.Memory.site
	p.guessTrade(p.Words(start, p.Pos))
	switch subject, words := p.since(start), p.Words(start, p.Pos); {
	case strings.Contains(strings.ToLower(subject), strings.ToLower(site.Subject)), lexicon().Is("vague", strings.ToLower(site.Subject)):
		site.Subject = subject
	case isBusiness(words) || p.Memory.genre != "site" || isPlural(p.Peek(-1)) && isPlainTopic(words):
		site.Subject += " · " + subject
	default:
		return false
	}
	if lexicon().Is("vague", p.Words(start, p.Pos)...) { // a better subject may replace it
		return p.need(blueprint.NeedSite, "")
	}
	return p.need(blueprint.NeedSiteText, p.since(start))
}

// guessTrade takes the trade that the words end with, or else the first among them. A general one gives way.
func (p *parser) guessTrade(words []string) {
	site := &p.Memory.site
	ending, _ := lexicon().LookupEnding("trade", words)
	within, _ := lexicon().LookupWithin("trade", words)
	if _, isWeak := lexicon().LookupEnding("weak trade", words); isWeak || slices.Contains(words, "and") { // a "carpentry workshop" is no event
		ending, within = within, ending
	}
	if slices.Contains(words, "workshop") && ending == "shop" { // nor is a "furniture workshop"
		within = "craft"
	}
	if len(words) > 1 && words[0] == "boutique" {
		within, _ = lexicon().LookupWithin("trade", words[1:])
	}
	if len(words) > 1 && words[0] == "ai" && ending != "app" && !holds("firm", words) {
		ending = "saas"
	}
	if ending == "" && (within == "wedding" || within == "event") { // a "wedding celebrant" is no wedding
		within = "professional"
	}
	trades := slices.DeleteFunc([]string{site.Trade, ending, within}, func(t string) bool { return t == "" })
	if i := slices.IndexFunc(trades, func(t string) bool { return t != "shop" }); len(trades) > 0 {
		site.Trade = trades[max(i, 0)]
	}
}

// subject accepts a business in the caller's own words, after any determiner.
func (p *parser) subject() bool {
	for n := 0; n < 3 && !p.Sees("trade") && p.Span("describes") < 2 && p.Accept("relation", "mood before subject"); {
		n++
	}
	if p.Try(func() bool { return p.Accept("relative of owner") && (p.atBoundary() || p.atCapital()) }) {
		return p.about("subject") // "my daughter" says nothing to a visitor
	}
	start := p.Pos
	end := p.subjectWords()
	words := p.Words(start, p.Pos)
	isKnown := end > start
	isNoun := p.Pos == end+1 && strings.HasSuffix(p.Peek(-1), "ing") && (p.AtPause() || p.At("with")) // "an apartment building"
	if isKnown && (end == p.Pos || !isNoun && slices.ContainsFunc(p.Words(end, p.Pos), isParticiple) || asksForMore(p.Words(end, p.Pos)) || p.Pos-end > 2 || holds("major", p.Words(end, p.Pos))) {
		p.Pos, words = end, p.Words(start, end)
	} else if len(words) == 0 || len(words) > 4 || slices.ContainsFunc(words[1:], func(w string) bool { return strings.HasSuffix(w, "ed") }) {
		return false
	}
	_, isFirm := lexicon().LookupEnding("firm", words)
	if asksForMore(words) && !isFirm && p.Memory.genre != "promo" && p.Memory.genre != "teaser" {
		return false
	}
	return p.setSubject(start) && p.about("subject")
}

// subjectWords accepts all that a subject could hold, and returns where its last known trade ends.
func (p *parser) subjectWords() (end int) {
	start, end := p.Pos, p.Pos
	for p.Pos-start < 8 && (p.Pos == start || !p.Sees("site word", "aimed at", "launching", "scenery") && !p.Sees("it is called") && (end < p.Pos || !p.Sees("doing") || !isPlural(p.Peek(0)) || p.Sees("trade")) && (end < p.Pos || !p.atCapital() || p.atDigit() || p.Sees("trade", "business"))) {
		if p.Accept("trade", "business") {
			if end = p.Pos; p.atCoinedName() {
				break
			}
		} else if !p.Try(p.joinedTrade) && len(p.run(1)) == 0 && !p.Try(func() bool { return p.Pos > start && p.isGlued() && p.Word(p.Peek(0)) }) {
			break
		}
	}
	return end
}

// joinedTrade accepts the "and" of "bar and grill", where a trade follows soon.
func (p *parser) joinedTrade() bool {
	return p.Word("and", "/") && p.Ahead(func() bool {
		length, _ := p.closedClause()
		return length == 0 && (p.Sees("trade") || !asksForMore(p.run(1)) && p.Sees("trade", "business"))
	})
}

func isPlural(word string) bool {
	return len(word) > len("gas") && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.Contains(word, "'")
}

func isParticiple(word string) bool {
	return strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
}

// summary accepts what the business does: "that roasts its own beans". Only some verbs cannot be a wish for the site.
func (p *parser) summary() bool {
	m := &p.Memory
	if m.last == "subject" && (p.Try(p.subjectMatter) || p.Try(p.productUse)) {
		return true
	}
	isOwn := p.Accept("owner pronoun")
	isPerson := p.At("who") && isPlural(p.Peek(1)) // "who gives lessons"
	if !isOwn && (m.last != "subject" || !p.Accept("relative") && !strings.HasSuffix(p.Peek(0), "ing") && (!isPlural(p.Peek(0)) || p.Peek(-1) != "and" && p.Pos != p.clauseEnd)) {
		return false
	}
	start := p.Pos
	if !isPerson && !p.Accept("doing") && (!m.promotesProduct() || !p.Accept("product verb")) {
		return false
	}
	_, found := p.phrase("(")
	found = found && !holds("wish", p.Words(start, p.Pos))
	if p.guessTrade(p.Words(start, p.Pos)); isOwn {
		start--
	}
	return found && p.show(&m.site.Summary, p.since(start)) && p.about("subject")
}

func (m *memory) promotesProduct() bool {
	return (m.site.Trade == "saas" || m.site.Trade == "app") && m.genre != "site"
}

// productUse accepts the end of "an API for sending SMS". That is the product's work, so it asks nothing of the site.
func (p *parser) productUse() bool {
	start := p.Pos
	if !p.Memory.promotesProduct() || !p.Word("for") || !strings.HasSuffix(p.Peek(0), "ing") || len(p.run(4)) == 0 {
		return false
	}
	p.Memory.site.Subject += " " + p.since(start)
	return p.need(blueprint.NeedSiteText, p.since(start))
}

// subjectMatter accepts the end of "a podcast about true crime", as part of the subject.
func (p *parser) subjectMatter() bool {
	site, start := &p.Memory.site, p.Pos
	if _, isWork := lexicon().LookupEnding("work", strings.Fields(strings.ToLower(site.Subject))); !isWork || !p.Word("about", "on") || p.Sees("major") || p.At("us", "me") {
		return false
	}
	words := p.run(4)
	site.Subject += " " + p.since(start)
	return len(words) > 0 && !asksForMore(words) && p.need(blueprint.NeedSiteText, p.since(start))
}

// descriptor accepts what is said of the business in passing: the "Italian" of "Luca's - Italian, family run".
func (p *parser) descriptor() bool {
	m := &p.Memory
	if !p.Accept("we are") && m.last != "subject" && (m.last != "head" || m.site.Subject == "") || p.Sees("look") {
		return false
	}
	start := p.Pos
	if p.Skip("describes"); p.Pos == start || !p.AtPause() && !p.Sees("since") {
		return false
	}
	return p.describe(start)
}

// describe adds the words from a position up to the cursor to the subject.
func (p *parser) describe(start int) bool {
	site := &p.Memory.site
	site.Subject = strings.TrimPrefix(site.Subject+" · "+p.since(start), " · ")
	return p.need(blueprint.NeedSiteText, p.since(start)) && p.about("subject")
}
