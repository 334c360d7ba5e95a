package sandbox

import (
	"context"
	"net"
	"os/exec"
	"strconv"
)

// group is a command in a process group of its own, on Forge's own network.
type group struct{ cmd *exec.Cmd }

func startGroup(spec launch) (child, error) {
	cmd := &exec.Cmd{
		Path: spec.program, Args: spec.Args, Dir: spec.Dir, Env: spec.env, SysProcAttr: groupAttributes(),
		Stdin: spec.stdio[0], Stdout: spec.stdio[1], Stderr: spec.stdio[2],
	}
	if err := cmd.Start(); err != nil {
		return nil, cannotStart(spec.Args[0], err)
	}
	return group{cmd}, nil
}

func (g group) dial(ctx context.Context, port int) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}
