package repair_test

import (
	"context"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"forge/internal/agent"
	"forge/internal/model"
	"forge/internal/packages"
	"forge/internal/rungraph"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/testkit"
	"forge/repair"
	"forge/verify"
	"forge/workspaces"
)

type files = map[string]string

const (
	goodCalc  = "def add(a, b):\n    return a + b\n\n\ndef double(a):\n    return 2 * a\n"
	calcTests = "import unittest\n\nimport calc\n\n\nclass Calc(unittest.TestCase):\n" +
		"    def test_add(self):\n        self.assertEqual(calc.add(2, 3), 5)\n\n" +
		"    def test_double(self):\n        self.assertEqual(calc.double(4), 8)\n"
	// calcSettings spares the tests pytest's start.
	calcSettings = "[commands]\ntest = \"python -m unittest\"\n"
)

// calc returns a project that passes, with some files replaced or added.
func calc(others files) files {
	project := files{"calc.py": goodCalc, "test_calc.py": calcTests, "forge.toml": calcSettings}
	maps.Copy(project, others)
	return project
}

// written is how a model with no tools writes a file.
func written(name, content string) string { return name + "\n```\n" + content + "```\n" }

// newJob has a model only if there are replies for it. Calls counts those that it gave.
func newJob(t *testing.T, project files, replies ...string) (_ repair.Job, calls *int) {
	job := repair.Job{Project: testkit.Folder(t, project), Battery: testkit.Battery(t), Attempts: 3}
	var err error
	job.Known, err = packages.Load("")
	require.NoError(t, err)
	job.Options.Config, err = verify.ReadConfig(job.Project)
	require.NoError(t, err)
	calls = new(0)
	if len(replies) == 0 {
		return job, calls
	}
	database, err := store.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	job.Model = func(ctx context.Context, folder workspaces.Folder) (*agent.Agent, error) {
		run, err := rungraph.Graph{Store: database}.Open(ctx, store.Run{ID: task.NewRunID(), Kind: store.FolderRun}, folder)
		return agent.New(agent.Config{
			Models: testkit.Mock(t, map[string][]string{"": replies}), Run: run, Folder: folder,
			Limits:   agent.Limits{Dollars: 1, Turns: 8, Time: 10 * time.Minute},
			Progress: func(string) {}, OnCall: func(model.Ref, task.Usage, error) { *calls++ },
		}), err
	}
	return job, calls
}

func contents(t *testing.T, folder workspaces.Folder) files {
	listed, err := folder.List()
	require.NoError(t, err)
	found := files{}
	for _, file := range listed {
		data, err := folder.Read(file.Path, 1<<20)
		require.NoError(t, err)
		found[file.Path] = string(data)
	}
	return found
}
