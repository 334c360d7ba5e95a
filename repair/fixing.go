package repair

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/repair/internal/rewrite"
)

// maxRounds bounds how often the fixers look again at what they have brought to light, within one patch.
const maxRounds = 8

var goImportFault = regexp.MustCompile(`undefined: [a-z]|imported (as \S+ )?and not used`)

// fixing is the fixers' work on one patch.
type fixing struct {
	// mayChange is asked about sources. banned holds the names of fixers to leave out.
	mayChange func(name string) bool
	banned    map[string]bool
	testsFail bool
	// isWorthRunning, unless nil, is asked before the draft's tests are run for the faults that only they show.
	isWorthRunning func() bool

	used  []fixer
	notes []string
}

// fix changes the draft for as long as a fixer has an answer to a fault.
func (b *bench) fix(ctx context.Context, f *fixing, report task.Report) error {
	isWhole := true
	for range maxRounds {
		isChanged, err := b.fixOnce(ctx, f, ofTheCode(faultsOf(report)))
		switch {
		case err != nil:
		case isChanged:
			report, err = b.glance(ctx)
		case isWhole || f.isWorthRunning == nil || !f.isWorthRunning():
			return nil
		default:
			var seen Observation
			seen, err = b.observe(ctx)
			report = seen.Report
		}
		if isWhole = !isChanged; err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) fixOnce(ctx context.Context, f *fixing, faults []fault) (isChanged bool, _ error) {
	if len(faults) == 0 {
		return false, nil
	}
	project, err := rewrite.Open(b.draft, b.Battery.Tools, nil)
	if err != nil {
		return false, err
	}
	project.Keep(slices.DeleteFunc(slices.Clone(project.Sources), f.mayChange))
	tree, err := b.draft.Hash()
	for _, next := range fixers {
		if err != nil || f.banned[next.name] {
			continue
		}
		notes, fixErr := next.fix(&round{b, project, faults, f.testsFail}, ctx)
		if task.CodeOf(fixErr) == task.ToolMissing {
			notes = append(notes, fixErr.Error())
		} else if fixErr != nil {
			return false, fixErr
		}
		f.notes = append(f.notes, slices.DeleteFunc(notes, func(note string) bool { return slices.Contains(f.notes, note) })...)
		before := tree
		if tree, err = b.draft.Hash(); tree == before {
			continue
		}
		if isChanged = true; !slices.ContainsFunc(f.used, func(used fixer) bool { return used.name == next.name }) {
			f.used = append(f.used, next)
		}
		if next.class == task.SyntaxFault { // the other faults may only have followed from those
			break
		}
	}
	return isChanged, err
}

func (f *fixing) names() string {
	names := make([]string, len(f.used))
	for i, used := range f.used {
		names[i] = used.name
	}
	return strings.Join(names, "+")
}
