package api_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/api"
	"forge/internal/engine"
	"forge/internal/redact"
	"forge/internal/testkit"
)

// client calls a whole Forge, which is its own.
type client struct {
	t       *testing.T
	url     string
	dataDir string
}

type response struct {
	status int
	header http.Header
	text   string
	fields map[string]any // if the body is a JSON object
}

func start(t *testing.T, config api.Config, adjust ...func(*engine.Config)) client {
	t.Parallel()
	return serve(t, config, adjust...)
}

func serve(t *testing.T, config api.Config, adjust ...func(*engine.Config)) client {
	battery, dataDir, silent := testkit.Battery(t), t.TempDir(), slog.New(slog.DiscardHandler)
	config.Redactor, config.Version = redact.New(config.Keys...), "1.2.3"
	battery.Redactor = config.Redactor
	if config.Log == nil {
		config.Log = silent
	}
	settings := engine.Config{DataDir: dataDir, Battery: battery, RepairAttempts: 3, Log: silent}
	for _, change := range adjust {
		change(&settings)
	}
	var err error
	config.Engine, err = engine.Open(t.Context(), settings)
	require.NoError(t, err)
	require.NoError(t, config.Engine.StartWorkers(t.Context(), 1, silent))
	server := httptest.NewServer(api.New(config))
	t.Cleanup(func() {
		require.NoError(t, config.Engine.Close())
		server.Close()
	})
	return client{t: t, url: server.URL, dataDir: dataDir}
}

// call takes a route as "GET /health", and headers as "Name: value".
func (c client) call(route, body string, headers ...string) response {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	require.NoError(c.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
		if name == "Host" {
			request.Host = value
		}
	}
	reply, err := http.DefaultClient.Do(request)
	require.NoError(c.t, err)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	require.NoError(c.t, err)
	got := response{status: reply.StatusCode, header: reply.Header, text: string(data)}
	_ = json.Unmarshal(data, &got.fields)
	return got
}

// execute sends /execute with further fields, given as the inside of a JSON object.
func (c client) execute(id, fields string) response {
	c.t.Helper()
	return c.call("POST /execute", `{"task_id": "`+id+`", `+fields+`}`)
}

// get reads a field of the body by its path, such as "result.state".
func (r response) get(path string) gjson.Result { return gjson.Get(r.text, path) }

const (
	// quickGoal builds in about a second, and hopelessGoal fails at once.
	quickGoal    = "Python script that converts a CSV file to JSON"
	hopelessGoal = "Prove that every even number is the sum of two primes"
)

// project returns the JSON of files whose one test passes if the body returns twice n.
func project(body string) string {
	encoded, _ := json.Marshal(map[string]string{
		"calc.py": "def twice(n):\n    " + body + "\n", "forge.toml": "[commands]\ntest = \"python -m unittest\"\n",
		".gitignore": "*.log\n", "old.log": "",
		"test_calc.py": "import unittest\n\nimport calc\n\n\nclass Calc(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(calc.twice(4), 8)\n",
	})
	return string(encoded)
}

// endless starts a task that stays in its tests, and returns its path.
func (c client) endless() string {
	accepted := c.call("POST /generate", `{"goal": "Check", "mode": "verify_only", "files": `+project(`__import__("time").sleep(600)`)+`}`)
	require.Equal(c.t, http.StatusCreated, accepted.status, accepted.text)
	return accepted.header.Get("Location")
}

// until repeats a GET until a field has a value.
func (c client) until(path, field, value string) {
	c.t.Helper()
	require.Eventually(c.t, func() bool { return c.call("GET "+path, "").get(field).String() == value }, 5*time.Minute, 20*time.Millisecond)
}
