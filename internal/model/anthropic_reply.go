package model

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropicReader reads the events of a stream.
type anthropicReader struct {
	*draft
	byIndex map[int64]*draftCall
	reason  string
	// fresh counts the tokens of the prompt that had nothing to do with the cache.
	fresh int
	// thinking has the blocks since the last call. The two builders are those of the block that is open.
	thinking           []object
	summary, signature strings.Builder
}

func (r *anthropicReader) read(e event) error {
	if e.isWhole {
		return misdirected("it answered with no stream of the Messages API")
	}
	switch index := e.Get("index").Int(); e.Get("type").Str {
	case "message_start":
		r.readUsage(e.Get("message.usage"))
	case "content_block_start":
		r.startBlock(index, e.Get("content_block"))
	case "content_block_delta":
		delta := e.Get("delta")
		r.write(delta.Get("text").Str)
		r.think(delta.Get("thinking").Str)
		r.summary.WriteString(delta.Get("thinking").Str)
		r.signature.WriteString(delta.Get("signature").Str)
		if c := r.byIndex[index]; c != nil {
			r.argue(c, delta.Get("partial_json").Str)
		}
	case "content_block_stop":
		if r.signature.Len() > 0 {
			r.written += r.signature.Len()
			r.thinking = append(r.thinking, object{"type": "thinking", "thinking": r.summary.String(), "signature": r.signature.String()})
		}
		r.summary.Reset()
		r.signature.Reset()
	case "message_delta":
		r.reason = cmp.Or(e.Get("delta.stop_reason").Str, r.reason)
		r.readUsage(e.Get("usage"))
	case "message_stop":
		if r.reason == "schema_enforcement_failed" {
			return transientf("its reply ended with %s", r.reason)
		}
		stops := map[string]Stop{"max_tokens": Length, "model_context_window_exceeded": Length, "refusal": Refused}
		r.stop = cmp.Or(stops[r.reason], Finished)
	}
	return nil
}

func (r *anthropicReader) startBlock(index int64, block gjson.Result) {
	switch block.Get("type").Str {
	case "text":
		r.write(block.Get("text").Str)
	case "redacted_thinking":
		r.written += len(block.Raw)
		r.thinking = append(r.thinking, object{"type": "redacted_thinking", "data": block.Get("data").Str})
	case "tool_use":
		r.byIndex[index] = r.call(block.Get("id").Str, block.Get("name").Str)
		if len(r.thinking) > 0 {
			blocks, _ := json.Marshal(r.thinking) // strings always marshal
			r.byIndex[index].thinking, r.thinking = string(blocks), nil
		}
	}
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
