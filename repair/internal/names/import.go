package names

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
)

// Import adds the one import that supplies the name which a finding says is undefined. It reports whether it changed a file.
func Import(p *rewrite.Project, finding task.Finding) (bool, error) {
	return fix(p, finding, importScoped, importGo)
}

// supply is an import that would define a name.
type supply struct {
	// own is the project's module that has it. Otherwise library names the module.
	own     *scope.Module
	library string
	// member is what to take from the module, or "" for the module itself, or "*" for a JavaScript namespace.
	member string
}

// need is a file's uses of a name that it does not define.
type need struct {
	program *scope.Program
	module  *scope.Module
	name    string
	uses    []*scope.Mention
}

func (n need) isPython() bool { return n.module.Language == syntax.Python }

func importScoped(p *rewrite.Project, program *scope.Program, c complaint) (isChanged bool, _ error) {
	if c.lack != aName {
		return false, nil
	}
	for _, uses := range c.suspects(program, isUndefined) {
		n := need{program, uses[0].Scope.Module, c.name, uses}
		if found, ok := n.find(p); ok && p.MayChange(n.module.Path) {
			did, err := n.add(p, found)
			if isChanged = isChanged || did; err != nil {
				return false, err
			}
		}
	}
	return isChanged, nil
}

func (n need) find(p *rewrite.Project) (supply, bool) {
	if n.isSlip() || n.module.IsScript && isInPage(p, n.module) {
		return supply{}, false
	}
	for i, source := range []func() []supply{n.asOthersImport, n.definers, n.ownModules, n.wellKnown} {
		var found []supply
		for _, s := range source() {
			if !slices.Contains(found, s) && s.own != n.module && n.fits(s) {
				found = append(found, s)
			}
		}
		if len(found) == 1 && (found[0].own == nil || n.isOnlyType() || !n.leadsBack(found[0].own)) {
			return found[0], true
		}
		// Others may reach one definition through several re-exports, so the definition itself is still worth a try.
		if len(found) > 0 && (i > 0 || slices.ContainsFunc(found, func(s supply) bool { return s.own == nil })) {
			break
		}
	}
	return supply{}, false
}

// isOnlyType reports whether TypeScript needs the name for types alone. Decorators may need a type at run time.
func (n need) isOnlyType() bool {
	for range n.module.Root.Find("decorator") {
		return false
	}
	return !slices.ContainsFunc(n.uses, func(m *scope.Mention) bool { return !m.Node.Is("type_identifier") })
}

// isSlip reports whether the name is evidently a local one misspelt: near a variable of the function that is never read.
func (n need) isSlip() bool {
	m := n.uses[0]
	for _, near := range nearMatches(n.name, ownVisible(m)) {
		for s := range m.Scope.Chain() {
			b := s.Names[near]
			if b == nil || b.Kind == scope.Import || strings.EqualFold(strings.ReplaceAll(near, "_", ""), n.name) && isCapitalised(n.name) {
				continue
			}
			isModule := m.Node.Role == "object" && (scope.PythonModules[n.name] || scope.NodeModules[n.name])
			if s.Form != scope.OfModule && (len(b.Uses) == 0 || !isModule && m.Node.Role != "function") && !isTypeUse(m) {
				return true
			}
		}
	}
	return false
}

func isCapitalised(name string) bool { return name[:1] != strings.ToLower(name[:1]) }

func isTypeUse(m *scope.Mention) bool {
	return m.Node.Is("type_identifier") || m.Node.Enclosing("type") != nil
}

// isInPage reports whether a page loads a script, which can then import nothing.
func isInPage(p *rewrite.Project, script *scope.Module) bool {
	return slices.ContainsFunc(otherFiles(p), func(file *syntax.File) bool {
		return templates[path.Ext(file.Path)] && strings.Contains(file.Source, path.Base(script.Path))
	})
}

// attributes returns what the file takes from the name after a dot, and whether it does nothing else with it.
func (n need) attributes() (names []string, isAll bool) {
	for _, m := range n.uses {
		if m.Node.Parent.At(0) == m.Node && (m.Node.Parent.Class() == syntax.Member || m.Node.Parent.Is("nested_type_identifier", "member_type")) {
			names = append(names, m.Node.Parent.At(-1).Text)
		}
	}
	return names, len(names) == len(n.uses)
}

// fits tells a standard module from its member of the same name, as in datetime.now() and datetime.datetime.
func (n need) fits(s supply) bool {
	inModule, isTwofold := twofold[n.name]
	if !n.isPython() || !isTwofold || s.library != n.name && s.library != "datetime" {
		return true
	}
	attributes, isAll := n.attributes()
	isModule := isAll && (inModule == nil || !slices.ContainsFunc(attributes, func(name string) bool { return !inModule[name] }))
	return isModule == (s.member == "") && (isModule || s.library == n.name || !slices.ContainsFunc(n.uses, isBareCall))
}

func isBareCall(m *scope.Mention) bool {
	return m.Node.Role == "function" && m.Node.Parent.At(-1).At(0) == nil
}

// asOthersImport returns the imports that bind the name in the project's other files.
func (n need) asOthersImport() (all []supply) {
	for _, b := range n.program.Bindings(n.name) {
		other, site := b.Scope.Module, b.Sites[0].Node
		if b.Kind != scope.Import || other.Language != n.module.Language {
			continue
		}
		s, item := supply{}, importedItem(site)
		switch {
		case item == nil:
			continue
		case item.Parent.Is("import_from_statement"):
			s.library, s.member = item.Parent.Child("module_name").Text, cmp.Or(item.Child("name"), item).Text
		case n.isPython():
			s.library = cmp.Or(item.Child("name"), item).Text
		case item.Is("variable_declarator"):
			s.library, s.member = b.Source(), item.Child("value").Child("property").Source()
		case item.Is("namespace_import"):
			s.library, s.member = b.Source(), "*"
		case item.Parent.Is("named_imports", "object_pattern"):
			s.library, s.member = b.Source(), cmp.Or(item.At(0), item).Text
		default:
			s.library = b.Source()
		}
		if s.own = n.program.Locate(other, s.library); s.own != nil {
			s.library = ""
		}
		if !strings.HasPrefix(s.library, ".") && (s.own == nil || !syntax.IsTest(s.own.Path) || syntax.IsTest(n.module.Path)) {
			all = append(all, s)
		}
	}
	return all
}

func (n need) others() []*scope.Module {
	return slices.DeleteFunc(slices.Clone(n.program.Modules), func(other *scope.Module) bool {
		return other.Language != n.module.Language || syntax.IsTest(other.Path) && !syntax.IsTest(n.module.Path) || path.Base(other.Path) == "conftest.py"
	})
}

// definers returns the project's modules that define and offer the name.
func (n need) definers() (all []supply) {
	for _, other := range n.others() {
		b := other.Top.Names[n.name]
		switch exported := other.Exports()[n.name]; {
		case n.isPython():
			// A script's variable, or one under a condition, is not there to be imported.
			if b != nil && b.Kind != scope.Import && (b.Kind != scope.Variable || b.Sites[0].Node.Enclosing("block", "for_statement") == nil) {
				all = append(all, supply{own: other, member: n.name})
			}
		case exported != nil && (b == nil || b.Kind != scope.Import) && exported.Sites[0].Node.Enclosing("export_statement").Child("source") == nil:
			all = append(all, supply{own: other, member: n.name})
		case other.Main() != nil && other.Main().Name == n.name:
			all = append(all, supply{own: other})
		}
	}
	return all
}

// ownModules returns the project's modules that are called by the name, and have all that is taken from it.
func (n need) ownModules() (all []supply) {
	attributes, isAll := n.attributes()
	for _, other := range n.others() {
		lacks := func(name string) bool { return other.Top.Member(name) == nil && other.Exports()[name] == nil }
		if !isAll || !strings.HasSuffix(modulePath(other.Path), "."+n.name) || slices.ContainsFunc(attributes, lacks) {
			continue
		}
		s := supply{own: other}
		if !n.isPython() && rewrite.IsESModule(other.File) {
			s.member = "*"
		}
		all = append(all, s)
	}
	return all
}

// leadsBack reports whether importing a module would make a cycle.
func (n need) leadsBack(source *scope.Module) bool {
	if slices.Contains(source.Importers, n.module) {
		return false // no new one
	}
	reached := []*scope.Module{n.module}
	for i := 0; i < len(reached); i++ {
		for _, importer := range reached[i].Importers {
			if !slices.Contains(reached, importer) {
				reached = append(reached, importer)
			}
		}
	}
	return slices.Contains(reached, source)
}
