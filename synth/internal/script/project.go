// Package script renders a blueprint as a Python script: a source, steps and a sink.
//
// Templates define all that any script could need, and pyprune removes what this one does not use. The tests' expected
// values come from a second implementation of every step, in Go.
package script

import (
	"bytes"
	"embed"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/pyprune"
	"forge/synth/internal/render"
)

//go:embed all:templates
var templateFiles embed.FS

var templates = render.NewTemplates(templateFiles, "templates", template.FuncMap{
	"py": strconv.Quote, "strings": quoted, "grid": gridLiteral, "docstring": docstring,
})

// project is what the templates see.
type project struct {
	*blueprint.Script
	Title, Slug string
	Steps       []*step
	Edits       []string
	Sample      sample
	// options are those that the steps and edits ask the user for.
	options                      []option
	StepsTakeArgs, EditsTakeArgs bool
	files                        render.Files
}

// Render makes the script of a blueprint.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	if bp.Script == nil {
		return nil, errors.New("the blueprint has no script")
	}
	if err := bp.Script.Validate(); err != nil {
		return nil, err
	}
	p := &project{Script: bp.Script, files: render.Files{}}
	p.Title, p.Slug = render.Title(bp, "Script")
	p.writeSteps()
	p.writeEdits()
	p.Sample = p.newSample()
	// The script is pruned before the tests are written, so that they test what is left and keep nothing alive.
	for _, isApp := range []bool{true, false} {
		files, err := templates.RenderEach(func(name string) map[string]any {
			if strings.HasPrefix(name, "app/") != isApp {
				return nil
			}
			return map[string]any{name: p}
		})
		if err == nil {
			err = pyprune.Prune(files)
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(p.files, files)
	}
	return &render.Project{Files: p.files, Evidence: p.evidence}, nil
}

// Uses reports whether the script has a function of this name.
func (p *project) Uses(function string) bool {
	for name, text := range p.files {
		if strings.HasPrefix(name, "app/") && bytes.Contains(text, []byte("\ndef "+function+"(")) {
			return true
		}
	}
	return false
}

func (p *project) IsFolder() bool { return p.Source.Medium == blueprint.FromFolder }

func (p *project) ReadsJSON() bool {
	return p.Source.Medium == blueprint.AsJSON || p.Source.Medium == blueprint.AsJSONL
}

func (p *project) HasDestination() bool {
	return p.Sink.Medium == blueprint.ToCopy || p.Sink.Medium == blueprint.ToMove
}

// NeedsDestination is false if files are moved about within their folder.
func (p *project) NeedsDestination() bool {
	return p.Sink.Medium == blueprint.ToCopy || p.Sink.Folders == "" && !p.Sink.Flat || p.Sink.Path != ""
}

// SparesHidden reports whether files whose names begin with a dot are left alone.
func (p *project) SparesHidden() bool { return sparesHidden(p.Script) }

// sparesHidden is false for a script that picks such files by name, as ".DS_Store".
func sparesHidden(script *blueprint.Script) bool {
	isOpen := func(all []blueprint.Criterion) bool {
		return !slices.ContainsFunc(all, func(c blueprint.Criterion) bool {
			return c.Column.Text == "name" && c.Op == "matches" && !c.Not &&
				slices.ContainsFunc(c.Values, func(t blueprint.Term) bool { return strings.HasPrefix(t.Text, ".") })
		})
	}
	return script.Sink.Medium.Destroys() && !slices.ContainsFunc(script.Steps, func(s blueprint.ScriptStep) bool {
		return s.Kind == blueprint.StepKeep && !slices.ContainsFunc(s.Where, isOpen)
	})
}

func (p *project) HasQuarters() bool {
	return slices.ContainsFunc(p.Script.Steps, func(s blueprint.ScriptStep) bool { return s.Kind == blueprint.StepPeriod && s.Value.Text == "quarter" })
}

// Calculates reports whether a step takes cells for numbers.
func (p *project) Calculates() bool {
	return slices.ContainsFunc(p.Script.Steps, func(s blueprint.ScriptStep) bool {
		return len(s.Figures) > 0 || slices.ContainsFunc(slices.Concat(s.Where...), blueprint.Criterion.Orders) ||
			slices.Contains([]blueprint.StepKind{blueprint.StepDescribe, blueprint.StepSort, blueprint.StepRound}, s.Kind)
	})
}

// Transfers reports whether each file gets a new path.
func (p *project) Transfers() bool { return p.HasDestination() || p.Sink.Medium == blueprint.ToRename }

// Numbers reports whether a file's new name depends on its place.
func (p *project) Numbers() bool {
	return slices.ContainsFunc(p.Sink.Edits, func(edit blueprint.NameEdit) bool { return edit.Kind == "number" || edit.Kind == "sequence" })
}

func (p *project) Done() string {
	return map[blueprint.Medium]string{blueprint.ToCopy: "Copied", blueprint.ToMove: "Moved", blueprint.ToRename: "Renamed"}[p.Sink.Medium]
}

func (p *project) Reader() string {
	return "read_" + strings.Replace(string(p.Source.Medium), "tsv", "csv", 1)
}

func (p *project) Writer() string {
	return "as_" + strings.Replace(string(p.Sink.Medium), "tsv", "csv", 1)
}

// OutputSuffix ends the name of each result, if the inputs are treated apart.
func (p *project) OutputSuffix() string {
	return "." + strings.Replace(string(p.Sink.Medium), "table", "txt", 1)
}

func (p *project) FileKinds() map[string][]string {
	kinds := map[string][]string{}
	for kind, extensions := range blueprint.FileKinds {
		kinds[kind] = strings.Fields(extensions)
	}
	return kinds
}

func (p *project) Suffixes() string {
	return quoted(render.Present("."+string(p.Source.Medium), render.When(p.Source.Medium == blueprint.AsJSONL, ".ndjson")))
}

// Expected writes the result for the sample. With no rows, JSON names no columns.
func (p *project) Expected() string {
	if len(p.Sample.Output.rows) == 0 && strings.HasPrefix(p.Writer(), "as_json") {
		return "[]"
	}
	return gridLiteral(p.Sample.Output)
}

func (p *project) Now() string { return now.Format(time.DateTime) }

// quoted writes the items of a Python list. Every escape that Go writes means the same in Python.
func quoted(texts []string) string {
	return render.List(texts, strconv.Quote)
}

func gridLiteral(g grid) string {
	return "[\n" + render.Join(slices.Concat([][]string{g.columns}, g.rows), "", func(row []string) string { return "[" + quoted(row) + "],\n" }) + "]"
}

func docstring(text string) string { return `""` + strconv.Quote(text) + `""` }
