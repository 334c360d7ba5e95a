package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"
)

// Key tells one declaration from another. Those that stand for each other under different build constraints share one.
type Key string

// Key returns the key of a package-level name, or of a member such as "Cart.Total".
func (p *Package) Key(name string) Key { return Key(p.Dir + " " + p.Name + " " + name) }

// Mention is one identifier.
type Mention struct {
	*ast.Ident
	File *File
	// Key is what it means, or "" if that is not known. An embedded field has the key of its type.
	Key    Key
	Object types.Object
	// Path has the nodes around it, from the file inward.
	Path []ast.Node
	// IsDefinition is true where it is declared.
	IsDefinition bool
}

// Parent returns the node that holds the identifier.
func (m Mention) Parent() ast.Node { return m.Path[len(m.Path)-1] }

// TypeName returns the name of the type in an expression such as *pkg.T[int], or nil.
func TypeName(expression ast.Expr) *ast.Ident {
	switch e := expression.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.StarExpr:
		return TypeName(e.X)
	case *ast.ParenExpr:
		return TypeName(e.X)
	case *ast.IndexExpr:
		return TypeName(e.X)
	case *ast.IndexListExpr:
		return TypeName(e.X)
	}
	return nil
}

// Receiver returns the name of a method's type, or "".
func Receiver(function *ast.FuncDecl) string {
	if function.Recv == nil || len(function.Recv.List) == 0 || TypeName(function.Recv.List[0].Type) == nil {
		return ""
	}
	return TypeName(function.Recv.List[0].Type).Name
}

func (p *Program) addKeys(file *File) {
	add := func(holder string, names ...*ast.Ident) {
		for _, name := range names {
			p.keys[name.Pos()] = file.Package.Key(strings.TrimPrefix(holder+"."+name.Name, "."))
		}
	}
	ast.Inspect(file.Syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			add(Receiver(n), n.Name)
		case *ast.ValueSpec:
			add("", n.Names...)
		case *ast.TypeSpec:
			add("", n.Name)
			if fields, ok := n.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					add(n.Name.Name, field.Names...)
				}
			}
		default:
			return true
		}
		return false
	})
}

// KeyOf returns an object's key.
func (p *Program) KeyOf(object types.Object) Key {
	if field, ok := object.(*types.Var); ok && field.Embedded() {
		embedded := field.Type()
		if pointer, ok := embedded.(*types.Pointer); ok {
			embedded = pointer.Elem()
		}
		if named, ok := embedded.(interface{ Obj() *types.TypeName }); ok {
			object = named.Obj()
		}
	}
	if object == nil {
		return ""
	} else if !object.Pos().IsValid() {
		return Key(object.Name())
	}
	return p.keyAt(object.Pos())
}

func (p *Program) keyAt(pos token.Pos) Key {
	if key, ok := p.keys[pos]; ok {
		return key
	}
	return Key(fmt.Sprint(pos))
}

// Mentions yields the identifiers of the files, in order. A mention's Path is valid only until the next.
func (p *Program) Mentions(files ...*File) iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		goesOn := true
		for _, file := range files {
			ast.PreorderStack(file.Syntax, nil, func(n ast.Node, path []ast.Node) bool {
				if name, ok := n.(*ast.Ident); ok && goesOn && name != file.Syntax.Name {
					goesOn = yield(p.mention(file, name, path))
				}
				return goesOn
			})
		}
	}
}

func (p *Program) mention(file *File, name *ast.Ident, path []ast.Node) Mention {
	m, info := Mention{Ident: name, File: file, Path: path}, file.Package.Info
	defined, isDefined := info.Defs[name]
	if used := info.Uses[name]; used != nil && used.Pos() != name.Pos() {
		m.Object, m.Key = used, p.KeyOf(used)
	} else if isDefined || p.keys[name.Pos()] != "" {
		m.Object, m.Key, m.IsDefinition = defined, p.keyAt(name.Pos()), true
	} else if !m.IsSelected() {
		m.Object = file.Lookup(name)
		m.Key = p.KeyOf(m.Object)
	}
	return m
}

// Lookup returns what a bare name means where it stands, or nil. It serves where go/types has skipped the code around
// something with no type.
func (f *File) Lookup(name *ast.Ident) types.Object {
	_, object := f.Package.Types.Scope().Innermost(name.Pos()).LookupParent(name.Name, name.Pos())
	return object
}

// IsSelected reports whether the identifier follows a dot, or is a key in a composite literal.
func (m Mention) IsSelected() bool {
	switch parent := m.Parent().(type) {
	case *ast.SelectorExpr:
		return parent.Sel == m.Ident
	case *ast.KeyValueExpr:
		return parent.Key == m.Ident
	}
	return false
}

// Named returns every mention of a name.
func (p *Program) Named(name string) (all []Mention) {
	for _, file := range p.Files {
		if !strings.Contains(file.Source, name) {
			continue
		}
		for m := range p.Mentions(file) {
			if m.Name == name {
				m.Path = slices.Clone(m.Path)
				all = append(all, m)
			}
		}
	}
	return all
}
