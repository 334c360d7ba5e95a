package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"gorm.io/gorm"

	"forge/internal/task"
)

// Record is a task, and what Forge keeps about it that callers do not see.
type Record struct {
	task.Task
	// Approved says that the caller has let the task go on past its plan.
	Approved bool
	Terms    Terms
}

// Terms are those on which a task's files are judged, whatever a model or a command has since made of its forge.toml.
type Terms struct {
	// Settings is the text of forge.toml.
	Settings    string         `json:"settings,omitempty"`
	Inherited   []task.Finding `json:"inherited,omitempty"`
	TestTimeout time.Duration  `json:"test_timeout,omitempty"`
	// Again is the latest work that was asked for after the build, if any. The task is then never built anew.
	Again string `json:"again,omitempty"`
}

// row holds the task as one JSON document, beside the columns that queries need.
type row struct {
	Seq      int64 `gorm:"primaryKey"`
	ID       string
	State    task.State
	Approved bool
	Document task.Task `gorm:"serializer:json"`
	Spec     string
	Inputs   Inputs `gorm:"serializer:json"`
	Terms    Terms  `gorm:"serializer:json"`
}

// Inputs are the parts of a request that its task does not show.
type Inputs struct {
	Spec      string            `json:"-"`
	AfterTool []string          `json:"after_tool,omitempty"`
	Files     map[string]string `json:"files,omitempty"`
	RepoURL   string            `json:"repo_url,omitempty"`
	LocalPath string            `json:"local_path,omitempty"`
}

func (row) TableName() string { return "tasks" }

// Also is further work, such as queueing a job, that commits or fails together with a change.
type Also func(*sql.Tx) error

func (also Also) run(tx *gorm.DB) error {
	if also == nil {
		return nil
	}
	return also(tx.Statement.ConnPool.(*sql.Tx))
}

// Create stores a new task with its inputs.
func (s *Store) Create(ctx context.Context, t task.Task, inputs Inputs, also Also) error {
	return s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Create(&row{ID: t.ID, State: t.State, Document: t, Spec: inputs.Spec, Inputs: inputs}).Error; err != nil {
			return err
		}
		return also.run(tx)
	})
}

// Get returns one task.
func (s *Store) Get(ctx context.Context, id string) (Record, error) {
	return get(s.db.WithContext(ctx), id)
}

func get(db *gorm.DB, id string) (Record, error) {
	var found row
	err := db.Omit("spec", "inputs").Where("id = ?", id).Take(&found).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = task.Errorf(task.NotFound, "there is no task %.80q", id)
	}
	return Record{Task: found.Document, Approved: found.Approved, Terms: found.Terms}, err
}

// Inputs returns those that a task was created with.
func (s *Store) Inputs(ctx context.Context, id string) (Inputs, error) {
	var found row
	err := s.db.WithContext(ctx).Select("spec", "inputs").Where("id = ?", id).Take(&found).Error
	found.Inputs.Spec = found.Spec
	return found.Inputs, err
}

// Update changes a task, with no other change in between. If change fails, nothing is stored.
func (s *Store) Update(ctx context.Context, id string, change func(*Record) error, also Also) (record Record, err error) {
	err = s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if record, err = get(tx, id); err != nil {
			return err
		}
		if err := change(&record); err != nil {
			return err
		}
		record.UpdatedAt = Now()
		changed := row{State: record.State, Approved: record.Approved, Document: record.Task, Terms: record.Terms}
		if err := tx.Select("state", "approved", "document", "terms").Where("id = ?", id).Updates(&changed).Error; err != nil {
			return err
		}
		return also.run(tx)
	})
	return record, err
}

// Now is the present in the form that tasks store: UTC, to the millisecond.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// List returns tasks, newest first. An empty state means all.
func (s *Store) List(ctx context.Context, state task.State, limit, offset int) ([]task.Task, error) {
	var rows []row
	err := s.db.WithContext(ctx).Select("document").Where(&row{State: state}).Order("seq DESC").Limit(limit).Offset(offset).Find(&rows).Error
	tasks := make([]task.Task, len(rows))
	for i, found := range rows {
		tasks[i] = found.Document
	}
	return tasks, err
}

// Count returns how many tasks are in each state that has any.
func (s *Store) Count(ctx context.Context) (map[task.State]int, error) {
	var groups []struct {
		State task.State
		Tasks int
	}
	err := s.db.WithContext(ctx).Model(&row{}).Select("state, count(*) AS tasks").Group("state").Scan(&groups).Error
	counts := map[task.State]int{}
	for _, group := range groups {
		counts[group.State] = group.Tasks
	}
	return counts, err
}

// Delete removes a task and its run.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		return errors.Join(tx.Where("id = ?", id).Delete(&row{}).Error, deleteRun(tx, id))
	})
}
