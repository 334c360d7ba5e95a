package scope

import (
	"context"
	"path"
	"slices"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// Program is the Python and JavaScript of a project, as it was when loaded.
type Program struct {
	Modules []*Module
	// Unread are the sources that could not be parsed at all.
	Unread []string

	project *rewrite.Project
	byPath  map[string]*Module
	// stems has each Python module's path without its extension, and each folder above one.
	stems    map[string]bool
	packages []nodePackage
	aliases  []pathAlias
	scripts  []*Module
	named    map[string][]*Mention
	written  map[*syntax.Node]*Mention
	opened   map[*syntax.Node]*Scope
	located  map[[2]string]value
	values   map[*syntax.Node]value
	bound    map[*Binding]value
	results  map[*Scope]value
	resolved map[*Mention]bool
	escaped  map[*Module]bool
	// deferred is what a reader can do only once every file's bare names are known.
	deferred []func()
}

// Module is one file.
type Module struct {
	*syntax.File
	Top      *Scope
	Scopes   []*Scope
	Mentions []*Mention
	// Fault is the first piece that did not parse, or nil.
	Fault *syntax.Node
	// Importers are the other files that import it.
	Importers []*Module
	// IsScript says that it is JavaScript with no import or export, whose top-level names are global.
	IsScript bool
	// Listed has the names in Python's __all__, and is nil without one.
	Listed []string

	program *Program
	stars   []string
	// whole has what is assigned to module.exports.
	whole []*syntax.Node
}

func (m *Module) isPython() bool { return m.Language == syntax.Python }

// Load reads and resolves a project.
func Load(ctx context.Context, project *rewrite.Project) (*Program, error) {
	p := &Program{
		project: project, byPath: map[string]*Module{}, stems: map[string]bool{}, named: map[string][]*Mention{},
		written: map[*syntax.Node]*Mention{}, opened: map[*syntax.Node]*Scope{}, located: map[[2]string]value{},
		values: map[*syntax.Node]value{}, bound: map[*Binding]value{}, results: map[*Scope]value{}, resolved: map[*Mention]bool{},
	}
	for _, name := range project.Sources {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		} else if syntax.LanguageOf(name) == syntax.Go {
			continue
		}
		if file, err := project.Parse(name); err == nil {
			p.add(file)
		} else {
			p.Unread = append(p.Unread, name)
		}
	}
	p.readManifests()
	for _, step := range p.deferred {
		step()
	}
	p.link()
	return p, context.Cause(ctx)
}

func (p *Program) add(file *syntax.File) {
	m := &Module{File: file, program: p}
	m.Top = &Scope{Form: OfModule, Node: file.Root, Module: m}
	p.Modules, p.byPath[file.Path], p.opened[file.Root] = append(p.Modules, m), m, m.Top
	for m.Fault = range file.Root.Find("ERROR") {
		break
	}
	if m.isPython() {
		for stem := m.stem(); stem != "."; stem = path.Dir(stem) {
			p.stems[stem] = true
		}
		python{p, m.Top}.read(file.Root)
		return
	}
	javaScript{p, m.Top}.children(file.Root)
	if m.IsScript = !rewrite.IsESModule(file) && len(file.Imports)+len(m.whole)+len(m.Top.Fields) == 0; m.IsScript {
		p.scripts = append(p.scripts, m)
	}
}

// link resolves every mention: first the bare ones, whose assignments tell the types of receivers.
func (p *Program) link() {
	for _, module := range p.Modules {
		for _, m := range module.Mentions {
			if m.Way == Bare {
				p.resolve(m)
			}
		}
	}
	for _, module := range p.Modules {
		for _, s := range module.Scopes {
			for _, base := range p.parents(s) {
				base.heirs = append(base.heirs, s)
			}
		}
	}
	for _, module := range p.Modules {
		for _, m := range module.Mentions {
			p.resolve(m)
			if m.Way == Imported {
				module.imports(p.valueOf(m))
			}
		}
		for _, imported := range module.Imports {
			module.imports(p.locate(module, imported.Module))
		}
	}
}

func (m *Module) imports(v value) {
	for _, t := range v {
		if t.sort == aModule && t.scope != nil && t.scope.Module != m && !slices.Contains(t.scope.Module.Importers, m) {
			t.scope.Module.Importers = append(t.scope.Module.Importers, m)
		}
	}
}

// Named returns every mention of a name.
func (p *Program) Named(name string) []*Mention { return p.named[name] }

// Bindings returns every binding of a name.
func (p *Program) Bindings(name string) (all []*Binding) {
	for _, m := range p.named[name] {
		if m.Way == Defining && m.Targets[0].Sites[0] == m {
			all = append(all, m.Targets[0])
		}
	}
	return all
}

// Opened returns the scope that a function, class or object opens, or nil.
func (p *Program) Opened(n *syntax.Node) *Scope { return p.opened[n] }

// global returns what one of the other scripts defines under a name, if the module is itself a script.
func (p *Program) global(name string, from *Module) *Binding {
	for _, script := range p.scripts {
		if b := script.Top.Names[name]; b != nil && from.IsScript {
			return b
		}
	}
	return nil
}
