package workspaces

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// regular returns the tree of the folder's regular files.
func (f Folder) regular() (Tree, error) {
	tree, err := f.Select(nil)
	tree.Files = slices.DeleteFunc(tree.Files, func(file File) bool { return !file.Mode.IsRegular() })
	return tree, err
}

// Archive writes the tree's regular files as a zip. The same tree gives the same bytes.
func (f Folder) Archive(w io.Writer) error {
	tree, err := f.regular()
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	err = tree.each(func(root *os.Root, file File) error {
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

// CopyTo copies the folder's regular files into dir, making it if need be. It overwrites nothing.
func (f Folder) CopyTo(dir string) error {
	tree, err := f.regular()
	if err != nil {
		return err
	}
	return tree.CopyTo(dir)
}

// CopyTo copies the tree's regular files into dir, and those of its links that name a place inside it.
func (t Tree) CopyTo(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	return t.each(func(root *os.Root, file File) error {
		if err := target.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
			return err
		}
		if !file.Mode.IsRegular() {
			if to, err := root.Readlink(file.Path); err == nil && !filepath.IsAbs(to) && filepath.IsLocal(filepath.Join(path.Dir(file.Path), to)) {
				return target.Symlink(to, file.Path)
			}
			return nil
		}
		out, err := target.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.portableMode())
		if err != nil {
			return err
		}
		return errors.Join(copyOut(out, root, file), out.Close())
	})
}

// Clone copies all that the folder holds into dir, by-products and links too. No command may be running in it.
func (f Folder) Clone(dir string) error {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	return clone(root, dir)
}

// clone stands in for os.CopyFS, which stops at a name that is not UTF-8, and at a socket or a FIFO that a command left.
func clone(from *os.Root, dir string) error {
	entries, err := fs.ReadDir(from.FS(), ".")
	if err := cmp.Or(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := cloneEntry(from, entry, filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func cloneEntry(from *os.Root, entry fs.DirEntry, to string) error {
	switch entry.Type() {
	case fs.ModeDir:
		inner, err := from.OpenRoot(entry.Name())
		if err != nil {
			return err
		}
		defer inner.Close()
		return clone(inner, to)
	case fs.ModeSymlink:
		target, err := from.Readlink(entry.Name())
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case 0:
		info, err := entry.Info()
		if err != nil {
			return err
		}
		out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666|info.Mode().Perm())
		if err != nil {
			return err
		}
		return errors.Join(copyOut(out, from, File{Path: entry.Name()}), out.Close())
	}
	return nil
}

// IsExecutable reports whether the file's owner may run it.
func (file File) IsExecutable() bool { return file.Mode&0o100 != 0 }

func (file File) portableMode() fs.FileMode {
	if file.IsExecutable() {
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
