// Package patch is the real difference between two folders: to show, to know by its hash, and to make elsewhere.
package patch

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"forge/internal/task"
	"forge/workspaces"
)

// maxFileBytes bounds the files that are compared. No fixer and no model writes a larger one.
const maxFileBytes = 16 << 20

// Change is what becomes of one file. Nil stands for no file, and is not the same as an empty one.
type Change struct {
	Path          string
	Before, After []byte
	// OldMode and NewMode are its permissions, where those are known. They are applied only if they differ.
	OldMode, NewMode fs.FileMode
}

func (c Change) changesMode() bool {
	return c.After != nil && c.NewMode != 0 && (c.Before == nil || c.NewMode != c.OldMode)
}

// IsEmpty reports whether it leaves the file as it is.
func (c Change) IsEmpty() bool { return same(c.Before, c.After) && !c.changesMode() }

// Patch has one change for each file that differs, in the order of their paths.
type Patch []Change

// Between compares the regular files of two folders.
func Between(from, to workspaces.Folder) (p Patch, _ error) {
	isComparable := map[string]bool{}
	for _, folder := range []workspaces.Folder{from, to} {
		files, err := folder.List()
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			other, isInBoth := isComparable[file.Path]
			isComparable[file.Path] = file.Mode.IsRegular() && file.Size <= maxFileBytes && (other || !isInBoth)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(isComparable)) {
		if !isComparable[name] {
			continue
		}
		before, beforeErr := read(from, name)
		after, afterErr := read(to, name)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		} else if !same(before, after) {
			p = append(p, Change{Path: name, Before: before, After: after})
		}
	}
	return p, nil
}

// Read returns a file as a Change holds it.
func Read(folder workspaces.Folder, name string) (data []byte, mode fs.FileMode, _ error) {
	data, err := read(folder, name)
	if info, gone := os.Lstat(string(folder.Sub(name))); gone == nil && data != nil {
		mode = info.Mode().Perm()
	}
	return data, mode, err
}

func read(folder workspaces.Folder, name string) ([]byte, error) {
	data, err := folder.Read(name, maxFileBytes)
	if task.CodeOf(err) == task.NotFound {
		return nil, nil
	}
	return data, err
}

func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// Files returns the paths, and never nil.
func (p Patch) Files() []string {
	names := make([]string, len(p))
	for i, change := range p {
		names[i] = change.Path
	}
	return names
}

// Diff returns the patch in the unified form that `git apply` and `patch -p1` take.
func (p Patch) Diff() string {
	label := func(prefix, name string, contents []byte) string {
		if contents == nil {
			return "/dev/null"
		} else if strings.Contains(name, " ") { // a tab ends the name
			name += "\t"
		}
		return prefix + name
	}
	var diff strings.Builder
	for _, c := range p {
		diff.WriteString(udiff.Unified(label("a/", c.Path, c.Before), label("b/", c.Path, c.After), string(c.Before), string(c.After)))
	}
	return diff.String()
}

// Hash returns the SHA-256 of the diff, or nothing for an empty patch.
func (p Patch) Hash() string {
	if len(p) == 0 {
		return ""
	}
	sum := sha256.Sum256([]byte(p.Diff()))
	return hex.EncodeToString(sum[:])
}

// Reversed returns the patch that undoes this one.
func (p Patch) Reversed() Patch {
	undo := make(Patch, len(p))
	for i, change := range p {
		undo[i] = Change{change.Path, change.After, change.Before, change.NewMode, change.OldMode}
	}
	return undo
}

// Then returns one patch that does what this one and the next do.
func (p Patch) Then(next Patch) Patch {
	both := slices.Clone(p)
	for _, change := range next {
		if i, found := slices.BinarySearchFunc(both, change.Path, func(c Change, name string) int { return strings.Compare(c.Path, name) }); found {
			both[i].After, both[i].NewMode = change.After, change.NewMode
		} else {
			both = slices.Insert(both, i, change)
		}
	}
	return slices.DeleteFunc(both, Change.IsEmpty)
}

// ApplyTo makes all of the changes or none. A file that is not as the patch found it is a conflict.
func (p Patch) ApplyTo(folder workspaces.Folder) error {
	for _, change := range p {
		if now, err := read(folder, change.Path); err != nil {
			return err
		} else if !same(now, change.Before) {
			return task.Errorf(task.Conflict, "%s was changed by someone else meanwhile, so nothing was written", change.Path)
		}
	}
	for i, change := range p {
		if err := change.makeIn(folder); err != nil {
			for _, undo := range p[:i].Reversed() {
				err = errors.Join(err, undo.makeIn(folder))
			}
			return err
		}
	}
	return nil
}

func (c Change) makeIn(folder workspaces.Folder) error {
	if c.After == nil {
		return folder.Remove(c.Path)
	} else if c.changesMode() {
		return folder.WriteAs(c.Path, c.After, c.NewMode)
	}
	return folder.Write(c.Path, c.After)
}
