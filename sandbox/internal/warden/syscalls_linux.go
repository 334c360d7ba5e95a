package warden

import "golang.org/x/sys/unix"

// This file says which system calls a command may not make. All others are allowed.

const (
	refuse = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	// missing makes libraries fall back on an older call, whose arguments a filter can read.
	missing    = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
	noSuchKind = unix.SECCOMP_RET_ERRNO | uint32(unix.EAFNOSUPPORT)
	askWarden  = unix.SECCOMP_RET_USER_NOTIF

	newNamespace = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC |
		unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	socketTypeMask = 0xf
	fioSetOwn      = 0x8901
)

// syscallRules returns the rules for one command, on its cell's thread. The first that matches decides.
func syscallRules(setup Setup, network bool) []rule {
	rules := append(each(refuse,
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD, unix.SYS_PROCESS_MADVISE,
		unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_CHROOT, unix.SYS_PIVOT_ROOT, unix.SYS_MOUNT, unix.SYS_UMOUNT2,
		unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT, unix.SYS_FSOPEN, unix.SYS_FSPICK, unix.SYS_MOUNT_SETATTR, unix.SYS_OPEN_BY_HANDLE_AT,
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD,
		unix.SYS_SYSLOG, unix.SYS_FANOTIFY_INIT, unix.SYS_IOPRIO_SET,
	), each(missing, unix.SYS_CLONE3, unix.SYS_OPENAT2, unix.SYS_IO_URING_SETUP)...)
	rules = append(rules,
		when(refuse, unix.SYS_CLONE, hasAny(0, newNamespace)),
		when(refuse, unix.SYS_IOCTL, is(1, unix.TIOCSTI)),
		when(refuse, unix.SYS_PRLIMIT64, isNot(0, 0)),
		when(noSuchKind, unix.SYS_SOCKET, isNot(0, unix.AF_UNIX), isNot(0, unix.AF_INET), isNot(0, unix.AF_INET6), isNot(0, unix.AF_NETLINK)),
		when(noSuchKind, unix.SYS_SOCKET, is(0, unix.AF_NETLINK), isNot(2, unix.NETLINK_ROUTE)),
		// It would fill a disk between two looks at it. Libraries write the blocks instead.
		when(unix.SECCOMP_RET_ERRNO|uint32(unix.EOPNOTSUPP), unix.SYS_FALLOCATE),
	)
	// A set-user-ID file would lend Forge's user to anyone who runs it outside.
	for call, mode := range modeArguments {
		rules = append(rules, when(refuse, call, hasAny(mode, unix.S_ISUID)))
	}
	for call, flags := range openArguments {
		rules = append(rules, when(refuse, call, hasAny(flags, unix.O_CREAT|unix.O_TMPFILE&^unix.O_DIRECTORY), hasAny(flags+1, unix.S_ISUID)))
	}
	if network || !setup.Namespaces {
		rules = append(rules, sharedNetworkRules(network)...)
	}
	if !setup.Namespaces {
		rules = append(rules, sharedHostRules(setup.ABI)...)
	}
	return rules
}

// sharedNetworkRules close the ways around Landlock's port rules and, without network, everything but TCP.
func sharedNetworkRules(network bool) []rule {
	rules := []rule{
		when(refuse, unix.SYS_SENDTO, hasAny(3, unix.MSG_FASTOPEN)),
		when(refuse, unix.SYS_SENDMSG, hasAny(2, unix.MSG_FASTOPEN)),
		when(refuse, unix.SYS_SENDMMSG, hasAny(3, unix.MSG_FASTOPEN)),
	}
	for _, family := range []uint32{unix.AF_INET, unix.AF_INET6} {
		rules = append(rules, when(unix.SECCOMP_RET_ERRNO|uint32(unix.EPROTONOSUPPORT), unix.SYS_SOCKET,
			is(0, family), isNot(2, 0), isNot(2, unix.IPPROTO_TCP), isNot(2, unix.IPPROTO_UDP)))
		if !network {
			rules = append(rules, when(refuse, unix.SYS_SOCKET, is(0, family), test{1, socketTypeMask, unix.SOCK_STREAM, false}))
		}
	}
	return rules
}

// sharedHostRules stand in for namespaces, and for what an older Landlock lacks.
func sharedHostRules(abi int) []rule {
	rules := each(refuse,
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
		unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
	)
	rules = append(rules, each(askWarden, unix.SYS_SETSID, unix.SYS_SETPGID)...)
	for _, call := range []uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO} {
		if abi < ABIScopes {
			rules = append(rules, when(askWarden, call))
		} else { // Landlock counts the cell's thread, for the moment that it lives on, as one of the command's
			rules = append(rules, when(askWarden, call, is(0, uint32(unix.Getpid()))), when(askWarden, call, is(0, uint32(unix.Gettid()))))
		}
	}
	for _, call := range []uint32{unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR} {
		rules = append(rules, when(askWarden, call, isNot(0, 0)))
	}
	rules = append(rules,
		when(missing, unix.SYS_PIDFD_SEND_SIGNAL),
		when(refuse, unix.SYS_SETPRIORITY, isNot(0, unix.PRIO_PROCESS)),
		when(askWarden, unix.SYS_SETPRIORITY, isNot(1, 0)),
		// A file's owner gets its signals.
		when(refuse, unix.SYS_FCNTL, is(1, unix.F_SETOWN)), when(refuse, unix.SYS_FCNTL, is(1, unix.F_SETOWN_EX)),
		when(refuse, unix.SYS_IOCTL, is(1, fioSetOwn)), when(refuse, unix.SYS_IOCTL, is(1, unix.SIOCSPGRP)),
	)
	if abi < ABITruncate { // a file can then be cut only through a descriptor that may write it
		rules = append(rules, when(refuse, unix.SYS_TRUNCATE))
		for call, flags := range openArguments {
			rules = append(rules, when(refuse, call, hasAny(flags, unix.O_TRUNC),
				test{flags, unix.O_ACCMODE, unix.O_WRONLY, false}, test{flags, unix.O_ACCMODE, unix.O_RDWR, false}))
		}
	}
	return rules
}
