package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"forge/internal/engine"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
)

// MaxRewriteBytes is the size of the largest reply that Forge takes from a model.
const MaxRewriteBytes = 4 << 20

// Means are what a run may use to go on.
type Means struct {
	Model     string   `json:"model,omitempty" doc:"[provider/]model, for the replies from here on"`
	Provider  string   `json:"provider,omitempty" doc:"That of model, or one whose default model to use"`
	MaxBudget *float64 `json:"max_budget,omitempty" doc:"US dollars that those may cost"`
}

// model returns Model, with Provider if there is one.
func (m Means) model() string {
	if m.Provider == "" || strings.HasPrefix(m.Model, m.Provider+"/") {
		return m.Model
	}
	return m.Provider + "/" + m.Model
}

// Forking asks for a run that shares another's steps up to one of them.
type Forking struct {
	At      string  `json:"at" doc:"A step's number, or the start of its hash"`
	Rewrite *string `json:"rewrite,omitempty" doc:"A value to take the place of that step's"`
	Again   bool    `json:"again,omitempty" doc:"Leave that step out, so that it is made anew"`
	Hold    bool    `json:"hold,omitempty" doc:"Stop there, until the run is continued"`
	Means
}

// Outcome is a run that has been made or carried on.
type Outcome struct {
	Run
	Note string `json:"note,omitempty" doc:"Why a run with no task stopped where it did"`
}

// start is where a new run begins: at head, with those of the steps up to there that are new.
type start struct {
	head  store.Step
	added []store.Step
	// goal, if set, takes the place of the task's.
	goal string
}

// Fork makes a run from another. A server's returns at once if it has a task.
func (s *Service) Fork(ctx context.Context, name string, f Forking) (Outcome, error) {
	source, err := s.find(ctx, name)
	if err = cmp.Or(f.check(), err); err != nil {
		return Outcome{}, err
	}
	rest, err := s.locate(ctx, source, f.At)
	if err != nil {
		return Outcome{}, err
	}
	from, err := s.startOf(ctx, source, rest, f)
	if err != nil {
		return Outcome{}, err
	}
	if source.Kind != store.TaskRun {
		return s.forkTalk(ctx, source, from, f)
	}
	course := store.Course{Model: cmp.Or(f.model(), s.ownModel(source)), Renews: true}
	t, err := s.derive(ctx, source, forFork, from, course, f.MaxBudget)
	if err != nil {
		return Outcome{}, err
	} else if !f.Hold {
		if err := s.engine.Continue(ctx, t.ID, engine.Continuation{KeepsCourse: true}); err != nil {
			return Outcome{}, errors.Join(err, s.remove(ctx, t.ID))
		}
	}
	run, err := s.current(ctx, t.ID)
	return Outcome{Run: run}, err
}

func (f Forking) check() error {
	switch {
	case strings.TrimSpace(f.At) == "":
		return task.Invalidf("at is empty: give a step's number, or the start of its hash")
	case f.Rewrite == nil:
		return nil
	case f.Again:
		return task.Invalidf("a step is either rewritten or made again, and not both")
	case len(*f.Rewrite) > MaxRewriteBytes:
		return task.Errorf(task.PayloadTooLarge, "rewrite is larger than the limit of %d MiB", MaxRewriteBytes>>20)
	case strings.TrimSpace(*f.Rewrite) == "" || !text.ValidString(*f.Rewrite):
		return task.Invalidf("rewrite must be UTF-8 text that is not blank, with no NUL character")
	}
	return nil
}

// startOf takes the step to fork at, and those after it. A snapshot goes with the step before it.
func (s *Service) startOf(ctx context.Context, source store.Run, rest []store.Step, f Forking) (from start, err error) {
	step := rest[0]
	if step.Kind == rungraph.Snapshot && f.Rewrite == nil {
		if step, err = s.graph.Step(ctx, step.Parent); err != nil {
			return from, err
		}
		rest = slices.Insert(rest, 0, step)
	}
	hasSnapshot := len(rest) > 1 && rest[1].Kind == rungraph.Snapshot
	parent, err := s.graph.Step(ctx, step.Parent)
	switch isOpening := step.Number == 1 || step.Kind == rungraph.Work; {
	case err != nil:
		return from, err
	case f.Rewrite != nil:
		return s.rewritten(ctx, source, parent, rest[:1+count(hasSnapshot)], *f.Rewrite)
	case f.Again && !isOpening, step.Kind == rungraph.Verdict: // a verdict is never taken over
		return start{head: parent}, nil
	}
	return start{head: rest[count(hasSnapshot)]}, nil
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// rewritten takes a step, with its snapshot if it has one.
func (s *Service) rewritten(ctx context.Context, source store.Run, parent store.Step, old []store.Step, value string) (from start, _ error) {
	if old[0].Kind == rungraph.Call && source.Kind != store.TaskRun {
		return from, task.Invalidf("Forge cannot run this run's tools: rewrite the reply that made the call, or its result")
	}
	content, err := steps.Rewritten(old[0], value)
	if err != nil {
		return from, err
	} else if old[0].Kind == rungraph.Goal {
		from.goal = value
	}
	from.head, err = s.graph.After(parent, old[0].Kind, content)
	if from.added = []store.Step{from.head}; err == nil && len(old) > 1 {
		from.head, err = s.graph.Moved(ctx, old[1], from.head)
		from.added = append(from.added, from.head)
	}
	return from, err
}

// ownModel returns a run's model if that can be used and is not the default, and else nothing.
func (s *Service) ownModel(run store.Run) string {
	if configured := s.engine.Models().Set; run.Model == "" || configured != nil && configured.Default().String() == run.Model || !s.canUse(run.Model) {
		return ""
	}
	return run.Model
}

func (s *Service) canUse(model string) bool {
	models, err := s.engine.OpenModel(model)
	if err == nil {
		models.Close()
	}
	return err == nil && model != ""
}

// derive makes a paused task from another's run.
func (s *Service) derive(ctx context.Context, source store.Run, purpose string, from start, course store.Course, budget *float64) (task.Task, error) {
	return s.engine.Derive(ctx, engine.Derivation{
		Run: store.Run{Source: source.ID, Purpose: purpose, Model: source.Model}, Head: from.head, Added: from.added, Goal: from.goal, Course: course, Budget: budget,
	})
}

// Continue carries a run on from its end. If its task cannot be resumed, since it was cancelled or its process is gone, a fork is.
func (s *Service) Continue(ctx context.Context, name string, means Means) (Outcome, error) {
	run, err := s.find(ctx, name)
	if err != nil {
		return Outcome{}, err
	} else if run.Kind != store.TaskRun {
		return s.continueTalk(ctx, run, means)
	}
	record, err := s.graph.Store.Get(ctx, run.ID)
	if means.Model = means.model(); means.Model == "" && !s.canUse(record.Work.Course.Model) {
		means.Model = s.ownModel(run)
	}
	switch hasModel := cmp.Or(means.Model, record.Work.Course.Model) != "" || s.engine.Models().Set != nil; {
	case err != nil:
		return Outcome{}, err
	case record.State == task.Completed:
		return Outcome{}, task.Errorf(task.Conflict, "the run %s is COMPLETED; fork it to take another way", run.ID)
	case run.Model != "" && !hasModel && record.Work.Course.Source == "":
		return Outcome{}, task.Invalidf("the run was made with %s, which is not set up: set DEFAULT_PROVIDER, or give a model", run.Model)
	case record.State == task.Cancelled, !record.Stopped() && record.Work.Ticket == "":
		return s.Fork(ctx, run.ID, Forking{At: "last", Means: means})
	}
	if err := s.engine.Continue(ctx, run.ID, engine.Continuation{Model: means.Model, Budget: means.MaxBudget}); err != nil {
		return Outcome{}, err
	}
	shown, err := s.current(ctx, run.ID)
	return Outcome{Run: shown}, err
}

// Await returns an outcome as it is once its task has stopped, or the time is up.
func (s *Service) Await(ctx context.Context, outcome Outcome, patience time.Duration) Outcome {
	if outcome.TaskID == "" || patience == 0 {
		return outcome
	}
	_, err := s.engine.Wait(ctx, outcome.TaskID, patience)
	if later, laterErr := s.current(ctx, outcome.ID); err == nil && laterErr == nil { // or else it is accepted all the same
		outcome.Run = later
	}
	return outcome
}
