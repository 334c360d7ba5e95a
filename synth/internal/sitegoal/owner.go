package sitegoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// owner accepts whose site it is: "for my bakery", "for Jane Doe", "I run a bakery".
func (p *parser) owner() bool {
	m := &p.Memory
	isIntroduction := p.Accept("introduction") || p.Peek(-1) == stop && p.Sees("opening introduction") && lexicon().Is("determiner", p.Peek(1)) && p.Accept("opening introduction") || m.last == "subject" && p.Sees("founding") && p.Word(p.Peek(0))
	if p.At("about") && p.Span("section") > 1 {
		return false
	}
	if !isIntroduction && !m.hasHead && m.last == "" && p.Try(p.openingSubject) {
		return true
	}
	if m.hasHead && m.site.Subject == "" && p.At("my", "our") && lexicon().Is("shows", p.Peek(-1)) && !p.Ahead(p.section) {
		return p.Accept("determiner") && p.subject() && m.site.Trade != "" // "where I can show my jewelry"
	}
	isLate := m.site.Subject+m.site.Name == "" && p.At("for") && (slices.Contains([]string{"my", "our", "a", "an", quoted}, p.Peek(1)) || p.Peek(-1) == ")")
	if m.last == "subject" && m.site.Subject != "" && p.Accept("aimed at") {
		return p.audience()
	}
	if !isIntroduction && (m.last != "head" && m.last != "subject" && m.last != "" && !isLate || !p.Accept("for")) {
		return false
	}
	if name, found := p.atom(quoted); found {
		return p.show(&m.site.Name, name) && p.about("subject")
	}
	if m.last == "subject" && m.site.Subject != "" && !isIntroduction {
		return p.audience()
	}
	return p.subjectOrName(isIntroduction)
}

// subjectOrName accepts "my bakery", "my band Velvet Static" or "Jane Doe".
func (p *parser) subjectOrName(isIntroduction bool) bool {
	m := &p.Memory
	if p.Try(func() bool {
		return !p.atTitledThe() && p.Accept("determiner") && p.subject() && (p.Try(p.nameAfterSubject) || true) && p.atBoundary()
	}) {
		return true
	}
	if p.Try(func() bool {
		return p.Sees("describes") && (!p.atCapital() || p.raw(1) == p.Peek(1) && !lexicon().Is("function word", p.Peek(1))) && p.subject() && p.atBoundary()
	}) {
		return true
	}
	if isIntroduction && m.site.Subject != "" && !p.atCapital() {
		return false // "I run evening classes" gives no name
	}
	if p.Try(func() bool { return p.Accept("business") && p.At(quoted) }) { // `company "Nordholz"`
		return p.about("subject")
	}
	return p.Try(p.bareName) || (p.Sees("trade", "describes") || m.genre == "promo" || m.genre == "shop") && p.subject() && (p.Try(p.nameAfterSubject) || true)
}

// atTitledThe reports whether a name begins here, as "The Anchor" and "the Riverside Chess Club" do.
func (p *parser) atTitledThe() bool {
	return p.raw(0) == "The" || p.Ahead(func() bool {
		start := p.Pos
		if !p.Word("the") {
			return false
		}
		_, found := p.properName()
		return found && p.Pos-start > 2 && p.atBoundary()
	})
}

// openingSubject accepts a business that the goal begins with: "Tattoo studio called Ink. Needs a website".
func (p *parser) openingSubject() bool {
	p.Try(func() bool { // "Ink is a tattoo studio"
		name, found := p.properName()
		return found && p.Word("is", "are") && p.Accept("determiner") && p.show(&p.Memory.site.Name, name)
	})
	if p.At("make", "build", "give") && p.Ahead(func() bool { p.Pos++; return p.openingName() }) {
		return false // the verb of "Make Bramble Bakery a website" is no part of the name
	}
	if p.Try(p.openingName) || p.Try(p.namedPerson) {
		return true
	}
	p.Accept("determiner")
	p.Skip("mood")
	start := p.Pos
	return p.subject() && isBusiness(p.Words(start, p.Pos)) && (p.Try(p.nameAfterSubject) || true) && !p.Sees("site")
}

// openingName accepts a name that tells its trade, and is no mere description in capitals: "Brightwater Kayak Tours".
func (p *parser) openingName() bool {
	start := p.Pos
	name, _ := p.properName()
	words := p.Words(start, p.Pos)
	if len(words) < 2 || lexicon().Is("idle", words[0]) || name == strings.ToUpper(name) || !isBusiness(words) || asksForMore(words) || holds("site", words) || !p.At(stop) && !p.Sees("launching", "idle") && !p.Ahead(p.headWithArticle) ||
		!slices.ContainsFunc(words, func(w string) bool { return !lexicon().Knows(w) }) {
		return false
	}
	p.guessTrade(words)
	return p.show(&p.Memory.site.Name, name) && p.about("subject")
}

// namedPerson accepts "Kenji Mori, illustrator".
func (p *parser) namedPerson() bool {
	start := p.Pos
	name, _ := p.properName()
	if words := p.Words(start, p.Pos); len(words) < 2 || lexicon().Knows(words[0]) || asksForMore(words) || !p.Word(",", "-") {
		return false
	}
	p.Accept("determiner")
	start = p.Pos
	return p.subject() && isBusiness(p.Words(start, p.Pos)) && p.show(&p.Memory.site.Name, name)
}

func isBusiness(words []string) bool { return holds("trade", words) || holds("business", words) }

// audience accepts the end of "an app for dog owners", as part of the subject.
func (p *parser) audience() bool {
	joint := " for "
	if p.Peek(-1) == "of" {
		joint = " of "
	}
	p.Word("my", "our")
	start := p.Pos
	isProper := p.atCapital()
	words := p.run(4)
	if _, isPeople := lexicon().LookupEnding("people", words); len(words) == 0 || asksForMore(words) ||
		!isPeople && !isProper && !isBusiness(words) && (!isPlural(p.Peek(-1)) || !isPlainTopic(words) || isParticiple(words[0]) && !isKnownModifier(words[0])) {
		return false
	}
	if p.Memory.site.Trade == "shop" {
		p.guessTrade(words)
	}
	p.Memory.site.Subject += joint + p.since(start)
	return p.need(blueprint.NeedSiteText, p.since(start))
}

// bareName accepts a name that nothing announces. In lower case it needs some sign of being one.
func (p *parser) bareName() bool {
	start := p.Pos
	p.Word("the")
	_, isProper := p.properName()
	if !isProper || !p.atBoundary() && !p.Sees("trade", "business") {
		p.Pos = start
		p.Word("the")
		p.run(5)
		isProper = false
	}
	name, words := p.since(start), p.Words(start, p.Pos)
	isBusiness := isBusiness(words)
	isName := isProper || slices.Contains(words, "'s") || slices.ContainsFunc(words, func(w string) bool { return lexicon().Is("honorific", w) }) ||
		(len(words) > 1 && isBusiness || p.Memory.genre != "site" && len(words) < 4) && (!isPlural(p.Peek(-1)) || p.Memory.genre == "site") || p.Ahead(func() bool { return p.Word(",", "-", "(") && (p.Word("a", "an") || p.Sees("trade", "describes")) })
	if len(words) == 0 || !isName || lexicon().Is("trade", words...) || !isProper && isGeneric(words) || asksForMore(words) && (!isProper || len(words) == 1 || !isBusiness) || isParticiple(words[0]) && !isBusiness && !isProper {
		return false
	}
	if p.guessTrade(words); isProper {
		name = strings.TrimPrefix(name, "the ")
		p.Try(func() bool { return p.Sees("trade", "business") && p.subject() })
		if strings.HasSuffix(name, "'s") { // "Ann's dental clinic"
			name = p.since(start)
		}
	}
	return p.show(&p.Memory.site.Name, name) && p.about("subject")
}

// isGeneric reports whether words only say what kind of business it is, as "cleaning company" does.
func isGeneric(words []string) bool {
	return !slices.ContainsFunc(words, func(w string) bool { return !isKnownModifier(w) && !lexicon().Is("business", w) })
}

// nameAfterSubject accepts the name in "my band Velvet Static".
func (p *parser) nameAfterSubject() bool {
	start := p.Pos
	isAdjacent := p.followsWord()
	name, found := p.properName()
	if found && strings.HasPrefix(p.raw(0), "«") && p.Word(quoted) { // Пекарня «Колосок»
		name = p.since(start)
	} else if !found && isAdjacent && p.atCoinedName() {
		name, found = p.raw(0), p.Word(p.Peek(0))
	}
	words := p.Words(start, p.Pos)
	if p.Memory.site.Subject+p.Memory.site.Trade == "" {
		p.guessTrade(words)
	}
	return found && (!asksForMore(words) || len(words) > 1 && isBusiness(words) && !asksForMore(words[1:]) || isAdjacent && len(words) > 1 && !asksForMore(words[len(words)-1:])) && p.show(&p.Memory.site.Name, name)
}

// atCoinedName reports whether a word in lower case can only be a name, as in "my app pocketpond".
func (p *parser) atCoinedName() bool {
	word := p.Peek(0)
	return lexicon().Is("takes a name", p.Peek(-1)) && p.atWord() && !lexicon().Knows(word) && !isParticiple(word) && !isPlural(word) && !isAdjective(word) &&
		!lexicon().Is("occupation ending", lastLetters(word)) && slices.Contains([]string{stop, ",", ":", "with"}, p.Peek(1))
}

// apposition accepts a subject beside a name, as in "Jane Doe, a photographer", or a name beside a subject.
func (p *parser) apposition() bool {
	m := &p.Memory
	if m.hasHead && m.site.Subject == "" && p.Peek(-1) == stop && p.Try(func() bool { return p.openingSubject() && (p.AtPause() || p.Sees("based in") || p.At("in")) }) {
		return true // "Name: Lena. Graphic designer."
	}
	if m.hasHead && m.site.Name == "" && p.Peek(-1) == stop && p.Try(p.openingName) {
		return true // "Gym site. Ironside Fitness."
	}
	if m.last != "subject" && m.last != "head" && (m.last != "" || m.hasHead) {
		return false
	}
	if name, found := p.atom(quoted); found {
		return p.show(&m.site.Name, name) && p.about("subject")
	}
	if !slices.Contains([]string{",", "-", "(", ":"}, p.Peek(-1)) || m.last == "" {
		return false
	}
	if m.site.Name == "" && p.Try(func() bool {
		return (!p.Sees("determiner") || p.raw(0) == "The") && p.nameAfterSubject() && p.atBoundary() && !p.At(":")
	}) {
		return true
	}
	start := p.Pos
	mayBeOccupation := p.Accept("determiner") && m.site.Subject == "" // after a subject, "a tip splitter" is a wish
	if m.site.Name == "" && (m.site.Subject != "" || !p.Sees("trade") || p.Sees("section", "topic")) || !p.subject() {
		return false
	}
	words := p.Words(start, p.Pos)
	return isBusiness(words) || mayBeOccupation && !namesWorkings(words) && lexicon().Is("occupation ending", lastLetters(words[len(words)-1]))
}

func lastLetters(word string) string { return word[max(0, len(word)-3):] }

// place accepts "in Lisbon" and "based in austin, tx" after the words for the business.
func (p *parser) place() bool {
	m := &p.Memory
	if !p.leadToPlace() {
		return false
	}
	start := p.Pos
	if p.Accept("scenery") {
		return p.show(&m.site.Place, p.since(start)) && p.about("subject")
	}
	if _, isScholar := lexicon().LookupEnding("scholar", strings.Fields(strings.ToLower(m.site.Subject))); isScholar && !p.atCapital() {
		words := p.run(3) // "a student in linguistics"
		m.site.Subject += " " + p.Peek(start-p.Pos-1) + " " + p.since(start)
		return len(words) > 0 && !asksForMore(words) && p.need(blueprint.NeedSiteText, p.since(start))
	}
	if m.last == "head" && m.site.Subject+m.site.Name == "" || asksForMore(p.Words(start-1, start+2)) {
		return false // "a portfolio in Futura", "a cafe in French"
	}
	p.Word("the")
	p.Accept("part of town")
	if length, _ := p.closedClause(); length > 0 && !p.atCapital() || p.atDigit() || p.Sees("month") && p.Peek(1) == stop {
		return false
	}
	if _, isProper := p.properName(); !isProper && (p.Peek(-1) == "the" && m.site.Date == "" || !p.townInLowerCase()) {
		return false
	}
	p.Accept("region")
	p.Try(func() bool { return p.widerPlace(start) })
	if m.site.Place != "" && !strings.EqualFold(m.site.Place, p.since(start)) {
		m.site.Place += " · " + p.since(start)
	} else {
		m.site.Place = p.since(start)
	}
	return !asksForMore(p.Words(start, p.Pos)) && p.need(blueprint.NeedSiteText, p.since(start)) && p.about("subject")
}

func (p *parser) leadToPlace() bool {
	return p.Try(func() bool { return p.Accept("serving") && p.servesArea() }) || p.Accept("based in") ||
		(p.Memory.last == "subject" || p.Memory.last == "head") && (p.Word("in", "at", "near", "off", "outside") || p.Sees("scenery"))
}

// widerPlace accepts the end of "Austin, TX".
func (p *parser) widerPlace(start int) bool {
	length := 0
	p.Ahead(func() bool { p.Pos++; length, _ = p.closedClause(); return true })
	return p.Word(",") && length == 0 && !p.Sees("idle") && (p.atCapital() || len(p.Peek(0)) == 2) && len(p.run(2)) > 0 && !asksForMore(p.Words(start, p.Pos)) && p.atBoundary()
}

// servesArea reports whether what is served, after the verb, is a town and no dish.
func (p *parser) servesArea() bool {
	isTown := p.atCapital() && !p.Sees("describes", "ware") || p.At("the") || p.Sees("part of town") && !p.Sees("describes")
	return lexicon().Is("serving", p.Peek(-1)) && isTown
}

func (p *parser) townInLowerCase() bool {
	words := p.runUntil(3, "opening", "contact word", "offering", "doing")
	return len(words) > 0 && !holds("style word", words)
}
