package warden

import (
	"errors"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Without a PID namespace, a command can name any process. So each call that acts on one waits for the warden's leave.
// The process is named in a register, which the command cannot change meanwhile.

// question and answer are the kernel's struct seccomp_notif and struct seccomp_notif_resp.
type question struct {
	id        uint64
	_, _      uint32
	call, _   uint32
	_         uint64
	arguments [6]uint64
}

type answer struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// mediate answers a command's questions until all its processes are gone.
func (r *run) mediate(listener int) {
	defer unix.Close(listener)
	for {
		waiting := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(waiting, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if waiting[0].Revents&unix.POLLIN == 0 {
			return
		}
		// Either call fails if the asker was ended or interrupted meanwhile.
		var q question
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&q))); errno != 0 {
			continue
		}
		a := answer{id: q.id, errno: -int32(r.judge(q))}
		if a.errno == 0 {
			a.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&a)))
	}
}

// judge returns 0 for a call that may go ahead, or else its error.
func (r *run) judge(q question) unix.Errno {
	target := int(int32(q.arguments[0]))
	switch q.call {
	case unix.SYS_SETSID, unix.SYS_SETPGID:
		if r.killing.Load() { // no process may flee the groups that are being killed
			return unix.EPERM
		}
		return 0
	case unix.SYS_SETPRIORITY:
		target = int(int32(q.arguments[1]))
	case unix.SYS_KILL:
		// A group lies within one session, and a command's sessions hold only its own processes.
		if target == 0 || target < -1 && slices.ContainsFunc(descendants(), func(p process) bool { return p.group == -target }) {
			return 0
		}
	}
	switch {
	case target > 0 && isDescendant(target):
		return 0
	case errors.Is(unix.Kill(target, 0), unix.ESRCH):
		return unix.ESRCH
	}
	return unix.EPERM
}
