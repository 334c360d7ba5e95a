package rungraph

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// Run is one chain of steps, being followed or extended. It is for one goroutine. The zero Run only counts usage.
type Run struct {
	Graph
	folder workspaces.Folder
	record store.Run
	// at is the step that the work has reached, and ahead holds the recorded ones that it has yet to pass.
	at    store.Step
	ahead []store.Step
	// tree is the folder as of the latest snapshot that was passed, and snapshots counts those.
	tree      Tree
	snapshots int
	mayRenew  bool
}

// Open returns a run at its beginning, which is as given unless one with that id is stored. Its snapshots are of folder.
func (g Graph) Open(ctx context.Context, fresh store.Run, folder workspaces.Folder) (*Run, error) {
	record, err := g.Store.Run(ctx, fresh.ID)
	if err != nil {
		return nil, err
	} else if record.Kind == "" {
		record = fresh
	}
	ahead, err := g.Load(ctx, record, 1)
	return &Run{Graph: g, folder: folder, record: record, ahead: ahead, tree: Tree{}}, err
}

// Record returns the run as it is stored.
func (r *Run) Record() store.Run { return r.record }

// Ahead returns the recorded steps that the work has yet to pass.
func (r *Run) Ahead() []store.Step { return r.ahead }

// Skip passes the recorded steps up to the one with a number, for work that comes after them. The folder is left as it is.
func (r *Run) Skip(last int) error {
	for len(r.ahead) > 0 && r.ahead[0].Number <= last {
		if _, err := r.pass(); err != nil {
			return err
		}
	}
	return nil
}

// Watch has later snapshots taken of another folder, and restored there.
func (r *Run) Watch(folder workspaces.Folder) { r.folder = folder }

// Use names the model that makes the run's replies from now on.
func (r *Run) Use(model string) { r.record.Model = model }

// Usage is all that the run has paid for, since before any interruption.
func (r *Run) Usage() task.Usage { return r.record.Usage }

// Charge adds to the usage. It is for a function that Once runs, which stores the sum whether or not that succeeds.
func (r *Run) Charge(usage task.Usage) { r.record.Usage.Add(usage) }

// Scrub returns text as a step would hold it.
func (r *Run) Scrub(text string) string { return r.Redactor.Known(text) }

// Note adds a step that follows from those before it, and returns its content. If the record has another in its place, the run
// branches off; but a pinned one holds, and so may have been rewritten.
func Note[T any](ctx context.Context, r *Run, kind string, content T) (kept T, _ error) {
	if r.isPinned(kind) {
		return recall[T](ctx, r, false)
	}
	step, err := r.After(r.at, kind, content)
	if err == nil {
		err = errors.Join(r.extend(ctx, step), json.Unmarshal([]byte(step.Content), &kept))
	}
	return kept, err
}

// Seal is Note for a step that the folder's files go with.
func (r *Run) Seal(ctx context.Context, kind string, content any) error {
	if r.isPinned(kind) {
		_, err := recall[any](ctx, r, true)
		return err
	}
	_, err := r.add(ctx, kind, content, true)
	return err
}

// Once returns what do gave when the run first came this way, and calls it only if that is now. An error is not kept.
func Once[T any](ctx context.Context, r *Run, kind string, do func() (T, error)) (T, error) {
	return once(ctx, r, kind, false, do)
}

// Changing is Once for work that may change the folder. A snapshot follows its step, and is restored in its stead.
func Changing[T any](ctx context.Context, r *Run, kind string, do func() (T, error)) (T, error) {
	return once(ctx, r, kind, true, do)
}

func once[T any](ctx context.Context, r *Run, kind string, changes bool, do func() (T, error)) (kept T, _ error) {
	if r.IsNext(kind) {
		return recall[T](ctx, r, changes)
	}
	r.mayRenew = r.mayRenew && kind != Reply
	value, err := do()
	if err != nil {
		return kept, errors.Join(err, r.Store.Advance(context.WithoutCancel(ctx), r.record))
	}
	step, err := r.add(ctx, kind, value, changes)
	if err == nil { // the caller gets what a resumed run would get
		err = json.Unmarshal([]byte(step.Content), &kept)
	}
	return kept, err
}

// AllowRenewal lets the work past the limit that ended it after its last recorded reply.
func (r *Run) AllowRenewal() { r.mayRenew = true }

// Renew reports whether the work goes on past a limit that it has met: because it did before, is allowed to, or must.
func (r *Run) Renew(ctx context.Context, limit string, must bool) (bool, error) {
	isLast := !slices.ContainsFunc(r.ahead, func(step store.Step) bool { return step.Kind == Reply })
	if r.IsNext(Reply) { // the limit was higher then
		return true, nil
	} else if !must && !r.IsNext(Renewal) && (!r.mayRenew || !isLast) {
		return false, nil
	}
	_, err := Once(ctx, r, Renewal, func() (map[string]string, error) { return map[string]string{"limit": limit}, nil })
	return true, err
}

// IsNext reports whether the record goes on with a step of this kind.
func (r *Run) IsNext(kind string) bool { return len(r.ahead) > 0 && r.ahead[0].Kind == kind }

func (r *Run) isPinned(kind string) bool { return r.IsNext(kind) && r.at.Number < r.record.Pinned }

// recall passes the next step, and restores its snapshot if asked to.
func recall[T any](ctx context.Context, r *Run, restores bool) (kept T, _ error) {
	step, err := r.pass()
	if err = errors.Join(err, json.Unmarshal([]byte(step.Content), &kept)); err != nil || !restores || !r.IsNext(Snapshot) {
		return kept, err
	} else if _, err := r.pass(); err != nil {
		return kept, err
	}
	return kept, r.Restore(ctx)
}

func (r *Run) pass() (store.Step, error) {
	step := r.ahead[0]
	r.ahead = r.ahead[1:]
	return step, r.reach(step)
}

func (r *Run) reach(step store.Step) error {
	if r.at = step; step.Kind != Snapshot {
		return nil
	}
	r.snapshots++
	return r.tree.follow(step)
}

func (r *Run) add(ctx context.Context, kind string, content any, withSnapshot bool) (store.Step, error) {
	step, err := r.After(r.at, kind, content)
	steps := []store.Step{step}
	if err == nil && withSnapshot {
		steps, err = r.withSnapshot(step)
	}
	if err == nil {
		err = r.extend(ctx, steps...)
	}
	return step, err
}

// extend passes steps if the record has them next, and else makes them the run's end.
func (r *Run) extend(ctx context.Context, steps ...store.Step) (err error) {
	last := steps[len(steps)-1]
	if rest := r.ahead[min(len(steps), len(r.ahead)):]; len(r.ahead) >= len(steps) && r.ahead[len(steps)-1].Hash == last.Hash {
		r.ahead = rest
	} else {
		r.ahead, r.record.Pinned = nil, min(r.record.Pinned, r.at.Number)
		err = r.Advance(ctx, &r.record, last, steps...)
	}
	for _, step := range steps {
		err = errors.Join(err, r.reach(step))
	}
	return err
}
