package api_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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

func start(t *testing.T, config api.Config) client {
	t.Parallel()
	battery, dataDir, silent := testkit.Battery(t), t.TempDir(), slog.New(slog.DiscardHandler)
	config.Redactor, config.Version = redact.New(config.Keys...), "1.2.3"
	battery.Redactor = config.Redactor
	if config.Log == nil {
		config.Log = silent
	}
	var err error
	config.Engine, err = engine.Open(t.Context(), engine.Config{
		RepairAttempts: 3,
		DataDir:        dataDir, Battery: battery, Log: silent,
	})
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
