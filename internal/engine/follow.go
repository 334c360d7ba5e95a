package engine

import (
	"context"
	"encoding/json"
	"time"
)

const eventsAtOnce = 500

// Logs returns a task's events after the one with an ID, oldest first. An empty id means every task's.
func (e *Engine) Logs(ctx context.Context, id string, after int64, limit int) ([]Event, error) {
	if id != "" {
		if _, err := e.store.Get(ctx, id); err != nil {
			return nil, err
		}
	}
	stored, err := e.store.Events(ctx, id, after, limit)
	events := make([]Event, len(stored))
	for i := 0; err == nil && i < len(stored); i++ {
		err, events[i].ID = json.Unmarshal([]byte(stored[i].Body), &events[i]), stored[i].Seq
	}
	return events, err
}

// LastEvent returns the ID of the latest event of any task.
func (e *Engine) LastEvent(ctx context.Context) (int64, error) { return e.store.LastEvent(ctx) }

// Following says which events to follow.
type Following struct {
	// TaskID is empty for every task's.
	TaskID string
	After  int64
	// UntilStop ends it once the task has stopped, and all its events are sent.
	UntilStop bool
}

// IsOver reports whether a task has stopped, and has no event after those that were seen.
func (e *Engine) IsOver(ctx context.Context, f Following) (bool, error) {
	events, err := e.Logs(ctx, f.TaskID, max(0, f.After-1), 2)
	wasTold := len(events) == 1 && events[0].ID == f.After && events[0].Kind == Stopped
	return err == nil && (len(events) == 0 || events[len(events)-1].ID <= f.After) && e.hasLongStopped(ctx, f.TaskID, wasTold), err
}

// Follow passes events to send as they come, from any server, until ctx ends or Forge shuts down. While there are none,
// it calls send with none.
func (e *Engine) Follow(ctx context.Context, f Following, send func([]Event) error) error {
	var last EventKind
	for {
		next := e.events.next()
		events, err := e.Logs(ctx, f.TaskID, f.After, eventsAtOnce)
		if err == nil {
			err = send(events)
		}
		if err != nil {
			return err
		} else if len(events) > 0 {
			f.After, last = events[len(events)-1].ID, events[len(events)-1].Kind
			continue
		}
		if f.UntilStop && e.hasLongStopped(ctx, f.TaskID, last == Stopped) {
			return nil
		}
		select {
		case <-next:
		case <-time.After(pollInterval):
		case <-e.activity.closing:
			return errShutdown
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// hasLongStopped reports whether a task has stopped, and no event of that is still to come. That event is stored once the
// task's commands have ended, or after a crash not at all.
func (e *Engine) hasLongStopped(ctx context.Context, id string, wasTold bool) bool {
	const longestDelay = 3 * time.Second
	record, err := e.store.Get(ctx, id)
	return err == nil && record.Stopped() && (wasTold || time.Since(record.UpdatedAt) > longestDelay)
}
