// Package workspaces keeps each task's folders, and gives confined access to files that untrusted code may have touched.
package workspaces

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"forge/internal/task"
)

const folderName = "workspaces"

// Set is the workspaces of one data folder.
type Set struct{ dir string }

// Workspace is the folders of one task. Sandboxed code may write Project alone.
type Workspace struct {
	Project   Folder
	Artifacts Folder
	Logs      Folder
	State     Folder
}

// Open returns the workspaces in dataDir, making their folder if need be.
func Open(dataDir string) (*Set, error) {
	dir, err := filepath.Abs(filepath.Join(dataDir, folderName))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the workspaces folder: %w", err)
	}
	return &Set{dir: dir}, nil
}

// RelativePath returns where a task's workspace is, relative to the data folder.
func RelativePath(id string) string { return path.Join(folderName, id) }

// Get returns a task's workspace, which need not exist yet.
func (s *Set) Get(id string) (Workspace, error) {
	if !task.ValidID(id) {
		return Workspace{}, task.Errorf(task.NotFound, "there is no task %q", id)
	}
	in := func(name string) Folder { return Folder(filepath.Join(s.dir, id, name)) }
	return Workspace{Project: in("project"), Artifacts: in("artifacts"), Logs: in("logs"), State: in("state")}, nil
}

// Reset leaves a task's workspace with no project's files and no artifacts. Logs and state are kept, and so are the by-products
// at the top of the project, such as a user's .git.
func (w Workspace) Reset() error {
	_ = os.Chmod(string(w.Project), 0o755) // a command may have locked it, and it may not exist
	entries, _ := os.ReadDir(string(w.Project))
	err := w.Artifacts.Destroy()
	for _, entry := range entries {
		switch name := w.Project.Sub(entry.Name()); {
		case slices.Contains(byProducts, entry.Name()):
		case entry.IsDir():
			err = errors.Join(err, name.Destroy())
		default:
			err = errors.Join(err, os.Remove(string(name)))
		}
	}
	return errors.Join(err, w.Make())
}

// Make makes those of the workspace's folders that are missing.
func (w Workspace) Make() error {
	for _, folder := range []Folder{w.Project, w.Artifacts, w.Logs, w.State} {
		if err := os.MkdirAll(string(folder), 0o755); err != nil {
			return err
		}
	}
	return nil
}

// Root returns the folder that holds the others.
func (w Workspace) Root() Folder { return Folder(filepath.Dir(string(w.Project))) }

// Destroy deletes the workspace.
func (w Workspace) Destroy() error { return w.Root().Destroy() }

// MaxKeptBytes is the size of the largest file that Kept lists.
const MaxKeptBytes = 256 << 20

// Kept lists, by their paths in Root, the files that make the workspace again elsewhere: the regular ones of its project, of
// its artifacts and of the code that it began with.
func (w Workspace) Kept() ([]File, error) {
	tree, err := w.Root().Select(func(name string, _ bool) bool {
		top, _, _ := strings.Cut(name, "/")
		return top != "project" && top != "artifacts" && name != "state" && !strings.HasPrefix(name+"/", "state/origin/")
	})
	return slices.DeleteFunc(tree.Files, func(file File) bool {
		return !file.Mode.IsRegular() || file.Size > MaxKeptBytes || !utf8.ValidString(file.Path)
	}), err
}

// IDs returns those of the tasks that have a workspace.
func (s *Set) IDs() (ids []string, _ error) {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if task.ValidID(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// Writable reports whether a new workspace could be made now, and checked in the temp folder.
func (s *Set) Writable() bool { return hasRoom(s.dir) && hasRoom(os.TempDir()) }

// probeBytes is more than what a disk that has just filled up has left.
var probeBytes = make([]byte, 64<<10)

func hasRoom(dir string) bool {
	probe, err := os.CreateTemp(dir, ".probe-")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	_, err = probe.Write(probeBytes)
	return probe.Close() == nil && err == nil
}
