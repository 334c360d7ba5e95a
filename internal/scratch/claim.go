package scratch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Claim gives the process a temp folder of its own, for all that it makes from now on. The folder is the same whenever the
// owner is, so what a crash has left there is removed at the next claim. If it is another's, nothing changes.
func Claim(owner string) (release func()) {
	shared := os.TempDir()
	dir := filepath.Join(shared, fmt.Sprintf("forge.%.4x", sha256.Sum256([]byte(owner))))
	_ = os.Mkdir(dir, 0o700) // it may be there already
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || info.Mode().Perm() != 0o700 || !isOwn(info) {
		return func() {}
	} else if isLocked, _ := lock.TryLock(); !isLocked {
		return func() {}
	}
	left, err := os.ReadDir(dir)
	for _, entry := range left {
		err = errors.Join(err, Remove(filepath.Join(dir, entry.Name())))
	}
	if err == nil {
		_ = os.Setenv("TMPDIR", dir) // the name is valid
	}
	return func() {
		_ = errors.Join(os.Setenv("TMPDIR", shared), Remove(dir), lock.Close()) // the next claim tries again
	}
}
