package store

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"forge/internal/task"
)

// Run points at the last step of a piece of work. A task's run has the task's id.
type Run struct {
	ID   string `gorm:"primaryKey"`
	Head string
	// Length is the number of its head.
	Length int
	// Kind says whose work it is. Model is the one that it was last given, and Folder where a person's agent worked.
	Kind, Title, Model, Folder string
	// Source is the run that it was made from, for Purpose. The first Pinned steps hold, whatever its work would make now.
	Source, Purpose string
	Pinned          int
	// Usage is all that it paid for: also on branches that it has left, and not for what it took from Source.
	Usage                task.Usage `gorm:"serializer:json"`
	CreatedAt, UpdatedAt time.Time
}

// The kinds of run.
const (
	TaskRun     = "task"
	FolderRun   = "folder"
	RecordedRun = "recorded"
	AgentRun    = "agent"
)

// branch is a head that a run has left. Its steps go when the run does.
type branch struct {
	Run, Head string `gorm:"primaryKey"`
}

// Run returns a run, which has no head if it has not begun.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	run := Run{ID: id}
	err := s.in(ctx).Limit(1).Find(&run).Error
	return run, err
}

// Runs returns those that have the fields that are set in like, newest first.
func (s *Store) Runs(ctx context.Context, like Run, limit, offset int) (runs []Run, _ error) {
	err := s.in(ctx).Where(&like).Where("head <> ''").Order("created_at DESC, id").Limit(limit).Offset(offset).Find(&runs).Error
	return runs, err
}

// mostMatches bounds the answers to a prefix, which is meant to have one.
const mostMatches = 1000

// startingWith uses the column's index, as LIKE would not. A prefix must go on in hexadecimal digits.
func startingWith(db *gorm.DB, column, prefix string) *gorm.DB {
	return db.Where(column+" >= ? AND "+column+" < ? AND substr("+column+", 1, ?) = ?", prefix, prefix+"g", len(prefix), prefix).Limit(mostMatches)
}

// RunsNamed returns those whose ids start with a prefix.
func (s *Store) RunsNamed(ctx context.Context, prefix string) (runs []Run, _ error) {
	err := startingWith(s.in(ctx), "id", prefix).Where("head <> ''").Find(&runs).Error
	return runs, err
}

// RunsThrough returns those that have a step.
func (s *Store) RunsThrough(ctx context.Context, hash string) (runs []Run, _ error) {
	err := s.in(ctx).Raw(`WITH RECURSIVE later(hash) AS (SELECT CAST(? AS TEXT) UNION SELECT steps.hash FROM later JOIN steps ON parent = later.hash)
		SELECT runs.* FROM later JOIN runs ON head = hash ORDER BY created_at LIMIT ?`, hash, mostMatches).Scan(&runs).Error
	return runs, err
}

// RunsEndingIn returns those whose heads start with a prefix.
func (s *Store) RunsEndingIn(ctx context.Context, prefix string) (runs []Run, _ error) {
	err := startingWith(s.in(ctx), "head", prefix).Order("created_at").Find(&runs).Error
	return runs, err
}

// States returns that of each of these tasks that exists.
func (s *Store) States(ctx context.Context, ids []string) (map[string]task.State, error) {
	var rows []row
	err := s.in(ctx).Select("id", "state").Where("id IN ?", ids).Find(&rows).Error
	states := map[string]task.State{}
	for _, found := range rows {
		states[found.ID] = found.State
	}
	return states, err
}

// Advance stores a chain of steps and the run that now ends in them, all or nothing.
func (s *Store) Advance(ctx context.Context, run Run, steps ...Step) error {
	from := run.Head
	if len(steps) > 0 {
		from = steps[0].Parent
	}
	return s.write(ctx, func(tx *gorm.DB) error {
		if err := s.serialise(tx, "runs"); err != nil { // or a step that is shared could be deleted meanwhile
			return err
		}
		var found int64
		if err := tx.Model(&Step{}).Where("hash = ?", from).Count(&found).Error; err != nil {
			return err
		} else if found == 0 && from != "" {
			return task.Errorf(task.Conflict, "the run's step %.12s has been deleted", from)
		}
		return errors.Join(leave(tx, run.ID, from), addSteps(tx, steps), tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&run).Error)
	})
}

// leave notes a run's head as a branch, unless the run goes on from there.
func leave(tx *gorm.DB, id, goesOnFrom string) error {
	return tx.Exec("INSERT INTO branches (run, head) SELECT id, head FROM runs WHERE id = ? AND head NOT IN ('', ?) ON CONFLICT DO NOTHING", id, goesOnFrom).Error
}
