package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"forge/internal/agent"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// Bisection asks where a bad run went wrong, given a good one.
type Bisection struct {
	Good       string `json:"good"`
	Bad        string `json:"bad"`
	Expect     string `json:"expect,omitempty" doc:"Text that a good run's last reply, or one of its files, holds. Without it the battery judges"`
	JudgeModel string `json:"judge_model,omitempty" doc:"Judges runs with no task, by the good one's last reply"`
	Means
}

// Bisected is the answer, and the trials that show it.
type Bisected struct {
	Found   bool       `json:"found"`
	Step    *StepPair  `json:"step" doc:"The first step whose good value, a, rescues the bad run, whose own is b"`
	Summary string     `json:"summary"`
	Trials  []Trial    `json:"trials"`
	Usage   task.Usage `json:"usage"`
}

// Trial is one run that a bisection made, and removed again.
type Trial struct {
	What   string `json:"what"`
	Passed bool   `json:"passed"`
}

// suspect is a place where the runs differ. A trial of it takes the good run's steps up to through.
type suspect struct {
	steps.Pair
	through store.Step
}

type bisection struct {
	*Service
	Bisection
	result    Bisected
	purse     purse
	good, bad loaded
	// part is the index of the piece of work in which the runs part ways.
	part int
	// model and judge are for runs with no task.
	model, judge *agent.Agent
}

// Bisect finds a step such that the good run's values up to it rescue the bad run, and those before it do not. It has seen both.
func (s *Service) Bisect(ctx context.Context, request Bisection) (_ Bisected, err error) {
	request.Model = request.model()
	b := &bisection{Service: s, Bisection: request, result: Bisected{Trials: []Trial{}}}
	if request.Good == "" || request.Bad == "" {
		return b.result, task.Invalidf("give a good run and a bad one")
	} else if b.purse, err = newPurse(request.MaxBudget); err != nil {
		return b.result, err
	} else if b.good, err = s.load(ctx, request.Good); err != nil {
		return b.result, err
	} else if b.bad, err = s.load(ctx, request.Bad); err != nil {
		return b.result, err
	}
	switch {
	case b.good.ID == b.bad.ID:
		err = task.Invalidf("the good run and the bad one are the same")
	case b.good.isTask() != b.bad.isTask():
		err = task.Invalidf("one of the runs is a task's and the other is not, so neither can take the other's steps")
	case b.good.isTask():
		err = b.ofTasks(ctx)
	default:
		err = b.ofTalks(ctx)
	}
	b.result.Usage = b.purse.meter.Usage()
	return b.result, err
}

// checkLabels fails unless the runs are good and bad as they stand.
func (b *bisection) checkLabels(ctx context.Context, good, bad []store.Step) error {
	if b.Expect != "" {
		return b.checkExpected(ctx, good, bad)
	} else if passes, err := b.passes(ctx, good); err != nil || !passes {
		return cmp.Or(err, task.Invalidf("the good run, %s, does not pass; the good one comes first", b.good.ID))
	} else if passes, err := b.passes(ctx, bad); err != nil || passes {
		return cmp.Or(err, task.Invalidf("the bad run, %s, passes too; say what it lacks with expect", b.bad.ID))
	}
	return nil
}

func (b *bisection) checkExpected(ctx context.Context, good, bad []store.Step) error {
	if place, err := b.placeOf(ctx, good, b.Expect); err != nil || place == "" {
		return cmp.Or(err, task.Invalidf("the good run, %s, has %.80q neither in its last reply nor in a file; the good one comes first", b.good.ID, b.Expect))
	} else if place, err := b.placeOf(ctx, bad, b.Expect); err != nil || place != "" {
		return cmp.Or(err, task.Invalidf("the bad run, %s, has %.80q too, in %s; expect a text that it lacks", b.bad.ID, b.Expect, place))
	}
	return nil
}

func (b *bisection) passes(ctx context.Context, path []store.Step) (bool, error) {
	if b.Expect != "" {
		place, err := b.placeOf(ctx, path, b.Expect)
		return place != "", err
	} else if b.good.isTask() {
		verdict, _ := steps.Last(path, rungraph.Verdict)
		return steps.Read[steps.Verdict](verdict).State == task.Completed, nil
	}
	reference, _ := steps.Last(b.good.path, rungraph.Reply)
	reply, _ := steps.Last(path, rungraph.Reply)
	passes, _, err := judge(ctx, b.judge, steps.TalkOf(b.good.path[:max(0, reference.Number-1)]), reference, reply)
	return passes, err
}

func (b *bisection) note(what string, passed bool) {
	b.result.Trials = append(b.result.Trials, Trial{what, passed})
	b.Progress(what + map[bool]string{true: ": passes", false: ": fails"}[passed])
}

// search returns the index of a suspect that rescues while the one before does not, or -1 if not even the last does.
func search(suspects []suspect, rescues func(suspect) (bool, error)) (int, error) {
	low, high := 0, len(suspects)
	for low < high {
		middle := (low + high - 1) / 2
		if passed, err := rescues(suspects[middle]); err != nil {
			return -1, err
		} else if passed {
			high = middle
		} else {
			low = middle + 1
		}
	}
	if low == len(suspects) {
		return -1, nil
	}
	return low, nil
}

func (b *bisection) blame(found suspect) {
	b.result.Found, b.result.Step = true, b.shownPair(found.Pair)
	switch {
	case found.A == nil:
		b.result.Summary = fmt.Sprintf("Leaving out step %d of the bad run, a %s, rescues it.", found.B.Number, found.B.Kind)
	case found.B == nil:
		b.result.Summary = fmt.Sprintf("Step %d of the good run, a %s that the bad run lacks, is the first to rescue it.", found.A.Number, found.A.Kind)
	default:
		b.result.Summary = fmt.Sprintf("Step %d of the bad run, a %s, is the first whose good value rescues it.", found.B.Number, found.B.Kind)
	}
}

func (b *bisection) ofTalks(ctx context.Context) (err error) {
	if b.Expect == "" && b.JudgeModel == "" {
		return task.Invalidf("these runs have no report for the battery to judge by: give expect, or judge_model")
	} else if b.Expect == "" {
		if b.judge, err = b.speaker(b.JudgeModel, b.purse); err != nil {
			return err
		}
		defer b.judge.Models.Close()
	}
	if err := b.checkLabels(ctx, b.good.path, b.bad.path); err != nil {
		return err
	} else if b.model, err = b.speaker(cmp.Or(b.Model, b.ownModel(b.bad.Run)), b.purse); err != nil {
		return err
	}
	defer b.model.Models.Close()
	var suspects []suspect
	for _, pair := range divergences(b.good.path, b.bad.path) {
		if pair.A != nil && slices.Contains([]string{rungraph.Prompt, rungraph.Reply, rungraph.Result}, pair.A.Kind) {
			suspects = append(suspects, suspect{pair, *pair.A})
		}
	}
	sc := scriptOf(b.bad.path, b.good.path)
	found, err := search(suspects, func(s suspect) (passed bool, _ error) {
		run, err := b.branch(ctx, b.good.Run, forBisect, start{head: s.through})
		if err != nil {
			return false, err
		}
		tried, _, err := b.talkOn(ctx, run.ID, b.model, sc)
		if err == nil {
			passed, err = b.passes(ctx, tried.path)
			b.note(fmt.Sprintf("the good run to step %d, then %s", s.through.Number, b.model.Models.Default()), passed)
		}
		return passed, errors.Join(err, b.remove(ctx, run.ID))
	})
	if b.result.Summary = "No step's good value rescues the bad run."; found >= 0 {
		b.blame(suspects[found])
	}
	return err
}
