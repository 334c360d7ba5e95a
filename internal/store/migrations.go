package store

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/go-gormigrate/gormigrate/v2"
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
	{ID: "0004_operations", Migrate: addOperations},
	{ID: "0005_run_graph", Migrate: addRunGraph},
}

func addOperations(db *gorm.DB) error {
	type task struct {
		Work    string `gorm:"not null;default:'{}'"`
		Touched int64  `gorm:"not null;default:0;index"`
	}
	type tally struct {
		State   string `gorm:"primaryKey"`
		Tasks   int64
		Seconds float64 `gorm:"type:double precision"`
	}
	type event struct {
		Seq    int64  `gorm:"primaryKey;autoIncrement;index:idx_events_task,priority:2"`
		TaskID string `gorm:"not null;index:idx_events_task,priority:1"`
		At     int64  `gorm:"not null"`
		Body   string `gorm:"not null"`
	}
	type claim struct {
		Key                    string `gorm:"primaryKey"`
		EnvelopeID, TaskID     string `gorm:"not null;index"`
		Digest, Action, Result string `gorm:"not null"`
		At                     int64  `gorm:"not null"`
	}
	type hit struct {
		Bucket string `gorm:"not null;index:idx_hits,priority:1"`
		At     int64  `gorm:"not null;index:idx_hits,priority:2"`
	}
	type lease struct {
		Name    string `gorm:"primaryKey"`
		Holder  string
		Expires time.Time
	}
	type taskFile struct {
		TaskID, Path string `gorm:"primaryKey"`
		Stamp        string `gorm:"not null"`
		Data         []byte
	}
	type process struct {
		ID               string `gorm:"primaryKey"`
		TaskID           string `gorm:"not null;index"`
		Server, Document string `gorm:"not null"`
		Started          int64
		MustStop         bool
	}
	schema := db.Migrator()
	err := errors.Join(
		schema.AddColumn(&task{}, "Work"), schema.AddColumn(&task{}, "Touched"), schema.CreateIndex(&task{}, "Touched"),
		schema.CreateTable(&tally{}, &event{}, &claim{}, &hit{}, &lease{}, &taskFile{}, &process{}),
		db.Exec("UPDATE tasks SET touched = ?", time.Now().UnixMilli()).Error,
	)
	for state := range strings.FieldsSeq("PENDING READY RUNNING VERIFYING BLOCKED COMPLETED FAILED CANCELLED") {
		err = errors.Join(err, db.Exec("INSERT INTO tallies (state, tasks, seconds) SELECT CAST(? AS TEXT), count(*), 0 FROM tasks WHERE state = ?", state, state).Error)
	}
	return err
}

func addRunGraph(db *gorm.DB) error {
	for column := range strings.FieldsSeq("runs.kind runs.title runs.model runs.folder runs.source runs.purpose steps.prior steps.thread") {
		table, name, _ := strings.Cut(column, ".")
		if err := db.Exec("ALTER TABLE " + table + " ADD COLUMN " + name + " TEXT NOT NULL DEFAULT ''").Error; err != nil {
			return err
		}
	}
	for statement := range strings.SplitSeq(`
		ALTER TABLE runs ADD COLUMN length BIGINT NOT NULL DEFAULT 0;
		ALTER TABLE runs ADD COLUMN pinned BIGINT NOT NULL DEFAULT 0;
		ALTER TABLE steps ADD COLUMN number BIGINT NOT NULL DEFAULT 0;
		CREATE TABLE branches (run TEXT NOT NULL, head TEXT NOT NULL, PRIMARY KEY (run, head));
		CREATE INDEX idx_runs_head ON runs (head);
		CREATE INDEX idx_runs_created ON runs (created_at);
		CREATE INDEX idx_steps_parent ON steps (parent);
		CREATE INDEX idx_steps_thread ON steps (thread) WHERE thread <> '';
		CREATE INDEX idx_step_blobs_blob ON step_blobs (blob);
		WITH RECURSIVE walk(hash, kind, prior, number) AS (
			SELECT hash, kind, CAST('' AS TEXT), 1 FROM steps WHERE parent = ''
			UNION ALL SELECT s.hash, s.kind, CASE walk.kind WHEN 'snapshot' THEN walk.hash ELSE walk.prior END, walk.number + 1
			FROM walk JOIN steps s ON s.parent = walk.hash)
		UPDATE steps SET prior = walk.prior, number = walk.number FROM walk WHERE walk.hash = steps.hash;
		UPDATE runs SET length = coalesce((SELECT number FROM steps WHERE hash = head), 0),
			kind = CASE WHEN EXISTS (SELECT 1 FROM tasks WHERE tasks.id = runs.id) THEN 'task' ELSE 'folder' END`, ";") {
		if err := db.Exec(statement).Error; err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) migrate(ctx context.Context) error {
	options := &gormigrate.Options{TableName: "schema_migrations", UseTransaction: true, ValidateUnknownMigrations: true}
	err := gormigrate.New(s.db.WithContext(ctx), options, migrations).Migrate()
	if errors.Is(err, gormigrate.ErrUnknownPastMigration) {
		return errors.New("a newer Forge wrote it; upgrade this one")
	} else if err != nil {
		return err
	}
	queue, err := rivermigrate.New(s.Queue(), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}
