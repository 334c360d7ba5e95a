package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"forge/internal/runs"
	"forge/internal/text"
)

// table prints rows in columns.
func (c *console) table(rows [][]string) {
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = strings.Join(strings.Fields(text.Printable(cell)), " ")
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	w.Flush()
}

// line ends a text with one line break, unless it is empty.
func line(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

func dollars(amount float64) string {
	return strings.Replace(fmt.Sprintf("$%.4f", amount), "$-", "-$", 1)
}

func shortened(text string, most int) string {
	if short := fmt.Sprintf("%.*s", most, text); short != text {
		return short + "…"
	}
	return text
}

func (c *console) showRuns(listed []runs.Run) {
	if len(listed) == 0 {
		c.progressf("There are no runs to list.\n")
		return
	}
	rows := [][]string{{"RUN", "HEAD", "KIND", "STATE", "STEPS", "MODEL", "COST", "STARTED", "TITLE"}}
	for _, r := range listed {
		rows = append(rows, []string{
			r.ID, fmt.Sprintf("%.8s", r.Head), cmp.Or(r.Purpose, r.Kind), cmp.Or(string(r.State), "-"), fmt.Sprint(r.StepCount), cmp.Or(r.Model, "-"), dollars(r.Usage.Dollars),
			r.CreatedAt.Local().Format("Jan 02 15:04"), shortened(r.Title, 50),
		})
	}
	c.table(rows)
}

func (c *console) showRun(r runs.Run) {
	c.printf("%s  %s\n", r.ID, strings.Join(nonEmpty(string(r.State), r.Kind, text.Count(r.StepCount, "step"), r.Model, r.CreatedAt.Local().Format(time.DateTime)), ", "))
	if r.Source != "" {
		c.printf("Made from %s by %s.\n", r.Source, r.Purpose)
	}
	if r.Usage.Calls > 0 {
		c.printf("Paid for %s: %s.\n", text.Count(r.Usage.Calls, "call"), spent(r.Usage))
	}
}

func (c *console) showTimeline(timeline runs.Timeline) {
	c.showRun(timeline.Run)
	c.printf("\n")
	rows := make([][]string, len(timeline.Steps))
	for i, step := range timeline.Steps {
		rows[i] = []string{fmt.Sprint(step.Number), step.Hash[:8], step.Kind, shortened(step.Summary, 100)}
	}
	c.table(rows)
}

func (c *console) showStep(step runs.StepDetail) {
	c.printf("Step %d, %s  %s\n", step.Number, step.Kind, step.Hash)
	if step.Usage != nil {
		c.printf("%s: %s\n", step.Model, spent(*step.Usage))
	}
	c.printf("\n%s%s", line(step.Text), line(step.Diff))
}

func stepLabel(step *runs.Step) string {
	if step == nil {
		return "-"
	}
	return fmt.Sprintf("%d %.8s", step.Number, step.Hash)
}

func (c *console) showPair(pair runs.StepPair, a, b string) {
	var rows [][]string
	for i, step := range []*runs.Step{pair.A, pair.B} {
		if rows = append(rows, []string{"", []string{a, b}[i], stepLabel(step)}); step != nil {
			rows[i] = append(rows[i], step.Kind, shortened(step.Summary, 100))
		}
	}
	c.table(rows)
}

func (c *console) showDifference(d runs.Difference) {
	c.printf("A: ")
	c.showRun(d.A)
	c.printf("B: ")
	c.showRun(d.B)
	c.printf("\nShared prefix: %s.\n", text.Count(d.Shared, "step"))
	if len(d.Steps) > 0 {
		rows := [][]string{{"", "A", "B"}}
		for _, pair := range d.Steps {
			step := cmp.Or(pair.B, pair.A)
			rows = append(rows, []string{runs.Marks[pair.Status], stepLabel(pair.A), stepLabel(pair.B), step.Kind, shortened(step.Summary, 80)})
		}
		c.printf("\n")
		c.table(rows)
	}
	if d.FirstDivergence == nil {
		c.printf("\nThe runs do not diverge.\n")
	} else {
		c.printf("\nFirst divergence:\n")
		c.showPair(*d.FirstDivergence, "A", "B")
	}
	c.printf("\n")
	c.showFileDifference(d.FileDifference)
}

func (c *console) showFileDifference(d runs.FileDifference) {
	if len(d.Files) == 0 {
		c.printf("The files are the same.\n")
		return
	}
	c.printf("The files differ:\n")
	for _, file := range d.Files {
		c.printf("  %-8s %s\n", file.Status, file.Path)
	}
	c.printf("\n%s", line(d.Diff))
}

func (c *console) showReplayed(replayed runs.Replayed) {
	for _, part := range replayed.Parts {
		c.printf("The %s was replayed as %s", part.Work, part.ReplayID)
		if part.State != "" {
			c.printf(", and is %s; it was %s", part.State, cmp.Or(string(part.StateBefore), "unfinished"))
		}
		c.printf(".\n%s", line(part.Note))
		if part.FirstDivergence != nil {
			c.printf("First divergence:\n")
			c.showPair(*part.FirstDivergence, "recorded", "replayed")
		}
		if part.State != "" {
			c.showFileDifference(part.FileDifference)
		} else if part.FirstDivergence == nil {
			c.printf("Every step is the same.\n")
		}
	}
	if replayed.Usage.Calls == 0 {
		c.printf("No model was called.\n")
	} else {
		c.printf("%s: %s.\n", text.Count(replayed.Usage.Calls, "call"), spent(replayed.Usage))
	}
}

func (c *console) showBisected(bisected runs.Bisected) {
	c.printf("%s\n", bisected.Summary)
	if bisected.Step != nil {
		c.showPair(*bisected.Step, "good", "bad")
	}
	c.printf("%s, %s, %s.\n", text.Count(len(bisected.Trials), "trial"), text.Count(bisected.Usage.Calls, "model call"), dollars(bisected.Usage.Dollars))
}

func (c *console) showAudited(a runs.Audited) {
	if len(a.Runs) == 0 {
		c.printf("There is nothing to audit: no model other than %s has completed a task, or made a recorded run.\n", a.TargetModel)
		return
	}
	rows := [][]string{{"RUN", "MODEL", "STATUS", "BEFORE", "AFTER", "SAVING", "TITLE"}}
	var reasons []string
	for _, run := range a.Runs {
		rows = append(rows, []string{run.RunID, run.Model, run.Status, dollars(run.Before.Dollars), dollars(run.After.Dollars), dollars(run.Saving), shortened(run.Title, 50)})
		if run.Reason != "" {
			reasons = append(reasons, run.RunID+": "+shortened(run.Reason, 300))
		}
		if run.Before.Unpriced+run.After.Unpriced > 0 {
			reasons = append(reasons, run.RunID+": a model with no price counts as free; see FORGE_MODEL_PRICES")
		}
	}
	c.table(rows)
	c.printf("%s\nOn %s, %d passed, %d failed and %d were skipped. Those that passed save %s. The audit cost %s.\n",
		line(strings.Join(reasons, "\n")), a.TargetModel, a.Passed, a.Failed, a.Skipped, dollars(a.Saving), dollars(a.Usage.Dollars))
	if len(a.Tools) == 0 {
		return
	}
	rows = [][]string{{"AFTER", "PASSED", "FAILED", "SKIPPED", "SAVING"}}
	for _, tool := range a.Tools {
		rows = append(rows, []string{tool.Tool, fmt.Sprint(tool.Passed), fmt.Sprint(tool.Failed), fmt.Sprint(tool.Skipped), dollars(tool.Saving), tool.Reason})
	}
	c.printf("\n")
	if c.table(rows); len(a.Rules) == 0 {
		c.printf("\nNo rule for one of Forge's own tools both held and saved something.\n")
	} else {
		c.printf("\nEach of these rules held when it was tried alone:\n  FORGE_AFTER_TOOL=%s\n", strings.Join(a.Rules, ","))
	}
}
