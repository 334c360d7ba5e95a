// Package store keeps tasks and all that is known of them in the database: SQLite, or PostgreSQL for several servers.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/riverqueue/river/riverdriver"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"forge/internal/task"
)

// Store is the database. Several processes may have it open.
type Store struct {
	db   *gorm.DB
	pool *sql.DB
	dialect
	// isSuspect says that a write has met an outage, and none has been seen to work since.
	isSuspect atomic.Bool
}

// dialect is what SQLite and PostgreSQL do differently.
type dialect interface {
	// IsShared reports whether servers with data folders of their own may be using the database.
	IsShared() bool
	queue(*sql.DB) riverdriver.Driver[*sql.Tx]
	// present fails if what is written now would not be there for the next process.
	present() error
	// serialise has a transaction wait until all others that gave the same name have ended.
	serialise(tx *gorm.DB, name string) error
	isOutage(error) bool
}

func connect(driver gorm.Dialector, d dialect, connections int) (*Store, error) {
	db, err := gorm.Open(driver, &gorm.Config{Logger: logger.Discard, NowFunc: func() time.Time { return time.Now().UTC() }})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return &Store{db: db, pool: pool, dialect: d}, nil
}

// in returns a session, in which everything fails if the database is gone.
func (s *Store) in(ctx context.Context) *gorm.DB {
	db := s.db.WithContext(ctx)
	_ = db.AddError(s.present()) // it returns what it was given
	return db
}

func (s *Store) write(ctx context.Context, change func(*gorm.DB) error) error {
	if err := s.present(); err != nil {
		return err
	}
	err := s.db.WithContext(ctx).Transaction(change)
	if s.IsShared() && s.IsOutage(err) {
		s.isSuspect.Store(true)
	}
	return err
}

// IsOutage reports whether an error says that the database or a disk is out of order, so that the same may work later.
func (s *Store) IsOutage(err error) bool {
	for _, cause := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS, syscall.EIO, errGone} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return err != nil && s.isOutage(err)
}

var errGone = task.Errorf(task.Unavailable, "the database's file has been removed or replaced; put it back, or restart Forge")

// Pool returns the connections, for the queue that shares the database.
func (s *Store) Pool() *sql.DB { return s.pool }

// Queue returns River's driver for them.
func (s *Store) Queue() riverdriver.Driver[*sql.Tx] { return s.queue(s.pool) }

// Ping reports whether the tasks can be read. A server that is full or read-only still answers that, so once a write has
// failed, it tries one too.
func (s *Store) Ping(ctx context.Context) error {
	var ids []string
	if err := s.in(ctx).Model(&row{}).Limit(1).Pluck("id", &ids).Error; err != nil {
		if s.IsShared() { // or a request would wait on each silent connection in turn
			s.pool.SetMaxIdleConns(0)
			s.pool.SetMaxIdleConns(s.pool.Stats().MaxOpenConnections)
		}
		return err
	} else if !s.isSuspect.Load() {
		return nil
	}
	probe := TaskFile{TaskID: "probe", Path: rand.Text(), Data: make([]byte, 256<<10)}
	_, _ = rand.Read(probe.Data) // documented never to fail; zeros would take no room
	err := s.write(ctx, func(tx *gorm.DB) error { return cmp.Or(tx.Create(&probe).Error, tx.Delete(&probe).Error) })
	s.isSuspect.Store(err != nil)
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.pool.Close() }

// Now is the present in the form that tasks store: UTC, to the millisecond.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
