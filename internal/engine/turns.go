package engine

import (
	"context"
	"errors"
	"time"

	"forge/internal/task"
)

// A server that has not renewed its leases for leaseLength is taken for dead.
const (
	leaseLength     = 15 * time.Second
	renewalInterval = 3 * time.Second
)

var errBusy = task.Errorf(task.Conflict, "another request is changing the task; wait until that has ended")

func serverLease(id string) string { return "server " + id }

// hold keeps a lease until release is called, or fails with errBusy. Only a shared database needs any.
func (e *Engine) hold(ctx context.Context, name string) (release func(), _ error) {
	if !e.store.IsShared() {
		return func() {}, nil
	}
	if isMine, err := e.store.Hold(ctx, name, e.id, leaseLength); err != nil {
		return nil, err
	} else if !isMine {
		return nil, errBusy
	}
	ctx = context.WithoutCancel(ctx)
	stop := e.chore(ctx, "renewing a lease", renewalInterval, func(ctx context.Context) error {
		_, err := e.store.Hold(ctx, name, e.id, leaseLength)
		return err
	})
	return func() {
		stop()
		ctx, cancel := context.WithTimeout(ctx, stopTime)
		defer cancel()
		_ = e.store.Release(ctx, name, e.id) // or else it runs out
	}, nil
}

// takeTurn lets one request at a time change a task's files, or start work that will. The others get errBusy.
func (e *Engine) takeTurn(ctx context.Context, id string) (end func(), _ error) {
	if !task.ValidID(id) {
		return nil, task.Errorf(task.NotFound, "there is no task %.80q", id)
	} else if _, isTaken := e.turns.LoadOrStore(id, true); isTaken {
		return nil, errBusy
	}
	release, err := e.hold(ctx, "turn "+id)
	if err != nil {
		e.turns.Delete(id)
		return nil, err
	}
	return func() {
		release()
		e.turns.Delete(id)
	}, nil
}

func (e *Engine) awaitTurn(ctx context.Context, id string) (end func(), err error) {
	for end, err = e.takeTurn(ctx, id); errors.Is(err, errBusy); end, err = e.takeTurn(ctx, id) {
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return end, err
}
