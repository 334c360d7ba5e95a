package names

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/text"
	"forge/repair/internal/scope/golang"
)

// goTopLevels finds the package-level definitions of a round, and what refers to each.
type goTopLevels struct {
	all    []*definition
	byKey  map[golang.Key]*definition
	byName map[string][]*definition
	byNode map[ast.Node]*definition
	// gone has the specs that go from each declaration.
	gone map[*ast.GenDecl][]ast.Spec
	// named has the words of directives, assembly and the files that did not parse.
	named text.Set
}

var directive = regexp.MustCompile(`(?m)^//(go:linkname|go:generate|export) .*`)

func (s *sweep) unusedInGo(program *golang.Program, targets []goFile) {
	assembly := slices.DeleteFunc(slices.Clone(s.project.Files), func(name string) bool { return path.Ext(name) != ".s" && path.Ext(name) != ".templ" })
	t := goTopLevels{
		byKey: map[golang.Key]*definition{}, byName: map[string][]*definition{}, byNode: map[ast.Node]*definition{},
		gone: map[*ast.GenDecl][]ast.Spec{}, named: s.wordsIn(append(assembly, program.Unread...)),
	}
	for _, file := range program.Files {
		addWords(t.named, strings.Join(directive.FindAllString(file.Source, -1), " "))
	}
	targets = slices.DeleteFunc(targets, goFile.IsTest)
	for _, f := range targets {
		t.readDefinitions(f)
	}
	for _, f := range targets { // a type's methods go with it
		for _, declaration := range f.Syntax.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && golang.Receiver(method) != "" {
				t.extend(t.byKey[f.Package.Key(golang.Receiver(method))], method, func() { f.cuts.definition(f.span(method)) })
			}
		}
	}
	t.readReferences(program)
	s.removeDead(t.all)
	for _, f := range targets {
		for _, declaration := range f.Syntax.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok {
				f.dropSpecs(group, t.gone[group])
			}
		}
	}
}

func (t *goTopLevels) readDefinitions(f goFile) {
	for _, declaration := range f.Syntax.Decls {
		switch n := declaration.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil && n.Body != nil {
				t.extend(t.define(f, n.Name, functions), n, func() { f.cuts.definition(f.span(n)) })
			}
		case *ast.GenDecl:
			for _, spec := range n.Specs {
				drop := func() { t.gone[n] = append(t.gone[n], spec) }
				if named, ok := spec.(*ast.TypeSpec); ok {
					t.extend(t.define(f, named.Name, classes), spec, drop)
				} else if value, ok := spec.(*ast.ValueSpec); ok && len(value.Names) == 1 && !goHasEffect(value.Values...) && !isCounted(f, n) {
					t.extend(t.define(f, value.Names[0], variables), spec, drop)
				}
			}
		}
	}
}

// isCounted reports whether a declaration's values depend on their positions, or on a directive.
func isCounted(f goFile, group *ast.GenDecl) bool {
	s := f.span(group)
	source := f.Source[f.cuts.withComments(s.start):s.end]
	return strings.Contains(source, "//go:embed") || group.Tok == token.CONST && len(group.Specs) > 1 &&
		(findWord(source, "iota") >= 0 || slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool { return spec.(*ast.ValueSpec).Values == nil }))
}

func (t *goTopLevels) define(f goFile, name *ast.Ident, kind string) *definition {
	key := f.Package.Key(name.Name)
	if name.Name == "_" || name.Name == "init" || name.Name == "main" {
		return nil
	} else if t.byKey[key] == nil {
		isClosed := strings.Contains("/"+f.Package.Dir+"/", "/internal/") || f.Package.Name == "main" && f.Package.Types.Scope().Lookup("main") != nil
		d := &definition{name: name.Name, kind: kind, isKept: name.IsExported() && !isClosed || t.named[name.Name], remove: func() {}}
		t.all, t.byKey[key], t.byName[name.Name] = append(t.all, d), d, append(t.byName[name.Name], d)
	}
	return t.byKey[key]
}

// extend makes a node part of a definition, if there is one.
func (t *goTopLevels) extend(d *definition, n ast.Node, remove func()) {
	if d != nil {
		earlier := d.remove
		t.byNode[n], d.remove = d, func() {
			earlier()
			remove()
		}
	}
}

func (t *goTopLevels) readReferences(program *golang.Program) {
	for m := range program.Mentions(program.Files...) {
		var from *definition
		for _, n := range m.Path[:min(3, len(m.Path))] {
			from = cmp.Or(from, t.byNode[n])
		}
		t.byKey[m.Key].refer(from)
		if m.Key == "" {
			for _, d := range t.byName[m.Name] {
				d.refer(from)
			}
		}
	}
}
