package store

import (
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"

	"forge/internal/task"
)

// Tally sums up the tasks in one state. It is kept with every change, so that no summary reads the tasks.
type Tally struct {
	State task.State `gorm:"primaryKey"`
	Tasks int
	// Seconds is the sum of their times to a verdict.
	Seconds float64
}

// retally moves a task from one tally to another. The zero Record is none.
func retally(tx *gorm.DB, from, to Record) error {
	if from.State == to.State && from.Work.Seconds == to.Work.Seconds {
		return nil
	}
	changes := []Tally{{from.State, -1, -from.Work.Seconds}, {to.State, 1, to.Work.Seconds}}
	slices.SortFunc(changes, func(a, b Tally) int { return strings.Compare(string(a.State), string(b.State)) }) // or two could deadlock
	for _, c := range changes {
		if err := tx.Exec("UPDATE tallies SET tasks = tasks + ?, seconds = seconds + ? WHERE state = ?", c.Tasks, c.Seconds, c.State).Error; err != nil {
			return err
		}
	}
	return nil
}

// Tallies returns those of the states that have any task.
func (s *Store) Tallies(ctx context.Context) (tallies []Tally, _ error) {
	err := s.in(ctx).Where("tasks > 0").Find(&tallies).Error
	return tallies, err
}
