package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"forge/internal/agent"
	"forge/internal/engine"
	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// Forge cannot run the tools of a run that has no task. It takes such a run as a conversation, whose calls the record answers.

// purse is a budget that several models and trials draw on.
type purse struct {
	limit float64
	// meter counts what has been spent.
	meter *rungraph.Run
}

func newPurse(budget *float64) (purse, error) {
	p := purse{*cmp.Or(budget, new(engine.DefaultBudget)), new(rungraph.Run)}
	if p.limit < 0 || math.IsNaN(p.limit) || math.IsInf(p.limit, 0) {
		return p, task.Invalidf("max_budget must be a number of dollars, 0 or more")
	}
	return p, nil
}

func (p purse) left() *float64 { return new(max(0, p.limit-p.meter.Usage().Dollars)) }

// speaker returns the agent of a model, or of the default one if it has no name. The caller closes its Models.
func (s *Service) speaker(name string, p purse) (*agent.Agent, error) {
	configured := s.engine.Models()
	if name == "" && configured.Set == nil {
		return nil, task.Invalidf("this needs a model: give one, or set DEFAULT_PROVIDER")
	} else if name == "" {
		name = configured.Set.Default().String()
	}
	models, err := s.engine.OpenModel(name)
	configured.Limits.Dollars = p.limit
	return agent.New(agent.Config{Models: models, Limits: configured.Limits, Run: p.meter, OnCall: func(model.Ref, task.Usage, error) {}}), err
}

// script is what a record can say to a model.
type script struct {
	// results has those of each call in order, and prompts what was said after each answer that had no call.
	results map[string][]steps.Result
	prompts map[int][]steps.Prompt
	replies int
}

// scriptOf takes the last conversation of each path. The first path's word goes before that of the others.
func scriptOf(paths ...[]store.Step) script {
	sc := script{results: map[string][]steps.Result{}, prompts: map[int][]steps.Prompt{}}
	for _, path := range slices.Backward(paths) {
		results, prompts, key, answers := map[string][]steps.Result{}, map[int][]steps.Prompt{}, "", 0
		for _, step := range path {
			switch step.Kind {
			case rungraph.Call:
				key = steps.CallKey(steps.Read[model.Call](step))
			case rungraph.Result:
				results[key] = append(results[key], steps.Read[steps.Result](step))
				sc.results[key] = results[key]
			case rungraph.Reply:
				sc.replies, answers = sc.replies+1, answers+count(len(steps.Read[steps.Reply](step).Calls) == 0)
			case rungraph.Prompt:
				if prompt := steps.Read[steps.Prompt](step); prompt.Name != "" {
					answers, prompts = 0, map[int][]steps.Prompt{}
				} else if answers > 0 {
					prompts[answers] = append(prompts[answers], prompt)
					sc.prompts[answers] = prompts[answers]
				}
			}
		}
	}
	return sc
}

// talker carries a conversation on, as the steps of a run.
type talker struct {
	*Service
	loaded
	talk  steps.Talk
	voice *agent.Agent
}

func (t *talker) add(ctx context.Context, kind string, content any) error {
	step, err := t.graph.After(last(t.path), kind, content)
	if err == nil {
		t.path = append(t.path, step)
		t.talk.Add(step)
		err = t.graph.Advance(ctx, &t.Run, step, step)
	}
	return err
}

// converse goes on for as long as the script has something to say, and returns why it stopped if that was not the end.
func (t *talker) converse(ctx context.Context, sc script) (note string, err error) {
	t.talk = steps.TalkOf(t.path)
	for turns := sc.replies + t.voice.Limits.Turns; err == nil; {
		switch {
		case t.talk.AwaitsReply() && turns == 0:
			return "the model was stopped at FORGE_MAX_TURNS", nil
		case t.talk.AwaitsReply():
			turns, err = turns-1, t.hear(ctx)
		case len(t.talk.Pending) > 0:
			call := t.talk.Pending[0]
			if sc.results[steps.CallKey(call)] == nil {
				return fmt.Sprintf("the model called %s, for which the record has no result", steps.CallSummary(call)), nil
			}
			err = t.answer(ctx, call, sc.results[steps.CallKey(call)])
		default:
			prompts := sc.prompts[t.count(func(m model.Message) bool { return m.Role == model.Assistant && len(m.Calls) == 0 })]
			for _, prompt := range prompts {
				err = errors.Join(err, t.add(ctx, rungraph.Prompt, prompt))
			}
			if prompts == nil {
				return "", nil
			}
		}
	}
	return "", err
}

func (t *talker) count(wanted func(model.Message) bool) (n int) {
	for _, message := range t.talk.Messages {
		n += count(wanted(message))
	}
	return n
}

func (t *talker) hear(ctx context.Context) error {
	reply, err := t.voice.Respond(ctx, t.talk)
	if t.Usage.Add(steps.Paid(reply.Usage, count(err == nil))); err != nil {
		return errors.Join(err, t.graph.Advance(ctx, &t.Run, last(t.path)))
	}
	t.Model = reply.Model.String()
	return t.add(ctx, rungraph.Reply, reply)
}

// answer gives a call the result that it had when it had been made as often before, or else its last.
func (t *talker) answer(ctx context.Context, call model.Call, results []steps.Result) error {
	isSame := func(other model.Call) bool { return steps.CallKey(other) == steps.CallKey(call) }
	made := t.count(func(m model.Message) bool { return slices.ContainsFunc(m.Calls, isSame) })
	if step := last(t.path); step.Kind != rungraph.Call || !isSame(steps.Read[model.Call](step)) {
		if err := t.add(ctx, rungraph.Call, model.Call{Name: call.Name, Arguments: call.Arguments}); err != nil {
			return err
		}
	}
	return t.add(ctx, rungraph.Result, results[min(made, len(results))-1])
}

// branch stores a run that has no task.
func (s *Service) branch(ctx context.Context, source store.Run, purpose string, from start) (store.Run, error) {
	run := store.Run{ID: task.NewRunID(), Kind: source.Kind, Title: source.Title, Model: source.Model, Folder: source.Folder, Source: source.ID, Purpose: purpose}
	err := s.graph.Advance(ctx, &run, from.head, from.added...)
	return run, err
}

// talkOn carries a stored run on, and returns it as it then is.
func (s *Service) talkOn(ctx context.Context, id string, speaker *agent.Agent, sc script) (_ loaded, note string, _ error) {
	run, err := s.load(ctx, id)
	if err != nil {
		return run, "", err
	}
	t := &talker{Service: s, loaded: run, voice: speaker}
	note, err = t.converse(ctx, sc)
	return t.loaded, note, err
}

func (s *Service) forkTalk(ctx context.Context, source store.Run, from start, f Forking) (Outcome, error) {
	run, err := s.branch(ctx, source, forFork, from)
	if err != nil {
		return Outcome{}, err
	} else if f.Hold {
		shown, err := s.current(ctx, run.ID)
		return Outcome{Run: shown}, err
	}
	outcome, err := s.goOnTalking(ctx, run, f.Means)
	if err != nil && outcome.Usage.Calls == 0 {
		err = errors.Join(err, s.remove(ctx, run.ID))
	}
	return outcome, err
}

func (s *Service) continueTalk(ctx context.Context, run store.Run, means Means) (Outcome, error) {
	outcome, err := s.goOnTalking(ctx, run, means)
	if err == nil && outcome.Head == run.Head {
		err = task.Errorf(task.Conflict, "the run %s cannot go on: %s", run.ID, cmp.Or(outcome.Note, "it ends in an answer, and nothing was asked after that"))
	}
	return outcome, err
}

// goOnTalking answers a run's calls from its own record, and from that of its source if that is still there.
func (s *Service) goOnTalking(ctx context.Context, run store.Run, means Means) (outcome Outcome, _ error) {
	p, err := newPurse(means.MaxBudget)
	if err != nil {
		return outcome, err
	}
	speaker, err := s.speaker(cmp.Or(means.model(), s.ownModel(run)), p)
	if err != nil {
		return outcome, err
	}
	defer speaker.Models.Close()
	source, err := s.load(ctx, run.Source)
	if task.CodeOf(err) == task.NotFound {
		source, err = s.load(ctx, run.ID)
	}
	if err == nil {
		_, outcome.Note, err = s.talkOn(ctx, run.ID, speaker, scriptOf(source.path))
	}
	shown, shownErr := s.current(ctx, run.ID)
	if outcome.Run = shown; err != nil && shown.Head != run.Head && shown.Usage.Calls > 0 {
		err = fmt.Errorf("%w; the run so far is %s", err, run.ID)
	}
	return outcome, cmp.Or(err, shownErr)
}
