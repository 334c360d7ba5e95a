package manifest

import (
	"embed"
	"maps"
	"slices"

	"forge/synth/internal/render"
)

//go:embed all:typescript
var typeScriptFiles embed.FS

var typeScriptTemplates = render.NewTemplates(typeScriptFiles, "typescript", nil)

// NodeProgram returns the manifests and settings of a TypeScript program for Node, whose code is in src and is built
// into dist, and whose jest tests are in tests. It adds the tools and their scripts to the package.
func NodeProgram(n NPM) (render.Files, error) {
	n.DevDependencies = slices.Concat(n.DevDependencies, []string{"@biomejs/biome", "@sucrase/jest-plugin", "@types/jest", "@types/node", "jest", "typescript"})
	scripts := map[string]string{"build": "tsc", "lint": "biome check", "test": "jest", "coverage": "jest --coverage"}
	maps.Copy(scripts, n.Scripts)
	n.Scripts = scripts
	files, err := n.Files()
	if err != nil {
		return nil, err
	}
	settings, err := typeScriptTemplates.Render(n)
	maps.Copy(files, settings)
	return files, err
}
