package viewer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"forge/internal/runs"
	"forge/internal/text"
)

// page is what the content pane can show of a row.
type page struct{ text, diff string }

// row is one line of the timeline.
type row struct {
	label, kind, summary string
	// isMarked says that `n` stops here.
	isMarked bool
	load     func(context.Context) (page, error)
}

// Open reads one run, or two to compare.
func Open(ctx context.Context, service *runs.Service, names []string) (*View, error) {
	if len(names) == 2 {
		difference, err := service.Diff(ctx, names[0], names[1])
		title := fmt.Sprintf("A %s, B %s, after %s", difference.A.ID, difference.B.ID, text.Count(difference.Shared, "shared step"))
		return &View{title: title, rows: pairRows(service, difference)}, err
	}
	run, at, err := service.Name(ctx, names[0])
	if err != nil {
		return nil, err
	}
	timeline, err := service.Show(ctx, run, true)
	v := &View{title: fmt.Sprint(timeline.ID, " ", timeline.State)}
	for i, step := range timeline.Steps {
		if step.Hash == at {
			v.first = i
		}
		v.rows = append(v.rows, row{
			label: fmt.Sprintf("%d %.8s", step.Number, step.Hash), kind: step.Kind, summary: step.Summary, isMarked: step.Kind == "snapshot" || step.Kind == "repair",
			load: func(ctx context.Context) (page, error) { return stepPage(ctx, service, timeline.Steps[i:]) },
		})
	}
	return v, err
}

// stepPage gives the first step the diff of the snapshot that follows it, if one does.
func stepPage(ctx context.Context, service *runs.Service, steps []runs.Step) (page, error) {
	step, err := service.StepByHash(ctx, steps[0].Hash)
	if step.Usage != nil {
		step.Text += fmt.Sprintf("\n\n%s: %d tokens in, %d out, $%.4f", step.Model, step.Usage.Input, step.Usage.Output, step.Usage.Dollars)
	}
	if err == nil && step.Diff == "" && len(steps) > 1 && steps[1].Kind == "snapshot" {
		after, err := service.StepByHash(ctx, steps[1].Hash)
		return page{step.Text, after.Diff}, err
	}
	return page{step.Text, step.Diff}, err
}

func pairRows(service *runs.Service, difference runs.Difference) (rows []row) {
	number := func(step *runs.Step) string {
		if step == nil {
			return "-"
		}
		return fmt.Sprint(step.Number)
	}
	for _, pair := range difference.Steps {
		step := cmp.Or(pair.B, pair.A)
		rows = append(rows, row{
			label: runs.Marks[pair.Status] + " " + number(pair.A) + " " + number(pair.B), kind: step.Kind, summary: step.Summary, isMarked: pair.Status != "same",
			load: func(ctx context.Context) (page, error) { return pairPage(ctx, service, pair) },
		})
	}
	files := text.Count(len(difference.Files), "file") + " changed from A to B"
	return append(rows, row{kind: "files", summary: files, isMarked: true, load: func(context.Context) (page, error) { return page{files, difference.Diff}, nil }})
}

func pairPage(ctx context.Context, service *runs.Service, pair runs.StepPair) (page, error) {
	var texts [2]string
	var both strings.Builder
	for i, step := range []*runs.Step{pair.A, pair.B} {
		if step == nil {
			continue
		}
		detail, err := service.StepByHash(ctx, step.Hash)
		if err != nil {
			return page{}, err
		}
		texts[i] = strings.TrimSpace(detail.Text+"\n"+detail.Diff) + "\n"
		fmt.Fprintf(&both, "%c: step %d, %s\n%s\n", 'A'+i, step.Number, step.Kind, texts[i])
	}
	return page{both.String(), udiff.Unified("A", "B", texts[0], texts[1])}, nil
}
