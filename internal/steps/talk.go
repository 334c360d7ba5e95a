package steps

import (
	"bytes"
	"encoding/json"
	"slices"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/store"
)

// Talk is a conversation, as its steps tell it.
type Talk struct {
	Opening  Prompt
	Messages []model.Message
	// Pending holds the calls of the last reply that have no result.
	Pending []model.Call
	// called is the call that the next result answers. It has no ID if the model wrote it as text.
	called model.Call
}

// TalkOf returns the last conversation on a path.
func TalkOf(path []store.Step) (talk Talk) {
	for _, step := range path {
		talk.Add(step)
	}
	return talk
}

// Add takes in the next step.
func (t *Talk) Add(step store.Step) {
	switch step.Kind {
	case rungraph.Prompt:
		prompt := Read[Prompt](step)
		if t.Settle(); prompt.Name != "" {
			*t = Talk{Opening: prompt}
		} else {
			t.Messages = append(t.Messages, model.Message{Role: model.User, Text: prompt.Text})
		}
	case rungraph.Reply:
		t.Settle()
		reply := Read[Reply](step).Message
		reply.Role = model.Assistant
		t.Messages, t.Pending = append(t.Messages, reply), slices.Clone(reply.Calls)
	case rungraph.Call:
		t.called = Read[model.Call](step)
		if i := slices.IndexFunc(t.Pending, func(call model.Call) bool { return CallKey(call) == CallKey(t.called) }); i >= 0 {
			t.called = t.Pending[i]
		}
	case rungraph.Result:
		if result := Read[Result](step); t.called.ID != "" {
			t.Pending = slices.DeleteFunc(t.Pending, func(call model.Call) bool { return call.ID == t.called.ID })
			t.Messages = append(t.Messages, model.Message{Role: model.Result, CallID: t.called.ID, Tool: t.called.Name, Text: result.Text, IsError: result.IsError})
		}
	}
}

// Settle answers the pending calls, since providers refuse a conversation that goes on without.
func (t *Talk) Settle() {
	for _, call := range t.Pending {
		t.Messages = append(t.Messages, model.Message{Role: model.Result, CallID: call.ID, Tool: call.Name, Text: "It was not run.", IsError: true})
	}
	t.Pending = nil
}

// AwaitsReply reports whether it is the model's turn.
func (t *Talk) AwaitsReply() bool {
	return t.Opening.Name != "" && len(t.Pending) == 0 && (len(t.Messages) == 0 || t.Messages[len(t.Messages)-1].Role != model.Assistant)
}

// CallKey is the same for calls that differ only in their ids, and in the layout of their arguments.
func CallKey(call model.Call) string {
	var arguments any
	decoder := json.NewDecoder(bytes.NewReader([]byte(call.Arguments)))
	if decoder.UseNumber(); !json.Valid([]byte(call.Arguments)) || decoder.Decode(&arguments) != nil {
		return call.Name + " " + call.Arguments
	}
	sorted, _ := json.Marshal(arguments) // it has just been decoded
	return call.Name + " " + string(sorted)
}
