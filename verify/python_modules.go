package verify

import (
	"maps"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
)

// modules is the set of a project's own Python modules and packages, as paths with no extension.
type modules map[string]bool

func (p *project) modules() modules {
	own := modules{}
	for _, file := range p.named(".py") {
		for name := strings.TrimSuffix(file, path.Ext(file)); name != "."; name = path.Dir(name) {
			own[name] = true
		}
	}
	return own
}

// locate returns the path that an import in the given file asks for, and whether that lies in the project at all.
func (m modules) locate(from string, imported syntax.Import) (target string, local bool) {
	name := strings.TrimLeft(imported.Module, ".")
	target = strings.ReplaceAll(name, ".", "/")
	if dots := len(imported.Module) - len(name); dots > 0 {
		return path.Join(path.Dir(from), strings.Repeat("../", dots-1), target), true
	}
	top, _, _ := strings.Cut(name, ".")
	return target, m[top]
}

// outsideImports returns the modules, sorted, that the files take from the standard library or from dependencies.
func (m modules) outsideImports(files []pythonFile) []string {
	names := map[string]bool{}
	for _, file := range files {
		for _, imported := range file.Imports {
			if _, local := m.locate(file.path, imported); !local {
				names[imported.Module] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// sourceRoots returns the top-level Python files and folders that are not tests.
func (p *project) sourceRoots() []string {
	var roots []string
	for _, file := range p.named(".py") {
		if top, _, _ := strings.Cut(file, "/"); !isTest(top) {
			roots = append(roots, top)
		}
	}
	return slices.Compact(roots)
}

func isTest(name string) bool {
	return slices.Contains([]string{"test", "tests", "conftest.py"}, name) ||
		strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py")
}
