package synth

import (
	"cmp"
	"fmt"
	"slices"

	"forge/internal/task"
	"forge/synth/internal/baregoal"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/guide"
	"forge/synth/internal/render"
)

// ReadChange reads a goal for existing code, which has these slash-separated paths. Its project has no files.
func ReadChange(in Input, files []string) *Reading {
	request := in.request(nil)
	named := baregoal.TargetOf(request).Stack
	stack := cmp.Or(guide.StackOf(files, request.Goal, named), named, blueprint.Python)
	r := &Reading{request: request, isFilled: true, paths: files, claims: baregoal.Claims(request), Assumptions: []string{}}
	r.blueprint = &blueprint.Blueprint{Kind: blueprint.KindExisting, Stack: stack, Entities: []blueprint.Entity{}}
	// The code may have had types, a README or tests all along, so the checks cannot show that they were added.
	addsTests := r.hasUnmet()
	for i, claim := range r.claims {
		if slices.ContainsFunc(claim.Needs, func(need blueprint.Need) bool {
			return checksOf(need, stack) == nil || need.Kind == blueprint.NeedTests && !addsTests
		}) || !addsTests && !slices.ContainsFunc(claim.Needs, isOutcome) {
			r.claims[i] = blueprint.Claim{Text: claim.Text, Unmet: baregoal.Unwritten}
		}
	}
	return r
}

// isOutcome reports whether a need can be the whole of a change: "make the tests pass", and not "use Python".
func isOutcome(need blueprint.Need) bool {
	return need.Kind == blueprint.NeedPassingTests || need.Kind == blueprint.NeedLinted
}

func checksOf(need blueprint.Need, stack string) []task.Evidence {
	switch {
	case need.Kind == blueprint.NeedTests, need.Kind == blueprint.NeedPassingTests:
		return []task.Evidence{task.CheckPassed(task.Tests)}
	case need.Kind == blueprint.NeedPassingBuild:
		return []task.Evidence{task.CheckPassed(task.Build)}
	case need.Kind == blueprint.NeedLinted:
		return []task.Evidence{task.CheckPassed(task.Lint)}
	case need.Kind == blueprint.NeedTechnology && need.Name == stack:
		return []task.Evidence{task.CheckPassed(task.Syntax)}
	}
	return nil
}

func renderExisting(bp *blueprint.Blueprint) (*render.Project, error) {
	return &render.Project{Evidence: func(need blueprint.Need) ([]task.Evidence, error) {
		if evidence := checksOf(need, bp.Stack); evidence != nil {
			return evidence, nil
		}
		return nil, fmt.Errorf("no check shows its %s", need.Kind)
	}}, nil
}
