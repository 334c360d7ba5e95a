package servers

import (
	"os/exec"
	"syscall"
)

// setApart keeps the Ctrl-C that ends one request from a server.
func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func endGroup(cmd *exec.Cmd) { _ = cmd.Process.Kill() } // it fails once the process is gone
