package verify

import (
	"context"
	"slices"

	"forge/internal/task"
	"forge/verify/internal/rules"
)

var vulnerabilitiesCheck = check{name: task.Vulnerabilities, run: func(_ context.Context, r *Run) (got result, err error) {
	if !r.project.hasPython() {
		return noSource, nil
	}
	files, err := r.project.python()
	if err != nil {
		return got, err
	}
	for _, file := range files {
		got.Findings = append(got.Findings, rules.Apply(rules.Vulnerabilities, file.path, file.Python)...)
	}
	got.notes = append(slices.Clone(r.project.unread), "dependencies were not checked against advisories")
	got.summary = summarize(got.Findings, "no dangerous pattern in "+plural(len(files), "file"))
	return got, nil
}}
