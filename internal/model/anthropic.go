package model

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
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

func (*anthropic) defaultModel() string { return "claude-sonnet-5-5" }

func (*anthropic) describe(_ context.Context, model string) (description, error) {
	return describeListed(model, Traits{Window: 200_000, MaxOutput: 32_000, HasTools: true}), nil
}

func (p *anthropic) send(ctx context.Context, a attempt, d *draft) error {
	reader := anthropicReader{draft: d, byIndex: map[int64]*draftCall{}}
	err := p.stream(ctx, p.url, p.header, anthropicBody(a), d, reader.read)
	return advise(err, a, "ANTHROPIC_API_KEY", "the model's name and ANTHROPIC_BASE_URL",
		// Thinking is bound to the conversation before it, which compaction changes.
		remedy{noSignatures, true, []string{"thinking", "signature", "different conversation"}},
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
		blocks := anthropicBlocks(t, a.quirks&noSignatures == 0)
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

func anthropicBlocks(t turn, withThinking bool) []object {
	var blocks []object
	think := func(c Call) {
		var thinking []object
		if withThinking && json.Unmarshal([]byte(c.Thinking), &thinking) == nil {
			blocks = append(blocks, thinking...)
		}
	}
	if len(t.calls) > 0 {
		think(t.calls[0]) // it leads the message
	}
	for _, result := range t.results {
		blocks = append(blocks, object{"type": "tool_result", "tool_use_id": result.CallID, "content": result.Text, "is_error": result.IsError})
	}
	if t.text != "" {
		blocks = append(blocks, object{"type": "text", "text": t.text})
	}
	for i, c := range t.calls {
		if i > 0 {
			think(c)
		}
		blocks = append(blocks, object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": json.RawMessage(c.Arguments)})
	}
	return blocks
}

// cached asks for the prompt to be cached up to the last of blocks. A request may do so four times.
func cached(blocks []object) []object {
	blocks[len(blocks)-1]["cache_control"] = object{"type": "ephemeral"}
	return blocks
}
