package scope

import (
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
)

// stem is a Python module's path without its extension, or its package's folder.
func (m *Module) stem() string {
	if path.Base(m.Path) == "__init__.py" {
		return path.Dir(m.Path)
	}
	return strings.TrimSuffix(m.Path, path.Ext(m.Path))
}

func (m *Module) thing() thing { return thing{sort: aModule, scope: m.Top, name: m.stem()} }

// atStem returns the module, package or plain folder at a stem, or nothing.
func (p *Program) atStem(stem string) value {
	for _, name := range []string{path.Join(stem, "__init__.py"), stem + ".py"} {
		if m := p.byPath[name]; m != nil {
			return value{m.thing()}
		}
	}
	if p.stems[stem] || stem == "." {
		return value{{sort: aModule, name: stem}}
	}
	return nil
}

// locate returns the module that an import in a file names: the project's, or a library.
func (p *Program) locate(from *Module, specifier string) value {
	key := [2]string{path.Dir(from.Path) + "\x00" + string(from.Language), specifier}
	if p.located[key] == nil {
		found := value{{sort: aLibrary, name: specifier}}
		if !from.isPython() {
			if m := p.nodeModule(from.Path, specifier); m != nil {
				found = value{m.thing()}
			}
		} else if own := p.atStem(p.pythonStem(from, specifier)); own != nil {
			found = own
		}
		p.located[key] = found
	}
	return p.located[key]
}

// Locate returns the project's module that an import in a file names, or nil.
func (p *Program) Locate(from *Module, specifier string) *Module {
	if found := p.locate(from, specifier)[0]; found.scope != nil {
		return found.scope.Module
	}
	return nil
}

// locateTop returns the package that "import a.b.c" binds.
func (p *Program) locateTop(from *Module, specifier string) value {
	found := p.locate(from, specifier)[0]
	if found.sort != aModule {
		top, _, _ := strings.Cut(specifier, ".")
		return p.locate(from, top)
	}
	return p.atStem(path.Join(found.name, strings.Repeat("../", strings.Count(specifier, "."))))
}

func (p *Program) isPackage(dir string) bool { return p.byPath[path.Join(dir, "__init__.py")] != nil }

func (p *Program) pythonStem(from *Module, specifier string) string {
	name := strings.TrimLeft(specifier, ".")
	target := strings.ReplaceAll(name, ".", "/")
	if dots := len(specifier) - len(name); dots > 0 {
		return path.Join(path.Dir(from.Path), strings.Repeat("../", dots-1), target)
	}
	top, _, _ := strings.Cut(name, ".")
	for dir := from.Path; dir != "."; {
		dir = path.Dir(dir)
		for _, root := range []string{dir, path.Join(dir, "src")} {
			stem := path.Join(root, target)
			isModule := p.isPackage(stem) || p.byPath[stem+".py"] != nil
			if !p.isPackage(root) && p.stems[stem] && (isModule || !PythonModules[top]) {
				return stem
			}
		}
	}
	if PythonModules[top] {
		return ""
	}
	return p.offPath(from, target)
}

// offPath finds a module that only a changed sys.path reaches: a script's neighbour, or the only one of that name.
func (p *Program) offPath(from *Module, target string) string {
	if beside := path.Join(path.Dir(from.Path), target); p.stems[beside] && beside != from.stem() {
		return beside
	}
	var found []string
	for stem := range p.stems {
		if root, ok := strings.CutSuffix("/"+stem, "/"+target); ok && stem != from.stem() && (root == "" || !p.isPackage(root[1:]) || root == "/src") {
			found = append(found, stem)
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return ""
}

// PythonName returns the absolute name by which one file imports another, or "".
func (p *Program) PythonName(from, target *Module) string {
	parts := strings.Split(target.stem(), "/")
	start := len(parts) - 1
	for start > 0 && p.isPackage(path.Join(parts[:start]...)) {
		start--
	}
	for _, root := range []int{0, 1} { // a folder without __init__.py may still be imported as a package
		name := strings.Join(parts[min(root, len(parts)-1):], ".")
		if p.importsFrom(strings.Split(name, ".")[0]) && p.Locate(from, name) == target {
			return name
		}
	}
	if start > 0 && parts[0] != "src" && !strings.HasPrefix(from.Path, path.Join(parts[:start]...)+"/") {
		start = 0
	}
	if name := strings.Join(parts[start:], "."); namePath.MatchString("x."+name) && p.Locate(from, name) == target {
		return name
	}
	return ""
}

func (p *Program) importsFrom(top string) bool {
	return slices.ContainsFunc(p.Modules, func(m *Module) bool {
		return slices.ContainsFunc(m.Imports, func(d syntax.Dependency) bool { return strings.HasPrefix(d.Module+".", top+".") })
	})
}

// Stars returns the project's modules that it imports or exports whole, and whether it does so with a library too.
func (m *Module) Stars() (own []*Module, hasLibrary bool) {
	for _, specifier := range m.stars {
		if source := m.program.Locate(m, specifier); source != nil {
			own = append(own, source)
		} else {
			hasLibrary = true
		}
	}
	return own, hasLibrary
}

// starred returns what Python's star imports bind to a name.
func (m *Module) starred(name string, seen map[*Module]bool) *Binding {
	if len(m.stars) == 0 || seen[m] {
		return nil
	}
	seen[m] = true
	sources, _ := m.Stars()
	for _, source := range slices.Backward(sources) {
		if source.Listed == nil && strings.HasPrefix(name, "_") || source.Listed != nil && !slices.Contains(source.Listed, name) && !source.extendsAll() {
			continue
		} else if b := source.Top.Names[name]; b != nil {
			return b
		} else if b := source.starred(name, seen); b != nil {
			return b
		}
	}
	return nil
}

// extendsAll reports whether __all__ takes in another module's.
func (m *Module) extendsAll() bool { return strings.Contains(m.Source, ".__all__") }

// fixtureHolder returns the module whose pytest fixture a file gets under a name: itself, or a conftest.py above it.
func (p *Program) fixtureHolder(from *Module, name string) value {
	holders := []*Module{from}
	for dir := from.Path; dir != "."; {
		dir = path.Dir(dir)
		holders = append(holders, p.byPath[path.Join(dir, "conftest.py")])
	}
	for _, holder := range holders {
		if holder == nil || holder.Top.Own(name) == nil {
			continue
		}
		for _, t := range p.valueOfBinding(holder.Top.Own(name)) {
			if t.sort == aFunction && IsDecorated(t.scope.Node, "fixture") {
				return value{holder.thing()}
			}
		}
	}
	return nil
}

// fixture returns the fixture that pytest passes for a parameter, or nil.
func (p *Program) fixture(parameter *Binding) *Binding {
	if parameter.Kind != Parameter || !IsCalledByPytest(parameter.Scope) {
		return nil
	} else if holder := p.fixtureHolder(parameter.Scope.Module, parameter.Name); holder != nil {
		return holder[0].scope.Own(parameter.Name)
	}
	return nil
}

// IsCalledByPytest reports whether a function is a test or a fixture.
func IsCalledByPytest(function *Scope) bool {
	return function.Module.isPython() && syntax.IsTest(function.Module.Path) && (strings.HasPrefix(function.Name(), "test") || IsDecorated(function.Node, "fixture"))
}
