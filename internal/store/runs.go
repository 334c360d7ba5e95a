package store

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"forge/internal/task"
)

// Run points at the last step of a task's work with models.
type Run struct {
	ID   string `gorm:"primaryKey"`
	Head string
	// Usage is all that was paid for, also on branches that the run has left.
	Usage                task.Usage `gorm:"serializer:json"`
	CreatedAt, UpdatedAt time.Time
}

// Step is a node of the run graph. Runs that begin alike share steps.
type Step struct {
	Hash                  string `gorm:"primaryKey"`
	Parent, Kind, Content string
	// Blobs, by their hashes, are stored with the step, and kept as long as it is.
	Blobs map[string][]byte `gorm:"-"`
}

type blob struct {
	Hash string `gorm:"primaryKey"`
	Data []byte
}

type stepBlob struct {
	Step, Blob string `gorm:"primaryKey"`
}

// Run returns a run, which has no head if it has not begun.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	run := Run{ID: id}
	err := s.in(ctx).Limit(1).Find(&run).Error
	return run, err
}

// Advance stores steps and the run that now ends in them, all or nothing.
func (s *Store) Advance(ctx context.Context, run Run, steps ...Step) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		if err := s.serialise(tx, "runs"); err != nil { // or a step that is shared could be deleted meanwhile
			return err
		}
		var rows []any
		for _, step := range steps {
			rows = append(rows, &step)
			for hash, data := range step.Blobs {
				rows = append(rows, &blob{hash, data}, &stepBlob{step.Hash, hash})
			}
		}
		for _, row := range rows {
			if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(row).Error; err != nil {
				return err
			}
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&run).Error
	})
}

// Path returns a step and those before it, the first first. It starts after a step that is missing.
func (s *Store) Path(ctx context.Context, head string) ([]Step, error) {
	var found []Step
	err := s.in(ctx).Raw(`WITH RECURSIVE path(hash) AS (
			SELECT CAST(? AS TEXT) UNION SELECT parent FROM steps JOIN path USING (hash))
		SELECT steps.* FROM steps JOIN path USING (hash)`, head).Scan(&found).Error
	byHash := make(map[string]Step, len(found))
	for _, step := range found {
		byHash[step.Hash] = step
	}
	path := make([]Step, 0, len(found))
	for step, ok := byHash[head]; ok && len(path) < len(found); step, ok = byHash[step.Parent] {
		path = append(path, step)
	}
	slices.Reverse(path)
	return path, err
}

// Blob returns the contents that have this hash.
func (s *Store) Blob(ctx context.Context, hash string) ([]byte, error) {
	var found blob
	err := s.in(ctx).Where("hash = ?", hash).Take(&found).Error
	return found.Data, err
}

// PruneRuns removes those that belong to no task, and have not grown since a time.
func (s *Store) PruneRuns(ctx context.Context, since time.Time) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		return s.deleteRuns(tx, "updated_at < ? AND NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id = runs.id)", since.UTC())
	})
}

// deleteRuns removes some runs, and the steps and blobs that no other has.
func (s *Store) deleteRuns(tx *gorm.DB, condition string, value any) error {
	if err := s.serialise(tx, "runs"); err != nil {
		return err
	}
	if deleted := tx.Where(condition, value).Delete(&Run{}); deleted.Error != nil || deleted.RowsAffected == 0 {
		return deleted.Error
	}
	for _, statement := range []string{
		`WITH RECURSIVE kept(hash) AS (SELECT head FROM runs UNION SELECT parent FROM steps JOIN kept USING (hash))
			DELETE FROM steps WHERE hash NOT IN (SELECT hash FROM kept)`,
		`DELETE FROM step_blobs WHERE step NOT IN (SELECT hash FROM steps)`,
		`DELETE FROM blobs WHERE hash NOT IN (SELECT blob FROM step_blobs)`,
	} {
		if err := tx.Exec(statement).Error; err != nil {
			return err
		}
	}
	return nil
}
