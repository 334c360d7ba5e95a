package synth

import (
	"slices"

	"forge/internal/task"
	"forge/synth/internal/baregoal"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
	"forge/synth/internal/guide"
)

// Guide tells a model how a project is laid out, and how its tests are written.
type Guide struct {
	// TestFile is a pattern with one %d, for the test of a clause. Its base name holds "clause" and the number.
	TestFile string
	// Notes are a few short lines: the language, where code goes, how it is run, and the rule for types.
	Notes string
	// Example is a tiny test file for this project, about something other than the goal. In a bare project it tests code
	// that is not there.
	Example string
	// Source is the file in which the code most likely goes.
	Source string
	// Shown are the files worth showing first, the most useful first.
	Shown []string
	// Adjustable are the files of sample rows, which a new rule may make invalid.
	Adjustable []string
}

// guide adds to a project what a model needs to finish it.
func (r *Reading) guide(p *Project) error {
	var g guide.Guide
	var err error
	if p.Kind == blueprint.KindExisting {
		g, err = guide.OfExisting(r.paths, r.request.Goal, p.Stack)
	} else {
		g, err = guide.Of(r.blueprint, p.Files)
	}
	if p.Guide = Guide(g); err != nil {
		return err
	}
	r.sortUnmet(p)
	if r.before != nil {
		before, err := renderers[target{p.Kind, p.Stack}](r.before)
		if err != nil {
			return err
		}
		p.Before = before.Files
	}
	return nil
}

// sortUnmet finds the unmet entries that no test may prove, and those that the outline has met.
func (r *Reading) sortUnmet(p *Project) {
	if !slices.ContainsFunc(p.Ledger, func(e task.Entry) bool { return e.Status == task.EntryUnmet }) {
		return
	}
	isNamed := baregoal.TargetOf(r.request).Stack != "" || p.Kind == blueprint.KindExisting
	for i, claim := range r.claims {
		entry := &p.Ledger[i]
		if entry.Status != task.EntryUnmet {
			continue
		}
		obstacle := baregoal.Obstacle(claim.Text, r.blueprint, isNamed)
		if obstacle != "" && claim.Unmet == baregoal.Unwritten {
			entry.Reason = obstacle
		}
		// A test of behaviour would pass whatever the project is made with, and one of a site could only search its text.
		isOfMaking := goal.RefusesStack(claim.Unmet) || claim.Unmet == "" && !slices.ContainsFunc(claim.Needs, isBehaviour)
		if obstacle != "" || isOfMaking || p.Kind == blueprint.KindSite {
			p.Impossible = append(p.Impossible, i)
		} else if slices.Contains(r.covered, i) {
			p.Covered = append(p.Covered, i)
		}
	}
}

// isBehaviour reports whether a need is about what the project does, and not about what it is.
func isBehaviour(need blueprint.Need) bool {
	return !slices.Contains([]blueprint.NeedKind{
		blueprint.NeedTechnology, blueprint.NeedService, blueprint.NeedPages, blueprint.NeedCLI, blueprint.NeedLibrary, blueprint.NeedModule,
		blueprint.NeedTests, blueprint.NeedReadme, blueprint.NeedTyped, blueprint.NeedLinted, blueprint.NeedPinned, blueprint.NeedDocker,
	}, need.Kind)
}
