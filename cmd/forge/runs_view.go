package main

import (
	"context"
	"os"

	"github.com/gdamore/tcell/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"forge/cmd/forge/internal/viewer"
)

func viewRunCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "view RUN [OTHER]", Short: "Browse a run's steps in the terminal, or two runs' side by side"}
	return onRuns(c, cmd, 1, 2, func(ctx context.Context, u runsUser, args []string) error {
		view, err := viewer.Open(ctx, u.Service, args)
		if err != nil {
			return err
		} else if c.json || !term.IsTerminal(int(os.Stdout.Fd())) {
			return usageError(cmd, "view needs a terminal; `forge runs show` and `forge runs diff` print the same")
		}
		screen, err := tcell.NewScreen()
		if err != nil {
			return err
		}
		return view.Run(ctx, screen)
	})
}
