package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"forge/internal/advisories"
	"forge/internal/mesh"
	"forge/internal/task"
	"forge/sandbox"
)

// staleAdvisories is the age of the newest one from which on the copy draws an alert.
const staleAdvisories = 30 * 24 * time.Hour

// Unconfined is the warning that goes with the process tier.
const Unconfined = "the sandbox is at its process tier: commands can reach whatever Forge's user can"

// Status is what an operator needs to know of the engine.
type Status struct {
	// Healthy is false if something that builds need is out of order.
	Healthy            bool                 `json:"-"`
	WorkspacesWritable bool                 `json:"workspaces_writable"`
	Database           DatabaseStatus       `json:"database"`
	Queue              QueueStatus          `json:"queue"`
	Tools              map[string]string    `json:"tools" doc:"The version of each tool that was found"`
	Sandbox            sandbox.Status       `json:"sandbox"`
	Advisories         AdvisoriesStatus     `json:"advisories"`
	Peers              map[string]mesh.Peer `json:"peers" doc:"Those that have a URL, as of 15 s ago at the most"`
	Alerts             []string             `json:"alerts"`
}

// DatabaseStatus gives the database's figures.
type DatabaseStatus struct {
	Kind  string             `json:"kind" enum:"sqlite,postgresql"`
	Tasks map[task.State]int `json:"tasks" doc:"By state"`
}

// AdvisoriesStatus describes the copy of OSV.
type AdvisoriesStatus struct {
	Count      int      `json:"count"`
	AgeSeconds *float64 `json:"age_seconds" doc:"Of the newest advisory, in the ecosystem where that is oldest; null with no copy"`
}

// Advisories looks at the copy now. One that is damaged counts as none.
func (e *Engine) Advisories() (status AdvisoriesStatus) {
	for _, ecosystem := range advisories.Ecosystems {
		if _, held, err := e.config.Advisories.Match(ecosystem, nil); err == nil {
			status.Count += held.Advisories
			if age := time.Since(held.Newest).Round(time.Second).Seconds(); status.AgeSeconds == nil || age > *status.AgeSeconds {
				status.AgeSeconds = &age
			}
		}
	}
	return status
}

// Peers probes those that have a URL, unless that was done a moment ago.
func (e *Engine) Peers(ctx context.Context) map[string]mesh.Peer { return e.mesh.Peers(ctx) }

// Sandbox says how commands are confined, and how many there have been.
func (e *Engine) Sandbox() (sandbox.Status, sandbox.Counts) {
	return e.config.Sandbox.Status(), e.config.Sandbox.Counts()
}

// Status looks at each part now.
func (e *Engine) Status(ctx context.Context) Status {
	peers := make(chan map[string]mesh.Peer, 1)
	go func() { peers <- e.Peers(ctx) }()
	status := Status{
		WorkspacesWritable: e.WorkspacesWritable(), Tools: e.config.Versions(ctx), Sandbox: e.config.Sandbox.Status(), Advisories: e.Advisories(),
		Database: DatabaseStatus{Kind: map[bool]string{false: "sqlite", true: "postgresql"}[e.store.IsShared()]}, Alerts: []string{},
	}
	if !status.WorkspacesWritable {
		status.alert("%v", errNoRoom)
	}
	if _, err := e.config.Tools.Python.Interpreter(ctx); err != nil {
		status.alert("%v", err)
	}
	summary, err := e.Summary(ctx)
	if status.Database.Tasks = summary.ByState; err == nil {
		status.Queue, err = e.Queue(ctx)
	}
	if err == nil && !e.DatabaseConnected(ctx) {
		status.alert("the database cannot be written; it may be full, or read-only")
	} else if err != nil {
		status.alert("the database does not answer: %s", e.config.Redactor.String(err.Error()))
	}
	status.Healthy, status.Peers = len(status.Alerts) == 0, <-peers
	status.addWarnings()
	return status
}

func (s *Status) alert(format string, args ...any) {
	s.Alerts = append(s.Alerts, fmt.Sprintf(format, args...))
}

// addWarnings tells of what does not keep builds from running.
func (s *Status) addWarnings() {
	if s.Sandbox.Tier == sandbox.ProcessGroup {
		s.alert(Unconfined)
	}
	if s.Queue.Capacity > 0 && s.Queue.Waiting >= s.Queue.Capacity {
		s.alert("the queue is full, and new tasks are refused")
	}
	if age := s.Advisories.AgeSeconds; age != nil && *age > staleAdvisories.Seconds() {
		s.alert("the advisories are %.0f days old; run forge vulndb update", *age/(24*60*60))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Peers)) {
		if peer := s.Peers[name]; !peer.IsUp() {
			s.alert("the peer %s is %s: %s", name, peer.Status, peer.Detail)
		}
	}
}
