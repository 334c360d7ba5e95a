package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/sandbox"
	"forge/workspaces"
)

func execCommand(c *console) *cobra.Command {
	var command sandbox.Command
	var timeout string
	cmd := &cobra.Command{
		Use: "exec [flags] -- COMMAND [ARGUMENT]...", Short: "Run one command in the sandbox", DisableFlagsInUseLine: true,
		Long:    "Run one command in the sandbox.\n\nExits with the command's own code, 124 if it ran out of time, and 1 if it could not be started.",
		Example: "  forge exec --dir library -- python -m pytest\n  forge exec --timeout 5s -- sh -c 'echo $HOME'",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return usageError(cmd, "give a command after --")
			}
			if command.Timeout, err = parseTimeout(timeout); err != nil {
				return err
			}
			command.Args = args
			return execute(cmd.Context(), c, command)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&command.Dir, "dir", ".", "the `folder` that the command works in, and may write")
	flags.StringVar(&timeout, "timeout", "60s", "how long it may run: a `duration` such as 90s or 5m, or seconds")
	flags.BoolVar(&command.Network, "network", false, "let it use the network")
	return cmd
}

func parseTimeout(text string) (time.Duration, error) {
	spelled := text
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		spelled += "s"
	}
	timeout, err := time.ParseDuration(spelled)
	if err != nil || timeout <= 0 || timeout > engine.MaxTimeout {
		return 0, task.Errorf(task.InvalidRequest, "--timeout %q must be a duration such as 90s, more than 0 and at most %.0fs", text, engine.MaxTimeout.Seconds())
	}
	return timeout, nil
}

func execute(ctx context.Context, c *console, command sandbox.Command) (err error) {
	if command.Dir, err = filepath.Abs(command.Dir); err != nil {
		return err
	}
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	c.warnIfFallenBack(p.sandbox)
	if program := filepath.Clean(command.Args[0]); filepath.IsAbs(program) && !strings.HasPrefix(program, command.Dir) {
		command.Read = []string{program} // the user named it; one in the folder could be a planted link
	}
	// A project that Forge has built finds its dependencies in the cache. Any other does without.
	leave, _ := p.battery.Tools.Enter(ctx, &command, toolchain.Entrance{Project: workspaces.Folder(command.Dir)})
	defer leave()
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		command.Stdin = os.Stdin
	}
	if !c.json {
		command.Stdout, command.Stderr = c.out, c.log
	}

	result, err := p.sandbox.Run(ctx, command)
	if err != nil {
		return err
	}
	switch {
	case c.json:
		if err := c.printJSON(engine.NewExecution(p.redactor.String(shellescape.QuoteCommand(command.Args)), result)); err != nil {
			return err
		}
	case result.TimedOut:
		c.progressf("forge: the command ran out of time after %s\n", command.Timeout)
	case result.LimitHit != "":
		c.progressf("forge: the command reached its limit on %s, which FORGE_MAX_%s sets\n", result.LimitHit, strings.ToUpper(result.LimitHit))
	}
	return exitCode(result.ExitCode)
}
