package runs

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
)

// Step is one as callers see it, with all that looks like a secret masked.
type Step struct {
	Number  int         `json:"number"`
	Hash    string      `json:"hash"`
	Parent  string      `json:"parent"`
	Kind    string      `json:"kind"`
	Summary string      `json:"summary"`
	Model   string      `json:"model,omitempty" doc:"The one that made a reply"`
	Usage   *task.Usage `json:"usage,omitempty"`
	Content any         `json:"content,omitempty"`
}

// Timeline is a run with its steps.
type Timeline struct {
	Run
	Steps []Step `json:"steps"`
}

// StepDetail is all that there is to see of a step.
type StepDetail struct {
	Step
	Text       string `json:"text" doc:"Its content, for people"`
	Diff       string `json:"diff" doc:"What a snapshot or a repair changes"`
	Rewritable bool   `json:"rewritable"`
	Value      string `json:"value" doc:"The text that a rewrite replaces"`
}

// Show returns a run, having checked every step's hash. A brief one has no step's content.
func (s *Service) Show(ctx context.Context, name string, isBrief bool) (Timeline, error) {
	run, err := s.load(ctx, name)
	if err != nil {
		return Timeline{}, err
	}
	shown, err := s.shown(ctx, run.Run)
	timeline := Timeline{Run: shown[0], Steps: make([]Step, len(run.path))}
	for i, step := range run.path {
		if timeline.Steps[i] = *s.brief(&step); !isBrief {
			timeline.Steps[i].Content = steps.Masked(step, s.graph.Redactor)
		}
	}
	return timeline, err
}

// brief gives nil for nil.
func (s *Service) brief(step *store.Step) *Step {
	if step == nil {
		return nil
	}
	// A secret is masked before it can be cut short.
	summary := strings.Join(strings.Fields(s.masked(fmt.Sprintf("%.1000s", steps.Summary(*step)))), " ")
	shown := &Step{Number: step.Number, Hash: step.Hash, Parent: step.Parent, Kind: step.Kind, Summary: fmt.Sprintf("%.160s", summary)}
	if step.Kind == rungraph.Reply {
		var reply steps.Reply
		if _ = json.Unmarshal([]byte(gjson.Get(step.Content, "{model,usage}").Raw), &reply); reply.Model != (model.Ref{}) { // its hash holds
			shown.Model, shown.Usage = reply.Model.String(), new(steps.Paid(reply.Usage, 1))
		}
	}
	return shown
}

// Step returns one step of a run.
func (s *Service) Step(ctx context.Context, name, stepName string) (StepDetail, error) {
	run, err := s.find(ctx, name)
	if err != nil {
		return StepDetail{}, err
	}
	rest, err := s.locate(ctx, run, stepName)
	if err != nil {
		return StepDetail{}, err
	}
	return s.detail(ctx, rest[0])
}

// StepByHash is Step for a hash that is known whole.
func (s *Service) StepByHash(ctx context.Context, hash string) (StepDetail, error) {
	step, err := s.graph.Step(ctx, hash)
	if err != nil {
		return StepDetail{}, err
	}
	return s.detail(ctx, step)
}

func (s *Service) detail(ctx context.Context, step store.Step) (StepDetail, error) {
	value, isRewritable := steps.Value(step)
	attempt, _ := steps.AttemptOf(step)
	detail := StepDetail{Step: *s.brief(&step), Text: s.masked(steps.Text(step)), Diff: s.masked(attempt.Diff), Rewritable: isRewritable, Value: s.masked(value)}
	if detail.Content = steps.Masked(step, s.graph.Redactor); step.Kind != rungraph.Snapshot {
		return detail, nil
	}
	before, err := s.graph.Step(ctx, step.Prior)
	if err != nil {
		return detail, err
	}
	files, err := s.compareFiles(ctx, before, step)
	detail.Diff = files.Diff
	return detail, err
}
