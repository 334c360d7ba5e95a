// Package agent has a model work on a folder through tools, until its caller is content with what it observes there.
// Everything that passes between them is a step of a run, so an interrupted agent goes on without paying again.
package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/task"
	"forge/workspaces"
)

// Limits bound all that one Agent does.
type Limits struct {
	// Dollars is the budget, and Tokens the cap for models that have no price.
	Dollars float64
	Tokens  int
	// Turns is how many replies one job may take.
	Turns int
	Time  time.Duration
}

// Config is what an Agent works with.
type Config struct {
	// Models is nil if the replies are all in Run, or on Tape.
	Models *model.Set
	Tape   steps.Tape
	// Routes choose the model for the turn after a tool's result.
	Routes map[string]model.Ref
	Limits Limits
	// Purse, if set, takes the place of the limits' Dollars and Tokens.
	Purse *Purse
	// Run must take its snapshots of Folder.
	Run    *rungraph.Run
	Folder workspaces.Folder
	// OnCall is told of each call to a model that is really made, and Progress of what is going on.
	OnCall   func(model.Ref, task.Usage, error)
	Progress func(message string)
	// OnText, if set, gets each reply's text as it arrives.
	OnText func(string)
}

// Agent does the jobs of one task, one after another.
type Agent struct {
	Config
	deadline time.Time
	// failed holds the models that the fallback has taken over from.
	failed map[model.Ref]bool
	// opened counts the conversations by name, and place is that of the next reply.
	opened map[string]int
	place  steps.Place
}

// New starts the clock.
func New(config Config) *Agent {
	return &Agent{Config: config, deadline: time.Now().Add(config.Limits.Time), failed: map[model.Ref]bool{}, opened: map[string]int{}}
}

// GaveUp is the error of a job that was stopped with nothing having broken.
type GaveUp struct {
	Why string
	// ForGood says that further jobs would fare no better.
	ForGood bool
}

func (g *GaveUp) Error() string { return "the model was stopped " + g.Why }

// bounded runs work until the deadline at the latest.
func (a *Agent) bounded(ctx context.Context, work func(context.Context) error) error {
	late := &GaveUp{Why: fmt.Sprintf("at the time limit of %s (FORGE_MAX_MODEL_TIME)", a.Limits.Time), ForGood: true}
	ctx, cancel := context.WithDeadlineCause(ctx, a.deadline, late)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Renewed reports whether the work goes on past a limit that it has met, with that limit counted afresh.
func (a *Agent) Renewed(ctx context.Context, limit string) (bool, error) {
	_, isOnTape := a.Tape[a.place]
	return a.Run.Renew(ctx, limit, isOnTape)
}

// first returns the model that a conversation starts with.
func (a *Agent) first() model.Ref {
	if a.Models == nil {
		return model.Ref{}
	}
	return a.Models.Default()
}

// Respond asks for the next reply of any conversation, and records nothing.
func (a *Agent) Respond(ctx context.Context, talk steps.Talk) (steps.Reply, error) {
	return a.complete(ctx, resumed(talk), a.first())
}

// withoutModel takes the next reply from the tape.
func (a *Agent) withoutModel() (steps.Reply, error) {
	if a.Tape == nil {
		return steps.Reply{}, task.Errorf(task.ProviderFailed, "a model is needed from here on: set DEFAULT_PROVIDER, or continue the run with one")
	} else if step, exists := a.Tape[a.place]; exists {
		return steps.Read[steps.Reply](step), nil
	}
	isLast := true
	for place := range a.Tape {
		isLast = isLast && place.Nth < a.opened[place.Conversation]
	}
	return steps.Reply{}, &GaveUp{Why: "where its recorded replies end", ForGood: isLast}
}

// next returns the model's reply to the conversation, as recorded if the run has it.
func (a *Agent) next(ctx context.Context, c *conversation, ref model.Ref) (steps.Reply, error) {
	defer func() { a.place.Turn++ }()
	return rungraph.Once(ctx, a.Run, rungraph.Reply, func() (steps.Reply, error) {
		if a.Models == nil {
			return a.withoutModel()
		}
		a.Run.Use(a.first().String())
		fallback, hasFallback := a.Models.Fallback()
		if !hasFallback || fallback == ref {
			return a.complete(ctx, c, ref)
		}
		if a.failed[ref] {
			return a.complete(ctx, c, fallback)
		}
		got, err := a.complete(ctx, c, ref)
		if task.CodeOf(err) != task.ProviderFailed || ctx.Err() != nil {
			return got, err
		}
		a.failed[ref] = true
		a.Progress(fmt.Sprintf("%s takes over: %v", fallback, err))
		got, second := a.complete(ctx, c, fallback)
		if task.CodeOf(second) == task.ProviderFailed {
			second = task.Errorf(task.ProviderFailed, "%v; then the fallback: %v", err, second)
		}
		return got, second
	})
}

// complete writes the request again for as long as the provider's refusals teach something of the model.
func (a *Agent) complete(ctx context.Context, c *conversation, ref model.Ref) (got steps.Reply, err error) {
	got.Model = ref
	share := 1.0
	for range 4 {
		if err := context.Cause(ctx); err != nil {
			return got, err
		}
		request := c.request(a.Models.Traits(ctx, ref), share)
		request.OnText = a.OnText
		var usage model.Usage
		if spent := a.Run.Usage(); a.Purse == nil {
			request.Allowance = model.Allowance{Dollars: max(0, a.Limits.Dollars-spent.Dollars), Tokens: max(0, a.Limits.Tokens-spent.Unpriced)}
			got.Reply, usage, err = a.Models.Complete(ctx, ref, request)
		} else {
			got.Reply, usage, err = a.Purse.complete(ctx, a.Models, ref, request)
		}
		got.Usage.Add(usage)
		got.HadTools = len(request.Tools) > 0
		a.charge(ref, usage, err)
		if errors.Is(err, model.ErrTooLong) {
			share *= 0.75
		} else if !errors.Is(err, model.ErrNoTools) {
			break
		}
	}
	return got, err
}

func (a *Agent) charge(ref model.Ref, usage model.Usage, err error) {
	cost := paid(usage, err)
	a.Run.Charge(cost)
	if cost.Calls > 0 || task.CodeOf(err) == task.ProviderFailed {
		a.OnCall(ref, cost, err)
	}
}
