package warden

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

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
		t.addTree(unix.AT_FDCWD, path, nil)
	}
	// These count as memory, but the limit on one file holds for them too.
	inMemory := tally{since: t.since, counted: t.counted, buffer: t.buffer}
	for _, p := range processes {
		for _, fd := range listNumbers(procPath(p.pid, "fd")) {
			var info unix.Stat_t
			if path := procPath(p.pid, "fd/"+strconv.Itoa(fd)); unix.Stat(path, &info) == nil && info.Nlink == 0 { // open, with no name
				if target, _ := os.Readlink(path); strings.HasPrefix(target, "/memfd:") {
					inMemory.add(&info)
				} else {
					t.add(&info)
				}
			}
		}
	}
	r.unnamedMemory.Store(inMemory.total)
	for _, folder := range r.cell.memoryFolders {
		inMemory.addTree(folder, ".", nil)
	}
	switch {
	case max(t.largest, inMemory.largest) >= r.Limits.FileSize:
		return LimitFileSize
	case t.written && t.total > r.Limits.Workspace:
		return LimitWorkspace
	}
	return ""
}

// addTree follows no link, enters no other file system than that of the folder above, and passes over what is removed
// under it.
func (t *tally) addTree(parent int, name string, above *unix.Stat_t) {
	var info unix.Stat_t
	if unix.Fstatat(parent, name, &info, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return
	}
	isFolder := info.Mode&unix.S_IFMT == unix.S_IFDIR
	if isFolder && above != nil && above.Dev != info.Dev || !t.add(&info) || !isFolder {
		return
	}
	if !t.written && above != nil && info.Ctim.Nano() >= t.since { // a folder also changes when something in it is deleted
		var times unix.Statx_t
		err := unix.Statx(parent, name, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &times)
		t.written = err == nil && time.Unix(times.Btime.Sec, int64(times.Btime.Nsec)).UnixNano() >= t.since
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
			t.addTree(folder, child, &info)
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
