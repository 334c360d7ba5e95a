package warden

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

var (
	// openArguments maps each call that opens a file to the place of its flags, which its mode follows.
	openArguments = map[uint32]int{unix.SYS_OPEN: 1, unix.SYS_OPENAT: 2}
	// modeArguments maps each other call that gives a file its mode to the place of that.
	modeArguments = map[uint32]int{
		unix.SYS_FCHMOD: 1, unix.SYS_FCHMODAT: 2, unix.SYS_FCHMODAT2: 2, unix.SYS_MKNODAT: 2,
		unix.SYS_CHMOD: 1, unix.SYS_CREAT: 1, unix.SYS_MKNOD: 1,
	}
)
