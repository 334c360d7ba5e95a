// Package rungraph records a task's work with models as a chain of steps, each addressed by the hash of its content and
// its parent.
//
// It is also how that work resumes. The code that drives a run is deterministic but for what it gets through Once, so
// it can start over from its beginning, be handed what was recorded, and go on from where the record ends.
package rungraph

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"forge/internal/redact"
	"forge/internal/store"
)

// Kind says what a step's content is.
type Kind string

// The kinds of step.
const (
	Prompt   Kind = "prompt"   // what Forge says to the model
	Reply    Kind = "reply"    // what the model answers
	Call     Kind = "call"     // a tool that it asks for
	Result   Kind = "result"   // what the tool gave
	Check    Kind = "check"    // what Forge observed of the work
	Memory   Kind = "memory"   // what Memora had on the goal
	Closing  Kind = "closing"  // what Forge did once the model had stopped, for whatever reason
	Snapshot Kind = "snapshot" // how the files differ from those of the snapshot before
)

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func newStep(parent string, kind Kind, content string) store.Step {
	return store.Step{Hash: hashOf([]byte(parent + "\n" + string(kind) + "\n" + content)), Parent: parent, Kind: string(kind), Content: content}
}

// load returns the steps up to head, having checked that none is missing or changed.
func load(ctx context.Context, database *store.Store, head string) ([]store.Step, error) {
	steps, err := database.Path(ctx, head)
	if err != nil {
		return nil, err
	}
	for _, step := range slices.Backward(steps) {
		if newStep(step.Parent, Kind(step.Kind), step.Content).Hash != head {
			return nil, fmt.Errorf("the run's step %.12s was changed after it was stored", head)
		}
		head = step.Parent
	}
	if head != "" {
		return nil, fmt.Errorf("the run's step %.12s is missing", head)
	}
	return steps, nil
}

// Show writes the run's steps as lines of JSON, with all that looks like a secret masked.
func (r *Run) Show(ctx context.Context, w io.Writer) error {
	steps, err := load(ctx, r.store, r.record.Head)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, step := range steps {
		var content any
		if err := json.Unmarshal([]byte(step.Content), &content); err != nil {
			return err
		}
		line := struct {
			Hash    string `json:"hash"`
			Parent  string `json:"parent"`
			Kind    string `json:"kind"`
			Content any    `json:"content"`
		}{step.Hash, step.Parent, step.Kind, masked(content, r.redactor)}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// masked works on the decoded strings, since a secret's pattern does not match through JSON's escapes. A call's
// arguments are JSON inside a string, and are shown as what they hold.
func masked(value any, redactor redact.Redactor) any {
	switch value := value.(type) {
	case string:
		return redactor.String(value)
	case []any:
		for i, item := range value {
			value[i] = masked(item, redactor)
		}
	case map[string]any:
		for name, member := range value {
			if text, isText := member.(string); isText && name == "arguments" {
				_ = json.Unmarshal([]byte(text), &member) // what is not JSON stays text
			}
			value[name] = masked(member, redactor)
		}
	}
	return value
}
