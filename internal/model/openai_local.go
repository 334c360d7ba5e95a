package model

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// firstModel stands for the first model that a compatible server lists.
	firstModel = "default"
	// askTimeout bounds a question that a server answers from memory.
	askTimeout = 10 * time.Second
	// ollamaWindow is Ollama's default on all but large GPUs.
	ollamaWindow = 4096
)

// cautious are the traits of a model that nothing is known of.
var cautious = Traits{Window: 8192, MaxOutput: 8192, HasTools: true}

// discover asks a compatible server what its model is called and what window it really has, which is often far less
// than the model was trained for. It fails if the server is not up yet, or names no model when one is needed.
func (o *openAI) discover(ctx context.Context, model string) (description, error) {
	found := description{Traits: cautious}
	if model != firstModel {
		found.name = model
	}
	models, err := o.ask(ctx, o.base+"/models")
	if f, ok := errors.AsType[*failure](err); ok && (f.cause != fatal || found.name == "" && f.status != http.StatusNotFound) {
		return found, o.advise(err, attempt{})
	}
	var entry gjson.Result
	for _, each := range models.Get("data").Array() {
		id := each.Get("id").Str
		if id == found.name || found.name == "" && !strings.Contains(strings.ToLower(id), "embed") {
			found.name, entry = id, each
			break
		}
	}
	if found.name == "" {
		return found, fatalf("%s/models lists no model; set DEFAULT_MODEL, and check OPENAI_BASE_URL, which for most servers ends in /v1", o.base)
	}
	// The first is vLLM's, and the others are those of hosted gateways.
	if window := cmp.Or(count(entry, "max_model_len"), count(entry, "context_length"), count(entry, "context_window")); window > 0 {
		found.Window = window
		return found, nil
	}
	if _, ok := listed(found.name); ok {
		return describeListed(found.name, cautious), nil
	}
	root := strings.TrimSuffix(o.base, "/v1")
	props, _ := o.ask(ctx, root+"/props?model="+url.QueryEscape(found.name)) // only llama.cpp has it
	if window := count(props, "default_generation_settings.n_ctx"); window > 0 {
		found.Window = window
		found.HasTools = props.Get("chat_template_caps.supports_tool_calls").Type != gjson.False
		return found, nil
	}
	found.Window = cmp.Or(o.ollamaWindow(ctx, root, found.name), found.Window)
	return found, ctx.Err()
}

// ollamaWindow returns zero if the server is not Ollama, which tells a model's window only once it is loaded.
func (o *openAI) ollamaWindow(ctx context.Context, root, model string) int {
	for _, mayLoad := range []bool{true, false} {
		running, _ := o.ask(ctx, root+"/api/ps") // only Ollama has it
		if !running.Get("models").IsArray() {
			return 0
		}
		for _, each := range running.Get("models").Array() {
			if name := each.Get("name").Str; strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
				return cmp.Or(count(each, "context_length"), ollamaWindow)
			}
		}
		if mayLoad { // a request with no prompt only loads the model; if it fails, so will the call, with the reason
			_, _ = o.fetch(ctx, root+"/api/generate", o.header, object{"model": model, "stream": false})
		}
	}
	return ollamaWindow
}

func (o *openAI) ask(ctx context.Context, url string) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	return o.fetch(ctx, url, o.header, nil)
}
