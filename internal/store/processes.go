package store

import (
	"context"

	"gorm.io/gorm/clause"
)

// Process is a background command, as its server last told the others of it.
type Process struct {
	ID                       string `gorm:"primaryKey"`
	TaskID, Server, Document string
	// Started is in Unix milliseconds.
	Started int64
	// MustStop is how another server asks for its end.
	MustStop bool
}

// AddProcess stores a new one.
func (s *Store) AddProcess(ctx context.Context, p Process) error { return s.in(ctx).Create(&p).Error }

// ReportProcess stores a process's state, and reports whether it may go on: it may not if it was asked to stop, or its task is gone.
func (s *Store) ReportProcess(ctx context.Context, id, document string) (mayGoOn bool, _ error) {
	p := Process{ID: id}
	done := s.in(ctx).Model(&p).Clauses(clause.Returning{Columns: []clause.Column{{Name: "must_stop"}}}).Update("document", document)
	return done.RowsAffected > 0 && !p.MustStop, done.Error
}

// StopProcesses asks one of a task's processes to stop, or all of them if id is empty.
func (s *Store) StopProcesses(ctx context.Context, taskID, id string) error {
	return s.in(ctx).Model(&Process{}).Where(&Process{TaskID: taskID, ID: id}).Update("must_stop", true).Error
}

// Processes returns a task's, oldest first.
func (s *Store) Processes(ctx context.Context, taskID string) (found []Process, _ error) {
	err := s.in(ctx).Where("task_id = ?", taskID).Order("started").Find(&found).Error
	return found, err
}
