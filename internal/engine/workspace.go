package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"forge/internal/patch"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// workspace returns that of a task that exists, with what other servers have changed in it.
func (e *Engine) workspace(ctx context.Context, id string) (workspaces.Workspace, error) {
	w, err := e.workspaces.Get(id)
	if err == nil && e.mirror != nil {
		err = e.mirror.Pull(ctx, id, w)
	}
	return w, err
}

// share lets the other servers have what has changed in a workspace.
func (e *Engine) share(ctx context.Context, id string, permit func(store.Record) error) error {
	w, err := e.workspaces.Get(id)
	if err != nil || e.mirror == nil {
		return err
	}
	return e.mirror.Push(context.WithoutCancel(ctx), id, w, permit)
}

func always(store.Record) error { return nil }

func (b *build) share(ctx context.Context) error { return b.engine.share(ctx, b.id, b.owns) }

// abandon deals with what a pass that was cut off has not shared. Once a task's files are whole, each change to them is sound,
// and is kept unless another server has the task now.
func (b *build) abandon(ctx context.Context, cause error) {
	e := b.engine
	isWhole := b.record.Work.Again != "" || b.record.StageDone(task.StageIntegration)
	if e.mirror == nil || isWhole && errors.Is(cause, errCancelled) && e.share(ctx, b.id, always) == nil {
		return
	} else if err := e.mirror.Distrust(b.id, b.workspace); err != nil {
		_ = b.workspace.Destroy() // the database has it all
	}
}

// shown returns a record's task, having compared its files as they are now with those that were verified.
func (e *Engine) shown(r store.Record) task.Task {
	if r.Report.Report == nil {
		return r.Task
	}
	tree := r.Work.Tree
	if w, err := e.workspaces.Get(r.ID); err == nil && e.mirror == nil {
		tree, _ = w.Project.Hash() // what cannot be read matches no report
	}
	r.ReportStale = tree != cmp.Or(r.Work.Verified, r.Report.TreeSHA256)
	return r.Task
}

func (e *Engine) journal(id string) patch.Journal {
	return patch.Journal{Folder: workspaces.Folder(e.config.DataDir), Name: journals + "/" + id}
}

const journals = "journals"

// finishPatches completes the changes to several files that a crash cut off.
func (e *Engine) finishPatches() {
	entries, _ := os.ReadDir(filepath.Join(e.config.DataDir, journals)) // there may never have been one
	for _, entry := range entries {
		if w, err := e.workspaces.Get(entry.Name()); err == nil {
			if err := e.journal(entry.Name()).Finish(w.Project); err != nil && !errors.Is(err, os.ErrNotExist) {
				e.config.Log.Warn("a change that a crash cut off was not finished", "task_id", entry.Name(), "error", err)
			}
		}
	}
}
