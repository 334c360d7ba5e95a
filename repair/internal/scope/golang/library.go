package golang

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Library is Go's standard library, read from its source as far as a project's types can reach into it. Without one, a
// value that passes through the library loses its type. A nil Library has nothing.
type Library struct {
	positions *token.FileSet
	context   build.Context
	admitted  map[string]bool
	loaded    map[string]*types.Package
}

// FindLibrary returns the standard library of the go on PATH, or nil.
func FindLibrary() *Library {
	program, _ := exec.LookPath("go") // without it, only the root that Forge was built with is tried
	program, _ = filepath.EvalSymlinks(program)
	for _, root := range []string{build.Default.GOROOT, filepath.Dir(filepath.Dir(program))} {
		if _, err := os.Stat(filepath.Join(root, "src", "fmt")); err == nil && filepath.IsAbs(root) {
			l := &Library{positions: token.NewFileSet(), context: build.Default, admitted: map[string]bool{}, loaded: map[string]*types.Package{}}
			l.context.GOROOT, l.context.CgoEnabled = root, false
			return l
		}
	}
	return nil
}

// admit allows what the files import, and the packages whose types those commonly hand out.
func (l *Library) admit(files []*File) {
	if l == nil {
		return
	}
	for _, name := range []string{"context", "io", "io/fs", "iter", "cmp", "time", "net/url"} {
		l.admitted[name] = true
	}
	for _, file := range files {
		for _, spec := range file.Syntax.Imports {
			name := PathOf(spec)
			l.admitted[name] = filepath.IsLocal(name) && !strings.Contains(name, ".")
		}
	}
}

func (l *Library) load(name string) *types.Package {
	if name == "unsafe" {
		return types.Unsafe
	} else if l == nil || !l.admitted[name] {
		return nil
	} else if pkg, ok := l.loaded[name]; ok {
		return pkg
	}
	l.loaded[name] = nil
	found, err := l.context.ImportDir(filepath.Join(l.context.GOROOT, "src", name), 0)
	if err != nil {
		return nil
	}
	var files []*ast.File
	for _, source := range found.GoFiles {
		if file, err := parser.ParseFile(l.positions, filepath.Join(found.Dir, source), nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	config := types.Config{Importer: importer(l.load), IgnoreFuncBodies: true, Error: func(error) {}}
	l.loaded[name], _ = config.Check(name, l.positions, files, nil) // its errors are about what is not admitted
	return l.loaded[name]
}
