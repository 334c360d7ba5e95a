package toolchain

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/internal/task"
	"forge/workspaces"
)

// UntidyModule is the rule against a go.mod that requires a module directly, though no file imports it.
const UntidyModule = "untidy-module"

// unusedRequirements finds the direct requirements that `go mod tidy` would drop, or mark as indirect.
func (p *goPart) unusedRequirements() (findings []task.Finding) {
	manifest, err := readGoMod(p.folder())
	// A new project's are pinned before its code is written, and a setup command may generate the code that needs them.
	if err != nil || p.project.IsNew || p.project.setupSteps() != "" {
		return nil
	}
	imports := goImports(p.folder(), manifest)
	for _, required := range manifest.Require {
		provides := func(name string) bool { return strings.HasPrefix(name+"/", required.Mod.Path+"/") }
		if !required.Indirect && !slices.ContainsFunc(imports, provides) {
			findings = append(findings, task.Fault(UntidyModule, "go.mod", required.Syntax.Start.Line, "no file imports "+required.Mod.Path+"; `go mod tidy` puts that right"))
		}
	}
	return findings
}

// goImports returns the packages that `go mod tidy` starts from: a module's tools, and its imports under any build tags.
func goImports(module workspaces.Folder, manifest *modfile.File) []string {
	imports := map[string]bool{}
	for _, tool := range manifest.Tool {
		imports[tool.Path] = true
	}
	tree, _ := module.Select(func(name string, isFolder bool) bool { // what cannot be read imports nothing
		base := path.Base(name)
		return base[0] == '_' || base[0] == '.' || isFolder && (base == "testdata" || base == "vendor" || module.Has(name+"/go.mod"))
	})
	for _, file := range tree.Files {
		if path.Ext(file.Path) == ".go" {
			for _, imported := range importsOfGoFile(module, file.Path) {
				imports[imported] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(imports))
}

func importsOfGoFile(folder workspaces.Folder, name string) (imports []string) {
	source, _ := folder.Text(name) // the battery reports what cannot be read or parsed
	file, _ := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	for _, spec := range file.Imports {
		_, imported, _ := importOf(spec)
		imports = append(imports, imported)
	}
	return imports
}
