package names

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/scope"
)

var (
	// conventional are the names that a runner, a server or a platform looks for.
	conventional = regexp.MustCompile(`^(__\w+__|main|app|application|create_app|make_app|handler|lambda_handler|urlpatterns|app_name|` +
		`pytest_\w+|setup|teardown|handler\d+|default)$`)
	// readWhole matches the files whose top-level names a tool reads.
	readWhole = regexp.MustCompile(`(^|/)(settings|conf|setup|noxfile|fabfile|tasks|gunicorn\w*|celeryconfig|[\w.]*\.(conf|config|stories))\.\w+$|` +
		`(^|/)(settings|migrations|alembic|management)/`)
	// loadsByName are the calls that read all of a module which a string names.
	loadsByName = text.Words(`from_object from_pyfile config_from_object include run_module __import__`)
	codeInProse = regexp.MustCompile("`[^`]+`|\\w+\\(|import .*")
)

// topLevels finds the definitions of a round, and what refers to each.
type topLevels struct {
	*scopedSweep
	all       []*definition
	byBinding map[*scope.Binding]*definition
	byName    map[string][]*definition
	byNode    map[*syntax.Node]*definition
	// lists are the lists of exports from which something goes.
	lists map[*syntax.Node]*scope.Module
}

func (r *scopedSweep) unusedDefinitions(targets []*scope.Module) {
	t := topLevels{
		scopedSweep: r, byBinding: map[*scope.Binding]*definition{}, byName: map[string][]*definition{},
		byNode: map[*syntax.Node]*definition{}, lists: map[*syntax.Node]*scope.Module{},
	}
	outside, open := r.outsideWords(), r.openModules()
	for _, module := range targets {
		if syntax.IsTest(module.Path) {
			continue
		}
		isWhole := readWhole.MatchString(module.Path) || isDynamic(module.Top, "globals", "eval", "exec") || strings.Contains(module.Source, "modules[__name__]")
		for _, b := range slices.Concat(sortedBindings(module.Top.Names), sortedBindings(module.Exports())) {
			if d := t.define(b); d != nil {
				d.isKept = d.isKept || isWhole || outside[b.Name] || conventional.MatchString(b.Name) || open[module] && isPublic(b)
			}
		}
	}
	for _, module := range r.program.Modules {
		t.readReferences(module)
	}
	r.removeDead(t.all)
	for list, module := range t.lists {
		if list.Is("export_clause") {
			r.dropItems(module, list.Parent, list.Children)
		} else {
			r.dropItems(module, nil, list.Children)
		}
	}
}

// outsideWords returns the words of manifests, scripts and templates, and the code that documents quote.
func (r *scopedSweep) outsideWords() text.Set {
	words := maps.Clone(r.unparsed)
	for _, file := range otherFiles(r.project) {
		if prose[path.Ext(file.Path)] {
			addWords(words, strings.Join(codeInProse.FindAllString(file.Source, -1), " "))
		} else {
			addWords(words, file.Source)
		}
	}
	return words
}

// openModules returns those whose public names the outside may use: a package's interface, and what nothing here loads.
func (r *scopedSweep) openModules() map[*scope.Module]bool {
	open, offered := r.program.Escaped(), r.program.Entries()
	for _, module := range r.program.Modules {
		if path.Base(module.Path) == "__init__.py" || len(module.Importers) == 0 && !isProgram(module) {
			offered = append(offered, module)
		}
		for n := range module.Root.Find("namespace_export") {
			offered = append(offered, r.program.Locate(module, syntax.Unquoted(n.Parent.Child("source"))))
		}
		for _, call := range module.All(syntax.Invocation) {
			if loadsByName[scope.LastName(call.At(0))] {
				offered = append(offered, r.program.Locate(module, strings.TrimSuffix(syntax.Unquoted(call.At(-1).At(0)), ".py")))
			}
		}
	}
	seen := map[*scope.Module]bool{nil: true}
	for i := 0; i < len(offered); i++ {
		if module := offered[i]; !seen[module] {
			stars, _ := module.Stars()
			seen[module], open[module], offered = true, true, append(offered, stars...)
		}
	}
	return open
}

// isProgram reports whether a Python module or a script is run, rather than offered as a library.
func isProgram(module *scope.Module) bool {
	if module.Language != syntax.Python && !module.IsScript {
		return false
	}
	return module.Top.Names["main"] != nil || slices.ContainsFunc(module.Root.Children, func(n *syntax.Node) bool {
		return n.Is("expression_statement") && n.At(0).Bare().Class() == syntax.Invocation || n.Is("for_statement", "while_statement", "for_in_statement") ||
			n.Is("if_statement") && strings.Contains(n.At(0).Text, "__main__") || n.Is("decorated_definition") && routeDecorator.MatchString(n.Text)
	})
}

func isPublic(b *scope.Binding) bool {
	module := b.Scope.Module
	if module.Language == syntax.Python {
		return !strings.HasPrefix(b.Name, "_") && (module.Listed == nil || len(module.Importers) > 0)
	}
	return module.IsScript || b.Scope.Fields[b.Name] == b
}

var kindsOfBinding = map[scope.Kind]string{
	scope.Function: functions, scope.Class: classes, scope.Type: classes, scope.Variable: variables, scope.Constant: variables,
}

// define returns the definition of a top-level binding, or nil if it is of no form that can go.
func (t *topLevels) define(b *scope.Binding) *definition {
	d, module := &definition{name: b.Name, kind: kindsOfBinding[b.Kind]}, b.Scope.Module
	if b.Kind == scope.Export {
		d.kind = kindsOfBinding[exportedKind(b)]
		if local := module.Top.Names[b.Name]; local != nil {
			d.kind = kindsOfBinding[local.Kind]
			if t.byBinding[local] == nil {
				return nil
			}
			t.byBinding[local].needs = append(t.byBinding[local].needs, d) // what stays is not unexported
		}
	}
	if d.kind == "" || t.byBinding[b] != nil {
		return nil
	}
	var nodes []*syntax.Node
	for _, site := range b.Sites {
		n := t.removable(site.Node)
		if n == nil {
			return nil
		}
		nodes, d.isKept = append(nodes, n), d.isKept || isExcused(module, site.Node) || t.isRegistered(site.Node.Parent)
	}
	for _, n := range nodes {
		t.byNode[n] = d
	}
	d.remove = func() {
		for _, n := range nodes {
			if n.Parent == module.Root {
				t.drop(module, n, (*cuts).definition)
			} else {
				t.gone[n], t.lists[n.Parent] = true, module
			}
		}
	}
	t.all, t.byBinding[b], t.byName[b.Name] = append(t.all, d), d, append(t.byName[b.Name], d)
	return d
}

// removable returns the top-level statement, or the item of a list of exports, that does nothing but define a name.
func (t *topLevels) removable(name *syntax.Node) *syntax.Node {
	n := name.Parent
	if n.Is("member_expression") {
		n = n.Parent
	}
	switch {
	case n.Is("object"):
		return name
	case t.hasEffect(n.Child("value")) || t.hasEffect(n.Child("right")):
		return nil
	case n.Is("export_specifier") && n.Parent.Parent.Child("source") == nil, n.Is("pair", "method_definition"):
		return n
	case n.Is("assignment", "assignment_expression"), n.Is("variable_declarator") && len(declarators(n.Parent)) == 1:
		n = n.Parent
	case n.Is("class_declaration", "abstract_class_declaration") && t.hasEffect(n), n.Is("variable_declarator", "internal_module"), name.Role != "name":
		return nil
	}
	if n.Parent.Is("export_statement") && !scope.IsDefaultExport(n.Parent) && n.Parent.Child("decorator") == nil {
		n = n.Parent
	}
	if n.Parent == nil || n.Parent.Parent != nil {
		return nil
	}
	return n
}

// isRegistered reports whether defining a Python class makes it known to other code, as with an ORM's model.
func (r *scopedSweep) isRegistered(class *syntax.Node) bool {
	if !class.Is("class_definition") || class.Child("superclasses").At(0) == nil {
		return false
	}
	s := r.program.Opened(class)
	if base := r.program.LibraryBase(s); base != "" && !strings.HasSuffix(base, "BaseModel") && !strings.HasSuffix(base, "TypedDict") {
		return true
	}
	return len(r.program.Named("__subclasses__")) > 0 || slices.ContainsFunc(r.program.Lineage(s), func(s *scope.Scope) bool {
		return s.Names["__init_subclass__"] != nil || strings.Contains(s.Node.Child("superclasses").Source(), "metaclass")
	})
}

func (t *topLevels) around(n *syntax.Node) *definition {
	for ; n != nil; n = n.Parent {
		if d := t.byNode[n]; d != nil {
			return d
		}
	}
	return nil
}

func (t *topLevels) readReferences(module *scope.Module) {
	byName := func(name string, at *syntax.Node) {
		for _, d := range t.byName[name] {
			d.refer(t.around(at))
		}
	}
	for _, m := range module.Mentions {
		for _, b := range m.Targets {
			if d := t.byBinding[b]; d != nil {
				d.refer(t.around(m.Node))
			}
		}
		// An import that could not be traced may still be of the project's.
		if m.Way == scope.Dotted && m.IsUnsure || (m.Way == scope.Imported || isUndefined(m)) && len(m.Targets) == 0 {
			byName(m.Name, m.Node)
		}
	}
	for _, n := range slices.Concat(module.Comments, module.All(syntax.String)) {
		isRemark := n.Is("comment") || n.Parent.Is("expression_statement") || n.Role == "source" || scope.Required(n.Parent.Parent) != ""
		if isRemark && !codeInText.MatchString(n.Text) {
			continue
		}
		for _, name := range word.FindAllString(literalText(n), -1) {
			for _, d := range t.byName[name] {
				d.isKept = d.isKept || t.around(n) != d
			}
		}
	}
}

// literalText returns a string's text without its interpolations, or a comment's.
func literalText(n *syntax.Node) string {
	if n.Is("comment") {
		return n.Text
	}
	var parts []string
	for _, part := range n.Children {
		if part.Is("string_content", "string_fragment") {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, " ")
}
