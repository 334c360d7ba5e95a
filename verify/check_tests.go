package verify

import (
	"context"
	"fmt"
	"slices"

	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
)

var testsCheck = check{name: task.Tests, runsCode: true, run: func(ctx context.Context, r *Run) (got result, _ error) {
	if !r.project().HasCode() && r.options.Commands.Test == "" {
		return noCode, nil
	}
	work, err := r.readyCopy(task.Tests)
	if err != nil {
		return got, err
	}
	var cases []toolchain.TestCase
	got.Outcome, cases, err = r.project().Test(ctx, work)
	r.mu.Lock()
	r.tests = cases
	r.mu.Unlock()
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
		got.failure = fmt.Sprintf("%d of %d failed", count[toolchain.TestFailed], len(cases))
	case len(cases) == count[toolchain.TestSkipped]:
		got.failure = "no test was seen to run"
	default:
		got.failure = "the run did not end well"
	}
	got.summary = text.Count(count[toolchain.TestPassed], "test") + " passed"
	if skipped := count[toolchain.TestSkipped]; skipped > 0 {
		got.Notes = append(got.Notes, text.Count(skipped, "test")+" skipped")
	}
	return got, err
}}

// Tests returns the cases that the tests check saw, with their messages redacted. Tests that did not compile are not
// among them.
func (r *Run) Tests() []toolchain.TestCase {
	r.mu.Lock()
	defer r.mu.Unlock()
	cases := slices.Clone(r.tests)
	for i, c := range cases {
		cases[i].Message = withoutTokens(r.battery.Redactor.String(c.Message))
	}
	return cases
}
