package names

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope"
)

// Respell corrects the name that a finding misses, where exactly one near match is visible. In a test it touches only
// undefined names. It reports whether it changed a file.
func Respell(p *rewrite.Project, finding task.Finding) (bool, error) {
	return fix(p, finding, respellScoped, respellGo)
}

// fix tries each complaint of a finding, on the project as the one before left it.
func fix(p *rewrite.Project, finding task.Finding, scoped func(*rewrite.Project, *scope.Program, complaint) (bool, error),
	inGo func(*rewrite.Project, complaint) (bool, error),
) (isChanged bool, err error) {
	for _, c := range complaints(finding) {
		var program *scope.Program
		did := false
		if c.isOfGo() {
			did, err = inGo(p, c)
		} else if program, err = scope.Load(context.Background(), p); err == nil {
			did, err = scoped(p, program, c)
		}
		if isChanged = isChanged || did; err != nil {
			break
		}
	}
	return isChanged, err
}

func respellScoped(p *rewrite.Project, program *scope.Program, c complaint) (isChanged bool, _ error) {
	if c.lack == aModule {
		return respellModule(p, program, c)
	}
	isAtFault := isUndefined
	if c.lack == aMember {
		isAtFault = func(m *scope.Mention) bool {
			return m.Way != scope.Bare && len(m.Targets) == 0 && !m.Node.Is("string_content") && !syntax.IsTest(m.Path())
		}
	}
	for _, mentions := range c.suspects(program, isAtFault) {
		module := mentions[0].Scope.Module
		var edits []rewrite.Edit
		for _, m := range mentions {
			if near := nearMatches(m.Name, c.choices(program, m)); len(near) == 1 && p.MayChange(module.Path) {
				edits = append(edits, respelt(program, m, near[0])...)
			}
		}
		if err := p.Apply(module.File, edits...); err != nil {
			return false, err
		}
		isChanged = isChanged || len(edits) > 0
	}
	return isChanged, nil
}

// choices returns the names that could stand in a mention's place.
func (c complaint) choices(program *scope.Program, m *scope.Mention) []string {
	if m.Way == scope.Bare {
		return append(visible(m), c.hints...)
	}
	offered, isAll := program.Offered(m)
	switch {
	case isAll || len(nearMatches(m.Name, offered)) > 0:
		return offered
	case !c.isAbout(program, m):
		return nil
	case len(c.hints) > 0: // the tool's best guess comes first
		return c.hints[:1]
	case m.Way != scope.Dotted:
		return nil
	}
	offered = slices.Collect(maps.Keys(commonMembers))
	if m.IsUnsure {
		offered = append(offered, program.MemberNames(m.Scope.Module.Language)...)
	}
	if slices.Contains(offered, m.Name) { // it is spelt well, and the receiver is wrong
		return nil
	}
	return offered
}

// isAbout reports whether a finding is of this mention, whose receiver is not known: other objects may have such a member.
func (c complaint) isAbout(program *scope.Program, m *scope.Mention) bool {
	if strings.Contains(c.Message, "NoneType") || strings.Contains(c.Message, `"None"`) {
		return false
	}
	return !slices.ContainsFunc(program.Named(m.Name), func(other *scope.Mention) bool {
		isElsewhere := other.Way == m.Way && len(other.Targets) == 0 && other.Node.Parent.At(0).Source() != m.Node.Parent.At(0).Source()
		return isElsewhere && (m.Path() != c.File || m.Line() != c.Line)
	})
}

// visible returns the bare names that have a value where a mention is.
func visible(m *scope.Mention) []string {
	return slices.AppendSeq(ownVisible(m), maps.Keys(builtinsOf(m.Scope.Module)))
}

func ownVisible(m *scope.Mention) (names []string) {
	statement := m.Node.Enclosing("expression_statement", "variable_declarator")
	for s := range m.Scope.Chain() {
		for name, b := range s.Names {
			site := b.Sites[0]
			isLater := site.Node.Within(syntax.Function) == m.Node.Within(syntax.Function) && (site.Start > m.Start || statement.Holds(site.Node))
			if !isLater || b.Kind != scope.Variable && b.Kind != scope.Constant || s.Form == scope.OfBlock && s.Module.Language == syntax.Python {
				names = append(names, name)
			}
		}
	}
	if stars, _ := m.Scope.Module.Stars(); m.Scope.Module.Language == syntax.Python {
		for _, source := range stars {
			names = slices.AppendSeq(names, maps.Keys(source.Top.Names))
		}
	}
	return names
}

// respelt returns the edits that correct a mention. An imported name is corrected where it is used too, if that is safe.
func respelt(program *scope.Program, m *scope.Mention, name string) []rewrite.Edit {
	at := func(m *scope.Mention, text string) rewrite.Edit {
		if m.Node.Is("shorthand_property_identifier") {
			text = m.Name + ": " + text
		}
		return rewrite.Edit{Start: m.Start, End: m.Start + len(m.Name), Text: text}
	}
	if m.Local == nil || len(m.Local.Targets) == 0 {
		return []rewrite.Edit{at(m, name)}
	}
	local := m.Local.Targets[0]
	isTaken := slices.ContainsFunc(program.Named(name), func(other *scope.Mention) bool {
		return other.Path() == m.Path() && other.Way == scope.Defining && !other.Targets[0].IsMember()
	})
	if isTaken || len(local.Sites) > 1 || slices.ContainsFunc(local.Uses, func(use *scope.Mention) bool {
		return use.Path() != m.Path() || use.Node.Parent.Is("export_specifier")
	}) {
		return []rewrite.Edit{at(m, name+m.Joint+m.Name)}
	}
	edits := []rewrite.Edit{at(m, name)}
	for _, use := range local.Uses {
		edits = append(edits, at(use, name))
	}
	return edits
}

// respellModule corrects an import of a module that is near one of the project's, or of Python's standard library.
func respellModule(p *rewrite.Project, program *scope.Program, c complaint) (isChanged bool, _ error) {
	for _, module := range program.Modules {
		if !p.MayChange(module.Path) || syntax.IsTest(module.Path) || module.Path != c.File && !runtimeError.MatchString(c.Message) {
			continue
		}
		var edits []rewrite.Edit
		for _, n := range specifiers(module) {
			if isNamed := path.Base(n.Text) == path.Base(c.name) || strings.HasSuffix("."+n.Text, "."+c.name) || strings.HasPrefix(n.Text, c.name+"."); isNamed {
				edits = append(edits, respeltSpecifier(program, module, n)...)
			}
		}
		if err := p.Apply(module.File, edits...); err != nil {
			return false, err
		}
		isChanged = isChanged || len(edits) > 0
	}
	return isChanged, nil
}

// specifiers returns the nodes that name the modules which a file imports.
func specifiers(module *scope.Module) (all []*syntax.Node) {
	for n := range module.Root.Find("dotted_name", "relative_import", "string") {
		switch {
		case n.Is("string") && n.At(0).Is("string_fragment") && (n.Role == "source" || scope.Required(n.Parent.Parent) != ""):
			all = append(all, n.At(0))
		case n.Role == "module_name", n.Is("dotted_name") && n.Enclosing("import_statement") != nil:
			all = append(all, n)
		}
	}
	return all
}

func respeltSpecifier(program *scope.Program, module *scope.Module, n *syntax.Node) (edits []rewrite.Edit) {
	if program.Locate(module, n.Text) != nil || module.Language != syntax.Python && !strings.HasPrefix(n.Text, ".") {
		return nil
	}
	var known []string
	for _, other := range program.Modules {
		known = append(known, strings.Split(strings.TrimSuffix(other.Path, path.Ext(other.Path)), "/")...)
	}
	var wrong, right string
	for _, part := range pathPart.FindAllStringIndex(n.Text, -1) {
		for _, near := range nearMatches(n.Text[part[0]:part[1]], known) {
			if target := program.Locate(module, n.Text[:part[0]]+near+n.Text[part[1]:]); target != nil && target != module {
				wrong, right = n.Text[part[0]:part[1]], near
				edits = append(edits, rewrite.Edit{Start: n.Start + part[0], End: n.Start + part[1], Text: near})
			}
		}
	}
	if near := nearMatches(n.Text, slices.Collect(maps.Keys(scope.PythonModules))); len(edits) == 0 && len(near) == 1 && isSlip(n.Text, near[0]) {
		wrong, right, edits = n.Text, near[0], []rewrite.Edit{rewrite.Replace(n, near[0])}
	}
	if len(edits) != 1 {
		return nil
	}
	if b := module.Top.Names[wrong]; b != nil && n.Holds(b.Sites[0].Node) { // import a binds a
		for _, use := range b.Uses {
			if use.Path() == module.Path {
				edits = append(edits, rewrite.Edit{Start: use.Start, End: use.Start + len(wrong), Text: right})
			}
		}
	}
	return edits
}

var pathPart = regexp.MustCompile(`[\w-]+`)

// isSlip tells a misspelt standard module from a package such as ujson, which adds a letter to its name.
func isSlip(name, module string) bool {
	return !scope.PythonModules[name] && !strings.HasSuffix(name, module) && !strings.HasPrefix(name, module) && len(name) >= 4
}
