package model

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func over(t *testing.T, some []dialect, test func(*testing.T, dialect)) {
	for _, d := range some {
		t.Run(d.name, func(t *testing.T) { test(t, d) })
	}
}

var streaming = []dialect{openAIDialect, anthropicDialect, geminiDialect, vertexDialect}

func priced(c *Config, _ *http.ServeMux) { c.Prices = "m=10/100/1" }

func TestEveryProviderIsInTheSuite(t *testing.T) {
	var names []string
	for _, d := range dialects {
		names = append(names, d.name)
	}
	for _, k := range kinds {
		assert.Contains(t, names, k.name)
	}
}

func TestTextArrivesWithoutReasoningAndIsPriced(t *testing.T) {
	over(t, dialects, func(t *testing.T, d dialect) {
		const text = "Grüße, 世界\n\ndata: [DONE]\n"
		request, heard := ask("Greet."), ""
		request.OnText = func(piece string) { heard += piece }
		request.Schema = json.RawMessage(`{"type":"object"}`)
		reply, usage, err := startWith(t, d, priced, canned{text: text}).complete(request)
		require.NoError(t, err)
		assert.Equal(t, Reply{Message: Message{Role: Assistant, Text: text}, Stop: Finished}, reply)
		assert.Equal(t, text, heard)
		want := Usage{Input: 1000, CachedInput: 400, Output: 50, Dollars: (600*10 + 400*1 + 50*100) / 1e6}
		if d.name == "inference" {
			want.CachedInput, want.Dollars = 0, (1000*10+50*100)/1e6
		}
		assert.Equal(t, want, usage)
	})
}

func TestCallsGoRoundWithDistinctIDs(t *testing.T) {
	over(t, dialects, func(t *testing.T, d dialect) {
		r := start(t, d, canned{text: "On it.", calls: []Call{{ID: "same", Name: "read", Arguments: `{"path":"é.py"}`}, {ID: "same", Name: "check"}}})
		request := askWithTools("Read it.")
		if !r.Traits(t.Context(), r.Default()).HasTools {
			_, _, err := r.complete(request)
			require.ErrorIs(t, err, ErrNoTools)
			assert.Equal(t, "inference", d.name)
			assert.Empty(t, r.sent())
			return
		}
		ids := map[string]bool{}
		for range 3 {
			reply, _, err := r.complete(request)
			require.NoError(t, err)
			require.Len(t, reply.Calls, 2)
			assert.Equal(t, Finished, reply.Stop)
			assert.Equal(t, `read{"path":"é.py"}`, reply.Calls[0].Name+reply.Calls[0].Arguments)
			assert.Equal(t, "{}", reply.Calls[1].Arguments)
			request.Messages = append(request.Messages, reply.Message)
			for _, c := range reply.Calls {
				assert.NotEmpty(t, c.ID)
				ids[c.ID] = true
				request.Messages = append(request.Messages, Message{Role: Result, CallID: c.ID, Tool: c.Name, Text: "print(1)"})
			}
		}
		assert.Len(t, ids, 6)
	})
}

// untidy has all that other providers, weak models and compaction leave in a history.
func untidy() []Message {
	long := strings.Repeat("x", 60)
	return []Message{
		{Role: Result, CallID: "cut", Tool: "read", Text: "orphan-result"},
		{Role: User, Text: "first-words"},
		{Role: Assistant, Text: " \n"},
		{Role: User},
		{Role: Assistant, Text: "\n", Calls: []Call{
			{ID: "functions.read:0", Name: "read", Arguments: `{"path": "cut sho`},
			{ID: long, Name: "read a file", Arguments: `["a.py"]`},
			{ID: "unanswered", Name: "check"},
		}},
		{Role: Result, CallID: long, Tool: "read a file", Text: "failed-result", IsError: true},
		{Role: User, Text: "between-results"},
		{Role: Result, CallID: "functions.read:0", Tool: "read"},
		{Role: Assistant, Calls: []Call{{ID: "unanswered", Name: "check", Arguments: "null"}}},
		{Role: Assistant, Text: "last-words"},
	}
}

func TestAHistoryFromElsewhereIsAcceptedAndLosesNothing(t *testing.T) {
	over(t, dialects, func(t *testing.T, d dialect) {
		r := start(t, d, canned{text: "Fine."})
		requests := []Request{ask("")}
		if d.name != "inference" {
			requests = append(requests, askWithTools(""))
		}
		for _, request := range requests {
			request.Messages = untidy()
			reply, _, err := r.complete(request)
			require.NoError(t, err)
			assert.Equal(t, "Fine.", reply.Text)
			assert.Equal(t, untidy(), request.Messages, "the caller's messages are not changed")
		}
		for _, body := range r.sent() {
			for _, words := range []string{"Be brief.", "orphan-result", "first-words", "failed-result", "between-results", "last-words"} {
				assert.Contains(t, body.Raw, words)
			}
		}
	})
}

func TestAReplySaysWhyItStopped(t *testing.T) {
	over(t, dialects, func(t *testing.T, d dialect) {
		for _, stop := range []Stop{Length, Refused} {
			if stop == Refused && d.name == "inference" {
				continue // it has no such reason
			}
			reply, _, err := start(t, d, canned{text: "def ma", stop: stop}).complete(ask("Write."))
			require.NoError(t, err)
			assert.Equal(t, stop, reply.Stop)
		}
	})
}

func TestMissingUsageIsEstimated(t *testing.T) {
	over(t, dialects, func(t *testing.T, d dialect) {
		request := ask("Count.")
		_, usage, err := start(t, d, canned{text: strings.Repeat("one ", 100), noUsage: true}).complete(request)
		require.NoError(t, err)
		assert.Equal(t, Estimate(request), usage.Input)
		assert.InDelta(t, 100, usage.Output, 10)
		assert.Equal(t, usage.Input+usage.Output, usage.Unpriced)
		assert.Zero(t, usage.Dollars)
	})
}

func TestTheBudgetIsHeldBeforeSending(t *testing.T) {
	over(t, dialects, func(t *testing.T, d dialect) {
		request := ask("Write.")
		prompt := Estimate(request)
		worst := float64(prompt) * promptMargin * 10
		inDollars, inTokens := startWith(t, d, priced, canned{text: "Ok."}), start(t, d, canned{text: "Ok."})
		for r, allowances := range map[*rig][3]Allowance{
			inDollars: {{Tokens: 1e6}, {Dollars: (worst + 255*100) / 1e6}, {Dollars: (worst + 300*100 + 50) / 1e6}},
			inTokens:  {{Dollars: 100}, {Tokens: prompt + 255}, {Tokens: prompt + 300}},
		} {
			for _, request.Allowance = range allowances[:2] {
				_, usage, err := r.complete(request)
				assert.Equal(t, task.BudgetExceeded, task.CodeOf(err))
				assert.Zero(t, usage)
				assert.Empty(t, r.sent())
			}
			request.Allowance = allowances[2]
			_, _, err := r.complete(request)
			require.NoError(t, err)
			if d.name != "mock" {
				assert.EqualValues(t, 300, r.sent()[0].Get(d.limit).Int())
			}
		}
	})
}

func TestRetriesArePaidFromTheSameAllowance(t *testing.T) {
	over(t, streaming, func(t *testing.T, d dialect) {
		r := startWith(t, d, priced, canned{text: strings.Repeat("one ", 450) + strings.Repeat("two ", 450), after: func(http.ResponseWriter, *http.Request) {}})
		request := ask("Write.")
		request.Allowance.Dollars = 0.11
		_, usage, err := r.complete(request)
		assert.Equal(t, task.BudgetExceeded, task.CodeOf(err))
		assert.Len(t, r.sent(), 1)
		assert.InDelta(t, 0.095, usage.Dollars, 0.005)
	})
}

func TestAnOutageIsRetriedWithBackoffAndThenReported(t *testing.T) {
	over(t, wired, func(t *testing.T, d dialect) {
		r := start(t, d, refuse(http.StatusBadGateway, "<h1>Bad Gateway</h1>"+strings.Repeat("é", 5000)))
		_, usage, err := r.complete(ask("Hi."))
		assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
		require.ErrorContains(t, err, "after 5 tries, HTTP 502")
		assert.Less(t, len(err.Error()), 800)
		assert.Zero(t, usage)
		require.Len(t, r.waits, 4)
		for i, wait := range r.waits {
			assert.True(t, wait >= time.Second<<i && wait < 1500*time.Millisecond<<i, "wait %d is %s", i, wait)
		}
	})
}

func TestARefusedKeyIsNamedAndNeverShown(t *testing.T) {
	over(t, wired, func(t *testing.T, d dialect) {
		r := start(t, d, refuse(http.StatusUnauthorized, `{"error":{"message":"Incorrect: `+key+`"}}`))
		_, _, err := r.complete(ask("Hi."))
		assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
		assert.Regexp(t, "Incorrect: .REDACTED.; check .*(_API_KEY|credentials)", err.Error())
		assert.Len(t, r.sent(), 1)
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	over(t, wired, func(t *testing.T, d dialect) {
		_, _, err := start(t, d, refuse(http.StatusTemporaryRedirect, "", "Location", elsewhere.URL)).complete(ask("Hi."))
		assert.ErrorContains(t, err, "redirects to \""+elsewhere.URL)
	})
}

func TestSilenceEndsACall(t *testing.T) {
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	ping := func(w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(time.Millisecond) {
			emit(w, `{"type":"ping"}`)
		}
	}
	over(t, wired, func(t *testing.T, d dialect) {
		t.Parallel()
		second := canned{text: "Half", after: ping}
		if d.name == "inference" {
			second.raw = hang
		}
		r := start(t, d, canned{raw: hang}, second)
		r.Traits(t.Context(), r.Default())
		r.wire.timeout = 100 * time.Millisecond
		_, _, err := r.complete(ask("Hi."))
		assert.Regexp(t, "after 2 tries.*FORGE_MODEL_TIMEOUT", err)
	})
}

func TestCancellingEndsACallAndKeepsItsCost(t *testing.T) {
	over(t, streaming, func(t *testing.T, d dialect) {
		r := start(t, d, canned{text: "Half", after: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		request := ask("Hi.")
		request.OnText = func(string) { cancel() }
		_, usage, err := r.Complete(ctx, r.Default(), request)
		require.ErrorIs(t, err, context.Canceled)
		assert.Positive(t, usage.Output)
		assert.Empty(t, r.waits)
	})
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	piece := strings.Repeat(" ", 60_000)
	over(t, []dialect{openAIDialect, inferenceDialect}, func(t *testing.T, d dialect) {
		r := start(t, d, canned{raw: func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				if d.name == "openai" {
					emit(w, `{"choices":[{"delta":{"reasoning_content":"`+piece+`"}}]}`)
				} else {
					fmt.Fprint(w, piece)
				}
			}
		}})
		_, _, err := r.complete(ask("Hi."))
		require.ErrorContains(t, err, "over the limit of 4 MiB")
		assert.Len(t, r.sent(), 1)
	})
}

func TestARefusalTeachesTheWindow(t *testing.T) {
	over(t, streaming, func(t *testing.T, d dialect) {
		r := start(t, d, refuse(http.StatusBadRequest, d.tooLong))
		_, _, err := r.complete(ask(strings.Repeat("word ", 7000)))
		require.ErrorIs(t, err, ErrTooLong)
		assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
		assert.Equal(t, Traits{Window: 6000, MaxOutput: 3000, HasTools: true}, r.Traits(t.Context(), r.Default()))

		// Refused though it seemed to fit: the estimate was low, so the window must shrink for the caller to cut more.
		_, _, err = r.complete(ask(strings.Repeat("word ", 4500)))
		require.ErrorIs(t, err, ErrTooLong)
		assert.Less(t, r.Traits(t.Context(), r.Default()).Window, 4500)
	})
}

func TestARefusedSchemaIsDroppedForThatRequest(t *testing.T) {
	over(t, streaming, func(t *testing.T, d dialect) {
		r := start(t, d, refuse(http.StatusBadRequest, `{"error":{"message":"Invalid schema: 'pattern' is not permitted"}}`), canned{text: "{}"})
		request := ask("Fill it in.")
		request.Schema = json.RawMessage(`{"title":"blueprint"}`)
		for range 2 {
			_, _, err := r.complete(request)
			require.NoError(t, err)
		}
		require.Len(t, r.sent(), 3)
		for i, hasSchema := range []bool{true, false, true} {
			assert.Equal(t, hasSchema, strings.Contains(r.sent()[i].Raw, `{"title":"blueprint"}`))
		}
	})
}

func TestALoopingReplyEndsAsIfAtItsLimit(t *testing.T) {
	for want, line := range map[string]func(int) string{
		"again and again\n":                          func(int) string { return `again and again\n` },
		"def test_a():\n    assert double(0) == 0\n": func(i int) string { return fmt.Sprintf(`def test_a():\n    assert double(%d) == %d\n`, i, 7*i) },
	} {
		r := start(t, openAIDialect, canned{raw: func(w http.ResponseWriter, r *http.Request) {
			for i := 0; r.Context().Err() == nil; i++ {
				emit(w, `{"choices":[{"delta":{"content":"`+line(i)+`"}}]}`)
			}
		}})
		reply, usage, err := r.complete(ask("Hi."))
		require.NoError(t, err)
		assert.Equal(t, Length, reply.Stop)
		assert.True(t, strings.HasPrefix(reply.Text, want))
		assert.InDelta(t, 1500, usage.Output, 1000)
	}
}
