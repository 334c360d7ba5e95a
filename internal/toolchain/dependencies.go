package toolchain

import (
	"slices"
	"strings"

	"forge/internal/syntax"
)

// UsedDependencies returns the Python and npm packages that are both declared and imported.
func (p *Project) UsedDependencies() (used []string) {
	for _, part := range p.parts {
		if part.install() != nil {
			continue
		}
		switch tools := part.tools.(type) {
		case *pythonPart:
			declared := tools.dependencies.Names()
			tools.eachOutsideImport(func(_ Source, imported syntax.Dependency) {
				if top, _, _ := strings.Cut(imported.Module, "."); slices.Contains(declared, NormalizePackage(top)) {
					used = append(used, NormalizePackage(top))
				}
			})
		case *nodePart:
			for _, source := range part.sources {
				for _, imported := range source.Imports {
					if name := packageOf.FindString(imported.Module); tools.declared[name] {
						used = append(used, name)
					}
				}
			}
		}
	}
	return used
}
