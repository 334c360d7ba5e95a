// Package warden is the helper process that confines commands on Linux, and the way to talk to it.
//
// A warden is Forge's own binary, started again with no environment. It runs one command at a time and outlives it, so
// a launch costs no start of a Go program. Each command is forked from a thread that has given up, for good, all that
// the command must not have; the thread then ends. The warden is the first process of a PID namespace, or else a
// subreaper, so whatever a command spawns stays its descendant. It ends them all when the command ends, and when Forge
// hangs up.
package warden

import (
	"slices"
	"strings"
	"syscall"
)

// Order is a message to a warden. One of its fields is set.
type Order struct {
	// Setup comes first and once. It is answered by a Report with Ready or Fault.
	Setup *Setup
	// Launch comes with the three standard streams. It is answered by Ready, and later Ended; or else by Fault.
	Launch *Launch
	// Signal goes to all the command's processes.
	Signal syscall.Signal
	// Socket asks for a TCP socket on the command's network, which comes with a Report whose Socket is true.
	Socket bool
}

// Report is a message from a warden.
type Report struct {
	Ready bool
	Fault string
	// NotRunnable marks a Fault of the program, and not of the sandbox.
	NotRunnable bool
	// Group is the started command's process group, as the warden numbers it.
	Group  int
	Ended  *Ending
	Socket bool
}

// Setup is what holds for all of a warden's commands.
type Setup struct {
	// Namespaces says that the warden was started in user, PID and mount namespaces of its own.
	Namespaces bool
	// ABI is the version of Landlock to use, or 0 for none.
	ABI    int
	System View
	Limits Limits
}

// View is a part of the file system. Its paths are absolute, and hold no links.
type View struct {
	Read, Write []string
	// Links maps the links that lead to those paths to their targets.
	Links map[string]string
	// Hide lists folders inside Write that must seem empty. It needs namespaces.
	Hide []string
}

// Launch is a command.
type Launch struct {
	Program   string
	Args, Env []string
	Dir       string
	// Temp is the folder to remove if Forge is no longer there to do so.
	Temp    string
	View    View
	Network bool
	// ClosedPorts are TCP ports of Forge's network that the command may not connect to.
	ClosedPorts []int
}

// Ending is how a command ended. All its processes are gone.
type Ending struct {
	ExitCode int
	LimitHit string
}

// Limits bound one command with all its processes. Sizes are in bytes.
type Limits struct {
	Memory, FileSize, Workspace int64
	Processes                   int
}

// The names of the limits.
const (
	LimitMemory    = "memory"
	LimitProcesses = "processes"
	LimitFileSize  = "file_size"
	LimitWorkspace = "workspace_size"
)

// The versions of Landlock that brought what the sandbox uses.
const (
	ABIRename      = 2
	ABITruncate    = 3
	ABIPorts       = 4
	ABIDevices     = 5
	ABIScopes      = 6
	ABIUnixSockets = 9
)

// ExitCode gives a status as a shell would.
func ExitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// Within reports whether a clean path is one of the folders, or lies in one.
func Within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, found := strings.CutPrefix(path, folder)
		return found && (rest == "" || rest[0] == '/' || folder == "/")
	})
}
