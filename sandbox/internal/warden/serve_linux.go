package warden

import (
	"errors"
	"fmt"
	"os"
	"os/signal"

	"golang.org/x/sys/unix"

	"forge/internal/scratch"
)

// server is the warden's own side.
type server struct {
	Setup
	line  *Line[Report, Order]
	ports portRules
	// spare is the cell for the next command without network, made while the last one runs.
	spare *cell
	// run is the latest command, or nil. Only the goroutine that takes orders uses this field.
	run *run
}

func serve() {
	s := &server{line: newLine[Report, Order](lineFD), ports: portRules{}}
	order, _, err := s.line.Receive()
	if err != nil || order.Setup == nil {
		return
	}
	s.Setup = *order.Setup
	if err := s.setUp(); err != nil {
		s.report(Report{Fault: err.Error()})
		return
	}
	s.report(Report{Ready: true})
	for {
		order, files, err := s.line.Receive()
		switch {
		case err != nil && s.run != nil:
			s.run.signal(unix.SIGKILL)
			<-s.run.done
			_ = scratch.Remove(s.run.Temp) // there is nobody left to tell
			return
		case err != nil:
			return
		case order.Launch != nil:
			s.launch(*order.Launch, files)
		case order.Socket:
			s.sendSocket()
		default:
			s.run.signal(order.Signal)
		}
	}
}

// report tells Forge. If Forge is gone, the next Receive says so.
func (s *server) report(report Report, files ...int) { _ = s.line.Send(report, files...) }

func (s *server) setUp() (err error) {
	// Whatever Forge inherited must not reach a command.
	if err := unix.CloseRange(lineFD, ^uint(0), unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return fmt.Errorf("close inherited files: %w", err)
	}
	// A command may be able to signal its namespace's first process. Ignoring these would pass on to commands; catching does not.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGILL, unix.SIGTRAP, unix.SIGABRT,
		unix.SIGBUS, unix.SIGFPE, unix.SIGSEGV, unix.SIGTERM, unix.SIGSYS, unix.SIGSTKFLT)
	_ = os.WriteFile("/proc/self/comm", []byte(programName), 0) // only for those who list processes
	err = errors.Join(
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
		unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
		lowerLimit(unix.RLIMIT_CORE, 0),
		lowerLimit(unix.RLIMIT_FSIZE, uint64(s.Limits.FileSize)),
	)
	if err != nil {
		return fmt.Errorf("set the warden's limits: %w", err)
	}
	if s.Namespaces {
		if err := buildRoot(s.System); err != nil {
			return err
		}
	}
	s.spare = s.newCell(false)
	return nil
}

// lowerLimit sets a limit that commands inherit and cannot raise.
func lowerLimit(resource int, most uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: min(most, limit.Max), Max: min(most, limit.Max)})
}

func (s *server) launch(launch Launch, stdio []int) {
	if s.run != nil {
		<-s.run.done
	}
	c := s.spare
	if launch.Network {
		c = s.newCell(true)
	}
	r := newRun(s, launch, c)
	s.run = r
	err := c.start(r, stdio)
	closeAll(stdio)
	if err != nil {
		r.finish()
		s.report(Report{Fault: err.Error(), NotRunnable: errors.As(err, new(notRunnable))})
	} else {
		s.report(Report{Ready: true, Group: r.leader})
		go r.supervise()
	}
	if !launch.Network {
		s.spare = s.newCell(false)
	}
}

func (s *server) sendSocket() {
	if fd, err := s.run.cell.socket(); err != nil {
		s.report(Report{Socket: true, Fault: err.Error()})
	} else {
		s.report(Report{Socket: true}, fd)
		unix.Close(fd)
	}
}
