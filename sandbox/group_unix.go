//go:build unix

package sandbox

import (
	"os/exec"
	"syscall"

	"forge/sandbox/internal/warden"
)

// group is a command in a session, and so a process group, of its own, with no terminal.
type group struct{ cmd *exec.Cmd }

func (g *group) start() error {
	g.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return g.cmd.Start()
}

func (g *group) wait() warden.Ending {
	_ = g.cmd.Wait() // the state below tells how it ended
	g.kill()
	return warden.Ending{ExitCode: warden.ExitCode(g.cmd.ProcessState.Sys().(syscall.WaitStatus))}
}

// These fail only once the group is gone.
func (g *group) terminate() { _ = syscall.Kill(-g.cmd.Process.Pid, syscall.SIGTERM) }
func (g *group) kill()      { _ = syscall.Kill(-g.cmd.Process.Pid, syscall.SIGKILL) }
