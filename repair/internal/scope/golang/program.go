// Package golang resolves the names of a Go project with go/types, in this process. A package that is not the project's
// is left empty, so what comes from it has no type, and the rest is still resolved.
package golang

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/internal/syntax"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

// Program is the Go of a project, as it was when loaded.
type Program struct {
	positions *token.FileSet
	Files     []*File
	Packages  []*Package
	// Unread are the sources that do not parse.
	Unread []string

	library *Library
	byPath  map[string]*Package
	// keys gives the key of each declaration that can be named from outside a function.
	keys map[token.Pos]Key
}

// Package is the files of a folder that have one package clause, with their tests.
type Package struct {
	Dir, Name, Path string
	files           []*File
	Types           *types.Package
	Info            *types.Info
	errors          []types.Error

	// imported is the package without its tests, as others see it.
	imported  *types.Package
	isLoading bool
}

// File is one source.
type File struct {
	Path, Source string
	Syntax       *ast.File
	Package      *Package
}

// Offset returns the byte offset of a position in the file.
func (f *File) Offset(pos token.Pos) int { return int(pos - f.Syntax.FileStart) }

// Line returns the line of a position in the file.
func (f *File) Line(pos token.Pos) int { return 1 + strings.Count(f.Source[:f.Offset(pos)], "\n") }

// IsTest reports whether only go test compiles the file.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

// Load reads and resolves a project. The library may be nil, and drafts stand in for files on disk.
func Load(ctx context.Context, project *rewrite.Project, library *Library, drafts map[string]string) (*Program, error) {
	p := &Program{positions: token.NewFileSet(), library: library, byPath: map[string]*Package{}, keys: map[token.Pos]Key{}}
	if library != nil {
		p.positions = library.positions
	}
	for _, name := range project.Sources {
		if syntax.LanguageOf(name) != syntax.Go {
			continue
		}
		data, err := project.Folder.Read(name, rewrite.MaxSourceBytes)
		if draft, ok := drafts[name]; ok {
			data = []byte(draft)
		}
		if tree, fault := parser.ParseFile(p.positions, name, data, parser.ParseComments|parser.SkipObjectResolution); err == nil && fault == nil {
			p.add(project, &File{Path: name, Source: string(data), Syntax: tree})
		} else {
			p.Unread = append(p.Unread, name)
		}
	}
	library.admit(p.Files)
	for _, pkg := range p.Packages {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		p.check(pkg)
	}
	return p, nil
}

func (p *Program) add(project *rewrite.Project, file *File) {
	dir, name := path.Dir(file.Path), file.Syntax.Name.Name
	i := slices.IndexFunc(p.Packages, func(pkg *Package) bool { return pkg.Dir == dir && pkg.Name == name })
	if i < 0 {
		pkg := &Package{Dir: dir, Name: name, Path: importPath(project, dir)}
		if i, p.Packages = len(p.Packages), append(p.Packages, pkg); name != "main" && !strings.HasSuffix(name, "_test") {
			p.byPath[pkg.Path] = pkg
		}
	}
	file.Package = p.Packages[i]
	p.Files, file.Package.files = append(p.Files, file), append(file.Package.files, file)
	p.addKeys(file)
}

func importPath(project *rewrite.Project, dir string) string {
	for root := dir; ; root = path.Dir(root) {
		if source, err := project.Folder.Text(path.Join(root, "go.mod")); err == nil {
			return path.Join(modfile.ModulePath([]byte(source)), strings.TrimPrefix(dir+"/", root+"/"))
		} else if root == "." {
			return "./" + dir
		}
	}
}

// check resolves a package with its tests. Those may import what imports the package, so that is loaded without them.
func (p *Program) check(pkg *Package) {
	if pkg.Types != nil {
		return
	} else if p.load(pkg); pkg.Types == nil {
		p.resolve(pkg, pkg.files)
	}
}

func (p *Program) load(pkg *Package) *types.Package {
	if pkg.imported != nil || pkg.isLoading {
		return pkg.imported
	}
	pkg.isLoading = true
	if code := slices.DeleteFunc(slices.Clone(pkg.files), (*File).IsTest); len(code) == len(pkg.files) {
		p.resolve(pkg, code)
		pkg.imported = pkg.Types
	} else {
		config := types.Config{Importer: importer(p.importFor(pkg)), FakeImportC: true, IgnoreFuncBodies: true, Error: func(error) {}}
		pkg.imported, _ = config.Check(pkg.Path, p.positions, trees(code), nil) // resolve reports the errors
	}
	return pkg.imported
}

func (p *Program) resolve(pkg *Package, files []*File) {
	pkg.Info = &types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
		Types: map[ast.Expr]types.TypeAndValue{},
	}
	config := types.Config{Importer: importer(p.importFor(pkg)), FakeImportC: true, Error: func(err error) {
		if fault, ok := errors.AsType[types.Error](err); ok {
			pkg.errors = append(pkg.errors, fault)
		}
	}}
	pkg.Types, _ = config.Check(pkg.Path, p.positions, trees(files), pkg.Info) // the errors are kept above
}

func trees(files []*File) (all []*ast.File) {
	for _, file := range files {
		all = append(all, file.Syntax)
	}
	return all
}

type importer func(string) *types.Package

func (find importer) Import(name string) (*types.Package, error) {
	if found := find(name); found != nil {
		return found, nil
	}
	// With an error, go/types keeps quiet about every use of the package.
	return types.NewPackage(name, AssumedName(name)), errNotLoaded
}

var errNotLoaded = errors.New("it is not loaded")

func (p *Program) importFor(from *Package) func(string) *types.Package {
	return func(name string) *types.Package {
		pkg := p.byPath[name]
		if pkg == nil {
			return p.library.load(name)
		} else if pkg.Dir == from.Dir && pkg != from && from.Name == pkg.Name+"_test" {
			p.check(pkg)
			return pkg.Types
		}
		return p.load(pkg)
	}
}

// AssumedName returns the name that a package most likely has.
func AssumedName(imported string) string {
	return cmp.Or(toolchain.GoPackageName(imported), path.Base(imported))
}

// PathOf returns what an import names.
func PathOf(spec *ast.ImportSpec) string {
	imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return imported
}

// Imported returns the project's package at an import path, or nil.
func (p *Program) Imported(name string) *Package { return p.byPath[name] }

// File returns the file at a path, or nil.
func (p *Program) File(name string) *File {
	if i := slices.IndexFunc(p.Files, func(f *File) bool { return f.Path == name }); i >= 0 {
		return p.Files[i]
	}
	return nil
}

// FileAt returns the project's file that holds a position, or nil.
func (p *Program) FileAt(pos token.Pos) *File {
	if i := slices.IndexFunc(p.Files, func(f *File) bool { return f.Syntax.FileStart <= pos && pos <= f.Syntax.FileEnd }); i >= 0 {
		return p.Files[i]
	}
	return nil
}

// Fault is an error of go/types.
type Fault struct {
	File    string
	Line    int
	Message string
}

// Faults returns the errors in the project's files, among them one for each import that is not loaded.
func (p *Program) Faults() (all []Fault) {
	for _, pkg := range p.Packages {
		for _, fault := range pkg.errors {
			if file := p.FileAt(fault.Pos); file != nil {
				all = append(all, Fault{file.Path, file.Line(fault.Pos), fault.Msg})
			}
		}
	}
	return all
}

// MayImport reports whether one package can import another: that is no command, is not internal to others, and does not
// lead back.
func (p *Program) MayImport(from, target *Package) bool {
	if p.byPath[target.Path] != target || strings.HasPrefix(target.Path, "./") {
		return false
	} else if i := strings.LastIndex(target.Path+"/", "/internal/"); i >= 0 && !strings.HasPrefix(from.Path+"/", target.Path[:i+1]) {
		return false
	}
	reached := []*Package{target}
	for i := 0; i < len(reached); i++ {
		for _, file := range reached[i].files {
			for _, spec := range file.Syntax.Imports {
				if next := p.byPath[PathOf(spec)]; next != nil && !file.IsTest() && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
	}
	return !slices.Contains(reached, from)
}
