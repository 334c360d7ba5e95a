package store

import (
	"context"

	"gorm.io/gorm"
)

// Event is something that happened to a task. Seq rises in the order in which events become visible.
type Event struct {
	Seq    int64 `gorm:"primaryKey"`
	TaskID string
	// At is in Unix milliseconds.
	At   int64
	Body string
}

// AddEvent stores an event, unless its task is gone.
func (s *Store) AddEvent(ctx context.Context, taskID string, body []byte) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		if err := s.serialise(tx, "events"); err != nil { // or a reader could pass one that has yet to commit
			return err
		}
		return tx.Exec("INSERT INTO events (task_id, at, body) SELECT id, CAST(? AS BIGINT), CAST(? AS TEXT) FROM tasks WHERE id = ?",
			Now().UnixMilli(), string(body), taskID).Error
	})
}

// Events returns those after a Seq, oldest first. An empty id means every task's.
func (s *Store) Events(ctx context.Context, taskID string, after int64, limit int) (events []Event, _ error) {
	err := s.in(ctx).Where(&Event{TaskID: taskID}).Where("seq > ?", after).Order("seq").Limit(limit).Find(&events).Error
	return events, err
}

// LastEvent returns the highest Seq, or 0.
func (s *Store) LastEvent(ctx context.Context) (seq int64, _ error) {
	err := s.in(ctx).Raw("SELECT coalesce(max(seq), 0) FROM events").Scan(&seq).Error
	return seq, err
}
