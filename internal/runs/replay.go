package runs

import (
	"context"
	"fmt"
	"slices"

	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// Replayed is how a run went when it was made again.
type Replayed struct {
	RunID     string       `json:"run_id"`
	Same      bool         `json:"same" doc:"The same files and verdict came out; or, of a run with no task, the same steps"`
	SameFiles bool         `json:"same_files"`
	Usage     task.Usage   `json:"usage" doc:"What the replay paid for"`
	Parts     []ReplayPart `json:"parts" doc:"The build, and each repair or refactoring that was asked for later"`
}

// ReplayPart is one piece of work, made again from what it started with.
type ReplayPart struct {
	Work            string     `json:"work"`
	ReplayID        string     `json:"replay_id" doc:"The run that it made"`
	StateBefore     task.State `json:"state_before,omitempty"`
	State           task.State `json:"state,omitempty"`
	FirstDivergence *StepPair  `json:"first_divergence" doc:"Its a is the recorded step"`
	Note            string     `json:"note,omitempty"`
	FileDifference
}

// Replay does a run's work again, with every tool and check run afresh. Its replies are the recorded ones, unless a model is given.
func (s *Service) Replay(ctx context.Context, name string, means Means) (Replayed, error) {
	source, err := s.load(ctx, name)
	if err != nil {
		return Replayed{}, err
	}
	p, err := newPurse(means.MaxBudget)
	if err != nil {
		return Replayed{}, err
	} else if !source.isTask() {
		return s.replayTalk(ctx, source, means.model(), p)
	} else if err := s.checkStopped(ctx, source.ID); err != nil {
		return Replayed{}, err
	}
	result := Replayed{RunID: source.ID, Same: true, SameFiles: true}
	parts := steps.Parts(source.path)
	for i, part := range parts {
		if _, hasVerdict := steps.Last(part, rungraph.Verdict); !hasVerdict && i < len(parts)-1 && len(steps.TapeOf(part)) == 0 {
			continue // it was paused, and the next part is its rest
		}
		replayed, err := s.replayPart(ctx, source, i, means.model(), p)
		if err != nil {
			return result, err
		}
		result.Parts, result.SameFiles = append(result.Parts, replayed), result.SameFiles && len(replayed.Files) == 0
		result.Same = result.Same && result.SameFiles && (replayed.StateBefore == "" || replayed.StateBefore == replayed.State)
	}
	result.Usage = p.meter.Usage()
	return result, nil
}

func (s *Service) checkStopped(ctx context.Context, id string) error {
	record, err := s.graph.Store.Get(ctx, id)
	if err == nil && !record.Stopped() && record.Work.Ticket != "" {
		err = task.Errorf(task.Conflict, "the task %s is %s; wait until it has stopped", id, record.State)
	}
	return err
}

// trial is a task that was derived and has stopped, with the last part of its run.
type trial struct {
	task.Task
	part []store.Step
}

func (s *Service) try(ctx context.Context, source store.Run, purpose string, from store.Step, course store.Course, p purse) (tried trial, err error) {
	if tried.Task, err = s.derive(ctx, source, purpose, start{head: from}, course, p.left()); err != nil {
		return tried, err
	}
	ended, err := s.engine.CarryOut(ctx, tried.ID)
	if err != nil {
		return tried, err
	}
	p.meter.Charge(ended.Usage)
	run, err := s.load(ctx, ended.ID)
	if err != nil {
		return tried, err
	}
	parts := steps.Parts(run.path)
	return trial{ended, parts[len(parts)-1]}, nil
}

// openingOf returns the step that a part's work starts from.
func openingOf(part []store.Step) store.Step {
	return part[count(len(part) > 1 && part[1].Kind == rungraph.Snapshot)]
}

// tapeStart is openingOf, but for a fork whose own steps no reply would make: then it is the last of those.
func tapeStart(part []store.Step) store.Step {
	from := openingOf(part)
	for i, step := range part {
		if steps.IsRewritten(step) {
			from = openingOf(part[i:])
		}
	}
	return from
}

func (s *Service) replayPart(ctx context.Context, source loaded, index int, model string, p purse) (ReplayPart, error) {
	part := steps.Parts(source.path)[index]
	result := ReplayPart{Work: "build"}
	if part[0].Kind == rungraph.Work {
		result.Work = steps.Read[steps.Work](part[0]).Work
	}
	from, course := openingOf(part), store.Course{Model: model}
	if model == "" {
		from, course.Tape, course.TapePart = tapeStart(part), source.ID, index
	}
	s.Progress("replaying the " + result.Work)
	tried, err := s.try(ctx, source.Run, forReplay, from, course, p)
	if err != nil {
		return result, err
	}
	verdict, hasVerdict := steps.Last(part, rungraph.Verdict)
	result.ReplayID, result.State, result.StateBefore = tried.ID, tried.State, steps.Read[steps.Verdict](verdict).State
	if !hasVerdict {
		result.Note = "the run stopped before its verdict, and the replay went on to one"
	} else if tried.Error != nil && tried.State != result.StateBefore {
		result.Note = *tried.ErrorMessage
	}
	if differing := divergences(part, tried.part); differing != nil {
		result.FirstDivergence = s.shownPair(differing[0])
	}
	result.FileDifference, err = s.compareFiles(ctx, last(part), last(tried.part))
	return result, err
}

func (s *Service) replayTalk(ctx context.Context, source loaded, model string, p purse) (Replayed, error) {
	opening := slices.IndexFunc(source.path, steps.Opens)
	if model == "" || opening < 0 {
		return Replayed{}, task.Invalidf("the run %s is whole, but has no task whose tools and checks Forge could run again; give a model to replay it against", source.ID)
	}
	speaker, err := s.speaker(model, p)
	if err != nil {
		return Replayed{}, err
	}
	defer speaker.Models.Close()
	run, err := s.branch(ctx, source.Run, forReplay, start{head: source.path[opening]})
	if err != nil {
		return Replayed{}, err
	}
	again, note, err := s.talkOn(ctx, run.ID, speaker, scriptOf(source.path))
	if err != nil {
		return Replayed{}, fmt.Errorf("%w; the replay so far is %s", err, run.ID)
	}
	part := ReplayPart{Work: "conversation", ReplayID: run.ID, Note: note, FileDifference: FileDifference{Files: []FileChange{}}}
	if differing := divergences(source.path, again.path); differing != nil {
		part.FirstDivergence = s.shownPair(differing[0])
	}
	_, hasFiles := steps.Last(source.path, rungraph.Snapshot)
	return Replayed{RunID: source.ID, Same: part.FirstDivergence == nil, SameFiles: !hasFiles, Usage: p.meter.Usage(), Parts: []ReplayPart{part}}, nil
}
