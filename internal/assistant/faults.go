package assistant

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// faults words the blocking findings for the model, and says whether any of them came with the change.
func (r *request) faults() (told string, isAnyNew bool) {
	const mostOfACheck, mostBytes = 8, 1500
	var lines []string
	for _, check := range r.report.Checks {
		blocking := slices.DeleteFunc(slices.Clone(check.Findings), func(f task.Finding) bool { return !f.Blocking || absences[f.Rule] && r.isOld(check.Name, f) })
		for i, finding := range blocking {
			age := " (so before your change too)"
			if !r.isOld(check.Name, finding) {
				age, isAnyNew = "", true
			}
			if i < mostOfACheck {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("- %s:%d [%s]%s %s %s", finding.File, finding.Line, finding.Rule, age, agent.Clip(finding.Message, mostBytes), finding.Fix)))
			}
		}
		if more := len(blocking) - mostOfACheck; more > 0 {
			lines = append(lines, fmt.Sprintf("- and %d more of %s", more, check.Name))
		}
	}
	if lines == nil {
		return "", false
	}
	return "Forge's checks fail. Fix what your change broke, and what you were asked to fix; if you cannot, say so.\n" + strings.Join(lines, "\n"), isAnyNew
}

// subjectOf is the same for a test that fails in another way.
func subjectOf(f task.Finding) string {
	name, _, _ := strings.Cut(f.Message, ": ")
	return f.Rule + " " + f.File + " " + name
}

// absences are faults that a project may have had all along, and that no model is to be set to mend unasked.
var absences = text.Words("no-source no-tests")

// isOld is false of a finding with a fingerprint, which would have been accepted if it were.
func (r *request) isOld(check task.CheckName, finding task.Finding) bool {
	return finding.Fingerprint == "" && slices.ContainsFunc(r.before[check], func(old task.Finding) bool { return subjectOf(old) == subjectOf(finding) })
}

func isSource(name string) bool { return syntax.LanguageOf(name) != "" || syntax.IsOtherLanguage(name) }

func (r *request) findUnseen(ctx context.Context) error {
	tree, err := r.checkout.Tree(ctx)
	r.unseen = nil
	for _, change := range r.changes {
		isListed := slices.ContainsFunc(tree.Files, func(file workspaces.File) bool { return file.Path == change.Path })
		if change.After != nil && (!isListed || syntax.IsOtherLanguage(change.Path) || isSource(change.Path) && toolchain.IsForeign(change.Path)) {
			r.unseen = append(r.unseen, change.Path)
		}
	}
	return err
}

// remarks tell the person what the report does not.
func (r *request) remarks() (remarks []string) {
	if !r.hasChanged() {
		return nil
	}
	if r.unseen != nil {
		remarks = append(remarks, "No check has read "+text.Some(r.unseen)+": ignored by git, vendored, or in a language that Forge does not know.")
	}
	if _, isAnyNew := r.faults(); !isAnyNew && r.hasFailed() {
		remarks = append(remarks, "What fails did so before this conversation's changes too.")
	}
	return remarks
}

func (r *request) hasFailed() bool {
	return slices.ContainsFunc(r.report.Checks, func(check task.Check) bool { return check.Status == task.CheckFailed })
}
