package workspaces

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

const draftPrefix = ".forge-draft-"

// byProducts are names that running a project leaves behind. They are no part of its tree.
var byProducts = []string{
	".git", ".venv", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".coverage",
	"app.db", "app.db-wal", "app.db-shm", "app.db-journal",
}

// IsByProduct reports whether a slash-separated path is one that no tree lists.
func IsByProduct(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.Contains(byProducts, part) || strings.HasPrefix(part, draftPrefix)
	})
}

// File is one entry of a folder's tree.
type File struct {
	Path string
	Size int64
	// Mode tells regular files from links and the like, which are listed but never read.
	Mode fs.FileMode
}

// Tree is a folder's files at one moment, in a fixed order.
type Tree struct {
	Folder Folder
	Files  []File
}

// Select lists the folder without its by-products, and without what skip names. Skip, which may be nil, sees a folder
// before what it holds. A missing folder is empty. What cannot be read is listed as irregular.
func (f Folder) Select(skip func(name string, isFolder bool) bool) (Tree, error) {
	tree := Tree{Folder: f}
	root, err := os.OpenRoot(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return tree, nil
	} else if err != nil {
		return tree, err
	}
	defer root.Close()
	err = tree.add(root, ".", skip)
	return tree, err
}

// add stands in for fs.WalkDir, which stops at a name that is not UTF-8 and blocks if a folder becomes a FIFO.
func (t *Tree) add(root *os.Root, dir string, skip func(string, bool) bool) error {
	folder, err := root.Open(dir + "/.")
	if err != nil {
		return explain(dir, err)
	}
	names, err := folder.Readdirnames(-1)
	folder.Close()
	if err != nil {
		return err
	}
	slices.Sort(names)
	for _, base := range names {
		if IsByProduct(base) {
			continue
		}
		name := path.Join(dir, base)
		info, err := root.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist): // a running command removed it
		case err != nil:
			return explain(name, err)
		case skip != nil && skip(name, info.IsDir()):
		case isLocked(root, name, info.Mode()):
			t.Files = append(t.Files, File{Path: name, Mode: fs.ModeIrregular})
		case !info.IsDir():
			t.Files = append(t.Files, File{Path: name, Size: info.Size(), Mode: info.Mode()})
		default:
			if err := t.add(root, name, skip); err != nil {
				return err
			}
		}
	}
	return nil
}

func isLocked(root *os.Root, name string, mode fs.FileMode) bool {
	switch {
	case mode.IsDir() && mode&0o555 != 0o555:
		name += "/."
	case !mode.IsRegular() || mode&0o444 == 0o444:
		return false
	}
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// List returns all but the folders and by-products in the folder.
func (f Folder) List() ([]File, error) {
	tree, err := f.Select(nil)
	return tree.Files, err
}

// Hash returns the SHA-256 of the folder's tree.
func (f Folder) Hash() (string, error) {
	tree, err := f.Select(nil)
	if err != nil {
		return "", err
	}
	return tree.Hash()
}

// Hash returns the SHA-256 of the tree's names and contents.
func (t Tree) Hash() (string, error) {
	tree := sha256.New()
	err := t.each(func(root *os.Root, file File) error {
		contents := sha256.New()
		if file.Mode.IsRegular() {
			if err := copyOut(contents, root, file); err != nil {
				return err
			}
		}
		fmt.Fprintf(tree, "%q %d %x\n", file.Path, file.Mode.Type(), contents.Sum(nil))
		return nil
	})
	return hex.EncodeToString(tree.Sum(nil)), err
}

func (t Tree) each(visit func(*os.Root, File) error) error {
	if len(t.Files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(string(t.Folder))
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range t.Files {
		if err := visit(root, file); err != nil {
			return err
		}
	}
	return nil
}
