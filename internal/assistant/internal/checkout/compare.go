package checkout

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"forge/internal/ignore"
	"forge/internal/patch"
	"forge/internal/task"
)

// stamp tells a file's versions apart. The zero stamp is no file's.
type stamp struct {
	sum          [sha256.Size]byte
	isExecutable bool
	// isOpaque marks what no patch can hold: an ignored path, a link, a file that is too large, or one with an odd name.
	isOpaque bool
}

func (c *Copy) stamps() (map[string]stamp, error) {
	copied, stamps := map[string]bool{}, map[string]stamp{}
	for _, file := range c.tree.Files {
		for name := file.Path; name != "." && !copied[name]; name = path.Dir(name) {
			copied[name] = true
		}
	}
	// The person's rules hold as well as the copy's, whose .gitignore a command may have changed.
	theirs, own := ignore.In(c.of.Folder), ignore.In(c.Folder)
	tree, err := list(c.Folder, func(name string, isFolder bool) bool {
		byThem, byCopy := theirs.Skip(name, isFolder), own.Skip(name, isFolder)
		if !copied[name] && (byThem || byCopy) {
			stamps[name] = stamp{isOpaque: true}
		}
		return stamps[name].isOpaque
	})
	for _, file := range tree.Files {
		if data, _, err := patch.Read(c.Folder, file.Path); err == nil {
			stamps[file.Path] = stamp{sum: sha256.Sum256(data), isExecutable: file.IsExecutable()}
		} else {
			stamps[file.Path] = stamp{sum: sha256.Sum256(fmt.Append(nil, file.Size, file.Mode)), isOpaque: true}
		}
	}
	return stamps, err
}

func (c *Copy) compare(before map[string]stamp, ran *Ran) error {
	after, err := c.stamps()
	if err != nil {
		return err
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if was, is := before[name], after[name]; was != is && (was.isOpaque || is.isOpaque) {
			ran.Dropped = append(ran.Dropped, name)
		} else if was != is {
			change, err := c.changeOf(name, was, is)
			if ran.Patch = append(ran.Patch, change); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Copy) changeOf(name string, was, is stamp) (change patch.Change, err error) {
	change.Path = name
	if change.Before, change.OldMode, err = patch.Read(c.of.Folder, name); err != nil {
		return change, err
	} else if (change.Before != nil) != (was != stamp{}) || change.Before != nil && sha256.Sum256(change.Before) != was.sum {
		return change, task.Errorf(task.Conflict, "%s was changed by someone else meanwhile, so nothing was written", name)
	} else if is == (stamp{}) {
		return change, nil
	}
	change.After, change.NewMode, err = patch.Read(c.Folder, name)
	if change.Before != nil { // the copy has the usual permissions, and not the person's
		change.NewMode = change.OldMode
		if was.isExecutable != is.isExecutable {
			change.NewMode = map[bool]fs.FileMode{false: change.OldMode &^ 0o111, true: change.OldMode | change.OldMode&0o444>>2}[is.isExecutable]
		}
	}
	return change, err
}
