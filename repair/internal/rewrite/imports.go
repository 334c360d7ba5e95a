package rewrite

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/syntax"
)

// Import is a module, or one name of it, for a file to import.
type Import struct {
	Module string
	// Name is what to take from a Python or JavaScript module. Without one, the module itself is bound: as Alias, or else
	// under the last part of its path.
	Name, Alias string
}

// AddImport adds an import among those at the top of a file, in the file's own manner. The caller has seen that it is missing.
func (p *Project) AddImport(name string, wanted Import) error {
	file, err := p.Parse(name)
	if err != nil {
		return err
	}
	switch file.Language {
	case syntax.Python:
		return p.Apply(file, pythonImport(file, wanted))
	case syntax.Go:
		return p.Apply(file, goImport(file, wanted))
	}
	return p.Apply(file, javaScriptImport(file, wanted))
}

// LineStart returns the offset of the line that holds another, past any byte order mark.
func LineStart(source string, offset int) int {
	start := strings.LastIndexByte(source[:offset], '\n') + 1
	return len(source) - len(strings.TrimPrefix(source[start:], "\uFEFF"))
}

// LineEnd returns the offset of the line after the one that holds another, or the end of the source.
func LineEnd(source string, offset int) int {
	if i := strings.IndexByte(source[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(source)
}

func after(file *syntax.File, n *syntax.Node, line string) Edit {
	end := LineEnd(file.Source, n.End()-1)
	if !strings.HasSuffix(file.Source[:end], "\n") {
		line = "\n" + line
	}
	return Insert(end, line+"\n")
}

// atTop puts a line before the first statement and the comments that lead into it, but after those that head the file.
func atTop(file *syntax.File, first *syntax.Node, line string) Edit {
	if first == nil {
		return Insert(len(file.Source), line+"\n")
	}
	start := LineStart(file.Source, first.Start)
	for _, comment := range slices.Backward(file.Comments) {
		if comment.Start < start && LineEnd(file.Source, comment.End()-1) == start && !heading.MatchString(comment.Text) {
			start = LineStart(file.Source, comment.Start)
		}
	}
	return Insert(start, line+"\n\n")
}

var heading = regexp.MustCompile(`(?i)^#!|coding[:=]|copyright|licen[sc]e|@ts-|@flow|^///`)

// preamble splits the top level into a docstring or directives, the imports that follow, and the first other statement.
func preamble(file *syntax.File, isImport func(*syntax.Node) bool) (opening, imports []*syntax.Node, first *syntax.Node) {
	for _, n := range file.Root.Children {
		switch {
		case isImport(n):
			imports = append(imports, n)
		case len(imports) == 0 && (n.Is("hash_bang_line", "future_import_statement") || n.Is("expression_statement") && n.At(0).Is("string")):
			opening = append(opening, n)
		default:
			return opening, imports, n
		}
	}
	return opening, imports, nil
}

func pythonImport(file *syntax.File, wanted Import) Edit {
	line := "import " + wanted.Module
	if wanted.Name != "" {
		line = fmt.Sprintf("from %s import %s", wanted.Module, wanted.Name)
	} else if wanted.Alias != "" {
		line += " as " + wanted.Alias
	}
	opening, imports, first := preamble(file, func(n *syntax.Node) bool { return n.Class() == syntax.Import })
	switch {
	case len(imports) == 0 && len(opening) > 0:
		return after(file, opening[len(opening)-1], "\n"+line)
	case len(imports) == 0:
		return atTop(file, first, line)
	case wanted.Name != "":
		return after(file, imports[len(imports)-1], line)
	}
	for i, n := range imports { // among the plain imports that come first
		if i > 0 && (n.Line > imports[i-1].Line+1 || !n.Is("import_statement")) {
			return after(file, imports[i-1], line)
		} else if !n.Is("import_statement") || n.Text > line {
			return Insert(LineStart(file.Source, n.Start), line+"\n")
		}
	}
	return after(file, imports[len(imports)-1], line)
}

func goImport(file *syntax.File, wanted Import) Edit {
	spec := strings.TrimSpace(wanted.Alias + " " + strconv.Quote(wanted.Module))
	var last *syntax.Node
	for _, n := range file.Root.Children {
		if n.Is("package_clause", "import_declaration") {
			last = n
		}
		list := n.At(0)
		if !list.Is("import_spec_list") || list.At(0) == nil || list.At(0).Line == list.Line {
			continue
		}
		for i, other := range list.Children { // in the first group
			if i > 0 && other.Line > list.At(i-1).Line+1 {
				return after(file, list.At(i-1), "\t"+spec)
			} else if syntax.Unquoted(other.Child("path")) > wanted.Module {
				return Insert(LineStart(file.Source, other.Start), "\t"+spec+"\n")
			}
		}
		return after(file, list.At(-1), "\t"+spec)
	}
	if last.Is("import_declaration") {
		return after(file, last, "import "+spec)
	}
	return after(file, cmp.Or(last, file.Root), "\nimport "+spec)
}

var commonJS = regexp.MustCompile(`\brequire\(|\bmodule\.exports\b|(?m:^exports\.)`)

func javaScriptImport(file *syntax.File, wanted Import) Edit {
	opening, imports, first := preamble(file, func(n *syntax.Node) bool {
		return n.Is("import_statement") || n.Is("lexical_declaration", "variable_declaration") && strings.HasPrefix(n.At(-1).Child("value").Source(), "require(")
	})
	bound := cmp.Or(wanted.Alias, path.Base(strings.TrimPrefix(wanted.Module, "node:")))
	if wanted.Name != "" {
		bound = "{ " + wanted.Name + " }"
	}
	line := fmt.Sprintf(`import %s from "%s";`, bound, wanted.Module)
	if !IsESModule(file) {
		line = fmt.Sprintf(`const %s = require("%s");`, bound, wanted.Module)
	}
	if strings.Count(file.Source, "'") > strings.Count(file.Source, `"`) {
		line = strings.ReplaceAll(line, `"`, "'")
	}
	if !strings.Contains(file.Source, ";") {
		line = strings.TrimSuffix(line, ";")
	}
	if above := slices.Concat(opening, imports); len(above) > 0 {
		return after(file, above[len(above)-1], line)
	}
	return atTop(file, first, line)
}

// IsESModule reports whether a JavaScript or TypeScript file takes import statements, and not calls of require.
func IsESModule(file *syntax.File) bool {
	extension := strings.ToLower(path.Ext(file.Path))
	return len(file.All(syntax.Import)) > 0 || extension == ".mjs" || strings.Contains(extension, "ts") && !commonJS.MatchString(file.Source)
}

// DropImport removes the import of a whole module, such as one that an edit has left unused, if nothing mentions the name
// that it binds.
func (p *Project) DropImport(name, module string) error {
	file, err := p.Parse(name)
	if err != nil {
		return err
	}
	for _, n := range file.All(syntax.Import) {
		bound := path.Base(module)
		if !n.Is("import_spec") && n.Text != "import "+module || n.Is("import_spec") && n.Text != strconv.Quote(module) {
			continue
		}
		for use := range file.Root.Find("identifier", "package_identifier") {
			if use.Text == bound && !n.Holds(use) {
				return nil
			}
		}
		if n.Is("import_spec") && (n.Parent.Is("import_declaration") || len(n.Parent.Children) == 1) {
			n = n.Enclosing("import_declaration")
		}
		start, end := LineStart(file.Source, n.Start), LineEnd(file.Source, n.End()-1)
		if strings.TrimSpace(file.Source[start:end]) != n.Text || file.Language == syntax.Python && n.Parent != file.Root {
			return nil
		}
		if above := strings.TrimRight(file.Source[:start], "\r\n"); above == "" || strings.Count(file.Source[len(above):start], "\n") > 1 {
			end = len(file.Source) - len(strings.TrimLeft(file.Source[end:], "\r\n")) // no gap is doubled
		}
		return p.Apply(file, Edit{Start: start, End: end})
	}
	return nil
}
