package engine

import (
	"context"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// rescuer gives the queue back the jobs that are marked as running, and that nobody is working on. River would leave them
// so for good, since they have no timeout.
type rescuer struct {
	engine *Engine
	crew   *crew
	// idle holds this server's own jobs that were not being worked on at the last look. One look could fall just before
	// a job starts, or just after it ends.
	idle map[int64]bool
}

func (r *rescuer) run(ctx context.Context) error {
	const most = 10_000
	e := r.engine
	running, err := e.queue.client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(most))
	if err != nil {
		return err
	}
	wasIdle := r.idle
	r.idle = map[int64]bool{}
	for _, job := range running.Jobs {
		server := job.AttemptedBy[len(job.AttemptedBy)-1]
		_, isTaken := r.crew.working.Load(job.ID)
		switch {
		case server == e.id:
			r.idle[job.ID] = !isTaken
			isTaken = isTaken || !wasIdle[job.ID]
		case e.store.IsShared():
			isTaken, err = e.store.IsHeld(ctx, serverLease(server))
		}
		if err == nil && !isTaken {
			e.config.Log.Info("a job that was cut off is queued again", "kind", job.Kind)
			_, err = e.store.Pool().ExecContext(ctx,
				`UPDATE river_job SET state = 'available' WHERE id = $1 AND state = 'running' AND attempt = $2`, job.ID, job.Attempt)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
