package sweep

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// Module returns the name under which a Python or Go module can be used at a node, and asks for its import if there is none.
func (f *Finding) Module(file *syntax.File, at *syntax.Node, module string) string {
	wanted := rewrite.Import{Module: module}
	name := cmp.Or(importedAs(file, at, module), path.Base(module))
	if isOtherwiseBound(file, name, module) {
		wanted.Alias = "std" + name
		name = wanted.Alias
	}
	if importedAs(file, at, module) != name {
		f.imports = append(f.imports, wanted)
	}
	return name
}

func importedAs(file *syntax.File, at *syntax.Node, module string) (name string) {
	for _, n := range file.All(syntax.Import) {
		switch {
		case n.Is("import_spec") && syntax.Unquoted(n.Child("path")) == module && len(n.Child("name").Source()) != 1:
			name = cmp.Or(n.Child("name").Source(), path.Base(module))
		case n.Is("import_statement") && n.Start < at.Start && n.Parent.Holds(at):
			for _, child := range n.Children {
				if cmp.Or(child.Child("name"), child).Text == module {
					name = cmp.Or(child.Child("alias").Source(), module)
				}
			}
		}
	}
	return name
}

// isOtherwiseBound reports whether a name stands for something other than a module anywhere in a file.
func isOtherwiseBound(file *syntax.File, name, module string) bool {
	for _, n := range file.All(syntax.Name) {
		if n.Text != name || n.Role == "attribute" || n.Parent.Is("keyword_argument") && n.Role == "name" {
			continue
		}
		if statement := n.Within(syntax.Import); statement != nil {
			if statement.Is("import_from_statement") && !statement.Child("module_name").Holds(n) {
				return true
			}
		} else if n.Parent.Class() != syntax.Member || file.Resolve(n) != module {
			return true
		}
	}
	return false
}

// FreeName returns a name that nothing within a node uses, and that is not among some others.
func FreeName(scope *syntax.Node, taken []string, choices ...string) string {
	for n := range scope.Find("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern") {
		if n.Role != "attribute" {
			taken = append(slices.Clip(taken), n.Text)
		}
	}
	for i := 1; ; i++ {
		for _, name := range choices {
			if i > 1 {
				name += strconv.Itoa(i)
			}
			if !slices.Contains(taken, name) {
				return name
			}
		}
	}
}

// Indent returns the white space that starts a node's line.
func Indent(file *syntax.File, n *syntax.Node) string {
	line := file.Source[rewrite.LineStart(file.Source, n.Start):n.Start]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Named returns the name under which a JavaScript file can use something of one of Node's own modules, and asks for its
// import if there is none.
func (f *Finding) Named(file *syntax.File, module, name string) string {
	var list *syntax.Node
	for n := range file.Root.Find("named_imports", "object_pattern") {
		source := cmp.Or(n.Parent.Parent.Child("source"), n.Parent.Child("value").Child("arguments").At(0))
		if strings.TrimPrefix(syntax.Unquoted(source), "node:") != module || n.At(0) == nil || n.Within(syntax.Function) != nil {
			continue
		} else if list = n; slices.ContainsFunc(n.Children, func(item *syntax.Node) bool { return item.Text == name }) {
			return name
		}
	}
	local := FreeName(file.Root, nil, name)
	item := name
	if local != name {
		item += map[bool]string{true: " as ", false: ": "}[list.Is("named_imports") || list == nil && rewrite.IsESModule(file)] + local
	}
	if list != nil {
		f.Edits = append(f.Edits, rewrite.Insert(list.At(-1).End(), ", "+item))
	} else {
		f.imports = append(f.imports, rewrite.Import{Module: "node:" + module, Name: item})
	}
	return local
}

// addImport adds an import, and first makes a group of a Go file's only one.
func addImport(p *rewrite.Project, path string, wanted rewrite.Import) error {
	file, err := p.Parse(path)
	if err != nil {
		return err
	}
	if all := file.All(syntax.Import); len(all) == 1 && all[0].Parent.Is("import_declaration") && all[0].Text != `"C"` {
		if err := p.Apply(file, rewrite.Replace(all[0], "(\n\t"+all[0].Text+"\n)")); err != nil {
			return err
		}
	}
	return p.AddImport(path, wanted)
}

// dropName takes a name out of the import that lists it, if nothing else mentions it.
func dropName(p *rewrite.Project, path, name string) error {
	file, err := p.Parse(path)
	if err != nil {
		return err
	}
	var mentions []*syntax.Node
	for n := range file.Root.Find("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern") {
		if n.Text == name && n.Role != "attribute" && (n.Role != "name" || !n.Parent.Is("keyword_argument")) {
			mentions = append(mentions, n)
		}
	}
	if len(mentions) != 1 {
		return nil
	}
	item := mentions[0]
	for item.Parent.Is("dotted_name", "aliased_import", "import_specifier", "pair_pattern") {
		item = item.Parent
	}
	list, statement := item.Parent, item.Enclosing("import_from_statement", "import_statement", "lexical_declaration", "variable_declaration")
	items := slices.DeleteFunc(slices.Clone(list.Children), func(n *syntax.Node) bool { return n.Role == "module_name" })
	switch i := slices.Index(items, item); {
	case statement == nil || i < 0 || item.Is("identifier") && !list.Is("variable_declarator"):
	case list.Is("variable_declarator") || len(items) == 1:
		start, end := rewrite.LineStart(file.Source, statement.Start), rewrite.LineEnd(file.Source, statement.End()-1)
		isAlone := file.Language == syntax.Python || len(list.Parent.Children) == 1 || list.Parent.Is("variable_declarator") || list.Is("variable_declarator")
		if statement.Parent == file.Root && isAlone && strings.TrimSpace(file.Source[start:end]) == statement.Text {
			return p.Apply(file, rewrite.Edit{Start: start, End: end})
		}
	case i == 0:
		return p.Apply(file, rewrite.Edit{Start: item.Start, End: items[1].Start})
	default:
		return p.Apply(file, rewrite.Edit{Start: items[i-1].End(), End: item.End()})
	}
	return nil
}

var browserCode = regexp.MustCompile(`\b(document|window|localStorage)\.\w|from ["'](react|vue|svelte)`)

// RunsInBrowser reports whether a JavaScript file seems to be for a web page, which has neither Node's modules nor an environment.
func RunsInBrowser(file *syntax.File) bool {
	return file.Language == syntax.JavaScript && (browserCode.MatchString(file.Source) && !strings.Contains(file.Source, "express") || strings.HasSuffix(file.Path, "sx") ||
		slices.ContainsFunc(strings.Split(file.Path, "/"), func(folder string) bool { return folder == "public" || folder == "static" }))
}
