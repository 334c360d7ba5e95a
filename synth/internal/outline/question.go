// Package outline is the form of a blueprint that a model fills in: the question, its schema, and what an answer adds.
package outline

import (
	"bytes"
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"text/template"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

//go:embed templates
var templateFiles embed.FS

var kinds = map[string]string{
	blueprint.KindService: "an HTTP API",
	blueprint.KindWebApp:  "browser forms and tables over stored records",
	blueprint.KindCLI:     "commands that add, list, change and delete stored records",
	blueprint.KindLibrary: "functions or classes for other code to import",
	blueprint.KindProgram: "a command-line program, a calculator or a terminal game",
	blueprint.KindPage:    "one browser page or browser game",
}

var templates = render.NewTemplates(templateFiles, "templates", template.FuncMap{"about": func(kind string) string { return kinds[kind] }})

// Question is what is left for a model to choose.
type Question struct {
	Goal         string
	Requirements []string
	// Kinds are those that it may choose from.
	Kinds []string
	// Base, if set, is what an outline of the same kind adds to.
	Base        *blueprint.Blueprint
	AllowsLogin bool
	// Clauses are those that entities and fields could meet.
	Clauses []Clause
}

// Clause is an entry of the ledger. Numbers count from 1.
type Clause struct {
	Number int
	Text   string
}

// RecordKinds returns those of the kinds that have entities.
func (q Question) RecordKinds() []string {
	return slices.DeleteFunc(slices.Clone(q.Kinds), blueprint.IsBare)
}

// HasRecords reports whether some kind has entities.
func (q Question) HasRecords() bool { return len(q.RecordKinds()) > 0 }

// NeedsEntities reports whether every kind has.
func (q Question) NeedsEntities() bool {
	return len(q.Kinds) > 0 && len(q.RecordKinds()) == len(q.Kinds)
}

// Known names the entities of the base, with their fields.
func (q Question) Known() (known []string) {
	if q.Base == nil {
		return nil
	}
	for _, e := range q.Base.Entities {
		var names []string
		for _, f := range e.Fields {
			names = append(names, f.Name)
		}
		known = append(known, e.Name+"("+strings.Join(names, ", ")+")")
	}
	return known
}

// Ask returns the prompt, and the JSON Schema of an answer. Its properties are in the order in which to decide them.
func (q Question) Ask() (prompt string, schema json.RawMessage) {
	files, _ := templates.Render(q) // they only print text
	var compact bytes.Buffer
	_ = json.Compact(&compact, files["schema.json"]) // the only text in it is written as JSON
	return string(bytes.TrimSpace(files["prompt.txt"])), compact.Bytes()
}
