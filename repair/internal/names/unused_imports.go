package names

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/scope"
)

var (
	// actsOnImport are the libraries that people import for what doing so does.
	actsOnImport = text.Words(`readline rlcompleter this antigravity site sitecustomize pytest_asyncio pkg_resources mpl_toolkits`)
	runnerHook   = regexp.MustCompile(`^(load_tests|(setUp|tearDown)Module|(setup|teardown)_\w+|pytest\w+)$`)
	// codeInText matches the comments and docstrings in which tools look names up.
	codeInText = regexp.MustCompile(`# type:|>>>|@jsx|@\w+\s+\{|\{@link`)
)

// quotedCode returns the words of a module's type comments, JSDoc types and doctests.
func quotedCode(module *scope.Module) text.Set {
	words := text.Set{}
	for _, n := range slices.Concat(module.Comments, module.All(syntax.String)) {
		if codeInText.MatchString(n.Text) {
			addWords(words, n.Text)
		}
	}
	return words
}

func (r *scopedSweep) unusedImports(module *scope.Module) {
	base := path.Base(module.Path)
	if base == "__init__.py" || base == "conftest.py" || isDynamic(module.Top, "globals", "eval", "exec") {
		return
	}
	quoted := quotedCode(module)
	var statements []*syntax.Node
	for _, m := range module.Mentions {
		if m.Way != scope.Defining {
			continue
		}
		b := m.Targets[0]
		if b.Kind != scope.Import || len(b.Uses) > 0 || quoted[b.Name] || b.Scope.Form == scope.OfClass || b.Scope.Fields[b.Name] == b {
			continue
		}
		statement := m.Node.Enclosing("import_statement", "import_from_statement", "lexical_declaration", "variable_declaration")
		item := importedItem(m.Node)
		if item == nil || r.isImportNeeded(b, statement, item) || !r.takes(imports, module.Path, b.Name) {
			continue
		}
		r.note(imports, b.Name)
		r.gone[item], statements = true, append(statements, statement)
	}
	for _, statement := range slices.Compact(statements) {
		if module.Language == syntax.Python {
			r.dropItems(module, statement, slices.DeleteFunc(slices.Clone(statement.Children), func(n *syntax.Node) bool { return n.Role != "name" }))
		} else {
			r.dropJavaScriptImports(module, statement)
		}
	}
}

// importedItem returns the item of a list that binds an imported name, or nil.
func importedItem(name *syntax.Node) *syntax.Node {
	item := name
	for item.Parent.Is("dotted_name", "aliased_import", "import_specifier", "namespace_import", "import_require_clause", "pair_pattern", "variable_declarator") {
		item = item.Parent
	}
	if item.Parent.Is("object_pattern") && (item.Parent.At(-1).Is("rest_pattern") || !item.Parent.Parent.Is("variable_declarator")) ||
		item.Parent.Is("rest_pattern", "array_pattern", "assignment_pattern", "object_assignment_pattern") {
		return nil
	}
	return item
}

// isImportNeeded reports whether an import whose name is not used is there for another reason.
func (r *scopedSweep) isImportNeeded(b *scope.Binding, statement, item *syntax.Node) bool {
	module := b.Scope.Module
	isProbe := statement.Enclosing("try_statement") != nil || statement.Enclosing("with_statement") != nil
	if isProbe || isExcused(module, item) || excuse.MatchString(strings.SplitN(statement.Text, "\n", 2)[0]) {
		return true
	} else if module.Language != syntax.Python {
		hasJSX := strings.Contains(module.Source, "</") || strings.Contains(module.Source, "/>")
		return hasJSX && (b.Name == "React" || b.Name == "h" || b.Name == "Fragment") || len(b.Sites) > 1 || b.Name == "should"
	}
	from := cmp.Or(statement.Child("module_name"), item.Child("name"), item).Text
	isReExport := item.Is("aliased_import") && item.At(0).Text == item.At(1).Text
	if top, _, _ := strings.Cut(from, "."); isReExport || actsOnImport[top] || r.isAskedFor(b) {
		return true
	}
	// A module that registers routes, models or handlers must still be loaded.
	if whole := cmp.Or(r.program.Locate(module, from+"."+item.At(0).Text), r.program.ModuleOf(b)); whole != nil && statement.Is("import_from_statement") {
		return r.actsWhenLoaded(whole)
	}
	source := r.program.Locate(module, from)
	return source != nil && r.actsWhenLoaded(source) && (statement.Is("import_statement") || r.isLastImport(module, source, statement, item))
}

// isAskedFor reports whether pytest, or a file that did not parse, may take an imported name from the module.
func (r *scopedSweep) isAskedFor(b *scope.Binding) bool {
	if r.unparsed[b.Name] && r.unparsed[strings.TrimSuffix(path.Base(b.Scope.Module.Path), ".py")] {
		return true
	} else if !syntax.IsTest(b.Scope.Module.Path) {
		return false
	}
	return isTestName(b.Name) || runnerHook.MatchString(b.Name) || slices.ContainsFunc(r.program.Bindings(b.Name), func(other *scope.Binding) bool {
		isAsked := other.Kind == scope.Parameter && other.Scope.Module == b.Scope.Module && scope.IsCalledByPytest(other.Scope)
		return isAsked || scope.IsDecorated(other.Sites[0].Node.Parent, "fixture")
	})
}

// isLastImport reports whether nothing else would load a module, were an item to go.
func (r *scopedSweep) isLastImport(module, source *scope.Module, statement, item *syntax.Node) bool {
	isOther := func(importer *scope.Module) bool { return importer != module && !syntax.IsTest(importer.Path) }
	return !slices.ContainsFunc(source.Importers, isOther) && !syntax.IsTest(module.Path) &&
		!slices.ContainsFunc(statement.Children, func(n *syntax.Node) bool {
			return n.Role == "name" && n != item && !r.gone[n]
		})
}

// actsWhenLoaded reports whether a module's top level does more than define things.
func (r *scopedSweep) actsWhenLoaded(module *scope.Module) bool {
	return slices.ContainsFunc(module.Root.Children, func(n *syntax.Node) bool {
		switch {
		case n.Is("decorated_definition"):
			return !plainDecorator.MatchString(n.At(0).Text)
		case n.Is("class_definition"):
			return r.isRegistered(n)
		case n.Is("expression_statement") && n.At(0).Is("assignment", "assignment_expression"):
			return !n.At(0).At(0).Is("identifier") && !strings.Contains(n.At(0).At(0).Text, "exports")
		}
		return n.Is("expression_statement") && !n.At(0).Is("string") || n.Is("for_statement", "for_in_statement", "with_statement")
	})
}

var plainDecorator = regexp.MustCompile(`^@(\w+\.)?(dataclass|lru_cache|cache|contextmanager|overload|total_ordering)\b`)

func (r *scopedSweep) dropJavaScriptImports(module *scope.Module, statement *syntax.Node) {
	list, specifier := declarators(statement), ""
	if statement.Is("import_statement") {
		list, specifier = statement.At(0).Children, syntax.Unquoted(statement.Child("source"))
		if statement.At(0).Is("import_require_clause") {
			list = statement.Children[:1]
		}
	} else if len(list) == 1 {
		specifier = scope.Required(list[0].Child("value"))
	}
	for _, item := range list {
		inner := item
		if item.Is("variable_declarator") {
			inner = item.At(0)
		}
		if !inner.Is("named_imports", "object_pattern") {
			continue
		}
		if r.gone[item] = !slices.ContainsFunc(inner.Children, r.stays); r.stays(item) {
			r.dropItems(module, nil, inner.Children)
		}
	}
	source := r.program.Locate(module, specifier)
	mustLoad := source != nil && r.actsWhenLoaded(source) && !strings.HasPrefix(statement.Text, "import type ")
	switch from := statement.Child("source"); {
	case !mustLoad || slices.ContainsFunc(list, r.stays):
		r.dropItems(module, statement, list)
	case from != nil:
		r.cuts[module.Path].replace(statement.Start, from.Start, "import ")
	default:
		r.cuts[module.Path].replace(statement.Start, list[0].Child("value").Start, "")
	}
}
