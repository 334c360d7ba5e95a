package warden

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// go-landlock confines every thread of a process and needs cgo, so Landlock's three calls are made directly.

const (
	mayRead = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	// mayUse is for devices and terminals.
	mayUse   = mayRead | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	mayWrite = ^uint64(unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK)
	// ofFiles are the rights that can be given on something other than a folder.
	ofFiles = mayUse&^unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX

	// firstOpenPort is the lowest that a command without network, but on Forge's own, may connect to.
	firstOpenPort = 1024
	ruleNetPort   = 2 // LANDLOCK_RULE_NET_PORT
)

// KernelABI returns the version of Landlock that the kernel has, or 0.
func KernelABI() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

func newRuleset(attributes unix.LandlockRulesetAttr) (int, error) {
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	return int(fd), asError(errno)
}

func addRule[Rule any](ruleset int, kind uintptr, rule *Rule) error {
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(ruleset), kind, uintptr(unsafe.Pointer(rule)), 0, 0, 0)
	return asError(errno)
}

func enforce(ruleset int) error {
	_, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0)
	return asError(errno)
}

func asError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// fileRights returns the rights over files that a version of Landlock knows.
func fileRights(abi int) uint64 {
	rights := uint64(unix.LANDLOCK_ACCESS_FS_REFER - 1)
	for since, right := range map[int]uint64{
		ABIRename: unix.LANDLOCK_ACCESS_FS_REFER, ABITruncate: unix.LANDLOCK_ACCESS_FS_TRUNCATE,
		ABIDevices: unix.LANDLOCK_ACCESS_FS_IOCTL_DEV, ABIUnixSockets: unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX,
	} {
		if abi >= since {
			rights |= right
		}
	}
	return rights
}

// restrict applies Landlock to the calling thread.
func (c *cell) restrict(launch Launch) error {
	if c.ABI == 0 {
		return nil
	}
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: fileRights(c.ABI)}
	if c.ABI >= ABIScopes {
		attributes.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	ruleset, err := newRuleset(attributes)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	grants := map[uint64][]string{
		mayRead: slices.Concat(c.System.Read, launch.View.Read, []string{"/proc"}), mayUse: devices, mayWrite: launch.View.Write,
	}
	if c.Namespaces { // only what may be read is mounted
		grants = map[uint64][]string{mayRead: {"/"}, mayUse: {"/dev"}, mayWrite: slices.Concat(launch.View.Write, memoryFolderPaths)}
	}
	for rights, paths := range grants {
		for _, path := range paths {
			if err := allow(ruleset, path, rights&attributes.Handled_access_fs); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	if err := enforce(ruleset); err != nil {
		return err
	}
	return c.restrictPorts(launch) // last, because each layer copies those before it
}

func allow(ruleset int, path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOENT) {
		return nil // it was removed after the view was made
	} else if err != nil {
		return err
	}
	defer unix.Close(fd)
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return err
	}
	if info.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= ofFiles
	}
	return addRule(ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, &unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)})
}

// portRules holds rulesets, by the ports that they close. Landlock can only allow, so each lists every other port.
type portRules map[string]int

// restrictPorts closes TCP ports to a command that shares Forge's network.
func (c *cell) restrictPorts(launch Launch) error {
	if c.ABI < ABIPorts || c.network >= 0 || launch.Network && len(launch.ClosedPorts) == 0 {
		return nil
	}
	first := firstOpenPort
	if launch.Network {
		first = 0
	}
	key := fmt.Sprint(first, launch.ClosedPorts)
	if _, made := c.ports[key]; !made {
		ruleset, err := allowPorts(first, launch.ClosedPorts)
		if err != nil {
			return err
		}
		c.ports[key] = ruleset
	}
	return enforce(c.ports[key])
}

func allowPorts(first int, closed []int) (int, error) {
	// Any ruleset forbids moving files between folders, unless it says otherwise.
	ruleset, err := newRuleset(unix.LandlockRulesetAttr{
		Handled_access_net: unix.LANDLOCK_ACCESS_NET_CONNECT_TCP, Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER,
	})
	if err != nil {
		return -1, err
	}
	err = allow(ruleset, "/", unix.LANDLOCK_ACCESS_FS_REFER)
	for port := first; port <= math.MaxUint16 && err == nil; port++ {
		if !slices.Contains(closed, port) {
			err = addRule(ruleset, ruleNetPort, &struct{ rights, port uint64 }{unix.LANDLOCK_ACCESS_NET_CONNECT_TCP, uint64(port)})
		}
	}
	if err != nil {
		unix.Close(ruleset)
	}
	return ruleset, err
}
