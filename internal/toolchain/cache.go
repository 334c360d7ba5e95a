package toolchain

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"forge/internal/scratch"
	"forge/internal/task"
)

// cacheEntry is a folder in the cache, named by a hash of all that decides its contents. It is filled once, in place
// because a virtual environment cannot be moved, and only read after that.
type cacheEntry string

func entryFor(cacheDir, kind string, inputs ...string) cacheEntry {
	sum := sha256.Sum256([]byte(strings.Join(inputs, "\x00")))
	return cacheEntry(filepath.Join(cacheDir, kind+"-"+hex.EncodeToString(sum[:8])))
}

// The marker is inside the entry, so that deleting the folder also forgets it.
func (e cacheEntry) marker() string { return filepath.Join(string(e), ".complete") }

// ready also notes the use, to the hour, for Prune.
func (e cacheEntry) ready() bool {
	info, err := os.Stat(e.marker())
	if err == nil && time.Since(info.ModTime()) > time.Hour {
		_ = os.Chtimes(e.marker(), time.Time{}, time.Now()) // a cache that cannot be written cannot be pruned either
	}
	return err == nil
}

// ensure fills the entry unless it is ready. Other goroutines and processes that want it wait.
func (e cacheEntry) ensure(ctx context.Context, fill func() error) error {
	if e.ready() {
		return nil
	}
	lock := flock.New(string(e) + ".lock")
	err := os.MkdirAll(filepath.Dir(string(e)), 0o755)
	if err == nil {
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if ctx.Err() != nil {
		return errors.Join(context.Cause(ctx), lock.Close())
	} else if err != nil {
		return task.Errorf(task.ToolMissing, "Forge's cache cannot be written (%v); set FORGE_CACHE_DIR to a folder that can", err)
	}
	defer lock.Close()
	if e.ready() {
		return nil
	}
	// What is there is the remains of an interrupted attempt.
	if err := errors.Join(scratch.Remove(string(e)), os.Mkdir(string(e), 0o755)); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return errors.Join(err, scratch.Remove(string(e)))
	}
	return os.WriteFile(e.marker(), nil, 0o644)
}
