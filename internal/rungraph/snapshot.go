package rungraph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"forge/internal/store"
)

// maxFileBytes bounds what a snapshot holds of one file. A larger one is neither stored nor restored.
const maxFileBytes = 16 << 20

// change is the content of a snapshot. Written has the hash of each file's contents.
type change struct {
	Written map[string]string `json:"written,omitempty"`
	Removed []string          `json:"removed,omitempty"`
}

// scan returns the folder's files, and the contents of those that differ from the tree.
func (r *Run) scan() (files map[string]string, blobs map[string][]byte, _ error) {
	listed, err := r.folder.List()
	if err != nil {
		return nil, nil, err
	}
	files, blobs = map[string]string{}, map[string][]byte{}
	for _, entry := range listed {
		if !entry.Mode.IsRegular() || entry.Size > maxFileBytes {
			continue
		}
		data, err := r.folder.Read(entry.Path, maxFileBytes)
		if err != nil {
			return nil, nil, err
		}
		data = []byte(r.Scrub(string(data)))
		found := hashOf(data)
		if files[entry.Path] = found; found != r.tree[entry.Path] {
			blobs[found] = data
		}
	}
	return files, blobs, nil
}

// withSnapshot returns a step, and a snapshot after it if the folder has changed.
func (r *Run) withSnapshot(step store.Step) ([]store.Step, error) {
	files, blobs, err := r.scan()
	if err != nil || maps.Equal(files, r.tree) {
		return []store.Step{step}, err
	}
	changed := change{Written: maps.Clone(files)}
	for _, name := range slices.Sorted(maps.Keys(r.tree)) {
		if now, exists := files[name]; !exists {
			changed.Removed = append(changed.Removed, name)
		} else if now == r.tree[name] {
			delete(changed.Written, name)
		}
	}
	snapshot, err := r.stepAfter(step.Hash, Snapshot, changed)
	snapshot.Blobs, r.tree = blobs, files
	return []store.Step{step, snapshot}, err
}

// follow brings the tree up to a snapshot.
func (r *Run) follow(snapshot store.Step) error {
	var changed change
	if err := json.Unmarshal([]byte(snapshot.Content), &changed); err != nil {
		return err
	}
	maps.Copy(r.tree, changed.Written)
	for _, name := range changed.Removed {
		delete(r.tree, name)
	}
	return nil
}

// restore makes the folder what it was at a snapshot.
func (r *Run) restore(ctx context.Context, snapshot store.Step) error {
	if err := r.follow(snapshot); err != nil {
		return err
	}
	files, _, err := r.scan()
	if err != nil {
		return err
	}
	for name := range files {
		if _, isKept := r.tree[name]; !isKept {
			if err := r.folder.Remove(name); err != nil {
				return err
			}
		}
	}
	for name, wanted := range r.tree {
		if files[name] == wanted {
			continue
		}
		data, err := r.Contents(ctx, wanted)
		if err != nil {
			return fmt.Errorf("restore %s: %w", name, err)
		}
		if err := r.folder.Write(name, data); err != nil {
			return err
		}
	}
	return nil
}

// Files returns the hash of each file's contents, as of the latest snapshot.
func (r *Run) Files() map[string]string { return maps.Clone(r.tree) }

// Contents returns those that have this hash in one of the run's snapshots, or nil for no hash.
func (r *Run) Contents(ctx context.Context, hash string) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	data, err := r.store.Blob(ctx, hash)
	if err == nil && hashOf(data) != hash {
		err = errors.New("they were changed after they were stored")
	}
	if err != nil {
		return nil, fmt.Errorf("the run's contents %.12s: %w", hash, err)
	}
	return append([]byte{}, data...), nil
}

// Tree returns a hash of the files as of the latest snapshot.
func (r *Run) Tree() string {
	encoded, _ := json.Marshal(r.tree) // a map of strings always marshals
	return hashOf(encoded)
}
