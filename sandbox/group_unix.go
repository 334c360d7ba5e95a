//go:build unix

package sandbox

import "syscall"

// groupAttributes gives the command a session, and so a process group, of its own and no terminal.
func groupAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (g group) wait() int {
	_ = g.cmd.Wait() // the state below tells how it ended
	g.kill()
	return exitCode(g.cmd.ProcessState.Sys().(syscall.WaitStatus))
}

// These fail only once the group is gone.
func (g group) terminate() { _ = syscall.Kill(-g.cmd.Process.Pid, syscall.SIGTERM) }
func (g group) kill()      { _ = syscall.Kill(-g.cmd.Process.Pid, syscall.SIGKILL) }

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
