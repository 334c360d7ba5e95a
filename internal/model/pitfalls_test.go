package model

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

const googleLimit = `{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.","details":[
	{"violations":[{"quotaId":"GenerateRequestsPerMinutePerProjectPerModel"}]},{"retryDelay":"17s"}]}}`

func Test429WithAShortRetryAfterIsWaitedOut(t *testing.T) {
	over(t, wired, func(t *testing.T, d dialect) {
		r := start(t, d,
			refuse(http.StatusTooManyRequests, "", "Retry-After", "7"),
			refuse(http.StatusTooManyRequests, "", "Retry-After-Ms", "9500", "Retry-After", "1"),
			refuse(http.StatusTooManyRequests, googleLimit),
			canned{text: "Ok."})
		reply, _, err := r.complete(ask("Hi."))
		require.NoError(t, err)
		assert.Equal(t, "Ok.", reply.Text)
		require.Len(t, r.waits, 3)
		for i, asked := range []time.Duration{7 * time.Second, 9500 * time.Millisecond, 17 * time.Second} {
			assert.GreaterOrEqual(t, r.waits[i], asked)
			assert.Less(t, r.waits[i], asked+2*time.Second)
		}
	})
}

func Test429ForHoursOrASpentQuotaFailsAtOnceWithTheReason(t *testing.T) {
	tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
	over(t, wired, func(t *testing.T, d dialect) {
		for reason, answer := range map[string]canned{
			"wait of 2h0m0s.*Hourly quota": refuse(http.StatusTooManyRequests, `{"detail":"Hourly quota"}`, "Retry-After", "7200"),
			"wait of 2[34]h":               refuse(http.StatusTooManyRequests, "", "Retry-After", tomorrow),
			"spent.*Out of credit":         refuse(http.StatusTooManyRequests, `{"error":{"message":"Out of credit","code":"insufficient_quota"}}`),
			"spent.*your plan":             refuse(http.StatusTooManyRequests, strings.Replace(googleLimit, "PerMinute", "PerDay", 1)),
			"credit balance":               refuse(http.StatusBadRequest, `{"error":{"message":"Your credit balance is too low"}}`),
		} {
			r := start(t, d, answer)
			_, _, err := r.complete(ask("Hi."))
			assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
			assert.Regexp(t, reason, err)
			assert.Len(t, r.sent(), 1)
			assert.Empty(t, r.waits)
		}
	})
}

func Test400ForMaxTokensOrTemperatureGetsTheAcceptedForm(t *testing.T) {
	r := start(t, openAIDialect,
		refuse(http.StatusBadRequest, `{"error":{"message":"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.","param":"max_tokens"}}`),
		refuse(http.StatusBadRequest, `{"error":{"message":"Unsupported value: 'temperature' does not support 0.2 with this model.","param":"temperature"}}`),
		refuse(http.StatusBadRequest, `{"error":{"message":"max_tokens is too large: 1000. This model supports at most 800 completion tokens, whereas you provided 1000."}}`),
		refuse(http.StatusBadRequest, `{"error":{"message":"Function tools with reasoning_effort are not supported for m in /v1/chat/completions."}}`),
		canned{text: "Ok."})
	for range 2 {
		_, _, err := r.complete(askWithTools("Hi."))
		require.NoError(t, err)
	}
	const form = "[max_tokens,temperature,max_completion_tokens,reasoning_effort]"
	require.Len(t, r.sent(), 6, "the second call starts with the accepted form")
	assert.Equal(t, "[1000,0.2]", r.sent()[0].Get(form).Raw)
	assert.Equal(t, `[800,"none"]`, r.sent()[5].Get(form).Raw)
	assert.False(t, r.sent()[5].Get("max_tokens").Exists())
	assert.Empty(t, r.waits)
}

func Test200WithNoChoicesNamesTheBaseURL(t *testing.T) {
	answers := []canned{refuse(http.StatusOK, `{"choices":[]}`), refuse(http.StatusOK, "<!doctype html>"), refuse(http.StatusNotFound, "404 page not found")}
	over(t, wired, func(t *testing.T, d dialect) {
		for _, answer := range answers {
			r := start(t, d, answer)
			_, _, err := r.complete(ask("Hi."))
			assert.Regexp(t, "check .*[A-Z]_URL", err)
			assert.Len(t, r.sent(), 1)
		}
	})
	for _, answer := range append(answers, streamOf("[DONE]"), refuse(http.StatusOK, `{"error":"Unexpected endpoint or method. (POST /chat/completions)"}`)) {
		r := startWith(t, openAIDialect, func(c *Config, _ *http.ServeMux) { c.OpenAIURL = strings.TrimSuffix(c.OpenAIURL, "/v1") }, answer)
		_, _, err := r.complete(ask("Hi."))
		assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
		assert.ErrorContains(t, err, "OPENAI_BASE_URL, which for most servers ends in /v1")
	}
}

func TestAPromptOverTheContextSizeIsBudgetedBeforeSending(t *testing.T) {
	over(t, dialects, func(t *testing.T, d dialect) {
		r := startWith(t, d, func(c *Config, _ *http.ServeMux) { c.Context = 1200 }, canned{text: "Ok."})
		_, usage, err := r.complete(ask(strings.Repeat("word ", 1000)))
		require.ErrorIs(t, err, ErrTooLong)
		assert.Zero(t, usage)
		assert.Empty(t, r.sent())

		request := ask(strings.Repeat("word ", 800))
		_, _, err = r.complete(request)
		require.NoError(t, err)
		if d.name != "mock" {
			assert.EqualValues(t, 1200-Estimate(request), r.sent()[0].Get(d.limit).Int(), "the reply gets the room that is left")
		}
	})
}

func TestAPromptCutSilentlyIsCaughtByItsUsage(t *testing.T) {
	r := start(t, openAIDialect, streamOf(`{"choices":[{"delta":{"content":"What file?"},"finish_reason":"stop"}],"usage":{"prompt_tokens":4090,"completion_tokens":3}}`))
	reply, usage, err := r.complete(ask(strings.Repeat("word ", 9000)))
	require.ErrorIs(t, err, ErrTooLong)
	require.ErrorContains(t, err, "OLLAMA_CONTEXT_LENGTH")
	assert.Zero(t, reply)
	assert.Equal(t, 4093, usage.Unpriced)
	assert.Equal(t, 4096, r.Traits(t.Context(), r.Default()).Window)
}

func TestAStreamThatBreaksOrCarriesAnErrorIsRetriedWithNothingHalfApplied(t *testing.T) {
	over(t, streaming, func(t *testing.T, d dialect) {
		for name, end := range map[string]http.HandlerFunc{
			"closed":     func(http.ResponseWriter, *http.Request) {},
			"reset":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			"half event": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`data: {"cho`)) },
			"error": func(w http.ResponseWriter, _ *http.Request) {
				emit(w, d.errorEvent)
				emit(w, "[DONE]")
			},
		} {
			r := start(t, d, canned{text: strings.Repeat("half ", 20), after: end}, canned{text: "Whole."})
			reply, usage, err := r.complete(ask("Hi."))
			require.NoError(t, err, name)
			assert.Equal(t, Message{Role: Assistant, Text: "Whole."}, reply.Message, name)
			assert.Len(t, r.waits, 1, name)
			assert.Greater(t, usage.Input, 1000, "%s: the broken reply is paid for", name)
			assert.GreaterOrEqual(t, usage.Output, 50+20, name)
		}
	})
}
