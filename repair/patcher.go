package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"forge/internal/agent"
	"forge/internal/patch"
	"forge/internal/rungraph"
	"forge/internal/syntax"
	"forge/internal/task"
)

const modelFixer = "model"

const repairSystem = "You are a careful programmer, repairing a project. Find the cause of each fault, and make the smallest change that " +
	"is right for every input. Tests, manifests and checker settings are frozen. Well-known packages that you import are added for you."

// patcher is the model's part of the loop: one conversation, in which each check of changed files is an attempt.
type patcher struct {
	*looping
	agent *agent.Agent
	// refused holds what the guard has refused since the last attempt, and why.
	refused patch.Patch
	why     string
	// isReplayed says that the observation is one from the run's record, whose screenshots are gone.
	isReplayed bool
}

// forModel leaves out what only a change to a frozen file could answer.
func (s *looping) forModel() []fault {
	return slices.DeleteFunc(s.open(), func(f fault) bool {
		isLocal := f.class == task.LintFault || f.class == task.SyntaxFault
		return isLocal && frozen(f.File) != nil || f.Rule == "install-failed"
	})
}

func (s *looping) tryModel(ctx context.Context) (hasTried bool, err error) {
	if s.Model == nil || s.hasAsked || s.guard.isStuck() || len(s.forModel()) == 0 {
		return false, nil
	}
	s.hasAsked = true
	p := &patcher{looping: s}
	if p.agent, err = s.Model(ctx, s.draft); err != nil {
		return false, err
	}
	shown, err := rungraph.Changing(ctx, p.agent.Run, rungraph.Check, func() (evidence, error) { return s.locate(s.forModel()) })
	if err != nil {
		return false, err
	}
	attempts := len(s.guard.series)
	err = p.agent.Work(ctx, agent.Job{
		Name: "repair", System: repairSystem, Prompt: s.background() + "The checks fail.\n" + shown.Text + "\n\nRepair the code.", Files: shown.Files,
		Tools: s.tools(), Guard: p.guardChange, Judge: p.judge,
	})
	if !isModelsLimit(err) && err != nil {
		return false, err
	}
	s.CutShort = err
	return true, p.finish(ctx, len(s.guard.series) == attempts)
}

// background gives the goal, and what an earlier conversation has tried on these files.
func (s *looping) background() (told string) {
	if s.Asked != "" {
		told = "The project's goal:\n" + s.Asked + "\n\n"
	}
	for _, earlier := range s.guard.series {
		if earlier.Fixer == modelFixer && earlier.Base == s.tree && earlier.Diff != "" {
			told += fmt.Sprintf("This patch was tried and not kept: %s.%s\n", earlier.Reason, agent.Fenced("", agent.Clip(earlier.Diff, 3000)))
		}
	}
	return told
}

// finish weighs what the model left unchecked, and notes a conversation that came to no attempt at all.
func (p *patcher) finish(ctx context.Context, hasNone bool) error {
	changes, err := p.drafted()
	_, gaveUp := errors.AsType[*agent.GaveUp](p.CutShort)
	switch {
	case err != nil:
	case len(changes)+len(p.refused) > 0:
		err = p.attempt(ctx)
	case hasNone && gaveUp:
		err = p.settle(trial{Attempt: task.Repair{
			Class: p.forModel()[0].class, Fixer: modelFixer, Outcome: task.RepairNoPatch, Reason: "it changed nothing, and " + p.CutShort.Error(),
			Files: []string{}, Base: p.tree, Tree: p.tree,
		}})
	}
	if err == nil && p.isReplayed {
		err = p.observeBest(ctx)
	}
	return err
}

func (p *patcher) guardChange(change agent.Change) error {
	err := p.permit(change, false)
	if err != nil {
		refused := patch.Change{Path: change.Path, Before: []byte(change.Before), After: []byte(change.After)}
		p.refused, p.why = p.refused.Then(patch.Patch{refused}), err.Error()
	}
	return err
}

func (p *patcher) judge(ctx context.Context) (remains string, _ error) {
	attempts := len(p.guard.series)
	if err := p.attempt(ctx); err != nil {
		return "", err
	}
	if len(p.guard.series) == attempts {
		return "You have changed nothing, and the checks still fail.", nil
	}
	last := p.guard.series[attempts]
	isRepeat := last.Outcome == task.RepairRefused && last.Tree != last.Base
	if len(p.forModel()) == 0 {
		return "", nil
	} else if !p.guard.allowsMore() || p.guard.isStuck() || isRepeat {
		if isRenewed, err := p.agent.Renewed(ctx, "by LoopGuard"); err != nil || !isRenewed {
			return "", err
		}
		p.guard.renew()
	}
	if !last.IsKept() {
		return fmt.Sprintf("Your patch was not kept: %s.\nThe files are as they were before it. Try another way.", last.Reason), nil
	}
	return rungraph.Once(ctx, p.agent.Run, rungraph.Check, func() (string, error) {
		shown, err := p.locate(p.forModel())
		return "Your patch was kept, but the checks still fail.\n" + shown.Text, err
	})
}

// attempt weighs what the model has changed or tried to change, if anything, as one step of the run.
func (p *patcher) attempt(ctx context.Context) error {
	isLive := false
	tried, err := rungraph.Changing(ctx, p.agent.Run, rungraph.Check, func() (trial, error) {
		isLive = true
		return p.weighProposal(ctx)
	})
	if p.refused = nil; err != nil || tried.Attempt.Outcome == "" {
		return err
	}
	if tried.Attempt.IsKept() {
		p.isReplayed = !isLive
	}
	return p.settle(tried)
}

func (p *patcher) weighProposal(ctx context.Context) (trial, error) {
	attempt := task.Repair{Class: p.forModel()[0].class, Fixer: modelFixer}
	err := p.describe(&attempt)
	switch {
	case err != nil || len(attempt.Files)+len(p.refused) == 0:
		return trial{}, err
	case len(attempt.Files) == 0:
		attempt.Hash, attempt.Diff, attempt.Files, attempt.Reason = p.refused.Hash(), p.shown(p.refused), p.refused.Files(), p.why
		return trial{Attempt: attempt}, nil
	case attempt.Outcome != "":
		return trial{Attempt: attempt}, p.rollBack()
	}
	proposed := attempt.Tree
	if err := p.polish(ctx, p.Observation, attempt.Files); err != nil {
		return trial{}, err
	}
	tried, err := p.weigh(ctx, attempt)
	if tried.Attempt.Tree != proposed {
		tried.Attempt.Proposed = proposed
	}
	if len(p.refused) > 0 {
		tried.Attempt.Reason += "; a part was refused: " + p.why
	}
	return tried, err
}

// polish has the fixers finish a model's files, which no tokens need be spent on.
func (b *bench) polish(ctx context.Context, before Observation, files []string) error {
	report, err := b.glance(ctx)
	if err != nil {
		return err
	}
	return b.fix(ctx, &fixing{
		mayChange: func(name string) bool { return slices.Contains(files, name) && !syntax.IsTest(name) },
		testsFail: before.check(task.Tests).Status == task.CheckFailed,
	}, report)
}
