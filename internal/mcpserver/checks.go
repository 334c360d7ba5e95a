package mcpserver

import (
	"context"
	"strings"

	"forge/internal/agent"
	"forge/internal/engine"
	"forge/internal/task"
	"forge/internal/text"
)

type verifyInput struct {
	TaskID string `json:"task_id"`
	Waiting
	InFolder
	engine.FolderCheck
}

func verifyTool() offer {
	return tool[verifyInput, outcome]{
		name: "verify", title: "Run the ten checks", effect: adds, isIdempotent: true, startsWork: true, run: (*call).verify,
		description: "Run the ten checks on a task's files as they are now, for a new verdict: syntax, lint, build, tests, smoke, web, browser, " +
			"secrets, vulnerabilities and requirements. It changes no file. Call it after write_file, or after a command that changed files. " +
			"Returns passed, and each check's findings with file and line.",
		locally: "With dir, it checks any Python, Node, TypeScript, Go or web project on this machine; checks, no_run, since and profile go only with dir.",
		local:   []string{"dir", "checks", "no_run", "since", "profile"},
	}
}

func (c *call) verify(ctx context.Context, in verifyInput) (outcome, error) {
	if in.Dir == "" {
		return c.again(ctx, in.TaskID, in.Waiting, c.Engine.Verify)
	}
	job, err := c.folderJob(FolderChange{InFolder: in.InFolder})
	if err != nil {
		return outcome{}, err
	}
	c.tell("checking " + job.Dir)
	report, err := c.Engine.VerifyFolder(ctx, job, in.FolderCheck)
	return folderOutcome(report), err
}

type repairInput struct {
	TaskID string `json:"task_id"`
	Waiting
	FolderChange
}

func repairTool() offer {
	return tool[repairInput, outcome]{
		name: "repair", title: "Repair what the checks find", effect: changes, startsWork: true, run: (*call).repair,
		description: "Run the checks on a task's files, and repair what they find: syntax errors, formatting, lint and missing dependencies by rule, " +
			"and failing tests only if Forge has a model. A patch is kept only if it breaks nothing. Returns passed, each attempt with its diff, and the new report.",
		locally: "With dir, it edits that folder in place, unless dry_run is true.",
		local:   folderChangeArguments,
	}
}

func (c *call) repair(ctx context.Context, in repairInput) (outcome, error) {
	if in.Dir == "" {
		return c.again(ctx, in.TaskID, in.Waiting, c.Engine.Repair)
	}
	job, err := c.folderJob(in.FolderChange)
	if err != nil {
		return outcome{}, err
	}
	c.tell("checking " + job.Dir)
	repaired, err := c.Engine.RepairFolder(ctx, job)
	result := folderOutcome(repaired.Report)
	result.Repairs, result.ModifiedFiles, result.Diff = shortRepairs(repaired.Repairs), repaired.ModifiedFiles, agent.Clip(repaired.Diff, mostText)
	result.Summary = strings.TrimSpace(text.Count(len(repaired.ModifiedFiles), "file") + " changed. " + result.Summary + " " + repaired.CutShort)
	if in.DryRun {
		result.Summary = dryRunNote + result.Summary
	}
	return result, err
}

// again sends a task back to its checks.
func (c *call) again(ctx context.Context, id string, w Waiting, start func(context.Context, string) (engine.Transition, error)) (outcome, error) {
	t, err := c.await(ctx, w, func() (task.Task, error) {
		changed, err := start(ctx, id)
		return changed.Task, err
	})
	return outcomeOf(t), err
}

func folderOutcome(report task.Report) outcome {
	said := map[bool]string{true: "The folder passes. ", false: "The folder does not pass. "}[report.Passed]
	return outcome{Passed: report.Passed, Summary: strings.TrimSpace(said + verdict(report)), Report: new(shortReport(report))}
}
