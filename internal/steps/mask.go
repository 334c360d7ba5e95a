package steps

import (
	"encoding/json"
	"io"

	"forge/internal/redact"
	"forge/internal/store"
)

// Masked returns a step's content, with all that looks like a secret masked.
func Masked(step store.Step, redactor redact.Redactor) any { return masked(Read[any](step), redactor) }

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

// Write gives masked steps as lines of JSON.
func Write(w io.Writer, path []store.Step, redactor redact.Redactor) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, step := range path {
		line := struct {
			Hash    string `json:"hash"`
			Parent  string `json:"parent"`
			Kind    string `json:"kind"`
			Content any    `json:"content"`
		}{step.Hash, step.Parent, step.Kind, Masked(step, redactor)}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
