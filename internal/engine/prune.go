package engine

import (
	"context"
	"errors"
	"time"

	"forge/internal/mirror"
	"forge/internal/task"
)

// cacheGrace is the least that an unused cache entry is kept. None goes until the server has run for warmUpTime.
const (
	cacheGrace = 24 * time.Hour
	warmUpTime = 30 * time.Minute
)

func pruneInterval(retention time.Duration) time.Duration {
	const longest = 10 * time.Minute
	if retention == 0 {
		return longest
	}
	return min(max(retention/2, time.Second), longest)
}

// pruner returns the chore that removes what is past keeping.
func (e *Engine) pruner() func(context.Context) error {
	started := time.Now()
	return func(ctx context.Context) error {
		err := errors.Join(e.store.ForgetHits(ctx, "", time.Now().Add(-QuotaPeriod)), e.pruneCopies(ctx))
		if e.config.Retention == 0 {
			return err
		}
		since := time.Now().Add(-e.config.Retention)
		if time.Since(started) > warmUpTime {
			_, cacheErr := e.config.Tools.Prune(time.Now().Add(-max(e.config.Retention, cacheGrace)))
			err = errors.Join(err, cacheErr)
		}
		_, pruneErr := e.Prune(ctx, since)
		return errors.Join(err, pruneErr)
	}
}

// Prune removes the tasks that have ended, and the runs of no task, that have not been used since a time. It returns their ids.
func (e *Engine) Prune(ctx context.Context, since time.Time) ([]string, error) {
	tasks, err := e.pruneTasks(ctx, since)
	runs, runsErr := e.store.PruneRuns(ctx, since)
	return append(tasks, runs...), errors.Join(err, runsErr)
}

func (e *Engine) pruneTasks(ctx context.Context, since time.Time) (removed []string, _ error) {
	const most = 5000
	ids, err := e.store.Unused(ctx, []task.State{task.Completed, task.Failed, task.Cancelled}, since, most)
	for _, id := range ids {
		if ctx.Err() != nil || e.activity.has(id) {
			continue
		} else if deleteErr := e.Delete(ctx, id); deleteErr == nil {
			removed = append(removed, id)
		} else if task.CodeOf(deleteErr) != task.NotFound {
			err = errors.Join(err, deleteErr)
		}
	}
	if len(ids) > 0 {
		e.config.Log.Info("tasks past FORGE_RETENTION are removed", "tasks", len(ids))
	}
	return removed, err
}

// pruneCopies removes this server's copies of the workspaces that another has deleted.
func (e *Engine) pruneCopies(ctx context.Context) error {
	if e.mirror == nil {
		return nil
	}
	ids, err := e.workspaces.IDs()
	for _, id := range ids {
		w, _ := e.workspaces.Get(id) // the id is valid
		if _, getErr := e.store.Get(ctx, id); task.CodeOf(getErr) == task.NotFound && mirror.IsCopy(w) {
			err = errors.Join(err, w.Destroy())
		}
	}
	return err
}
