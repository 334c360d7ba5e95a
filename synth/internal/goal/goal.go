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

// Read accounts for every word of the input. The blueprint that it returns is valid, or nil.
func Read(in blueprint.Request) blueprint.Reading {
	all := prose.NewCursor[memory](lexicon(), in.Goal+"\n"+strings.Join(in.Requirements, "\n"))
	isCLI := noun(all.Words(0, len(all.Tokens))).holds("cli")
	clauses, focus := parse(in.Goal, nil, isCLI)
	for _, requirement := range in.Requirements {
		more, _ := parse(requirement, focus, isCLI)
		if len(more) == 1 {
			more[0].text = oneLine(requirement)
		}
		clauses = append(clauses, more...)
	}
	m := newModel(in.Spec)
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

// claimsOf gives a claim for each clause that asks for something.
func claimsOf(clauses []*clause) []blueprint.Claim {
	var claims []blueprint.Claim
	for _, c := range clauses {
		switch {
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
