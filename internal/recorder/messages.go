package recorder

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"forge/internal/model"
)

// messages is Anthropic's Messages API.
type messages struct{}

func (messages) read(request, reply gjson.Result) (Exchange, error) {
	if !reply.Get("content").IsArray() {
		return Exchange{}, errors.New("its reply holds no message")
	}
	history := []model.Message{{Role: system, Text: withoutBillingLine(textOf(system, request.Get("system")))}}
	for _, m := range request.Get("messages").Array() {
		results, rest := readBlocks(roleOf(m), m.Get("content"))
		history = append(history, results...)
		if len(results) == 0 || rest.Text != "" {
			history = append(history, rest)
		}
	}
	stops := map[string]model.Stop{"max_tokens": model.Length, "model_context_window_exceeded": model.Length, "refusal": model.Refused}
	_, message := readBlocks(model.Assistant, reply.Get("content"))
	exchange := newExchange(history, message, stops[reply.Get("stop_reason").Str])
	exchange.Tools = toolsOf(request.Get("tools"))
	usage := reply.Get("usage")
	cached := count(usage, "cache_read_input_tokens")
	exchange.Usage = model.Usage{
		Input: count(usage, "input_tokens") + count(usage, "cache_creation_input_tokens") + cached, CachedInput: cached, Output: count(usage, "output_tokens"),
	}
	return exchange, nil
}

// withoutBillingLine drops a line of Claude Code's that is no instruction, and that changes with each request.
func withoutBillingLine(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "x-anthropic-billing-header:") {
			kept.WriteString(line)
		}
	}
	if kept.Len() == len(text) {
		return text
	}
	return strings.TrimSpace(kept.String())
}

// readBlocks returns the tool results in a message's content, and the rest of it.
func readBlocks(role model.Role, content gjson.Result) (results []model.Message, rest model.Message) {
	var parts []string
	for _, block := range content.Array() {
		// gjson would look for a field in a string, too.
		switch kind := block.Get("type").Str; {
		case block.IsObject() && kind == "tool_use":
			rest.Calls = append(rest.Calls, model.Call{ID: block.Get("id").Str, Name: block.Get("name").Str, Arguments: argumentsOf(block.Get("input"))})
		case block.IsObject() && kind == "tool_result":
			results = append(results, model.Message{
				Role: model.Result, Text: textOf(model.Result, block.Get("content")), CallID: block.Get("tool_use_id").Str, IsError: block.Get("is_error").Bool(),
			})
		default:
			parts = append(parts, partText(block))
		}
	}
	rest.Role, rest.Text = role, joinParts(role, parts)
	return results, rest
}

func (messages) newAssembler() assembler {
	return &messagesAssembler{blocks: map[int64]*streamedBlock{}, usage: object{}}
}

type messagesAssembler struct {
	blocks  map[int64]*streamedBlock
	usage   object
	reason  string
	isWhole bool
}

type streamedBlock struct {
	start gjson.Result
	// added has the text that the deltas brought, by the name of their field.
	added map[string][]byte
}

func (a *messagesAssembler) take(event gjson.Result) bool {
	switch index := event.Get("index").Int(); event.Get("type").Str {
	case "message_start":
		a.takeUsage(event.Get("message.usage"))
	case "content_block_start":
		a.blocks[index] = &streamedBlock{start: event.Get("content_block"), added: map[string][]byte{}}
	case "content_block_delta":
		for name, value := range event.Get("delta").Map() {
			if block := a.blocks[index]; block != nil && name != "type" && value.Str != "" {
				block.added[name] = append(block.added[name], value.Str...)
			}
		}
	case "message_delta":
		a.reason = cmp.Or(event.Get("delta.stop_reason").Str, a.reason)
		a.takeUsage(event.Get("usage"))
	case "message_stop":
		a.isWhole = true
	}
	return a.isWhole
}

// takeUsage takes running totals, of which an event may give only some.
func (a *messagesAssembler) takeUsage(usage gjson.Result) {
	for name, value := range usage.Map() {
		if value.Int() > 0 {
			a.usage[name] = value.Int()
		}
	}
}

func (a *messagesAssembler) whole() (gjson.Result, error) {
	if !a.isWhole {
		return gjson.Result{}, errUnfinished
	}
	content := []object{}
	for _, index := range slices.Sorted(maps.Keys(a.blocks)) {
		content = append(content, a.blocks[index].document())
	}
	return encode(object{"content": content, "stop_reason": a.reason, "usage": a.usage})
}

func (b *streamedBlock) document() object {
	block, start := object{}, b.start.Map()
	for name, value := range start {
		block[name] = json.RawMessage(value.Raw)
	}
	for name, text := range b.added {
		switch {
		case name != "partial_json":
			block[name] = start[name].Str + string(text)
		case json.Valid(text):
			block["input"] = json.RawMessage(text)
		default: // the limit of tokens cut it short
			block["input"] = string(text)
		}
	}
	return block
}
