package engine

import (
	"fmt"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/synth"
)

// verdict returns nil only if every check that applies was made and passed, and every clause is proven.
func verdict(report task.Report, ledger []task.Entry, reading *synth.Reading) error {
	failed := withStatus(report.Checks, task.CheckFailed)
	broken := slices.DeleteFunc(slices.Clone(failed), func(c task.Check) bool { return c.Name == task.Requirements })
	missing := withStatus(report.Checks, task.CheckUnavailable)
	switch {
	case len(broken) > 0:
		return task.Errorf(task.ChecksFailed, "%s", describe(broken))
	case len(missing) > 0:
		return task.Errorf(task.ToolMissing, "%s", missing[0].Summary)
	case slices.ContainsFunc(ledger, notBuilt):
		return needsModel(ledger, reading)
	case len(failed) > 0:
		return task.Errorf(task.ChecksFailed, "%s", describe(failed))
	case !report.Passed || !report.Complete || len(ledger) == 0:
		return task.Errorf(task.ChecksFailed, "the checks or the ledger are not complete")
	}
	return nil
}

// notBuilt tells a clause that nothing was built for from one whose evidence failed to appear.
func notBuilt(entry task.Entry) bool {
	return entry.Status == task.EntryUnmet && len(entry.Awaited) == 0
}

func needsModel(ledger []task.Entry, reading *synth.Reading) error {
	const most = 5
	var unmet []string
	for _, entry := range ledger {
		if notBuilt(entry) {
			unmet = append(unmet, fmt.Sprintf("%.120q", entry.Text))
		}
	}
	if len(unmet) > most {
		unmet = append(unmet[:most], fmt.Sprintf("and %d more", len(unmet)-most))
	}
	message := "Understood " + reading.Summary() + "."
	if len(unmet) > 0 {
		message += " Not built: " + strings.Join(unmet, ", ") + "."
	}
	return task.Errorf(task.NeedsModel, "%s The direct provider builds %s. Anything else needs a model, which is set with "+
		"DEFAULT_PROVIDER and DEFAULT_MODEL; this version of Forge has only direct.", message, synth.Capabilities)
}

func withStatus(checks []task.Check, status task.CheckStatus) []task.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c task.Check) bool { return c.Status != status })
}

func describe(checks []task.Check) string {
	parts := make([]string, len(checks))
	for i, check := range checks {
		parts[i] = fmt.Sprintf("%s failed (%s)", check.Name, check.Summary)
	}
	return strings.Join(parts, "; ")
}
