//go:build unix

package workspaces

import (
	"io/fs"
	"os"
	"syscall"
)

// inherit gives a draft the owner of the file that it replaces, and the permissions that the umask took, as far as it may.
func inherit(draft *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = draft.Chown(int(stat.Uid), int(stat.Gid))
	}
	_ = draft.Chmod(old.Mode().Perm())
}
