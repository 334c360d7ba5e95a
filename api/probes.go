package api

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"forge/internal/engine"
)

var (
	livePaths   = []string{"/health"}
	readyPaths  = []string{"/ready", "/health/ready"}
	statusPaths = []string{"/status", "/health/detailed"}

	keylessPaths = slices.Concat(livePaths, readyPaths)
	probePaths   = slices.Concat(keylessPaths, statusPaths, []string{"/metrics"})
)

// Observation is what every probe says. It is exported only because huma leaves out an embedded type that is not.
type Observation struct {
	Status            string    `json:"status"`
	Service           string    `json:"service"`
	Version           string    `json:"version"`
	UptimeSeconds     float64   `json:"uptime_seconds"`
	DatabaseConnected bool      `json:"database_connected"`
	EvidenceClass     string    `json:"evidence_class"`
	ObservedAt        time.Time `json:"observed_at"`
}

type readiness struct {
	Observation
	WorkspacesWritable bool `json:"workspaces_writable"`
}

type readinessReply struct {
	Status int
	Body   readiness
}

type detailedStatus struct {
	Observation
	engine.Status
}

func (s *server) addProbes() {
	addProbe(s, livePaths, "Whether the process is alive", s.health)
	addProbe(s, readyPaths, "Whether work can be taken; 503 if not", s.ready)
	addProbe(s, statusPaths, "The database, the queue, the tools, the sandbox, the peers, and alerts", s.status)
}

func addProbe[Out any](s *server, paths []string, summary string, handle func(context.Context, *struct{}) (*Out, error)) {
	for _, path := range paths {
		op := huma.Operation{OperationID: strings.ReplaceAll(path[1:], "/", "-"), Method: http.MethodGet, Path: path, Summary: summary}
		if slices.Contains(keylessPaths, path) {
			op.Security = []map[string][]string{{}}
		}
		route(s, op, handle)
	}
}

func (s *server) observation(status, class string, isConnected bool) Observation {
	return Observation{
		Status: status, Service: "forge", Version: s.Version, EvidenceClass: class,
		UptimeSeconds:     time.Since(s.started).Round(time.Millisecond).Seconds(),
		DatabaseConnected: isConnected, ObservedAt: time.Now().UTC().Truncate(time.Millisecond),
	}
}

func (s *server) health(ctx context.Context, _ *struct{}) (*reply[Observation], error) {
	return replyWith(s.observation("ok", "process_liveness", s.Engine.DatabaseWasConnected(ctx)), nil)
}

func (s *server) ready(ctx context.Context, _ *struct{}) (*readinessReply, error) {
	body := readiness{s.observation("ready", "dependency_readiness", s.Engine.DatabaseConnected(ctx)), s.Engine.WorkspacesWritable()}
	if !body.DatabaseConnected || !body.WorkspacesWritable {
		body.Status = "unavailable"
		return &readinessReply{http.StatusServiceUnavailable, body}, nil
	}
	return &readinessReply{http.StatusOK, body}, nil
}

func (s *server) status(ctx context.Context, _ *struct{}) (*reply[detailedStatus], error) {
	body := detailedStatus{s.observation("ok", "dependency_readiness", s.Engine.DatabaseConnected(ctx)), s.Engine.Status(ctx)}
	if !body.Healthy {
		body.Observation.Status = "degraded"
	}
	if s.Open {
		body.Alerts = append(body.Alerts, "API_KEY_REQUIRED is false: anyone who can reach this port can run commands")
	}
	return replyWith(body, nil)
}
