package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/guided"
	"forge/internal/model"
	"forge/internal/packages"
	"forge/internal/rungraph"
	"forge/internal/task"
	"forge/workspaces"
)

// Models is what a build works with where direct stops. With no Set, it stops there too.
type Models struct {
	Set *model.Set
	// Providers are those that a run may be given to, even with no Set.
	Providers model.Config
	Known     *packages.Known
	// Limits hold for each task, whose own budget takes the place of Dollars.
	Limits agent.Limits
}

func (m Models) providers() model.Config {
	if m.Set != nil {
		return m.Set.Config()
	}
	return m.Providers
}

// routesOf returns the settings' rules, with a request's laid over them.
func routesOf(models *model.Set, rules []string) (map[string]model.Ref, error) {
	if models == nil && len(rules) > 0 {
		return nil, task.Invalidf("after_tool needs a model, and DEFAULT_PROVIDER is direct")
	} else if models == nil {
		return nil, nil
	}
	routes, err := models.Routes(rules)
	for _, tool := range slices.Sorted(maps.Keys(routes)) {
		if names := guided.ToolNames(); !slices.Contains(names, tool) {
			return nil, task.Invalidf("after_tool or FORGE_AFTER_TOOL names the tool %.40q, which is not one of %s", tool, strings.Join(names, ", "))
		}
	}
	return routes, err
}

// Models returns what the engine was given of them.
func (e *Engine) Models() Models {
	models := e.config.Models
	models.Providers = models.providers()
	return models
}

// model returns the build's agent, at work in a folder.
func (b *build) model(ctx context.Context, folder workspaces.Folder) (_ *agent.Agent, err error) {
	if b.run.Watch(folder); b.agent != nil {
		b.agent.Folder = folder
		return b.agent, nil
	}
	config := agent.Config{Models: b.models, Tape: b.tape, Run: b.run, Folder: folder, Progress: b.progress, OnCall: func(ref model.Ref, usage task.Usage, err error) {
		b.emit(modelCalled(ref, usage, err))
		b.saveUsage(ctx)
	}}
	b.agent, err = b.engine.newAgent(config, b.record.MaxBudget, b.rules)
	return b.agent, err
}

// newAgent completes a config with the engine's limits.
func (e *Engine) newAgent(config agent.Config, budget float64, rules []string) (_ *agent.Agent, err error) {
	config.Limits = e.config.Models.Limits
	if config.Limits.Dollars = budget; config.Models != nil {
		config.Routes, err = routesOf(config.Models, rules)
	}
	return agent.New(config), err
}

func modelCalled(ref model.Ref, usage task.Usage, err error) Event {
	event := Event{Kind: ModelCalled, Provider: ref.Provider, Model: ref.Model, Usage: usage}
	if err != nil {
		event.Message = err.Error()
	}
	return event
}

// askMemora searches it once, as a step of the run. A Memora that fails has no memories.
func (b *build) askMemora(ctx context.Context) (err error) {
	if b.memories != nil || !b.run.IsNext(rungraph.Memory) && (!b.engine.mesh.HasMemora() || b.record.Work.Course.Source != "") {
		return nil
	}
	b.memories, err = rungraph.Once(ctx, b.run, rungraph.Memory, func() ([]string, error) {
		found, err := b.engine.mesh.Recall(ctx, b.engine.config.Redactor.String(b.record.Goal))
		if err != nil {
			b.progress("going on without Memora: " + err.Error())
		}
		return append([]string{}, found...), context.Cause(ctx)
	})
	return err
}

// fill has the model complete the blueprint. If it cannot be reached, what direct understood is still built.
func (b *build) fill(ctx context.Context) error {
	model, err := b.model(ctx, b.workspace.Project)
	if err != nil {
		return err
	}
	if err := b.askMemora(ctx); err != nil {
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
	model, err := b.model(ctx, b.workspace.Project)
	if err != nil {
		return err
	}
	if err := b.askMemora(ctx); err != nil {
		return err
	}
	if err := b.format(ctx); err != nil {
		return b.keepForVerdict(err)
	}
	if err := b.sealRendering(ctx); err != nil {
		return err
	}
	work := guided.Build{
		Agent: model, Battery: config.Battery, Options: b.options, Known: config.Models.Known, Project: b.project, Memories: b.memories,
		Asked: strings.Join(append([]string{t.Goal}, t.Requirements...), "\n"),
	}
	t.Ledger, err = work.Run(ctx)
	b.options, b.isGuided = work.Options, len(guided.Open(b.project)) > 0
	b.record.Terms.Inherited, b.record.Terms.TestTimeout = b.options.Inherited, b.options.TestTimeout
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
