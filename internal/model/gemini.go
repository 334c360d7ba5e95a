package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"forge/internal/redact"
)

// noSignature is what Google asks for on a call that Gemini did not make.
const noSignature = "skip_thought_signature_validator"

// gemini speaks generateContent, with an API key or through Vertex AI.
type gemini struct {
	*wire
	// models is the address that a model's name is added to.
	models string
	key    string
	vertex *vertex
}

func geminiLacks(c Config) string {
	if c.GeminiKey == "" && !c.Vertex {
		return "needs GEMINI_API_KEY, or GOOGLE_GENAI_USE_VERTEXAI=true and GOOGLE_CLOUD_PROJECT"
	}
	return ""
}

func openGemini(c Config, w *wire) (provider, error) {
	if c.Vertex {
		return openVertex(c, w)
	}
	base, err := endpoint("GEMINI", c.GeminiKey, cmp.Or(c.GeminiURL, "https://generativelanguage.googleapis.com"), "/models", "/v1beta")
	return &gemini{wire: w, models: base + "/v1beta/models/", key: c.GeminiKey}, err
}

func (*gemini) defaultModel() string { return "gemini-3.8-flash" }

func (*gemini) describe(_ context.Context, model string) (description, error) {
	return describeListed(strings.TrimPrefix(model, "models/"), Traits{Window: 128_000, MaxOutput: 32_000, HasTools: true}), nil
}

func (g *gemini) send(ctx context.Context, a attempt, d *draft) error {
	header, key := map[string]string{"X-Goog-Api-Key": g.key}, "GEMINI_API_KEY"
	if g.vertex != nil {
		var err error
		if header, err = g.vertex.header(ctx); err != nil {
			return err
		}
		key = "the Google credentials and GOOGLE_CLOUD_PROJECT"
	}
	address := g.models + url.PathEscape(a.model) + ":streamGenerateContent?alt=sse"
	err := g.stream(ctx, address, header, g.body(a), d, func(e event) error { return readGemini(e, d) })
	if f, ok := errors.AsType[*failure](err); ok && g.vertex != nil { // the Set masks only the keys of the settings
		f.message = redact.New(strings.TrimPrefix(header["Authorization"], "Bearer ")).String(f.message)
	}
	return advise(err, a, key, "the model's name and GEMINI_BASE_URL",
		remedy{noSignatures, true, []string{"thought signature", "thought_signature"}},
		remedy{noSchema, len(a.Schema) > 0, []string{"schema", "mime type", "json mode"}})
}

// body sets no temperature: Gemini 3 loops at a low one.
func (g *gemini) body(a attempt) object {
	config := object{"maxOutputTokens": a.MaxTokens}
	if len(a.Schema) > 0 && a.quirks&noSchema == 0 {
		config["responseMimeType"], config["responseJsonSchema"] = "application/json", a.Schema
	}
	body := object{"contents": g.contents(a), "generationConfig": config}
	if strings.TrimSpace(a.System) != "" {
		body["systemInstruction"] = object{"parts": []object{{"text": a.System}}}
	}
	var functions []object
	for _, t := range a.Tools {
		functions = append(functions, object{"name": t.Name, "description": t.Description, "parametersJsonSchema": t.schema()})
	}
	if len(functions) > 0 {
		body["tools"] = []object{{"functionDeclarations": functions}}
	}
	return body
}

func (g *gemini) contents(a attempt) []object {
	var contents []object
	for _, t := range turns(a.Request) {
		// Results have a content to themselves, with exactly one part for each call.
		var results, parts []object
		for _, result := range t.results {
			response := object{"output": result.Text}
			if result.IsError {
				response = object{"error": result.Text}
			}
			results = append(results, object{"functionResponse": g.withID(result.CallID, object{"name": result.Tool, "response": response})})
		}
		if len(results) > 0 {
			contents = append(contents, object{"role": "user", "parts": results})
		}
		if t.text != "" {
			parts = append(parts, object{"text": t.text})
		}
		for i, c := range t.calls {
			part := object{"functionCall": g.withID(c.ID, object{"name": c.Name, "args": json.RawMessage(c.Arguments)})}
			if c.Signature != "" && a.quirks&noSignatures == 0 {
				part["thoughtSignature"] = c.Signature
			} else if i == 0 { // of calls made together, only the first is signed
				part["thoughtSignature"] = noSignature
			}
			parts = append(parts, part)
		}
		if len(parts) > 0 {
			contents = append(contents, object{"role": map[Role]string{User: "user", Assistant: "model"}[t.role], "parts": parts})
		}
	}
	return contents
}

// withID adds a call's id, except for Vertex, which pairs calls and results by their order and has refused the field.
func (g *gemini) withID(id string, fields object) object {
	if g.vertex == nil {
		fields["id"] = id
	}
	return fields
}

func readGemini(e event, d *draft) error {
	if e.isWhole && !e.Get("candidates").Exists() {
		return misdirected("it answered with no candidates")
	}
	if usage := e.Get("usageMetadata"); count(usage, "promptTokenCount") > 0 {
		d.tokens = tokens{
			input:  count(usage, "promptTokenCount"),
			cached: count(usage, "cachedContentTokenCount"),
			output: count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount"),
		}
	}
	if e.Get("promptFeedback.blockReason").Str != "" {
		d.stop = Refused
	}
	for _, part := range e.Get("candidates.0.content.parts").Array() {
		switch call := part.Get("functionCall"); {
		case call.Exists():
			c := d.call(call.Get("id").Str, call.Get("name").Str)
			c.signature = part.Get("thoughtSignature").Str
			d.argue(c, call.Get("args").Raw)
		case part.Get("thought").Bool():
			d.think(part.Get("text").Str)
		default:
			d.write(part.Get("text").Str)
		}
	}
	switch reason := e.Get("candidates.0.finishReason").Str; reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		d.stop = Finished
	case "MAX_TOKENS", "CONTINUATION":
		d.stop = Length
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "ESCALATION", "PUP_LIMITED_DISABLED":
		d.stop = Refused
	default: // such as MALFORMED_FUNCTION_CALL, which another try often mends
		return transientf("its reply ended with %s", reason)
	}
	return nil
}
