package recorder_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/internal/recorder"
)

// forEachReply runs a test on the first reply of each API, whole and streamed.
func forEachReply(t *testing.T, test func(t *testing.T, route, reply string)) {
	files := replies(t)
	for name, route := range routes {
		for _, form := range []string{".json", ".sse"} {
			t.Run(name+form, func(t *testing.T) { test(t, route, files[name+"-calls"+form]) })
		}
	}
}

func TestEachChunkPassesAtOnceAndUnchanged(t *testing.T) {
	t.Parallel()
	forEachReply(t, func(t *testing.T, route, reply string) {
		const request = `{ "model" : "m" }`
		reply = strings.ReplaceAll(reply, "\n", "\r\n")
		chunks := make(chan string)
		defer close(chunks)
		b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			assert.Equal(t, request, string(body))
			assert.Equal(t, "identity", r.Header.Get("Accept-Encoding"))
			assert.Contains(t, []string{"Bearer " + openAIKey, anthropicKey}, r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"))
			w.Header()["Date"], w.Header()["X-Limit"] = nil, []string{"1", "2"}
			replying(reply[:1])(w, r)
			for chunk := range chunks {
				_, _ = io.WriteString(w, chunk)
				w.(http.Flusher).Flush()
			}
		})
		response, err := http.DefaultClient.Do(b.request(route, request))
		require.NoError(t, err)
		defer response.Body.Close()
		response.Header.Del("Content-Type")
		assert.Equal(t, http.Header{"X-Limit": {"1", "2"}}, response.Header)

		// The upstream sends a chunk only when the client has the one before.
		for from, to := 0, 1; from < len(reply); from, to = to, min(to+23, len(reply)) {
			if from > 0 {
				chunks <- reply[from:to]
			}
			got := make([]byte, to-from)
			_, err := io.ReadFull(response.Body, got)
			require.NoError(t, err)
			require.Equal(t, reply[from:to], string(got))
		}
		require.Len(t, b.kept, 1, "the body is still open, and the reply is whole")
		assert.Equal(t, lookUp, (<-b.kept).Reply.Message)
	})
}

func TestTheEndWaitsForKeepWhichOutlivesTheClient(t *testing.T) {
	t.Parallel()
	forEachReply(t, func(t *testing.T, route, reply string) {
		t.Parallel()
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		left, ended := make(chan struct{}), make(chan error)
		b := newBench(t, replying(reply), func(_ *bench, c *recorder.Config) {
			c.Keep = func(ctx context.Context, _ recorder.Exchange) error {
				time.Sleep(30 * time.Millisecond) // for bytes that were not held back to arrive
				leave()
				<-left
				time.Sleep(30 * time.Millisecond) // for the server to notice
				ended <- ctx.Err()
				return nil
			}
		})
		var seen []byte
		if response, err := http.DefaultClient.Do(b.request(route, "{}").WithContext(ctx)); err == nil {
			seen, _ = io.ReadAll(response.Body)
			response.Body.Close()
		}
		close(left)
		assert.NoError(t, <-ended)
		assert.Less(t, len(seen), len(reply)-1)
	})
}

func TestAFailureToRecordDoesNotHarmTheCall(t *testing.T) {
	t.Parallel()
	reply := replies(t)["completions-calls.sse"]
	for want, c := range map[string]struct {
		route, request, reply string
		keep                  func() error
	}{
		"disk full":              {keep: func() error { return errors.New("disk full at " + openAIKey) }},
		"a bug":                  {keep: func() error { panic("a bug") }},
		"request is not a JSON":  {request: "{"},
		"reply is not a JSON":    {reply: "{no}"},
		"event that is not JSON": {reply: events("no")},
		"ended in an error":      {reply: events(`{"error":{"message":"overloaded"}}`, "[DONE]")},
		"before it was whole":    {reply: strings.Split(reply, "\n")[0]},
		"no complete message":    {reply: "{}"},
		`status "failed"`:        {route: "/responses", reply: events(`{"type":"response.failed","response":{"status":"failed"}}`)},
		`status "queued"`:        {route: "/responses", reply: `{"status":"queued"}`},
		"previous_response_id":   {route: "/responses", request: `{"previous_response_id":"r"}`, reply: `{"status":"completed"}`},
		"refers to an item":      {route: "/responses", request: `{"input":[{"id":"i"}]}`, reply: `{"status":"completed"}`},
		"in a conversation":      {route: "/responses", request: `{"conversation":"c"}`, reply: `{"status":"completed"}`},
	} {
		t.Run(want, func(t *testing.T) {
			request, reply := cmp.Or(c.request, "{}"), cmp.Or(c.reply, reply)
			b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
				size, _ := io.Copy(io.Discard, r.Body)
				assert.EqualValues(t, len(request), size)
				replying(reply)(w, r)
			}, func(_ *bench, config *recorder.Config) {
				if c.keep != nil {
					config.Keep = func(context.Context, recorder.Exchange) error { return c.keep() }
				}
			})
			assert.Equal(t, reply, b.post(cmp.Or(c.route, "/chat/completions"), request).body)
			require.Len(t, b.warnings, 1)
			warning := <-b.warnings
			assert.Contains(t, warning, want)
			assert.NotContains(t, warning, openAIKey)
			assert.Empty(t, b.kept)
		})
	}
}

func TestARequestOverTheLimitPassesUnrecorded(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("the race detector takes seconds over so large a body")
	}
	const size = 65 << 20
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		got, _ := io.Copy(io.Discard, r.Body)
		assert.EqualValues(t, size, got)
		replying(`{"content":[]}`)(w, r)
	})
	assert.Equal(t, http.StatusOK, b.post("/v1/messages", strings.Repeat(" ", size)).status)
	require.Len(t, b.warnings, 1)
	assert.Contains(t, <-b.warnings, "over the limit of 64 MiB")
	assert.Empty(t, b.kept)
}

func TestAnInterruptedStreamIsWarnedOf(t *testing.T) {
	t.Parallel()
	start := events(`{"type":"message_start"}`)
	for want, isBroken := range map[string]bool{"broke off": true, "the client left": false} {
		b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
			replying(start)(w, r)
			if isBroken {
				panic(http.ErrAbortHandler)
			}
			<-r.Context().Done()
		})
		response, err := http.DefaultClient.Do(b.request("/v1/messages", "{}"))
		require.NoError(t, err)
		if isBroken {
			body, err := io.ReadAll(response.Body)
			assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
			assert.Equal(t, start, string(body))
		}
		response.Body.Close()
		assert.Contains(t, <-b.warnings, want)
		assert.Empty(t, b.kept)
	}
}

func TestErrorsAndRedirectsPassUnrecorded(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusTemporaryRedirect, http.StatusTooManyRequests} {
		b := newBench(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "not now")
		})
		got := b.post("/v1/messages", "{}")
		assert.Equal(t, []any{status, "/elsewhere", "not now"}, []any{got.status, got.header.Get("Location"), got.body})
		assert.Len(t, b.arrivals, 1)
		assert.Empty(t, b.kept)
		assert.Empty(t, b.warnings)
	}
}

func TestAnUpstreamThatDoesNotAnswerGivesItsVendorsError(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for route, kind := range map[string]string{"/v1/messages": "error", "/v1/responses": ""} {
		got := b.post(route, "{}")
		assert.Equal(t, http.StatusBadGateway, got.status)
		assert.Equal(t, kind, gjson.Get(got.body, "type").Str)
		assert.Contains(t, gjson.Get(got.body, "error.message").Str, "cannot be reached")
		assert.Contains(t, <-b.warnings, "cannot be reached")
	}
}

func TestOtherRoutesReachTheirVendorUnrecorded(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ base, path, want string }{
		{"", "/v1/embeddings?a=b;c", "openai /v1/embeddings?a=b;c"},
		{"/v1/", "/models/a%2Fb", "openai /v1/models/a%2Fb"},
		{"/v1beta/openai", "/v1/models", "openai /v1beta/openai/models"},
		{"", "/v1/models", "anthropic /v1/models"},
		{"/v1", "/v1/v1/messages/count_tokens", "anthropic /v1/messages/count_tokens"},
		{"/gateway", "/messages/batches", "anthropic /gateway/v1/messages/batches"},
		{"/v1", "/api/hello", "anthropic /api/hello"},
	} {
		b := newBench(t, replying("{}"), func(_ *bench, config *recorder.Config) {
			config.OpenAIURL += c.base
			config.AnthropicURL += c.base
		})
		r := b.request(c.path, "{}")
		if strings.HasPrefix(c.want, "anthropic") {
			r.Header.Set("Anthropic-Version", "2023-06-01")
		}
		require.Equal(t, "{}", b.do(r).body)
		assert.Equal(t, c.want, <-b.arrivals)
		assert.Empty(t, b.kept)
		assert.Empty(t, b.warnings)
	}
}

func TestGuards(t *testing.T) {
	t.Parallel()
	b := newBench(t, replying("{}"))
	for _, c := range []struct {
		host, path string
		header     http.Header
		want       int
	}{
		{host: "localhost.example", want: http.StatusForbidden},
		{header: http.Header{"Origin": {"null"}}, want: http.StatusForbidden},
		{header: http.Header{"Sec-Fetch-Site": {"cross-site"}}, want: http.StatusForbidden},
		{header: http.Header{"X-Api-Key": {anthropicKey}}, want: http.StatusBadRequest},
		{header: http.Header{"Authorization": {"Bearer sk-ant-test"}}, want: http.StatusBadRequest},
		{header: http.Header{"Authorization": {"Bearer sk-proj-test"}, "Anthropic-Version": {"1"}}, want: http.StatusBadRequest},
		{path: "/v1/messages", header: http.Header{}, want: http.StatusBadRequest},
	} {
		r := b.request(cmp.Or(c.path, "/v1/models"), "{}")
		r.Host, r.Header = c.host, c.header
		if r.Header == nil {
			r.Header = http.Header{}
		}
		assert.Equal(t, c.want, b.do(r).status, c)
	}
	assert.Empty(t, b.arrivals)
	for _, host := range []string{"localhost:1", "[::1]:1"} {
		r := b.request("/v1/models", "{}")
		r.Host = host
		assert.Equal(t, http.StatusOK, b.do(r).status, host)
	}

	looped := newBench(t, replying("{}"), func(b *bench, c *recorder.Config) { c.OpenAIURL = b.url })
	assert.Equal(t, http.StatusLoopDetected, looped.post("/v1/responses", "{}").status)
}

func TestSecretsAreThoseOfHeadersAndQuery(t *testing.T) {
	t.Parallel()
	b := newBench(t, replying(replies(t)["completions-calls.json"]))
	r := b.request("/v1/chat/completions?api-version=1&api_key=in-query", "{}")
	r.Header.Set("Helicone-Auth", "Bearer in-header")
	r.Header.Set("Cookie", "a=in-cookie")
	r.Header.Set("Idempotency-Key", "no-secret")
	b.do(r)
	require.Len(t, b.kept, 1)
	assert.Equal(t, []string{"in-cookie", "in-header", "in-query", openAIKey}, (<-b.kept).Secrets)
}

func TestNewRefusesABadUpstreamWithoutRepeatingIt(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"", "localhost:1", "ftp://localhost", "http://me:hidden@localhost", "http://localhost?key=hidden"} {
		_, err := recorder.New(recorder.Config{OpenAIURL: "http://localhost", AnthropicURL: address})
		require.EqualError(t, err, "the anthropic upstream must be an http or https URL with no user and no query", address)
	}
}
