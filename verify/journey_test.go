package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/verify"
	"forge/workspaces"
)

func TestOnlyAJourneyWithNoFaultIsEvidence(t *testing.T) {
	t.Parallel()
	want := map[string]bool{"create": true, "start afresh": true, "expect a refusal": true, "meet a refusal": false, "overflow": false, "see what is hidden": false}
	var ledger []task.Entry
	for name := range want {
		ledger = append(ledger, awaiting(name, task.JourneyMade(name)))
	}
	folder := testkit.Folder(t, testkit.Files(t, "testdata/journeys.txtar"))
	run := begin(t, folder, verify.Options{Ledger: ledger, Artifacts: workspaces.Folder(t.TempDir())})
	made := check(t, run, task.Browser)[0]
	check(t, run, task.Requirements)

	require.Equal(t, []string{"forge.toml:30 journey-failed", "index.html:1 failed-request", "index.html:1 overflow"}, places(made), "%+v", made)
	assert.Equal(t, `"see what is hidden": step 2, see "Ask at the desk": the page does not show it`, made.Findings[0].Message)
	assert.Contains(t, made.Artifacts, "screenshots/journey-05-overflow-phone.png")
	for _, entry := range run.Ledger() {
		assert.Equal(t, want[entry.Text], entry.Status == task.EntryProven, entry.Text)
	}
}

func TestAJourneyWithNoPageFails(t *testing.T) {
	t.Parallel()
	made := only(t, task.Browser, map[string]string{"forge.toml": "[[verify.journeys]]\nname = \"look\"\nsteps = [{see = \"Hello\"}]\n"})
	assert.Equal(t, []string{"forge.toml:2 journey-failed"}, places(made))
	assert.Equal(t, task.CheckFailed, made.Status)
}

func TestMalformedJourneysAreRefused(t *testing.T) {
	t.Parallel()
	for table, want := range map[string]string{
		`steps = [{clik = "Save"}]`:                                  "forge.toml:3: there is no setting",
		`steps = [{click = 3}]`:                                      "forge.toml:3:",
		`steps = [{click = "Save", see = "Saved"}]`:                  `journey "j": step 1: it needs exactly one of`,
		`steps = [{see = "a"}, {fill = "Title"}]`:                    `step 2: "fill" and "with" go together`,
		`steps = [{click = "Save", option = "x"}]`:                   `"choose" and "option" go together`,
		`steps = [{open = "books"}]`:                                 "starts with /",
		`steps = []`:                                                 "it has no steps",
		`screen = "tablet"`:                                          `screen "tablet" is not one of`,
		"steps = [{see = \"a\"}]\n[[verify.journeys]]\nname = \"j\"": "two journeys are named",
	} {
		_, err := verify.ParseConfig("[[verify.journeys]]\nname = \"j\"\n" + table)
		assert.ErrorContains(t, err, want)
	}
}
