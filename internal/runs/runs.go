// Package runs answers questions about recorded runs: what happened, where two differ, and what would have happened otherwise.
package runs

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"forge/internal/engine"
	"forge/internal/rungraph"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
)

// Service is safe for concurrent use.
type Service struct {
	engine *engine.Engine
	graph  rungraph.Graph
	// Progress is told of each trial. It may be set before the first use.
	Progress  func(message string)
	recording sync.Mutex
}

// New returns the service of an engine's runs.
func New(forge *engine.Engine) *Service {
	return &Service{engine: forge, graph: forge.Graph(), Progress: func(string) {}}
}

// Run is one as callers see it.
type Run struct {
	ID        string     `json:"run_id"`
	Kind      string     `json:"kind" enum:"task,folder,recorded,agent"`
	Title     string     `json:"title" doc:"The start of its goal, or of its first prompt"`
	Head      string     `json:"head" doc:"The hash of its last step"`
	StepCount int        `json:"step_count"`
	Model     string     `json:"model" doc:"Empty if it used none"`
	TaskID    string     `json:"task_id,omitempty"`
	State     task.State `json:"state,omitempty" doc:"Its task's"`
	Source    string     `json:"source,omitempty" doc:"The run that it was made from"`
	Purpose   string     `json:"purpose,omitempty" enum:"fork,replay,bisect,audit,child,revert"`
	Usage     task.Usage `json:"usage" doc:"What it paid for, which leaves out the steps that it took from its source"`
	CreatedAt time.Time  `json:"created_at"`
	UpdatedAt time.Time  `json:"updated_at"`
}

// What a run is made from another for.
const (
	forFork   = "fork"
	forReplay = "replay"
	forBisect = "bisect"
	forAudit  = "audit"
)

var (
	kinds    = []string{store.TaskRun, store.FolderRun, store.RecordedRun, store.AgentRun}
	purposes = []string{forFork, forReplay, forAudit}
)

// List returns runs, newest first. An empty kind means all, and a purpose serves as one.
func (s *Service) List(ctx context.Context, kind string, limit, offset int) ([]Run, error) {
	like := store.Run{Kind: text.Fold(kind)}
	if slices.Contains(purposes, like.Kind) {
		like = store.Run{Purpose: like.Kind}
	}
	if like.Kind != "" && !slices.Contains(kinds, like.Kind) {
		return nil, task.Invalidf("kind %.40q is not one of %s", kind, strings.Join(slices.Concat(kinds, purposes), ", "))
	} else if limit < 1 || limit > 10_000 || offset < 0 {
		return nil, task.Invalidf("limit must be from 1 to 10,000, and offset 0 or more")
	}
	stored, err := s.graph.Store.Runs(ctx, like, limit, offset)
	if err != nil {
		return nil, err
	}
	return s.shown(ctx, stored...)
}

func (s *Service) shown(ctx context.Context, stored ...store.Run) ([]Run, error) {
	runs := make([]Run, len(stored))
	states, err := s.graph.Store.States(ctx, idsOf(stored))
	for i, r := range stored {
		runs[i] = Run{
			ID: r.ID, Kind: r.Kind, Title: s.masked(r.Title), Head: r.Head, StepCount: r.Length, Model: r.Model, State: states[r.ID],
			Source: r.Source, Purpose: r.Purpose, Usage: r.Usage, CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
		}
		if states[r.ID] != "" {
			runs[i].TaskID = r.ID
		}
	}
	return runs, err
}

// current returns a run as it is now.
func (s *Service) current(ctx context.Context, id string) (Run, error) {
	stored, err := s.graph.Store.Run(context.WithoutCancel(ctx), id)
	if err != nil {
		return Run{}, err
	}
	runs, err := s.shown(context.WithoutCancel(ctx), stored)
	return runs[0], err
}

// Delete removes a run, with its task if it has one, and returns its id. Steps that another run shares stay.
func (s *Service) Delete(ctx context.Context, name string) (string, error) {
	run, err := s.find(ctx, name)
	if err != nil {
		return "", err
	}
	return run.ID, s.remove(ctx, run.ID)
}

func (s *Service) remove(ctx context.Context, id string) error {
	if err := s.engine.Delete(context.WithoutCancel(ctx), id); task.CodeOf(err) != task.NotFound {
		return err
	}
	return s.graph.Store.Delete(context.WithoutCancel(ctx), id)
}

// loaded is a run with all its steps, which have been checked.
type loaded struct {
	store.Run
	path []store.Step
}

func (s *Service) load(ctx context.Context, name string) (loaded, error) {
	run, err := s.find(ctx, name)
	if err != nil {
		return loaded{}, err
	}
	path, err := s.graph.Load(ctx, run, 1)
	return loaded{run, path}, err
}

func (l loaded) isTask() bool { return l.Kind == store.TaskRun }

func (s *Service) masked(text string) string { return s.graph.Redactor.String(text) }

func idsOf(runs []store.Run) []string {
	ids := make([]string, len(runs))
	for i, run := range runs {
		ids[i] = run.ID
	}
	return ids
}
