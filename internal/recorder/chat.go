package recorder

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"forge/internal/model"
)

// chat is OpenAI's Chat Completions API. Of several choices, the first is recorded.
type chat struct{}

func (chat) read(request, reply gjson.Result) (Exchange, error) {
	message, reason := reply.Get("choices.0.message"), reply.Get("choices.0.finish_reason").Str
	if !message.IsObject() || reason == "error" || reason == "abort" {
		return Exchange{}, errors.New("its reply holds no complete message")
	}
	var history []model.Message
	for _, m := range request.Get("messages").Array() {
		history = append(history, chatMessage(roleOf(m), m))
	}
	stop := map[string]model.Stop{"length": model.Length, "content_filter": model.Refused}[reason]
	if message.Get("refusal").Str != "" {
		stop = model.Refused
	}
	exchange := newExchange(history, chatMessage(model.Assistant, message), stop)
	exchange.Tools = toolsOf(first(request.Get("tools"), request.Get("functions")))
	usage := reply.Get("usage")
	exchange.Usage = model.Usage{
		Input: count(usage, "prompt_tokens"), CachedInput: count(usage, "prompt_tokens_details.cached_tokens"), Output: count(usage, "completion_tokens"),
	}
	return exchange, nil
}

func chatMessage(role model.Role, m gjson.Result) model.Message {
	message := model.Message{Role: role, Text: textOf(role, m.Get("content")) + m.Get("refusal").Str}
	if id := m.Get("audio.id").Str; id != "" { // an echo has only this of the audio
		message.Text += "[audio " + id + "]"
	}
	if role == model.Result {
		message.Tool = m.Get("name").Str
		message.CallID = cmp.Or(m.Get("tool_call_id").Str, message.Tool)
	}
	for _, c := range m.Get("tool_calls").Array() {
		call := model.Call{ID: c.Get("id").Str, Name: c.Get("function.name").Str, Arguments: argumentsOf(c.Get("function.arguments"))}
		if custom := c.Get("custom"); custom.IsObject() {
			call.Name, call.Arguments = custom.Get("name").Str, custom.Get("input").Str
		}
		message.Calls = append(message.Calls, call)
	}
	if name := m.Get("function_call.name").Str; name != "" { // the older form, whose result gives the name for an id
		message.Calls = append(message.Calls, model.Call{ID: name, Name: name, Arguments: argumentsOf(m.Get("function_call.arguments"))})
	}
	return message
}

func (chat) newAssembler() assembler { return &chatAssembler{byIndex: map[int64]*chatCall{}} }

type chatAssembler struct {
	content, refusal strings.Builder
	calls            []*chatCall
	byIndex          map[int64]*chatCall
	// function is the call of the older form.
	function        chatCall
	audioID, reason string
	usage           any
}

type chatCall struct {
	id, name  string
	isCustom  bool
	arguments strings.Builder
}

// take never sees the end, since the usage may follow the reason: [DONE] ends the stream.
func (a *chatAssembler) take(event gjson.Result) bool {
	if usage := event.Get("usage"); usage.IsObject() {
		a.usage = usage.Value()
	}
	for _, choice := range event.Get("choices").Array() {
		if choice.Get("index").Int() != 0 {
			continue
		}
		delta := choice.Get("delta")
		for _, part := range delta.Get("content").Array() {
			a.content.WriteString(partText(part))
		}
		a.refusal.WriteString(delta.Get("refusal").Str)
		a.function.add(delta.Get("function_call"))
		for _, piece := range delta.Get("tool_calls").Array() {
			a.takeCall(piece)
		}
		a.audioID, a.reason = cmp.Or(a.audioID, delta.Get("audio.id").Str), cmp.Or(choice.Get("finish_reason").Str, a.reason)
	}
	return false
}

// takeCall starts a call at a new index, or at a name with a new id: some servers give every call the same index.
func (a *chatAssembler) takeCall(piece gjson.Result) {
	index, id, body := piece.Get("index").Int(), piece.Get("id").Str, first(piece.Get("function"), piece.Get("custom"))
	c := a.byIndex[index]
	if c == nil || id != "" && id != c.id && body.Get("name").Str != "" {
		c = &chatCall{id: id, isCustom: piece.Get("custom").IsObject()}
		a.calls, a.byIndex[index] = append(a.calls, c), c
	}
	c.add(body)
}

func (c *chatCall) add(piece gjson.Result) {
	c.name = cmp.Or(c.name, piece.Get("name").Str)
	c.arguments.WriteString(first(piece.Get("arguments"), piece.Get("input")).String())
}

func (c *chatCall) document() object {
	if c.isCustom {
		return object{"id": c.id, "custom": object{"name": c.name, "input": c.arguments.String()}}
	}
	return object{"id": c.id, "function": object{"name": c.name, "arguments": c.arguments.String()}}
}

func (a *chatAssembler) whole() (gjson.Result, error) {
	if a.reason == "" {
		return gjson.Result{}, errUnfinished
	}
	var calls []object
	for _, c := range a.calls {
		calls = append(calls, c.document())
	}
	message := object{
		"content": a.content.String(), "refusal": a.refusal.String(), "audio": object{"id": a.audioID},
		"tool_calls": calls, "function_call": a.function.document()["function"],
	}
	return encode(object{"choices": []object{{"message": message, "finish_reason": a.reason}}, "usage": a.usage})
}
