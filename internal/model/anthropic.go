package model

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropic speaks the Messages API.
type anthropic struct {
	*wire
	url    string
	header map[string]string
}

func anthropicLacks(c Config) string {
	if c.AnthropicKey == "" {
		return "needs ANTHROPIC_API_KEY"
	}
	return ""
}

func openAnthropic(c Config, w *wire) (provider, error) {
	base, err := endpoint("ANTHROPIC", c.AnthropicKey, cmp.Or(c.AnthropicURL, "https://api.anthropic.com"), "/messages", "/v1")
	header := map[string]string{"X-Api-Key": c.AnthropicKey, "Anthropic-Version": "2023-06-01"}
	return &anthropic{wire: w, url: base + "/v1/messages", header: header}, err
}

func (*anthropic) defaultModel() string { return "claude-sonnet-4-6" }

func (*anthropic) describe(_ context.Context, model string) (description, error) {
	return describeListed(model, Traits{Window: 200_000, MaxOutput: 32_000, HasTools: true}), nil
}

func (p *anthropic) send(ctx context.Context, a attempt, d *draft) error {
	reader := anthropicReader{draft: d, byIndex: map[int64]*draftCall{}}
	err := p.stream(ctx, p.url, p.header, anthropicBody(a), d, reader.read)
	return advise(err, a, "ANTHROPIC_API_KEY", "the model's name and ANTHROPIC_BASE_URL",
		remedy{noSchema, len(a.Schema) > 0, []string{"output_config", "output_format", "output format", "schema", "grammar"}})
}

// anthropicBody sets no temperature, which the newer models refuse.
func anthropicBody(a attempt) object {
	body := object{"model": a.model, "max_tokens": a.MaxTokens, "stream": true}
	if strings.TrimSpace(a.System) != "" {
		body["system"] = cached([]object{{"type": "text", "text": a.System}})
	}
	var tools []object
	for _, t := range a.Tools {
		tools = append(tools, object{"name": t.Name, "description": t.Description, "input_schema": t.schema()})
	}
	if len(tools) > 0 {
		body["tools"] = cached(tools)
	}
	if len(a.Schema) > 0 && a.quirks&noSchema == 0 {
		body["output_config"] = object{"format": object{"type": "json_schema", "schema": a.Schema}}
	}
	var messages []object
	all := turns(a.Request)
	for i, t := range all {
		blocks := anthropicBlocks(t)
		// The last message is cached for the next request. The one that was last before is marked again, because the API
		// looks back only twenty blocks for a hit.
		if i == len(all)-1 || i == len(all)-3 {
			blocks = cached(blocks)
		}
		messages = append(messages, object{"role": t.role, "content": blocks})
	}
	body["messages"] = messages
	return body
}

func anthropicBlocks(t turn) []object {
	var blocks []object
	for _, result := range t.results {
		blocks = append(blocks, object{"type": "tool_result", "tool_use_id": result.CallID, "content": result.Text, "is_error": result.IsError})
	}
	if t.text != "" {
		blocks = append(blocks, object{"type": "text", "text": t.text})
	}
	for _, c := range t.calls {
		blocks = append(blocks, object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": json.RawMessage(c.Arguments)})
	}
	return blocks
}

// cached asks for the prompt to be cached up to the last of blocks. A request may do so four times.
func cached(blocks []object) []object {
	blocks[len(blocks)-1]["cache_control"] = object{"type": "ephemeral"}
	return blocks
}

type anthropicReader struct {
	*draft
	byIndex map[int64]*draftCall
	reason  string
	// fresh counts the tokens of the prompt that had nothing to do with the cache.
	fresh int
}

func (r *anthropicReader) read(e event) error {
	if e.isWhole {
		return misdirected("it answered with no stream of the Messages API")
	}
	switch index := e.Get("index").Int(); e.Get("type").Str {
	case "message_start":
		r.readUsage(e.Get("message.usage"))
	case "content_block_start":
		block := e.Get("content_block")
		r.write(block.Get("text").Str)
		if block.Get("type").Str == "tool_use" {
			r.byIndex[index] = r.call(block.Get("id").Str, block.Get("name").Str)
		}
	case "content_block_delta":
		r.write(e.Get("delta.text").Str)
		r.think(e.Get("delta.thinking").Str)
		if c := r.byIndex[index]; c != nil {
			r.argue(c, e.Get("delta.partial_json").Str)
		}
	case "message_delta":
		r.reason = cmp.Or(e.Get("delta.stop_reason").Str, r.reason)
		r.readUsage(e.Get("usage"))
	case "message_stop":
		stops := map[string]Stop{"max_tokens": Length, "model_context_window_exceeded": Length, "refusal": Refused}
		r.stop = cmp.Or(stops[r.reason], Finished)
	}
	return nil
}

// readUsage takes running totals, of which an event may give only some.
func (r *anthropicReader) readUsage(usage gjson.Result) {
	t := &r.tokens
	r.fresh = cmp.Or(count(usage, "input_tokens"), r.fresh)
	t.cached = cmp.Or(count(usage, "cache_read_input_tokens"), t.cached)
	t.cacheWrite = cmp.Or(count(usage, "cache_creation_input_tokens"), t.cacheWrite)
	t.output = cmp.Or(count(usage, "output_tokens"), t.output)
	t.input = r.fresh + t.cached + t.cacheWrite
}
