package rungraph

import (
	"bytes"
	"context"
	"io/fs"
	"maps"

	"forge/internal/patch"
	"forge/internal/store"
)

// A person's folder may be large, and they change it too. A run there holds only the files that its work has edited.

// Version is a file at one moment. It has no Hash if there was no file.
type Version struct {
	Hash string      `json:"hash,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// IsMasked says that the stored contents lack a secret that the file had.
	IsMasked bool `json:"masked,omitempty"`
}

// Edit is a change that a run made to one file.
type Edit struct {
	Path   string  `json:"path"`
	Before Version `json:"before"`
	After  Version `json:"after"`
}

// VersionOf describes a file, which is nil if there is none, and returns its contents as they would be stored.
func (g Graph) VersionOf(data []byte, mode fs.FileMode) (Version, []byte) {
	if data == nil {
		return Version{}, nil
	}
	stored := []byte(g.Redactor.Known(string(data)))
	return Version{Hash: hashOf(stored), Mode: mode, IsMasked: !bytes.Equal(stored, data)}, stored
}

// Edited records a patch that was made. If the run has yet to see the files as the patch found them, a snapshot of that comes first.
func (r *Run) Edited(ctx context.Context, made patch.Patch) error {
	found, left, blobs := r.Files(), r.Files(), map[string][]byte{}
	put := func(tree Tree, name string, data []byte, mode fs.FileMode) Version {
		version, stored := r.VersionOf(data, mode)
		if delete(tree, name); data != nil {
			tree[name], blobs[version.Hash] = version.Hash, stored
		}
		return version
	}
	var edits []Edit
	for _, c := range made {
		edits = append(edits, Edit{c.Path, put(found, c.Path, c.Before, c.OldMode), put(left, c.Path, c.After, c.NewMode)})
	}
	add := func(files Tree, edits []Edit) error {
		snapshot, err := r.snapshotAfter(r.at, files, blobs, edits)
		if err != nil {
			return err
		}
		return r.extend(ctx, snapshot)
	}
	if !maps.Equal(found, r.tree) {
		if err := add(found, nil); err != nil {
			return err
		}
	}
	return add(left, edits)
}

// Rewind makes an earlier step of the run its end, and returns the run as it then is.
func (r *Run) Rewind(ctx context.Context, to store.Step) (*Run, error) {
	if err := r.Advance(ctx, &r.record, to); err != nil {
		return nil, err
	}
	return r.OpenAtEnd(ctx, r.record)
}

// OpenAtEnd is Open for work that goes on after all that is recorded, and takes no snapshots but those of Edited.
func (g Graph) OpenAtEnd(ctx context.Context, fresh store.Run) (*Run, error) {
	run, err := g.Open(ctx, fresh, "")
	if err != nil {
		return nil, err
	}
	return run, run.Skip(run.record.Length)
}
