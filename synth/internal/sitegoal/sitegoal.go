// Package sitegoal reads a goal for a static site into a blueprint and a list of claims, with no model.
//
// Rules accept phrases of the vocabulary, and free text only in slots: a name, a subject, a place, an item. A slot
// refuses words that ask for something, so that a wish ends up unmet and never as content.
package sitegoal

import (
	"embed"
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/brief"
	"forge/synth/internal/prose"
)

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

var lexicon = brief.Value(func() *prose.Lexicon { return prose.NewLexicon(vocabularyFiles) })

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
