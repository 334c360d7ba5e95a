package engine

import (
	"context"
	"database/sql"
	"log/slog"

	"github.com/riverqueue/river"

	"forge/internal/store"
	"forge/internal/task"
)

// queue holds the work that has been accepted. Any engine can add to it; one with a crew also takes from it.
type queue struct {
	client   *river.Client[*sql.Tx]
	capacity int
	crew     *crew
}

// buildJob is work on a task, which is void unless the task still has its ticket.
type buildJob struct {
	TaskID string `json:"task_id"`
	Ticket string `json:"ticket,omitempty"`
	// cutOffs counts the passes that an outage has ended.
	cutOffs int
}

func (buildJob) Kind() string { return "build" }

const (
	waitingJobs  = `FROM river_job WHERE queue = 'default' AND state IN ('available', 'retryable', 'scheduled')`
	countWaiting = `SELECT count(*) ` + waitingJobs
	countRunning = `SELECT count(*) FROM river_job WHERE queue = 'default' AND state = 'running'`
)

func newQueue(database *store.Store, capacity int) (*queue, error) {
	client, err := river.NewClient(database.Queue(), &river.Config{Logger: slog.New(slog.DiscardHandler)})
	return &queue{client: client, capacity: capacity}, err
}

// add queues work as part of the transaction that stores its task, unless the queue is full.
func (q *queue) add(ctx context.Context, job buildJob) store.Also {
	return func(tx *sql.Tx) error {
		var waiting int
		if err := tx.QueryRowContext(ctx, countWaiting).Scan(&waiting); err != nil {
			return err
		} else if q.capacity > 0 && waiting >= q.capacity {
			return task.Errorf(task.Unavailable, "the queue is full: %d tasks are waiting (FORGE_MAX_QUEUE)", waiting)
		}
		return q.insert(ctx, job)(tx)
	}
}

// withdraw frees a task's place in the queue.
func withdraw(ctx context.Context, id string) store.Also {
	return func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE "+waitingJobs+" AND args ->> 'task_id' = $1", id)
		return err
	}
}

func (q *queue) insert(ctx context.Context, job river.JobArgs) store.Also {
	return func(tx *sql.Tx) error {
		_, err := q.client.InsertTx(ctx, tx, job, nil)
		return err
	}
}

// QueueStatus counts the tasks in the queue, and this server's workers.
type QueueStatus struct {
	Workers  int `json:"workers"`
	Waiting  int `json:"waiting"`
	Running  int `json:"running"`
	Capacity int `json:"capacity" doc:"How many may wait; 0 is no limit"`
}

// Queue looks at the queue now.
func (e *Engine) Queue(ctx context.Context) (QueueStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	status := QueueStatus{Capacity: e.queue.capacity}
	if e.queue.crew != nil {
		status.Workers = e.queue.crew.size
	}
	err := e.store.Pool().QueryRowContext(ctx, "SELECT ("+countWaiting+"), ("+countRunning+")").Scan(&status.Waiting, &status.Running)
	return status, err
}
