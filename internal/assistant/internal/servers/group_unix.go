//go:build unix

package servers

import (
	"os/exec"
	"syscall"
)

// setApart keeps the terminal, and so the Ctrl-C that ends one request, from a server.
func setApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func endGroup(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // it fails once the group is gone
