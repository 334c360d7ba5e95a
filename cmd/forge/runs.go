package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/runs"
	"forge/internal/text"
)

func runsCommand(c *console) *cobra.Command {
	cmd := group("runs", "See what Forge did, step by step, and question it")
	cmd.Long = cmd.Short + ".\n\nA RUN is the start of its id or of its last step's hash, or `last`. A STEP is its number, or the start of its hash."
	cmd.AddCommand(listRunsCommand(c), showRunCommand(c), viewRunCommand(c), diffRunsCommand(c), replayCommand(c), forkCommand(c), continueCommand(c),
		bisectCommand(c), auditCommand(c), recordCommand(c), deleteRunCommand(c), pruneCommand(c))
	return cmd
}

// runsUser is a command at work on the runs.
type runsUser struct {
	*console
	*runs.Service
	forge *engine.Engine
}

// onRuns gives a command, which takes from least to most arguments, its work.
func onRuns(c *console, cmd *cobra.Command, least, most int, work func(context.Context, runsUser, []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(cmd, "the form is: "+cmd.UseLine())
		}
		return withEngine(cmd.Context(), c, func(forge *engine.Engine) error {
			service := runs.New(forge)
			service.Progress = func(message string) { c.progressf("%s\n", message) }
			return work(cmd.Context(), runsUser{c, service, forge}, args)
		})
	}
	return cmd
}

// present prints a result as JSON, or with show.
func present[T any](c *console, result T, err error, show func(T)) error {
	if err != nil {
		return err
	} else if c.json {
		return c.printJSON(result)
	}
	show(result)
	return nil
}

func listRunsCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List runs, newest first"}
	kind := cmd.Flags().String("kind", "", "task, folder, recorded or agent; or fork, replay or audit")
	limit, offset := cmd.Flags().Int("limit", 50, "the most to list"), cmd.Flags().Int("offset", 0, "how many to leave out first")
	return onRuns(c, cmd, 0, 0, func(ctx context.Context, u runsUser, _ []string) error {
		listed, err := u.List(ctx, *kind, *limit, *offset)
		return present(c, listed, err, c.showRuns)
	})
}

func showRunCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "show RUN [STEP] | STEP", Short: "Print a run's steps, or all of one step"}
	isFull := cmd.Flags().Bool("full", false, "print all of every step")
	return onRuns(c, cmd, 1, 2, func(ctx context.Context, u runsUser, args []string) error {
		run, step, err := u.Name(ctx, args[0])
		if len(args) == 2 {
			run, step, err = args[0], args[1], nil
		}
		if err != nil {
			return err
		} else if step != "" {
			detail, err := u.Step(ctx, run, step)
			return present(c, detail, err, c.showStep)
		}
		timeline, err := u.Show(ctx, run, !c.json)
		if err != nil || c.json || !*isFull {
			return present(c, timeline, err, c.showTimeline)
		}
		c.showRun(timeline.Run)
		for _, step := range timeline.Steps {
			detail, err := u.StepByHash(ctx, step.Hash)
			if c.printf("\n"); present(c, detail, err, c.showStep) != nil {
				return err
			}
		}
		return nil
	})
}

func diffRunsCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "diff A B", Short: "Align two runs, and show where they part and how their files differ"}
	return onRuns(c, cmd, 2, 2, func(ctx context.Context, u runsUser, args []string) error {
		difference, err := u.Diff(ctx, args[0], args[1])
		return present(c, difference, err, c.showDifference)
	})
}

// removed is the result of a command that deletes.
type removed struct {
	IDs []string `json:"removed"`
}

func deleteRunCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "delete RUN", Short: "Remove a run with its task and workspace, and the steps that no other run shares"}
	return onRuns(c, cmd, 1, 1, func(ctx context.Context, u runsUser, args []string) error {
		id, err := u.Delete(ctx, args[0])
		return present(c, removed{[]string{id}}, err, func(removed) { c.printf("Removed %s.\n", id) })
	})
}

func pruneCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "prune --older-than AGE", Short: "Remove the ended tasks, and the runs, that have long been unused"}
	given := cmd.Flags().String("older-than", "", "an `age`, such as 30d or 12h")
	return onRuns(c, cmd, 0, 0, func(ctx context.Context, u runsUser, _ []string) error {
		var age retention
		if age.UnmarshalText([]byte(*given)) != nil || age == 0 { // for FORGE_RETENTION, 0 keeps everything
			return usageError(cmd, "--older-than needs an age above 0, such as 30d or 12h")
		}
		ids, err := u.forge.Prune(ctx, time.Now().Add(-time.Duration(age)))
		return present(c, removed{append([]string{}, ids...)}, err, func(removed) { c.printf("Removed %s.\n", text.Count(len(ids), "run")) })
	})
}
