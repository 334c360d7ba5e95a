package warden

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// cell is one command's confinement: a thread that takes it on and then forks, and the namespaces that the thread made.
type cell struct {
	*server
	work   chan func() error
	result chan error

	mu sync.Mutex
	// held keeps the namespaces alive, so that no command's exit waits for the kernel to take them apart.
	held []int
	// network is the command's network namespace, or -1 if it has none of its own.
	network int
	// memoryFolders are the roots of the file systems in memory that it may write.
	memoryFolders []int
	// segments is the table of its System V shared memory, or -1.
	segments    int
	mountPoints mountPoints
}

// notRunnable is the failure of a program's own exec.
type notRunnable struct{ error }

// onOwnThread runs a function on a thread that ends with it, and so may be changed for good. Go starts no thread from a
// locked one, so the changes stay there.
func onOwnThread(function func()) {
	go func() {
		runtime.LockOSThread()
		function()
	}()
}

// newCell begins at once with what does not depend on the command, which is most of a launch's cost.
func (s *server) newCell(hostNetwork bool) *cell {
	c := &cell{server: s, work: make(chan func() error, 1), result: make(chan error, 1), network: -1, segments: -1}
	onOwnThread(func() {
		var err error
		if s.Namespaces {
			err = c.unshare(hostNetwork)
		}
		if work := <-c.work; err == nil {
			err = work()
		}
		c.result <- err
	})
	return c
}

func (c *cell) unshare(hostNetwork bool) error {
	flags, kinds := unix.CLONE_FS|unix.CLONE_NEWNS|unix.CLONE_NEWIPC|unix.CLONE_NEWUTS, []string{"mnt", "ipc"}
	if !hostNetwork {
		flags, kinds = flags|unix.CLONE_NEWNET, append(kinds, "net")
	}
	if err := unix.Unshare(flags); err != nil {
		return fmt.Errorf("make namespaces: %w", err)
	}
	for _, kind := range kinds {
		fd, err := unix.Open("/proc/thread-self/ns/"+kind, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return fmt.Errorf("hold the %s namespace: %w", kind, err)
		}
		c.held = append(c.held, fd)
	}
	if !hostNetwork {
		c.network = c.held[len(c.held)-1]
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("set up loopback: %w", err)
		}
	}
	// The file shows the namespace that it was opened in. A kernel without it has no such memory.
	if fd, err := unix.Open("/proc/sysvipc/shm", unix.O_RDONLY|unix.O_CLOEXEC, 0); err == nil {
		c.segments, c.held = fd, append(c.held, fd)
	}
	return c.mountMemoryFolders()
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}

// start confines the cell's thread, and forks the command from it.
func (c *cell) start(r *run, stdio []int) error {
	c.work <- func() error {
		if err := c.confine(r); err != nil {
			return err
		}
		files := make([]uintptr, len(stdio))
		for i, fd := range stdio {
			files[i] = uintptr(fd)
		}
		var err error
		r.leader, err = syscall.ForkExec(r.Program, r.Args, &syscall.ProcAttr{
			Dir: r.Dir, Env: r.Env, Files: files, Sys: &syscall.SysProcAttr{Setsid: true},
		})
		if err != nil {
			return notRunnable{err}
		}
		return nil
	}
	return <-c.result
}

func (c *cell) confine(r *run) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("set no_new_privs: %w", err)
	}
	if c.Namespaces {
		if err := c.enterRoot(r.View); err != nil {
			return err
		}
	}
	if err := c.restrict(r.Launch); err != nil {
		return fmt.Errorf("apply Landlock: %w", err)
	}
	// Under no_new_privs an exec gives back no capability, not even to root.
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &new([2]unix.CapUserData)[0]); err != nil {
		return fmt.Errorf("drop capabilities: %w", err)
	}
	listener, err := installFilter(syscallRules(c.Setup, r.Network), !c.Namespaces)
	if err != nil {
		return fmt.Errorf("apply seccomp: %w", err)
	}
	if !c.Namespaces {
		go r.mediate(listener)
	}
	return nil
}

// socket makes a TCP socket in the cell's network namespace.
func (c *cell) socket() (fd int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.network < 0 {
		return -1, errors.New("the command has ended")
	}
	made := make(chan struct{})
	onOwnThread(func() {
		if err = unix.Setns(c.network, unix.CLONE_NEWNET); err == nil {
			fd, err = unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		}
		close(made)
	})
	<-made
	return fd, err
}

// release gives up what the cell holds, once its command's processes are gone.
func (c *cell) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.mountPoints.remove()
	// Closing the last hold on a namespace takes a while, which the next command need not wait for.
	go closeAll(append(c.memoryFolders, c.held...))
	c.network, c.held, c.memoryFolders = -1, nil, nil
}
