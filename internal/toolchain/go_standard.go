package toolchain

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"forge/internal/text"
)

// standardLibrary is Go's, read from the GOROOT that it names.
type standardLibrary string

var notImportable = text.Words(`cmd internal vendor testdata`)

func (l standardLibrary) has(imported string) bool {
	info, err := os.Stat(filepath.Join(string(l), "src", imported))
	return err == nil && info.IsDir()
}

// provider returns the import for a name that some symbols are taken from, or "". It prefers the one that a file of the
// same package uses, then the standard library's shortest.
func (l standardLibrary) provider(name string, symbols []string, neighbours []*ast.File) (alias, imported string) {
	for _, neighbour := range neighbours {
		for _, spec := range neighbour.Imports {
			if alias, imported, its := importOf(spec); its == name && (!l.has(imported) || l.exports(imported, symbols)) {
				return alias, imported
			}
		}
	}
	var candidates []string
	_ = fs.WalkDir(os.DirFS(filepath.Join(string(l), "src")), ".", func(dir string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || !entry.IsDir(): // what cannot be read provides nothing
		case notImportable[entry.Name()] || strings.HasPrefix(entry.Name(), "_"):
			return fs.SkipDir
		case GoPackageName(dir) == name:
			candidates = append(candidates, dir)
		}
		return nil
	})
	// Among equals the alphabet decides, which puts crypto/rand and html/template ahead of their less safe namesakes.
	slices.SortStableFunc(candidates, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if i := slices.IndexFunc(candidates, func(dir string) bool { return l.exports(dir, symbols) }); i >= 0 {
		return "", candidates[i]
	}
	return "", ""
}

// exports reports whether a package has all of these symbols.
func (l standardLibrary) exports(imported string, symbols []string) bool {
	dir, declared := filepath.Join(string(l), "src", imported), map[string]bool{}
	pkg, _ := build.ImportDir(dir, 0) // a folder that is no package has no files
	for _, name := range pkg.GoFiles {
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution); err == nil {
			maps.Copy(declared, declaredIn(file))
		}
	}
	return !slices.ContainsFunc(symbols, func(symbol string) bool { return !declared[symbol] || !token.IsExported(symbol) })
}
