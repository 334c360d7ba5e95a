// Package engine carries a task through its life: accepted, built in eight stages, judged, and used.
package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"forge/internal/origin"
	"forge/internal/store"
	"forge/verify"
	"forge/workspaces"
)

// Config is what an Engine works with. The caller keeps ownership of Sandbox.
type Config struct {
	// DataDir is an absolute path, made if need be.
	DataDir string
	verify.Battery
	Models Models
	// RepairAttempts is how many patches LoopGuard allows. With 0, builds are not repaired.
	RepairAttempts int
	// Imports says where existing code may come from.
	Imports origin.Policy
	Log     *slog.Logger
}

// Engine runs tasks. It is safe for concurrent use.
type Engine struct {
	config     Config
	store      *store.Store
	workspaces *workspaces.Set
	events     *events
	activity   *activity
	background *background
	turns      *turns
	queue      *queue // nil until StartWorkers
}

// Open opens the data folder. The engine can then Build; to Submit, it needs StartWorkers too.
func Open(ctx context.Context, config Config) (*Engine, error) {
	if _, err := config.Models.routes(nil); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder (FORGE_DATA_DIR): %w", err)
	}
	spaces, err := workspaces.Open(config.DataDir)
	if err != nil {
		return nil, err
	}
	database, err := store.Open(ctx, config.DataDir)
	if err != nil {
		return nil, err
	}
	return &Engine{config: config, store: database, workspaces: spaces, events: newEvents(), activity: newActivity(), background: &background{}, turns: &turns{}}, nil
}

// Interrupt ends all builds, commands and waits, and refuses new ones. Queued builds go on after the next start.
func (e *Engine) Interrupt() { e.activity.shutDown() }

// Close interrupts the engine, waits for its work to end and closes the database.
func (e *Engine) Close() error {
	e.Interrupt()
	var err error
	if e.queue != nil {
		err = e.queue.stop()
	}
	if models := e.config.Models.Set; models != nil {
		models.Close()
	}
	return errors.Join(err, e.store.Close())
}
