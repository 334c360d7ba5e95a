package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

var finish = calling("write", scripted{"path": "end.txt", "content": "end"})

func TestSayingDoneIsNotEnough(t *testing.T) {
	d := newDesk(t, nil, nil, "Done!", finish, "Done now.")
	require.NoError(t, d.Work(t.Context(), d.job()))
	assert.Contains(t, d.told(), "end.txt is missing")
	assert.Len(t, d.called, 3)
}

func TestAJobStopsAtItsLimits(t *testing.T) {
	var listings []any
	for i := range 20 {
		listings = append(listings, calling("list", scripted{"path": fmt.Sprint(i)}))
	}
	same := calling("read", scripted{"path": "a"})
	for want, c := range map[string]struct {
		replies []any
		time    time.Duration
		calls   int
	}{
		"after 12 turns":       {listings, time.Hour, 12},
		"for repeating itself": {[]any{same, listings[0], same, listings[1], same, finish}, time.Hour, 5},
		"at the time limit":    {[]any{scripted{"text": "late", "delay_ms": 600_000}}, 50 * time.Millisecond, -1},
		"refused the request":  {[]any{scripted{"text": "no", "stop": "refused"}}, time.Hour, 1},
	} {
		d := newDesk(t, nil, nil, c.replies...)
		d.Limits.Time = c.time
		d.Agent = New(d.Config)
		err := d.Work(t.Context(), d.job())
		require.ErrorAs(t, err, new(*GaveUp), want)
		assert.ErrorContains(t, err, want)
		if c.calls >= 0 {
			assert.Len(t, d.called, c.calls, want)
		}
	}
}

func TestTheTokenCapHoldsBeforeACall(t *testing.T) {
	costly := calling("list", nil)
	costly["usage"] = scripted{"input_tokens": 9000, "output_tokens": 900}
	d := newDesk(t, nil, nil, costly, finish, "done")
	d.Limits.Tokens = 10_000
	assert.Equal(t, task.BudgetExceeded, task.CodeOf(d.Work(t.Context(), d.job())))
	assert.Equal(t, task.Usage{Calls: 1, Input: 9000, Output: 900, Unpriced: 9900}, d.Run.Usage())
}

func TestTheFallbackTakesOverForGood(t *testing.T) {
	d := newDesk(t, nil, map[string]string{"FORGE_FALLBACK_MODEL": "spare"}, scripted{"model": "main", "error": "down"}, finish, "done")
	require.NoError(t, d.Work(t.Context(), d.job()))
	assert.Equal(t, []string{"main", "spare", "spare"}, d.called)
}

func TestARuleChoosesTheModelForOneTurn(t *testing.T) {
	d := newDesk(t, nil, map[string]string{"FORGE_AFTER_TOOL": "list:cheap,check:mock/strong"},
		calling("list", nil), calling("read", scripted{"path": "x"}), calling("check", nil), finish, "done")
	require.NoError(t, d.Work(t.Context(), d.job()))
	assert.Equal(t, []string{"main", "cheap", "main", "strong", "main"}, d.called)
}

func TestAnInterruptedJobPaysForNoCallTwice(t *testing.T) {
	files := map[string]string{"a.txt": "one\n"}
	replies := []any{calling("edit", scripted{"path": "a.txt", "old": "one", "new": "two"}), calling("read", scripted{"path": "a.txt"}), "done", finish, "done"}
	for stopAt := 1; stopAt <= len(replies); stopAt++ {
		d := newDesk(t, files, nil, replies...)
		config := d.Config
		ctx, interrupt := context.WithCancel(t.Context())
		d.OnCall = interruptingAfter(stopAt, config.OnCall, interrupt)
		_ = d.Work(ctx, d.job()) // the last call leaves nothing to interrupt
		d.start(files, config)
		require.NoError(t, d.Work(t.Context(), d.job()))
		assert.Len(t, d.called, len(replies), "stopped after call %d", stopAt)
		assert.Equal(t, "two\n", d.file("a.txt"))
	}
}

func interruptingAfter[A, B, C any](calls int, next func(A, B, C), interrupt func()) func(A, B, C) {
	return func(a A, b B, c C) {
		next(a, b, c)
		if calls--; calls == 0 {
			interrupt()
		}
	}
}

func TestAskTellsTheModelWhatWasWrong(t *testing.T) {
	d := newDesk(t, nil, nil, "I cannot.", `{"n": 1}`, "<think>{}</think>Here:\n```json\n{\"n\": 2}\n```")
	var got struct{ N int }
	require.NoError(t, d.Ask(t.Context(), "Pick.", json.RawMessage(`{"type":"object"}`), func(answer json.RawMessage) error {
		if err := json.Unmarshal(answer, &got); err != nil || got.N == 1 {
			return errors.New("n must be even")
		}
		return nil
	}))
	assert.Equal(t, 2, got.N)
	assert.Contains(t, d.told(), "n must be even")
}
