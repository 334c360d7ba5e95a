// Package bare renders a project with no code of its own: a library, a program or a page, with its tools set up.
//
// A program's launcher and a page's script call a function that is not there yet, so neither passes the battery until
// that is written.
package bare

import (
	"embed"
	"errors"
	"fmt"
	"html"
	"maps"
	"path"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/manifest"
	"forge/synth/internal/render"
)

//go:embed all:templates
var templateFiles embed.FS

// Tools is what differs between the languages, besides their templates.
type Tools struct {
	Name, Needs, Setup, Test string
	Ignored                  []string
}

var tools = map[string]Tools{
	blueprint.Python: {
		Name: "Python", Needs: "Python 3.11 or later",
		Setup: "python3 -m venv .venv && .venv/bin/python -m pip install -r requirements-dev.txt", Test: ".venv/bin/python -m pytest",
		Ignored: []string{".venv/", "__pycache__/", "*.egg-info/", "build/", ".mypy_cache/", ".pytest_cache/", ".ruff_cache/"},
	},
	TypeScript: {
		Name: "TypeScript", Needs: "Node.js 20.19 or later", Setup: "npm ci --ignore-scripts && npm run build", Test: "npm test",
		Ignored: []string{"node_modules/", "dist/", "coverage/"},
	},
	JavaScript: {
		Name: "JavaScript", Needs: "Node.js 20.19 or later", Setup: "npm ci --ignore-scripts", Test: "npm test", Ignored: []string{"node_modules/"},
	},
	blueprint.Go: {Name: "Go", Needs: "Go 1.26 or later", Setup: "go mod download", Test: "go test ./...", Ignored: []string{"*.test", "*.out"}},
}

// Tools returns those of the project's language.
func (l *Layout) Tools() Tools { return tools[l.Language] }

// Heading is the title as HTML. Braces are escaped too, so that no template engine takes the page for its own.
func (l *Layout) Heading() string {
	return strings.ReplaceAll(html.EscapeString(l.Title), "{", "&#123;")
}

// Render makes the project of a library, a program or a page.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	if bp.Bare == nil {
		return nil, errors.New("the blueprint is not of a bare project")
	}
	l := LayoutOf(bp)
	files, err := l.manifests()
	if err != nil {
		return nil, err
	}
	for _, folder := range []string{"shared", l.Language} {
		made, err := render.NewTemplates(templateFiles, "templates/"+folder, nil).RenderEach(l.instances)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, made)
	}
	return &render.Project{Files: files, Evidence: l.evidence}, nil
}

// instances names the file that a template makes. One called "source" makes the module, and "launcher" what calls it.
func (l *Layout) instances(name string) map[string]any {
	switch strings.TrimSuffix(path.Base(name), path.Ext(name)) {
	case "source":
		name = l.Source
	case "launcher":
		if !l.HasLauncher() && !l.IsPage() {
			return nil
		}
		name = either(l.Language == TypeScript, "src/main.ts", l.Entry)
	}
	return map[string]any{name: l}
}

func (l *Layout) manifests() (render.Files, error) {
	npm := manifest.NPM{Name: l.Slug, Description: l.Title}
	if l.IsProgram() {
		npm.Bin = map[string]string{l.Slug: l.Entry}
	} else if !l.IsPage() {
		npm.Main = l.Entry
	}
	switch l.Language {
	case TypeScript:
		if l.IsProgram() { // its tests start what was built
			npm.Scripts = map[string]string{"test": "tsc --noCheck && jest"}
		}
		return manifest.NodeProgram(npm)
	case JavaScript:
		npm.IsModule, npm.Scripts = true, map[string]string{"test": "node --test"}
		return npm.Files()
	case blueprint.Go:
		files := manifest.GoModule{Slug: l.Slug}.Files()
		if l.IsProgram() {
			files["go.mod"] = fmt.Appendf(files["go.mod"], "\ntool %s\n", l.GoModule)
		}
		return files, nil
	}
	return render.Files{}, nil
}
