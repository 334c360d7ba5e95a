package model

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// key has no shape that gives it away, so only knowing it can mask it.
const key = "open-sesame-to-forge"

var plenty = Allowance{Dollars: 100, Tokens: 10_000_000}

// canned is a reply that each dialect writes in its own format. It reports 1000 tokens in, 400 of them cached, and 50 out.
type canned struct {
	text    string
	calls   []Call
	stop    Stop
	noUsage bool
	// after replaces the end of the reply, once its text is sent.
	after http.HandlerFunc
	// raw replaces all of it.
	raw http.HandlerFunc
}

// dialect is a provider's side of the wire.
type dialect struct {
	name   string
	config func(t *testing.T, url string) Config
	// check returns what the real API would refuse a request for.
	check func(r *http.Request, body gjson.Result) error
	write func(w http.ResponseWriter, r *http.Request, c canned)
	// limit is where a request has its MaxTokens.
	limit string
	// errorEvent is one in a stream, and tooLong is the body of a 400 that names a window of 6000.
	errorEvent, tooLong string
}

// rig is a Set, and a server that gives its replies in order and repeats the last.
type rig struct {
	*Set
	t      *testing.T
	mu     sync.Mutex
	bodies []gjson.Result
	waits  []time.Duration
}

func start(t *testing.T, d dialect, replies ...canned) *rig {
	return startWith(t, d, func(*Config, *http.ServeMux) {}, replies...)
}

// startWith lets a test change the settings and add routes.
func startWith(t *testing.T, d dialect, change func(*Config, *http.ServeMux), replies ...canned) *rig {
	r, mux := &rig{t: t}, http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodPost {
			http.NotFound(w, request)
			return
		}
		data, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		r.bodies = append(r.bodies, gjson.ParseBytes(data))
		reply := replies[min(len(r.bodies), len(replies))-1]
		r.mu.Unlock()
		if reply.raw != nil {
			reply.raw(w, request)
		} else if err := d.check(request, gjson.ParseBytes(data)); assert.NoError(t, err, "%s", data) {
			d.write(w, request, reply)
		} else {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	config := d.config(t, server.URL)
	if config.Provider == "mock" {
		config.MockReplies = mockScript(t, replies[0])
	}
	change(&config, mux)
	r.Set = open(t, config)
	r.sleep = func(_ context.Context, wait time.Duration) error {
		r.waits = append(r.waits, wait)
		return nil
	}
	return r
}

func open(t *testing.T, c Config) *Set {
	t.Helper()
	s, err := Open(c)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func (r *rig) complete(request Request) (Reply, Usage, error) {
	return r.Complete(r.t.Context(), r.Default(), request)
}

func (r *rig) sent() []gjson.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.bodies
}

func ask(text string) Request {
	return Request{System: "Be brief.", Messages: []Message{{Role: User, Text: text}}, MaxTokens: 1000, Allowance: plenty}
}

func askWithTools(text string) Request {
	request := ask(text)
	request.Tools = []Tool{
		{Name: "read", Description: "Reads a file.", Schema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}}}`)},
		{Name: "check", Description: "Runs the checks."},
	}
	return request
}

// refuse answers with a status, a body, and headers as names and values.
func refuse(status int, body string, header ...string) canned {
	return canned{raw: func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}}
}

func streamOf(events ...string) canned {
	return canned{raw: func(w http.ResponseWriter, _ *http.Request) {
		for _, data := range events {
			emit(w, data)
		}
	}}
}

// emit sends one event, which is a string or is written as JSON.
func emit(w http.ResponseWriter, data any) {
	text, ok := data.(string)
	if !ok {
		text = marshal(data)
	}
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	if name := gjson.Get(text, "type").Str; name != "" {
		fmt.Fprintf(w, "event: %s\r\n", name)
	}
	fmt.Fprintf(w, "data: %s\r\n\r\n", text)
	w.(http.Flusher).Flush()
}

func marshal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func saved(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func mockScript(t *testing.T, c canned) string {
	reply := object{"text": c.text, "stop": c.stop}
	var calls []object
	for _, call := range c.calls {
		calls = append(calls, object{"name": call.Name, "arguments": call.Arguments})
	}
	reply["calls"] = calls
	if !c.noUsage {
		reply["usage"] = object{"input_tokens": 1000, "cached_input_tokens": 400, "output_tokens": 50}
	}
	return saved(t, "replies.json", marshal([]object{reply, reply, reply, reply, reply, reply, reply, reply}))
}
