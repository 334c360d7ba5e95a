package verify

import (
	"context"
	"fmt"

	"forge/internal/task"
	"forge/internal/toolchain"
)

var testsCheck = check{name: task.Tests, run: func(ctx context.Context, r *Run) (got result, err error) {
	if !r.project.hasPython() {
		return noSource, nil
	}
	dependencies, err := r.battery.Python.Dependencies()
	if err != nil {
		return got, err
	}
	folder, err := r.copyFor(task.Tests)
	if err != nil {
		return got, err
	}
	var cases []toolchain.TestCase
	if got.Outcome, cases, err = dependencies.Test(ctx, folder); err != nil {
		return got, err
	}
	count, worst := map[toolchain.TestStatus]int{}, map[string]toolchain.TestStatus{}
	for _, c := range cases {
		count[c.Status]++
		worst[c.ID] = max(worst[c.ID], c.Status)
	}
	for id, status := range worst {
		if status == toolchain.TestPassed {
			got.evidence = append(got.evidence, task.TestPassed(id))
		}
	}
	switch {
	case count[toolchain.TestFailed] > 0:
		got.summary = fmt.Sprintf("%d of %d failed", count[toolchain.TestFailed], len(cases))
	case len(cases) == count[toolchain.TestSkipped]:
		got.summary = "no test was seen to run"
	case len(got.Findings) > 0:
		got.summary = "the run did not end well"
	default:
		got.summary = plural(count[toolchain.TestPassed], "test") + " passed"
	}
	if skipped := count[toolchain.TestSkipped]; skipped > 0 {
		got.notes = append(got.notes, plural(skipped, "test")+" skipped")
	}
	return got, nil
}}
