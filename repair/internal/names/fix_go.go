package names

import (
	"context"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/scope/golang"
)

// unresolved returns the mentions of a complaint's name that mean nothing, in the files that it may be about.
func (c complaint) unresolved(p *rewrite.Project, program *golang.Program) []golang.Mention {
	return slices.DeleteFunc(program.Named(c.name), func(m golang.Mention) bool {
		return m.Key != "" || !p.MayChange(m.File.Path) || m.File.Path != c.File && !strings.Contains(c.Message, path.Base(m.File.Path)+":")
	})
}

// importGo imports the one package of the project that has the name, and all that the file takes from it.
func importGo(p *rewrite.Project, c complaint) (bool, error) {
	program, err := golang.Load(context.Background(), p, nil, nil)
	if err != nil || c.lack != aName {
		return false, err
	}
	var file *golang.File
	var taken []string
	for _, m := range c.unresolved(p, program) {
		if selector, ok := m.Parent().(*ast.SelectorExpr); ok && selector.X == m.Ident && (file == nil || file == m.File) {
			file, taken = m.File, append(taken, selector.Sel.Name)
		}
	}
	providers := slices.DeleteFunc(slices.Clone(program.Packages), func(pkg *golang.Package) bool {
		return file == nil || pkg.Name != c.name || !program.MayImport(file.Package, pkg) ||
			slices.ContainsFunc(taken, func(name string) bool { return !ast.IsExported(name) || pkg.Types.Scope().Lookup(name) == nil })
	})
	if len(providers) != 1 {
		return false, nil
	}
	return true, p.AddImport(file.Path, rewrite.Import{Module: providers[0].Path})
}

func respellGo(p *rewrite.Project, c complaint) (bool, error) {
	program, err := golang.Load(context.Background(), p, golang.FindLibrary(), nil)
	if err != nil {
		return false, err
	}
	edits := map[*golang.File][]rewrite.Edit{}
	if file := program.File(c.File); c.lack == aModule && file != nil && p.MayChange(c.File) && !file.IsTest() {
		edits[file] = respeltImportPath(program, file, c.name)
	}
	for _, m := range c.unresolved(p, program) {
		if near := nearMatches(m.Name, c.goChoices(program, m)); len(near) == 1 {
			start := m.File.Offset(m.Pos())
			edits[m.File] = append(edits[m.File], rewrite.Edit{Start: start, End: start + len(m.Name), Text: near[0]})
		}
	}
	isChanged := false
	for file, list := range edits {
		if err := p.Apply(&syntax.File{Path: file.Path, Source: file.Source}, list...); err != nil {
			return false, err
		}
		isChanged = isChanged || len(list) > 0
	}
	return isChanged, nil
}

func respeltImportPath(program *golang.Program, file *golang.File, wrong string) []rewrite.Edit {
	near := slices.DeleteFunc(slices.Clone(program.Packages), func(pkg *golang.Package) bool {
		return !program.MayImport(file.Package, pkg) || distance([]rune(pkg.Path), []rune(wrong)) != 1 || len(path.Base(wrong)) < 4
	})
	for _, spec := range file.Syntax.Imports {
		if golang.PathOf(spec) == wrong && len(near) == 1 {
			return []rewrite.Edit{{Start: file.Offset(spec.Path.Pos()) + 1, End: file.Offset(spec.Path.End()) - 1, Text: near[0].Path}}
		}
	}
	return nil
}

// goChoices returns the names that could stand in a mention's place.
func (c complaint) goChoices(program *golang.Program, m golang.Mention) (names []string) {
	info := m.File.Package.Info
	if c.lack == aName && !m.IsSelected() {
		for s := m.File.Package.Types.Scope().Innermost(m.Pos()); s != nil; s = s.Parent() {
			for _, name := range s.Names() {
				_, object := s.LookupParent(name, m.Pos())
				// A test that calls a function which is not there yet must not come to call another.
				_, isFunction := object.(*types.Func)
				if object != nil && fitsBefore(m, object) && (!m.File.IsTest() || !isFunction || program.FileAt(object.Pos()) == m.File) {
					names = append(names, name)
				}
			}
		}
		return names
	} else if c.lack != aMember || m.File.IsTest() || !m.IsSelected() {
		return nil
	}
	holder, _ := m.Path[len(m.Path)-2].(ast.Expr) // the literal, for a key
	if selector, ok := m.Parent().(*ast.SelectorExpr); ok {
		holder = selector.X
		if imported, ok := info.Uses[golang.TypeName(holder)].(*types.PkgName); ok {
			return append(slices.DeleteFunc(imported.Imported().Scope().Names(), func(name string) bool { return !ast.IsExported(name) }), c.hints...)
		}
	}
	if t := info.TypeOf(holder); t != nil {
		names = membersOf(t, m.File.Package.Types, map[types.Type]bool{})
	}
	if len(names) == 0 && m.File.Line(m.Pos()) == c.Line {
		return c.hints
	}
	return names
}

// fitsBefore reports whether an object may have what is selected from a mention. A package that is only not imported,
// such as strings, must not become a near name that is there, such as string.
func fitsBefore(m golang.Mention, object types.Object) bool {
	selector, isSelector := m.Parent().(*ast.SelectorExpr)
	if _, isPackage := object.(*types.PkgName); !isSelector || isPackage {
		return true
	}
	members := membersOf(object.Type(), m.File.Package.Types, map[types.Type]bool{})
	isUnknown := object.Parent() != types.Universe && strings.Contains(object.Type().String(), "invalid type")
	return isUnknown || slices.Contains(members, selector.Sel.Name)
}

// membersOf returns the fields and methods of a type that a package can name.
func membersOf(t types.Type, from *types.Package, seen map[types.Type]bool) (names []string) {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if seen[t] {
		return nil
	}
	seen[t] = true
	add := func(object types.Object) {
		if object.Exported() || object.Pkg() == from {
			names = append(names, object.Name())
		}
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for selection := range types.NewMethodSet(receiver).Methods() {
			add(selection.Obj())
		}
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if add(field); field.Embedded() {
				names = append(names, membersOf(field.Type(), from, seen)...)
			}
		}
	}
	return names
}
