package origin

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-pkgs/gitignore"

	"forge/workspaces"
)

// ignoring returns the function that leaves virtual environments, and what git would ignore, out of a folder's listing.
// It learns of each .gitignore as the listing passes it.
func ignoring(folder workspaces.Folder) func(name string, isFolder bool) bool {
	patterns := gitignore.New("")
	top, prefix := repositoryOf(folder)
	learn := func(file, dir string) {
		if source, err := top.Text(path.Join(dir, file)); err == nil {
			patterns.AddPatterns([]byte(source), dir)
		}
	}
	learn(".git/info/exclude", "")
	above := ""
	for name := range strings.SplitSeq(prefix, "/") {
		if name != "" {
			learn(".gitignore", above)
			above = path.Join(above, name)
		}
	}
	if prefix != "" && patterns.MatchPath(prefix, true) { // but the caller asked for it
		patterns = gitignore.New("")
	}
	learn(".gitignore", prefix)
	return func(name string, isFolder bool) bool {
		if patterns.MatchPath(path.Join(prefix, name), isFolder) || isFolder && folder.Has(name+"/pyvenv.cfg") {
			return true
		}
		if isFolder {
			learn(".gitignore", path.Join(prefix, name))
		}
		return false
	}
}

// repositoryOf returns the working tree that a folder lies in, and its path there. A folder in none is its own.
func repositoryOf(folder workspaces.Folder) (top workspaces.Folder, prefix string) {
	for dir := string(folder); dir != filepath.Dir(dir); dir, prefix = filepath.Dir(dir), path.Join(filepath.Base(dir), prefix) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return workspaces.Folder(dir), prefix
		}
	}
	return folder, ""
}
