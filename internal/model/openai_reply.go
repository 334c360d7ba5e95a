package model

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// openAIReader reads the chunks of a stream, or the one document of a server that does not stream.
type openAIReader struct {
	*draft
	byIndex               map[int64]*draftCall
	hasChoices, isRefusal bool
}

func (r *openAIReader) read(e event) error {
	if e.Get("object").Str == "error" { // vLLM's older form
		return streamRefusal(e.Result)
	}
	if usage := e.Get("usage"); usage.IsObject() {
		input, details := count(usage, "prompt_tokens"), usage.Get("prompt_tokens_details")
		// Some servers count reasoning only in the total.
		output := max(count(usage, "completion_tokens"), count(usage, "total_tokens")-input)
		r.tokens = tokens{input: input, cached: count(details, "cached_tokens"), cacheWrite: count(details, "cache_write_tokens"), output: output}
	}
	choice := e.Get("choices.0")
	r.hasChoices = r.hasChoices || choice.Exists()
	if !r.hasChoices && (e.isWhole || e.isEnd) {
		return misdirected("it answered with no choices")
	}
	if e.isEnd { // some servers give no reason
		r.stop = cmp.Or(r.stop, Finished)
	}
	delta, reason := choice.Get("delta"), choice.Get("finish_reason").Str
	if e.isWhole {
		delta, reason = choice.Get("message"), cmp.Or(reason, "stop")
	}
	r.readText(delta)
	for _, piece := range delta.Get("tool_calls").Array() {
		if e.isWhole {
			r.argue(r.call(piece.Get("id").Str, piece.Get("function.name").Str), piece.Get("function.arguments").String())
		} else {
			r.readCall(piece)
		}
	}
	return r.readReason(reason)
}

func (r *openAIReader) readReason(reason string) error {
	switch {
	case reason == "":
	case reason == "error" || reason == "abort":
		return transientf("its reply ended with %q", reason)
	case reason == "length" || reason == "model_length":
		r.stop = Length
	case reason == "content_filter" || r.isRefusal:
		r.stop = Refused
	default:
		r.stop = Finished
	}
	return nil
}

func (r *openAIReader) readText(delta gjson.Result) {
	r.think(cmp.Or(delta.Get("reasoning_content").Str, delta.Get("reasoning").Str))
	r.write(delta.Get("content").Str)
	for _, part := range delta.Get(`content.#(type=="text")#.text`).Array() {
		r.write(part.Str)
	}
	if refusal := delta.Get("refusal").Str; refusal != "" {
		r.isRefusal = true
		r.write(refusal)
	}
}

// readCall adds a piece to its call. Servers leave out the index or the id, give every call the same index, or give every
// piece a new id. So a piece starts a call if its index is new, or if it brings a name and is not a repeat of the last.
func (r *openAIReader) readCall(piece gjson.Result) {
	id, name, index := piece.Get("id").Str, piece.Get("function.name").Str, piece.Get("index")
	var c *draftCall
	if index.Type == gjson.Number {
		c = r.byIndex[index.Int()]
	} else if len(r.calls) > 0 {
		c = r.calls[len(r.calls)-1]
		for _, earlier := range r.calls {
			if id != "" && earlier.id == id {
				c = earlier
			}
		}
	}
	if c == nil || c.isFollowedBy(id, name) {
		c = r.call(id, name)
	}
	c.id, c.name = cmp.Or(c.id, id), cmp.Or(c.name, name)
	r.byIndex[index.Int()] = c
	r.argue(c, piece.Get("function.arguments").String()) // an object from some, not a string
}

// isFollowedBy tells whether a piece with this id and name, either of which may be empty, starts the next call.
func (c *draftCall) isFollowedBy(id, name string) bool {
	switch {
	case name == "" || c.name == "":
		return false
	case id != "":
		return id != c.id || name != c.name
	}
	return name != c.name || gjson.Valid(c.arguments.String())
}

// count reads a number of tokens, within bounds that keep sums and prices sane.
func count(from gjson.Result, path string) int { return int(max(0, min(from.Get(path).Int(), 1<<28))) }
