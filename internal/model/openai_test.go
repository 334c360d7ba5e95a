package model

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func TestCallsAreReadFromUnevenPieces(t *testing.T) {
	const a, b = `"{\"path\":\"a\"}"`, `"{\"path\":\"b\"}"`
	const opens, endsA, endsB = `"{\"path\":"`, `"\"a\"}"`, `"\"b\"}"`
	piece := func(fields, name, arguments string) string {
		return fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{%s"function":{"name":%q,"arguments":%s}}]}}]}`, fields, name, arguments)
	}
	for name, pieces := range map[string][]string{
		"no ids":           {piece(`"index":0,`, "read", a), piece(`"index":1,`, "read", opens), piece(`"index":1,`, "", endsB)},
		"no indexes":       {piece(`"id":"x",`, "read", opens), piece(`"id":"y",`, "read", opens), piece(`"id":"x",`, "", endsA), piece(`"id":"y",`, "", endsB)},
		"neither":          {piece("", "read", opens), piece("", "", endsA), piece("", "read", b)},
		"neither, empty":   {piece("", "read", `""`), piece("", "", a), piece("", "read", `""`), piece("", "", b)},
		"one index":        {piece(`"index":0,"id":"x",`, "read", a), piece(`"index":0,"id":"y",`, "read", b)},
		"interleaved":      {piece(`"index":0,`, "read", opens), piece(`"index":1,`, "read", opens), piece(`"index":0,`, "", endsA), piece(`"index":1,`, "", endsB)},
		"an id each piece": {piece(`"index":0,"id":"x",`, "read", opens), piece(`"index":0,"id":"y",`, "", endsA), piece(`"index":1,"id":"z",`, "read", b)},
		"repeated name":    {piece(`"index":0,"id":"x",`, "read", opens), piece(`"index":0,"id":"x",`, "read", endsA), piece(`"index":0,"id":"x",`, "read", `""`), piece(`"index":1,`, "read", b)},
		"objects":          {piece(`"index":0,`, "read", `{"path":"a"}`), piece(`"index":1,`, "read", `{"path":"b"}`)},
	} {
		reply, _, err := start(t, openAIDialect, streamOf(append(pieces, "[DONE]")...)).complete(askWithTools("Read both."))
		require.NoError(t, err, name)
		var got []string
		for _, c := range reply.Calls {
			got = append(got, c.Name+c.Arguments)
		}
		assert.Equal(t, []string{`read{"path":"a"}`, `read{"path":"b"}`}, got, name)
	}
}

func TestAServerThatDoesNotStreamIsRead(t *testing.T) {
	r := start(t, openAIDialect,
		refuse(http.StatusUnprocessableEntity, `{"detail":[{"type":"extra_forbidden","loc":["body","stream_options"]}]}`),
		refuse(http.StatusOK, `{"choices":[{"message":{"content":[{"type":"text","text":"Hi."}],"tool_calls":[{"id":"c1","function":{"name":"read","arguments":"{bad"}}]}}],
			"usage":{"prompt_tokens":500,"completion_tokens":5,"total_tokens":525}}`))
	reply, usage, err := r.complete(askWithTools("Hi."))
	require.NoError(t, err)
	assert.Equal(t, Message{Role: Assistant, Text: "Hi.", Calls: []Call{{ID: "c1", Name: "read", Arguments: "{bad"}}}, reply.Message)
	assert.Equal(t, Usage{Input: 500, Output: 25, Unpriced: 525}, usage)
	assert.True(t, r.sent()[0].Get("stream_options.include_usage").Bool())
	assert.False(t, r.sent()[1].Get("stream_options").Exists())
}

func TestRefusedToolsAreRemembered(t *testing.T) {
	for _, answer := range []canned{
		refuse(http.StatusBadRequest, `{"error":{"message":"registry.ollama.ai/library/gemma:2b does not support tools","type":"api_error"}}`),
		refuse(http.StatusInternalServerError, `{"error":{"code":500,"message":"tools param requires --jinja flag","type":"server_error"}}`),
		refuse(http.StatusBadRequest, `{"object":"error","message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"}`),
		refuse(http.StatusBadRequest, `{"error":{"message":"Function tools with reasoning_effort are not supported"}}`),
	} {
		r := start(t, openAIDialect, answer)
		_, _, err := r.complete(askWithTools("Hi."))
		require.ErrorIs(t, err, ErrNoTools)
		assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
		assert.False(t, r.Traits(t.Context(), r.Default()).HasTools)
		assert.Empty(t, r.waits)

		r = startWith(t, openAIDialect, func(c *Config, _ *http.ServeMux) { c.Tools = "Native" }, answer)
		_, _, err = r.complete(askWithTools("Hi."))
		require.NotErrorIs(t, err, ErrNoTools)
		assert.ErrorContains(t, err, "FORGE_MODEL_TOOLS")
	}
}

func TestLocalServersNameTheirWindowInARefusal(t *testing.T) {
	for _, body := range []string{
		`{"error":{"code":400,"message":"the request exceeds the available context size, try increasing it","type":"exceed_context_size_error","n_prompt_tokens":5000,"n_ctx":4096}}`,
		`{"message":"'max_tokens' or 'max_completion_tokens' is too large: 1000. This model's maximum context length is 4096 tokens and your request has 4000 input tokens"}`,
		`{"message":"The decoder prompt (length 5000) is longer than the maximum model length of 4096."}`,
	} {
		r := start(t, openAIDialect, refuse(http.StatusBadRequest, body))
		_, _, err := r.complete(ask(strings.Repeat("word ", 5000)))
		require.ErrorIs(t, err, ErrTooLong)
		assert.Equal(t, 4096, r.Traits(t.Context(), r.Default()).Window, body)
	}
}

// local is a server with these routes, and neither a key nor a window in the settings.
func local(t *testing.T, model string, routes map[string]func() string) *rig {
	d := openAIDialect
	return startWith(t, d, func(c *Config, mux *http.ServeMux) {
		c.Model, c.Context, c.OpenAIKey = model, 0, ""
		for route, body := range routes {
			mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body()) })
		}
	}, canned{raw: func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Values("Authorization"))
		d.write(w, r, canned{text: "Ok."})
	}})
}

func always(body string) func() string { return func() string { return body } }

func TestALocalServerIsAskedForItsModelAndWindow(t *testing.T) {
	var isLoaded atomic.Bool
	for name, c := range map[string]struct {
		model, sent string
		routes      map[string]func() string
		want        Traits
	}{
		"llama.cpp": {"direct-default", "tiny.gguf", map[string]func() string{
			"GET /v1/models": always(`{"data":[{"id":"tiny.gguf","meta":{"n_ctx_train":32768}}]}`),
			"GET /props":     always(`{"default_generation_settings":{"n_ctx":6144},"chat_template_caps":{"supports_tool_calls":false}}`),
		}, Traits{Window: 6144, MaxOutput: 3072}},
		"vLLM": {"Qwen/Qwen2.5", "Qwen/Qwen2.5", map[string]func() string{
			"GET /v1/models": always(`{"data":[{"id":"other","max_model_len":2048},{"id":"Qwen/Qwen2.5","max_model_len":20000}]}`),
		}, Traits{Window: 20000, MaxOutput: 8192, HasTools: true}},
		"Ollama": {"", "coder:latest", map[string]func() string{
			"GET /v1/models":     always(`{"data":[{"id":"nomic-embed-text:latest"},{"id":"coder:latest"}]}`),
			"POST /api/generate": func() string { isLoaded.Store(true); return `{"done":true,"done_reason":"load"}` },
			"GET /api/ps": func() string {
				return map[bool]string{false: `{"models":[]}`, true: `{"models":[{"name":"coder:latest","context_length":12000}]}`}[isLoaded.Load()]
			},
		}, Traits{Window: 12000, MaxOutput: 6000, HasTools: true}},
		"one that does not say": {"m", "m", nil, Traits{Window: 8192, MaxOutput: 4096, HasTools: true}},
		"a proxy":               {"gpt-4o", "gpt-4o", nil, Traits{Window: 128_000, MaxOutput: 16_384, HasTools: true}},
	} {
		r := local(t, c.model, c.routes)
		assert.Equal(t, c.want, r.Traits(t.Context(), r.Default()), name)
		_, _, err := r.complete(ask("Hi."))
		require.NoError(t, err, name)
		assert.Equal(t, c.sent, r.sent()[0].Get("model").Str, name)
	}
	_, _, err := local(t, "", nil).complete(ask("Hi."))
	assert.ErrorContains(t, err, "lists no model; set DEFAULT_MODEL")
}

func TestARestartedServerIsAskedAgain(t *testing.T) {
	var window atomic.Int64
	window.Store(4096)
	r := local(t, "m", map[string]func() string{
		"GET /props": func() string { return fmt.Sprintf(`{"default_generation_settings":{"n_ctx":%d}}`, window.Load()) },
	})
	now := time.Now()
	r.now = func() time.Time { return now }
	assert.Equal(t, 4096, r.Traits(t.Context(), r.Default()).Window)
	window.Store(16384)
	assert.Equal(t, 4096, r.Traits(t.Context(), r.Default()).Window)
	now = now.Add(describedFor)
	assert.Equal(t, 16384, r.Traits(t.Context(), r.Default()).Window)
}

func TestAServerThatIsDownIsReportedAsSuch(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	for _, model := range []string{"", "m"} {
		r := startWith(t, openAIDialect, func(c *Config, _ *http.ServeMux) { c.OpenAIURL, c.Model, c.Context = server.URL, model, 0 })
		_, _, err := r.complete(ask(strings.Repeat("word ", 9000)))
		assert.ErrorContains(t, err, "after 5 tries, it cannot be reached")
	}
}

func TestOpenAIItselfGetsTheNewNameOfTheLimit(t *testing.T) {
	s := open(t, Config{Provider: "openai", OpenAIKey: key})
	body := s.providers["openai"].(*openAI).body(attempt{Request: ask("Hi.")})
	assert.Equal(t, 1000, body["max_completion_tokens"])
	assert.NotContains(t, body, "max_tokens")
}
