package store

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"forge/internal/task"
)

// Snapshot writes the database, as it is at one moment, as a SQLite file in an empty folder. Others may go on writing.
func (s *Store) Snapshot(ctx context.Context, dir string) error {
	if !s.IsShared() {
		return s.in(ctx).Exec("VACUUM INTO ?", filepath.Join(dir, FileName)).Error
	}
	to, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	err = s.in(ctx).Transaction(func(from *gorm.DB) error {
		return to.write(ctx, func(tx *gorm.DB) error {
			return errors.Join(
				copyRows[row](from, tx), copyRows[Event](from, tx), copyRows[Claim](from, tx), tx.Exec("DELETE FROM tallies").Error, copyRows[Tally](from, tx),
				copyRows[Run](from, tx), copySteps(from, tx))
		})
	}, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	return errors.Join(err, to.Close())
}

func copySteps(from, to *gorm.DB) error {
	return errors.Join(copyRows[Step](from, to), copyRows[blob](from, to), copyRows[stepBlob](from, to), copyRows[branch](from, to))
}

// copyRows adds the rows of a table that the other database lacks, one at a time, since each may be large.
func copyRows[T any](from, to *gorm.DB, adjust ...func(*T)) error {
	rows, err := from.Model(new(T)).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		var next T
		if err = from.ScanRows(rows, &next); err != nil {
			break
		}
		for _, change := range adjust {
			change(&next)
		}
		err = to.Clauses(clause.OnConflict{DoNothing: true}).Create(&next).Error
	}
	return errors.Join(err, rows.Err())
}

// Check reads all of a SQLite database, and says what is damaged in it.
func (s *Store) Check(ctx context.Context) error {
	var verdict string
	if err := s.in(ctx).Raw("PRAGMA integrity_check(1)").Scan(&verdict).Error; err != nil || verdict == "ok" {
		return err
	}
	return errors.New(verdict)
}

// IDs returns those of all tasks, oldest first.
func (s *Store) IDs(ctx context.Context) (ids []string, _ error) {
	err := s.in(ctx).Model(&row{}).Order("seq").Pluck("id", &ids).Error
	return ids, err
}

// ImportRuns adds another database's runs, but for those that this one has.
func (s *Store) ImportRuns(ctx context.Context, from *Store) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		return errors.Join(s.serialise(tx, "runs"), copySteps(from.in(ctx), tx), copyRows[Run](from.in(ctx), tx))
	})
}

// Import adds a task of another database, as the given record, with its events and claims. It takes the place of one with its id.
func (s *Store) Import(ctx context.Context, from *Store, r Record, also ...Also) error {
	inputs, err := from.Inputs(ctx, r.ID)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *gorm.DB) error {
		own := func() *gorm.DB { return from.in(ctx).Where("task_id = ?", r.ID) }
		if err := deleteTask(tx, r.ID); err != nil && task.CodeOf(err) != task.NotFound {
			return err
		} else if err := create(tx, r, inputs, also); err != nil {
			return err
		}
		if err := errors.Join(leave(tx, r.ID, ""), tx.Delete(&Run{ID: r.ID}).Error, copyRows[Run](from.in(ctx).Where("id = ?", r.ID), tx)); err != nil {
			return err
		}
		return errors.Join(s.serialise(tx, "events"), copyRows(own().Order("seq"), tx, func(e *Event) { e.Seq = 0 }), copyRows[Claim](own(), tx))
	})
}
