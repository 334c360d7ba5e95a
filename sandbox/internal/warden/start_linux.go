package warden

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// programName, as the only argument, makes any program that imports this package a warden. It leaves out the word
	// "forge", so that killing Forge by name leaves the wardens to clean up.
	programName = "sandbox-warden"
	lineFD      = 3
)

// Leaving from here skips most other packages' initialisation.
func init() {
	if len(os.Args) == 1 && os.Args[0] == programName {
		serve()
		syscall.Exit(0)
	}
}

// Warden is a running warden, as Forge sees it.
type Warden struct {
	*Line[Order, Report]
	process *os.Process
}

// Start starts a warden, and waits until it is ready.
func Start(setup Setup) (*Warden, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	w, far := &Warden{Line: newLine[Order, Report](ends[0])}, os.NewFile(uintptr(ends[1]), "line")
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err == nil {
		w.process, err = os.StartProcess("/proc/self/exe", []string{programName}, &os.ProcAttr{
			Dir: "/", Files: []*os.File{null, null, null, far}, Sys: attributes(setup.Namespaces),
			Env: runtimeSettings,
		})
		null.Close()
	}
	far.Close()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the warden: %w", cmp.Or(errors.Unwrap(err), err)), w.Close())
	}
	var report Report
	if err = w.Send(Order{Setup: &setup}); err == nil {
		report, _, err = w.Receive()
	}
	if !report.Ready {
		w.Dismiss()
		return nil, errors.New(cmp.Or(report.Fault, fmt.Sprint("the warden did not answer: ", err)))
	}
	return w, nil
}

// attributes give the warden a session of its own, so that what ends Forge's process group leaves it to clean up.
func attributes(namespaces bool) *syscall.SysProcAttr {
	if !namespaces {
		return &syscall.SysProcAttr{Setsid: true}
	}
	same := func(id int) []syscall.SysProcIDMap {
		return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
	}
	return &syscall.SysProcAttr{
		Setsid: true, Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNS,
		UidMappings: same(os.Geteuid()), GidMappings: same(os.Getegid()),
		// These count only inside the new namespaces. Without them, the exec leaves an ordinary user with none.
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_DAC_OVERRIDE, unix.CAP_SYS_PTRACE},
	}
}

// Dismiss ends a warden that has no command, and waits for it.
func (w *Warden) Dismiss() {
	w.Close()
	_, _ = w.process.Wait() // how it ended no longer matters
}
