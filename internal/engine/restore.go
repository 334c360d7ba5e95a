package engine

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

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

// Restore adds the tasks of a backup, each whole or not at all; those that had not stopped are queued. With replace, it also
// takes the place of one that is there already. Servers may go on working meanwhile.
func (e *Engine) Restore(ctx context.Context, archive *zip.Reader, replace bool) (done Restored, err error) {
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == store.FileName && f.UncompressedSize64 > 0 }) {
		return done, task.Invalidf("it is no backup of Forge's: it holds no %s", store.FileName)
	}
	err = e.aside(func(dir workspaces.Folder, copies *workspaces.Set) (err error) {
		// All of it is read, and checked against its checksums, before anything changes.
		for _, file := range archive.File {
			if err := errors.Join(extract(file, dir), context.Cause(ctx)); err != nil {
				return task.Invalidf("the backup's %.200q cannot be unpacked: %v", file.Name, err)
			}
		}
		from, err := store.Open(ctx, string(dir))
		if err != nil {
			return task.Invalidf("the backup's database cannot be read: %v", errors.Unwrap(err))
		}
		defer func() { err = errors.Join(err, from.Close()) }()
		if err := from.Check(ctx); err != nil {
			return task.Invalidf("the backup's database is damaged: %v", err)
		}
		ids, err := from.IDs(ctx)
		if err == nil {
			err = e.store.ImportRuns(ctx, from)
		}
		for i := 0; err == nil && i < len(ids); i++ {
			_, err = e.store.Get(ctx, ids[i])
			if isThere := err == nil; isThere && !replace {
				done.Skipped++
			} else if isThere || task.CodeOf(err) == task.NotFound {
				done.Restored++
				err = e.restoreTask(ctx, from, copies, ids[i], isThere || replace)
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

func (e *Engine) restoreTask(ctx context.Context, from *store.Store, copies *workspaces.Set, id string, replace bool) error {
	record, err := from.Get(ctx, id)
	if err != nil {
		return err
	}
	unpacked, err := copies.Get(id)
	if err != nil {
		return err
	}
	if _, err := e.Cancel(ctx, id); err == nil {
		time.Sleep(2 * watchInterval) // for the server that is building it to let go
	}
	var also []store.Also
	if record.Work.Ticket, record.Work.Pass = rand.Text(), rand.Text(); !record.Stopped() {
		also = append(also, e.queue.insert(ctx, buildJob{TaskID: id, Ticket: record.Work.Ticket}))
	}
	if e.mirror != nil {
		if record.Work.Tree, err = unpacked.Project.Hash(); err != nil {
			return err
		}
		return e.store.Import(ctx, from, record, append(also, mirror.Seeding(ctx, id, unpacked))...)
	}
	own, _ := e.workspaces.Get(id) // the id is valid
	place, replaced := string(own.Root()), string(unpacked.Root())+".replaced"
	if _, err := os.Lstat(place); err == nil && !replace { // one that has outlasted its database is newer
		return e.store.Import(ctx, from, record, also...)
	}
	_ = os.Rename(place, replaced) // there may be none
	if err = cmp.Or(unpacked.Make(), os.Rename(string(unpacked.Root()), place)); err == nil {
		err = e.store.Import(ctx, from, record, also...)
	}
	if err != nil {
		_ = os.Rename(place, string(unpacked.Root()))
		_ = os.Rename(replaced, place)
	}
	return err
}
