package verify

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/verify/internal/probe"
)

const (
	serviceLifetime = 5 * time.Minute
	// portAttempts allows for another process taking the port between its choice and the service's start.
	portAttempts = 3
)

var smokeCheck = check{name: task.Smoke, run: func(ctx context.Context, r *Run) (got result, err error) {
	commands, err := toolchain.ReadCommands(r.project.folder)
	if err != nil {
		return got, err
	}
	if commands.Run == "" {
		return result{}, task.Errorf(task.ToolMissing, "nothing says how to start the project: set commands.run in %s", toolchain.ConfigFile)
	}
	dependencies, err := r.battery.Python.Dependencies()
	if err != nil {
		return got, err
	}
	folder, err := r.copyFor(task.Smoke)
	if err != nil {
		return got, err
	}
	command := sandbox.Command{Args: []string{"sh", "-c", commands.Run}, Dir: string(folder), Timeout: serviceLifetime}
	if err := dependencies.Enter(&command, folder); err != nil {
		return got, err
	}
	for attempt := 1; ; attempt++ {
		seen, ended, err := probeService(ctx, r.battery.Sandbox, command)
		if err != nil {
			return got, err
		}
		if attempt == portAttempts || !strings.Contains(strings.ToLower(ended.Stderr), "address already in use") {
			return smokeResult(commands.Run, seen, ended), nil
		}
	}
}}

// probeService starts the service, calls it and stops it.
func probeService(ctx context.Context, box *sandbox.Sandbox, command sandbox.Command) (probe.Result, sandbox.Result, error) {
	port, err := freePort()
	if err != nil {
		return probe.Result{}, sandbox.Result{}, err
	}
	command.Env = []string{"PYTHONPATH=", "PORT=" + strconv.Itoa(port), "DATABASE_PATH=" + filepath.Join(command.Dir, "smoke.db")}
	service, err := box.Start(ctx, command)
	if err != nil {
		return probe.Result{}, sandbox.Result{}, err
	}
	seen := probe.Service(ctx, probe.Target{
		Dial:   func(ctx context.Context) (net.Conn, error) { return service.Dial(ctx, port) },
		Exited: service.Done(),
	})
	return seen, service.Stop(), context.Cause(ctx)
}

func smokeResult(line string, seen probe.Result, ended sandbox.Result) (got result) {
	got.Commands = []task.CommandRun{{Command: line}}
	if seen.Exited {
		// Otherwise the code tells only of the signal that Forge stopped it with.
		got.Commands[0].ExitCode = ended.ExitCode
	}
	for _, failure := range seen.Failures {
		got.Findings = append(got.Findings, fault(failure.Rule, toolchain.ConfigFile, 1, failure.Message))
	}
	if ended.LimitHit != "" {
		got.Findings = append(got.Findings, fault("limit", toolchain.ConfigFile, 1, "the service reached the sandbox's limit on "+ended.LimitHit))
	}
	if len(got.Findings) > 0 {
		got.Findings[0].Message += "\nThe service's log ends:\n" + toolchain.OutputTail(ended)
	}
	for _, route := range seen.Answered {
		got.evidence = append(got.evidence, task.RouteAnswered(route.Method, route.Path))
	}
	if len(seen.Refused) > 0 {
		got.notes = append(got.notes, "answered the probe's made-up input only with refusals: "+probe.Describe(seen.Refused))
	}
	got.summary = summarize(got.Findings, fmt.Sprintf("booted; %s to %s, no 5xx",
		plural(seen.Calls, "call"), plural(len(seen.Answered)+len(seen.Refused), "operation")))
	return got
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
