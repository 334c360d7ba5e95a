package warden

import (
	"errors"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// run is a command, from its launch until its last process is reaped.
type run struct {
	*server
	Launch
	cell    *cell
	leader  int
	started unix.Timespec
	// stopping is set by SIGTERM, after which the leader's children have until SIGKILL to end too.
	stopping, killing atomic.Bool
	// reaped is closed when no process is left, and done when the warden is free for the next command.
	reaped, done chan struct{}

	// unnamedMemory is the size of the memfd files that were open at the last look.
	unnamedMemory atomic.Int64

	mu       sync.Mutex
	limitHit string
}

func newRun(s *server, launch Launch, c *cell) *run {
	r := &run{server: s, Launch: launch, cell: c, reaped: make(chan struct{}), done: make(chan struct{})}
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &r.started) // the clock that stamps files; it cannot fail
	return r
}

func (r *run) supervise() {
	var watchers sync.WaitGroup
	watchers.Go(func() { r.watch(processInterval, processRest, r.processLimit) })
	watchers.Go(func() { r.watch(diskInterval, diskRest, func() string { return r.diskLimit(descendants()) }) })
	ending := Ending{ExitCode: r.reap()}
	close(r.reaped)
	watchers.Wait()
	if ending.LimitHit = r.limitHit; ending.LimitHit == "" {
		ending.LimitHit = r.lastLook()
	}
	r.report(Report{Ended: &ending})
	r.finish()
}

// finish frees the warden for the next command.
func (r *run) finish() {
	r.cell.release()
	collectGarbage()
	close(r.done)
}

// reap waits for the leader, ends all that it left, and returns its exit code.
func (r *run) reap() (code int) {
	leaderEnded := false
	for options := 0; ; {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, options|unix.WALL, nil)
		options = 0
		switch {
		case errors.Is(err, unix.ECHILD):
			return code
		case pid == r.leader:
			code, leaderEnded = ExitCode(status), true
		case pid == 0:
			r.signal(unix.SIGKILL)
			continue
		}
		if r.killing.Load() || leaderEnded && !r.stopping.Load() {
			options = unix.WNOHANG // whatever still lives is killed, again if need be
		}
	}
}

// signal sends SIGTERM or SIGKILL to all the command's processes.
func (r *run) signal(signal syscall.Signal) {
	if r.stopping.Store(true); signal == unix.SIGKILL {
		r.killing.Store(true)
	}
	// These fail only for processes that are gone.
	if r.Namespaces {
		_ = unix.Kill(-1, signal)
		return
	}
	// A signal to a group also reaches a child that is being forked.
	signalled := map[int]bool{}
	for _, p := range descendants() {
		if !signalled[p.group] {
			signalled[p.group] = true
			_ = unix.Kill(-p.group, signal)
		}
	}
}
