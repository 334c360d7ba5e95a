// Package cli renders a blueprint as a command-line tool over records, in Python, TypeScript or Go.
//
// Each language has the same generic core, and one file of declarations. The tests are scenarios: command lines and
// their results as data, which a small runner in each language plays.
package cli

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

//go:embed all:templates
var templateFiles embed.FS

func templatesIn(folder string) render.Templates {
	return render.NewTemplates(templateFiles, "templates/"+folder, templateFuncs)
}

var sharedTemplates = templatesIn("shared")

// Render makes the tool of a valid blueprint, in the language of its stack.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	if err := check(bp); err != nil {
		return nil, err
	}
	t := newTool(bp)
	files, err := t.Language.templates.RenderEach(t.instances)
	if err != nil {
		return nil, err
	}
	shared, err := sharedTemplates.RenderEach(t.instances)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, shared)
	for _, e := range t.Entities {
		files[t.Language.TestData+"/scenarios/"+e.Plural+".json"] = e.Suite.encode()
	}
	return &render.Project{Files: files, Evidence: t.evidence}, t.Language.finish(t, files)
}

// instances names the file that a template makes. Of store.json.x and store.sqlite.x, one makes store.x.
func (t *tool) instances(name string) map[string]any {
	name = strings.Replace(name, "store."+string(t.storage)+".", "store.", 1)
	switch {
	case strings.Contains(name, "store.json.") || strings.Contains(name, "store.sqlite."):
		return nil
	case name == "values.json":
		name = t.Language.TestData + "/" + name
	}
	return map[string]any{name: t}
}

// check returns the first thing in the blueprint that a tool cannot be made of.
func check(bp *blueprint.Blueprint) error {
	switch {
	case languages[bp.Stack] == nil:
		return fmt.Errorf("a CLI cannot be written in %q", bp.Stack)
	case bp.CLI == nil || len(bp.Entities) == 0:
		return errors.New("a CLI needs its settings and at least one entity")
	case bp.CLI.File != "" && (!filepath.IsLocal(bp.CLI.File) || bp.CLI.File[0] == '~' || strings.ContainsAny(bp.CLI.File, "\r\n")):
		return fmt.Errorf("the data file %q is not inside the working folder", bp.CLI.File)
	}
	for _, e := range bp.Entities {
		if id := e.Field("id"); id == nil || id.Auto != blueprint.AutoID {
			return fmt.Errorf("%s have no automatic id", e.Plural)
		}
		for _, f := range e.Fields {
			if f.Is(blueprint.JSON, blueprint.Binary) || f.Auto == blueprint.AutoComputed || f.Reference != nil && f.Reference.Field != "id" {
				return fmt.Errorf("a CLI cannot keep %s.%s: it is JSON, binary or computed, or refers to something other than an id", e.Name, f.Name)
			}
		}
	}
	for _, move := range bp.CLI.Transitions {
		e := bp.Entity(move.Entity)
		if e == nil || e.Field(move.Field) == nil || !slices.Contains(choicesOf(e.Field(move.Field)), move.Value) {
			return fmt.Errorf("%s cannot set %s.%s to %v", move.Command, move.Entity, move.Field, move.Value)
		}
	}
	return nil
}
