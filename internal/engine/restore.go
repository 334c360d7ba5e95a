package engine

import (
	"archive/zip"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"forge/internal/mirror"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// Restored counts the tasks of a backup.
type Restored struct {
	Restored int `json:"restored"`
	// Skipped are those that were there already, and stay as they are.
	Skipped int `json:"skipped"`
}

// Restore adds the tasks of a backup, each whole or not at all; those that had not stopped are queued. With replace, it first
// deletes a task that is there already. Servers may go on working meanwhile.
func (e *Engine) Restore(ctx context.Context, archive *zip.Reader, replace bool) (done Restored, err error) {
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == store.FileName }) {
		return done, invalid("it is no backup of Forge's: it holds no %s", store.FileName)
	}
	err = e.aside(func(dir workspaces.Folder, copies *workspaces.Set) (err error) {
		// All of it is read, and checked against its checksums, before anything changes.
		for _, file := range archive.File {
			if err := errors.Join(extract(file, dir), context.Cause(ctx)); err != nil {
				return invalid("the backup's %.200q cannot be unpacked: %v", file.Name, err)
			}
		}
		from, err := store.Open(ctx, string(dir))
		if err != nil {
			return invalid("the backup's database cannot be read: %v", errors.Unwrap(err))
		}
		defer func() { err = errors.Join(err, from.Close()) }()
		ids, err := from.IDs(ctx)
		for i := 0; err == nil && replace && i < len(ids); i++ {
			if err = e.Delete(ctx, ids[i]); task.CodeOf(err) == task.NotFound {
				err = nil
			}
		}
		if err == nil {
			err = e.store.ImportRuns(ctx, from)
		}
		for i := 0; err == nil && i < len(ids); i++ {
			if _, err = e.store.Get(ctx, ids[i]); err == nil {
				done.Skipped++
			} else if task.CodeOf(err) == task.NotFound {
				done.Restored++
				err = e.restoreTask(ctx, from, copies, ids[i])
			}
		}
		return err
	})
	return done, err
}

func extract(file *zip.File, into workspaces.Folder) error {
	if strings.HasSuffix(file.Name, "/") {
		return nil
	}
	source, err := file.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	if err := into.Put(file.Name, nil, file.Mode()&0o100 != 0); err != nil {
		return err
	}
	return into.WriteWith(file.Name, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

func (e *Engine) restoreTask(ctx context.Context, from *store.Store, copies *workspaces.Set, id string) error {
	record, err := from.Get(ctx, id)
	if err != nil {
		return err
	}
	unpacked, err := copies.Get(id)
	if err != nil {
		return err
	}
	var also []store.Also
	if !record.Stopped() {
		record.Work.Ticket = rand.Text()
		also = append(also, e.queue.insert(ctx, buildJob{id, record.Work.Ticket}))
	}
	own, _ := e.workspaces.Get(id) // the id is valid
	if e.mirror != nil {
		record.Work.Tree, err = unpacked.Project.Hash()
		also = append(also, mirror.Seeding(ctx, id, unpacked))
	} else if _, statErr := os.Lstat(string(own.Root())); statErr != nil { // one that outlasted its database is newer
		if err = unpacked.Make(); err == nil {
			err = os.Rename(string(unpacked.Root()), string(own.Root()))
		}
	}
	if err != nil {
		return err
	}
	return e.store.Import(ctx, from, record, also...)
}
