// Package mesh is what Forge sends to others: probes of its peers, calls to Memora, and callbacks.
package mesh

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"forge/internal/text"
)

const (
	probeTimeout  = 2 * time.Second
	probeLifetime = 15 * time.Second
	maxReplyBytes = 1 << 20
)

// Config holds the settings, under their variables. A peer with no URL is not contacted.
type Config struct {
	Friday    string `env:"FRIDAY_URL"`
	Inference string `env:"INFERENCE_URL"`
	Memora    string `env:"MEMORA_URL"`
	IntelX    string `env:"INTELX_URL"`
	Futuris   string `env:"FUTURIS_URL"`
	Cortex    string `env:"CORTEX_URL"`
	Sentinel  string `env:"SENTINEL_URL"`
	Stratex   string `env:"STRATEX_URL"`
	// Key is presented to the peers, and never to a callback's address.
	Key            string   `env:"FORGE_API_KEY"`
	CallbackHosts  []string `env:"FORGE_CALLBACK_HOSTS"`
	CallbackSecret string   `env:"FORGE_CALLBACK_SECRET"`
}

type peer struct{ name, url, health string }

func (c Config) peers() []peer {
	return []peer{
		{"friday", c.Friday, "/health"}, {"inference", c.Inference, "/health"}, {"memora", c.Memora, "/health"},
		{"intelx", c.IntelX, "/api/v1/healthz"}, {"futuris", c.Futuris, "/health"}, {"cortex", c.Cortex, "/health"},
		{"sentinel", c.Sentinel, "/health"}, {"stratex", c.Stratex, "/api/status"},
	}
}

// Mesh is safe for concurrent use.
type Mesh struct {
	config Config
	client *http.Client

	mu     sync.Mutex
	probed time.Time
	peers  map[string]Peer
}

// New checks the settings. Its error starts with the variable that is wrong.
func New(config Config) (*Mesh, error) {
	for _, p := range config.peers() {
		if address, err := parseURL(p.url); p.url != "" && (err != nil || address.RawQuery+address.Fragment != "") {
			return nil, fmt.Errorf("%s_URL: it must be an http or https address, such as http://%s:8000", strings.ToUpper(p.name), p.name)
		}
	}
	for _, host := range config.CallbackHosts {
		if address, err := parseURL("http://" + host); err != nil || address.Host != host || strings.Contains(host, "*") {
			return nil, fmt.Errorf("FORGE_CALLBACK_HOSTS: %q is not a host, or a host and a port", host)
		}
	}
	return &Mesh{config: config, client: &http.Client{
		Transport:     http.DefaultTransport.(*http.Transport).Clone(),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Close ends the connections that are kept open.
func (m *Mesh) Close() { m.client.CloseIdleConnections() }

func parseURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || address.User != nil {
		return nil, errors.New("it must be an http or https address, with no user name or password")
	} else if _, err := strconv.ParseUint(cmp.Or(address.Port(), "80"), 10, 16); err != nil {
		return nil, errors.New("its port is out of range")
	}
	return address, nil
}

// send posts a body, or else gets. Its error does not quote the address, which may hold a token.
func (m *Mesh) send(ctx context.Context, address string, body []byte, headers http.Header, timeout time.Duration) (status int, reply []byte, _ error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
		headers.Set("Content-Type", "application/json")
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = headers
	response, err := m.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		status = response.StatusCode
		reply, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer within %s", timeout)
	} else if cause, ok := errors.AsType[*url.Error](err); ok {
		err = cause.Err
	}
	return status, reply, err
}

func (m *Mesh) identity() http.Header {
	headers := http.Header{"X-Agent-Name": {"forge"}}
	if m.config.Key != "" {
		headers.Set("Authorization", "Bearer "+m.config.Key)
		headers.Set("X-API-Key", m.config.Key)
	}
	return headers
}

// Peer is what a probe saw.
type Peer struct {
	URL        string    `json:"url"`
	Status     string    `json:"status" enum:"up,degraded,down"`
	Reachable  bool      `json:"reachable" doc:"It gave an HTTP answer"`
	Detail     string    `json:"detail,omitempty" doc:"Why it is not up"`
	LatencyMS  int64     `json:"latency_ms"`
	ObservedAt time.Time `json:"observed_at"`
}

// IsUp reports whether the peer said that it is well.
func (p Peer) IsUp() bool { return p.Status == "up" }

// Peers returns those that have a URL, as they were 15 s ago at the most. The caller must not change the map.
func (m *Mesh) Peers(ctx context.Context) map[string]Peer {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.probed) < probeLifetime {
		return m.peers
	}
	all := m.config.peers()
	seen := make([]Peer, len(all))
	var probes sync.WaitGroup
	for i, p := range all {
		if p.url != "" { // others wait for this result too, so a caller who leaves does not end it
			probes.Go(func() { seen[i] = m.probe(context.WithoutCancel(ctx), p) })
		}
	}
	probes.Wait()
	m.probed, m.peers = time.Now(), map[string]Peer{}
	for i, p := range all {
		if p.url != "" {
			m.peers[p.name] = seen[i]
		}
	}
	return m.peers
}

var unwell = text.Words(`unhealthy degraded down error unavailable critical`)

func (m *Mesh) probe(ctx context.Context, p peer) Peer {
	started := time.Now()
	status, reply, err := m.send(ctx, strings.TrimRight(p.url, "/")+p.health, nil, m.identity(), probeTimeout)
	seen := Peer{URL: p.url, Status: "degraded", Reachable: err == nil, LatencyMS: time.Since(started).Milliseconds(), ObservedAt: started.UTC().Truncate(time.Millisecond)}
	switch said := strings.ToLower(gjson.GetBytes(reply, "status").String()); {
	case err != nil:
		seen.Status, seen.Detail = "down", err.Error()
	case status/100 != 2:
		seen.Detail = fmt.Sprintf("it answered %d", status)
	case !gjson.ValidBytes(reply):
		seen.Detail = "its answer is not JSON"
	case unwell[said]:
		seen.Detail = "it says that it is " + said
	default:
		seen.Status = "up"
	}
	return seen
}
