package engine

import (
	"context"
	"io"
	"os"

	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// File is one file of a task's project.
type File struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// Project returns the folder of a task's files.
func (e *Engine) Project(ctx context.Context, id string) (workspaces.Folder, error) {
	record, err := e.store.Get(ctx, id)
	if err != nil {
		return "", err
	}
	workspace, err := e.workspaces.Get(record.ID)
	return workspace.Project, err
}

// Files lists the regular files of a task's project.
func (e *Engine) Files(ctx context.Context, id string) ([]File, error) {
	project, err := e.Project(ctx, id)
	if err != nil {
		return nil, err
	}
	all, err := project.List()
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

// WriteFile adds or replaces one file of a task that has stopped.
func (e *Engine) WriteFile(ctx context.Context, id, path string, data []byte) error {
	project, err := e.settledProject(ctx, id)
	if err != nil {
		return err
	}
	if err := project.Write(path, data); err != nil || path != toolchain.ConfigFile {
		return err
	}
	// These settings are the caller's own, so they count.
	_, err = e.store.Update(ctx, id, func(r *store.Record) error {
		r.Terms.Settings = string(text.Decode(data))
		return nil
	}, nil)
	return err
}

// RemoveFile deletes one file of a task that has stopped.
func (e *Engine) RemoveFile(ctx context.Context, id, path string) error {
	project, err := e.settledProject(ctx, id)
	if err != nil {
		return err
	}
	return project.Remove(path)
}

// Archive returns a function that writes the project, as it is now, as a zip.
func (e *Engine) Archive(ctx context.Context, id string) (func(io.Writer) error, error) {
	project, err := e.settledProject(ctx, id)
	return project.Archive, err
}

func (e *Engine) settledProject(ctx context.Context, id string) (workspaces.Folder, error) {
	record, err := e.store.Get(ctx, id)
	if err != nil {
		return "", err
	}
	return e.projectOf(record.Task)
}

// projectOf returns the folder of a task that has files, and whose build will not touch them again.
func (e *Engine) projectOf(t task.Task) (workspaces.Folder, error) {
	if !t.Stopped() {
		return "", task.Errorf(task.Conflict, "the task is %s; wait until it has stopped", t.State)
	}
	if !t.HasFiles() {
		return "", task.Errorf(task.Conflict, "the task is %s, and has no files", t.State)
	}
	workspace, err := e.workspaces.Get(t.ID)
	return workspace.Project, err
}
