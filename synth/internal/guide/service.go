package guide

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// service is what the templates see of one.
type service struct {
	*blueprint.Blueprint
	Records []string
	// Path takes a POST of Body, the members of an object in the stack's language. Both may be empty.
	Path, Body string
}

func ofService(bp *blueprint.Blueprint, files render.Files) (Guide, error) {
	s, g := service{Blueprint: bp}, Guide{TestFile: testFiles[bp.Stack]}
	samples := "tests/samples.json"
	if bp.Stack == blueprint.Go {
		samples, g.TestFile = "internal/api/testdata/samples.json", "internal/api/"+g.TestFile
	}
	var rows map[string][]map[string]json.RawMessage
	_ = json.Unmarshal(files[samples], &rows) // a service with no entities has none
	routed := slices.DeleteFunc(slices.Clone(bp.Entities), func(e blueprint.Entity) bool { return len(e.Routes()) == 0 })
	for _, e := range routed[:min(len(routed), mostEntities)] {
		s.Records = append(s.Records, e.Path()+" {"+strings.Join(writable(&e), ", ")+"}")
		if s.Path == "" && len(rows[e.Plural]) > 0 {
			s.Path, s.Body = creation(&e, rows[e.Plural][0], bp.Stack)
		}
	}
	switch hasRecords := len(routed) > 0; {
	case bp.Stack == blueprint.Python && hasRecords:
		// A rule is most often about the entity that refers to most others.
		slices.SortStableFunc(routed, func(a, b blueprint.Entity) int { return cmp.Compare(len(b.Links()), len(a.Links())) })
		for _, e := range routed[:min(len(routed), 2)] {
			routes := holding(files, "app/routes", `prefix="`+e.Path()+`"`)
			g.Shown = append(g.Shown, routes, strings.Replace(routes, "/routes/", "/models/", 1))
		}
		g.Shown = append(g.Shown, "app/main.py")
	case bp.Stack == blueprint.Python:
		g.Shown = []string{"app/main.py", "app/routes/health.py"}
	case bp.Stack == blueprint.Node:
		g.Shown = []string{render.When(hasRecords, "src/router.ts"), "src/app.ts", render.When(hasRecords, "schema.sql"), "src/errors.ts"}
	default:
		g.Shown = []string{render.When(hasRecords, "internal/api/resources.go"), "internal/api/server.go", render.When(hasRecords, "internal/store/schema.sql"), "internal/api/answer.go"}
	}
	if files[samples] != nil {
		g.Adjustable = []string{samples}
	}
	return g.written("service", examples[bp.Stack], s)
}

// creation returns a request that makes the row in an empty database, or nothing if that takes more than plain values.
func creation(e *blueprint.Entity, row map[string]json.RawMessage, stack string) (path, body string) {
	if !e.Serves(blueprint.Create) || e.Documented != nil || len(e.Comparisons) > 0 {
		return "", ""
	}
	var members []string
	for _, f := range e.Fields {
		if !f.Required() {
			continue
		}
		value := string(row[f.Name])
		if f.Reference != nil || f.Type == blueprint.JSON || value == "" || strings.Contains(value, `\`) {
			return "", ""
		}
		if f.Type == blueprint.Boolean && stack == blueprint.Python {
			value = render.Capitalized(value)
		}
		members = append(members, render.JSON(f.Name)+": "+value)
	}
	return e.Path(), strings.Join(members, ", ")
}
