package twins

import (
	"fmt"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// makeTemporary replaces mktemp where the name is next opened for writing, to which it is all one that the file exists.
func makeTemporary(s source, call syntax.Call) *sweep.Finding {
	if call.Name != "tempfile.mktemp" {
		return nil
	}
	site, statement := call.Parent, origins.Statement(call.Node)
	end := rewrite.LineEnd(s.Source, statement.End()-1)
	isOwnLine := strings.TrimSpace(s.Source[rewrite.LineStart(s.Source, statement.Start):statement.Start]) == "" && s.Source[end-1] == '\n'
	if !site.Is("assignment") || site.Parent != statement || site.Child("type") != nil || !isOwnLine || !s.isWrittenFirst(site) {
		return sweep.Leave(call.Node, "mktemp's name can be taken by another process, and is not seen to be simply written to; use mkstemp or mkdtemp")
	}
	f := sweep.Change(call.Node, "mktemp became mkstemp")
	s.redirect(f, call, "tempfile", "mkstemp")
	descriptor := sweep.FreeName(origins.Scope(s.File, site), nil, "descriptor")
	f.Edits = append(f.Edits, rewrite.Insert(site.Start, descriptor+", "),
		rewrite.Insert(end, fmt.Sprintf("%s%s.close(%s)\n", sweep.Indent(s.File, statement), f.Module(s.File, site, "os"), descriptor)))
	return f
}

func (s source) isWrittenFirst(site *syntax.Node) bool {
	uses := origins.Uses(s.File, site.At(0).Text, site)
	if len(uses) == 0 || uses[0].Parent.Parent.Class() != syntax.Invocation {
		return false
	}
	call := s.Call(uses[0].Parent.Parent)
	return call.Name == "open" && slices.Contains([]string{"w", "a"}, strings.Trim(syntax.Unquoted(call.Argument(1, "mode")), "bt+"))
}
