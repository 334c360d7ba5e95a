package rungraph

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"forge/internal/store"
	"forge/workspaces"
)

// maxFileBytes bounds what a snapshot holds of one file. A larger one is neither stored nor restored.
const maxFileBytes = 16 << 20

// Tree has the hash of each file's contents, by its path.
type Tree map[string]string

// Change is the content of a snapshot.
type Change struct {
	Written Tree     `json:"written,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// IsWhole says that Kept has all the other files, so that no earlier snapshot need be read.
	IsWhole bool `json:"whole,omitempty"`
	Kept    Tree `json:"kept,omitempty"`
	// Edits say what Edited changed, which in a person's folder need not be all that differs.
	Edits []Edit `json:"edits,omitempty"`
}

// follow brings the tree up to a snapshot.
func (t Tree) follow(snapshot store.Step) error {
	var changed Change
	err := json.Unmarshal([]byte(snapshot.Content), &changed)
	t.apply(changed)
	return err
}

func (t Tree) apply(changed Change) {
	maps.Copy(t, changed.Kept)
	maps.Copy(t, changed.Written)
	for _, name := range changed.Removed {
		delete(t, name)
	}
}

// Differing returns, in order, the paths that are not the same in another tree.
func (t Tree) Differing(other Tree) []string {
	both := Tree{}
	maps.Copy(both, t)
	maps.Copy(both, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return t[name] == other[name] })
}

// TreeAt returns the files as of a step, or nil before the first snapshot. Its cost does not grow with the run.
func (g Graph) TreeAt(ctx context.Context, step store.Step) (Tree, error) {
	var changes []Change
	for hash, number := latestSnapshot(step), step.Number+1; hash != ""; {
		var changed Change
		snapshot, err := g.Step(ctx, hash)
		if err != nil {
			return nil, err
		} else if snapshot.Number >= number || json.Unmarshal([]byte(snapshot.Content), &changed) != nil {
			return nil, damaged("step %d (%.12s) was changed after it was stored", snapshot.Number, hash)
		}
		if changes, hash, number = append(changes, changed), snapshot.Prior, snapshot.Number; changed.IsWhole {
			break
		}
	}
	if changes == nil {
		return nil, nil
	}
	tree := Tree{}
	for _, changed := range slices.Backward(changes) {
		tree.apply(changed)
	}
	return tree, nil
}

// Contents returns those that have this hash in a snapshot, or nil for no hash.
func (g Graph) Contents(ctx context.Context, hash string) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	data, exists, err := g.Store.Blob(ctx, hash)
	switch {
	case err != nil:
		return nil, err
	case !exists:
		return nil, damaged("the file contents %.12s are missing", hash)
	case hashOf(data) != hash:
		return nil, damaged("the file contents %.12s were changed after they were stored", hash)
	}
	return append([]byte{}, data...), nil
}

// scan returns a folder's files, and the contents of those that differ from a tree.
func (g Graph) scan(folder workspaces.Folder, known Tree) (files Tree, blobs map[string][]byte, _ error) {
	listed, err := folder.List()
	if err != nil {
		return nil, nil, err
	}
	files, blobs = Tree{}, map[string][]byte{}
	for _, entry := range listed {
		if !entry.Mode.IsRegular() || entry.Size > maxFileBytes || !utf8.ValidString(entry.Path) { // a step is JSON, which has no such name
			continue
		}
		data, err := folder.Read(entry.Path, maxFileBytes)
		if err != nil {
			return nil, nil, err
		}
		data = []byte(g.Redactor.Known(string(data)))
		found := hashOf(data)
		if files[entry.Path] = found; found != known[entry.Path] {
			blobs[found] = data
		}
	}
	return files, blobs, nil
}

// Checkout gives a folder the files of a tree, and no others.
func (g Graph) Checkout(ctx context.Context, tree Tree, folder workspaces.Folder) error {
	files, _, err := g.scan(folder, tree)
	if err != nil {
		return err
	}
	for name := range files {
		if _, isKept := tree[name]; !isKept {
			if err := folder.Remove(name); err != nil {
				return err
			}
		}
	}
	for name, wanted := range tree {
		if files[name] == wanted {
			continue
		}
		data, err := g.Contents(ctx, wanted)
		if err != nil {
			return fmt.Errorf("restore %s: %w", name, err)
		}
		if err := folder.Write(name, data); err != nil {
			return err
		}
	}
	return nil
}
