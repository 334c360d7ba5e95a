package synth

import (
	"encoding/json"
	"slices"
	"strings"

	"forge/synth/internal/baregoal"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
	"forge/synth/internal/outline"
)

// choice is what the readers leave open.
type choice struct {
	outline.Question
	target baregoal.Target
	// claims are those of an outline with entities.
	claims []blueprint.Claim
	// isSettled is set if no outline can change anything.
	isSettled bool
}

// Question asks a model for the outline that Filled takes. It is not needed if Forge can tell as much by itself.
func (r *Reading) Question() (prompt string, schema json.RawMessage, isNeeded bool) {
	c := r.choice()
	if c.isSettled || len(c.Kinds) == 1 && (blueprint.IsBare(c.Kinds[0]) || c.target.IsStateless || hasRecords(c.Base) && r.lacksOnlyRules()) {
		return "", nil, false
	}
	prompt, schema = c.Ask()
	return prompt, schema, true
}

// isMisread reports whether the goal is about something other than what a reader made of it: a function, a game or a
// calculator that was taken for records, or arithmetic for a script over data.
func (r *Reading) isMisread() bool {
	if r.blueprint == nil || r.request.Spec != nil {
		return false
	}
	t := baregoal.TargetOf(r.request)
	if r.blueprint.Kind == blueprint.KindScript {
		return t.IsSurelyCode || t.NamesSeries
	}
	return t.IsSurelyCode || t.Computes && r.blueprint.Kind != blueprint.KindSite && (t.IsBrowserGame || slices.ContainsFunc(t.Kinds, blueprint.IsBare))
}

func (r *Reading) choice() choice {
	request := r.request
	c := choice{target: baregoal.TargetOf(request), claims: r.claims}
	c.Goal, c.Requirements, c.Kinds, c.Base = request.Goal, request.Requirements, c.target.Kinds, r.blueprint
	isLibrary := slices.Equal(c.Kinds, []string{blueprint.KindLibrary})
	switch bp := r.blueprint; {
	case r.isFilled || bp != nil && (request.Spec != nil || !r.hasUnmet()):
		c.isSettled = true
	case request.Spec != nil: // the goal was refused, and the spec still decides the entities
		c.isSettled, c.Base, c.claims = true, nil, baregoal.Claims(request)
	case bp == nil || isLibrary && !hasRecords(bp):
		c.Base, c.claims = nil, baregoal.Claims(request)
	case bp.Kind == blueprint.KindScript || bp.Kind == blueprint.KindSite:
		c.isSettled = true
	default:
		c.Kinds = r.kindsBeside(c.target)
	}
	c.AllowsLogin = c.target.NamesLogin && !hasRecords(c.Base)
	for i, claim := range c.claims {
		if isCoverable(claim, c.AllowsLogin) {
			c.Clauses = append(c.Clauses, outline.Clause{Number: i + 1, Text: strings.Join(strings.Fields(claim.Text), " ")})
		}
	}
	return c
}

// kindsBeside returns the kind that was read and, if that may be a mistake, the bare kinds that the goal allows.
func (r *Reading) kindsBeside(t baregoal.Target) []string {
	read := []string{r.blueprint.Kind}
	others := slices.DeleteFunc(slices.Clone(t.Kinds), func(kind string) bool { return !blueprint.IsBare(kind) })
	switch {
	case !hasRecords(r.blueprint):
		return slices.Concat(others, read)
	case slices.Equal(t.Kinds, []string{blueprint.KindLibrary}), !r.needs(blueprint.NeedField) && !r.lacksOnlyRules():
		return slices.Concat(read, others)
	}
	return read
}

func hasRecords(bp *blueprint.Blueprint) bool {
	return bp != nil && slices.ContainsFunc(bp.Entities, func(e blueprint.Entity) bool { return !bp.IsAccount(&e) })
}

// needs reports whether a clause that was understood has a need of any of the kinds.
func (r *Reading) needs(kinds ...blueprint.NeedKind) bool {
	return slices.ContainsFunc(r.claims, func(c blueprint.Claim) bool {
		return slices.ContainsFunc(c.Needs, func(need blueprint.Need) bool { return slices.Contains(kinds, need.Kind) })
	})
}

func (r *Reading) hasUnmet() bool {
	return slices.ContainsFunc(r.claims, func(c blueprint.Claim) bool { return c.Unmet != "" })
}

func (r *Reading) lacksOnlyRules() bool {
	return !slices.ContainsFunc(r.claims, func(c blueprint.Claim) bool {
		return c.Unmet != "" && !baregoal.IsRule(c.Text) && baregoal.Obstacle(c.Text, r.blueprint, true) == ""
	})
}

// isCoverable reports whether a claim is unmet, and entities and fields could be all that it asks for.
func isCoverable(c blueprint.Claim, hasLogin bool) bool {
	words := baregoal.Words(c.Text, hasLogin)
	// A reader that knows what a clause asks for, and cannot build it, says that it takes a model.
	isRefused := strings.Contains(c.Unmet, "model") && len(words) == len(baregoal.Words(c.Text, false))
	return c.Unmet != "" && !isRefused && !baregoal.IsRule(c.Text) && !goal.AsksForBehaviour(words)
}
