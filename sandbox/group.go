package sandbox

import (
	"context"
	"net"
	"os/exec"
	"strconv"
)

// groups is the process tier: each command is in a group of its own, and shares all else with Forge.
type groups struct{}

func (groups) start(spec launch) (child, error) {
	g := &group{cmd: &exec.Cmd{
		Path: spec.program, Args: spec.Args, Dir: spec.Dir, Env: spec.env,
		Stdin: spec.stdio[0], Stdout: spec.stdio[1], Stderr: spec.stdio[2],
	}}
	if err := g.start(); err != nil {
		return nil, cannotStart(spec.Args[0], err)
	}
	return g, nil
}

func (groups) close() {}

func (*group) dial(ctx context.Context, port int) (net.Conn, error) { return dialLoopback(ctx, port) }

func dialLoopback(ctx context.Context, port int) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}
