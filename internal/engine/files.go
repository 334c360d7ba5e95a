package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// File is one file of a task's project, or of its artifacts.
type File struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

func (e *Engine) workspaceOf(ctx context.Context, id string) (workspaces.Workspace, error) {
	if _, err := e.store.Get(ctx, id); err != nil {
		return workspaces.Workspace{}, err
	}
	return e.workspace(ctx, id)
}

// Project returns the folder of a task's files.
func (e *Engine) Project(ctx context.Context, id string) (workspaces.Folder, error) {
	workspace, err := e.workspaceOf(ctx, id)
	return workspace.Project, err
}

func (e *Engine) artifacts(ctx context.Context, id string) (workspaces.Folder, error) {
	workspace, err := e.workspaceOf(ctx, id)
	return workspace.Artifacts, err
}

// Files lists the regular files of a task's project.
func (e *Engine) Files(ctx context.Context, id string) ([]File, error) {
	return listed(e.Project(ctx, id))
}

// ArtifactFiles lists a task's artifacts.
func (e *Engine) ArtifactFiles(ctx context.Context, id string) ([]File, error) {
	return listed(e.artifacts(ctx, id))
}

func listed(folder workspaces.Folder, err error) ([]File, error) {
	if err != nil {
		return nil, err
	}
	all, err := folder.List()
	files := []File{}
	for _, file := range all {
		if file.Mode.IsRegular() {
			files = append(files, File{Path: file.Path, Size: file.Size})
		}
	}
	return files, err
}

// OpenFile opens one file of a task's project.
func (e *Engine) OpenFile(ctx context.Context, id, path string) (*os.File, error) {
	project, err := e.Project(ctx, id)
	if err != nil {
		return nil, err
	}
	return project.Open(path)
}

// OpenArtifact opens one of a task's artifacts.
func (e *Engine) OpenArtifact(ctx context.Context, id, path string) (*os.File, error) {
	artifacts, err := e.artifacts(ctx, id)
	if err != nil {
		return nil, err
	}
	return artifacts.Open(path)
}

// WriteFile adds or replaces one file of a task that has stopped.
func (e *Engine) WriteFile(ctx context.Context, id, path string, data []byte) error {
	return e.changeFile(ctx, id, path, func(project workspaces.Folder) error {
		if err := project.Write(path, data); err != nil || path != toolchain.ConfigFile {
			return err
		}
		// These settings are the caller's own, so they count.
		_, err := e.store.Update(ctx, id, func(r *store.Record) error {
			r.Terms.Settings = string(text.Decode(data))
			return nil
		})
		return err
	})
}

// RemoveFile deletes one file of a task that has stopped.
func (e *Engine) RemoveFile(ctx context.Context, id, path string) error {
	return e.changeFile(ctx, id, path, func(project workspaces.Folder) error { return project.Remove(path) })
}

// changeFile waits for a refactoring of the task to end.
func (e *Engine) changeFile(ctx context.Context, id, path string, change func(workspaces.Folder) error) error {
	if _, err := e.SettledProject(ctx, id); err != nil {
		return err
	}
	end, err := e.awaitTurn(ctx, id)
	if err != nil {
		return err
	}
	defer end()
	project, err := e.SettledProject(ctx, id)
	if err != nil {
		return err
	} else if err := cmp.Or(change(project), e.share(ctx, id, always)); err != nil {
		return err
	}
	e.emit(Event{Kind: FileChanged, TaskID: id, Message: path})
	return nil
}

// Archive returns a function that writes the project, as it is now, as a zip.
func (e *Engine) Archive(ctx context.Context, id string) (func(io.Writer) error, error) {
	project, err := e.SettledProject(ctx, id)
	return project.Archive, err
}

// SettledProject is Project for a task that has stopped, and has files.
func (e *Engine) SettledProject(ctx context.Context, id string) (workspaces.Folder, error) {
	record, err := e.store.Get(ctx, id)
	if err != nil {
		return "", err
	}
	return e.projectOf(ctx, record.Task)
}

func (e *Engine) projectOf(ctx context.Context, t task.Task) (workspaces.Folder, error) {
	if err := checkSettled(t); err != nil {
		return "", err
	}
	workspace, err := e.workspace(ctx, t.ID)
	return workspace.Project, err
}

var errNotStopped = task.Errorf(task.Conflict, "wait until it has stopped")

// checkSettled fails unless a task has files, and no work on it will touch them.
func checkSettled(t task.Task) error {
	if !t.Stopped() {
		return fmt.Errorf("the task is %s; %w", t.State, errNotStopped)
	} else if !t.HasFiles() {
		return task.Errorf(task.Conflict, "the task is %s, and has no files", t.State)
	}
	return nil
}
