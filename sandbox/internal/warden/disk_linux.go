package warden

import (
	"errors"
	"strconv"

	"golang.org/x/sys/unix"
)

// entryBytes is what an entry counts for besides its blocks, so that empty files are not free.
const entryBytes = 256

// tally adds up the files that a command may write.
type tally struct {
	since   int64 // when the command started, in nanoseconds
	counted map[[2]uint64]bool
	buffer  []byte

	total int64
	// written says whether the command made or changed anything, and largest is the size of the largest such file.
	written bool
	largest int64
}

// diskLimit names the limit on files that the command has reached, or "". A workspace that was over its limit before
// is no fault of a command that only reads or deletes.
func (r *run) diskLimit(processes []process) string {
	t := tally{since: r.started.Nano(), counted: map[[2]uint64]bool{}, buffer: make([]byte, 8<<10)}
	for _, path := range r.View.Write {
		t.addTree(unix.AT_FDCWD, path)
	}
	for _, p := range processes {
		for _, fd := range listNumbers(procPath(p.pid, "fd")) {
			var info unix.Stat_t
			if unix.Stat(procPath(p.pid, "fd/"+strconv.Itoa(fd)), &info) == nil && info.Nlink == 0 { // deleted, but still open
				t.add(&info)
			}
		}
	}
	switch {
	case t.largest >= r.Limits.FileSize:
		return LimitFileSize
	case t.written && t.total > r.Limits.Workspace:
		return LimitWorkspace
	}
	return ""
}

// addTree follows no link, and passes over what is removed under it.
func (t *tally) addTree(parent int, name string) {
	var info unix.Stat_t
	if unix.Fstatat(parent, name, &info, unix.AT_SYMLINK_NOFOLLOW) != nil || !t.add(&info) || info.Mode&unix.S_IFMT != unix.S_IFDIR {
		return
	}
	folder, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(folder)
	for {
		n, err := unix.Getdents(folder, t.buffer)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if n <= 0 {
			return
		}
		_, _, names := unix.ParseDirent(t.buffer[:n], -1, nil)
		for _, child := range names {
			t.addTree(folder, child)
		}
	}
}

// add counts a file, unless it was counted under another name.
func (t *tally) add(info *unix.Stat_t) bool {
	identity := [2]uint64{uint64(info.Dev), info.Ino} //nolint:unconvert // its type depends on the processor
	if t.counted[identity] {
		return false
	}
	t.counted[identity] = true
	t.total += info.Blocks*512 + entryBytes
	if info.Ctim.Nano() >= t.since && info.Mode&unix.S_IFMT != unix.S_IFDIR {
		t.written, t.largest = true, max(t.largest, info.Size)
	}
	return true
}
