// Package mirror keeps a task's workspace in a shared database, so that any server can answer for it. Each side sends or
// takes only what has changed since they last agreed, so changes that two servers make to different files both stay.
package mirror

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

const (
	agreedFile = "mirror.json"
	executable = " x"
	// mergedTree stands for the hash of files that two servers have changed at once, and that no report is of.
	mergedTree = "merged"
)

// Mirror is safe for concurrent use.
type Mirror struct {
	store *store.Store
	id    string
	seed  maphash.Seed
	locks [64]sync.Mutex
}

// New returns one that trusts no copy that an earlier process has left.
func New(database *store.Store) *Mirror {
	return &Mirror{store: database, id: rand.Text(), seed: maphash.MakeSeed()}
}

// agreement is the stamp of each file as of the last pull or push, and the Mirror that made that.
type agreement struct {
	By     string            `json:"by"`
	Stamps map[string]string `json:"stamps"`
}

func (m *Mirror) lock(id string) (unlock func()) {
	lock := &m.locks[maphash.String(m.seed, id)%uint64(len(m.locks))]
	lock.Lock()
	return lock.Unlock
}

// IsCopy reports whether a workspace was made by a Mirror.
func IsCopy(w workspaces.Workspace) bool { return w.State.Has(agreedFile) }

func (m *Mirror) agreed(w workspaces.Workspace) (stamps map[string]string, isTrusted bool) {
	var last agreement
	data, _ := w.State.Read(agreedFile, 64<<20) // without it, nothing is agreed
	isTrusted = json.Unmarshal(data, &last) == nil && last.By == m.id
	return last.Stamps, isTrusted
}

func agree(w workspaces.Workspace, by string, stamps map[string]string) error {
	data, err := json.Marshal(agreement{by, stamps})
	return errors.Join(err, w.State.Write(agreedFile, data))
}

// Distrust has the next pull undo whatever has not been pushed.
func (m *Mirror) Distrust(id string, w workspaces.Workspace) error {
	defer m.lock(id)()
	if !IsCopy(w) {
		return nil
	}
	return agree(w, "", nil)
}

// Pull brings a workspace up to the database.
func (m *Mirror) Pull(ctx context.Context, id string, w workspaces.Workspace) error {
	defer m.lock(id)()
	wanted, err := m.store.Stamps(ctx, id)
	if err != nil {
		return err
	}
	have, isTrusted := m.agreed(w)
	if isTrusted && maps.Equal(have, wanted) {
		return nil
	} else if !isTrusted {
		if have, err = stampsOf(w); err != nil {
			return err
		}
	}
	if err = m.fetch(ctx, id, w, have, wanted); err != nil && !m.store.IsOutage(err) && ctx.Err() == nil { // a link or a folder is in the way
		if err = w.Destroy(); err == nil {
			err = m.fetch(ctx, id, w, nil, wanted)
		}
	}
	if err != nil {
		return err
	}
	return agree(w, m.id, wanted)
}

func (m *Mirror) fetch(ctx context.Context, id string, w workspaces.Workspace, have, wanted map[string]string) error {
	if err := w.Make(); err != nil {
		return err
	}
	root, paths := w.Root(), differing(have, wanted)
	for _, path := range paths { // all go first: a file may have become a folder, or changed its mode
		if root.Has(path) {
			if err := root.Remove(path); err != nil {
				return err
			}
		}
	}
	for _, path := range paths {
		file, err := m.store.File(ctx, id, path)
		if delete(wanted, path); err == nil && file.Stamp != "" {
			wanted[path], err = file.Stamp, root.Put(path, file.Data, strings.HasSuffix(file.Stamp, executable))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Push stores what has changed in a workspace since it was pulled, unless permit refuses the task.
func (m *Mirror) Push(ctx context.Context, id string, w workspaces.Workspace, permit func(store.Record) error) error {
	defer m.lock(id)()
	agreed, isTrusted := m.agreed(w)
	if !isTrusted {
		return task.Errorf(task.Conflict, "the task was being built again meanwhile, so what was written is not kept")
	}
	have, err := stampsOf(w)
	paths := differing(agreed, have)
	if err != nil || len(paths) == 0 {
		return err
	}
	tree, err := w.Project.Hash()
	if err != nil {
		return err
	}
	err = m.store.ChangeFiles(ctx, id, func(r *store.Record, stored map[string]string) ([]string, error) {
		if r.Work.Tree = tree; !maps.Equal(stored, agreed) {
			r.Work.Tree = mergedTree
		}
		return append(inTheWay(stored, have, paths), paths...), permit(*r)
	}, func(path string) store.TaskFile {
		data, err := w.Root().Read(path, workspaces.MaxKeptBytes)
		if err != nil { // it is gone
			delete(have, path)
		}
		return store.TaskFile{Stamp: have[path], Data: data}
	})
	if err != nil {
		return err
	}
	return agree(w, m.id, have)
}

// inTheWay returns the files that another server has stored where one of the changed files needs a folder, or inside what is
// now such a file.
func inTheWay(stored, have map[string]string, changed []string) (paths []string) {
	written := map[string]bool{}
	for _, name := range changed {
		written[name] = have[name] != ""
		for dir := path.Dir(name); dir != "." && written[name]; dir = path.Dir(dir) {
			if stored[dir] != "" {
				paths = append(paths, dir)
			}
		}
	}
	for name := range stored {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if written[dir] {
				paths = append(paths, name)
			}
		}
	}
	return paths
}

func stampsOf(w workspaces.Workspace) (map[string]string, error) {
	files, err := w.Kept()
	stamps := map[string]string{}
	for _, file := range files {
		if data, err := w.Root().Read(file.Path, workspaces.MaxKeptBytes); err == nil { // a command may have removed it
			stamps[file.Path] = stampOf(file, data)
		}
	}
	return stamps, err
}

func stampOf(file workspaces.File, data []byte) string {
	if file.IsExecutable() {
		return fmt.Sprintf("%x%s", sha256.Sum256(data), executable)
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// Seeding stores a whole workspace, together with a task that is new to the database.
func Seeding(ctx context.Context, id string, w workspaces.Workspace) store.Also {
	return func(tx *sql.Tx) error {
		files, err := w.Kept()
		for i := 0; err == nil && i < len(files); i++ {
			var data []byte
			if data, err = w.Root().Read(files[i].Path, workspaces.MaxKeptBytes); err == nil {
				err = store.TaskFile{TaskID: id, Path: files[i].Path, Stamp: stampOf(files[i], data), Data: data}.Add(ctx, tx)
			}
		}
		return err
	}
}

func differing(a, b map[string]string) []string {
	all := maps.Clone(b)
	maps.Copy(all, a)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(path string) bool { return a[path] == b[path] })
}
