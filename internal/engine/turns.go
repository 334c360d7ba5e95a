package engine

import (
	"context"
	"sync"
)

// turns lets one request at a time change a task's files, or start work that will.
type turns struct {
	mu    sync.Mutex
	taken map[string]chan struct{}
}

// take returns the function that ends the turn, or else a channel that is closed when the other's has ended.
func (t *turns) take(id string) (end func(), free <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if free, isTaken := t.taken[id]; isTaken {
		return nil, free
	}
	if t.taken == nil {
		t.taken = map[string]chan struct{}{}
	}
	t.taken[id] = make(chan struct{})
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		close(t.taken[id])
		delete(t.taken, id)
	}, nil
}

func (t *turns) await(ctx context.Context, id string) (end func(), _ error) {
	for {
		end, free := t.take(id)
		if end != nil {
			return end, nil
		}
		select {
		case <-free:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
