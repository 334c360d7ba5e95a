// Package guide tells a model how a project is laid out, and how its tests are written.
package guide

import (
	"bytes"
	"embed"
	"maps"
	"path"
	"slices"
	"strings"

	"forge/synth/internal/bare"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// Guide is synth.Guide.
type Guide struct {
	TestFile, Notes, Example, Source string
	Shown, Adjustable                []string
}

//go:embed templates
var templateFiles embed.FS

// written fills in the notes of a folder of templates, and the example with this name.
func (g Guide) written(folder, example string, data any) (Guide, error) {
	files, err := render.NewTemplates(templateFiles, "templates/"+folder, nil).RenderEach(func(name string) map[string]any {
		if name != example && name != "notes.txt" {
			return nil
		}
		return map[string]any{name: data}
	})
	g.Notes, g.Example = string(bytes.TrimSpace(files["notes.txt"])), string(files[example])
	return g, err
}

var (
	testFiles = map[string]string{
		blueprint.Python: "tests/test_clause_%d.py", blueprint.Node: "tests/clause-%d.test.ts", bare.TypeScript: "tests/clause-%d.test.ts",
		bare.JavaScript: "tests/clause-%d.test.js", blueprint.Go: "clause_%d_test.go",
	}
	examples = map[string]string{
		blueprint.Python: "example.py", blueprint.Node: "example.ts", bare.TypeScript: "example.ts", bare.JavaScript: "example.js", blueprint.Go: "example.go",
	}
)

// Of returns the guide to a rendered blueprint.
func Of(bp *blueprint.Blueprint, files render.Files) (g Guide, err error) {
	switch bp.Kind {
	case blueprint.KindService, blueprint.KindWebApp:
		g, err = ofService(bp, files)
	case blueprint.KindCLI:
		g, err = ofCLI(bp, files)
	case blueprint.KindScript:
		g = Guide{TestFile: testFiles[blueprint.Python], Shown: []string{"app/pipeline.py", "app/cli.py", "app/table.py", "tests/test_script.py"}}
		g, err = g.written("script", "example.py", nil)
	case blueprint.KindSite:
		g = Guide{TestFile: "tests/clause-%d.test.mjs", Shown: []string{"index.html", "css/tokens.css"}}
		g, err = g.written("site", "example.mjs", nil)
	default:
		l := bare.LayoutOf(bp)
		g = Guide{TestFile: testFiles[l.Language], Shown: []string{l.Source}}
		if bp.Stack == blueprint.Go {
			g.TestFile = path.Join(path.Dir(l.Source), g.TestFile)
		}
		g, err = g.written("bare", examples[l.Language], l)
	}
	if g.Shown = slices.DeleteFunc(g.Shown, func(name string) bool { return files[name] == nil }); len(g.Shown) > 0 {
		g.Source = g.Shown[0]
	}
	return g, err
}

func ofCLI(bp *blueprint.Blueprint, files render.Files) (Guide, error) {
	g := Guide{TestFile: testFiles[bp.Stack], Shown: map[string][]string{
		blueprint.Python: {"app/records.py", "app/entities.py", "app/commands.py", "app/actions.py"},
		blueprint.Node:   {"src/records.ts", "src/entities.ts", "src/commands.ts", "src/actions.ts"},
		blueprint.Go:     {"internal/records/rules.go", "internal/schema/entities.go", "internal/cli/commands.go", "internal/cli/actions.go"},
	}[bp.Stack]}
	if bp.Stack == blueprint.Go {
		g.TestFile = "internal/cli/" + g.TestFile
	}
	data := struct {
		Stack, Module string
		IsGrouped     bool
		Records       []string
		// Arguments make a command that prints Printed.
		Arguments, Printed string
	}{Stack: bp.Stack, Module: goModule(files), IsGrouped: len(bp.Entities) > 1, Arguments: `"--help"`, Printed: "Usage"}
	for _, e := range slices.Backward(bp.Entities) {
		word := strings.ReplaceAll(e.Plural, "_", "-")
		data.Records = slices.Insert(data.Records, 0, word+": "+strings.Join(writable(&e), ", "))
		if e.Serves(blueprint.List) {
			data.Arguments, data.Printed = render.When(data.IsGrouped, `"`+word+`", `)+`"list", "--json"`, "[]"
		}
	}
	data.Records = data.Records[:min(len(data.Records), mostEntities)]
	return g.written("cli", examples[bp.Stack], data)
}

// mostEntities is how many the notes describe.
const mostEntities = 6

// writable names the fields that a caller can send, with "?" after those that may be left out.
func writable(e *blueprint.Entity) (names []string) {
	for _, f := range e.Fields {
		if f.Auto == "" {
			names = append(names, f.Name+render.When(!f.Required(), "?"))
		}
	}
	return names
}

func goModule(files render.Files) string {
	first, _, _ := strings.Cut(string(files["go.mod"]), "\n")
	return strings.TrimPrefix(first, "module ")
}

// holding returns the first file in a folder that has the text, or "".
func holding(files render.Files, folder, text string) string {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Dir(name) == folder && bytes.Contains(files[name], []byte(text)) {
			return name
		}
	}
	return ""
}
