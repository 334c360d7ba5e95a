package sandbox

import (
	"errors"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"forge/sandbox/internal/warden"
)

// group is a command in a process group and a job object of its own. Closing the job, as Forge's own end does too,
// ends all that is in it.
type group struct {
	cmd      *exec.Cmd
	closeJob func() error
}

func (g *group) start() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	g.closeJob = sync.OnceValue(func() error { return windows.CloseHandle(job) })
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		g.cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
		err = g.cmd.Start()
	}
	if err != nil {
		return errors.Join(err, g.closeJob())
	}
	var joining error
	err = g.cmd.Process.WithHandle(func(process uintptr) { joining = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	if err = errors.Join(err, joining); err != nil {
		return errors.Join(err, g.cmd.Process.Kill(), g.cmd.Wait(), g.closeJob())
	}
	return nil
}

func (g *group) wait() warden.Ending {
	_ = g.cmd.Wait() // the state below tells how it ended
	g.kill()
	return warden.Ending{ExitCode: g.cmd.ProcessState.ExitCode()}
}

// terminate fails where Forge has no console; kill then follows.
func (g *group) terminate() {
	_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(g.cmd.Process.Pid))
}

func (g *group) kill() { _ = g.closeJob() }
