package main

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/repair"
)

func refactorCommand(c *console) *cobra.Command {
	var job engine.FolderJob
	var request engine.Refactoring
	cmd := &cobra.Command{
		Use: "refactor GOAL [FILE...]", Short: "Change a project in place, and keep the change only if it breaks nothing",
		Long: "Change a project in place, and keep the change only if it breaks nothing. If files are named, no others change.\n\n" +
			"Exits with 0 if every clause of the goal then holds, 2 if not, and 1 if it could not run.",
		Example: `  forge refactor "Use parameterized queries" db.py
  forge refactor "Rename calc_total to order_total, and remove unused code" --dir shop
  forge refactor "Move hard-coded secrets to the environment" --dry-run`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return usageError(cmd, "give a goal, in quotes")
			}
			if job.Dir, err = realFolder(job.Dir); err != nil {
				return err
			}
			request.Goal = args[0]
			for _, name := range args[1:] {
				request.Files = append(request.Files, within(job.Dir, name))
			}
			return onFolder(cmd.Context(), c, func(forge *engine.Engine) error {
				result, err := forge.RefactorFolder(cmd.Context(), job, request)
				if err != nil {
					return err
				}
				return cmp.Or(c.showRefactoring(result, job.IsDryRun), exitUnless(result.Status == repair.Completed))
			})
		},
	}
	cmd.Flags().StringVar(&job.Dir, "dir", ".", "the project's `folder`")
	cmd.Flags().StringVar(&request.Instructions, "instructions", "", "further `clauses`, read as the goal is")
	addFolderFlags(cmd, &job)
	return cmd
}

// within makes a path that leads into the folder from here relative to it. Any other is taken to be so already.
func within(dir, name string) string {
	if path, err := realPath(name); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) && relative != "." {
			return filepath.ToSlash(relative)
		}
	}
	return name
}

func (c *console) showRefactoring(result engine.RefactorResult, isDryRun bool) error {
	if c.json {
		return c.printJSON(result)
	}
	c.showDiff(result.Diff + result.RejectedDiff)
	if !result.Report.Passed {
		c.printf("\nChecks that do not pass\n")
	}
	for _, check := range result.Report.Checks {
		if check.Status == task.CheckFailed || check.Status == task.CheckUnavailable {
			c.showCheck(check, 5)
		}
	}
	if len(result.Unmet) > 0 {
		c.printf("\nUnmet\n  %s\n", strings.Join(result.Unmet, "\n  "))
	}
	c.printf("\n%s  %s\n", result.Status, result.Summary)
	if isDryRun {
		c.printf("This was a dry run: nothing was written.\n")
	}
	return nil
}
