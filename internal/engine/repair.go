package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/internal/rungraph"
	"forge/internal/task"
	"forge/repair"
	"forge/verify"
)

// asked returns what this pass is to do from its checks on.
func (b *build) asked() string { return cmp.Or(b.record.Work.Again, ownWork(b.record)) }

// recall gives work after the build what the build's first stages would have left it.
func (b *build) recall(ctx context.Context) (err error) {
	terms := b.record.Terms
	b.options = verify.Options{IsNew: b.origin().IsZero(), Inherited: terms.Inherited, TestTimeout: terms.TestTimeout, Progress: b.progress}
	b.options.Ledger, b.options.Artifacts = b.record.Ledger, b.workspace.Artifacts
	if b.options.Config, err = verify.ParseConfig(terms.Settings); err != nil {
		return err
	}
	return b.read(ctx)
}

func (b *build) job() repair.Job {
	config, t := b.engine.config, b.record.Task
	job := repair.Job{
		Project: b.workspace.Project, Journal: b.engine.journal(b.id), Battery: config.Battery, Options: b.options, Attempts: config.RepairAttempts,
		Known: config.Models.Known, Asked: strings.Join(append([]string{t.Goal}, t.Requirements...), "\n"),
	}
	// A model that has just fallen short in this build would fare no better.
	if b.hasReplies() && b.cutShort == nil && (!b.isGuided || !slices.ContainsFunc(t.Ledger, notBuilt)) {
		job.Model = b.model
	}
	return job
}

// repair runs the loop, if the task may have it and the checks so far have found something for it.
func (b *build) repair(ctx context.Context) error {
	if b.asked() != againRepair || !repair.CanHelp(b.battery.Report()) {
		return nil
	}
	seen, err := repair.Observe(ctx, b.battery)
	if err != nil {
		return err
	}
	repaired, err := repair.Loop{Job: b.job(), Seen: &seen, History: b.record.Repairs, KeepsTests: b.isGuided, Record: func(attempt task.Repair) error {
		b.record.Repairs = append(b.record.Repairs, attempt)
		defer b.emit(repairEvent(attempt))
		if attempt.Fixer != "model" { // whose attempts are checks in its conversation
			if _, err := rungraph.Once(ctx, b.run, rungraph.Repair, func() (task.Repair, error) { return attempt, nil }); err != nil {
				return err
			}
		}
		return b.save(ctx)
	}}.Run(ctx)
	if err != nil {
		return err
	}
	b.repaired = &repaired.Observation
	if repaired.CutShort != nil {
		b.cutShort = repaired.CutShort
	}
	b.restage(repaired.Report)
	return nil
}

// restage has the stages that are over tell of a newer report.
func (b *build) restage(report task.Report) {
	for i, stage := range b.record.Plan {
		if stage.Status != task.StageDone && stage.Status != task.StageFailed {
			continue
		}
		if _, err := sumUp(report, stage.Stage); err != nil {
			b.record.Plan[i].Status = task.StageFailed
		} else if stageChecks[stage.Stage] != nil || report.Passed {
			b.record.Plan[i].Status = task.StageDone
		}
	}
}

func repairEvent(attempt task.Repair) Event {
	message := fmt.Sprintf("repair %d, %s by %s: %s", attempt.Attempt, attempt.Class, attempt.Fixer, attempt.Outcome)
	if attempt.Attempt == 0 {
		message = attempt.Reason
	}
	return Event{Kind: Repaired, Message: message, Repair: &attempt}
}
