package sitegoal

import (
	"slices"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
)

// describesSite reports whether a goal with no word for a site still has a business, and parts that only sites have:
// "Tattoo studio with a gallery and an FAQ". It takes two such parts, or one beside a cart or in a goal that was understood whole.
// With a hero among them, any business will do, or none.
func (p *parser) describesSite() bool {
	site, signs := &p.Memory.site, p.signs()
	subject := strings.Fields(strings.ToLower(site.Subject))
	_, isProgram := lexicon().LookupEnding("program", subject)
	if signs > 1 && !p.hasUnmet() && !holds("other kind", subject) && slices.ContainsFunc(p.claims, namesFrame) {
		return true
	}
	return site.Trade != "" && !isProgram && site.Trade != "app" && site.Trade != "saas" && (signs > 1 || signs == 1 && (site.Cart || !p.hasUnmet()))
}

func namesFrame(claim blueprint.Claim) bool {
	return slices.Contains(claim.Needs, blueprint.Need{Kind: blueprint.NeedSitePart, Name: "hero"})
}

// signs counts the clauses that name a part which only sites have, or give its prices.
func (p *parser) signs() (count int) {
	for _, claim := range p.claims {
		isPart := slices.ContainsFunc(claim.Needs, func(need blueprint.Need) bool { return need.Kind == blueprint.NeedSitePart })
		isPriced := strings.ContainsFunc(claim.Text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
		words := strings.FieldsFunc(strings.ToLower(claim.Text), func(r rune) bool { return !unicode.IsLetter(r) })
		if isPart && (isPriced || holds("only on sites", words)) {
			count++
		}
	}
	return count
}

func (p *parser) hasUnmet() bool {
	return slices.ContainsFunc(p.claims, func(c blueprint.Claim) bool { return c.Unmet != "" })
}

// isUnanchored reports whether only the word "website" suggests a static site, and the rest may describe an
// application: "a website for splitting bills", "a site for my expenses".
func (p *parser) isUnanchored() bool {
	m := &p.Memory
	if m.isSubjectGuessed && m.genre == "site" {
		return p.signs() == 0 && !m.hasKind("about", "hours", "location", "contact", "request", "services")
	}
	if m.genre != "site" || m.site.Name != "" || len(m.site.Sections) > 0 || isBusiness(strings.Fields(strings.ToLower(m.site.Subject))) || m.site.Trade != "" {
		return false
	}
	return m.site.Subject != "" || p.hasUnmet()
}
