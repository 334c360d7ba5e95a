package main

import (
	"context"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/task"
)

func tasksCommand(c *console) *cobra.Command {
	cmd := listTasksCommand(c, "tasks")
	cmd.Short = "List the tasks in the data folder, or show, cancel or delete one"
	cmd.AddCommand(listTasksCommand(c, "list"),
		onRuns(c, &cobra.Command{Use: "show ID", Short: "Print a task's checks, ledger and verdict"}, 1, 1, func(ctx context.Context, u runsUser, args []string) error {
			t, err := u.forge.Get(ctx, args[0])
			if err != nil {
				return err
			}
			project, err := u.forge.Project(ctx, t.ID)
			if err != nil {
				return err
			}
			return c.showTask(t, project)
		}),
		onRuns(c, &cobra.Command{Use: "cancel ID", Short: "Stop a task that has no verdict yet"}, 1, 1, func(ctx context.Context, u runsUser, args []string) error {
			changed, err := u.forge.Cancel(ctx, args[0])
			return present(c, changed, err, func(engine.Transition) { c.printf("%s  %s\n", changed.State, changed.ID) })
		}),
		onRuns(c, &cobra.Command{Use: "delete ID", Short: "Remove a task, its workspace and its run"}, 1, 1, func(ctx context.Context, u runsUser, args []string) error {
			return present(c, removed{args}, u.forge.Delete(ctx, args[0]), func(removed) { c.printf("Removed %s.\n", args[0]) })
		}))
	return cmd
}

func listTasksCommand(c *console, name string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: "List tasks, newest first"}
	status := cmd.Flags().String("status", "", "only those in this `state`")
	limit, offset := cmd.Flags().Uint16("limit", 50, "the most to list"), cmd.Flags().Uint32("offset", 0, "how many to leave out first")
	return onRuns(c, cmd, 0, 0, func(ctx context.Context, u runsUser, _ []string) error {
		tasks, err := u.forge.List(ctx, *status, int(*limit), int(*offset))
		return present(c, tasks, err, func([]task.Task) {
			rows := [][]string{{"TASK", "STATE", "KIND", "STACK", "COST", "STARTED", "GOAL"}}
			for _, t := range tasks {
				rows = append(rows, []string{t.ID, string(t.State), t.Kind, t.Stack, dollars(t.BudgetConsumed), t.CreatedAt.Local().Format("Jan 02 15:04"), shortened(t.Goal, 60)})
			}
			c.table(rows)
		})
	})
}
