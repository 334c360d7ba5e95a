// Package goal reads a goal written in English into a blueprint and a list of claims, with no model.
//
// Reading has two passes. The parser cuts the text into clauses, each of which is a list of steps or else words that it
// did not understand. The steps then run against one model, phase by phase, so that the order of sentences does not
// matter. All the words that the parser knows are in the vocabulary folder.
package goal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

func (m *model) read(in blueprint.Request) blueprint.Reading {
	clauses := m.parse(in)
	m.run(clauses)

	m.refuseEmptyText()
	built := m.blueprint()
	m.settleTarget(built, in.Stack)
	refusal := m.refusal(clauses)
	if refusal == "" && built.Kind == blueprint.KindCLI {
		refusal = m.settleCLI(built)
	}
	if err := built.Validate(); refusal == "" && err != nil {
		refusal = "the entities cannot be built as described: " + err.Error()
	}
	if refusal != "" {
		return blueprint.Reading{Claims: refused(in.Goal, clauses, refusal)}
	}
	m.assumeDefaults(clauses)
	return blueprint.Reading{Blueprint: built, Claims: claimsOf(clauses), Assumptions: m.assumptions}
}

// parse cuts the goal and its requirements into clauses. Each requirement goes on from where the goal ended.
func (m *model) parse(in blueprint.Request) (clauses []*clause) {
	var parsers []*parser
	var words noun
	var tokens []prose.Token
	for _, text := range append([]string{in.Goal}, in.Requirements...) {
		p := newParser(text, m.earlier)
		m.title = cmp.Or(m.title, p.wording.title)
		tokens = append(tokens, p.Tokens...)
		parsers, words = append(parsers, p), append(words, p.Words(0, len(p.Tokens))...)
	}
	m.short = shortNames(tokens)
	isCLI := words.holds("cli")
	m.access.isCommunal = words.holds("communal")
	m.mentionsUsers = words.holds("other people")
	var focus []*subject
	for i, p := range parsers {
		if p.parse(focus, isCLI); i == 0 || len(focus) == 0 {
			focus = p.Memory.focus
		}
		if i > 0 && len(p.clauses) == 1 {
			p.clauses[0].text = oneLine(in.Requirements[i-1])
		}
		clauses = append(clauses, p.clauses...)
		if m.hasFields = m.hasFields || p.hasFields; p.antecedent != nil {
			m.antecedent = p.antecedent
		}
		for _, sentence := range p.assumptions {
			m.assume("%s", sentence)
		}
	}
	return clauses
}

// stray is an item of a list that cannot be built, though the others can.
type stray struct {
	// text is the item, and listed is the same with the separator before it.
	text, listed, fault string
}

// split gives each stray item a claim of its own, if nothing else in the clause is at fault.
func (c *clause) split() (claims []blueprint.Claim, ok bool) {
	text, faults := c.text, slices.Clone(c.faults)
	for _, s := range c.strays {
		claim := blueprint.Claim{Text: s.text, Unmet: s.fault}
		faults = slices.DeleteFunc(faults, func(fault string) bool { return fault == s.fault })
		if slices.ContainsFunc(claims, func(other blueprint.Claim) bool { return other.Text == s.text }) {
			continue
		}
		if strings.Count(text, s.listed) != 1 {
			return nil, false
		}
		text, claims = strings.Replace(text, s.listed, " …", 1), append(claims, claim)
	}
	rest := blueprint.Claim{Text: strings.Join(strings.Fields(text), " "), Needs: c.needs}
	return append([]blueprint.Claim{rest}, claims...), len(faults) == 0 && len(claims) > 0 && len(c.needs) > 0 && strings.Trim(text, " …") != ""
}

// claimsOf gives a claim for each clause that asks for something.
func claimsOf(clauses []*clause) []blueprint.Claim {
	var claims []blueprint.Claim
	for _, c := range clauses {
		switch parts, isSplit := c.split(); {
		case isSplit:
			claims = append(claims, parts...)
		case len(c.faults) > 0:
			claims = append(claims, blueprint.Claim{Text: c.text, Unmet: c.reason()})
		case len(c.needs) > 0:
			claims = append(claims, blueprint.Claim{Text: c.text, Needs: c.needs})
		}
	}
	return claims
}

// refused makes every clause an unmet claim. There is at least one, and at least one gives the refusal.
func refused(goal string, clauses []*clause, refusal string) []blueprint.Claim {
	claims := claimsOf(clauses)
	for i, claim := range claims {
		claims[i] = blueprint.Claim{Text: claim.Text, Unmet: cmp.Or(claim.Unmet, refusal)}
	}
	if len(claims) == 0 {
		return []blueprint.Claim{{Text: oneLine(goal), Unmet: refusal}}
	}
	if !slices.ContainsFunc(claims, func(c blueprint.Claim) bool { return c.Unmet == refusal }) {
		claims[0].Unmet += "; " + refusal
	}
	return claims
}
