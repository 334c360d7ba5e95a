package workspaces

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"forge/internal/scratch"
	"forge/internal/task"
	"forge/internal/text"
)

// Folder is the path of a folder whose contents are untrusted. Its methods take slash-separated names, never leave the
// folder, follow no link, and never block on a FIFO or a device.
type Folder string

// Open opens a regular file for reading.
func (f Folder) Open(name string) (*os.File, error) {
	root, err := f.rootFor(name)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return openRegular(root, name)
}

// Read returns the contents of a regular file of at most limit bytes.
func (f Folder) Read(name string, limit int64) ([]byte, error) {
	file, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, task.Errorf(task.PayloadTooLarge, "%q is larger than %d bytes", name, limit)
	}
	return data, err
}

// Text returns the text of a file that holds settings, decoded. It may have up to 64 MiB, as lock files do.
func (f Folder) Text(name string) (string, error) {
	data, err := f.Read(name, 64<<20)
	return string(text.Decode(data)), err
}

// Has reports whether there is a regular file of this name.
func (f Folder) Has(name string) bool {
	file, err := f.Open(name)
	if err == nil {
		file.Close()
	}
	return err == nil
}

// Sub returns a folder inside this one. The name must not come from the folder's contents unchecked.
func (f Folder) Sub(name string) Folder { return Folder(filepath.Join(string(f), name)) }

// Write replaces a file in one step, making its folders if need be.
func (f Folder) Write(name string, data []byte) error { return f.Put(name, data, false) }

// Put is Write, and says whether the file is executable if it is new.
func (f Folder) Put(name string, data []byte, isExecutable bool) error {
	return f.write(name, map[bool]fs.FileMode{false: 0o644, true: 0o755}[isExecutable], func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// WriteAs is Write for a file that is to have these permissions, whether or not it is new.
func (f Folder) WriteAs(name string, data []byte, permissions fs.FileMode) error {
	return f.write(name, permissions.Perm(), func(file *os.File) error {
		_, err := file.Write(data)
		return errors.Join(err, file.Chmod(permissions.Perm()))
	})
}

// WriteWith is Write for contents that fill produces.
func (f Folder) WriteWith(name string, fill func(io.Writer) error) error {
	return f.write(name, 0o644, func(file *os.File) error { return fill(file) })
}

func (f Folder) write(name string, mode fs.FileMode, fill func(*os.File) error) error {
	if !utf8.ValidString(name) { // steps and journals are JSON, which could not record the change
		return task.Errorf(task.InvalidRequest, "%q cannot be written, since its name is not UTF-8; rename it", name)
	}
	root, err := f.rootFor(name)
	if err != nil {
		return err
	}
	defer root.Close()
	old, missing := root.Lstat(name)
	if missing == nil {
		if !old.Mode().IsRegular() {
			return notRegular(name)
		}
		mode = old.Mode().Perm()
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return explain(name, err)
	}
	draft := path.Join(path.Dir(name), draftPrefix+rand.Text())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return explain(name, err)
	}
	if missing == nil {
		inherit(file, old)
	}
	if err = errors.Join(fill(file), file.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // err is the one to report
	}
	return explain(name, err)
}

// Remove deletes one file.
func (f Folder) Remove(name string) error {
	root, err := f.rootFor(name)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Lstat(name); err == nil && info.IsDir() {
		return notRegular(name)
	}
	return explain(name, root.Remove(name))
}

// Destroy deletes the folder and all in it.
func (f Folder) Destroy() error { return scratch.Remove(string(f)) }

// rootFor checks that name is a plain path inside the folder, with no link on the way. os.Root is what holds against a
// link planted after the check; the check makes the refusal clear, and covers links that stay inside.
func (f Folder) rootFor(name string) (*os.Root, error) {
	// Localize refuses a name that is not UTF-8, which a file may well have.
	if _, err := filepath.Localize(strings.ToValidUTF8(name, "_")); err != nil || name == "." {
		return nil, task.Errorf(task.InvalidRequest,
			"the path %q leaves the workspace or is malformed: give a relative path with no \"..\", \".\" or empty part", name)
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, explain(name, err)
	}
	prefix := ""
	for part := range strings.SplitSeq(name, "/") {
		prefix = path.Join(prefix, part)
		info, err := root.Lstat(prefix)
		if err != nil {
			break
		}
		isLink := info.Mode()&fs.ModeSymlink != 0
		if isLink || prefix != name && !info.IsDir() {
			root.Close()
			if isLink {
				return nil, task.Errorf(task.InvalidRequest, "%q is a link, and links are not followed", prefix)
			}
			return nil, task.Errorf(task.InvalidRequest, "%q is not a folder", prefix)
		}
	}
	return root, nil
}

func openRegular(root *os.Root, name string) (*os.File, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, explain(name, err)
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, notRegular(name)
	}
	return file, nil
}

func notRegular(name string) error {
	return task.Errorf(task.InvalidRequest, "%q is not a regular file", name)
}

// explain gives the errors that a caller's path can cause their codes.
func explain(name string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return task.Errorf(task.NotFound, "there is no file %q", name)
	case errors.Is(err, syscall.ENAMETOOLONG):
		return task.Errorf(task.InvalidRequest, "the path %.80q is too long", name)
	case errors.Is(err, syscall.ENXIO):
		return notRegular(name)
	case errors.Is(err, fs.ErrPermission):
		return task.Errorf(task.Forbidden, "the permissions of %q refuse it", name)
	}
	return err
}
