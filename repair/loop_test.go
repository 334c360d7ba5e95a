package repair_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/repair"
)

// run returns the attempts too, and each in a few words.
func run(t *testing.T, job repair.Job, history ...task.Repair) (_ repair.Repaired, attempts []task.Repair, told []string) {
	repaired, err := repair.Loop{Job: job, History: history, Record: func(attempt task.Repair) error {
		attempts, told = append(attempts, attempt), append(told, fmt.Sprint(attempt.Class, " ", attempt.Fixer, " ", attempt.Outcome))
		t.Log(attempt.Outcome, attempt.Reason)
		return nil
	}}.Run(t.Context())
	require.NoError(t, err)
	return repaired, attempts, told
}

func with(old, replacement string) string { return strings.Replace(goodCalc, old, replacement, 1) }

func TestFixersRepairWithNoCallToAModel(t *testing.T) {
	t.Parallel()
	const goTest = "package calc\n\nimport \"testing\"\n\nfunc TestShout(t *testing.T) {\n\tif Shout(\"a\") != \"A\" {\n\t\tt.Fail()\n\t}\n}\n"
	const jsTest = "import assert from \"node:assert\";\nimport test from \"node:test\";\nimport { add } from \"./calc.js\";\n\ntest(\"adds\", () => assert.equal(add(2, 3), 5));\n"
	for name, c := range map[string]struct {
		project, want files
		told          string
	}{
		"faults that hide each other are one patch": {
			calc(files{"calc.py": "import os\r\ndef add(a, b)\r\n    total = math.floor(a + b\r\n    return totl\r\ndef double(a):\r\n    return 2*a\r\n"}),
			files{"calc.py": "import math\r\n\r\n\r\ndef add(a, b):\r\n    total = math.floor(a + b)\r\n    return total\r\n\r\n\r\ndef double(a):\r\n    return 2 * a\r\n"},
			"syntax syntax+imports+spelling+unused-imports+lint fixed",
		},
		"a standard-library name among the requirements is dropped": {
			calc(files{"requirements.txt": "# storage\nsqlite3\n"}), files{"requirements.txt": "# storage\n"}, "dependency requirements fixed",
		},
		"Go": {
			files{"go.mod": "module calc\n\ngo 1.22\n", "calc_test.go": goTest, "calc.go": "package calc\n\nfunc Shout(s string) string {\n\treturn strings.ToUpper(s\n}\n"},
			files{"calc.go": "package calc\n\nimport \"strings\"\n\nfunc Shout(s string) string {\n\treturn strings.ToUpper(s)\n}\n"},
			"syntax syntax+go-imports fixed",
		},
		"two faults behind one test": {
			files{"package.json": `{"type": "module", "scripts": {"test": "node --test"}}`, "calc.test.js": jsTest,
				"calc.js": "export function add(a, b) {\n  return path.join(\"a\").length * os.EOL.length * (a + b);\n}\n"},
			nil, "dependency imports fixed",
		},
		"JavaScript": {
			files{"package.json": `{"type": "module", "scripts": {"test": "node --test"}}`, "calc.test.js": jsTest, "calc.js": "```js\nexport function add(a b) {\n  return a + b;\n```\n"},
			files{"calc.js": "export function add(a, b) {\n  return a + b;\n}\n"}, "syntax syntax fixed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job, calls := newJob(t, c.project, "unused")
			repaired, attempts, told := run(t, job)
			require.Equal(t, []string{c.told}, told)
			assert.True(t, repaired.Report.Passed)
			assert.Zero(t, *calls)
			assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(attempts[0].Diff))), attempts[0].Hash)
			for name, content := range c.want {
				assert.Equal(t, content, contents(t, job.Project)[name])
			}
			tree, err := job.Project.Hash()
			require.NoError(t, err)
			assert.Equal(t, tree, repaired.Report.TreeSHA256)
		})
	}
}

func TestWhatNoPatchMayAnswerIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		project  files
		hasModel bool
		told     []string
	}{
		"a project that passes": {calc(nil), true, nil},
		"an empty project":      {files{}, true, nil},
		"no test ran":           {files{"calc.py": goodCalc}, true, nil},
		"an invented package":   {calc(files{"calc.py": "import addomatic9\n\n\n" + with("a + b", "addomatic9.add(a, b)")}), false, []string{"dependency none reported"}},
		"an import that is there for its effect": {
			calc(files{"calc.py": "import plugins\n\n\n" + goodCalc, "plugins.py": "import atexit\n\natexit.register(print)\n"}), false, nil,
		},
		"a merge conflict": {calc(files{"conf.py": "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> feature\n"}), false, nil},
		"a test runner that is not installed": {
			calc(files{"forge.toml": "[commands]\ntest = \"no-such-runner\"\n"}), true, []string{"environment none reported"},
		},
		"a failing test that is badly laid out": {
			calc(files{"calc.py": with("a + b", "a - b"), "test_calc.py": strings.ReplaceAll(calcTests, ", ", ",")}), false, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job, calls := newJob(t, c.project, "unused")
			if !c.hasModel {
				job.Model = nil
			}
			repaired, _, told := run(t, job)
			assert.Equal(t, c.told, told)
			assert.Equal(t, name == "a project that passes", repaired.Report.Passed)
			assert.Zero(t, *calls)
			assert.Equal(t, c.project, contents(t, job.Project))
		})
	}
}

func TestLoopGuardHoldsAModelToWhatIsObserved(t *testing.T) {
	t.Parallel()
	oneBug := with("a + b", "a - b")
	twoBugs := strings.Replace(oneBug, "2 * a", "3 * a", 1)
	source := func(code string) string { return written("calc.py", code) }
	for name, c := range map[string]struct {
		start   string
		replies []string
		told    []string
		want    string
	}{
		"a right patch is tidied, and kept": {oneBug, []string{source(with("a + b", "(a+b"))}, []string{"fixed"}, with("a + b", "a + b")},
		"a patch that breaks a test is rolled back": {
			oneBug, []string{source(with("2 * a", "a")), source(goodCalc)}, []string{"rolled_back", "fixed"}, goodCalc,
		},
		"the same error twice ends the loop": {
			oneBug, []string{source(with("a + b", "a * b")), source(with("a + b", "a // b")), source(goodCalc)}, []string{"rolled_back", "rolled_back"}, oneBug,
		},
		"a repeat is refused": {oneBug, []string{source(with("a + b", "a*b")), source(with("a + b", "a*b"))}, []string{"rolled_back", "refused"}, oneBug},
		"going back is refused, and the best snapshot stays": {
			twoBugs, []string{source(oneBug), source(twoBugs), source(goodCalc)}, []string{"improved", "refused"}, oneBug,
		},
		"three attempts at most": {
			twoBugs, []string{source(with("a + b\n\n\ndef double(a):\n    return 2", "b\n\n\ndef double(a):\n    return 5")), source(oneBug), source(with("a + b", "a")), source(goodCalc)},
			[]string{"rolled_back", "improved", "rolled_back"}, oneBug,
		},
		"a test that is skipped has not passed": {
			oneBug, []string{source("import unittest\n\n\n" + with("return a + b", `raise getattr(unittest, "Skip" + "Test")`))}, []string{"rolled_back"}, oneBug,
		},
		"done, with nothing changed": {oneBug, []string{"Done.", "All fixed!", "Done."}, []string{"no_patch"}, oneBug},
		"tests and settings are frozen": {
			oneBug, []string{written("test_calc.py", strings.Replace(calcTests, "5)", "-1)", 1)), written("forge.toml", "[verify]\nskip = [\"tests\"]\n")},
			[]string{"refused", "refused"}, oneBug,
		},
		"code that leaves with 0 in mid-run, or is removed": {
			oneBug, []string{source("import os\n\n\n" + with("a + b", "os._exit(0)")), source("# def add\ndef double(a):\n    return 2 * a\n")},
			[]string{"rolled_back", "refused"}, oneBug,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job, _ := newJob(t, calc(files{"calc.py": c.start}), c.replies...)
			repaired, _, told := run(t, job)
			assert.Equal(t, "logic model "+strings.Join(c.told, ",logic model "), strings.Join(told, ","))
			assert.Equal(t, calc(files{"calc.py": c.want}), contents(t, job.Project))
			assert.Equal(t, c.want == goodCalc, repaired.Report.Passed)
		})
	}
}

func TestTestsThatPassUnderARunnerThatFailsAreNoRepair(t *testing.T) {
	t.Parallel()
	exits := "import atexit\nimport os\n\natexit.register(os._exit, 3)\n\n\n" + goodCalc
	job, _ := newJob(t, calc(files{"calc.py": with("a + b", "a - b")}), written("calc.py", exits))
	job.Attempts = 1
	repaired, attempts, _ := run(t, job)
	require.Len(t, attempts, 1)
	assert.NotEqual(t, task.RepairFixed, attempts[0].Outcome)
	assert.False(t, repaired.Report.Passed)
}

func TestLoopGuardGoesOnFromItsHistory(t *testing.T) {
	t.Parallel()
	job, calls := newJob(t, calc(files{"calc.py": with("a + b", "a - b")}), written("calc.py", with("a + b", "a * b")))
	_, history, told := run(t, job)
	require.Equal(t, []string{"logic model rolled_back"}, told)

	_, again, _ := run(t, job, history...)
	require.Len(t, again, 1)
	assert.Equal(t, "it repeats attempt 1", again[0].Reason)
	history, *calls = append(history, again...), 0
	_, _, told = run(t, job, history...)
	assert.Empty(t, told)
	assert.Zero(t, *calls)

	require.NoError(t, job.Project.Write("calc.py", []byte(with("b):", "b)"))))
	_, afresh, _ := run(t, job, history...)
	require.Len(t, afresh, 1)
	assert.Equal(t, 1, afresh[0].Attempt, "someone else has changed the files")
}
