package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Step is a node of the run graph. Runs that begin alike share steps.
type Step struct {
	Hash                  string `gorm:"primaryKey"`
	Parent, Kind, Content string
	// Number counts from 1 at a run's first step, and Prior is the latest snapshot before this one. Both follow from Parent.
	Number int
	Prior  string
	// Thread, in a recorded run, is the same for all steps that end the same conversation.
	Thread string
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

// mending has a row that is stored again take the place of one that differs. Its hash is of its content, so that one is damaged,
// and would otherwise damage each new run that comes the same way.
func mending(table string, columns ...string) clause.OnConflict {
	differences := make([]string, len(columns))
	for i, column := range columns {
		differences[i] = fmt.Sprintf("%s.%s IS DISTINCT FROM excluded.%[2]s", table, column)
	}
	return clause.OnConflict{
		Columns: []clause.Column{{Name: "hash"}}, DoUpdates: clause.AssignmentColumns(columns),
		Where: clause.Where{Exprs: []clause.Expression{clause.Expr{SQL: strings.Join(differences, " OR ")}}},
	}
}

func addSteps(tx *gorm.DB, steps []Step) error {
	const atOnce = 200
	var blobs []blob
	var links []stepBlob
	for _, step := range steps {
		for hash, data := range step.Blobs {
			blobs, links = append(blobs, blob{hash, data}), append(links, stepBlob{step.Hash, hash})
		}
	}
	tx = tx.Session(&gorm.Session{SkipDefaultTransaction: true})
	for i := range blobs { // each may be large
		if err := tx.Clauses(mending("blobs", "data")).Create(&blobs[i]).Error; err != nil {
			return err
		}
	}
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).CreateInBatches(links, atOnce).Error; err != nil {
		return err
	}
	return tx.Clauses(mending("steps", "parent", "kind", "content", "number", "prior")).CreateInBatches(steps, atOnce).Error
}

// Path returns a step and those before it back to the one with a number, the first first. It starts after a step that is missing.
func (s *Store) Path(ctx context.Context, head string, first int) (path []Step, _ error) {
	// The count ends a cycle, which only damage can make.
	rows, err := s.in(ctx).Raw(`WITH RECURSIVE path AS (
			SELECT hash, parent, kind, content, number, prior, number AS remaining FROM steps WHERE hash = ?
			UNION ALL SELECT s.hash, s.parent, s.kind, s.content, s.number, s.prior, remaining - 1
			FROM path JOIN steps s ON s.hash = path.parent WHERE remaining > ?)
		SELECT hash, parent, kind, content, number, prior FROM path`, head, max(first, 1)).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var step Step
	for rows.Next() {
		if err := rows.Scan(&step.Hash, &step.Parent, &step.Kind, &step.Content, &step.Number, &step.Prior); err != nil {
			return nil, err
		} else if path == nil {
			path = make([]Step, 0, min(max(step.Number-first+1, 1), 1<<16)) // the number may be damaged
		}
		path = append(path, step)
	}
	slices.Reverse(path)
	return path, rows.Err()
}

// Step returns one, which has no hash if there is none.
func (s *Store) Step(ctx context.Context, hash string) (step Step, _ error) {
	err := s.in(ctx).Where("hash = ?", hash).Limit(1).Find(&step).Error
	return step, err
}

// StepsNamed returns the hash and the number of each step whose hash starts with a prefix.
func (s *Store) StepsNamed(ctx context.Context, prefix string) (steps []Step, _ error) {
	err := startingWith(s.in(ctx), "hash", prefix).Select("hash", "number").Find(&steps).Error
	return steps, err
}

// FurthestOf returns the step with the highest number that has one of these threads. It has no hash if there is none.
func (s *Store) FurthestOf(ctx context.Context, threads []string) (step Step, _ error) {
	err := s.in(ctx).Where("thread <> '' AND thread IN ?", threads).Order("number DESC").Limit(1).Find(&step).Error
	return step, err
}

// RecordedUpTo returns the latest recorded run whose head has a thread. It has no id if there is none.
func (s *Store) RecordedUpTo(ctx context.Context, thread string) (run Run, _ error) {
	err := s.in(ctx).Where("head IN (SELECT hash FROM steps WHERE thread <> '' AND thread = ?) AND kind = ? AND source = ''", thread, RecordedRun).
		Order("updated_at DESC").Limit(1).Find(&run).Error
	return run, err
}

// Blob returns the contents that have this hash, and whether there are any.
func (s *Store) Blob(ctx context.Context, hash string) ([]byte, bool, error) {
	var found blob
	err := s.in(ctx).Where("hash = ?", hash).Limit(1).Find(&found).Error
	return found.Data, found.Hash != "", err
}
