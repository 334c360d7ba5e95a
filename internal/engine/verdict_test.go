package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/task"
	"forge/synth"
)

func TestVerdict(t *testing.T) {
	proven := task.Entry{Status: task.EntryProven}
	notUnderstood := task.Entry{Status: task.EntryUnmet}
	notObserved := task.Entry{Status: task.EntryUnmet, Awaited: []task.Evidence{"a test"}}
	for name, c := range map[string]struct {
		tests, requirements task.CheckStatus
		ledger              []task.Entry
		want                task.Code
	}{
		"all proven":                  {task.CheckOK, task.CheckOK, []task.Entry{proven}, ""},
		"partly understood":           {task.CheckOK, task.CheckFailed, []task.Entry{proven, notUnderstood}, task.NeedsModel},
		"a failed check wins":         {task.CheckFailed, task.CheckFailed, []task.Entry{notUnderstood}, task.ChecksFailed},
		"evidence that never came":    {task.CheckOK, task.CheckFailed, []task.Entry{notObserved}, task.ChecksFailed},
		"a missing tool is the cause": {task.CheckUnavailable, task.CheckFailed, []task.Entry{notObserved}, task.ToolMissing},
		"a skipped check is no proof": {task.CheckSkipped, task.CheckOK, []task.Entry{proven}, task.ChecksFailed},
		"an empty ledger is no proof": {task.CheckOK, task.CheckNotApplicable, nil, task.ChecksFailed},
	} {
		report := task.NewReport("", []task.Check{{Name: task.Tests, Status: c.tests}, {Name: task.Requirements, Status: c.requirements}})
		if err := verdict(report, c.ledger, &synth.Reading{}); c.want == "" {
			assert.NoError(t, err, name)
		} else {
			assert.Equal(t, c.want, task.CodeOf(err), name)
		}
	}
}
