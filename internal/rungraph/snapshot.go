package rungraph

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"forge/internal/store"
)

// wholeEvery is how often a snapshot names every file.
const wholeEvery = 16

// withSnapshot returns a step, and a snapshot after it if the folder has changed.
func (r *Run) withSnapshot(step store.Step) ([]store.Step, error) {
	files, blobs, err := r.scan(r.folder, r.tree)
	if err != nil || maps.Equal(files, r.tree) {
		return []store.Step{step}, err
	}
	snapshot, err := r.snapshotAfter(step, files, blobs, nil)
	return []store.Step{step, snapshot}, err
}

// snapshotAfter returns the step that takes the run's tree to files, which it uses up.
func (r *Run) snapshotAfter(step store.Step, files Tree, blobs map[string][]byte, edits []Edit) (store.Step, error) {
	changed := Change{Written: Tree{}, Edits: edits}
	for _, name := range files.Differing(r.tree) {
		if changed.Written[name] = files[name]; files[name] == "" {
			delete(changed.Written, name)
			changed.Removed = append(changed.Removed, name)
		}
		delete(files, name)
	}
	if r.snapshots%wholeEvery == 0 {
		changed.IsWhole, changed.Kept = true, files
	}
	snapshot, err := r.After(step, Snapshot, changed)
	snapshot.Blobs = blobs
	return snapshot, err
}

// Restore makes the folder what it was at the latest snapshot.
func (r *Run) Restore(ctx context.Context) error { return r.Checkout(ctx, r.tree, r.folder) }

// Files returns the files as of the latest snapshot.
func (r *Run) Files() Tree { return maps.Clone(r.tree) }

// Tree returns a hash of them.
func (r *Run) Tree() string {
	encoded, _ := json.Marshal(r.tree) // a map of strings always marshals
	return hashOf(encoded)
}

// Moved returns a copy of a snapshot that follows another step.
func (g Graph) Moved(ctx context.Context, snapshot, parent store.Step) (store.Step, error) {
	var changed Change
	if err := json.Unmarshal([]byte(snapshot.Content), &changed); err != nil {
		return snapshot, err
	}
	moved, err := g.After(parent, Snapshot, changed)
	moved.Blobs = map[string][]byte{}
	hashes := slices.Collect(maps.Values(changed.Written))
	for _, edit := range changed.Edits {
		hashes = append(hashes, edit.Before.Hash, edit.After.Hash)
	}
	for _, hash := range hashes {
		if err == nil && hash != "" {
			moved.Blobs[hash], err = g.Contents(ctx, hash)
		}
	}
	return moved, err
}
