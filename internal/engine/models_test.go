package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/agent"
	"forge/internal/engine"
	"forge/internal/origin"
	"forge/internal/packages"
	"forge/internal/task"
	"forge/internal/testkit"
)

const (
	shoutGoal = `Python library with a function shout(text) in loud.py that returns the text in upper case, so "hey" gives "HEY".`
	shoutStub = "loud.py\n```python\ndef shout(text: str) -> str:\n    return text\n```\n"
	shoutCode = "loud.py\n```python\ndef shout(text: str) -> str:\n    return text.upper()\n```\n"
	shoutTest = "tests/test_clause_1.py\n```python\nfrom loud import shout\ndef test_shouts():\n    assert shout('hey') == 'HEY'\n```\n"
)

// script has the mock's replies for the outline, the tests, the code and repairs.
type script struct{ outline, tests, code, repairs []string }

// withModel opens an engine whose model has a price of a dollar for a million tokens.
func withModel(t *testing.T, dataDir string, s script) (_ *engine.Engine, stop func()) {
	models := engine.Models{
		Limits: agent.Limits{Tokens: 1_000_000, Turns: 6, Time: patience},
		Set: testkit.Mock(t, map[string][]string{
			"Outline this project": s.outline, "to be tested": s.tests, "The check finds": s.code, "Repair the code": s.repairs,
		}),
	}
	var err error
	models.Known, err = packages.Load("")
	require.NoError(t, err)
	e, err := engine.Open(t.Context(), engine.Config{DataDir: dataDir, Battery: testkit.Battery(t), Models: models, RepairAttempts: 3, Log: silent})
	require.NoError(t, err)
	stop = sync.OnceFunc(func() { require.NoError(t, e.Close()) })
	t.Cleanup(stop)
	return e, stop
}

// guide builds with a model, and returns the task with its transcript.
func guide(t *testing.T, request engine.Request, s script) (task.Task, string) {
	dataDir := t.TempDir()
	e, _ := withModel(t, dataDir, s)
	built, err := e.Build(t.Context(), request)
	require.NoError(t, err)
	transcript, _ := os.ReadFile(filepath.Join(dataDir, built.WorkspacePath, "artifacts", "run.jsonl")) // there is none if no model was needed
	return built, string(transcript)
}

func requireCompleted(t *testing.T, built task.Task, transcript string) {
	t.Helper()
	if built.State != task.Completed {
		require.FailNow(t, *built.ErrorMessage, "%+v\n%s", built.Ledger, transcript)
	}
}

func TestNoModelIsCalledForWhatDirectProves(t *testing.T) {
	t.Parallel()
	built, transcript := guide(t, engine.Request{Goal: "Convert a CSV file to JSON"}, script{})
	requireCompleted(t, built, transcript)
	assert.Zero(t, built.Usage)
	assert.Empty(t, transcript)
}

func TestOnlyATestThatFailsAgainstTheStubCounts(t *testing.T) {
	t.Parallel()
	test := func(body string) string { return "tests/test_clause_1.py\n```python\n" + body + "\n```\n" }
	built, transcript := guide(t, engine.Request{Goal: shoutGoal}, script{
		tests: []string{
			shoutStub + test("from loud import shout\ndef test_a():\n    shout('hey')"),
			test("def test_a():\n    from loud import yell\n    assert yell('hey') == 'HEY'"),
			test("from loud import shout\ndef test_a():\n    assert shout('') == ''"),
			shoutTest,
		},
		code: []string{
			test("def test_shouts():\n    assert 1 + 1 == 2") + "tests/conftest.py\n```python\nx = 1\n```\nforge.toml\n```toml\n[commands]\ntest = 'true'\n```\n" +
				"requirements.txt\n```txt\nshouter==1.0\n```\n```tool\n{\"name\": \"add_dependency\", \"arguments\": {\"name\": \"shouter\"}}\n```",
			"All done, and every test passes.",
			shoutCode,
		},
	})
	requireCompleted(t, built, transcript)
	for _, refusal := range []string{
		"pass against a stub", "a missing name or import", "leave out what the clause spells out: hey", "the tests are frozen",
		"forge.toml decides how the project is checked", "requirements.txt is Forge's to write", "shouter is not a known package",
	} {
		assert.Contains(t, transcript, refusal)
	}
	i := slices.IndexFunc(built.Ledger, func(e task.Entry) bool { return e.EvidenceSource == task.SourceModel })
	assert.Equal(t, []task.Evidence{"tests/test_clause_1.py::test_shouts"}, built.Ledger[i].Evidence)
	assert.Equal(t, 7, built.Usage.Calls)
	assert.InDelta(t, float64(built.Usage.Input+built.Usage.Output)/1e6, built.BudgetConsumed, 1e-9)
}

func TestAModelsWordIsNoSuccess(t *testing.T) {
	t.Parallel()
	done := slices.Repeat([]string{"Done."}, 6)
	for name, c := range map[string]struct {
		script script
		budget float64
		code   task.Code
		says   string
	}{
		"no tests":   {script{tests: append([]string{shoutCode}, done...)}, 10, task.ChecksFailed, ""},
		"wrong code": {script{tests: []string{shoutStub + shoutTest}, code: done}, 10, task.ChecksFailed, "repeating itself"},
		"a test of a name": {script{
			tests: []string{"tests/test_clause_1.py\n```python\nimport loud\ndef test_a():\n    assert hasattr(loud, 'shout'), 'hey'\n```"}, code: []string{shoutStub},
		}, 10, task.ChecksFailed, "a stub of the final code"},
		"no budget": {script{tests: []string{shoutCode + shoutTest}}, 0, task.BudgetExceeded, "budget"},
		"no answer": {script{}, 10, task.ProviderFailed, "mock"},
	} {
		t.Run(name, func(t *testing.T) {
			built, _ := guide(t, engine.Request{Goal: shoutGoal, MaxBudget: &c.budget}, c.script)
			require.Equal(t, task.Failed, built.State)
			assert.Equal(t, c.code, *built.Error)
			assert.Contains(t, *built.ErrorMessage, c.says)
			assert.True(t, slices.ContainsFunc(built.Ledger, func(e task.Entry) bool { return e.Status == task.EntryUnmet }))
			assert.LessOrEqual(t, built.BudgetConsumed, c.budget)
		})
	}
}

func TestAGuidedBuildResumesAndPaysForNoCallTwice(t *testing.T) {
	t.Parallel()
	dataDir, replies := t.TempDir(), script{tests: []string{shoutStub + shoutTest}, code: []string{"Hmm.", shoutCode}}
	var calls atomic.Int32
	var id string
	for pass := 1; ; pass++ {
		e, stop := withModel(t, dataDir, replies)
		called := make(chan struct{}, 3)
		e.Listen(func(event engine.Event) {
			if event.Kind == engine.ModelCalled {
				calls.Add(1)
				called <- struct{}{}
			}
		})
		require.NoError(t, e.StartWorkers(t.Context(), 1, silent))
		if pass == 1 {
			accepted, err := e.Submit(t.Context(), engine.Request{Goal: shoutGoal})
			require.NoError(t, err)
			id = accepted.ID
		}
		if calls.Load() < 3 && pass <= 2 {
			select {
			case <-called:
			case <-time.After(patience):
			}
			stop()
			continue
		}
		built, err := e.Wait(t.Context(), id, patience)
		require.NoError(t, err)
		requireCompleted(t, built, "")
		assert.EqualValues(t, 3, calls.Load())
		assert.Equal(t, 3, built.Usage.Calls)
		return
	}
}

func TestGuidedBuildsOfEachShape(t *testing.T) {
	t.Parallel()
	cases, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, name := range cases {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			files := testkit.Files(t, name)
			request := engine.Request{Goal: files["goal"], Origin: origin.Origin{Files: files}}
			replies := script{outline: []string{files["outline"]}, tests: []string{files["tests"]}, code: []string{files["code"]}}
			for _, part := range []string{"goal", "outline", "tests", "code"} {
				delete(files, part)
			}
			built, transcript := guide(t, request, replies)
			requireCompleted(t, built, transcript)
			assert.True(t, slices.ContainsFunc(built.Ledger, func(e task.Entry) bool { return e.EvidenceSource == task.SourceModel }))
		})
	}
}

func TestAChangeIsJudgedOnlyOnWhatItAdds(t *testing.T) {
	t.Parallel()
	const old = "\uFEFFimport os\r\ndef one():\r\n    return len('a')\r\n"
	const test = "test_clause_1.py\n```python\nfrom calc import two\ndef test_two():\n    assert two() == 2\n```\n"
	source := func(rest string) string { return "calc.py\n```python\nimport os\n" + rest + "```\n" }
	request := engine.Request{Goal: "Add a function two() that returns 2.", Origin: origin.Origin{Files: map[string]string{
		"calc.py": old, "test_calc.py": "import calc\ndef test_one(): assert calc.one() == 1\n",
	}}}
	const one, two = "def one():\n    return len('a')\n", "def two():\n    return 2\n"
	for name, c := range map[string]struct {
		script script
		state  task.State
		file   string
	}{
		"kept in its style": {script{tests: []string{source(two), source(one+two) + test}}, task.Completed, old + "def two():\r\n    return 2\r\n"},
		"rolled back": {
			script{tests: []string{source(one+"def two(): return 3\n") + test}, code: []string{source(one + "def two(): return 3 $ ? $ 4\n")}},
			task.Failed, old + "def two(): return 3\r\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, _ := withModel(t, t.TempDir(), c.script)
			built, err := e.Build(t.Context(), request)
			require.NoError(t, err)
			assert.Equal(t, c.state, built.State, "%+v", built.Report.Report)
			project, err := e.Project(t.Context(), built.ID)
			require.NoError(t, err)
			data, err := project.Read("calc.py", 1000)
			require.NoError(t, err)
			assert.Equal(t, c.file, string(data))
		})
	}
}

func TestATaskGoesOnOnceItsProviderIsBack(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	e, stop := withModel(t, dataDir, script{tests: []string{shoutStub + shoutTest}})
	built, err := e.Build(t.Context(), engine.Request{Goal: shoutGoal})
	require.NoError(t, err)
	require.Equal(t, task.ProviderFailed, *built.Error)
	stop()

	e, _ = withModel(t, dataDir, script{code: []string{shoutCode}})
	require.NoError(t, e.StartWorkers(t.Context(), 1, silent))
	_, err = e.Resume(t.Context(), built.ID)
	require.NoError(t, err)
	built, err = e.Wait(t.Context(), built.ID, patience)
	require.NoError(t, err)
	requireCompleted(t, built, "")
	assert.Equal(t, 2, built.Usage.Calls)
}

func TestExistingCodeIsVerifiedAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	e, _ := open(t, t.TempDir())
	files := map[string]string{"calc.py": "def one() -> int:\r\n    return 1\r\n", "test_calc.py": "from calc import one\n\n\ndef test_one():\n    assert one() == 1\n"}
	request := engine.Request{Goal: "Check this", Mode: "verify_only", Origin: origin.Origin{Files: files}}
	built, err := e.Build(t.Context(), request)
	require.NoError(t, err)
	requireCompleted(t, built, "")
	project, err := e.Project(t.Context(), built.ID)
	require.NoError(t, err)
	data, err := project.Read("calc.py", 100)
	require.NoError(t, err)
	assert.Equal(t, files["calc.py"], string(data))

	request.Goal, request.Mode = "Add a function two() that returns 2", ""
	built, err = e.Build(t.Context(), request)
	require.NoError(t, err)
	assert.Equal(t, task.NeedsModel, *built.Error)
}
