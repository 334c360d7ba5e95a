// Package python renders a blueprint as a FastAPI project.
//
// Templates import and define all that any project could need; prune then removes what this one does not use. The
// result is valid Python, which Ruff lays out afterwards.
package python

import (
	"embed"
	"maps"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/pyprune"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/suite"
)

//go:embed all:templates
var templateFiles embed.FS

var templates = render.NewTemplates(templateFiles, "templates", templateFuncs)

// Render makes the service of a valid blueprint.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	s := newService(bp)
	files, err := templates.RenderEach(s.instances)
	if err != nil {
		return nil, err
	}
	around, err := s.Surroundings(rest.Stack{
		About: "A REST service built with FastAPI, Pydantic and SQLAlchemy, which keeps its data in SQLite. It needs Python 3.11 or later.",
		Setup: "python3 -m venv .venv && .venv/bin/python -m pip install -r requirements-dev.txt",
		Test:  ".venv/bin/python -m pytest", Run: ".venv/bin/python -m app", Schema: "a model",
		Ignored: []string{".venv/", "__pycache__/", ".coverage", ".mypy_cache/", ".pytest_cache/", ".ruff_cache/"},
		Layout: [][2]string{
			{"app/main.py", "The application and its start-up"},
			{"app/db.py", "Connections and transactions"},
			{"app/routes/", "The HTTP handlers"},
			{render.When(len(s.Entities) > 0, "app/schemas/"), "What requests and responses hold"},
			{render.When(len(s.Entities) > 0, "app/models/"), "The tables"},
			{render.When(len(s.Objects) > 0, "app/schema_objects.py"), "Views, triggers and indexes, installed after the tables"},
			{"tests/", "The tests, which run on a temporary database"},
		},
	})
	if err != nil {
		return nil, err
	}
	if maps.Copy(files, around); len(s.Entities) > 0 {
		files["tests/samples.json"] = s.Suite.Samples()
	}
	return &render.Project{Files: files, Evidence: s.Suite.Evidence(proof)}, pyprune.Prune(files)
}

// instances maps each file that a template makes to its data. A template called entity.py makes one for each entity.
func (s *service) instances(name string) map[string]any {
	files := map[string]any{}
	if folder, isPerEntity := strings.CutSuffix(name, "/entity.py"); isPerEntity {
		for _, e := range s.Entities {
			files[folder+"/"+e.Module+".py"] = e
		}
	} else if name == "tests/suite.py" {
		for _, f := range s.Suite.Files {
			files[testFile(f)] = struct{ *suite.File }{f}
		}
	} else {
		files[name] = s
	}
	return files
}
