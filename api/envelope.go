package api

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"forge/internal/engine"
	"forge/internal/task"
	"forge/internal/text"
)

const maxEnvelopeID = 64

// envelope is a peer's request. Its other fields are ignored.
type envelope struct {
	TaskID         string         `json:"task_id,omitempty" doc:"The caller's own name for the work, of up to 64 characters"`
	SourceAgent    string         `json:"source_agent,omitempty"`
	TargetAgent    string         `json:"target_agent,omitempty"`
	Action         string         `json:"action,omitempty" doc:"build (the default), fix, refactor, review, test, verify, cancel, status, health or ping"`
	Payload        map[string]any `json:"payload,omitempty"`
	Inputs         map[string]any `json:"inputs,omitempty" doc:"Stands in for an empty payload"`
	IdempotencyKey string         `json:"idempotency_key,omitempty"`
	RequestedMode  string         `json:"requested_mode,omitempty" doc:"With async or background, the reply does not wait"`
	CallbackURL    string         `json:"callback_url,omitempty" doc:"As in the payload"`
}

// payload has all that any action reads.
type payload struct {
	Goal, Prompt, Task string
	Requirements       oneOrMore
	Mode, Stack, Spec  string
	Instructions       string
	MaxBudget          *float64 `json:"max_budget"`
	TaskID             string   `json:"task_id"`
	ForgeTaskID        string   `json:"forge_task_id"`
	Files              files
	RepoURL            string `json:"repo_url"`
	Repository         string
	LocalPath          string `json:"local_path"`
	CallbackURL        string `json:"callback_url"`
}

type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*o = oneOrMore{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// files is code, by its paths; or else the names of the files that a refactoring may change.
type files struct {
	code  map[string]string
	names []string
}

func (f *files) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &f.names)
	}
	return json.Unmarshal(data, &f.code)
}

func (e envelope) action() string { return cmp.Or(text.Fold(e.Action), string(engine.ActionBuild)) }

// read returns the payload, and a digest that is the same for the same one, however it is laid out.
func (e envelope) read() (p payload, digest string, _ error) {
	if len([]rune(e.TaskID)) > maxEnvelopeID || strings.ContainsFunc(e.TaskID, unicode.IsControl) {
		return p, "", task.Errorf(task.InvalidRequest, "task_id may have %d characters, and no control character", maxEnvelopeID)
	}
	given := e.Payload
	if len(given) == 0 {
		given = e.Inputs
	}
	canonical, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(canonical, &p)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = task.Errorf(task.InvalidRequest, "payload.%s cannot be, or hold, a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	p.Goal, p.TaskID, p.CallbackURL = cmp.Or(p.Goal, p.Prompt, p.Task), cmp.Or(p.ForgeTaskID, p.TaskID), cmp.Or(p.CallbackURL, e.CallbackURL)
	return p, fmt.Sprintf("%x", sha256.Sum256(canonical)), err
}

// key is the same for the retries of one request, and empty if the caller gave nothing to know them by.
func (e envelope) key() string {
	id := cmp.Or(e.IdempotencyKey, e.TaskID)
	if id == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", cmp.Or(text.Fold(e.SourceAgent), "friday"), e.action(), id)))
}

func (e envelope) delegation(p payload, digest string) (engine.Delegation, error) {
	d := engine.Delegation{Action: engine.Action(e.action()), Key: e.key(), Digest: digest, EnvelopeID: e.TaskID}
	d.Request = engine.Request{Goal: p.Goal, MaxBudget: p.MaxBudget, WebhookURL: p.CallbackURL}
	d.Request.Files, d.Request.RepoURL, d.Request.LocalPath = p.Files.code, cmp.Or(p.RepoURL, p.Repository), p.LocalPath
	switch {
	case len(p.Files.names) > 0 && d.Action != engine.ActionRefactor:
		return d, task.Errorf(task.InvalidRequest, "payload.files must be an object of path to text")
	case d.Action == engine.ActionBuild:
		d.Request.Requirements, d.Request.Stack, d.Request.Spec = p.Requirements, p.Stack, p.Spec
		if slices.Contains([]task.Mode{task.PlanOnly, task.Interactive, task.VerifyOnly}, task.Mode(text.Fold(p.Mode))) { // any other means autonomous
			d.Request.Mode = p.Mode
		}
		return d, nil
	case p.TaskID == "" && d.Request.IsZero():
		return d, task.Errorf(task.InvalidRequest, "%s needs code to work on: the payload's task_id, files, repo_url or local_path", d.Action)
	case d.Request.IsZero():
		d.Target = p.TaskID
	}
	d.Request.Goal, d.Request.Mode = cmp.Or(p.Goal, string(d.Action)), string(task.VerifyOnly)
	d.Refactoring = engine.Refactoring{Goal: p.Goal, Files: p.Files.names, Instructions: strings.Join(append(p.Requirements, p.Instructions), "\n\n")}
	if d.Action != engine.ActionRefactor {
		d.Request.Requirements = p.Requirements
	}
	if d.Target != "" && len(d.Request.Requirements) > 0 && strings.Join(p.Requirements, "") != "" {
		return d, task.Errorf(task.InvalidRequest, "a task keeps the requirements that it has; leave payload.requirements out")
	}
	return d, nil
}
