package engine

import (
	"fmt"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
	"forge/synth"
)

// verdict weighs what was observed. Why a model's work ended early matters only if that falls short.
func (b *build) verdict() error {
	report, ledger := *b.record.Report.Report, b.record.Ledger
	if b.record.Mode == task.VerifyOnly && len(ledger) == 0 && report.Passed {
		return nil
	}
	failure := verdict(report, ledger, b.reading)
	if i := slices.IndexFunc(ledger, notBuilt); i >= 0 && (b.hasModel() || b.record.Mode == task.VerifyOnly) && task.CodeOf(failure) != task.ToolMissing {
		message := fmt.Sprintf("not proven: %s (%s)", unmetClauses(ledger), ledger[i].Reason)
		if task.CodeOf(failure) == task.ChecksFailed {
			message += "; " + failure.Error()
		}
		failure = task.Errorf(task.ChecksFailed, "%s", message)
	}
	switch code := task.CodeOf(b.cutShort); {
	case failure == nil || b.cutShort == nil:
		return failure
	case code == task.Internal:
		return task.Errorf(task.CodeOf(failure), "%v; %v", failure, b.cutShort)
	}
	return b.cutShort
}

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

func unmetClauses(ledger []task.Entry) string {
	var unmet []string
	for _, entry := range ledger {
		if notBuilt(entry) {
			unmet = append(unmet, fmt.Sprintf("%.120q", entry.Text))
		}
	}
	return text.Some(unmet)
}

func needsModel(ledger []task.Entry, reading *synth.Reading) error {
	message := "Understood " + reading.Summary() + "."
	if unmet := unmetClauses(ledger); unmet != "" {
		message += " Not built: " + unmet + "."
	}
	return task.Errorf(task.NeedsModel, "%s The direct provider builds %s. Anything else needs a model, which is set with "+
		"DEFAULT_PROVIDER (openai, anthropic, gemini or inference) and DEFAULT_MODEL.", message, synth.Capabilities)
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
