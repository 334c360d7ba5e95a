package steps

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/store"
	"forge/internal/task"
)

// writtenReply is the form in which a person gives a reply that has calls.
type writtenReply struct {
	Text  string        `json:"text"`
	Calls []writtenCall `json:"calls"`
}

type writtenCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// Value returns the text of a step that a rewrite replaces, and whether it has one.
func Value(step store.Step) (string, bool) {
	switch step.Kind {
	case rungraph.Goal:
		return Read[Goal](step).Goal, true
	case rungraph.Prompt, rungraph.Result:
		return Read[Result](step).Text, true
	case rungraph.Call:
		return Read[model.Call](step).Arguments, true
	case rungraph.Reply:
		reply := Read[Reply](step)
		if len(reply.Calls) == 0 {
			return reply.Text, true
		}
		written := writtenReply{Text: reply.Text}
		for _, call := range reply.Calls {
			arguments := []byte(call.Arguments)
			if !json.Valid(arguments) {
				arguments, _ = json.Marshal(call.Arguments) // a string always marshals
			}
			written.Calls = append(written.Calls, writtenCall{call.Name, arguments})
		}
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(written) // its parts are valid
		return out.String(), true
	}
	return "", false
}

// Rewritten returns a step's content with another value. What Forge has observed cannot be given one.
func Rewritten(step store.Step, value string) (json.RawMessage, error) {
	content, err := withValue(step, value)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(content)
	if err != nil || step.Kind == rungraph.Reply || step.Kind == rungraph.Goal {
		return encoded, err
	}
	return sjson.SetBytes(encoded, "rewritten", true)
}

// IsRewritten reports whether a step is one that neither the goal nor the replies before it would make.
func IsRewritten(step store.Step) bool { return gjson.Get(step.Content, "rewritten").Bool() }

func withValue(step store.Step, value string) (any, error) {
	switch step.Kind {
	case rungraph.Goal:
		goal := Read[Goal](step)
		goal.Goal = value
		return goal, nil
	case rungraph.Prompt:
		prompt := Read[Prompt](step)
		prompt.Text = value
		return prompt, nil
	case rungraph.Result:
		return Result{Text: value}, nil
	case rungraph.Call:
		if !gjson.Valid(value) || !gjson.Parse(value).IsObject() {
			return nil, task.Errorf(task.InvalidRequest, "step %d is a call, whose rewrite must be its arguments as a JSON object", step.Number)
		}
		return model.Call{Name: Read[model.Call](step).Name, Arguments: value}, nil
	case rungraph.Reply:
		return rewrittenReply(step, value)
	}
	return nil, task.Errorf(task.InvalidRequest, "step %d is a %s, which Forge observed; only a goal, a prompt, a reply, a call or a result can be rewritten",
		step.Number, step.Kind)
}

// writtenStart matches an object that has calls, or is meant to: its JSON may be broken, or follow a fence or a comment.
var writtenStart = regexp.MustCompile(`(?s)^\s*((\x60{3}|//|#)[^\n]*\n\s*)*\{\s*(\pP?text\pP?\s*:.*)?\pP?calls\pP?\s*:`)

// isWritten reports whether a value is a writtenReply, and not a reply's text, which may be JSON too.
func isWritten(old store.Step, value string) bool {
	if !gjson.Valid(value) {
		return writtenStart.MatchString(value)
	}
	fields := gjson.Parse(value).Map()
	return fields["calls"].Exists() || len(fields) == 1 && fields["text"].Exists() && len(Read[Reply](old).Calls) > 0
}

func rewrittenReply(old store.Step, value string) (reply Reply, _ error) {
	reply.Role, reply.Stop, reply.Text = model.Assistant, model.Finished, value
	if !isWritten(old, value) {
		return reply, nil
	}
	var written writtenReply
	decoder := json.NewDecoder(strings.NewReader(value))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&written)
	if err == nil && !gjson.Valid(value) {
		err = errors.New("there is more after its end")
	}
	reply.Text = written.Text
	for i, call := range written.Calls {
		if call.Name == "" {
			err = cmp.Or(err, fmt.Errorf("call %d has no name", i+1))
		}
		arguments := cmp.Or(gjson.ParseBytes(call.Arguments).String(), "{}")
		reply.Calls = append(reply.Calls, model.Call{ID: fmt.Sprintf("call_%d_%d", old.Number, i), Name: call.Name, Arguments: arguments})
	}
	if err != nil {
		return reply, task.Errorf(task.InvalidRequest, `a reply with calls is {"text": "...", "calls": [{"name": "...", "arguments": {...}}]}: %v`, err)
	}
	return reply, nil
}
