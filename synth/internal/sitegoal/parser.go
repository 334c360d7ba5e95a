package sitegoal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

const stop, lookahead = prose.Stop, prose.Lookahead

// memory is what is undone when a rule fails. Its slices are appended to or cloned, never changed in place.
type memory struct {
	site blueprint.Site
	// needs are those of the present clause.
	needs       []blueprint.Need
	assumptions []string
	// refused lists the titles of sections, and the "cart", that the caller does not want.
	refused []string
	// implied lists the sections that a fact or the kind of site brought in, and that nobody named.
	implied []string
	// last is what the clause before was about, in this sentence: "head", "subject", "fact", a part of the frame or a
	// kind of section. Focus is the title of the section last spoken of.
	last, focus string
	// genre is what the word for the site says of it: "promo", "personal", "shop", "teaser" or "site".
	genre string
	// pages is how many the caller wants: 0 if that is not said, and several if no number is.
	pages                      int
	hasHead, hasNothingImplied bool
	// isSubjectGuessed says that unknown words before "website" were taken for the business.
	isSubjectGuessed bool
	// isPurpose is set from "so that visitors can" to the end of its sentence.
	isPurpose bool
}

const several = -1

// maxProbes bounds how many clauses a rule looks ahead. Each one multiplies the time.
const maxProbes = 2

type parser struct {
	prose.Cursor[memory]
	claims []blueprint.Claim
	// bulleted has the lines that were items of a list, without their marks.
	bulleted map[string]bool
	// lost is set from words that were not understood to the end of their sentence.
	lost bool
	// probes counts the rules that are asking whether a clause begins here; that clause then reads no list itself.
	probes         int
	wantsOtherKind bool
	// clauseEnd is where the last clause ended.
	clauseEnd int
	// opening is set once the owner speaks of the business, in this sentence.
	opening *opening
	// sentence is where the present one began.
	sentence opening
}

var bullet = regexp.MustCompile(`^\s*([-*+•◦▪‣·●]|\d+[.)])`)

// read adds what a text says to what the parser has gathered.
func (p *parser) read(text string) {
	gathered := p.Memory
	p.Cursor = prose.NewCursor[memory](lexicon(), text)
	p.Tokens, p.Memory, p.bulleted = respell(p.Text, fuse(p.Text, p.Tokens)), gathered, map[string]bool{}
	for line := range strings.Lines(text) {
		if bullet.MatchString(line) {
			p.bulleted[lexicon().OneLine(line)] = true
		}
	}
	for p.opening, p.clauseEnd = nil, 0; !p.Done(); {
		if p.At(stop) {
			p.lost, p.opening, p.Memory.last, p.Memory.isPurpose = false, nil, "", false
		}
		if p.Peek(-1) == stop {
			p.sentence = opening{p.Pos, len(p.claims), p.Memory}
		}
		if p.noteStatement(); !p.step() {
			p.giveUp()
		}
	}
}

// step reads on in the first way that fits, and reports whether any did.
func (p *parser) step() bool {
	return p.punctuation() || p.signature() || p.clause() || p.idle() || p.glue() || p.openers() || p.statement() || p.background()
}

func (p *parser) punctuation() bool { return p.Word(stop, ",", "(", ")", ":", "-", "/", "?") }

func (p *parser) idle() bool {
	return p.Span("beyond") <= p.Span("idle") && p.Accept("idle") || p.Accept("determiner")
}

// glue accepts words that only join a sentence. A verb straight after a section makes that its subject, as in
// "teachers provide the news", and is no glue.
func (p *parser) glue() bool {
	hasSubject := slices.Contains(blueprint.SiteKinds, p.Memory.last) && p.Pos == p.clauseEnd
	return !p.lost && (!hasSubject || p.Sees("closing")) && p.Accept("glue")
}

// closedRules take no free text, unless a word of the vocabulary announces it.
func (p *parser) closedRules() []func() bool {
	return []func() bool{p.heading, p.negation, p.trait, p.style, p.frame, p.cart, p.social, p.section, p.purpose, p.contactFact, p.hours, p.address, p.labelled, p.labelAfter, p.button, p.featured, p.each, p.remark}
}

func (p *parser) rules() []func() bool {
	if p.lost && p.Memory.last != "head" {
		return append(p.closedRules(), p.head)
	}
	if m := &p.Memory; m.last == "subject" && m.site.Name == "" && p.Peek(-1) == "," && p.atCapital() && p.Ahead(func() bool {
		_, isNumber := p.Number()
		return isNumber && p.atCapital()
	}) {
		return []func() bool{p.apposition} // "my cafe, Two Spoons" counts nothing
	}
	return slices.Concat([]func() bool{p.sellingPoint, p.date}, p.closedRules(),
		[]func() bool{p.head, p.owner, p.apposition, p.founded, p.descriptor, p.place, p.offer, p.summary, p.rate, p.looseItems, p.wares})
}

// longest returns the rule that reads furthest from here, to where a clause may end. Among equals the first wins.
func (p *parser) longest(rules []func() bool) (best func() bool, end int) {
	end = p.Pos
	for _, rule := range rules {
		p.Ahead(func() bool {
			if rule() && p.Pos > end && p.atBoundary() {
				best, end = rule, p.Pos
			}
			return true
		})
	}
	if end-p.Pos < max(p.Span("idle"), p.Span("beyond")) {
		return nil, p.Pos
	}
	return best, end
}

func (p *parser) clause() bool {
	rule, _ := p.longest(p.rules())
	if rule == nil {
		return false
	}
	start := p.Pos
	p.Memory.needs = nil
	if rule(); len(p.Memory.needs) > 0 {
		p.claims = append(p.claims, blueprint.Claim{Text: p.claimText(start), Needs: slices.Clone(p.Memory.needs)})
	}
	if p.clauseEnd = p.Pos; p.Memory.last == "head" {
		p.opening = nil
	}
	return true
}

func (p *parser) claimText(start int) string {
	return strings.TrimRight(strings.Join(strings.Fields(p.since(start)), " "), ".,;: ")
}

func (p *parser) atBoundary() bool {
	switch {
	case p.isGlued():
		return false
	case p.AtPause(), p.Peek(-1) == stop, p.Peek(-1) == ":", p.Peek(-1) == "=", p.Peek(-1) == "-", p.At("?", quoted, email, phone, link), p.Sees("idle", "glue", "boundary", "no", "called", "so that"), p.Ahead(p.visitorsCan):
		return true
	case p.Memory.last == "only", p.At("only") && p.Peek(1) == stop && lexicon().Is("major", p.Peek(-1)), p.Memory.last == "head" && p.Sees("for"):
		return true
	case slices.Contains([]string{"head", "subject", "fact"}, p.Memory.last):
		return p.Ahead(p.headWithArticle) || p.Sees("contact word", "opening", "relative", "offering", "doing", "since", "prominently", "selling point", "aimed at", "launching", "founding", "scenery", "it is called")
	}
	return slices.Contains(blueprint.SiteKinds, p.Memory.last) && p.Sees("major") || p.Memory.last == "hero" && p.Sees("major")
}

// closedClause returns the length of the clause of closedRules that begins here, and what it is about.
func (p *parser) closedClause() (length int, about string) {
	if p.probes == maxProbes {
		return 0, ""
	}
	p.probes++
	defer func() { p.probes-- }()
	p.Ahead(func() bool {
		p.Memory.last = ""
		rule, end := p.longest(p.closedRules())
		if length = end - p.Pos; rule != nil && rule() {
			about = p.Memory.last
		}
		return true
	})
	return length, about
}

// giveUp makes an unmet claim of the words up to the next clause that stands on its own.
func (p *parser) giveUp() {
	start := p.Pos
	for start > p.clauseEnd && (lexicon().Is("determiner", p.Tokens[start-1].Word) || lexicon().Is("glue", p.Tokens[start-1].Word)) {
		start--
	}
	p.lost, p.Memory.last = true, ""
	for depth := 0; ; {
		if p.At("(") {
			depth++
		} else if p.At(")") {
			depth--
		}
		p.Pos += max(1, p.Span("beyond"))
		if p.At(stop) || depth <= 0 && (p.At(")") || p.resumes()) {
			break
		}
	}
	words := p.Words(start, p.Pos)
	_, isOther := lexicon().LookupWithin("other kind", words)
	p.wantsOtherKind = p.wantsOtherKind || isOther
	reason, _ := lexicon().LookupWithin("beyond", words)
	p.claims = append(p.claims, blueprint.Claim{Text: cmp.Or(p.claimText(start), p.since(start)), Unmet: cmp.Or(reason, "these words name no section, fact or style that is known")})
}

func (p *parser) resumes() bool {
	return p.Ahead(func() bool {
		if !p.Separator() && !p.Word("with") {
			return p.head() && p.atBoundary()
		}
		p.Skip("idle")
		length, _ := p.closedClause()
		return length > 0
	})
}

// need adds to what the present clause depends on. It returns true, to stand in a chain of conditions.
func (p *parser) need(kind blueprint.NeedKind, name string) bool {
	p.Memory.needs = append(p.Memory.needs, blueprint.Need{Kind: kind, Name: name})
	return true
}

// note records a choice that a rule made, once.
func (m *memory) note(assumption string) {
	if assumption != "" && !slices.Contains(m.assumptions, assumption) {
		m.assumptions = append(m.assumptions, assumption)
	}
}

// settle gives a setting its value, unless it has another.
func settle(setting *string, value string) bool {
	if value == "" || *setting != "" && !strings.EqualFold(*setting, value) {
		return false
	}
	*setting = value
	return true
}

// show settles a text that the site must then show.
func (p *parser) show(setting *string, text string) bool {
	return settle(setting, text) && p.need(blueprint.NeedSiteText, text)
}

// about records what the present clause is about. It returns true, to stand in a chain of conditions.
func (p *parser) about(what string) bool {
	p.Memory.last = what
	return true
}
