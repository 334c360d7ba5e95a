package engine

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/guided"
	"forge/internal/model"
	"forge/internal/packages"
	"forge/internal/rungraph"
	"forge/internal/task"
)

// Models is what a build works with where direct stops. With no Set, it stops there too.
type Models struct {
	Set   *model.Set
	Known *packages.Known
	// Limits hold for each task, whose own budget takes the place of Dollars.
	Limits agent.Limits
}

// routes returns the settings' rules, with a request's laid over them.
func (m Models) routes(rules []string) (map[string]model.Ref, error) {
	if m.Set == nil && len(rules) > 0 {
		return nil, invalid("after_tool needs a model, and DEFAULT_PROVIDER is direct")
	} else if m.Set == nil {
		return nil, nil
	}
	routes, err := m.Set.Routes(rules)
	for _, tool := range slices.Sorted(maps.Keys(routes)) {
		if names := guided.ToolNames(); !slices.Contains(names, tool) {
			return nil, invalid("after_tool or FORGE_AFTER_TOOL names the tool %.40q, which is not one of %s", tool, strings.Join(names, ", "))
		}
	}
	return routes, err
}

// model returns the build's agent. The first call opens the task's run, at its beginning.
func (b *build) model(ctx context.Context) (*agent.Agent, error) {
	if b.agent != nil {
		return b.agent, nil
	}
	models := b.engine.config.Models
	routes, err := models.routes(b.inputs.AfterTool)
	if err != nil {
		return nil, err
	}
	run, err := rungraph.Open(ctx, b.engine.store, b.record.ID, b.workspace.Project, b.engine.config.Redactor)
	if err != nil {
		return nil, err
	}
	models.Limits.Dollars = b.record.MaxBudget
	b.agent = agent.New(agent.Config{
		Models: models.Set, Routes: routes, Limits: models.Limits, Run: run, Folder: b.workspace.Project, Progress: b.progress,
		OnCall: func(ref model.Ref, usage task.Usage, err error) {
			event := Event{Kind: ModelCalled, Provider: ref.Provider, Model: ref.Model, Usage: usage}
			if err != nil {
				event.Message = err.Error()
			}
			b.emit(event)
			b.saveUsage(ctx)
		},
	})
	return b.agent, nil
}

// fill has the model complete the blueprint. If it cannot be reached, what direct understood is still built.
func (b *build) fill(ctx context.Context) error {
	model, err := b.model(ctx)
	if err != nil {
		return err
	}
	filled, err := guided.Fill(ctx, model, b.reading)
	switch {
	case err == nil:
		b.reading = filled
	case b.reading.Buildable():
		err = b.keepForVerdict(err)
	case task.CodeOf(err) == task.Internal && b.keepForVerdict(err) == nil:
		err = task.Errorf(task.ProviderFailed, "%v", err)
	}
	return err
}

// guide has the model write tests and code for the ledger's open entries. What cuts that short is kept for the verdict,
// and the files are verified as they stand.
func (b *build) guide(ctx context.Context) error {
	config, t := b.engine.config, &b.record.Task
	model, err := b.model(ctx)
	if err != nil {
		return err
	}
	if err := b.format(ctx); err != nil {
		return b.keepForVerdict(err)
	}
	_, err = rungraph.Changing(ctx, model.Run, rungraph.Check, func() (map[string]string, error) {
		return map[string]string{"kind": t.Kind, "stack": t.Stack}, nil
	})
	if err != nil {
		return err
	}
	work := guided.Build{
		Agent: model, Battery: config.Battery, Options: b.options, Known: config.Models.Known, Project: b.project,
		Asked: strings.Join(append([]string{t.Goal}, t.Requirements...), "\n"),
	}
	t.Ledger, err = work.Run(ctx)
	b.options = work.Options
	return b.keepForVerdict(err)
}

// keepForVerdict returns only the errors that end a pass.
func (b *build) keepForVerdict(err error) error {
	_, gaveUp := errors.AsType[*agent.GaveUp](err)
	if gaveUp || slices.Contains([]task.Code{task.BudgetExceeded, task.ProviderFailed, task.ToolMissing}, task.CodeOf(err)) {
		b.cutShort, err = err, nil
	}
	return err
}

func (b *build) writeTranscript(ctx context.Context) error {
	if b.agent == nil {
		return nil
	}
	return b.workspace.Artifacts.WriteWith("run.jsonl", func(w io.Writer) error { return b.agent.Run.Show(ctx, w) })
}
