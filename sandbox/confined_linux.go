package sandbox

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"forge/internal/task"
	"forge/sandbox/internal/warden"
)

// connectTime bounds a connection to a command's loopback, which waits only if the server's backlog is full.
const connectTime = 5 * time.Second

var errWardenGone = cannotConfine("its warden had ended")

func cannotConfine(cause string) error {
	return task.Errorf(task.Unavailable, "the sandbox could not be set up: %s", cause)
}

// confined is a command that a warden runs.
type confined struct {
	pool       *pool
	group      int
	ownNetwork bool
	sockets    chan []int // the files of each answer to a request for a socket

	mu sync.Mutex
	// warden is nil once the command has ended, since it may then run another.
	warden *warden.Warden
	// asked counts the requests for a socket that have no answer yet.
	asked int
}

func launchIn(p *pool, w *warden.Warden, order warden.Launch, stdio [3]*os.File) (child, error) {
	if w.Send(warden.Order{Launch: &order}, int(stdio[0].Fd()), int(stdio[1].Fd()), int(stdio[2].Fd())) != nil {
		w.Dismiss()
		return nil, errWardenGone
	}
	switch report, _, err := w.Receive(); {
	case err != nil: // the command may have begun, so it is not tried again
		w.Dismiss()
		return nil, cannotConfine("its warden ended during the launch")
	case report.NotRunnable:
		p.giveBack(w)
		return nil, cannotStart(order.Args[0], errors.New(report.Fault+"; it, or its interpreter, may lie outside what the sandbox shows"))
	case !report.Ready:
		w.Dismiss()
		return nil, cannotConfine(report.Fault)
	default:
		return &confined{pool: p, warden: w, group: report.Group, ownNetwork: p.setup.Namespaces && !order.Network, sockets: make(chan []int)}, nil
	}
}

func (c *confined) wait() warden.Ending {
	defer close(c.sockets)
	w := c.warden
	var ending *warden.Ending
	for finished := false; !finished; {
		report, files, err := w.Receive()
		c.mu.Lock()
		if report.Ended != nil || err != nil {
			ending, c.warden = report.Ended, nil
		} else {
			c.asked--
		}
		finished = c.warden == nil && c.asked == 0
		c.mu.Unlock()
		if err != nil {
			return c.lose(w)
		} else if report.Socket {
			c.sockets <- files
		}
	}
	c.pool.giveBack(w)
	return *ending
}

// lose cleans up after a warden that was killed. A PID namespace ends with it; else the command's group is all that is known.
func (c *confined) lose(w *warden.Warden) warden.Ending {
	if !c.pool.setup.Namespaces {
		_ = unix.Kill(-c.group, unix.SIGKILL) // it fails only if the group is gone
	}
	w.Dismiss()
	return warden.Ending{ExitCode: exitKilled}
}

// send reports whether the order reached the warden while the command was still its own.
func (c *confined) send(order warden.Order) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	sent := c.warden != nil && c.warden.Send(order) == nil
	if sent && order.Socket {
		c.asked++
	}
	return sent
}

func (c *confined) terminate() { c.send(warden.Order{Signal: unix.SIGTERM}) }
func (c *confined) kill()      { c.send(warden.Order{Signal: unix.SIGKILL}) }

func (c *confined) dial(ctx context.Context, port int) (net.Conn, error) {
	if !c.ownNetwork {
		return dialLoopback(ctx, port)
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	var files []int
	if c.send(warden.Order{Socket: true}) {
		files = <-c.sockets
	}
	if len(files) == 0 {
		return nil, errors.New("the command has ended")
	}
	socket := os.NewFile(uintptr(files[0]), "loopback")
	defer socket.Close()
	err := unix.SetsockoptTimeval(files[0], unix.SOL_SOCKET, unix.SO_SNDTIMEO, new(unix.NsecToTimeval(int64(connectTime))))
	for again := err == nil; again; again = errors.Is(err, unix.EINTR) {
		err = unix.Connect(files[0], &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port})
	}
	if err != nil && !errors.Is(err, unix.EISCONN) {
		return nil, os.NewSyscallError("connect", err)
	}
	return net.FileConn(socket)
}
