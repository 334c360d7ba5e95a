package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// openTitle accepts up to three words of any kind before a noun for content, as in "staff picks", and returns the kind
// of section. The noun decides: a tool has a noun of its own, so "a tip splitter" is no title.
func (p *parser) openTitle() (kind string) {
	start := p.Pos
	if !p.mayBeginTitle() {
		return ""
	}
	for n := 0; n < 3 && !p.atDigit() && len(p.run(1)) > 0; n++ {
		p.Word("'s")
		modifiers := p.Words(start, p.Pos)
		if !isPlainTopic(modifiers) && !p.Ahead(func() bool { p.Pos = start; return p.Span("harmless") > len(modifiers) }) || lexicon().Is("major", modifiers...) && !p.Sees("titled") {
			return ""
		}
		if p.Try(func() bool {
			found := false
			if kind, found = p.Value("titled"); !found {
				kind, found = p.Value("topic")
			}
			words := p.Words(start, p.Pos)
			_, isOwner := lexicon().LookupEnding("business", words)
			isLoose := lexicon().Is("loose noun", p.Peek(-1)) && slices.ContainsFunc(modifiers, func(w string) bool { return !isKnownModifier(w) && !isThing(w) && w != "'s" })
			return found && !isLoose && (!isOwner || p.Memory.site.Subject != "") && !p.Sees("titled", "topic") && !p.isGlued() && !asksForMore(words) && !namesWorkings(words)
		}) {
			return kind
		}
	}
	return ""
}

// mayBeginTitle reports whether a noun phrase is due here, and no verb, as one is in "a form that blocks dates".
func (p *parser) mayBeginTitle() bool {
	before := p.Peek(-1)
	isVerbDue := lexicon().Is("relative", before) || slices.Contains([]string{"should", "must", "to", "so", "it", "can", "i", "we", "they", "will", "would"}, before) ||
		p.Memory.last == "subject" && p.Pos == p.clauseEnd
	isNameDue := p.Memory.site.Name == "" && (p.Memory.last == "subject" || p.Memory.last == "head") && before == "," && p.atCapital() && p.raw(1) != p.Peek(1)
	return !isVerbDue && !isNameDue && (!p.Sees("idle") || p.Sees("qualifier")) && !p.Sees("trait")
}

// listedTitle accepts a title that only its place in a list of sections shows to be one: the "plots" of "about us,
// plots and fees". Its noun is a known thing that is no tool, or an unknown plural that names no action. A tool
// that goes by such a plural is in beyond.txt.
func (p *parser) listedTitle(isAnnounced, isCounted bool) string {
	m, start := &p.Memory, p.Pos
	followsSection := slices.Contains(blueprint.SiteKinds, m.last) && p.followsSeparator()
	if p.probes > 0 || p.lost || !m.isUnderWay() || !p.mayBeginTitle() || p.atDigit() {
		return ""
	}
	before := p.Peek(-1)
	isOwn := p.Accept("of the day") || before == "our"
	p.Accept("sorts of")
	words := p.runUntil(3, "what we have", "section word")
	title := capitalised(p.since(start))
	isOwn = p.Accept("what we have") || isOwn && len(words) > 0 && !namesAction(words[len(words)-1]) && !lexicon().Is("data", words[len(words)-1])
	p.Skip("section word")
	if len(words) == 0 || !isPlainTopic(words) || !p.AtPause() && !p.At("please", "too", "etc") || !isOwn && !namesContent(words) {
		return ""
	}
	isFirst := p.sectionFollows() && (m.site.Subject != "" && !lexicon().Is("describes", words...) || before == "with" || !isBusiness(words) && p.raw(start-p.Pos) == words[0])
	if m.last == "subject" && before == "and" && lexicon().Is("describes", words...) {
		return "" // "wedding and portrait"
	}
	isAnnounced = isAnnounced || isCounted || isOwn || m.site.Subject != "" && (before == "our" || lexicon().Is("part adjective", before))
	if !isAnnounced && !followsSection && !isFirst {
		return ""
	}
	return p.sectionTitled(title, words, isCounted)
}

// sectionTitled chooses the kind of section for a title that names none.
func (p *parser) sectionTitled(title string, words []string, isCounted bool) string {
	if verb, isWare := lexicon().LookupEnding("ware", words); isWare {
		return map[string]string{"serve": "menu:", "sell": "catalogue:", "do": "services:"}[verb] + title
	}
	if strings.HasSuffix(title, "gists") || strings.HasSuffix(title, "ians") {
		return "team:" + title
	}
	if isCounted {
		return "catalogue:" + title
	}
	p.Memory.note("\"" + title + "\" was taken for the title of a section of text.")
	return "text:" + title
}

// sectionFollows reports whether the list that goes on from here holds a section of a known name.
func (p *parser) sectionFollows() bool {
	return p.Ahead(func() bool {
		for end := p.Pos + lookahead; p.Pos < end && !p.At(stop); p.Pos++ {
			if p.Ahead(func() bool {
				return p.Separator() && (p.Accept("determiner") || true) && p.Sees("section", "topic", "opens title")
			}) {
				return true
			}
		}
		return false
	})
}

// namesContent reports whether words name things to show.
func namesContent(words []string) bool {
	noun := words[len(words)-1]
	if lexicon().Is("data", noun) && (len(words) > 1 || !lexicon().Is("ware", noun)) || lexicon().Is("style noun", noun) || lexicon().Is("whole style noun", noun) {
		return false
	}
	if trade, found := lexicon().LookupEnding("trade", words); found {
		return trade != "saas" && trade != "app"
	}
	if len(words) > 1 && lexicon().Is("loose noun", noun) {
		return false
	}
	return isThing(noun) || lexicon().Is("ware", noun) ||
		lexicon().Is("section", noun) && len(words) == 1 || lexicon().Is("people", noun) || isPlural(noun) && !namesAction(noun) && !lexicon().Is("major", noun)
}

func isThing(noun string) bool {
	singulars := []string{noun, strings.TrimSuffix(noun, "s"), strings.TrimSuffix(noun, "es"), strings.TrimSuffix(noun, "ies") + "y"}
	return slices.ContainsFunc(singulars, func(w string) bool { return lexicon().Is("thing", w) })
}

// namesWorkings reports whether words are about what the site itself does, or name a tool: "slot holds", "tip splitter".
func namesWorkings(words []string) bool {
	_, isTool := lexicon().LookupEnding("tool", words)
	return isTool && len(words) > 1 || holds("workings", words)
}

// isOrder reports whether an item reads as a verb and its object. "Hide old items" does, and "lock repair" does not.
func isOrder(words []string) bool {
	noun := words[len(words)-1]
	if len(words) < 2 || !lexicon().Is("verb", words[0]) || isKnownModifier(words[0]) || isThing(words[0]) || words[1] == "and" || words[1] == "of" {
		return false
	}
	return len(words) > 2 && !lexicon().Is("ware", noun) && !strings.HasSuffix(noun, "ing") || lexicon().Is("data", noun) || lexicon().Is("section", noun) && !lexicon().Is("ware", noun) || lexicon().Is("people", noun)
}

// namesAction reports whether a plural is made from a verb, as "renewals" and "transfers" are, and so may be a wish.
func namesAction(plural string) bool {
	stem := strings.TrimSuffix(plural, "s")
	endings := strings.Fields("al ment ion ing ance ence up in out off back er or")
	return lexicon().Is("verb", stem) || strings.HasPrefix(stem, "re") || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(stem, ending) })
}

func isKnownModifier(word string) bool {
	return slices.ContainsFunc([]prose.Class{"qualifier", "describes", "trade", "topic", "ware"}, func(c prose.Class) bool { return lexicon().Is(c, word) })
}

// isPlainTopic reports whether words could only name a subject, and no behaviour or source of data.
func isPlainTopic(words []string) bool {
	if lexicon().Is("trade", words...) {
		return !asksForMore(words)
	}
	for i, word := range words {
		if lexicon().Is("active", word) && !lexicon().Is("qualifier", word) && !holds("trade", words[i:min(i+2, len(words))]) {
			return false
		}
		isActive := lexicon().Is("network", word) || lexicon().Is("no", word) || lexicon().Is("denial", word) && word != "zero" || i == 0 && lexicon().Is("verb", word)
		if !isKnownModifier(word) && (isActive || len(word) > len("table") && (strings.HasSuffix(word, "able") || strings.HasSuffix(word, "ible") || strings.HasSuffix(word, "ed"))) {
			return false
		}
	}
	return !asksForMore(words) && !namesWorkings(words) && !holds("layout word", words) && !holds("color", words) && !holds("theme", words)
}
