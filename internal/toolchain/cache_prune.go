package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"forge/internal/scratch"
)

var anyEntry = regexp.MustCompile(`^[a-z]+-[0-9a-f]{16}$`)

// Prune removes the cache's entries that nothing has used since a time, and returns how many.
func (s *Set) Prune(since time.Time) (removed int, err error) {
	hadModules := s.hasGoModules()
	for _, dir := range []string{s.Python.cacheDir, s.node.cacheDir, s.golang.cacheDir} {
		entries, _ := os.ReadDir(dir) // a toolchain that was never used has none
		for _, found := range entries {
			if entry := cacheEntry(filepath.Join(dir, found.Name())); anyEntry.MatchString(found.Name()) && entry.lastUsed().Before(since) {
				removed, err = removed+1, errors.Join(err, entry.remove())
			}
		}
	}
	if hadModules && !s.hasGoModules() { // the entries share these, so they go with the last
		err = errors.Join(err, scratch.Remove(s.golang.modules()), scratch.Remove(s.golang.objects()))
	}
	return removed, err
}

func (s *Set) hasGoModules() bool {
	entries, _ := os.ReadDir(s.golang.cacheDir)
	for _, entry := range entries {
		if anyEntry.MatchString(entry.Name()) {
			return true
		}
	}
	return false
}

func (e cacheEntry) lastUsed() time.Time {
	for _, name := range []string{e.marker(), string(e)} {
		if info, err := os.Stat(name); err == nil {
			return info.ModTime()
		}
	}
	return time.Now()
}

// remove leaves an entry that is being filled.
func (e cacheEntry) remove() error {
	lock := flock.New(string(e) + ".lock")
	if isLocked, err := lock.TryLock(); !isLocked {
		return err
	}
	defer lock.Close()
	_ = os.Remove(e.marker()) // first, so that what a crash leaves is not taken for ready; there may be none
	return scratch.Remove(string(e))
}
