// Package scratch deletes folders that untrusted code has used.
package scratch

import (
	"io/fs"
	"os"
)

// Remove deletes dir and all in it, including folders whose permissions were taken away. It follows no link.
func Remove(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = os.Chmod(dir, 0o700) // RemoveAll reports whatever stays in the way
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		// WalkDir visits a folder before it reads it.
		_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = root.Chmod(name, 0o700)
			}
			return nil
		})
	}
	return os.RemoveAll(dir)
}
