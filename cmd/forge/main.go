// Forge turns a goal in plain words into a project, and the proof that it works.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"forge/internal/task"
)

// Exit codes besides 0. `forge exec` gives its command's own.
const (
	exitCouldNotRun = 1
	exitDidNotPass  = 2
)

// exitCode ends the program with no further word: the command has said all there is.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// console is where a command's words go: results to out, progress to log.
type console struct {
	out, log io.Writer
	json     bool
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A reader that leaves early, such as `head`, must not kill Forge before it has ended its commands.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	c := &console{out: os.Stdout, log: os.Stderr}
	root := &cobra.Command{
		Use: "forge", Short: "Turn a goal into a project, and the proof that it works",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print the result as JSON")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		c.json = slices.Contains(os.Args, "--json") // parsing may have stopped before it
		return usageError(cmd, err.Error())
	})
	root.AddCommand(buildCommand(c), serveCommand(c), mcpCommand(c), execCommand(c), verifyCommand(c), repairCommand(c), refactorCommand(c),
		agentCommand(c), tasksCommand(c), runsCommand(c), baselineCommand(c), hookCommand(c), vulndbCommand(c), warmCommand(c), backupCommand(c), restoreCommand(c),
		doctorCommand(c), versionCommand(c))

	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	} else if err != nil {
		c.fail(err)
		return exitCouldNotRun
	}
	return 0
}

// group returns a command that only holds others. Cobra's own would answer a misspelt one with help, and exit with 0.
func group(name, short string) *cobra.Command {
	return &cobra.Command{Use: name, Short: short, RunE: func(cmd *cobra.Command, _ []string) error {
		return usageError(cmd, "give one of its commands")
	}}
}

func usageError(cmd *cobra.Command, fault string) error {
	return task.Errorf(task.InvalidRequest, "%s; see '%s --help'", fault, cmd.CommandPath())
}
