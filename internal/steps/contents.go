// Package steps says what the steps of a run hold, and reads them: for people, as a conversation, and against another run's.
package steps

import (
	"encoding/json"
	"slices"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/store"
	"forge/internal/task"
)

// Goal opens a task's run.
type Goal struct {
	Goal         string   `json:"goal"`
	Requirements []string `json:"requirements,omitempty"`
	Stack        string   `json:"stack,omitempty"`
	// Spec is the SHA-256 of one.
	Spec string `json:"spec_sha256,omitempty"`
}

// Work opens what a task is asked to do after its build, and holds all that this starts from.
type Work struct {
	Work        string          `json:"work"`
	Refactoring json.RawMessage `json:"refactoring,omitempty"`
	Kind        string          `json:"kind"`
	Stack       string          `json:"stack"`
	Ledger      []task.Entry    `json:"ledger"`
	Repairs     []task.Repair   `json:"repairs"`
	Terms       store.Terms     `json:"terms"`
}

// Turn opens a person's request to their agent.
type Turn struct {
	Prompt string `json:"prompt"`
	IsPlan bool   `json:"plan,omitempty"`
}

// Verdict closes a build, or later work.
type Verdict struct {
	State   task.State `json:"state"`
	Error   task.Code  `json:"error,omitempty"`
	Message string     `json:"message,omitempty"`
	// Checks has the status of each, and Unmet the clauses that are not proven.
	Checks map[task.CheckName]task.CheckStatus `json:"checks,omitempty"`
	Unmet  []string                            `json:"unmet,omitempty"`
}

// File is one that the model is shown at the start, as far as its window allows.
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Prompt opens a conversation if it has a name, and else holds only the next text of one.
type Prompt struct {
	Name   string          `json:"name,omitempty"`
	System string          `json:"system,omitempty"`
	Text   string          `json:"text"`
	Files  []File          `json:"files,omitempty"`
	Tools  []model.Tool    `json:"tools,omitempty"`
	Schema json.RawMessage `json:"schema,omitempty"`
}

// Reply is a model's. One that was rewritten, or only echoed to the recorder, names no model.
type Reply struct {
	model.Reply
	Model model.Ref   `json:"model,omitzero"`
	Usage model.Usage `json:"usage,omitzero"`
	// HadTools says that the model was offered tool calling.
	HadTools bool `json:"had_tools,omitempty"`
}

// Result is a tool's.
type Result struct {
	Text    string `json:"text"`
	IsError bool   `json:"is_error,omitempty"`
}

// Read returns what a step holds of a T. Its hash has shown that it is as it was written, so nothing can be wrong with it.
func Read[T any](step store.Step) (content T) {
	_ = json.Unmarshal([]byte(step.Content), &content)
	return content
}

// Paid returns a model's usage as a task counts it.
func Paid(usage model.Usage, calls int) task.Usage {
	return task.Usage{Calls: calls, Input: usage.Input, CachedInput: usage.CachedInput, Output: usage.Output, Unpriced: usage.Unpriced, Dollars: usage.Dollars}
}

// Cost returns what the replies on a path cost, whoever paid for them.
func Cost(path []store.Step) (sum task.Usage) {
	for _, step := range path {
		if step.Kind != rungraph.Reply {
			continue
		} else if reply := Read[Reply](step); reply.Model != (model.Ref{}) {
			sum.Add(Paid(reply.Usage, 1))
		}
	}
	return sum
}

// Parts cuts a path into the build and each piece of later work.
func Parts(path []store.Step) (parts [][]store.Step) {
	start := 0
	for i := 1; i <= len(path); i++ {
		if i == len(path) || path[i].Kind == rungraph.Work {
			parts, start = append(parts, path[start:i]), i
		}
	}
	return parts
}

// Last returns the last step of a kind, and whether there is one.
func Last(path []store.Step, kind string) (store.Step, bool) {
	for _, step := range slices.Backward(path) {
		if step.Kind == kind {
			return step, true
		}
	}
	return store.Step{}, false
}
