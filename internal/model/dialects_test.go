package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var (
	wired    = []dialect{openAIDialect, anthropicDialect, geminiDialect, vertexDialect, inferenceDialect}
	dialects = append(slices.Clone(wired), mockDialect)

	identifier = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,40}$`)
)

// faults collects the rules that a request breaks.
type faults []error

func (f *faults) need(holds bool, rule string) {
	if !holds {
		*f = append(*f, errors.New(rule))
	}
}

func (f *faults) onlyFields(of gjson.Result, names string) {
	for name := range of.Map() {
		f.need(slices.Contains(strings.Fields(names), name), "unknown field "+name)
	}
}

func isBlank(text gjson.Result) bool { return strings.TrimSpace(text.Str) == "" }

var mockDialect = dialect{name: "mock", config: func(*testing.T, string) Config { return Config{Provider: "mock", Model: "m"} }}

var openAIDialect = dialect{
	name: "openai", limit: "max_tokens",
	errorEvent: `{"error":{"message":"The server is overloaded","type":"server_error","code":null}}`,
	tooLong:    `{"error":{"message":"This model's maximum context length is 6000 tokens. However, your messages resulted in 7000 tokens.","code":"context_length_exceeded"}}`,
	config: func(_ *testing.T, url string) Config {
		return Config{Provider: "openai", Model: "m", OpenAIKey: key, OpenAIURL: url + "/v1", Context: 32_000}
	},
	check: func(r *http.Request, body gjson.Result) error {
		var f faults
		f.need(r.URL.Path == "/v1/chat/completions" && r.Header.Get("Content-Type") == "application/json", "route")
		f.need(r.Header.Get("Authorization") == "Bearer "+key, "key")
		f.onlyFields(body, "model messages stream stream_options max_tokens max_completion_tokens temperature tools response_format reasoning_effort")
		f.need(!body.Get("tools").Exists() || body.Get("tools.#").Int() > 0, "tools is empty")
		for _, tool := range body.Get("tools").Array() {
			f.need(tool.Get("type").Str == "function" && tool.Get("function.parameters.type").Str == "object", "tool")
		}
		var open []string
		var last string
		for i, m := range body.Get("messages").Array() {
			role := m.Get("role").Str
			f.need(m.Get("content").Type == gjson.String && (!isBlank(m.Get("content")) || m.Get("tool_calls").Exists()), "content")
			f.need((role == "system") == (i == 0), "the system message is not first")
			f.need(role == "tool" || role != last && len(open) == 0, "roles must alternate, and calls be answered")
			f.need(role != "assistant" || last != "system", "the user speaks first")
			if role == "tool" {
				at := slices.Index(open, m.Get("tool_call_id").Str)
				f.need(at >= 0, "a result of no call")
				open = slices.DeleteFunc(open, func(id string) bool { return id == m.Get("tool_call_id").Str })
			}
			for _, c := range m.Get("tool_calls").Array() {
				arguments := c.Get("function.arguments").Str
				f.need(identifier.MatchString(c.Get("id").Str) && identifier.MatchString(c.Get("function.name").Str), "a call's id or name")
				f.need(gjson.Valid(arguments) && gjson.Parse(arguments).IsObject(), "arguments")
				open = append(open, c.Get("id").Str)
			}
			last = role
		}
		f.need(len(open) == 0 && last != "assistant", "the end")
		return errors.Join(f...)
	},
	write: func(w http.ResponseWriter, r *http.Request, c canned) {
		chunk := func(delta object, reason any) {
			emit(w, object{"object": "chat.completion.chunk", "usage": nil, "choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}})
		}
		chunk(object{"role": "assistant", "content": nil, "reasoning_content": "Hmm."}, nil)
		for _, piece := range halves(c.text) {
			chunk(object{"content": piece}, nil)
		}
		if c.after != nil {
			c.after(w, r)
			return
		}
		reason := map[Stop]string{"": "stop", Length: "length", Refused: "content_filter"}[c.stop]
		for i, call := range c.calls {
			chunk(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": ""}}}}, nil)
			for _, piece := range halves(call.Arguments) {
				chunk(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
			}
			reason = "tool_calls"
		}
		chunk(object{}, reason)
		if !c.noUsage {
			emit(w, `{"choices":[],"usage":{"prompt_tokens":1000,"completion_tokens":50,"total_tokens":1050,`+
				`"prompt_tokens_details":{"cached_tokens":400},"completion_tokens_details":{"reasoning_tokens":20}}}`)
		}
		emit(w, "[DONE]")
	},
}

var anthropicDialect = dialect{
	name: "anthropic", limit: "max_tokens",
	errorEvent: `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`,
	tooLong:    `{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 7000 tokens > 6000 maximum"}}`,
	config: func(_ *testing.T, url string) Config {
		return Config{Provider: "anthropic", Model: "m", AnthropicKey: key, AnthropicURL: url}
	},
	check: func(r *http.Request, body gjson.Result) error {
		var f faults
		f.need(r.URL.Path == "/v1/messages" && r.Header.Get("Anthropic-Version") == "2023-06-01", "route or version")
		f.need(r.Header.Get("X-Api-Key") == key, "key")
		f.onlyFields(body, "model messages system stream max_tokens tools output_config")
		f.need(body.Get("max_tokens").Int() > 0 && body.Get("stream").Bool(), "max_tokens")
		f.need(strings.Count(body.Raw, `"cache_control"`) <= 4, "over four cache marks")
		for _, tool := range body.Get("tools").Array() {
			f.need(tool.Get("input_schema.type").Str == "object", "input_schema")
		}
		var open []string
		seen := map[string]bool{}
		for i, m := range body.Get("messages").Array() {
			f.need(m.Get("role").Str == []string{"user", "assistant"}[i%2] && m.Get("content.#").Int() > 0, "role or content")
			blocks := m.Get("content").Array()
			for j, id := range open {
				f.need(j < len(blocks) && blocks[j].Get("tool_use_id").Str == id, "results must come first, for every call")
			}
			f.need(len(m.Get(`content.#(type=="tool_result")#`).Array()) == len(open), "a result of no call")
			open = nil
			for _, block := range blocks {
				f.need(block.Get("type").Str != "text" || !isBlank(block.Get("text")), "empty text")
				if id := block.Get("id").Str; block.Get("type").Str == "tool_use" {
					f.need(identifier.MatchString(id) && !seen[id] && identifier.MatchString(block.Get("name").Str), "a call's id or name")
					f.need(block.Get("input").IsObject() && body.Get("tools").Exists(), "input, or calls without tools")
					open, seen[id] = append(open, id), true
				}
			}
		}
		f.need(body.Get("messages.#").Int()%2 == 1, "the user speaks last")
		return errors.Join(f...)
	},
	write: func(w http.ResponseWriter, r *http.Request, c canned) {
		first, last := object{"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 1}, object{"output_tokens": 50}
		if c.noUsage {
			first, last = nil, nil
		}
		block := func(index int, start object, deltas ...object) {
			emit(w, object{"type": "content_block_start", "index": index, "content_block": start})
			for _, delta := range deltas {
				emit(w, object{"type": "content_block_delta", "index": index, "delta": delta})
			}
			emit(w, object{"type": "content_block_stop", "index": index})
		}
		emit(w, object{"type": "message_start", "message": object{"role": "assistant", "content": []any{}, "usage": first}})
		emit(w, `{"type":"ping"}`)
		block(0, object{"type": "thinking", "thinking": ""}, object{"type": "thinking_delta", "thinking": "Hmm."}, object{"type": "signature_delta", "signature": "c2ln"})
		text := halves(c.text)
		block(1, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text[0]}, object{"type": "text_delta", "text": text[1]})
		if c.after != nil {
			c.after(w, r)
			return
		}
		reason := map[Stop]string{"": "end_turn", Length: "max_tokens", Refused: "refusal"}[c.stop]
		for i, call := range c.calls {
			input := halves(call.Arguments)
			block(2+i, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
				object{"type": "input_json_delta", "partial_json": input[0]}, object{"type": "input_json_delta", "partial_json": input[1]})
			reason = "tool_use"
		}
		emit(w, object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": last})
		emit(w, `{"type":"message_stop"}`)
	},
}

var geminiDialect = googleDialect("gemini", "/v1beta/models/m", "X-Goog-Api-Key", key, func(_ *testing.T, url string) Config {
	return Config{Provider: "gemini", Model: "m", GeminiKey: key, GeminiURL: url}
})

var vertexDialect = googleDialect("vertex", "/v1/projects/p/locations/europe-west4/publishers/google/models/m", "Authorization", "Bearer "+key,
	func(t *testing.T, url string) Config {
		return Config{
			Provider: "gemini", Model: "m", GeminiURL: url,
			Vertex: true, VertexProject: "p", VertexLocation: "europe-west4", VertexCredentials: userCredentials(t, "granted"),
		}
	})

func googleDialect(name, route, header, value string, config func(*testing.T, string) Config) dialect {
	return dialect{
		name: name, config: config, limit: "generationConfig.maxOutputTokens", write: writeGemini,
		errorEvent: `{"error":{"code":503,"message":"The model is overloaded.","status":"UNAVAILABLE"}}`,
		tooLong:    `{"error":{"code":400,"message":"The input token count (7000) exceeds the maximum number of tokens allowed (6000).","status":"INVALID_ARGUMENT"}}`,
		check: func(r *http.Request, body gjson.Result) error {
			var f faults
			f.need(r.URL.RequestURI() == route+":streamGenerateContent?alt=sse", "route")
			f.need(r.Header.Get(header) == value, "key")
			f.onlyFields(body, "contents systemInstruction tools generationConfig")
			f.onlyFields(body.Get("generationConfig"), "maxOutputTokens responseMimeType responseJsonSchema")
			open, last := "[]", "model"
			for _, content := range body.Get("contents").Array() {
				role, results := content.Get("role").Str, content.Get("parts.#.functionResponse.name")
				f.need(role == "user" || role == "model" && last == "user", "role")
				f.need(results.Raw == open && (open == "[]" || len(results.Array()) == len(content.Get("parts").Array())), "one result for each call")
				f.need(content.Get("parts.#").Int() > 0, "no parts")
				open, last = content.Get("parts.#.functionCall.name").Raw, role
				f.need(open == "[]" || content.Get("parts.#(functionCall).thoughtSignature").Str != "", "the first call has no signature")
				for _, part := range content.Get("parts").Array() {
					data := part.Get("functionCall")
					if !data.Exists() {
						data = part.Get("functionResponse")
					}
					f.need(!isBlank(part.Get("text")) || data.Get("args").IsObject() || data.Get("response").IsObject(), "a part")
					f.need(name != "vertex" || !data.Get("id").Exists(), "unknown field id")
				}
			}
			f.need(last == "user", "the user speaks last")
			return errors.Join(f...)
		},
	}
}

func writeGemini(w http.ResponseWriter, r *http.Request, c canned) {
	candidate := func(reason any, parts ...object) []object {
		return []object{{"content": object{"role": "model", "parts": parts}, "finishReason": reason}}
	}
	emit(w, object{"candidates": candidate(nil, object{"text": "Hmm.", "thought": true})})
	for _, piece := range halves(c.text) {
		emit(w, object{"candidates": candidate(nil, object{"text": piece})})
	}
	if c.after != nil {
		c.after(w, r)
		return
	}
	var parts []object
	for _, call := range c.calls {
		arguments := json.RawMessage(cmp.Or(call.Arguments, "{}"))
		parts = append(parts, object{"functionCall": object{"name": call.Name, "args": arguments}, "thoughtSignature": call.Signature})
	}
	last := object{"candidates": candidate(map[Stop]string{"": "STOP", Length: "MAX_TOKENS", Refused: "SAFETY"}[c.stop], parts...)}
	if !c.noUsage {
		last["usageMetadata"] = object{"promptTokenCount": 1000, "cachedContentTokenCount": 400, "candidatesTokenCount": 30, "thoughtsTokenCount": 20}
	}
	emit(w, last)
}

var inferenceDialect = dialect{
	name: "inference", limit: "max_tokens",
	config: func(_ *testing.T, url string) Config {
		return Config{Provider: "inference", Model: "m", ForgeKey: key, InferenceURL: url + "/"}
	},
	check: func(r *http.Request, body gjson.Result) error {
		var f faults
		f.need(r.URL.Path == "/v1/providers/execute" && r.Header.Get("X-API-Key") == key, "route or key")
		f.onlyFields(body, "prompt provider agent_role context max_tokens temperature no_cache fast_lane")
		f.need(!isBlank(body.Get("prompt")) && !body.Get("fast_lane").Bool(), "prompt or lane")
		f.need(body.Get("max_tokens").Int() >= 50 && body.Get("max_tokens").Int() <= 8192, "max_tokens")
		return errors.Join(f...)
	},
	write: func(w http.ResponseWriter, _ *http.Request, c canned) {
		answer := object{"content": c.text, "status": "success", "degraded": false, "error": nil, "finish_reason": cmp.Or(c.stop, "stop")}
		if !c.noUsage {
			answer["token_usage"] = object{"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
		}
		fmt.Fprint(w, marshal(answer))
	},
}
