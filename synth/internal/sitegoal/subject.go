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
	if subject := p.since(start); site.Subject != "" && !strings.EqualFold(site.Subject, subject) {
		if _, isTrade := lexicon().LookupWithin("trade", p.Words(start, p.Pos)); !isTrade && !holds("business", p.Words(start, p.Pos)) && p.Memory.genre == "site" {
			return false
		}
		site.Subject += " · " + subject
	} else {
		site.Subject = subject
	}
	return p.need(blueprint.NeedSiteText, p.since(start))
}

// guessTrade takes the trade that the words end with, or else the first among them. A general one gives way.
func (p *parser) guessTrade(words []string) {
	site := &p.Memory.site
	ending, _ := lexicon().LookupEnding("trade", words)
	within, _ := lexicon().LookupWithin("trade", words)
	if _, isWeak := lexicon().LookupEnding("weak trade", words); isWeak { // a "carpentry workshop" is no event
		ending, within = within, ending
	}
	trades := slices.DeleteFunc([]string{site.Trade, ending, within}, func(t string) bool { return t == "" })
	if i := slices.IndexFunc(trades, func(t string) bool { return t != "shop" }); len(trades) > 0 {
		site.Trade = trades[max(i, 0)]
	}
}

// subject accepts a business in the caller's own words, after any determiner.
func (p *parser) subject() bool {
	for n := 0; n < 3 && !p.Sees("trade") && p.Accept("relation", "mood before subject"); {
		n++
	}
	start, end := p.Pos, p.Pos
	for p.Pos-start < 8 && (p.Pos == start || !p.Sees("site word") && (end < p.Pos || !p.atCapital() || p.Sees("trade", "business"))) {
		if p.Accept("trade", "business") {
			end = p.Pos
		} else if !p.Try(p.joinedTrade) && len(p.run(1)) == 0 && !p.Try(func() bool { return p.Pos > start && p.isGlued() && p.Word(p.Peek(0)) }) {
			break
		}
	}
	words := p.Words(start, p.Pos)
	isKnown := end > start
	if isKnown && (end == p.Pos || slices.ContainsFunc(p.Words(end, p.Pos), isParticiple) || asksForMore(p.Words(end, p.Pos)) || p.Pos-end > 1) {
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

// joinedTrade accepts the "and" of "bar and grill", where a trade follows soon.
func (p *parser) joinedTrade() bool {
	return p.Word("and", "/") && p.Ahead(func() bool {
		length, _ := p.closedClause()
		return length == 0 && (p.Sees("trade") || !asksForMore(p.run(1)) && p.Sees("trade", "business"))
	})
}

func isParticiple(word string) bool {
	return strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
}

// summary accepts what the business does: "that roasts its own beans". Only some verbs cannot be a wish for the site.
func (p *parser) summary() bool {
	m := &p.Memory
	if m.last == "subject" && p.Try(p.subjectMatter) {
		return true
	}
	isOwn := p.Accept("owner pronoun")
	if !isOwn && (m.last != "subject" || !p.Accept("relative") && !strings.HasSuffix(p.Peek(0), "ing")) {
		return false
	}
	isProduct := (m.site.Trade == "saas" || m.site.Trade == "app") && m.genre != "site"
	start := p.Pos
	if !p.Accept("doing") && (!isProduct || !p.Accept("product verb")) {
		return false
	}
	_, found := p.phrase("(")
	if p.guessTrade(p.Words(start, p.Pos)); isOwn {
		start--
	}
	return found && p.show(&m.site.Summary, p.since(start)) && p.about("subject")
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
	if !p.Accept("we are") && m.last != "subject" || p.Sees("look") {
		return false
	}
	start := p.Pos
	if p.Skip("describes"); p.Pos == start || !p.AtPause() && !p.Sees("since") {
		return false
	}
	m.site.Subject = strings.TrimPrefix(m.site.Subject+" · "+p.since(start), " · ")
	return p.need(blueprint.NeedSiteText, p.since(start)) && p.about("subject")
}
