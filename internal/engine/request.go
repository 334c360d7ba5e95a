package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"forge/internal/origin"
	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/text"
	"forge/synth"
	"forge/workspaces"
)

// Limits on a request.
const (
	maxGoal         = 20_000 // characters, of the goal and of each requirement
	maxRequirements = 200
	MaxSpecBytes    = 8 << 20

	maxRequirementsText = 200_000 // characters, of all requirements together
)

// DefaultBudget is a task's max_budget unless the caller gives one.
const DefaultBudget = 10.0

// Request asks for a project.
type Request struct {
	Goal         string   `json:"goal" doc:"What to build, in plain words; at most 20,000 characters"`
	Requirements []string `json:"requirements,omitempty" doc:"Further things that must hold; at most 200"`
	Mode         string   `json:"mode,omitempty" doc:"autonomous (the default), plan_only, interactive or verify_only"`
	MaxBudget    *float64 `json:"max_budget,omitempty" doc:"US dollars of model use; 10 by default"`
	Stack        string   `json:"stack,omitempty" doc:"python (the default), node or go"`
	Spec         string   `json:"spec,omitempty" doc:"A SQL schema, or an OpenAPI 3 document in YAML or JSON, which decides the entities"`
	AfterTool    []string `json:"after_tool,omitempty" doc:"Rules of the form tool:[provider/]model, which choose the model for the turn after that tool's result"`
	WebhookURL   string   `json:"webhook_url,omitempty" doc:"Where to post when the task starts and ends, on a host in FORGE_CALLBACK_HOSTS"`
	origin.Origin
}

func (r Request) inputs() store.Inputs {
	return store.Inputs{Spec: r.Spec, AfterTool: r.AfterTool, Files: r.Files, RepoURL: r.RepoURL, LocalPath: r.LocalPath}
}

func newTask(request Request) task.Task {
	id, now := task.NewID(), store.Now()
	t := task.Task{
		TaskID: id, ID: id, Goal: request.Goal, Requirements: []string{},
		Mode: task.Mode(cmp.Or(text.Fold(request.Mode), string(task.Autonomous))), Stack: text.Fold(request.Stack),
		State: task.Ready, WorkspacePath: workspaces.RelativePath(id), MaxBudget: *cmp.Or(request.MaxBudget, new(DefaultBudget)),
		CreatedAt: now, UpdatedAt: now, Plan: freshPlan(),
		Ledger: []task.Entry{}, Assumptions: []string{}, Repairs: []task.Repair{},
	}
	for _, requirement := range request.Requirements {
		if !isBlank(requirement) {
			t.Requirements = append(t.Requirements, requirement)
		}
	}
	return t
}

// accept checks a request, and returns the task that it makes.
func (e *Engine) accept(ctx context.Context, request Request) (task.Task, error) {
	t := newTask(request)
	if err := cmp.Or(checkText(t), checkOptions(t), e.checkOrigin(t.Mode, request), e.checkCallback(request.WebhookURL)); err != nil {
		return task.Task{}, err
	}
	if _, err := routesOf(e.config.Models.Set, request.AfterTool); err != nil {
		return task.Task{}, err
	}
	if len(request.Spec) > MaxSpecBytes {
		return task.Task{}, task.Errorf(task.PayloadTooLarge, "spec is larger than the limit of %d MiB", MaxSpecBytes>>20)
	}
	if request.Spec != "" { // a spec that cannot be read is the caller's mistake, not a failed build
		if _, err := synth.Read(ctx, synth.Input{Spec: request.Spec}); err != nil {
			return task.Task{}, err
		}
	}
	return t, nil
}

func checkText(t task.Task) error {
	requirements := strings.Join(t.Requirements, "")
	switch goalLength, requirementsLength := utf8.RuneCountInString(t.Goal), utf8.RuneCountInString(requirements); {
	case isBlank(t.Goal):
		return task.Invalidf("goal is empty: say what to build")
	case goalLength > maxGoal:
		return task.Invalidf("goal has %d characters; the limit is %d", goalLength, maxGoal)
	case len(t.Requirements) > maxRequirements:
		return task.Invalidf("requirements has %d entries; the limit is %d", len(t.Requirements), maxRequirements)
	case requirementsLength > maxRequirementsText:
		return task.Invalidf("requirements have %d characters in all; the limit is %d", requirementsLength, maxRequirementsText)
	case !text.ValidString(t.Goal + requirements):
		return task.Invalidf("goal and requirements must be UTF-8 text with no NUL character")
	}
	for i, requirement := range t.Requirements {
		if length := utf8.RuneCountInString(requirement); length > maxGoal {
			return task.Invalidf("requirement %d has %d characters; the limit is %d", i+1, length, maxGoal)
		}
	}
	return nil
}

func checkOptions(t task.Task) error {
	switch {
	case !slices.Contains([]task.Mode{task.Autonomous, task.PlanOnly, task.Interactive, task.VerifyOnly}, t.Mode):
		return task.Invalidf("mode %.40q is not autonomous, plan_only, interactive or verify_only", t.Mode)
	case !slices.Contains([]string{"", "python", "node", "go"}, t.Stack):
		return task.Invalidf("stack %.40q is not python, node or go", t.Stack)
	}
	return checkBudget(t.MaxBudget)
}

func checkBudget(dollars float64) error {
	if dollars < 0 || math.IsNaN(dollars) || math.IsInf(dollars, 0) {
		return task.Invalidf("max_budget must be a number of dollars, 0 or more")
	}
	return nil
}

func (e *Engine) checkOrigin(mode task.Mode, request Request) error {
	switch {
	case request.IsZero() && mode == task.VerifyOnly:
		return task.Invalidf("verify_only needs code to check: files, repo_url or local_path (--from on the command line)")
	case request.IsZero():
		return nil
	case request.Spec != "":
		return task.Invalidf("spec is for a new project, and cannot go with existing code")
	}
	return e.config.Imports.Check(request.Origin)
}

func (e *Engine) checkCallback(address string) error {
	if address == "" {
		return nil
	} else if err := e.mesh.CheckCallback(address); err != nil {
		return task.Invalidf("the callback's URL is refused: %v", err)
	}
	return nil
}

func isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}
