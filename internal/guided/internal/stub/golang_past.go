package stub

import (
	"go/ast"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/text"
)

// goPast knows which old Go text still compiles in the new file, and what it takes.
type goPast struct {
	before *goFile
	// changed holds the names that old text cannot use: fields that are gone or have another type, functions with
	// another signature, packages whose name is now another's, and removed declarations that use any of them.
	changed  text.Set
	removed  map[string][]ast.Decl // by each name that they declare
	restored []ast.Node
}

func newGoPast(before, after *goFile) *goPast {
	p := &goPast{before: before, changed: text.Set{}, removed: map[string][]ast.Decl{}}
	for _, f := range after.functions {
		if old, existed := before.byKey[f.key]; existed && !sameTypes(old.signature, f.signature) {
			p.changed[f.name] = true
		}
	}
	current := structFields(after)
	for field, name := range structFields(before) {
		p.changed[name] = p.changed[name] || current[field] == ""
	}
	imported := importsOf(after)
	for name, spec := range importsOf(before) {
		p.changed[name] = p.changed[name] || imported[name] != nil && imported[name].Path.Value != spec.Path.Value
	}
	kept := text.Set{}
	for _, declaration := range after.Decls {
		for _, name := range declared(declaration) {
			kept[name] = true
		}
	}
	for _, declaration := range before.Decls {
		names := declared(declaration)
		isStuck := slices.ContainsFunc(names, func(name string) bool { return kept[name] }) || p.usesChanged(declaration)
		for _, name := range names {
			switch own := name[strings.IndexByte(name, '.')+1:]; {
			case kept[name] || own == "_" || own == "init":
			case isStuck:
				p.changed[own] = true
			default:
				p.removed[own] = append(p.removed[own], declaration)
			}
		}
	}
	return p
}

// structFields returns the name of each field of a file's types, by its owner, name and type.
func structFields(f *goFile) map[string]string {
	names, owner := map[string]string{}, ""
	ast.Inspect(f.File, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.TypeSpec:
			owner = n.Name.Name
		case *ast.StructType:
			for _, field := range fields(n.Fields, true) {
				names[owner+" "+field], _, _ = strings.Cut(field, " ")
			}
			return false
		case *ast.FuncDecl, *ast.ValueSpec:
			return false
		}
		return true
	})
	return names
}

func declared(declaration ast.Decl) []string {
	var names []string
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		names = append(names, receiverOf(declaration)+declaration.Name.Name)
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

func (p *goPast) usesChanged(old ast.Node) bool {
	for n := range ast.Preorder(old) {
		if name, ok := n.(*ast.Ident); ok && p.changed[name.Name] {
			return true
		}
	}
	return false
}

// canRestore reports whether old text still compiles. If so, needed will hold what it uses.
func (p *goPast) canRestore(old ast.Node) bool {
	if f, ok := old.(goFunction); ok {
		old = f.Node
	}
	if p.usesChanged(old) {
		return false
	}
	p.restored = append(p.restored, old)
	return true
}

// needed returns the removed declarations that restored text uses, and those that they use.
func (p *goPast) needed() string {
	var out strings.Builder
	written := map[ast.Decl]bool{}
	for i := 0; i < len(p.restored); i++ {
		for n := range ast.Preorder(p.restored[i]) {
			name, ok := n.(*ast.Ident)
			if !ok {
				continue
			}
			for _, declaration := range p.removed[name.Name] {
				if !written[declaration] {
					written[declaration], p.restored = true, append(p.restored, declaration)
					out.WriteString("\n" + p.before.text(declaration) + "\n")
				}
			}
			delete(p.removed, name.Name)
		}
	}
	return out.String()
}

var importNoise = regexp.MustCompile(`[/.]v\d+$|[-.]go$`)

// importsOf returns a file's imports by the name that each most likely has.
func importsOf(f *goFile) map[string]*ast.ImportSpec {
	specs := map[string]*ast.ImportSpec{}
	for _, spec := range f.Imports {
		module, _ := strconv.Unquote(spec.Path.Value)
		name := strings.TrimPrefix(path.Base(importNoise.ReplaceAllString(module, "")), "go-")
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name != "_" && name != "." {
			specs[name] = spec
		}
	}
	return specs
}

// packagesUsed returns the names before a dot that the file does not declare.
func packagesUsed(f *goFile) text.Set {
	used := text.Set{}
	for n := range ast.Preorder(f.File) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				used[name.Name] = true
			}
		}
	}
	return used
}

// fixImports brings back the imports that old text uses, and blanks those that only the text it replaced used.
func fixImports(before, after *goFile, source string) (string, bool) {
	stub, err := parseGo(source)
	if err != nil {
		return "", false
	}
	used, wasUsed, imported, old := packagesUsed(stub), packagesUsed(after), importsOf(stub), importsOf(before)
	var splices []splice
	for name, spec := range imported {
		if wasUsed[name] && !used[name] {
			splices = append(splices, stub.swap(spec, "_ "+spec.Path.Value))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if used[name] && !wasUsed[name] && imported[name] == nil {
			splices = append(splices, insert(stub.offset(stub.Name.End()), "; import "+before.text(old[name])))
		}
	}
	return spliced(source, splices), true
}
