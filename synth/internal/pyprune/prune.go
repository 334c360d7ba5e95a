// Package pyprune keeps generated Python to what it uses.
package pyprune

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"forge/internal/syntax"
	"forge/synth/internal/render"
)

// Prune removes the modules, top-level definitions and imports that neither the program's start nor a test reaches.
func Prune(files map[string][]byte) error {
	p := pruner{}
	var parsing errgroup.Group
	parsing.SetLimit(min(runtime.GOMAXPROCS(0), runtime.NumCPU()))
	for name, text := range files {
		if stem, isPython := strings.CutSuffix(name, ".py"); isPython {
			m := &module{file: name, used: map[string]bool{}}
			p[strings.ReplaceAll(strings.TrimSuffix(stem, "/__init__"), "/", ".")] = m
			parsing.Go(func() error { return m.parse(text) })
		}
	}
	if err := parsing.Wait(); err != nil {
		return err
	}
	for name, m := range p {
		if m.isEntry() {
			p.load(name)
		}
	}
	for _, m := range p {
		if m.loaded {
			files[m.file] = m.pruned()
		} else {
			delete(files, m.file)
		}
	}
	return nil
}

// pruner maps dotted names to modules.
type pruner map[string]*module

type module struct {
	file       string
	lines      []string
	statements []*syntax.Node
	loaded     bool
	// used holds the top-level names that something reaches.
	used map[string]bool
}

func (m *module) parse(text []byte) error {
	parsed, err := syntax.Parse("module.py", text)
	if err != nil {
		return fmt.Errorf("parsing %s: %w", m.file, err)
	}
	m.lines, m.statements = strings.SplitAfter(string(text), "\n"), parsed.Root.Children
	return nil
}

func (m *module) isEntry() bool {
	name := path.Base(m.file)
	return name == "__main__.py" || name == "conftest.py" || strings.HasPrefix(m.file, "tests/test_")
}

// defines returns the name that a statement defines, or "" if it counts whether or not a name leads to it: a test, a
// route, a shared fixture, `__all__`, or anything that is no definition.
func (m *module) defines(statement *syntax.Node) string {
	name := cmp.Or(statement.Child("definition"), statement).Child("name").Source()
	if statement.Is("expression_statement") && statement.Children[0].Child("left").Is("identifier") {
		name = statement.Children[0].Child("left").Text
	}
	isFound := strings.HasPrefix(name, "test_") || strings.HasPrefix(name, "__") || strings.HasPrefix(statement.Text, "@router.")
	return render.When(!isFound && path.Base(m.file) != "conftest.py", name)
}

func isImport(statement *syntax.Node) bool {
	return statement.Is("import_statement", "import_from_statement")
}

// imported maps the names that an import binds to their text in it.
func imported(statement *syntax.Node) map[string]string {
	names := map[string]string{}
	for _, child := range statement.Children {
		if child.Role == "name" {
			names[cmp.Or(child.Child("alias"), child).Text] = child.Text
		}
	}
	return names
}

func (p pruner) load(name string) {
	m := p[name]
	if m == nil || m.loaded {
		return
	}
	m.loaded = true
	p.load(name[:max(0, strings.LastIndexByte(name, '.'))])
	for _, statement := range m.statements {
		if !isImport(statement) {
			if m.defines(statement) == "" {
				p.follow(m, statement)
			}
		} else if path.Base(m.file) == "__init__.py" { // a package imports for others
			for bound := range imported(statement) {
				p.use(m, bound, "")
			}
		}
	}
}

// follow uses every name that a piece of code reads.
func (p pruner) follow(m *module, code *syntax.Node) {
	for name := range code.Find("identifier") {
		isLabel := name.Role == "attribute" || name.Role == "name" && name.Parent.Is("keyword_argument")
		if !isLabel {
			p.use(m, name.Text, render.When(name.Role == "object", name.Parent.Child("attribute").Source()))
		}
	}
}

// use marks a top-level name as reached, and if it stands for a module of the project, that module's attribute too.
func (p pruner) use(m *module, name, attribute string) {
	if name == "" || m.used[name+"."+attribute] {
		return
	}
	isNew := !m.used[name]
	m.used[name], m.used[name+"."+attribute] = true, true
	for _, statement := range m.statements {
		if !isImport(statement) {
			if isNew && m.defines(statement) == name {
				p.follow(m, statement)
			}
		} else if imported(statement)[name] != "" {
			from, member := statement.Child("module_name").Source(), name
			if p[from+"."+name] != nil {
				from, member = from+"."+name, attribute
			}
			if p.load(from); p[from] != nil {
				p.use(p[from], member, "")
			}
		}
	}
}

// pruned returns the module's text without what is unused. A comment right above a definition goes with it.
func (m *module) pruned() []byte {
	lines := slices.Clone(m.lines)
	for _, statement := range m.statements {
		start := statement.Line - 1
		end := start + strings.Count(strings.TrimRight(statement.Text, "\n"), "\n") + 1
		if isImport(statement) {
			clear(lines[start:end])
			lines[start] = m.usedImports(statement)
		} else if name := m.defines(statement); name != "" && !m.used[name] {
			for start > 0 && strings.HasPrefix(lines[start-1], "#") {
				start--
			}
			clear(lines[start:end])
		}
	}
	return []byte(strings.Join(lines, ""))
}

func (m *module) usedImports(statement *syntax.Node) string {
	names := imported(statement)
	maps.DeleteFunc(names, func(bound, _ string) bool { return !m.used[bound] })
	from := statement.Child("module_name").Source()
	return render.When(len(names) > 0, render.When(from != "", "from "+from+" ")+"import "+strings.Join(slices.Sorted(maps.Values(names)), ", ")+"\n")
}
