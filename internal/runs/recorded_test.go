package runs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/model"
	"forge/internal/recorder"
	"forge/internal/runs"
	"forge/internal/task"
)

const theirKey = "their-own-key-0123"

// chat records a conversation in which a tool gives the weather, and returns its run.
func (d desk) chat(weather, answer string) runs.Run {
	ask := model.Message{Role: model.User, Text: "Weather? " + theirKey}
	call := model.Message{Role: model.Assistant, Calls: []model.Call{{ID: "c1", Name: "look", Arguments: `{"a":1,"b":2}`}}}
	first := d.record(call, ask)
	call.Calls = []model.Call{{ID: "c1", Name: "look", Arguments: `{"b": 2, "a": 1}`}}
	second := d.record(model.Message{Role: model.Assistant, Text: answer}, ask, call, model.Message{Role: model.Result, CallID: "c1", Text: weather})
	require.Equal(d.t, first.ID, second.ID)
	return second
}

func (d desk) record(reply model.Message, history ...model.Message) runs.Run {
	run, err := d.Record(d.t.Context(), recorder.Exchange{
		Model: model.Ref{Provider: "openai", Model: "gpt-4o"}, System: "Help.", Messages: history, Reply: model.Reply{Message: reply, Stop: model.Finished},
		Usage: model.Usage{Input: 1000, Output: 100}, Secrets: []string{theirKey},
	})
	require.NoError(d.t, err)
	return run
}

func TestCallsAreThreadedByTheirPrefix(t *testing.T) {
	t.Parallel()
	d := open(t, t.TempDir(), nil)
	sunny, rainy := d.chat("sun", "It is sunny."), d.chat("rain", "It rains.")
	assert.NotEqual(t, sunny.ID, rainy.ID)
	assert.Equal(t, 2, sunny.Usage.Calls)
	assert.InDelta(t, 2*(0.0025+0.001), sunny.Usage.Dollars, 1e-9)
	assert.Equal(t, 3+2+2, d.rows("steps"))
	assert.Zero(t, d.rows("steps WHERE content LIKE '%"+theirKey+"%'")+d.rows("runs WHERE title LIKE '%"+theirKey+"%'"))

	d.sql("UPDATE runs SET updated_at = ? WHERE id = ?", time.Now().Add(-time.Hour).UTC(), sunny.ID)
	pruned, err := d.forge.Prune(t.Context(), time.Now().Add(-time.Minute))
	require.NoError(t, err)
	assert.Equal(t, []string{sunny.ID}, pruned)
	assert.Len(t, d.steps(rainy.ID), 5)
	assert.Equal(t, 5, d.rows("steps"))
}

func TestAPrefixNamesARunOrAStep(t *testing.T) {
	t.Parallel()
	d := open(t, t.TempDir(), nil)
	a, b := d.chat("sun", "It is sunny."), d.chat("rain", "It rains.")
	path := d.steps(a.ID)
	for _, name := range []string{a.ID, a.ID[:10], a.ID[4:11], " " + strings.ToUpper(a.Head[:8]), path[3].Hash[:8]} {
		assert.Equal(t, path, d.steps(name), name)
	}
	_, err := d.Show(t.Context(), path[0].Hash[:8], true)
	require.ErrorContains(t, err, "could be the run")
	_, step, err := d.Name(t.Context(), path[0].Hash[:8])
	require.NoError(t, err)
	assert.Equal(t, path[0].Hash, step)
	for _, name := range []string{"", "%", "run_", "run_%", "\xff", "' OR 1=1"} {
		_, err := d.Show(t.Context(), name, true)
		assert.Equal(t, task.NotFound, task.CodeOf(err), name)
	}
	for _, name := range []string{"4", "#4", path[3].Hash[:8]} {
		detail, err := d.Step(t.Context(), a.ID, name)
		require.NoError(t, err)
		assert.Equal(t, "sun", detail.Value)
	}
	for _, name := range []string{"0", "6", "-1", path[3].Hash} {
		_, err := d.Step(t.Context(), b.ID, name)
		assert.Equal(t, task.NotFound, task.CodeOf(err), name)
	}
	d.sql("UPDATE steps SET prior = parent WHERE hash = ?", a.Head)
	_, err = d.Fork(t.Context(), a.ID, runs.Forking{At: "last", Hold: true})
	require.ErrorContains(t, err, fmt.Sprintf("step 5 (%.12s) of the run %s was changed", a.Head, a.ID))
	d.sql("DELETE FROM steps WHERE hash = ?", path[3].Hash)
	_, err = d.Diff(t.Context(), a.ID, b.ID)
	assert.ErrorContains(t, err, fmt.Sprintf("step 4 (%.12s) of the run %s is missing", path[3].Hash, a.ID))
}

func TestARecordedRunGoesOnAsAConversation(t *testing.T) {
	t.Parallel()
	ctx, d := t.Context(), open(t, t.TempDir(), map[string][]string{"Weather?": {"No idea.", "Fine, and sunny."}})
	good, bad := d.chat("sun", "It is sunny."), d.chat("rain", "It rains.")

	fork, err := d.Fork(ctx, bad.ID, runs.Forking{At: "4", Rewrite: new("sun")})
	require.NoError(t, err)
	assert.Equal(t, "Fine, and sunny.", d.steps(fork.ID)[4].Summary)
	assert.Equal(t, 1, fork.Usage.Calls)
	_, err = d.Continue(ctx, fork.ID, runs.Means{})
	assert.Equal(t, task.Conflict, task.CodeOf(err))
	forks, err := d.List(ctx, "fork", 10, 0)
	require.NoError(t, err)
	assert.Equal(t, []runs.Run{fork.Run}, forks)

	_, err = d.Bisect(ctx, runs.Bisection{Good: good.ID, Bad: bad.ID, Expect: "It "})
	require.ErrorContains(t, err, `has "It " too, in its last reply`)
	bisected, err := d.Bisect(ctx, runs.Bisection{Good: good.ID, Bad: bad.ID, Expect: "sunny"})
	require.NoError(t, err)
	assert.Equal(t, "rain", bisected.Step.B.Summary)

	replayed, err := d.Replay(ctx, good.ID, runs.Means{Provider: "mock"})
	require.NoError(t, err)
	assert.False(t, replayed.Same)
	assert.Equal(t, "No idea.", replayed.Parts[0].FirstDivergence.B.Summary)
	assert.Equal(t, "mock/m", replayed.Parts[0].FirstDivergence.B.Model)
}

func TestAnAnswerMayBeInACall(t *testing.T) {
	t.Parallel()
	d := open(t, t.TempDir(), map[string][]string{"": {"unused"}})
	answering := func(answer string) string {
		call := model.Call{ID: "c", Name: "answer", Arguments: `{"text": "` + answer + `"}`}
		return d.record(model.Message{Role: model.Assistant, Calls: []model.Call{call}}, model.Message{Role: model.User, Text: "Where?\x00"}).ID
	}
	bisected, err := d.Bisect(t.Context(), runs.Bisection{Good: answering(`Z\u00fcrich`), Bad: answering("Bern"), Expect: "Zürich"})
	require.NoError(t, err)
	assert.Equal(t, "answer text: Bern", bisected.Step.B.Summary)
	assert.Equal(t, 2, d.rows("runs WHERE title = 'Where? '"))
}

func TestAnAuditCountsARunOnceAndSuggestsNoRuleThatForgeRefuses(t *testing.T) {
	t.Parallel()
	d := open(t, t.TempDir(), map[string][]string{"": {`{"passes": true}`, "Sun."}})
	run := d.chat("sun", "It is sunny.")
	audited, err := d.Audit(t.Context(), runs.Audit{TargetModel: "cheap", JudgeModel: "m", ByTool: true, Runs: []string{run.ID, "last"}})
	require.NoError(t, err)
	assert.Equal(t, 1, audited.Passed)
	assert.Equal(t, []any{"look", 1}, []any{audited.Tools[0].Tool, audited.Tools[0].Passed})
	assert.Empty(t, audited.Rules)
}

func TestAModelJudgesRunsWithNoReport(t *testing.T) {
	t.Parallel()
	d := open(t, t.TempDir(), nil)
	d.record(model.Message{Role: model.Assistant, Text: "Four."}, model.Message{Role: model.User, Text: "Two and two?"})
	for ruling, want := range map[string]string{`{"passes": true}`: "passed", `{"passes": false, "reason": "off"}`: "failed", "Looks fine!": "skipped"} {
		judged := d.with(map[string][]string{"": {ruling}})
		audited, err := judged.Audit(t.Context(), runs.Audit{TargetModel: "cheap", JudgeModel: "m"})
		require.NoError(t, err)
		assert.Equal(t, want, audited.Runs[0].Status, audited.Runs[0].Reason)
		assert.Equal(t, want == "passed", audited.Saving > 0)

		audited, err = judged.Audit(t.Context(), runs.Audit{TargetModel: "cheap"})
		require.NoError(t, err)
		assert.Contains(t, audited.Runs[0].Reason, "judge_model")
	}
}
