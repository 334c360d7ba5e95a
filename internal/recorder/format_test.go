package recorder_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/model"
)

func TestAReplyEqualsItsEcho(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		route, reply, echo string
		// text is a pattern.
		text  string
		calls []model.Call
		stop  model.Stop
	}{
		"a second choice, and calls with one index": {
			route: "/chat/completions",
			reply: events(`{"choices":[{"index":1,"delta":{"content":"other"}},{"index":0,"delta":{"content":"\n"}}]}`,
				`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"f"}}]}}]}`,
				"{\"choices\":\ndata: "+`[{"delta":{"tool_calls":[{"index":0,"id":"b","custom":{"name":"g","input":"1.0"}}]},"finish_reason":"length"}]}`),
			echo: `{"messages":[{"role":"assistant","content":null,"tool_calls":[
				{"id":"a","function":{"name":"f","arguments":"{ }"}},{"id":"b","custom":{"name":"g","input":"1.0"}}]}]}`,
			calls: []model.Call{{ID: "a", Name: "f", Arguments: "{}"}, {ID: "b", Name: "g", Arguments: "1.0"}}, stop: model.Length,
		},
		"the older form of a call": {
			route: "/chat/completions",
			reply: events(`{"choices":[{"delta":{"function_call":{"name":"f","arguments":"{\"n\": 12345678901234567891, \"a\": \"<\"}"}},"finish_reason":"function_call"}]}`),
			echo:  `{"messages":[{"role":"assistant","function_call":{"name":"f","arguments":"{\"a\":\"\\u003c\",\"n\":12345678901234567891}"}}]}`,
			calls: []model.Call{{ID: "f", Name: "f", Arguments: `{"a":"<","n":12345678901234567891}`}}, stop: model.Finished,
		},
		"a refusal in a chat": {
			route: "/chat/completions", reply: events(`{"choices":[{"delta":{"refusal":"No"},"finish_reason":"stop"}]}`, "[DONE]"),
			echo: `{"messages":[{"role":"assistant","content":[{"type":"refusal","refusal":"No"}]}]}`, text: "No", stop: model.Refused,
		},
		"a refusal, by reference": {
			route: "/responses",
			reply: `{"status":"completed","output":[{"type":"reasoning","id":"r"},{"type":"message","id":"m","role":"assistant","content":[{"type":"refusal","refusal":"No"}]}]}`,
			echo:  `{"input":[{"type":"item_reference","id":"r"},{"id":"m"}]}`, text: "No", stop: model.Refused,
		},
		"built-in tools, and a last event with no output": {
			route: "/responses",
			reply: events(`{"type":"response.output_item.done","item":{"type":"web_search_call","id":"w","status":"completed","action":{"query":"q"}}}`,
				`{"type":"response.output_item.done","item":{"type":"shell_call","call_id":"a","action":{"commands":["ls"]}}}`,
				`{"type":"response.incomplete","response":{"status":"incomplete","output":[]}}`),
			echo: `{"input":[{"type":"web_search_call","action":{"query":"q"}},{"type":"shell_call","call_id":"a","action":{"commands":["ls"]}}]}`,
			text: `\[web_search_call \w{12}\]`, calls: []model.Call{{ID: "a", Name: "shell", Arguments: `{"commands":["ls"]}`}}, stop: model.Length,
		},
		"a server's tool, split text, and a call with no input": {
			route: "/messages",
			reply: events(`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","name":"web_search","input":{}}}`,
				`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"query\": \"q\"}"}}`,
				`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":"It is "}}`,
				`{"type":"content_block_start","index":2,"content_block":{"type":"text","text":"so"}}`,
				`{"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"a","name":"f","input":{}}}`,
				`{"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":""}}`,
				`{"type":"message_delta","delta":{"stop_reason":"max_tokens"}}`, `{"type":"message_stop"}`),
			echo: `{"messages":[{"role":"assistant","content":[{"type":"redacted_thinking","data":"x"},
				{"input":{"query":"q"},"caller":null,"name":"web_search","type":"server_tool_use","cache_control":{"type":"ephemeral"}},
				{"type":"text","text":"It is so"},{"type":"tool_use","id":"a","name":"f","input":{}}]}]}`,
			text: `\[server_tool_use \w{12}\]It is so`, calls: []model.Call{{ID: "a", Name: "f", Arguments: "{}"}}, stop: model.Length,
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, replying(c.reply))
			reply := b.record(c.route, "{}").Reply
			assert.Regexp(t, "^"+c.text+"$", reply.Text)
			assert.Equal(t, c.calls, reply.Calls)
			assert.Equal(t, c.stop, reply.Stop)
			assert.Equal(t, []model.Message{reply.Message}, b.record(c.route, c.echo).Messages)
		})
	}
}

func TestHistoryOfMessages(t *testing.T) {
	t.Parallel()
	b := newBench(t, replying(`{"content":[]}`))
	got := b.record("/v1/messages?beta=true", `{
		"system":[{"type":"text","text":"x-anthropic-billing-header: cch=1;"},{"type":"text","text":"One.","cache_control":{}},{"type":"text","text":"Two."}],
		"messages":[
			{"role":"user","content":"{\"type\":\"tool_use\"}"},
			{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":[{"type":"text","text":"bad"}]},{"type":"text","text":"Again"}]},
			{"role":"system","content":"Three."},
			{"role":"user","content":[{"type":"image","source":{"data":"AAAA"}}]},
			{"role":"user","content":[{"type":"image","source":{"data":"BBBB"}}]}]}`)
	assert.Equal(t, "One.\n\nTwo.", got.System)
	require.Len(t, got.Messages, 7)
	assert.Equal(t, []model.Message{
		{Role: model.User, Text: `{"type":"tool_use"}`},
		{Role: model.Assistant, Calls: []model.Call{{ID: "a", Name: "f", Arguments: "{}"}}},
		{Role: model.Result, Text: "bad", CallID: "a", Tool: "f", IsError: true},
		{Role: model.User, Text: "Again"},
		{Role: model.User, Text: "[system] Three."},
	}, got.Messages[:5])
	assert.Regexp(t, `^\[image \w{12}\]$`, got.Messages[5].Text)
	assert.NotEqual(t, got.Messages[5].Text, got.Messages[6].Text)
}

func TestToolsAreRecordedWithoutTheirCredentials(t *testing.T) {
	t.Parallel()
	b := newBench(t, replying(`{"status":"completed"}`))
	got := b.record("/v1/responses", `{"tools":[{"type":"mcp","authorization":"hidden"},{"type":"namespace","tools":[{"type":"function","name":"f"}]}]}`)
	schema := json.RawMessage(`{"type":"object"}`)
	assert.Equal(t, []model.Tool{{Name: "mcp", Schema: schema}, {Name: "f", Schema: schema}}, got.Tools)
}

func TestKeepMayChangeWhatItGets(t *testing.T) {
	t.Parallel()
	b := newBench(t, replying(replies(t)["responses-calls.json"]))
	first := b.record("/v1/responses", `{"input":"Hi"}`)
	first.Messages[0].Text, first.Reply.Calls[0].Name = "masked", "masked"
	second := b.record("/v1/responses", `{"previous_response_id":"resp_calls"}`)
	assert.Equal(t, []model.Message{{Role: model.User, Text: "Hi"}, lookUp}, second.Messages)
}
