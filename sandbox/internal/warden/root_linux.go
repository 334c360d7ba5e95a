package warden

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// root is where a warden with namespaces assembles its commands' file system. Every Linux has this folder, and covering
// it hides nothing that a command could be given.
const root = "/proc/fs"

// memoryFolderPaths are each command's own, and count towards its memory.
var memoryFolderPaths = []string{"/tmp", "/dev/shm"}

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

const readOnly = unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID

// buildRoot mounts what all commands see.
func buildRoot(system View) error {
	for _, m := range []struct {
		kind, path string
		flags      uintptr
	}{
		{"", "/", unix.MS_REC | unix.MS_SLAVE},
		{"proc", "/proc", unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC},
		{"tmpfs", root, unix.MS_NOSUID | unix.MS_NODEV},
	} {
		if err := unix.Mount(m.kind, m.path, m.kind, m.flags, ""); err != nil {
			return fmt.Errorf("mount %s: %w", m.path, err)
		}
	}
	for _, folder := range append([]string{"/proc", "/dev/pts"}, memoryFolderPaths...) {
		if err := os.MkdirAll(root+folder, 0o755); err != nil {
			return err
		}
	}
	// If Forge is root, its commands own the kernel's settings under /proc.
	err := errors.Join(
		unix.Mount("/proc", root+"/proc", "", unix.MS_BIND, ""),
		unix.MountSetattr(unix.AT_FDCWD, root+"/proc", 0, &unix.MountAttr{Attr_set: readOnly}),
		unix.Mount("devpts", root+"/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,max=64"),
	)
	if err != nil {
		return fmt.Errorf("mount /proc and /dev/pts: %w", err)
	}
	lasting, _ := splitLasting(system)
	lasting.Read = append(lasting.Read, devices...)
	maps.Copy(lasting.Links, map[string]string{
		"/dev/fd": "/proc/self/fd", "/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2", "/dev/ptmx": "pts/ptmx",
	})
	return new(mountPoints).show(lasting)
}

// splitLasting parts the paths that can be mounted once from those that each command's own /tmp would cover.
func splitLasting(view View) (lasting, covered View) {
	lasting.Links, covered.Links = map[string]string{}, map[string]string{}
	side := func(path string) *View {
		if Within(path, memoryFolderPaths...) {
			return &covered
		}
		return &lasting
	}
	for _, path := range view.Read {
		side(path).Read = append(side(path).Read, path)
	}
	for link, target := range view.Links {
		side(link).Links[link] = target
	}
	return lasting, covered
}

func (c *cell) mountMemoryFolders() error {
	for _, path := range memoryFolderPaths {
		options := fmt.Sprintf("size=%d,nr_inodes=100000,mode=1777", c.Limits.Memory)
		if err := unix.Mount("tmpfs", root+path, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, options); err != nil {
			return fmt.Errorf("mount %s: %w", path, err)
		}
		fd, err := unix.Open(root+path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		c.memoryFolders = append(c.memoryFolders, fd)
	}
	_, covered := splitLasting(c.System)
	return c.mountPoints.show(covered)
}

// enterRoot adds the command's own paths, and makes the result all that the thread sees. Without capabilities, and with
// no way to make a user namespace, nothing leads out of a chroot.
func (c *cell) enterRoot(view View) error {
	if err := c.mountPoints.show(view); err != nil {
		return err
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, root, 0, &unix.MountAttr{Attr_set: readOnly}); err != nil {
		return fmt.Errorf("make the root read-only: %w", err)
	}
	return errors.Join(unix.Chroot(root), unix.Chdir("/"))
}

// mountPoints are the files, folders and links that were made in the lasting root, oldest first.
type mountPoints []string

// show makes a view appear under root, each path where the host has it.
func (made *mountPoints) show(view View) error {
	// In this order a folder comes before what is in it.
	for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(view.Read, view.Write)))) {
		if err := made.bind(path, slices.Contains(view.Write, path)); err != nil {
			return fmt.Errorf("mount %s: %w", path, err)
		}
	}
	for _, path := range view.Hide {
		if err := unix.Mount("tmpfs", root+path, "tmpfs", unix.MS_RDONLY, ""); err != nil {
			return fmt.Errorf("hide %s: %w", path, err)
		}
	}
	for link, target := range view.Links {
		if err := made.add(link, func(name string) error { return unix.Symlink(target, name) }); err != nil {
			return fmt.Errorf("link %s: %w", link, err)
		}
	}
	return nil
}

func (made *mountPoints) bind(path string, writable bool) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) && !writable {
		return nil // it was removed after the view was made
	} else if err != nil {
		return err
	}
	create := func(name string) error { return unix.Mknod(name, unix.S_IFREG|0o444, 0) }
	if info.IsDir() {
		create = makeFolder
	}
	if err := made.add(path, create); err != nil {
		return err
	}
	if err := unix.Mount(path, root+path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}
	attributes := uint64(readOnly)
	if writable {
		attributes = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	}
	return unix.MountSetattr(unix.AT_FDCWD, root+path, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes})
}

func makeFolder(name string) error { return unix.Mkdir(name, 0o555) }

// add creates a path under root, with its parents, unless it is there.
func (made *mountPoints) add(path string, create func(name string) error) error {
	err := create(root + path)
	if errors.Is(err, unix.ENOENT) {
		if err = made.add(filepath.Dir(path), makeFolder); err == nil {
			err = create(root + path)
		}
	}
	if err == nil && !Within(path, memoryFolderPaths...) {
		*made = append(*made, root+path)
	}
	if errors.Is(err, unix.EEXIST) {
		return nil
	}
	return err
}

// remove leaves the next command no trace of this one's paths.
func (made *mountPoints) remove() {
	for _, name := range slices.Backward(*made) {
		_ = os.Remove(name) // it is empty, and the warden's own
	}
	*made = nil
}
