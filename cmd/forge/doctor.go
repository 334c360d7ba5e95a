package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"

	"forge/sandbox"
)

// diagnosis is what `forge doctor` found.
type diagnosis struct {
	Sandbox sandbox.Status    `json:"sandbox"`
	Tools   map[string]string `json:"tools"`
	// Problems keep builds from running.
	Problems []string `json:"problems"`
}

func doctorCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say how commands are confined here, and whether builds can run", Args: cobra.NoArgs,
		Long: "Say how commands are confined here, and whether builds can run.\n\nExits with 2 if something keeps them from running.",
		RunE: func(cmd *cobra.Command, _ []string) error { return doctor(cmd.Context(), c) },
	}
}

func doctor(ctx context.Context, c *console) error {
	p, err := openParts()
	if err != nil {
		return err
	}
	defer p.Close()
	found := diagnosis{Sandbox: p.sandbox.Status(), Tools: p.battery.Versions(ctx), Problems: []string{}}
	if _, err := p.battery.Tools.Python.Interpreter(ctx); err != nil {
		found.Problems = append(found.Problems, err.Error())
	}
	if !c.json {
		c.showDiagnosis(found)
	} else if err := c.printJSON(found); err != nil {
		return err
	}
	if len(found.Problems) > 0 {
		return exitCode(exitDidNotPass)
	}
	return nil
}

func (c *console) showDiagnosis(found diagnosis) {
	status, limits := found.Sandbox, found.Sandbox.Limits
	c.printf("Sandbox   %s tier", status.Tier)
	if status.LandlockABI > 0 {
		c.printf(", with Landlock ABI %d", status.LandlockABI)
	}
	c.printf("; %d commands at once\n", status.MaxCommands)
	for _, tier := range []sandbox.Tier{sandbox.Namespaces, sandbox.Landlock} {
		if reason, tried := status.Unavailable[tier]; tried {
			c.printf("          not %s: %s\n", tier, reason)
		}
	}
	if status.Tier != sandbox.ProcessGroup {
		c.printf("Limits    %s of memory, %d processes, %s in a file, %s in a workspace\n", units.BytesSize(float64(limits.Memory)),
			limits.Processes, units.BytesSize(float64(limits.FileSize)), units.BytesSize(float64(limits.Workspace)))
	}
	if len(status.Gaps) == 0 {
		c.printf("Gaps      none\n")
	}
	for _, gap := range status.Gaps {
		c.printf("Gap       %s\n", gap)
	}
	for _, name := range []string{"Python", "Node", "Go", "Chromium"} {
		c.printf("%-9s %s\n", name, cmp.Or(found.Tools[strings.ToLower(name)], "not found"))
	}
	for _, problem := range found.Problems {
		c.printf("Problem   %s\n", problem)
	}
}
