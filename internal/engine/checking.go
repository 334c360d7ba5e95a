package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"forge/internal/task"
	"forge/repair"
	"forge/verify"
)

// stageChecks says which stage makes which checks.
var stageChecks = map[task.StageName][]task.CheckName{
	task.StageVerification: {task.Syntax, task.Lint, task.Build, task.Tests, task.Smoke, task.Web, task.Browser},
	task.StageSecurity:     {task.Secrets, task.Vulnerabilities},
	task.StageRelease:      {task.Requirements},
}

func (b *build) verify(ctx context.Context) (_ string, err error) {
	if b.record.Work.Again != "" {
		if err := b.recall(ctx); err != nil {
			return "", err
		}
	}
	b.options.Ledger, b.options.Artifacts = b.record.Ledger, b.workspace.Artifacts
	if b.battery, err = b.engine.config.Begin(ctx, b.workspace.Project, b.options); err != nil {
		return "", err
	}
	return b.check(ctx, task.StageVerification)
}

func (b *build) scan(ctx context.Context) (string, error) { return b.check(ctx, task.StageSecurity) }

// release holds the ledger against all that was observed, and leaves the report and the archive whatever the outcome.
func (b *build) release(ctx context.Context) (string, error) {
	if b.asked() == againRefactor {
		if err := b.refactorAsQueued(ctx); err != nil {
			return "", err
		}
	}
	said, outcome := b.check(ctx, task.StageRelease)
	if outcome != nil && !errors.Is(outcome, errReported) {
		return "", outcome
	}
	seen := repair.Observation{Report: b.battery.Report(), Ledger: b.battery.Ledger()}
	if b.repaired != nil {
		seen = *b.repaired
	}
	if err := b.publish(ctx, seen); err != nil {
		return "", err
	}
	return said + "; report and archive written", outcome
}

// publish makes an observation the task's own.
func (b *build) publish(ctx context.Context, seen repair.Observation) error {
	b.record.Report.Report, b.record.Ledger = &seen.Report, append([]task.Entry{}, seen.Ledger...)
	b.record.Work.Verified = b.wholeTree(ctx, seen.Report)
	encoded, err := json.MarshalIndent(seen.Report, "", "  ")
	if err != nil {
		return err
	}
	artifacts := b.workspace.Artifacts
	if err := errors.Join(artifacts.Write("report.json", encoded), artifacts.WriteWith("project.zip", b.workspace.Project.Archive)); err != nil {
		return err
	}
	b.emit(Event{Kind: Verified, Report: &seen.Report, Result: map[bool]string{true: "passed", false: "failed"}[seen.Report.Passed]})
	return nil
}

// wholeTree returns the hash of the project if it differs from the report's only by the files that git ignores, or else "".
func (b *build) wholeTree(ctx context.Context, report task.Report) string {
	if b.options.IsNew { // nothing of it is ignored
		return ""
	}
	whole, err := b.workspace.Project.Hash()
	if err != nil || whole == report.TreeSHA256 {
		return ""
	}
	listing, err := b.engine.config.Begin(ctx, b.workspace.Project, verify.Options{NoRun: true})
	if err != nil {
		return ""
	}
	defer listing.Close()
	return map[bool]string{true: whole}[listing.TreeSHA256() == report.TreeSHA256]
}

// check makes a stage's checks. The first that find a fault start the repair loop, which settles all ten.
func (b *build) check(ctx context.Context, stage task.StageName) (string, error) {
	if b.repaired == nil {
		if _, err := b.battery.Check(ctx, stageChecks[stage]...); err != nil {
			return "", err
		}
		if b.mayRetry && foundDiskFull(b.battery.Report()) { // which may have passed by now
			return "", fmt.Errorf("%w: %w", errCutOff, syscall.ENOSPC)
		}
		if err := b.repair(ctx); err != nil {
			return "", err
		}
	}
	if b.repaired != nil {
		return sumUp(b.repaired.Report, stage)
	}
	return sumUp(b.battery.Report(), stage)
}

var diskFull = regexp.MustCompile(`(?i)no space left on device|\bENOSPC\b|disk quota exceeded|disk is full`)

func foundDiskFull(report task.Report) bool {
	return slices.ContainsFunc(report.Checks, func(check task.Check) bool {
		return check.Status == task.CheckUnavailable && diskFull.MatchString(check.Summary) ||
			slices.ContainsFunc(check.Findings, func(f task.Finding) bool { return f.Blocking && diskFull.MatchString(f.Message) })
	})
}

// sumUp says how a stage's checks went. The error is errReported unless they went well.
func sumUp(report task.Report, stage task.StageName) (_ string, err error) {
	var said []string
	for _, status := range []task.CheckStatus{task.CheckFailed, task.CheckUnavailable, task.CheckOK} {
		var have []string
		for _, check := range withStatus(report.Checks, status) {
			if slices.Contains(stageChecks[stage], check.Name) {
				have = append(have, string(check.Name))
			}
		}
		if len(have) > 0 {
			said = append(said, strings.Join(have, ", ")+" "+string(status))
		}
		if len(have) > 0 && status != task.CheckOK {
			err = errReported
		}
	}
	return strings.Join(said, "; "), err
}
