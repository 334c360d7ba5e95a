package verify

import (
	"context"
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/verify/internal/probe"
	"forge/workspaces"
)

// portAttempts allows for another process taking the port between its choice and the service's start.
const portAttempts = 3

var (
	usualPorts = []int{3000, 5000, 8000, 8080}
	loggedPort = regexp.MustCompile(`(?i)(?::|\bport\W*|\bon )(\d{4,5})\b`)
)

// entries returns the ways to start the project in a copy.
func (r *Run) entries(work workspaces.Folder) ([]toolchain.Entry, toolchain.Outcome, error) {
	entries, outcome, err := r.project().Entries(work)
	for i := range entries {
		if kind := r.options.Verify.Kind; kind != "" && entries[i].Kind != toolchain.Library {
			entries[i].Kind = kind
		}
	}
	return entries, outcome, err
}

// withService starts a service, lends it to use, and stops it.
func (r *Run) withService(ctx context.Context, entry toolchain.Entry, use func(probe.Target)) (ended sandbox.Result, _ error) {
	for range portAttempts {
		port, err := freePort()
		if err != nil {
			return ended, err
		}
		command := entry.Command
		command.Env = slices.Concat(command.Env, []string{"PORT=" + strconv.Itoa(port), "DATABASE_PATH=" + filepath.Join(command.Dir, "smoke.db")})
		service, err := r.battery.Sandbox.Start(ctx, command)
		if err != nil {
			return ended, err
		}
		use(probe.Target{Dial: r.dialer(service, port), Exited: service.Done(), MustDescribeItself: r.options.IsNew})
		if ended = service.Stop(); !strings.Contains(strings.ToLower(ended.Stderr), "address already in use") {
			break
		}
	}
	return ended, context.Cause(ctx)
}

// dialer connects to $PORT. Where the service has a loopback of its own, whatever listens there is the service, so one
// that ignores $PORT is looked for on the ports that it logs, and on the usual ones.
func (r *Run) dialer(service *sandbox.Process, port int) func(context.Context) (net.Conn, error) {
	return func(ctx context.Context) (net.Conn, error) {
		conn, err := service.Dial(ctx, port)
		if err == nil || r.options.IsNew || r.battery.Sandbox.Status().Tier != sandbox.Namespaces {
			return conn, err
		}
		stdout, stderr, _ := service.Output()
		var others []int
		for _, match := range loggedPort.FindAllStringSubmatch(stdout+stderr, 4) {
			logged, _ := strconv.Atoi(match[1])
			others = append(others, logged)
		}
		for _, other := range append(others, usualPorts...) {
			if conn, err := service.Dial(ctx, other); err == nil {
				return conn, nil
			}
		}
		return nil, err
	}
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
