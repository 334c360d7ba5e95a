package guided

import (
	"context"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/rungraph"
	"forge/internal/task"
	"forge/internal/toolchain"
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
		Name: "code", System: b.system(), Prompt: b.codePrompt(remains), Files: b.shown(shown), Tools: b.tools(), Guard: b.guard, Place: b.place, Judge: judge,
	})
}

// outcome is what a check of the code left for the model to do. Faults ranks it: the fewer, the better.
type outcome struct {
	Remains string `json:"remains"`
	Faults  int    `json:"faults,omitempty"`
}

// judgeCode takes each of its observations as a step.
func (b *Build) judgeCode(ctx context.Context) (string, error) {
	observe := func(look func(context.Context) (outcome, error)) (outcome, error) {
		return rungraph.Changing(ctx, b.Agent.Run, rungraph.Check, func() (outcome, error) { return look(ctx) })
	}
	if _, err := observe(func(ctx context.Context) (outcome, error) { return outcome{}, b.tidy(ctx) }); err != nil {
		return "", err
	}
	if state := b.samplesState(); state != b.vetted {
		if got, err := observe(b.vetSamples); got.Remains != "" || err != nil {
			return got.Remains, err
		}
		b.vetted = state
	}
	got, err := observe(b.checkCode)
	if err == nil && (b.best.files == nil || got.Remains == "" || got.Faults <= b.best.faults) {
		b.best = best{b.Agent.Run.Files(), got.Faults, b.vetted}
	}
	return got.Remains, err
}

func (b *Build) checkCode(ctx context.Context) (got outcome, _ error) {
	options := b.Options
	options.Ledger = slices.Clone(b.Project.Ledger)
	for _, c := range b.clauses {
		options.Ledger[c.index] = c.awaiting(options.Ledger[c.index])
	}
	options.Ledger = slices.DeleteFunc(options.Ledger, func(entry task.Entry) bool { return len(entry.Awaited) == 0 })
	report, cases, err := b.check(ctx, b.Agent.Folder, options)
	got.Remains = b.faults(report, func(check task.CheckName, f task.Finding) bool {
		isLocal := check == task.Lint || check == task.Secrets || check == task.Vulnerabilities
		return check != task.Requirements && (!isLocal || b.mayChange(f.File) == nil)
	})
	failed := slices.DeleteFunc(slices.Clone(report.Checks), func(c task.Check) bool { return c.Status != task.CheckFailed || c.Name == task.Requirements })
	if len(failed) == 0 {
		got.Remains = b.faults(report, func(task.CheckName, task.Finding) bool { return true })
	}
	if unused := b.named(true, b.clauses...); unused != "" {
		got.Remains = strings.TrimSpace(got.Remains + "\n- The goal asks for " + unused + ", which the code does not import.")
	}
	// A test that passes outweighs all the checks.
	passed := slices.DeleteFunc(cases, func(test toolchain.TestCase) bool { return test.Status != toolchain.TestPassed })
	got.Faults = len(failed) - len(report.Checks)*len(passed)
	return got, err
}
