package verify

import (
	"context"
	"errors"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
)

var buildCheck = check{name: task.Build, runsCode: true, run: func(ctx context.Context, r *Run) (got result, _ error) {
	project := r.project()
	if !project.HasCode() && r.options.Commands.Setup+r.options.Commands.Build == "" {
		return noCode, nil
	}
	if len(project.Aside) > 0 {
		got.Notes = []string{"taken for examples or helpers, and neither built nor tested: " + text.Some(project.Aside)}
	}
	prepared, missing := r.prepared()
	got.Add(prepared)
	work, err := r.readyCopy(task.Build)
	if err != nil {
		return got, err
	}
	checked, err := project.TypeCheck(ctx, work)
	got.Add(checked)
	for _, name := range project.UsedDependencies() {
		got.evidence = append(got.evidence, task.DependencyUsed(name))
	}
	got.summary = strings.TrimSuffix("installed; checked by "+strings.Join(got.Tools, ", "), "; checked by ")
	return got, errors.Join(missing, err)
}}
