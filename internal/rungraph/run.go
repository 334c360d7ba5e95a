package rungraph

import (
	"context"
	"encoding/json"
	"errors"

	"forge/internal/redact"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// Run is one chain of steps, being followed or extended. It is for one goroutine.
type Run struct {
	store    *store.Store
	redactor redact.Redactor
	folder   workspaces.Folder
	record   store.Run
	// at is the step that the work has reached, and ahead holds the recorded ones that it has yet to pass.
	at    string
	ahead []store.Step
	// tree is the folder as of the latest snapshot that was passed.
	tree map[string]string
}

// Open returns a run at its beginning. Its snapshots are of folder, and the values that redactor knows are never stored.
func Open(ctx context.Context, database *store.Store, id string, folder workspaces.Folder, redactor redact.Redactor) (*Run, error) {
	record, err := database.Run(ctx, id)
	if err != nil {
		return nil, err
	}
	ahead, err := load(ctx, database, record.Head)
	return &Run{store: database, redactor: redactor, folder: folder, record: record, ahead: ahead, tree: map[string]string{}}, err
}

// SkipToEnd passes all that is recorded, for work that comes after it. The folder is left as it is.
func (r *Run) SkipToEnd() error {
	for len(r.ahead) > 0 {
		if step := r.pass(); step.Kind == string(Snapshot) {
			if err := r.follow(step); err != nil {
				return err
			}
		}
	}
	return nil
}

// Watch has later snapshots taken of another folder, and restored there.
func (r *Run) Watch(folder workspaces.Folder) { r.folder = folder }

// Usage is all that the run has paid for, since before any interruption.
func (r *Run) Usage() task.Usage { return r.record.Usage }

// Charge adds to the usage. It is for a function that Once runs, which stores the sum whether or not that succeeds.
func (r *Run) Charge(usage task.Usage) { r.record.Usage.Add(usage) }

// Scrub returns text as a step would hold it.
func (r *Run) Scrub(text string) string { return r.redactor.Known(text) }

// Note adds a step that follows from those before it. If the record has another in its place, the run branches off.
func (r *Run) Note(ctx context.Context, kind Kind, content any) error {
	step, err := r.stepAfter(r.at, kind, content)
	if err != nil {
		return err
	}
	if len(r.ahead) > 0 && r.ahead[0].Hash == step.Hash {
		r.pass()
		return nil
	}
	return r.extend(ctx, step)
}

// Once returns what do gave when the run first came this way, and calls it only if that is now. An error is not kept.
func Once[T any](ctx context.Context, r *Run, kind Kind, do func() (T, error)) (T, error) {
	return once(ctx, r, kind, false, do)
}

// Changing is Once for work that may change the folder. A snapshot follows its step, and is restored in its stead.
func Changing[T any](ctx context.Context, r *Run, kind Kind, do func() (T, error)) (T, error) {
	return once(ctx, r, kind, true, do)
}

func once[T any](ctx context.Context, r *Run, kind Kind, changes bool, do func() (T, error)) (kept T, _ error) {
	if r.isNext(kind) {
		if err := json.Unmarshal([]byte(r.pass().Content), &kept); err != nil || !changes || !r.isNext(Snapshot) {
			return kept, err
		}
		return kept, r.restore(ctx, r.pass())
	}
	value, err := do()
	if err != nil {
		return kept, errors.Join(err, r.store.Advance(context.WithoutCancel(ctx), r.record))
	}
	step, err := r.stepAfter(r.at, kind, value)
	steps := []store.Step{step}
	if err == nil && changes {
		steps, err = r.withSnapshot(step)
	}
	if err == nil {
		err = r.extend(ctx, steps...)
	}
	if err != nil {
		return kept, err
	}
	// The caller gets what a resumed run would get.
	err = json.Unmarshal([]byte(step.Content), &kept)
	return kept, err
}

func (r *Run) isNext(kind Kind) bool { return len(r.ahead) > 0 && r.ahead[0].Kind == string(kind) }

func (r *Run) pass() store.Step {
	step := r.ahead[0]
	r.at, r.ahead = step.Hash, r.ahead[1:]
	return step
}

func (r *Run) stepAfter(parent string, kind Kind, content any) (store.Step, error) {
	encoded, err := json.Marshal(content)
	return newStep(parent, kind, r.Scrub(string(encoded))), err
}

// extend stores steps even if ctx has ended: they may have been paid for.
func (r *Run) extend(ctx context.Context, steps ...store.Step) error {
	r.at, r.ahead = steps[len(steps)-1].Hash, nil
	r.record.Head = r.at
	return r.store.Advance(context.WithoutCancel(ctx), r.record, steps...)
}
