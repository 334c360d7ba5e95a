package verify

import (
	"context"

	"forge/internal/task"
)

var lintCheck = check{name: task.Lint, run: func(ctx context.Context, r *Run) (got result, err error) {
	if !r.project.hasPython() {
		return noSource, nil
	}
	tools, err := r.battery.Python.Tools()
	if err != nil {
		return got, err
	}
	folder, err := r.copyFor(task.Lint)
	if err != nil {
		return got, err
	}
	got.Outcome, err = tools.Lint(ctx, folder)
	got.summary = summarize(got.Findings, "Ruff's formatter and linter are content")
	return got, err
}}
