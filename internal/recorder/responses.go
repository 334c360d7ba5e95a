package recorder

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"forge/internal/model"
)

// responses is OpenAI's Responses API, where a request may name earlier responses and items rather than repeat them.
type responses struct{ seen *memory }

func (r responses) read(request, reply gjson.Result) (Exchange, error) {
	if status := reply.Get("status").Str; status != "completed" && status != "incomplete" {
		return Exchange{}, fmt.Errorf("its response has the status %.20q", status)
	}
	items, err := r.input(request)
	if err != nil {
		return Exchange{}, err
	}
	var output []model.Message
	for _, item := range reply.Get("output").Array() {
		read := readItem(item)
		r.seen.put(item.Get("id").Str, read)
		output = append(output, read...)
	}
	r.seen.put(reply.Get("id").Str, slices.Concat(items, output))

	stop := model.Finished
	switch {
	case reply.Get("incomplete_details.reason").Str == "content_filter" || reply.Get(`output.#.content|@flatten|#(type=="refusal")`).Exists():
		stop = model.Refused
	case reply.Get("status").Str == "incomplete":
		stop = model.Length
	}
	// Instructions are not remembered, as the API does not carry them over either.
	history := append([]model.Message{{Role: system, Text: textOf(system, request.Get("instructions"))}}, joinTurns(items)...)
	exchange := newExchange(history, joinTurn(output), stop)
	exchange.Tools = toolsOf(request.Get("tools"))
	usage := reply.Get("usage")
	exchange.Usage = model.Usage{
		Input: count(usage, "input_tokens"), CachedInput: count(usage, "input_tokens_details.cached_tokens"), Output: count(usage, "output_tokens"),
	}
	return exchange, nil
}

// input returns the request's whole history, with a message for each item.
func (r responses) input(request gjson.Result) ([]model.Message, error) {
	if request.Get("conversation").Type != gjson.Null {
		return nil, errors.New("its history is in a conversation that the upstream keeps")
	}
	var items []model.Message
	if id := request.Get("previous_response_id").Str; id != "" {
		earlier, ok := r.seen.get(id)
		if !ok {
			return nil, errors.New("its previous_response_id names a response that this proxy has not seen, or has forgotten")
		}
		items = slices.Clone(earlier)
	}
	for _, item := range request.Get("input").Array() {
		switch kind := item.Get("type").Str; {
		case !item.IsObject():
			items = append(items, model.Message{Role: model.User, Text: item.String()})
		case kind == "item_reference" || kind == "" && !item.Get("role").Exists():
			earlier, ok := r.seen.get(item.Get("id").Str)
			if !ok {
				return nil, errors.New("it refers to an item that this proxy has not seen, or has forgotten")
			}
			items = append(items, earlier...)
		default:
			items = append(items, readItem(item)...)
		}
	}
	return items, nil
}

// readItem returns one message, or none for reasoning.
func readItem(item gjson.Result) []model.Message {
	m := model.Message{Role: model.Assistant}
	kind, id := item.Get("type").Str, item.Get("call_id").Str
	switch {
	case kind == "reasoning":
		return nil
	case kind == "message" || kind == "":
		m.Role = roleOf(item)
		m.Text = textOf(m.Role, item.Get("content"))
	case kind == "custom_tool_call":
		m.Calls = []model.Call{{ID: id, Name: item.Get("name").Str, Arguments: item.Get("input").Str}}
	case strings.HasSuffix(kind, "_call") && id != "": // a function's, or that of a built-in tool that the client runs
		arguments := first(item.Get("arguments"), item.Get("action"), item.Get("actions"), item.Get("operation"))
		m.Calls = []model.Call{{ID: id, Name: cmp.Or(item.Get("name").Str, strings.TrimSuffix(kind, "_call")), Arguments: argumentsOf(arguments)}}
	case strings.HasSuffix(kind, "_call_output"):
		m = model.Message{
			Role: model.Result, Text: textOf(model.Result, item.Get("output")), CallID: cmp.Or(id, item.Get("id").Str), IsError: item.Get("status").Str == "failed",
		}
	case kind == "mcp_approval_response" || kind == "compaction_trigger" || item.Get("execution").Str == "client":
		m = model.Message{Role: model.User, Text: placeholder(item)}
	case kind == "additional_tools":
		m = model.Message{Role: roleOf(item), Text: placeholder(item)}
	default:
		m.Text = placeholder(item)
	}
	return []model.Message{m}
}

// joinTurns makes one message of each run of the assistant's items. The result shares no slice with them.
func joinTurns(items []model.Message) []model.Message {
	var joined []model.Message
	for len(items) > 0 {
		length := slices.IndexFunc(items, func(m model.Message) bool { return m.Role != model.Assistant })
		switch length {
		case 0:
			joined, items = append(joined, items[0]), items[1:]
		case -1:
			return append(joined, joinTurn(items))
		default:
			joined, items = append(joined, joinTurn(items[:length])), items[length:]
		}
	}
	return joined
}

func joinTurn(items []model.Message) model.Message {
	var parts []string
	var calls []model.Call
	for _, m := range items {
		parts, calls = append(parts, m.Text), append(calls, m.Calls...)
	}
	return model.Message{Role: model.Assistant, Text: joinParts(model.Assistant, parts), Calls: calls}
}

func (responses) newAssembler() assembler { return &responsesAssembler{} }

type responsesAssembler struct {
	// items are kept for the servers that leave them out of the last event.
	items    []string
	response gjson.Result
}

func (a *responsesAssembler) take(event gjson.Result) bool {
	switch event.Get("type").Str {
	case "response.output_item.done":
		a.items = append(a.items, event.Get("item").Raw)
	case "response.completed", "response.incomplete", "response.failed":
		a.response = event.Get("response")
		return true
	}
	return false
}

func (a *responsesAssembler) whole() (gjson.Result, error) {
	switch {
	case !a.response.IsObject():
		return gjson.Result{}, errUnfinished
	case a.response.Get("output.0").Exists():
		return a.response, nil
	}
	whole, err := sjson.SetRaw(a.response.Raw, "output", "["+strings.Join(a.items, ",")+"]")
	return gjson.Parse(whole), err
}
