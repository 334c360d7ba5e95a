package deploy_test

import (
	"archive/zip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/advisories"
	"forge/internal/agent"
	"forge/internal/engine"
	"forge/internal/mesh"
	"forge/internal/testkit"
)

func TestEachAlertFiresAndStaysQuiet(t *testing.T) {
	t.Parallel()
	succeed(t, exec.Command("promtool", "check", "rules", "--lint-fatal", "alerts.yaml"))
	succeed(t, exec.Command("promtool", "test", "rules", "testdata/alerts_test.yaml"))
	cases := read(t, "testdata/alerts_test.yaml")
	for _, alert := range regexp.MustCompile(`- alert: (\w+)`).FindAllStringSubmatch(read(t, "alerts.yaml"), -1) {
		assert.Contains(t, cases, "- { alertname: "+alert[1]+", ", "it has no quiet case")
		assert.Contains(t, cases, "- alertname: "+alert[1]+"\n", "it has no firing case")
	}
}

func TestPrometheusFindsEverySeriesThatTheRulesUse(t *testing.T) {
	t.Parallel()
	forge := busyForge(t)
	metrics, _ := caller{t, forge.Client(), forge.URL, ""}.expect(http.StatusOK, "GET /metrics", "")
	lint := exec.Command("promtool", "check", "metrics")
	lint.Stdin = strings.NewReader(metrics)
	succeed(t, lint)

	rules := read(t, "alerts.yaml")
	config := strings.NewReplacer("forge:8000", forge.Listener.Addr().String(), "15s", "1s", "1m", "1s").Replace(read(t, "prometheus.yaml"))
	address := "127.0.0.1:" + freePort(t)
	command := exec.Command("prometheus", "--config.file=prometheus.yaml", "--storage.tsdb.path=data", "--web.listen-address="+address)
	command.Dir = string(testkit.Folder(t, map[string]string{"prometheus.yaml": config, "alerts.yaml": rules}))
	startDaemon(t, command)
	finds := func(query string) bool {
		return hasResult("http://" + address + "/api/v1/query?query=" + url.QueryEscape(query))
	}
	require.Eventually(t, func() bool { return finds(`up{job="forge"} == 1`) }, patience, glance)

	// These values occur only when something is wrong that is not wrong here.
	absent := strings.NewReplacer(`"process"`, `"namespaces"`, `"landlock"`, `"namespaces"`, `"unavailable"`, `"failed"`)
	for _, selector := range regexp.MustCompile(`forge_\w+(\{.*?\})?`).FindAllString(rules, -1) {
		assert.True(t, finds(absent.Replace(selector)), selector)
	}
	assert.Eventually(t, func() bool { return finds(`ALERTS{alertname="ForgePeerDown",peer="memora"}`) }, patience, glance)
}

func hasResult(query string) bool {
	reply, err := http.Get(query)
	if err != nil {
		return false
	}
	defer reply.Body.Close()
	var answer struct{ Data struct{ Result []any } }
	return json.NewDecoder(reply.Body).Decode(&answer) == nil && len(answer.Data.Result) > 0
}

// busyForge has advisories, a peer that is down, a model that has failed, and files that it has checked.
func busyForge(t *testing.T) *httptest.Server {
	t.Helper()
	peer := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(peer.Close)
	config := engine.Config{
		Battery: testkit.Battery(t), Mesh: mesh.Config{Memora: peer.URL}, MaxQueue: 10,
		Models: engine.Models{Set: testkit.Mock(t, nil), Limits: agent.Limits{Turns: 1, Time: patience}},
	}
	importAdvisory(t, config.Advisories)
	forge, server := serve(t, config)
	require.NoError(t, forge.StartWorkers(t.Context(), 2, silent))
	c := caller{t, server.Client(), server.URL, key}
	task, _ := c.expect(http.StatusCreated, "POST /generate?wait=120", `{"goal": "Python library with a function to_roman(n)"}`)
	require.Contains(t, task, "provider_failed")
	c.expect(http.StatusCreated, "POST /generate?wait=120", `{"goal": "Check it", "mode": "verify_only", "files": {"notes.txt": "no source"}}`)
	return server
}

func importAdvisory(t *testing.T, into advisories.Database) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "all.zip"))
	require.NoError(t, err)
	defer file.Close()
	archive := zip.NewWriter(file)
	record, err := archive.Create("record.json")
	require.NoError(t, err)
	_, err = record.Write([]byte(`{"id": "A-1", "modified": "2026-01-01T00:00:00Z", "affected": [{"package": {"ecosystem": "PyPI", "name": "a"}}]}`))
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	require.NoError(t, into.Import(file.Name()))
}
