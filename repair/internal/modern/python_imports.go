package modern

import (
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// withoutImports returns the forms that remove the imported names at some offsets. Ruff's own fix would also take the
// names that were unused before.
func withoutImports(file *syntax.File, offsets []int) (forms []form) {
	emptied := map[*syntax.Node]bool{}
	for statement := range file.Root.Find("import_statement", "import_from_statement") {
		names := slices.DeleteFunc(slices.Clone(statement.Children), func(n *syntax.Node) bool { return n.Role != "name" })
		i := slices.IndexFunc(names, func(n *syntax.Node) bool {
			return slices.ContainsFunc(offsets, func(at int) bool { return n.Start <= at && at < n.End() })
		})
		if i < 0 || emptied[statement.Parent] { // one name at a time, and one statement of a block, so that neither is left empty
			continue
		}
		emptied[statement.Parent] = statement.Parent != file.Root
		edit := withoutName(file.Source, names, i)
		if len(names) == 1 {
			edit = withoutStatement(file, statement)
		}
		forms = append(forms, form{at: statement.Start, what: "the import of " + names[i].Text + ", which is unused now", edits: []rewrite.Edit{edit}})
	}
	return forms
}

func withoutName(source string, names []*syntax.Node, i int) rewrite.Edit {
	name := names[i]
	start, end := rewrite.LineStart(source, name.Start), rewrite.LineEnd(source, name.End())
	rest := strings.TrimLeft(source[name.End():end], ", \t")
	switch isFirstOnLine := strings.TrimSpace(source[start:name.Start]) == ""; {
	case isFirstOnLine && strings.TrimSpace(rest) == "":
		return rewrite.Edit{Start: start, End: end}
	case isFirstOnLine && strings.HasPrefix(rest, "#"):
		return rewrite.Edit{Start: name.Start, End: end - len(rest)}
	case i+1 < len(names) && (i == 0 || names[i+1].Line == name.Line):
		return rewrite.Edit{Start: name.Start, End: names[i+1].Start}
	}
	return rewrite.Edit{Start: names[max(i-1, 0)].End(), End: name.End()}
}

func withoutStatement(file *syntax.File, statement *syntax.Node) rewrite.Edit {
	source := file.Source
	start, end := rewrite.LineStart(source, statement.Start), rewrite.LineEnd(source, statement.End()-1)
	rest := strings.TrimLeft(source[statement.End():end], "; \t")
	switch {
	case statement.Parent != file.Root && len(statement.Parent.Children) == 1:
		return rewrite.Replace(statement, "pass")
	case strings.TrimSpace(source[start:statement.Start]+rest) != "":
		return rewrite.Edit{Start: statement.Start, End: end - len(rest)}
	}
	// Of the gaps above and below, the wider stays; at the top of the file, none.
	above, below := source[len(strings.TrimRight(source[:start], "\r\n")):start], source[end:len(source)-len(strings.TrimLeft(source[end:], "\r\n"))]
	if gap := strings.Count(above, "\n") - 1; gap < 0 || gap >= strings.Count(below, "\n") {
		end += len(below)
	} else {
		start = rewrite.LineEnd(source, start-len(above))
	}
	return rewrite.Edit{Start: start, End: end}
}
