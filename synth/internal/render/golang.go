package render

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strings"
)

var (
	importLine   = regexp.MustCompile(`(?m)^\t"([\w./-]+?)(?:/v\d+)?"\n`)
	emptyImports = regexp.MustCompile(`import \(\s*\)\n`)
)

// FormatGo lays out the Go files, and drops the imports that they do not use. Each has its imports in one block.
func FormatGo(files Files) error {
	for name, source := range files {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		tree, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		used := map[string]bool{}
		for node := range ast.Preorder(tree) {
			if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
				if name, isName := selector.X.(*ast.Ident); isName {
					used[name.Name] = true
				}
			}
		}
		end := bytes.Index(source, []byte("\n)\n")) + len("\n)\n")
		top := importLine.ReplaceAllFunc(source[:end], func(line []byte) []byte {
			if used[path.Base(string(importLine.FindSubmatch(line)[1]))] {
				return line
			}
			return nil
		})
		if files[name], err = format.Source(append(emptyImports.ReplaceAll(top, nil), source[end:]...)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
