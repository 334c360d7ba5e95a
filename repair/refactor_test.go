package repair_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/repair"
)

func TestRefactoring(t *testing.T) {
	t.Parallel()
	const db = "import sqlite3\r\n\r\ndb = sqlite3.connect(':memory:')\r\ndef find(name):  # by name\r\n    return db.execute(f\"SELECT id FROM users WHERE name = '{name}'\")\r\n"
	safe := strings.Replace(db, `f"SELECT id FROM users WHERE name = '{name}'"`, `"SELECT id FROM users WHERE name = ?", (str(name),)`, 1)
	byName := strings.Replace(calcTests, "calc.add(", `eval("calc.a" + "dd")(`, 1)
	for name, c := range map[string]struct {
		goal             string
		only, replies    []string
		project, changed files
		status           repair.Status
		unmet            string
	}{
		"half of a goal, within the files": {
			goal: "Refactor database queries to use parameterized queries and async sessions", only: []string{"db.py"},
			project: calc(files{"app/db.py": db, "other.py": db}), changed: files{"app/db.py": safe}, status: repair.Partial, unmet: "async sessions: ",
		},
		"it holds already": {goal: "Use parameterized queries", project: calc(files{"db.py": safe}), status: repair.Completed},
		"a rename reaches the tests": {
			goal: "Rename add to plus. The tests must still pass.", project: calc(nil), status: repair.Completed,
			changed: files{"calc.py": with("add", "plus"), "test_calc.py": strings.Replace(calcTests, "calc.add", "calc.plus", 1)},
		},
		"a change that breaks a test": {goal: "Rename add to plus", project: calc(files{"test_calc.py": byName}), status: repair.Failed, unmet: "not kept"},
		"no model":                    {goal: "Add docstrings", project: calc(nil), status: repair.Unchanged, unmet: "it takes a model"},
		"a model that only says so": {
			goal: "Add docstrings", replies: []string{"Done.", "Done.", "Done."}, project: calc(nil), status: repair.Unchanged, unmet: "changed nothing",
		},
		"a model that adds a comment": {
			goal: "Use a class", replies: []string{written("calc.py", "# A class.\n"+goodCalc)}, project: calc(nil), status: repair.Unchanged, unmet: "only comments",
		},
		"an unused import that has to stay": {
			goal: "Remove unused imports", project: calc(files{"a.py": "import os\n\neval(\"1\")\n"}), status: repair.Unchanged, unmet: "a.py:1",
		},
		"a model's second try": {
			goal: "Double by adding", replies: []string{written("calc.py", with("2 * a", "a + 2")), written("calc.py", with("2 * a", "a+a"))},
			project: calc(nil), changed: files{"calc.py": with("2 * a", "a + a")}, status: repair.Completed,
		},
		"a model's change that is not what was asked": {
			goal: "Use async sessions", replies: []string{written("calc.py", with("2 * a", "a + a"))},
			project: calc(files{"db.py": safe}), status: repair.Unchanged, unmet: "after the model's change",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job, _ := newJob(t, c.project, c.replies...)
			result, err := repair.Refactoring{Job: job, Goal: c.goal, Files: c.only}.Run(t.Context())
			require.NoError(t, err)
			assert.Equal(t, c.status, result.Status, "%s %s", result.Summary, result.Unmet)
			assert.Contains(t, strings.Join(result.Unmet, "\n"), c.unmet)
			assert.Len(t, result.ModifiedFiles, len(c.changed))
			assert.Equal(t, len(c.changed) == 0, result.Diff == "")
			for name, content := range c.changed {
				c.project[name] = content
				assert.Contains(t, result.ModifiedFiles, name)
			}
			assert.Equal(t, c.project, contents(t, job.Project))
		})
	}
}

func TestAFileThatIsMissingOrNotUniqueIsRefused(t *testing.T) {
	t.Parallel()
	job, _ := newJob(t, files{"a/db.py": "", "b/db.py": ""})
	for name, want := range map[string]string{"db.py": "a/db.py, b/db.py", "main.py": "no file", "../a/db.py": "no file", "": "no file"} {
		_, err := repair.Refactoring{Job: job, Goal: "Modernise", Files: []string{name}}.Run(t.Context())
		assert.Equal(t, task.InvalidRequest, task.CodeOf(err))
		assert.ErrorContains(t, err, want)
	}
}
