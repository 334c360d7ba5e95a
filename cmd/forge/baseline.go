package main

import (
	"math"
	"slices"

	"github.com/spf13/cobra"

	"forge/internal/task"
	"forge/internal/text"
	"forge/verify"
	"forge/workspaces"
)

func baselineCommand(c *console) *cobra.Command {
	flags := verifyFlags{noBaseline: true, maxFindings: math.MaxInt}
	cmd := &cobra.Command{
		Use: "baseline [DIR]", Short: "Accept a folder's present findings, so that only new ones are reported", Args: cobra.MaximumNArgs(1),
		Long: "Accept a folder's present findings, so that only new ones are reported.\n\nIt writes " + verify.BaselineFile +
			", to be committed. Code that does not parse, build, start or pass its tests cannot be accepted.",
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.withRun(cmd.Context(), c, append(args, ".")[0], func(_ *parts, folder workspaces.Folder, run *verify.Run) error {
				report, err := run.CheckAll(cmd.Context())
				if err != nil {
					return err
				}
				accepted, err := verify.WriteBaseline(folder, report, flags.noRun)
				if err != nil {
					return err
				}
				return c.showBaseline(string(folder.Sub(verify.BaselineFile)), accepted, report)
			})
		},
	}
	flags.addChoice(cmd)
	return cmd
}

func (c *console) showBaseline(file string, accepted int, report task.Report) error {
	remaining := []task.CheckName{}
	for _, check := range report.Checks {
		if check.Status == task.CheckUnavailable || slices.ContainsFunc(check.Findings, func(f task.Finding) bool { return f.Blocking && f.Fingerprint == "" }) {
			remaining = append(remaining, check.Name)
		}
	}
	if c.json {
		return c.printJSON(map[string]any{"file": file, "accepted": accepted, "still_not_passing": remaining})
	}
	c.printf("%s accepts %s. Commit it.\n", file, text.Count(accepted, "finding"))
	if len(remaining) > 0 {
		c.printf("No baseline can make these checks pass: %v. `forge verify` says why.\n", remaining)
	}
	return nil
}
