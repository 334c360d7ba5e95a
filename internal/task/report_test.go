package task_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/task"
)

func TestVerdictAndScore(t *testing.T) {
	for _, c := range []struct {
		statuses         []task.CheckStatus
		passed, complete bool
		score            float64
	}{
		{[]task.CheckStatus{task.CheckOK, task.CheckNotApplicable}, true, true, 1},
		{[]task.CheckStatus{task.CheckOK, task.CheckFailed}, false, true, 0.5},
		{[]task.CheckStatus{task.CheckOK, task.CheckSkipped}, true, false, 0.5},
		{[]task.CheckStatus{task.CheckOK, task.CheckUnavailable}, false, false, 0.5},
		{[]task.CheckStatus{task.CheckNotApplicable}, false, true, 0},
	} {
		var checks []task.Check
		for _, status := range c.statuses {
			checks = append(checks, task.Check{Status: status})
		}
		assert.Equal(t, task.Report{Passed: c.passed, Complete: c.complete, Score: c.score, Checks: checks}, task.NewReport("", checks))
	}
}
