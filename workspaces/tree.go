package workspaces

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

const draftPrefix = ".forge-draft-"

// byProducts are names that running a project leaves behind. They are no part of its tree.
var byProducts = []string{
	".git", ".venv", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".coverage",
	"app.db", "app.db-wal", "app.db-shm", "app.db-journal",
}

// File is one entry of a folder's tree.
type File struct {
	Path string
	Size int64
	// Mode tells regular files from links and the like, which are listed but never read.
	Mode fs.FileMode
}

// List returns all but the folders and by-products in the folder, in a fixed order. A missing folder is empty.
func (f Folder) List() ([]File, error) {
	var files []File
	err := f.walk(func(_ *os.Root, file File) error {
		files = append(files, file)
		return nil
	})
	return files, err
}

// Hash returns the SHA-256 of the tree's names and contents.
func (f Folder) Hash() (string, error) {
	tree := sha256.New()
	err := f.walk(func(root *os.Root, file File) error {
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

// Archive writes the tree's regular files as a zip. The same tree gives the same bytes.
func (f Folder) Archive(w io.Writer) error {
	archive := zip.NewWriter(w)
	err := f.walkRegular(func(root *os.Root, file File) error {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(file.portableMode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		return copyOut(entry, root, file)
	})
	if err != nil {
		return err // left without its directory, the zip cannot be mistaken for a whole one
	}
	return archive.Close()
}

// CopyTo copies the tree's regular files into dir, making it if need be. It overwrites nothing.
func (f Folder) CopyTo(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	return f.walkRegular(func(root *os.Root, file File) error {
		if err := target.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
			return err
		}
		out, err := target.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.portableMode())
		if err != nil {
			return err
		}
		return errors.Join(copyOut(out, root, file), out.Close())
	})
}

func (file File) portableMode() fs.FileMode {
	if file.Mode&0o100 != 0 {
		return 0o755
	}
	return 0o644
}

func copyOut(w io.Writer, root *os.Root, file File) error {
	in, err := openRegular(root, file.Path)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(w, in)
	return err
}

func (f Folder) walkRegular(visit func(*os.Root, File) error) error {
	return f.walk(func(root *os.Root, file File) error {
		if !file.Mode.IsRegular() {
			return nil
		}
		return visit(root, file)
	})
}

func (f Folder) walk(visit func(*os.Root, File) error) error {
	root, err := os.OpenRoot(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	return walkFolder(root, ".", visit)
}

// walkFolder stands in for fs.WalkDir, which stops at a name that is not UTF-8 and blocks if a folder becomes a FIFO.
func walkFolder(root *os.Root, dir string, visit func(*os.Root, File) error) error {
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
		if slices.Contains(byProducts, base) || strings.HasPrefix(base, draftPrefix) {
			continue
		}
		name := path.Join(dir, base)
		info, err := root.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist): // a running command removed it
			continue
		case err != nil:
			return explain(name, err)
		case info.IsDir():
			err = walkFolder(root, name, visit)
		default:
			err = visit(root, File{Path: name, Size: info.Size(), Mode: info.Mode()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
