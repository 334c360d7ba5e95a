package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// showProgress prints a stage's name as it starts, and what it did as it ends.
func (c *console) showProgress(event engine.Event) {
	switch event.Kind {
	case engine.StageStarted:
		c.progressf("%-15s", event.Stage.Stage)
	case engine.Progressed, engine.Repaired:
		c.progressf("%s\n%15s", event.Message, "")
	case engine.ModelCalled:
		c.progressf("%s\n%15s", cmp.Or(event.Message, event.Provider+"/"+event.Model+": "+spent(event.Usage)), "")
	case engine.StageEnded:
		c.progressf("%-6s %6s  %s\n", event.Stage.Status, duration(event.Stage.DurationMS), event.Message)
	case engine.Stopped:
		if event.State == task.Cancelled {
			c.progressf("cancelled\n")
		}
	}
}

func spent(usage task.Usage) string {
	tokens := fmt.Sprintf("%d tokens in, %d out", usage.Input, usage.Output)
	if usage.Dollars == 0 {
		return tokens
	}
	return fmt.Sprintf("%s, $%.4f", tokens, usage.Dollars)
}

func duration(milliseconds int64) string {
	if milliseconds < 1000 {
		return fmt.Sprintf("%dms", milliseconds)
	}
	return fmt.Sprintf("%.1fs", (time.Duration(milliseconds) * time.Millisecond).Seconds())
}

// showTask prints a task that has stopped, whose files are in project.
func (c *console) showTask(t task.Task, project workspaces.Folder) error {
	if c.json {
		return c.printJSON(t)
	}
	if report := t.Report.Report; report != nil {
		c.printf("\nChecks\n")
		for _, check := range report.Checks {
			c.showCheck(check, 5)
		}
	}
	c.showRepairs(t.Repairs)
	if len(t.Ledger) > 0 {
		c.printf("\nLedger\n")
	}
	for _, entry := range t.Ledger {
		c.printf("  %-8s %s\n", entry.Status, strings.Join(strings.Fields(entry.Text), " "))
		if why := grounds(entry); why != "" {
			c.printf("%s\n", indent(why, 13))
		}
	}
	if len(t.Assumptions) > 0 {
		c.printf("\nAssumptions\n  %s\n", strings.Join(t.Assumptions, "\n  "))
	}
	if t.Usage.Calls > 0 {
		c.printf("\nModel use\n  %s, %s\n", text.Count(t.Usage.Calls, "call"), spent(t.Usage))
	}
	c.showVerdict(t)
	if t.HasFiles() && t.State != task.Cancelled {
		return c.showHowToStart(project)
	}
	return nil
}

// grounds says why an entry has its status.
func grounds(entry task.Entry) string {
	switch {
	case entry.Status != task.EntryProven:
		return entry.Reason
	case len(entry.Evidence) > 1:
		return fmt.Sprintf("by %s and %d more", entry.Evidence[0], len(entry.Evidence)-1)
	}
	return "by " + string(entry.Evidence[0])
}

func (c *console) showVerdict(t task.Task) {
	c.printf("\n%s  %s\n", t.State, t.ID)
	switch {
	case t.Error != nil:
		c.printf("%s: %s\n", *t.Error, *t.ErrorMessage)
	case t.Stopped() && !t.Ended():
		c.printf("Stopped %s. To go on:\n  forge runs continue %s\n", map[bool]string{true: "at the plan", false: "part of the way"}[t.StageDone(task.StageArchitecture)], t.ID)
	}
}

func (c *console) showHowToStart(project workspaces.Folder) error {
	commands, err := toolchain.ReadCommands(project)
	if err != nil {
		return err
	}
	c.printf("\nThe project is in %s.", project)
	if lines := nonEmpty(commands.Setup, cmp.Or(commands.Run, commands.Test)); len(lines) > 0 {
		c.printf(" To start it:\n  cd %s\n  %s", shellescape.Quote(string(project)), strings.Join(lines, "\n  "))
	}
	c.printf("\n")
	return nil
}

func indent(text string, width int) string {
	margin := strings.Repeat(" ", width)
	return margin + strings.ReplaceAll(text, "\n", "\n"+margin)
}
