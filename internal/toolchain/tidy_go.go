package toolchain

import (
	"bytes"
	"context"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// tidy does what goimports does for the standard library and for what a package's other files import. It runs no command.
func (p *goPart) tidy(ctx context.Context, t tidying) error {
	env, err := p.golang.find(ctx)
	if err != nil {
		return err
	}
	for _, name := range t.files {
		name = path.Clean(name)
		written, positions := p.read(name), token.NewFileSet()
		file, err := parser.ParseFile(positions, name, written, parser.ParseComments)
		if err != nil {
			continue // the battery reports it
		}
		isChanged := fixImports(positions, file, p.neighbours(name, file.Name.Name), standardLibrary(env.GOROOT))
		var tidied bytes.Buffer
		if !isChanged && !t.formats || format.Node(&tidied, positions, file) != nil {
			continue
		}
		// A second pass settles the blank lines around imports that came or went.
		if settled, err := format.Source(tidied.Bytes()); err == nil && string(settled) != written {
			if err := t.work.Sub(p.dir).Write(name, settled); err != nil {
				return err
			}
		}
	}
	return nil
}

// neighbours returns the other files of a file's package, as far as they parse.
func (p *goPart) neighbours(name, pkg string) (files []*ast.File) {
	for _, source := range p.sources {
		if source.Path != name && path.Dir(source.Path) == path.Dir(name) {
			if file, _ := parser.ParseFile(token.NewFileSet(), source.Path, p.read(source.Path), 0); file != nil && file.Name.Name == pkg {
				files = append(files, file)
			}
		}
	}
	return files
}

// fixImports adds the imports that a file lacks and drops those that it does not use, and reports whether it did.
func fixImports(positions *token.FileSet, file *ast.File, neighbours []*ast.File, library standardLibrary) (isChanged bool) {
	used := qualifiers(file)
	missing := maps.Clone(used)
	for _, spec := range file.Imports {
		_, _, name := importOf(spec)
		delete(missing, name)
	}
	for _, neighbour := range neighbours {
		maps.DeleteFunc(missing, func(name string, _ []string) bool { return declaredIn(neighbour)[name] })
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		if alias, imported := library.provider(name, missing[name], neighbours); imported != "" && !mayBeImported(file, name) {
			isChanged = astutil.AddNamedImport(positions, file, alias, imported) || isChanged
			delete(missing, name)
		}
	}
	for _, spec := range slices.Clone(file.Imports) {
		alias, imported, name := importOf(spec)
		// Another module's package may not be named like its path, and then it is one of those still missing.
		isNameSure := alias != "" || len(missing) == 0 || library.has(imported)
		if used[name] == nil && name != "_" && name != "." && imported != "C" && isNameSure {
			isChanged = astutil.DeleteNamedImport(positions, file, alias, imported) || isChanged
		}
	}
	return isChanged
}

// mayBeImported reports whether an import that seems unused may be of a package with this name.
func mayBeImported(file *ast.File, name string) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		alias, imported, assumed := importOf(spec)
		return alias == "" && strings.Contains(path.Base(imported), name) && strings.Contains(imported, ".") && qualifiers(file)[assumed] == nil
	})
}

// qualifiers returns the names that stand before a dot and that the file does not declare, with what follows each.
func qualifiers(file *ast.File) map[string][]string {
	used := map[string][]string{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				used[name.Name] = append(used[name.Name], selector.Sel.Name)
			}
		}
	}
	return used
}

// declaredIn returns the names that a file declares for its package.
func declaredIn(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
			names[function.Name.Name] = true
		} else if group, ok := declaration.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names[spec.Name.Name] = true
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names[name.Name] = true
					}
				}
			}
		}
	}
	return names
}

var conventionalName = regexp.MustCompile(`(?:^|/)(?:go-)?(\w+)[^/]*?(?:/v\d+)?$`)

// importOf returns an import's alias, its path, and the name that it most likely has in the file.
func importOf(spec *ast.ImportSpec) (alias, imported, name string) {
	imported, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
	if spec.Name != nil {
		return spec.Name.Name, imported, spec.Name.Name
	}
	return "", imported, GoPackageName(imported)
}

// GoPackageName returns the name that a package has by convention, or "" if its path suggests none.
func GoPackageName(imported string) string {
	if match := conventionalName.FindStringSubmatch(imported); match != nil {
		return match[1]
	}
	return ""
}
