package recorder_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/recorder"
	"forge/internal/testkit"
)

const (
	openAIKey    = "openai-test-0123456789"
	anthropicKey = "anthropic-test-0123456789"
)

// routes are the recorded ones, by the name that their replies have in testdata.
var routes = map[string]string{"completions": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}

// bench is a proxy with a stand-in for each vendor.
type bench struct {
	*testing.T
	url      string
	kept     chan recorder.Exchange
	warnings chan string
	// arrivals has "vendor URI" for each request that reached a stand-in.
	arrivals chan string
}

func newBench(t *testing.T, upstream http.HandlerFunc, changes ...func(*bench, *recorder.Config)) *bench {
	b := &bench{T: t, kept: make(chan recorder.Exchange, 32), warnings: make(chan string, 32), arrivals: make(chan string, 32)}
	standIn := func(vendor string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			b.arrivals <- vendor + " " + r.RequestURI
			upstream(w, r)
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	config := recorder.Config{
		OpenAIURL: standIn("openai"), AnthropicURL: standIn("anthropic"),
		Keep: func(_ context.Context, e recorder.Exchange) error { b.kept <- e; return nil },
		Warn: func(message string) { b.warnings <- message },
	}
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	b.url = "http://" + server.Listener.Addr().String()
	for _, change := range changes {
		change(b, &config)
	}
	var err error
	server.Config.Handler, err = recorder.New(config)
	require.NoError(t, err)
	server.Start()
	return b
}

// request has the headers of the vendor whose route it is.
func (b *bench) request(path, body string) *http.Request {
	r, err := http.NewRequestWithContext(b.Context(), http.MethodPost, b.url+path, strings.NewReader(body))
	require.NoError(b, err)
	if strings.Contains(path, "/messages") {
		r.Header = http.Header{"Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {anthropicKey}}
	} else {
		r.Header.Set("Authorization", "Bearer "+openAIKey)
	}
	return r
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (b *bench) do(r *http.Request) answer {
	response, err := http.DefaultTransport.RoundTrip(r)
	require.NoError(b, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(b, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

func (b *bench) post(path, body string) answer { return b.do(b.request(path, body)) }

// record makes a call that must have been kept by the time that it returns.
func (b *bench) record(path, body string) recorder.Exchange {
	b.post(path, body)
	if len(b.warnings) > 0 {
		b.Fatal(<-b.warnings)
	}
	require.Len(b, b.kept, 1)
	return <-b.kept
}

func replies(t *testing.T) map[string]string { return testkit.Files(t, "testdata/replies.txtar") }

// replying answers every request with the body, as a stream unless it is a JSON object.
func replying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		if strings.HasPrefix(body, "{") {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = io.WriteString(w, body)
		w.(http.Flusher).Flush()
	}
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }
