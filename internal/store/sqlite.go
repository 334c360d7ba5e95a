package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

// FileName is that of the SQLite database in a data folder.
const FileName = "forge.db"

// file is the SQLite database that was opened.
type file struct {
	path   string
	opened os.FileInfo
}

// Open opens the SQLite database in dataDir, an absolute path, and brings its schema up to date.
func Open(ctx context.Context, dataDir string) (*Store, error) {
	path := filepath.Join(dataDir, FileName)
	store, err := openFile(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("open the database %s: %w", path, err)
	}
	return store, nil
}

func openFile(ctx context.Context, path string) (*Store, error) {
	// Held from before the first connection: two processes that switch a new file to WAL at once get "locked".
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	// The file is made here, so that no later connection makes an empty one in the place of one that is lost.
	if made, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644); err == nil {
		made.Close()
	}
	opened, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// With _txlock=immediate a transaction waits for its turn at the start; without it, it fails when it first writes.
	source := url.URL{Scheme: "file", Path: path, RawQuery: "mode=rw&_journal_mode=WAL&_busy_timeout=10000&_txlock=immediate&_foreign_keys=on"}
	store, err := connect(sqlite.Open(source.String()), file{path, opened}, 4)
	if err != nil {
		return nil, err
	}
	if err := store.migrate(ctx); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return store, nil
}

func (file) IsShared() bool { return false }

func (file) queue(pool *sql.DB) riverdriver.Driver[*sql.Tx] { return riversqlite.New(pool) }

// present is needed because SQLite goes on writing to a file that has no name any more.
func (f file) present() error {
	if now, err := os.Stat(f.path); err != nil || !os.SameFile(now, f.opened) {
		return errGone
	}
	return nil
}

// serialise has nothing to do, since SQLite has one writer at a time.
func (file) serialise(*gorm.DB, string) error { return nil }

func (file) isOutage(err error) bool {
	cause, ok := errors.AsType[sqlite3.Error](err)
	return ok && slices.Contains([]sqlite3.ErrNo{
		sqlite3.ErrFull, sqlite3.ErrIoErr, sqlite3.ErrCantOpen, sqlite3.ErrBusy, sqlite3.ErrReadonly, sqlite3.ErrCorrupt, sqlite3.ErrNotADB,
	}, cause.Code)
}
