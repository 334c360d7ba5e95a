// Package rungraph records work as a chain of steps, each addressed by the hash of its content and its parent.
//
// It is also how that work resumes. The code that drives a run is deterministic but for what it gets through Once, so
// it can start over from its beginning, be handed what was recorded, and go on from where the record ends.
package rungraph

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"forge/internal/redact"
	"forge/internal/store"
	"forge/internal/task"
)

// The kinds of step, which say what its content is.
const (
	Goal     = "goal"     // what a task was asked to build
	Work     = "work"     // what it was asked to do after that
	Turn     = "turn"     // what a person asked of their agent
	Memory   = "memory"   // what Memora had on the goal
	Render   = "render"   // what Forge wrote by itself
	Prompt   = "prompt"   // what is said to the model
	Reply    = "reply"    // what the model answers
	Call     = "call"     // a tool that it asks for
	Result   = "result"   // what the tool gave
	Check    = "check"    // what Forge observed of the work
	Repair   = "repair"   // what a fixer tried
	Renewal  = "renewal"  // a limit that the model was let past
	Closing  = "closing"  // what Forge did once the model had stopped, for whatever reason
	Verdict  = "verdict"  // how the task ended
	Snapshot = "snapshot" // how the files differ from those of the snapshot before
)

// Graph is all the runs of a database. The values that Redactor knows are never stored.
type Graph struct {
	Store    *store.Store
	Redactor redact.Redactor
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func address(step store.Step) string {
	short := make([]byte, 0, 2048) // most steps fit on the stack
	return hashOf(append(append(short, step.Parent+"\n"+step.Kind+"\n"...), step.Content...))
}

// latestSnapshot returns the hash of the one at or before a step.
func latestSnapshot(step store.Step) string {
	if step.Kind == Snapshot {
		return step.Hash
	}
	return step.Prior
}

// After returns a step that follows parent, which is the zero Step for a run's first.
func (g Graph) After(parent store.Step, kind string, content any) (store.Step, error) {
	encoded, err := json.Marshal(content)
	step := store.Step{Parent: parent.Hash, Kind: kind, Content: g.Redactor.Known(string(encoded)), Number: parent.Number + 1, Prior: latestSnapshot(parent)}
	step.Hash = address(step)
	return step, err
}

// Advance stores a run that ends in head, with those of its steps that are new.
func (g Graph) Advance(ctx context.Context, run *store.Run, head store.Step, added ...store.Step) error {
	run.Head, run.Length, run.Title = head.Hash, head.Number, g.Redactor.Known(run.Title)
	if run.CreatedAt.IsZero() {
		run.CreatedAt = store.Now()
	}
	return g.Store.Advance(context.WithoutCancel(ctx), *run, added...) // they may have been paid for
}

func damaged(format string, args ...any) error { return task.Errorf(task.RunDamaged, format, args...) }

// Load returns a run's steps from the one with a number on, having checked that none of those is missing or changed.
func (g Graph) Load(ctx context.Context, run store.Run, first int) ([]store.Step, error) {
	steps, err := g.Store.Path(ctx, run.Head, first-1) // the one before vouches for Prior, which no hash covers
	if err != nil {
		return nil, err
	}
	changed := func(number int, hash string) error {
		return damaged("step %d (%.12s) of the run %s was changed after it was stored", number, hash, run.ID)
	}
	hash, number := run.Head, run.Length
	for _, step := range slices.Backward(steps) {
		if address(step) != hash || step.Number != number {
			return nil, changed(number, hash)
		}
		hash, number = step.Parent, number-1
	}
	if hash != "" && number >= first-1 {
		return nil, damaged("step %d (%.12s) of the run %s is missing", number, hash, run.ID)
	}
	for i, step := range steps {
		if i > 0 && step.Prior != latestSnapshot(steps[i-1]) || step.Number == 1 && step.Prior != "" {
			return nil, changed(step.Number, step.Hash)
		}
	}
	if len(steps) > 0 && steps[0].Number < first {
		steps = steps[1:]
	}
	return steps, nil
}

// Step returns the one with a hash, which is the zero Step for no hash.
func (g Graph) Step(ctx context.Context, hash string) (store.Step, error) {
	if hash == "" {
		return store.Step{}, nil
	}
	step, err := g.Store.Step(ctx, hash)
	switch {
	case err != nil:
	case step.Hash == "":
		err = damaged("the step %.12s is missing", hash)
	case address(step) != hash:
		err = damaged("step %d (%.12s) was changed after it was stored", step.Number, hash)
	}
	return step, err
}
