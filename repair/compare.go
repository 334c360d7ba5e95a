package repair

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
)

// comparison is two observations, and the files in which their trees differ.
type comparison struct {
	before, after Observation
	touched       []string
	// renames says that a test may go on under another name.
	renames bool
	// isMechanical says that fixers made the patch. They answer an error itself, where a model may only have swapped it for another.
	isMechanical bool
}

// broken says what passed before and no longer does, or returns "".
func (c comparison) broken() string {
	var lost []string
	for _, id := range slices.Sorted(maps.Keys(c.before.Passed)) {
		if c.after.Passed[id] < c.before.Passed[id] {
			lost = append(lost, id)
		}
	}
	if len(lost) > 0 && (!c.renames || c.after.testsPassed() < c.before.testsPassed()) {
		return "what passed no longer does: " + text.Some(lost)
	}
	if why := c.evaded(); why != "" {
		return why
	}
	faults := faultsOf(c.after.Report)
	for _, was := range c.before.Report.Checks {
		now := c.after.check(was.Name)
		if was.Status != task.CheckOK || now.Status == task.CheckOK || was.Name == task.Requirements {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return f.check != was.Name })
		if len(own) == 0 {
			return fmt.Sprintf("%s passed, and is now %s: %s", was.Name, now.Status, now.Summary)
		} else if own = slices.DeleteFunc(own, c.wasHidden); len(own) > 0 {
			return fmt.Sprintf("%s passed, and no longer does: %s", was.Name, some(own))
		}
	}
	for i, entry := range c.before.Ledger {
		if now := c.after.Ledger[i]; entry.Status == task.EntryProven && now.Status != task.EntryProven {
			return fmt.Sprintf("%.120q was proven, and no longer is (%s)", entry.Text, now.Reason)
		}
	}
	return ""
}

// evaded says how a failing test has stopped failing other than by passing, or returns "".
func (c comparison) evaded() string {
	var gone []string
	for _, id := range slices.Sorted(maps.Keys(c.before.Failed)) {
		if c.after.Failed[id] == 0 && c.after.Passed[id] <= c.before.Passed[id] {
			gone = append(gone, id)
		}
	}
	if len(gone) > 0 && (!c.renames || len(c.after.Failed) < len(c.before.Failed)) {
		return "what failed is now skipped or not run: " + text.Some(gone)
	}
	if i := slices.IndexFunc(c.added(), func(f fault) bool { return f.Rule == "tests-interrupted" }); i >= 0 && len(c.before.Passed)+len(c.before.Failed) > 0 {
		return "the tests no longer run to their end"
	}
	return ""
}

// wasHidden reports whether a fault is in a file that did not parse before, and so may have been there all along.
func (c comparison) wasHidden(f fault) bool {
	return f.class != task.SyntaxFault && slices.ContainsFunc(c.before.check(task.Syntax).Findings, func(old task.Finding) bool {
		return old.Rule == "syntax-error" && old.File == f.File
	})
}

// isBetter reports whether more tests pass, or more faults are gone than the patch brought.
func (c comparison) isBetter() bool {
	before, after := ofTheCode(faultsOf(c.before.Report)), faultsOf(c.after.Report)
	gone := beyond(before, after, c.identity)
	if len(gone) == 0 {
		return c.after.testsPassed() > c.before.testsPassed()
	}
	// A fault elsewhere, or of a later class, is one that the patch has only brought to light.
	brought := slices.DeleteFunc(beyond(after, before, c.identity), func(f fault) bool {
		return !slices.Contains(c.touched, f.File) || c.isMechanical && f.check == task.Smoke && c.before.check(task.Smoke).Status == task.CheckFailed ||
			c.wasHidden(f) || slices.Index(classes, f.class) > slices.Index(classes, gone[0].class)
	})
	return len(gone) > len(brought) || c.after.testsPassed() > c.before.testsPassed()
}

// added returns the new faults in code that checks were failing on already. Messages may differ by a renamed name.
func (c comparison) added() []fault {
	return beyond(ofTheCode(faultsOf(c.after.Report)), faultsOf(c.before.Report), func(f fault) string { return f.Rule + " " + f.File })
}

var (
	numbers   = regexp.MustCompile(`\d+`)
	raised    = regexp.MustCompile(`\w*(Error|Exception)\b.*|\S+ is not (defined|a function)`)
	afterName = regexp.MustCompile(`(?s): .*`)
)

// identity is the same for a fault whose line has moved, and for a test or a program that a model has made fail in another way.
func (c comparison) identity(f fault) string {
	switch {
	case c.isMechanical && f.class != task.LogicFault && (f.check == task.Tests || f.check == task.Smoke):
		return f.Rule + " " + f.File + " " + strings.Join(raised.FindAllString(f.Message, 1), "")
	case f.Rule == "test-failed":
		return f.File + " " + afterName.ReplaceAllString(f.Message, "")
	case f.Rule == "syntax-error":
		return f.Rule + " " + f.File
	case f.check == task.Tests, f.check == task.Smoke:
		return string(f.check) + " " + f.Rule
	}
	return f.Rule + " " + f.File + " " + numbers.ReplaceAllString(f.Message, "")
}

// beyond returns the faults that the others have no match for. Each of those matches once.
func beyond(faults, others []fault, key func(fault) string) []fault {
	unmatched := map[string]int{}
	for _, f := range others {
		unmatched[key(f)]++
	}
	return slices.DeleteFunc(slices.Clone(faults), func(f fault) bool {
		unmatched[key(f)]--
		return unmatched[key(f)] >= 0
	})
}
