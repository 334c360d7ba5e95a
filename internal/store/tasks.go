package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"forge/internal/task"
	"forge/internal/text"
)

// Also is further work, such as queueing a job, that commits or fails together with a change.
type Also func(*sql.Tx) error

func runAll(tx *gorm.DB, further []Also) error {
	for _, also := range further {
		if also == nil {
			continue
		} else if err := also(tx.Statement.ConnPool.(*sql.Tx)); err != nil {
			return err
		}
	}
	return nil
}

// Create stores a new task with its inputs.
func (s *Store) Create(ctx context.Context, r Record, inputs Inputs, also ...Also) error {
	return s.write(ctx, func(tx *gorm.DB) error { return create(tx, r, inputs, also) })
}

func create(tx *gorm.DB, r Record, inputs Inputs, also []Also) error {
	created := rowOf(r)
	created.Spec, created.Inputs = inputs.Spec, inputs
	if err := tx.Create(&created).Error; err != nil {
		return err
	} else if err := runAll(tx, also); err != nil {
		return err
	}
	return retally(tx, Record{}, r)
}

// Get returns one task.
func (s *Store) Get(ctx context.Context, id string) (Record, error) { return get(s.in(ctx), id) }

func get(db *gorm.DB, id string) (Record, error) {
	var found row
	err := gorm.ErrRecordNotFound
	if text.ValidString(id) {
		err = db.Omit("spec", "inputs").Where("id = ?", id).Take(&found).Error
	}
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = task.Errorf(task.NotFound, "there is no task %.80q", id)
	}
	return found.record(), err
}

func getToChange(tx *gorm.DB, id string) (Record, error) {
	return get(tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), id)
}

// Inputs returns those that a task was created with.
func (s *Store) Inputs(ctx context.Context, id string) (Inputs, error) {
	var found row
	err := s.in(ctx).Select("spec", "inputs").Where("id = ?", id).Take(&found).Error
	found.Inputs.Spec = found.Spec
	return found.Inputs, err
}

// Update changes a task, with no other change in between. If change fails, nothing is stored.
func (s *Store) Update(ctx context.Context, id string, change func(*Record) error, also ...Also) (record Record, err error) {
	err = s.write(ctx, func(tx *gorm.DB) error {
		if record, err = getToChange(tx, id); err != nil {
			return err
		}
		before := record
		if err := change(&record); err != nil {
			return err
		}
		record.UpdatedAt = Now()
		changed := rowOf(record)
		if err := tx.Select("state", "approved", "document", "terms", "work", "touched").Where("id = ?", id).Updates(&changed).Error; err != nil {
			return err
		} else if err := runAll(tx, also); err != nil {
			return err
		}
		return retally(tx, before, record)
	})
	return record, err
}

// List returns tasks, newest first, without their terms. An empty state means all.
func (s *Store) List(ctx context.Context, state task.State, limit, offset int) ([]Record, error) {
	var rows []row
	err := s.in(ctx).Select("document", "work").Where(&row{State: state}).Order("seq DESC").Limit(limit).Offset(offset).Find(&rows).Error
	records := make([]Record, len(rows))
	for i, found := range rows {
		records[i] = found.record()
	}
	return records, err
}

// Unused returns some of the tasks in these states that have neither changed nor had an event since a time.
func (s *Store) Unused(ctx context.Context, states []task.State, since time.Time, limit int) (ids []string, _ error) {
	err := s.in(ctx).Model(&row{}).Where("touched < ? AND state IN ?", since.UnixMilli(), states).
		Where("NOT EXISTS (SELECT 1 FROM events WHERE task_id = tasks.id AND at >= ?)", since.UnixMilli()).Limit(limit).Pluck("id", &ids).Error
	return ids, err
}

// Delete removes a task, with all that is kept of it.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		if err := deleteTask(tx, id); err != nil && task.CodeOf(err) != task.NotFound { // a run may have none
			return err
		}
		return s.deleteRun(tx, id)
	})
}

func deleteTask(tx *gorm.DB, id string) error {
	record, err := getToChange(tx, id)
	if err != nil {
		return err
	}
	for _, table := range []string{"events", "claims", "task_files", "processes"} {
		if err := tx.Exec("DELETE FROM "+table+" WHERE task_id = ?", id).Error; err != nil {
			return err
		}
	}
	return errors.Join(tx.Where("id = ?", id).Delete(&row{}).Error, retally(tx, record, Record{}))
}
