package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river"

	"forge/internal/store"
	"forge/internal/task"
)

const (
	// outageWait is how long work waits for a disk or the database before it tries again.
	outageWait = 2 * time.Second
	stopTime   = time.Second
	// maxFaults is how often work is tried again after an error that is no outage.
	maxFaults = 2
)

// crew is a server's workers, and its chores.
type crew struct {
	size int
	// sole shows that no other server works in this data folder.
	sole *flock.Flock
	// working holds the ids of the jobs that are being worked on.
	working sync.Map
	// stopping is closed once no more jobs are taken.
	stopping chan struct{}
	chores   []func()
}

// StartWorkers builds queued tasks, this many at a time, until Close. River writes to log.
func (e *Engine) StartWorkers(ctx context.Context, count int, log *slog.Logger) (err error) {
	c := &crew{size: count, sole: flock.New(filepath.Join(e.config.DataDir, "serve.lock")), stopping: make(chan struct{})}
	if locked, err := c.sole.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("another server is using %s; give this one its own FORGE_DATA_DIR", e.config.DataDir)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.dismiss())
		}
	}()
	e.finishPatches()
	release, err := e.hold(ctx, serverLease(e.id))
	if err != nil {
		return err
	}
	c.chores = append(c.chores, release)
	rescue := &rescuer{engine: e, crew: c}
	if err := rescue.run(ctx); err != nil {
		return err
	}
	client, err := river.NewClient(e.store.Queue(), e.riverConfig(c, log))
	if err != nil {
		return err
	}
	e.queue.client, e.queue.crew = client, c
	ctx = context.WithoutCancel(ctx)
	if err := client.Start(ctx); err != nil {
		e.queue.crew = nil
		return err
	}
	c.chores = append(c.chores,
		e.chore(ctx, "rescuing jobs", renewalInterval, rescue.run),
		e.chore(ctx, "pruning", pruneInterval(e.config.Retention), e.pruner()),
		alongside(ctx, func(ctx context.Context) { every(ctx, time.Second, func() { e.DatabaseConnected(ctx) }) }),
	)
	return nil
}

func (e *Engine) riverConfig(c *crew, log *slog.Logger) *river.Config {
	workers := river.NewWorkers()
	addWorker(workers, c, e.work)
	addWorker(workers, c, e.callBack)
	addWorker(workers, c, e.remember)
	config := &river.Config{
		ID:            e.id,
		Queues:        map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: c.size}, noticeQueue: {MaxWorkers: noticeWorkers}},
		Workers:       workers,
		Logger:        log,
		JobTimeout:    -1,                   // each command of a build has its own
		FetchCooldown: 5 * time.Millisecond, // a job inserted within the cooldown of another waits for the next poll
		RetryPolicy:   doubling{},
	}
	if e.store.IsShared() { // nothing tells of the jobs that other servers add
		config.FetchPollInterval = pollInterval
	}
	return config
}

func addWorker[T river.JobArgs](workers *river.Workers, c *crew, work func(context.Context, *river.Job[T]) error) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		c.working.Store(job.ID, true)
		defer c.working.Delete(job.ID)
		return work(ctx, job)
	}))
}

// chore has work done at each interval, until the function that it returns is called.
func (e *Engine) chore(ctx context.Context, name string, interval time.Duration, do func(context.Context) error) (stop func()) {
	return alongside(ctx, func(ctx context.Context) {
		every(ctx, interval, func() {
			if err := do(ctx); err != nil && ctx.Err() == nil {
				e.config.Log.Warn(name+" failed", "error", err)
			}
		})
	})
}

// work returns once the task has stopped, unless the server does first.
func (e *Engine) work(ctx context.Context, job *river.Job[buildJob]) error {
	for id := job.Args.TaskID; ; job.Args.cutOffs++ {
		err := e.run(ctx, job.Args)
		if errors.Is(err, errTakenOver) { // to return now would end the job that the other server has
			_, err = e.awaitStop(ctx, id, nil)
		}
		switch {
		case e.activity.closed() && err != nil:
			<-e.queue.crew.stopping
			return river.JobSnooze(0) // due again at once, and not counted as an attempt
		case err == nil || task.CodeOf(err) == task.NotFound:
			return nil
		case e.IsOutage(ctx, err):
		case len(job.Errors) < maxFaults:
			return err
		default:
			return e.giveUp(ctx, job.Args, err)
		}
		e.config.Log.Warn("a task waits for the disk or the database", "task_id", id, "error", err)
		for isBack := false; !isBack; {
			select {
			case <-time.After(outageWait):
				isBack = e.IsReady(ctx)
			case <-e.activity.closing:
				isBack = true
			}
		}
	}
}

// giveUp gives a verdict to a task that Forge cannot get through.
func (e *Engine) giveUp(ctx context.Context, job buildJob, fault error) error {
	changed, err := e.update(ctx, job.TaskID, func(r *store.Record) error {
		if r.Work.Ticket == job.Ticket && !r.Stopped() {
			r.State, r.Error, r.ErrorMessage = task.Failed, new(task.Internal), new(e.config.Redactor.String(fault.Error()))
			skipRemaining(r.Plan)
		}
		return nil
	})
	if err == nil && changed.CurrentState != changed.PreviousState {
		e.emit(Event{Kind: Stopped, TaskID: job.TaskID, State: changed.State})
	}
	return err
}

func (q *queue) stop() error {
	if q.crew == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTime)
	defer cancel()
	time.AfterFunc(10*time.Millisecond, func() { close(q.crew.stopping) }) // by when River takes no job that is given back
	_ = q.client.StopAndCancel(ctx)                                        // a job that it fails to give back is rescued
	return q.crew.dismiss()
}

func (c *crew) dismiss() error {
	for _, stop := range c.chores {
		stop()
	}
	return c.sole.Close()
}
