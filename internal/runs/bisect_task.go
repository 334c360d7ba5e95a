package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// ofTasks needs no model: each trial takes the good run up to a step, and the bad run's recorded replies after it.
func (b *bisection) ofTasks(ctx context.Context) error {
	goodParts, badParts := steps.Parts(b.good.path), steps.Parts(b.bad.path)
	for b.part < min(len(goodParts), len(badParts))-1 && last(goodParts[b.part]).Hash == last(badParts[b.part]).Hash {
		b.part++
	}
	good, bad := goodParts[b.part], badParts[b.part]
	if err := cmp.Or(b.checkStopped(ctx, b.good.ID), b.checkStopped(ctx, b.bad.ID), b.checkLabels(ctx, good, bad)); err != nil {
		return err
	} else if b.Model != "" {
		models, err := b.engine.OpenModel(b.Model)
		if err != nil {
			return err
		}
		models.Close()
	}
	tape := store.Course{Tape: b.bad.ID, TapePart: b.part}
	if passed, err := b.trial(ctx, "the bad run again", b.bad.Run, tapeStart(bad), tape); err != nil || passed {
		b.result.Summary = "The bad run passes when it is replayed, so its fault is in none of its steps: a flaky test or the machine failed it."
		return err
	}
	input, suspects := suspectsOf(good, bad)
	found, err := search(suspects, func(s suspect) (bool, error) {
		return b.trial(ctx, fmt.Sprintf("the good run to step %d, then the bad run's replies", s.through.Number), b.good.Run, s.through, tape)
	})
	if found < 0 {
		b.result.Summary = "No step's good value rescues the bad run: the good run itself no longer passes, or the two differ in their code or spec."
		return err
	}
	if b.blame(suspects[found]); input != nil && found > 0 {
		return b.tryInput(ctx, *input, bad)
	}
	return nil
}

// suspectsOf returns the good run's replies that differ. If the runs part at something that no reply made, that comes first, and is input.
func suspectsOf(good, bad []store.Step) (input *suspect, suspects []suspect) {
	badTape := steps.TapeOf(bad)
	for place, reply := range steps.TapeOf(good) {
		if other, exists := badTape[place]; !exists {
			suspects = append(suspects, suspect{steps.Pair{A: &reply}, reply})
		} else if steps.Meaning(other) != steps.Meaning(reply) {
			suspects = append(suspects, suspect{steps.Pair{A: &reply, B: &other}, reply})
		}
	}
	slices.SortFunc(suspects, func(a, b suspect) int { return a.through.Number - b.through.Number })
	differing := divergences(good, bad)
	if differing == nil || differing[0].A == nil {
		return nil, suspects
	}
	first := differing[0]
	if slices.Contains([]string{rungraph.Reply, rungraph.Verdict}, first.A.Kind) || first.B == nil || first.B.Kind != first.A.Kind {
		return nil, suspects
	}
	input = &suspect{first, beforeNextReply(good, *first.A)}
	return input, slices.Insert(suspects, 0, *input)
}

// beforeNextReply returns the last step, from one on, that a model's next reply or the verdict follows from.
func beforeNextReply(part []store.Step, from store.Step) store.Step {
	rest := part[from.Number-part[0].Number:]
	if i := slices.IndexFunc(rest, func(step store.Step) bool { return step.Kind == rungraph.Reply || step.Kind == rungraph.Verdict }); i > 0 {
		return rest[i-1]
	}
	return last(rest)
}

// tryInput asks whether the bad reply only followed from what the model was told. Only a model can show that.
func (b *bisection) tryInput(ctx context.Context, input suspect, bad []store.Step) error {
	name := cmp.Or(b.Model, b.bad.Model)
	earlier := fmt.Sprintf(" The runs differ earlier, at the bad run's step %d, a %s", input.B.Number, input.B.Kind)
	if !b.canUse(name) || len(steps.TapeOf(bad)) == 0 {
		b.result.Summary += earlier + "; give a model to test whether that is the cause."
		return nil
	}
	course := store.Course{Model: name}
	rescued, err := b.trial(ctx, fmt.Sprintf("the good run to step %d, then %s", input.through.Number, name), b.good.Run, input.through, course)
	if err == nil && rescued {
		control := beforeNextReply(bad, *input.B)
		var passesAnyway bool
		passesAnyway, err = b.trial(ctx, fmt.Sprintf("the bad run to step %d, then %s", control.Number, name), b.bad.Run, control, course)
		rescued = !passesAnyway
	}
	switch code := task.CodeOf(err); {
	case code == task.BudgetExceeded || code == task.ProviderFailed:
		b.result.Summary, err = b.result.Summary+earlier+", which could not be tested: "+err.Error(), nil
	case err == nil && rescued:
		b.blame(input)
	case err == nil:
		b.result.Summary += earlier + ", which made no difference to " + name + "."
	}
	return err
}

// trial fails if the task ended for a reason that says nothing of its steps.
func (b *bisection) trial(ctx context.Context, what string, source store.Run, from store.Step, course store.Course) (passed bool, _ error) {
	tried, err := b.try(ctx, source, forBisect, from, course, b.purse)
	if err = cmp.Or(err, inconclusive(tried.Task)); err == nil {
		passed, err = b.passes(ctx, tried.part)
		b.note(what, passed)
	}
	if tried.ID != "" {
		err = errors.Join(err, b.remove(ctx, tried.ID))
	}
	return passed, err
}

func inconclusive(t task.Task) error {
	switch {
	case t.State != task.Completed && t.State != task.Failed:
		return task.Errorf(task.Conflict, "the trial %s was left %s by someone else", t.ID, t.State)
	case t.Error != nil && *t.Error != task.ChecksFailed && *t.Error != task.NeedsModel:
		return task.Errorf(*t.Error, "%s", *t.ErrorMessage)
	}
	return nil
}
