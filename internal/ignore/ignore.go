// Package ignore tells which of a folder's files git would ignore.
package ignore

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-pkgs/gitignore"

	"forge/workspaces"
)

// Rules are those that hold in a folder, from its own .gitignore files and those of an enclosing repository.
type Rules struct {
	// Keeps, if set, names what is never left out, such as the files that git tracks.
	Keeps       func(name string) bool
	folder, top workspaces.Folder
	prefix      string
	patterns    *gitignore.Matcher
}

// In returns the rules at the top of a folder. Skip teaches them those further down.
func In(folder workspaces.Folder) *Rules {
	r := &Rules{folder: folder, patterns: gitignore.New("")}
	r.top, r.prefix = repositoryOf(folder)
	r.learn(".git/info/exclude", "")
	above := ""
	for name := range strings.SplitSeq(r.prefix, "/") {
		if name != "" {
			r.learn(".gitignore", above)
			above = path.Join(above, name)
		}
	}
	if r.prefix != "" && r.patterns.MatchPath(r.prefix, true) { // but the caller asked for it
		r.patterns = gitignore.New("")
	}
	r.learn(".gitignore", r.prefix)
	return r
}

func (r *Rules) learn(file, dir string) {
	if source, err := r.top.Text(path.Join(dir, file)); err == nil {
		r.patterns.AddPatterns([]byte(source), dir)
	}
}

// Match reports whether a path is ignored, by the rules that are known so far.
func (r *Rules) Match(name string, isFolder bool) bool {
	return r.patterns.MatchPath(path.Join(r.prefix, name), isFolder)
}

// Skip is for Folder.Select. It leaves out virtual environments too.
func (r *Rules) Skip(name string, isFolder bool) bool {
	if r.Match(name, isFolder) && (r.Keeps == nil || !r.Keeps(name)) || isFolder && r.folder.Has(name+"/pyvenv.cfg") {
		return true
	}
	if isFolder {
		r.learn(".gitignore", path.Join(r.prefix, name))
	}
	return false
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
