package guided

import (
	"context"
	"slices"

	"forge/internal/agent"
	"forge/internal/rungraph"
	"forge/internal/task"
)

// writeCode calls no model if what came with the tests passes already.
func (b *Build) writeCode(ctx context.Context) error {
	b.isCoding = true
	var remains string
	b.judged = ""
	judge := func(ctx context.Context) (_ string, err error) {
		if b.judged != b.Agent.Run.Tree() {
			remains, err = b.judgeCode(ctx)
			b.judged = b.Agent.Run.Tree()
		}
		if remains == "" {
			return "", err
		}
		return "The check failed. Fix the code; the tests are frozen.\n" + remains, err
	}
	if _, err := judge(ctx); err != nil || remains == "" {
		return err
	}
	shown := slices.Concat([]string{b.Project.Guide.Source}, b.changed(), b.Project.Guide.Shown)
	return b.Agent.Work(ctx, agent.Job{
		System: b.system(), Prompt: b.codePrompt(remains), Files: b.shown(shown), Tools: b.tools(), Guard: b.guard, Place: b.place, Judge: judge,
	})
}

// outcome is what a check of the code left for the model to do.
type outcome struct {
	Remains string `json:"remains"`
}

// judgeCode takes each of its observations as a step.
func (b *Build) judgeCode(ctx context.Context) (string, error) {
	observe := func(look func(context.Context) (string, error)) (string, error) {
		got, err := rungraph.Changing(ctx, b.Agent.Run, rungraph.Check, func() (got outcome, err error) {
			got.Remains, err = look(ctx)
			return got, err
		})
		return got.Remains, err
	}
	if _, err := observe(func(ctx context.Context) (string, error) { return "", b.tidy(ctx) }); err != nil {
		return "", err
	}
	if state := b.samplesState(); state != b.vetted {
		if remains, err := observe(b.vetSamples); remains != "" || err != nil {
			return remains, err
		}
		b.vetted = state
	}
	return observe(b.checkCode)
}

func (b *Build) checkCode(ctx context.Context) (string, error) {
	options := b.Options
	options.Ledger = slices.DeleteFunc(b.ledger(), func(entry task.Entry) bool { return len(entry.Awaited) == 0 })
	report, _, err := b.check(ctx, b.Agent.Folder, options)
	remains := b.faults(report, func(check task.CheckName, f task.Finding) bool {
		isLocal := check == task.Lint || check == task.Secrets || check == task.Vulnerabilities
		return check != task.Requirements && (!isLocal || b.mayChange(f.File) == nil)
	})
	if remains == "" && !slices.ContainsFunc(report.Checks, func(c task.Check) bool { return c.Status == task.CheckFailed && c.Name != task.Requirements }) {
		remains = b.faults(report, func(task.CheckName, task.Finding) bool { return true })
	}
	return remains, err
}
