package twins

import (
	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

func newBuffer(s source, call syntax.Call) *sweep.Finding {
	if s.Language != syntax.JavaScript || call.Name != "Buffer" && call.Name != "buffer.Buffer" || len(call.Arguments()) == 0 {
		return nil
	}
	first, method := call.Arguments()[0], ".from"
	switch kind := origins.TypeOf(s.File, first); {
	case kind == origins.Number:
		method = ".alloc"
	case kind != origins.Text && len(call.Arguments()) == 1 && !origins.Value(s.File, first).Is("array") && s.Resolve(first) != "JSON.stringify()":
		return sweep.Leave(call.Node, "new Buffer is given what may be a size or content; use Buffer.alloc for the one and Buffer.from for the other")
	}
	callee := call.At(0)
	return sweep.Change(call.Node, "new Buffer became Buffer.from or Buffer.alloc", rewrite.Edit{Start: call.Start, End: callee.End(), Text: callee.Text + method})
}
