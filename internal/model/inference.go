package model

import (
	"cmp"
	"context"
	"errors"
	"strings"
)

const inferenceRoute = "/v1/providers/execute"

// inference speaks to the mesh's gateway, which takes one text and returns another. A model's name is that of the
// gateway's own provider.
type inference struct {
	*wire
	url, key string
}

func inferenceLacks(c Config) string {
	if c.InferenceURL == "" || c.ForgeKey == "" {
		return "needs INFERENCE_URL and FORGE_API_KEY"
	}
	return ""
}

func openInference(c Config, w *wire) (provider, error) {
	base, err := baseURL("INFERENCE_URL", c.InferenceURL, inferenceRoute, "/v1")
	return &inference{wire: w, url: base + inferenceRoute, key: c.ForgeKey}, errors.Join(err, checkKey("FORGE_API_KEY", c.ForgeKey))
}

func (*inference) defaultModel() string { return "auto" }

// describe gives a window that the gateway's models are likely to have, since it does not say.
func (*inference) describe(_ context.Context, model string) (description, error) {
	return description{name: model, Traits: Traits{Window: 32_768, MaxOutput: 8192}}, nil
}

func (p *inference) send(ctx context.Context, a attempt, d *draft) error {
	const leastTokens = 50
	answer, err := p.fetch(ctx, p.url, map[string]string{"X-API-Key": p.key}, object{
		"prompt": transcript(a.Request), "provider": a.model, "agent_role": "code_generator",
		"max_tokens": max(a.MaxTokens, leastTokens), "temperature": temperature,
		// Its cache would answer a retry with the same reply, and its fast lane cuts a reply to 60 tokens.
		"no_cache": true, "fast_lane": false,
	})
	if err == nil && !answer.Get("content").Exists() && !answer.Get("degraded").Exists() {
		err = misdirected("it answered with no content")
	}
	if err != nil {
		return advise(err, a, "that the gateway accepts FORGE_API_KEY", "INFERENCE_URL")
	}
	// An outage is a 200. Older gateways show it only by the empty text.
	content, status := answer.Get("content").Str, strings.ToLower(answer.Get("status").Str)
	if answer.Get("degraded").Bool() || strings.TrimSpace(content) == "" || status == "error" || status == "failed" || status == "degraded" {
		return transientf("the gateway has no model to answer with: %s", cmp.Or(answer.Get("error").String(), "it gave no reason"))
	}
	d.write(content)
	d.tokens = tokens{input: count(answer, "token_usage.prompt_tokens"), output: count(answer, "token_usage.completion_tokens")}
	d.stop = Finished
	if reason := answer.Get("finish_reason").Str; reason == "length" || reason == "" && d.tokens.output >= a.MaxTokens {
		d.stop = Length
	}
	return d.checkSize()
}

// transcript writes a conversation as one prompt.
func transcript(r Request) string {
	prompt, all := paragraphs("", r.System), turns(r)
	if len(all) == 1 {
		return paragraphs(prompt, all[0].text)
	}
	var b strings.Builder
	for _, t := range all {
		b.WriteString("<" + string(t.role) + ">\n" + t.text + "\n</" + string(t.role) + ">\n\n")
	}
	return paragraphs(prompt, b.String()+"Write the assistant's next message, and only that, without the tags around it.")
}
