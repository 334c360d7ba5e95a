package engine_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/engine"
	"forge/internal/origin"
	"forge/internal/task"
)

const twice = "def twice(n):\n    return 2 * n\n"

func withTwice(source string) origin.Origin {
	return origin.Origin{Files: map[string]string{
		"calc.py":      source,
		"test_calc.py": "import unittest\n\nimport calc\n\n\nclass Calc(unittest.TestCase):\n    def test_twice(self):\n        self.assertEqual(calc.twice(4), 8)\n",
		"forge.toml":   "[commands]\ntest = \"python -m unittest\"\n",
	}}
}

func patchTo(body string) string {
	return "calc.py\n```\n" + strings.Replace(twice, "2 * n", body, 1) + "```\n"
}

func outcomes(t task.Task) (told []task.RepairOutcome) {
	for _, attempt := range t.Repairs {
		told = append(told, attempt.Outcome)
	}
	return told
}

func TestABuildIsRepairedAndItsStagesSaySo(t *testing.T) {
	t.Parallel()
	e, _ := open(t, t.TempDir())
	built, err := e.Build(t.Context(), engine.Request{Goal: "Fix the syntax errors", Origin: withTwice(strings.Replace(twice, ":", "", 1))})
	require.NoError(t, err)
	requireCompleted(t, built, "")
	assert.Equal(t, []task.RepairOutcome{task.RepairFixed}, outcomes(built))
	assert.False(t, built.ReportStale)
	for _, stage := range built.Plan {
		assert.Equal(t, task.StageDone, stage.Status, stage.Stage)
	}
}

// stopAtFirstRepair shuts the engine down once an attempt has ended.
func stopAtFirstRepair(e *engine.Engine, stop func()) (wait func()) {
	seen := make(chan struct{})
	signal := sync.OnceFunc(func() { close(seen) })
	e.Listen(func(event engine.Event) {
		if event.Kind == engine.Repaired {
			signal()
		}
	})
	return func() {
		<-seen
		stop()
	}
}

func TestRepairsOutlastARestart(t *testing.T) {
	t.Parallel()
	for mode, want := range map[task.Mode][]task.RepairOutcome{
		task.Autonomous: {task.RepairRolledBack, task.RepairFixed},   // a build is replayed from its run
		task.VerifyOnly: {task.RepairRolledBack, task.RepairRefused}, // a new conversation, in which the mock starts over
	} {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			dataDir, replies := t.TempDir(), script{repairs: []string{patchTo("3 * n"), patchTo("n + n")}}
			e, stop := withModel(t, dataDir, replies)
			require.NoError(t, e.StartWorkers(t.Context(), 1, silent))
			interrupt := stopAtFirstRepair(e, stop)
			built, err := e.Submit(t.Context(), engine.Request{Goal: "Make the tests pass", Mode: string(mode), Origin: withTwice(strings.Replace(twice, "2 *", "2 +", 1))})
			require.NoError(t, err)
			if mode == task.VerifyOnly {
				built, err = e.Wait(t.Context(), built.ID, patience)
				require.NoError(t, err)
				require.Empty(t, built.Repairs)
				_, err = e.Repair(t.Context(), built.ID)
				require.NoError(t, err)
			}
			interrupt()

			e, _ = withModel(t, dataDir, replies)
			require.NoError(t, e.StartWorkers(t.Context(), 1, silent))
			built, err = e.Wait(t.Context(), built.ID, patience)
			require.NoError(t, err)
			assert.Equal(t, want, outcomes(built))
			assert.Equal(t, mode == task.Autonomous, built.State == task.Completed)
			assert.False(t, built.ReportStale)
		})
	}
}

func TestLaterChecksKeepToTheSettingsThatTheCallerGave(t *testing.T) {
	t.Parallel()
	e, _ := serve(t, t.TempDir())
	built, err := e.Build(t.Context(), engine.Request{Goal: "Check", Mode: "verify_only", Origin: withTwice(strings.Replace(twice, "2 * n", "2*n", 1))})
	require.NoError(t, err)
	verified := func() task.State {
		_, err := e.Verify(t.Context(), built.ID)
		require.NoError(t, err)
		built, err = e.Wait(t.Context(), built.ID, patience)
		require.NoError(t, err)
		return built.State
	}
	lenient := []byte(withTwice("").Files["forge.toml"] + "[verify]\nprofile = \"lite\"\n")
	project, err := e.Project(t.Context(), built.ID)
	require.NoError(t, err)
	require.NoError(t, project.Write("forge.toml", lenient)) // as a command would
	assert.Equal(t, task.Failed, verified())
	require.NoError(t, e.WriteFile(t.Context(), built.ID, "forge.toml", lenient))
	assert.Equal(t, task.Completed, verified())
}
