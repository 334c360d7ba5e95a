// Package workspaces keeps each task's folders, and gives confined access to files that untrusted code may have touched.
package workspaces

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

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

// Reset leaves a task's workspace with an empty project and no artifacts. Logs and state are kept.
func (w Workspace) Reset() error {
	for _, folder := range []Folder{w.Project, w.Artifacts} {
		if err := folder.Destroy(); err != nil {
			return err
		}
	}
	for _, folder := range []Folder{w.Project, w.Artifacts, w.Logs, w.State} {
		if err := os.MkdirAll(string(folder), 0o755); err != nil {
			return err
		}
	}
	return nil
}

// Destroy deletes the workspace.
func (w Workspace) Destroy() error { return Folder(filepath.Dir(string(w.Project))).Destroy() }

// Writable reports whether a new workspace could be made now.
func (s *Set) Writable() bool {
	probe, err := os.CreateTemp(s.dir, ".probe-")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	_, err = probe.WriteString("ok")
	return probe.Close() == nil && err == nil
}
