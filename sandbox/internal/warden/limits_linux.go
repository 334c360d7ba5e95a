package warden

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	processInterval = 25 * time.Millisecond
	diskInterval    = 200 * time.Millisecond
	// These stretch an interval where a look is slow, so that looking takes at most a fifth of a core, and a twentieth.
	processRest, diskRest = 4, 19
	// threadsPerProcess turns the limit on processes into one on all their threads.
	threadsPerProcess = 8
)

// watch takes a look at intervals, and kills the command if a look names a limit.
func (r *run) watch(interval, restFactor time.Duration, look func() string) {
	for rest := interval; ; {
		select {
		case <-r.reaped:
			return
		case <-time.After(rest):
		}
		start := time.Now()
		if limit := look(); limit != "" {
			r.mu.Lock()
			if r.limitHit == "" {
				r.limitHit = limit
			}
			r.mu.Unlock()
			r.signal(unix.SIGKILL)
			return
		}
		collectGarbage()
		rest = min(max(interval, restFactor*time.Since(start)), 10*interval)
	}
}

// lastLook finds a limit that was reached too late for a watcher to see it.
func (r *run) lastLook() string {
	if r.memoryInFiles() >= r.Limits.Memory {
		return LimitMemory
	}
	return r.diskLimit(nil)
}

func (r *run) processLimit() string {
	if r.Namespaces && len(listNumbers("/proc"))-1 > r.Limits.Processes { // quicker, when processes crowd the warden out
		return LimitProcesses
	}
	processes := descendants()
	threads := 0
	for _, p := range processes {
		threads += p.threads
	}
	switch {
	case len(processes) > r.Limits.Processes || threads > r.Limits.Processes*threadsPerProcess:
		return LimitProcesses
	case r.exceedsMemory(processes):
		return LimitMemory
	}
	return ""
}

// exceedsMemory counts the memory that no file on disk backs, and each shared page once. That figure is slow to get,
// so it is asked for only if a quick one, which is never lower, is over the limit.
func (r *run) exceedsMemory(processes []process) bool {
	room := r.Limits.Memory - r.memoryInFiles()
	var quick, exact int64
	held := make([]int64, len(processes))
	for i, p := range processes {
		held[i] = heldMemory(p)
		quick += held[i]
	}
	if quick < room {
		return false
	}
	for i, p := range processes {
		if share, found := sumKilobytes(procPath(p.pid, "smaps_rollup"), "Pss_Anon", "Pss_Shmem", "SwapPss"); found {
			held[i] = share
		}
		exact += held[i]
	}
	return exact >= room
}

// heldMemory asks each thread in turn, since one that has ended no longer tells, and the first may end first.
func heldMemory(p process) int64 {
	names := []string{"RssAnon", "RssShmem", "VmSwap"}
	held, found := sumKilobytes(procPath(p.pid, "status"), names...)
	if !found && p.threads > 1 {
		for _, thread := range listNumbers(procPath(p.pid, "task")) {
			if held, found = sumKilobytes(procPath(thread, "status"), names...); found {
				break
			}
		}
	}
	return held
}

// memoryInFiles adds up the memory that stays in use whether or not a process maps it.
func (r *run) memoryInFiles() int64 {
	total := r.unnamedMemory.Load() + segmentBytes(r.cell.segments)
	for _, fd := range r.cell.memoryFolders {
		var usage unix.Statfs_t
		if unix.Fstatfs(fd, &usage) == nil {
			total += int64(usage.Blocks-usage.Bfree) * int64(usage.Bsize) //nolint:unconvert // its type depends on the processor
		}
	}
	return total
}

// segmentBytes adds up the last two columns of /proc/sysvipc/shm, which are the bytes in memory and in swap.
func segmentBytes(table int) (total int64) {
	var text []byte
	for piece := make([]byte, 4096); ; {
		n, _ := unix.Pread(table, piece, int64(len(text)))
		if n <= 0 {
			break
		}
		text = append(text, piece[:n]...)
	}
	for line := range strings.Lines(string(text)) {
		columns := strings.Fields(line)
		for _, column := range columns[max(0, len(columns)-2):] {
			bytes, _ := strconv.ParseInt(column, 10, 64) // the heading gives 0
			total += bytes
		}
	}
	return total
}
