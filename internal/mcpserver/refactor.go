package mcpserver

import (
	"context"

	"forge/internal/agent"
	"forge/internal/engine"
)

type refactorInput struct {
	engine.Refactoring
	FolderChange
}

func refactorTool() offer {
	return tool[refactorInput, engine.RefactorResult]{
		name: "refactor", title: "Change code, if that breaks nothing", effect: changes, startsWork: true, run: (*call).refactor,
		description: "Change a task's code as a goal in plain English says, run the checks, and keep the change only if it breaks nothing. " +
			`With no model configured, Forge knows goals such as "Rename calc_total to order_total", "Remove unused code", ` +
			`"Use parameterized queries" and "Move hard-coded secrets to the environment". ` +
			"Returns the diff and a status: COMPLETED (every clause holds), PARTIAL (see unmet), UNCHANGED (none holds) or FAILED (rolled back).",
		locally: "With dir, it edits that folder in place, unless dry_run is true.",
		local:   folderChangeArguments,
	}
}

func (c *call) refactor(ctx context.Context, in refactorInput) (result engine.RefactorResult, err error) {
	var job engine.FolderJob
	if in.Dir == "" {
		defer c.followFromNow(ctx, in.TaskID)()
		c.tell("refactoring " + in.TaskID)
		result, err = c.Engine.Refactor(ctx, in.Refactoring)
	} else if job, err = c.folderJob(in.FolderChange); err == nil {
		c.tell("refactoring " + job.Dir)
		result, err = c.Engine.RefactorFolder(ctx, job, in.Refactoring)
	}
	if in.DryRun {
		result.Summary = dryRunNote + result.Summary
	}
	result.Report, result.Diff, result.RejectedDiff = shortReport(result.Report), agent.Clip(result.Diff, mostText), agent.Clip(result.RejectedDiff, mostText)
	return result, err
}
