package runs_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/engine"
	"forge/internal/runs"
	"forge/internal/task"
)

const (
	goal  = `Python library with a function shout(text) in loud.py that returns the text in upper case, so "hey" gives "HEY".`
	stub  = "loud.py\n```python\ndef shout(text: str) -> str:\n    return text\n```\n"
	right = "loud.py\n```python\ndef shout(text: str) -> str:\n    return text.upper()\n```\n"
	tests = "tests/test_clause_1.py\n```python\nfrom loud import shout\ndef test_shouts():\n    assert shout('hey') == 'HEY'\n```\n"
)

func script(forTests string, code ...string) map[string][]string {
	return map[string][]string{"to be tested": {forTests}, "The check finds": code}
}

func (d desk) build(request engine.Request, want task.State) task.Task {
	built, err := d.forge.Build(d.t.Context(), request)
	require.NoError(d.t, err)
	require.Equal(d.t, want, built.State, "%+v", d.steps(built.ID))
	return built
}

// The runs differ in a harmless word first, and then in the code.
func TestAGoodRunAndABadOne(t *testing.T) {
	t.Parallel()
	ctx, plain := t.Context(), open(t, t.TempDir(), nil)
	able := plain.with(script(stub+tests, right))
	good := able.build(engine.Request{Goal: goal}, task.Completed).ID
	bad := plain.with(script("Here.\n\n"+stub+tests, "Hmm.", "Done.")).build(engine.Request{Goal: goal}, task.Failed).ID
	replies := plain.of(bad, "reply")
	require.Len(t, replies, 3)

	difference, err := plain.Diff(ctx, good, bad)
	require.NoError(t, err)
	assert.Equal(t, replies[0].Number-1, difference.Shared)
	assert.Equal(t, replies[0].Hash, difference.FirstDivergence.B.Hash)
	assert.Equal(t, "same", difference.Steps[1].Status, "the same call follows the other words")
	assert.Equal(t, []runs.FileChange{{Path: "loud.py", Status: "changed"}}, difference.Files)
	assert.Contains(t, difference.Diff, "-    return text.upper()\n+    return text\n")

	before := plain.rows("steps")
	bisected, err := plain.Bisect(ctx, runs.Bisection{Good: good, Bad: bad})
	require.NoError(t, err)
	require.True(t, bisected.Found, bisected.Summary)
	assert.Equal(t, replies[1].Hash, bisected.Step.B.Hash)
	assert.Equal(t, before, plain.rows("steps"), "trials are removed")
	_, err = plain.Bisect(ctx, runs.Bisection{Good: bad, Bad: good})
	require.ErrorContains(t, err, "does not pass")

	held, err := plain.Fork(ctx, good, runs.Forking{At: plain.of(good, "result")[0].Hash[:8], Hold: true})
	require.NoError(t, err)
	assert.Equal(t, task.Blocked, held.State)
	assert.Equal(t, before, plain.rows("steps"), "a prefix is not copied")
	assert.Contains(t, plain.file(held.ID, "loud.py"), "return text\n")
	assert.Empty(t, plain.file(held.ID, "tests/test_clause_1.py"))

	mended, err := plain.Fork(ctx, bad, runs.Forking{At: strconv.Itoa(replies[1].Number), Rewrite: new(right)})
	require.NoError(t, err)
	assert.Equal(t, task.Completed, mended.State, "%+v", plain.steps(mended.ID))
	assert.Zero(t, mended.Usage)
	assert.Equal(t, plain.steps(bad)[:replies[1].Number-1], plain.steps(mended.ID)[:replies[1].Number-1])
	_, err = plain.Fork(ctx, bad, runs.Forking{At: plain.of(bad, "check")[0].Hash, Rewrite: new("passed")})
	require.ErrorContains(t, err, "which Forge observed")

	carried, err := plain.with(script("unused", "unused", "unused", right)).Continue(ctx, bad, runs.Means{Model: "mock/cheap"})
	require.NoError(t, err)
	assert.Equal(t, task.Completed, carried.State, "%+v", plain.steps(bad))
	assert.Equal(t, 4, carried.Usage.Calls)
	assert.Equal(t, "mock/cheap", plain.of(bad, "reply")[3].Model)

	_, err = plain.Delete(ctx, good)
	require.NoError(t, err)
	assert.Len(t, plain.steps(held.ID), held.StepCount)
}

func TestAReplayRunsEverythingButTheModel(t *testing.T) {
	t.Parallel()
	ctx, plain := t.Context(), open(t, t.TempDir(), nil)
	id := plain.with(script(right+tests)).build(engine.Request{Goal: goal}, task.Completed).ID

	replayed, err := plain.Replay(ctx, id, runs.Means{})
	require.NoError(t, err)
	assert.True(t, replayed.Same, "%+v", replayed)
	assert.Nil(t, replayed.Parts[0].FirstDivergence)
	assert.Zero(t, replayed.Usage)

	other := plain.with(script("loud.py\n```python\ndef shout(text: str) -> str:\n    return str.upper(text)\n```\n" + tests))
	audited, err := other.Audit(ctx, runs.Audit{TargetModel: "cheap"})
	require.NoError(t, err)
	require.Len(t, audited.Runs, 1)
	assert.Equal(t, 1, audited.Passed, "%+v", audited)
	assert.InEpsilon(t, 0.9*audited.Runs[0].Before.Dollars, audited.Saving, 0.05)
	assert.Contains(t, plain.file(audited.Runs[0].TrialID, "loud.py"), "str.upper")

	audited, err = other.Audit(ctx, runs.Audit{TargetModel: "cheap", MaxBudget: new(0.0)})
	require.NoError(t, err)
	assert.Equal(t, 1, audited.Skipped)
	assert.Zero(t, audited.Usage)
}

func TestAnAuditSuggestsOnlyRulesThatItHasTried(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("four more builds")
	}
	d := open(t, t.TempDir(), script(stub+tests, "```tool\n{\"name\": \"read\", \"arguments\": {\"path\": \"loud.py\"}}\n```", right))
	id := d.build(engine.Request{Goal: goal}, task.Completed).ID
	audited, err := d.Audit(t.Context(), runs.Audit{TargetModel: "cheap", ByTool: true})
	require.NoError(t, err)
	assert.Equal(t, []string{"read:mock/cheap"}, audited.Rules)

	audited, err = d.with(script(stub+tests, "unused", "No.")).Audit(t.Context(), runs.Audit{TargetModel: "cheap", ByTool: true, Runs: []string{id}})
	require.NoError(t, err)
	assert.Equal(t, 1, audited.Failed)
	assert.Empty(t, audited.Rules)
}

func TestWorkAfterTheBuildIsReplayedFromWhatItStartedWith(t *testing.T) {
	t.Parallel()
	ctx, d := t.Context(), open(t, t.TempDir(), nil)
	id := d.build(engine.Request{Goal: "Convert a CSV file to JSON"}, task.Completed).ID
	require.NoError(t, d.forge.WriteFile(ctx, id, "NOTES.md", []byte("Mine.\n")))
	_, err := d.forge.Refactor(ctx, engine.Refactoring{TaskID: id, Goal: "Remove unused imports"})
	require.NoError(t, err)

	replayed, err := d.Replay(ctx, id, runs.Means{})
	require.NoError(t, err)
	require.Len(t, replayed.Parts, 2)
	assert.True(t, replayed.Same, "%+v", replayed)
	assert.Empty(t, d.file(replayed.Parts[0].ReplayID, "NOTES.md"))
	assert.Equal(t, "Mine.\n", d.file(replayed.Parts[1].ReplayID, "NOTES.md"))

	d.sql("UPDATE blobs SET data = 'Yours.' WHERE data = ?", []byte("Mine.\n"))
	_, err = d.Fork(ctx, id, runs.Forking{At: "last", Hold: true})
	assert.Equal(t, task.RunDamaged, task.CodeOf(err))
	assert.ErrorContains(t, err, "NOTES.md")
}
