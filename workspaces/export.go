package workspaces

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"forge/internal/task"
)

// CheckExport refuses a place that Export could not write, or where it could overwrite something.
func CheckExport(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return task.Errorf(task.InvalidRequest, "%s cannot be used as the output folder: %v", dir, errors.Unwrap(err))
	case len(entries) > 0:
		return task.Errorf(task.Conflict, "the output folder %s is not empty; name a new or an empty one", dir)
	}
	probe, err := os.MkdirTemp(nearestExisting(dir), draftPrefix)
	if err != nil {
		return task.Errorf(task.InvalidRequest, "the output folder %s cannot be written: %v", dir, errors.Unwrap(err))
	}
	return os.Remove(probe)
}

// Export copies the tree to dir, which must be missing or empty. The copy is made aside and moved into place, so a
// failure leaves no part of it.
func (f Folder) Export(dir string) error {
	if err := CheckExport(dir); err != nil {
		return err
	}
	// An existing folder is kept, and not replaced: it may be a mount point, or a shell's working folder.
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(dir, draftPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := f.CopyTo(draft); err != nil {
		return err
	}
	entries, err := os.ReadDir(draft)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := os.Rename(filepath.Join(draft, entry.Name()), filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func nearestExisting(dir string) string {
	for {
		if _, err := os.Lstat(dir); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}
