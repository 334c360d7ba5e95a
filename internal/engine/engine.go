// Package engine carries a task through its life: accepted, built in eight stages, judged, and used.
package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"forge/internal/mesh"
	"forge/internal/mirror"
	"forge/internal/origin"
	"forge/internal/store"
	"forge/verify"
	"forge/workspaces"
)

// Config is what an Engine works with. The caller keeps ownership of Sandbox.
type Config struct {
	// DataDir is an absolute path, made if need be.
	DataDir string
	// DatabaseURL is that of a PostgreSQL database, or empty for SQLite in DataDir.
	DatabaseURL string
	verify.Battery
	Models Models
	// RepairAttempts is how many patches LoopGuard allows. With 0, builds are not repaired.
	RepairAttempts int
	// Imports says where existing code may come from.
	Imports origin.Policy
	// Mesh gets a secret of the data folder's own if it has none for callbacks.
	Mesh mesh.Config
	// MaxQueue is how many tasks may wait, and Retention how long an unused one is kept. Zero is no limit.
	MaxQueue  int
	Retention time.Duration
	Log       *slog.Logger
}

// Engine runs tasks. It is safe for concurrent use.
type Engine struct {
	config Config
	// id tells this process from the others that share the database.
	id         string
	store      *store.Store
	workspaces *workspaces.Set
	mirror     *mirror.Mirror // nil unless the database is shared
	mesh       *mesh.Mesh
	events     *events
	activity   *activity
	background *background
	queue      *queue
	solo       *solo // nil unless it works alone
	// turns holds the ids of the tasks that a request is changing, and the keys that one is claiming.
	turns sync.Map
	// pinged is the database's latest probe.
	pinged atomic.Pointer[ping]
}

// Open opens the data folder. The engine can then Build; for what it is to Submit, some engine needs StartWorkers.
func Open(ctx context.Context, config Config) (_ *Engine, err error) {
	if _, err := routesOf(config.Models.Set, nil); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder (FORGE_DATA_DIR): %w", err)
	}
	e := &Engine{config: config, id: rand.Text(), events: newEvents(), activity: newActivity(), background: &background{}}
	if e.mesh, err = openMesh(config); err != nil {
		return nil, err
	}
	if e.workspaces, err = workspaces.Open(config.DataDir); err != nil {
		return nil, err
	}
	if config.DatabaseURL == "" {
		e.store, err = store.Open(ctx, config.DataDir)
	} else if e.store, err = store.OpenPostgres(ctx, config.DatabaseURL); err != nil {
		err = fmt.Errorf("FORGE_DATABASE_URL: %w", err)
	} else {
		e.mirror = mirror.New(e.store)
	}
	if err != nil {
		return nil, err
	}
	if e.queue, err = newQueue(e.store, config.MaxQueue); err != nil {
		return nil, errors.Join(err, e.store.Close())
	}
	return e, nil
}

// Interrupt ends all builds, commands and waits, and refuses new ones. Queued builds go on after the next start.
func (e *Engine) Interrupt() { e.activity.shutDown() }

// Close interrupts the engine, waits for its work to end and closes the database.
func (e *Engine) Close() error {
	e.Interrupt()
	err := e.queue.stop()
	if models := e.config.Models.Set; models != nil {
		models.Close()
	}
	e.mesh.Close()
	return errors.Join(err, e.store.Close())
}
