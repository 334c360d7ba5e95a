// Package sitegoal reads a goal for a static site into a blueprint and a list of claims, with no model.
//
// Rules accept phrases of the vocabulary, and free text only in slots: a name, a subject, a place, an item. A slot
// refuses words that ask for something, so that a wish ends up unmet and never as content.
package sitegoal

import (
	"embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

var lexicon = sync.OnceValue(func() *prose.Lexicon { return prose.NewLexicon(vocabularyFiles) })

// Read accounts for every word of a request for a static site, and gives no claims for any other.
func Read(in blueprint.Request) blueprint.Reading {
	if in.Spec != nil {
		return blueprint.Reading{}
	}
	p := &parser{}
	if p.read(in.Goal); !p.Memory.hasHead && !p.describesSite() {
		return blueprint.Reading{}
	}
	for _, requirement := range in.Requirements {
		p.read(requirement)
	}
	if p.wantsOtherKind || p.isUnanchored() {
		return blueprint.Reading{}
	}
	if in.Stack != "" {
		p.claims = append(p.claims, blueprint.Claim{Text: "stack " + in.Stack, Unmet: "a static site is HTML, CSS and JavaScript, and has no stack"})
	}
	m := &p.Memory
	m.complete()
	if err := m.site.Validate(); err != nil {
		return blueprint.Reading{Claims: []blueprint.Claim{{Text: lexicon().OneLine(in.Goal), Unmet: "the site cannot be built as described: " + err.Error()}}}
	}
	if fault := cartFault(m.site); fault != "" {
		m.site.Cart = false
		for i, claim := range p.claims {
			if slices.Contains(claim.Needs, blueprint.Need{Kind: blueprint.NeedSitePart, Name: "cart"}) {
				p.claims[i] = blueprint.Claim{Text: claim.Text, Unmet: fault}
			}
		}
	}
	m.assume()
	site := m.site
	return blueprint.Reading{Blueprint: &blueprint.Blueprint{Title: site.Name, Kind: blueprint.KindSite, Entities: []blueprint.Entity{}, Site: &site}, Claims: p.claims, Assumptions: m.assumptions}
}

// describesSite reports whether a goal with no word for a site still has a business, and parts that only sites have:
// "Tattoo studio with a gallery and an FAQ". It takes two such parts, or one in a goal that was understood whole.
func (p *parser) describesSite() bool {
	signs, isWhole := 0, true
	for _, claim := range p.claims {
		if isWhole = isWhole && claim.Unmet == ""; claim.Unmet == "" && holds("only on sites", strings.FieldsFunc(strings.ToLower(claim.Text), func(r rune) bool { return !unicode.IsLetter(r) })) {
			signs++
		}
	}
	return p.Memory.site.Subject != "" && p.Memory.site.Trade != "app" && p.Memory.site.Trade != "saas" && (signs > 1 || signs == 1 && isWhole)
}

// isUnanchored reports whether only the word "website" suggests a static site, and the rest may describe an
// application: "a website for splitting bills", "a site for my expenses".
func (p *parser) isUnanchored() bool {
	m := &p.Memory
	if m.genre != "site" || m.site.Name != "" || len(m.site.Sections) > 0 || isBusiness(strings.Fields(strings.ToLower(m.site.Subject))) || m.site.Trade != "" {
		return false
	}
	return m.site.Subject != "" || slices.ContainsFunc(p.claims, func(c blueprint.Claim) bool { return c.Unmet != "" })
}
