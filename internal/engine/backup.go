package engine

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"os"

	"forge/internal/mirror"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// A backup is a zip of a data folder that holds a SQLite database and the workspaces, whichever database it was made from.

// aside lends an empty data folder, on the same disk as the real one.
func (e *Engine) aside(use func(workspaces.Folder, *workspaces.Set) error) error {
	dir, err := os.MkdirTemp(e.config.DataDir, ".backup-")
	if err != nil {
		return err
	}
	spaces, err := workspaces.Open(dir)
	if err == nil {
		err = use(workspaces.Folder(dir), spaces)
	}
	return errors.Join(err, workspaces.Folder(dir).Destroy())
}

// Backup writes all tasks, and returns how many. Servers may go on working meanwhile.
func (e *Engine) Backup(ctx context.Context, w io.Writer) (tasks int, err error) {
	archive := zip.NewWriter(w)
	err = e.aside(func(dir workspaces.Folder, copies *workspaces.Set) error {
		if err := e.store.Snapshot(ctx, string(dir)); err != nil {
			return err
		}
		snapshot, err := store.Open(ctx, string(dir))
		if err != nil {
			return err
		}
		ids, err := snapshot.IDs(ctx)
		for i := 0; err == nil && i < len(ids); i++ {
			err = e.backUpWorkspace(ctx, archive, copies, ids[i])
			if _, getErr := e.store.Get(ctx, ids[i]); task.CodeOf(getErr) == task.NotFound { // it was deleted meanwhile, with its files
				err = snapshot.Delete(ctx, ids[i])
			} else {
				tasks++
			}
		}
		if err = errors.Join(err, snapshot.Close()); err != nil {
			return err
		}
		return addToZip(archive, store.FileName, dir, workspaces.File{Path: store.FileName})
	})
	if err != nil {
		return 0, err
	}
	return tasks, archive.Close()
}

func (e *Engine) backUpWorkspace(ctx context.Context, archive *zip.Writer, copies *workspaces.Set, id string) error {
	w, err := e.workspaces.Get(id)
	if e.mirror != nil && err == nil { // a server's own copy is that server's to change
		w, _ = copies.Get(id)
		defer w.Destroy() //nolint:errcheck // the folder around it is removed too
		err = mirror.New(e.store).Pull(ctx, id, w)
	}
	if err != nil {
		return err
	}
	files, err := w.Kept()
	for i := 0; err == nil && i < len(files); i++ {
		if err = addToZip(archive, workspaces.RelativePath(id)+"/"+files[i].Path, w.Root(), files[i]); task.CodeOf(err) == task.NotFound {
			err = nil // a build or a command has just removed it
		}
	}
	return errors.Join(err, context.Cause(ctx))
}

func addToZip(archive *zip.Writer, name string, folder workspaces.Folder, file workspaces.File) error {
	source, err := folder.Open(file.Path)
	if err != nil {
		return err
	}
	defer source.Close()
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: store.Now()}
	header.SetMode(file.Mode | 0o600)
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, source)
	}
	return err
}
