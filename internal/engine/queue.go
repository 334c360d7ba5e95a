package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"forge/internal/store"
	"forge/internal/task"
)

// queue holds the builds that a server has accepted.
type queue struct {
	client  *river.Client[*sql.Tx]
	workers int
	// sole shows that no other server works this database.
	sole *flock.Flock
}

type buildJob struct {
	TaskID string `json:"task_id"`
}

func (buildJob) Kind() string { return "build" }

// StartWorkers builds queued tasks, this many at a time, until Close. River writes to log.
func (e *Engine) StartWorkers(ctx context.Context, count int, log *slog.Logger) (err error) {
	q := &queue{workers: count, sole: flock.New(filepath.Join(e.config.DataDir, "serve.lock"))}
	if locked, err := q.sole.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("another server is using %s; give this one its own FORGE_DATA_DIR", e.config.DataDir)
	}
	defer func() {
		if err != nil {
			q.sole.Close()
		}
	}()
	// With no other server, a job that is marked as running was cut off. River would leave it so for an hour.
	if _, err := e.store.Pool().ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE state = 'running'`); err != nil {
		return err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(e.work))
	q.client, err = river.NewClient(riversqlite.New(e.store.Pool()), &river.Config{
		Queues:        map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: count}},
		Workers:       workers,
		Logger:        log,
		JobTimeout:    -1,                   // each command of a build has its own
		FetchCooldown: 5 * time.Millisecond, // a job inserted within the cooldown of another waits for the next poll
	})
	if err != nil {
		return err
	}
	if err := q.client.Start(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	e.queue = q
	return nil
}

func (e *Engine) work(ctx context.Context, job *river.Job[buildJob]) error {
	err := e.run(ctx, job.Args.TaskID)
	switch {
	case errors.Is(err, errShutdown):
		return river.JobSnooze(0) // due again at once, and not counted as an attempt
	case task.CodeOf(err) == task.NotFound:
		return nil
	}
	return err
}

// add queues a build as part of the transaction that stores its task.
func (q *queue) add(ctx context.Context, id string) store.Also {
	return func(tx *sql.Tx) error {
		if q == nil {
			return task.Errorf(task.Unavailable, "no workers are running")
		}
		_, err := q.client.InsertTx(ctx, tx, buildJob{TaskID: id}, nil)
		return err
	}
}

func (q *queue) status(ctx context.Context, pool *sql.DB) (QueueStatus, error) {
	status := QueueStatus{Workers: q.workers}
	err := pool.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE state != 'running'), count(*) FILTER (WHERE state = 'running')
		FROM river_job WHERE finalized_at IS NULL`).Scan(&status.Waiting, &status.Running)
	return status, err
}

func (q *queue) stop() error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	return errors.Join(q.client.Stop(ctx), q.sole.Close())
}
