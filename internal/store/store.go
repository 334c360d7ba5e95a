// Package store keeps tasks and their runs in the database.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

const fileName = "forge.db"

// Store is the database. Several processes may have it open.
type Store struct {
	db   *gorm.DB
	pool *sql.DB
}

// Open opens the SQLite database in dataDir, an absolute path, and brings its schema up to date.
func Open(ctx context.Context, dataDir string) (*Store, error) {
	path := filepath.Join(dataDir, fileName)
	store, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("open the database %s: %w", path, err)
	}
	return store, nil
}

func open(ctx context.Context, path string) (*Store, error) {
	// Held from before the first connection: two processes that switch a new file to WAL at once get "locked".
	unlock, err := lockSchema(ctx, path)
	if err != nil {
		return nil, err
	}
	defer unlock() //nolint:errcheck // the lock ends with the process at the latest
	// With _txlock=immediate a transaction waits for its turn at the start; without it, it fails when it first writes.
	source := url.URL{Scheme: "file", Path: path, RawQuery: "_journal_mode=WAL&_busy_timeout=10000&_txlock=immediate&_foreign_keys=on"}
	db, err := gorm.Open(sqlite.Open(source.String()), &gorm.Config{
		Logger: logger.Discard, NowFunc: func() time.Time { return time.Now().UTC() },
	})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	const connections = 4
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	store := &Store{db: db, pool: pool}
	if err := store.migrate(ctx); err != nil {
		pool.Close()
		return nil, err
	}
	return store, nil
}

// Pool returns the connections, for the queue that shares the database.
func (s *Store) Pool() *sql.DB { return s.pool }

// Ping reports whether the tasks can be read.
func (s *Store) Ping(ctx context.Context) error {
	var ids []string
	return s.db.WithContext(ctx).Model(&row{}).Limit(1).Pluck("id", &ids).Error
}

// Close closes the database.
func (s *Store) Close() error { return s.pool.Close() }
