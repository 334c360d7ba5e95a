package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/go-gormigrate/gormigrate/v2"
	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"gorm.io/gorm"
)

// migrations run in order, once each. One that has been released never changes, so each declares its own models.
var migrations = []*gormigrate.Migration{
	{ID: "0001_tasks", Migrate: func(db *gorm.DB) error {
		type task struct {
			Seq      int64  `gorm:"primaryKey;autoIncrement;index:idx_tasks_state,priority:2"`
			ID       string `gorm:"not null;uniqueIndex"`
			State    string `gorm:"not null;index:idx_tasks_state,priority:1"`
			Approved bool   `gorm:"not null"`
			Document string `gorm:"not null"`
			Spec     string `gorm:"not null"`
		}
		return db.Migrator().CreateTable(&task{})
	}},
	{ID: "0002_runs", Migrate: func(db *gorm.DB) error {
		type task struct {
			Inputs string `gorm:"not null;default:'{}'"`
		}
		type run struct {
			ID                   string `gorm:"primaryKey"`
			Head, Usage          string `gorm:"not null"`
			CreatedAt, UpdatedAt time.Time
		}
		type step struct {
			Hash                  string `gorm:"primaryKey"`
			Parent, Kind, Content string `gorm:"not null"`
		}
		type blob struct {
			Hash string `gorm:"primaryKey"`
			Data []byte
		}
		type stepBlob struct {
			Step, Blob string `gorm:"primaryKey"`
		}
		return errors.Join(db.Migrator().AddColumn(&task{}, "Inputs"), db.Migrator().CreateTable(&run{}, &step{}, &blob{}, &stepBlob{}))
	}},
	{ID: "0003_terms", Migrate: func(db *gorm.DB) error {
		type task struct {
			Terms string `gorm:"not null;default:'{}'"`
		}
		return db.Migrator().AddColumn(&task{}, "Terms")
	}},
}

func (s *Store) migrate(ctx context.Context) error {
	options := &gormigrate.Options{TableName: "schema_migrations", UseTransaction: true, ValidateUnknownMigrations: true}
	err := gormigrate.New(s.db.WithContext(ctx), options, migrations).Migrate()
	if errors.Is(err, gormigrate.ErrUnknownPastMigration) {
		return errors.New("a newer Forge wrote it; upgrade this one")
	} else if err != nil {
		return err
	}
	queue, err := rivermigrate.New(riversqlite.New(s.pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

// lockSchema keeps other processes from migrating the same file until unlock is called.
func lockSchema(ctx context.Context, path string) (unlock func() error, err error) {
	lock := flock.New(path + ".lock")
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	return lock.Close, err
}
