package deploy_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/engine"
	"forge/internal/testkit"
)

// loopbackOnly keeps Caddy on this machine, with an authority of its own that nothing else comes to trust.
const loopbackOnly = `admin off
	default_bind 127.0.0.1
	auto_https disable_redirects
	local_certs
	skip_install_trust`

// proxied is a Forge behind a real Caddy with the repository's Caddyfile. Its caller has the key.
type proxied struct {
	caller
	forge *httptest.Server
	log   string
}

func startCaddy(t *testing.T) proxied {
	t.Helper()
	t.Parallel()
	_, forge := serve(t, engine.Config{Battery: testkit.Battery(t)})
	home, site := t.TempDir(), "127.0.0.1:"+freePort(t)
	command := exec.Command("caddy", "run", "--config", "../Caddyfile", "--adapter", "caddyfile")
	command.Env = []string{"HOME=" + home, "CADDY_OPTIONS=" + loopbackOnly, "FORGE_DOMAIN=" + site, "FORGE_UPSTREAM=" + forge.Listener.Addr().String()}
	log := startDaemon(t, command)

	client := &http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	require.Eventually(t, func() bool {
		root, _ := os.ReadFile(filepath.Join(home, ".local/share/caddy/pki/authorities/local/root.crt")) // until it is there, nothing is trusted
		trust := &tls.Config{RootCAs: x509.NewCertPool()}
		trust.RootCAs.AppendCertsFromPEM(root)
		conn, err := tls.Dial("tcp", site, trust)
		client.Transport = &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true}
		return err == nil && conn.Close() == nil
	}, patience, glance)
	return proxied{caller{t, client, "https://" + site, key}, forge, log}
}

// submit returns the address of a new task.
func (p proxied) submit() string {
	p.t.Helper()
	_, header := p.expect(http.StatusCreated, "POST /forge/generate", `{"goal": "API for notes"}`)
	return header.Get("Location")
}

func TestForgeWorksUnderItsPrefix(t *testing.T) {
	p := startCaddy(t)
	location := p.submit()
	assert.Regexp(t, `^/forge/api/v1/tasks/task_\w+$`, location)
	body, _ := p.expect(http.StatusOK, "GET "+location, "")
	assert.Contains(t, body, "API for notes")
	body, _ = p.expect(http.StatusOK, "GET /forge/openapi.json", "")
	assert.Contains(t, body, `"servers":[{"url":"/forge"`)

	_, header := p.expect(http.StatusFound, "GET /forge", "")
	assert.Equal(t, "/forge/", header.Get("Location"))
	p.expect(http.StatusNotFound, "GET /health", "")
	p.expect(http.StatusNotFound, "GET /forgery/health", "")
}

func TestThroughCaddyOnlyTheProbesNeedNoKey(t *testing.T) {
	p := startCaddy(t)
	p.expect(http.StatusOK, "GET /forge/metrics", "")
	p.key = ""
	p.expect(http.StatusOK, "GET /forge/health", "")
	p.expect(http.StatusOK, "GET /forge/ready", "")
	for _, path := range []string{"/metrics", "/api/metrics", "/status", "/api/v1/tasks"} {
		p.expect(http.StatusUnauthorized, "GET /forge"+path, "")
	}
}

func TestEventsArriveWhileTheirStreamIsOpen(t *testing.T) {
	p := startCaddy(t)
	task := p.submit()
	stream := p.open("GET "+task+"/events", "")
	defer stream.Body.Close()
	assert.Contains(t, stream.Header.Get("Content-Type"), "text/event-stream")
	lines := bufio.NewScanner(stream.Body)
	await := func(text string) {
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		require.Fail(t, "the stream ended", "before %s: %v", text, lines.Err())
	}
	await("data:") // the task cannot end before the next line, nor the stream with it
	p.expect(http.StatusOK, "POST "+task+"/cancel", "")
	await("CANCELLED")
}

func TestAWebSocketPassesThroughCaddy(t *testing.T) {
	p := startCaddy(t)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, p.base+"/forge/ws/tasks?api_key="+key, &websocket.DialOptions{HTTPClient: p.client}) //nolint:bodyclose // Dial owns it
	require.NoError(t, err)
	defer socket.CloseNow() //nolint:errcheck // the test is over
	next := func() string {
		_, message, err := socket.Read(ctx)
		require.NoError(t, err)
		return string(message)
	}
	assert.Contains(t, next(), "connected")
	task := p.submit()
	assert.Contains(t, next(), filepath.Base(task))
}

func TestCaddyLogsNoKey(t *testing.T) {
	p := startCaddy(t)
	p.forge.Close()
	p.expect(http.StatusBadGateway, "GET /forge/ws/tasks?api_key="+key, "")
	require.Eventually(t, func() bool { return strings.Contains(read(t, p.log), "/ws/tasks") }, patience, glance)
	assert.NotContains(t, read(t, p.log), key)
}
