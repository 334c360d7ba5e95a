package main

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/synth"
)

func warmCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use: "warm [STACK]...", Short: "Fill the caches, so that no build waits for a download",
		Long: "Install the tools and dependencies of generated projects, for the stacks named or for python, node and go.\n\n" +
			"Exits with 2 if a stack could not be made ready.",
		RunE: func(cmd *cobra.Command, args []string) error {
			stacks := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(args, " "), ",", " ")))
			if i := slices.IndexFunc(stacks, func(stack string) bool { return !slices.Contains(synth.Stacks(), stack) }); i >= 0 {
				return usageError(cmd, fmt.Sprintf("the stack %q is not one of %s", stacks[i], strings.Join(synth.Stacks(), ", ")))
			}
			if len(stacks) == 0 {
				stacks = synth.Stacks()
			}
			return warm(cmd.Context(), c, stacks)
		},
	}
}

func warm(ctx context.Context, c *console, stacks []string) (outcome error) {
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	var all []engine.Warmed
	for _, stack := range stacks {
		warmed := engine.Warm(ctx, p.battery, stack, func(message string) { c.progressf("%s: %s\n", stack, message) })
		all = append(all, warmed)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !warmed.Ready:
			outcome = exitCode(exitDidNotPass)
			c.progressf("%s is not ready: %s\n", stack, warmed.Error)
		case !c.json:
			c.printf("%s is ready (%.1f s)\n", stack, float64(warmed.DurationMS)/1000)
		}
	}
	if c.json {
		if err := c.printJSON(map[string]any{"stacks": all}); err != nil {
			return err
		}
	}
	return outcome
}

// warmInBackground fills the caches of all stacks, one after another, and then calls done. Stop ends that, and waits.
func (p *parts) warmInBackground(ctx context.Context, log *slog.Logger, done func()) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer done()
		for _, stack := range synth.Stacks() {
			switch warmed := engine.Warm(ctx, p.battery, stack, func(message string) { log.Debug(message, "stack", stack) }); {
			case ctx.Err() != nil:
				return
			case warmed.Ready:
				log.Info("a stack is warm", "stack", stack, "duration_ms", warmed.DurationMS)
			default:
				log.Warn("a stack could not be warmed", "stack", stack, "error", warmed.Error)
			}
		}
	}()
	return func() { cancel(); <-ended }
}
