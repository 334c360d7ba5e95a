package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"strings"
)

const (
	openAIURL = "https://api.openai.com/v1"
	// temperature is low, since code has few right answers, and not zero, at which small models loop.
	temperature = 0.2
)

// openAI speaks Chat Completions, to OpenAI or to a compatible server.
type openAI struct {
	*wire
	base   string
	header map[string]string
	// isHosted is whether the server is OpenAI's own.
	isHosted bool
}

func openAILacks(c Config) string {
	if c.OpenAIKey == "" && (c.OpenAIURL == "" || strings.HasPrefix(c.OpenAIURL, openAIURL)) {
		return "needs OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server"
	}
	return ""
}

func openOpenAI(c Config, w *wire) (provider, error) {
	base, err := endpoint("OPENAI", c.OpenAIKey, cmp.Or(c.OpenAIURL, openAIURL), "/chat/completions")
	o := &openAI{wire: w, base: base, header: map[string]string{}, isHosted: base == openAIURL}
	if c.OpenAIKey != "" {
		o.header["Authorization"] = "Bearer " + c.OpenAIKey
	}
	return o, err
}

func (o *openAI) defaultModel() string {
	if o.isHosted {
		return "gpt-5.4"
	}
	return firstModel
}

func (o *openAI) describe(ctx context.Context, model string) (description, error) {
	if _, ok := listed(model); ok || o.isHosted {
		return describeListed(model, Traits{Window: 128_000, MaxOutput: 16_384, HasTools: true}), nil
	}
	return o.discover(ctx, model)
}

func (o *openAI) send(ctx context.Context, a attempt, d *draft) error {
	reader := openAIReader{draft: d, byIndex: map[int64]*draftCall{}}
	err := o.stream(ctx, o.base+"/chat/completions", o.header, o.body(a), d, reader.read)
	// LM Studio answers a route that it lacks with 200 and an error.
	if f, ok := errors.AsType[*failure](err); ok && strings.Contains(f.said, "unexpected endpoint") {
		err = misdirected(f.message)
	}
	if err == nil && !o.isHosted {
		err = checkUncut(a.Request, d.tokens.input)
	}
	return o.advise(err, a)
}

func (o *openAI) advise(err error, a attempt) error {
	address := "the model's name and OPENAI_BASE_URL"
	if !strings.HasSuffix(o.base, "/v1") {
		address = "OPENAI_BASE_URL, which for most servers ends in /v1, and the model's name"
	}
	err = advise(err, a, "OPENAI_API_KEY", address,
		remedy{otherLimitName, true, []string{"max_completion_tokens"}},
		remedy{noTemperature, true, []string{"temperature"}},
		remedy{noStreamUsage, true, []string{"stream_options"}},
		remedy{noReasoning, len(a.Tools) > 0, []string{"reasoning_effort"}},
		remedy{noSchema, len(a.Schema) > 0, []string{"response_format", "schema", "grammar"}})
	// Some reasoning models call tools here only with their reasoning off, and some of those cannot turn it off.
	if f, ok := errors.AsType[*failure](err); ok && a.quirks&noReasoning != 0 && strings.Contains(f.said, "reasoning_effort") {
		f.cause = toolsRefused
	}
	return err
}

// checkUncut catches a server that dropped part of the prompt, as Ollama does, by how little it says that it read.
func checkUncut(r Request, read int) error {
	if fewest := fewestTokens(r); read > 0 && read < fewest && fewest > leastWindow {
		window := max(1<<bits.Len(uint(read-1)), 2*leastWindow)
		return &failure{cause: tooLong, limit: window, message: fmt.Sprintf(
			"it read %d tokens of more than %d and dropped the rest; give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH)", read, fewest)}
	}
	return nil
}

func (o *openAI) body(a attempt) object {
	body := object{"model": a.model, "messages": openAIMessages(a.Request), "stream": true}
	// OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
	if o.isHosted != (a.quirks&otherLimitName != 0) {
		body["max_completion_tokens"] = a.MaxTokens
	} else {
		body["max_tokens"] = a.MaxTokens
	}
	if a.quirks&noTemperature == 0 {
		body["temperature"] = temperature
	}
	if a.quirks&noStreamUsage == 0 {
		body["stream_options"] = object{"include_usage": true}
	}
	if len(a.Schema) > 0 && a.quirks&noSchema == 0 {
		body["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "reply", "schema": a.Schema}}
	}
	if len(a.Tools) == 0 {
		return body
	}
	var tools []object
	for _, t := range a.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": t.Name, "description": t.Description, "parameters": t.schema()}})
	}
	body["tools"] = tools
	if a.quirks&noReasoning != 0 {
		body["reasoning_effort"] = "none"
	}
	return body
}

func openAIMessages(r Request) []object {
	var messages []object
	if strings.TrimSpace(r.System) != "" {
		messages = append(messages, object{"role": "system", "content": r.System})
	}
	for _, t := range turns(r) {
		for _, result := range t.results {
			if result.IsError { // the API has no field for it
				result.Text = "Error: " + result.Text
			}
			messages = append(messages, object{"role": "tool", "tool_call_id": result.CallID, "content": result.Text})
		}
		message := object{"role": t.role, "content": t.text}
		var calls []object
		for _, c := range t.calls {
			calls = append(calls, object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}})
		}
		if len(calls) > 0 {
			message["tool_calls"] = calls
		}
		if t.text != "" || len(calls) > 0 {
			messages = append(messages, message)
		}
	}
	return messages
}
