// Package python renders a blueprint as a FastAPI project.
//
// Templates import and define all that any project could need; prune then removes what this one does not use. The
// result is valid Python, which Ruff lays out afterwards.
package python

import (
	"embed"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/pyprune"
	"forge/synth/internal/render"
)

//go:embed all:templates
var templateFiles embed.FS

var templates = render.NewTemplates(templateFiles, "templates", templateFuncs)

// project is a rendered service, which knows the tests that it has.
type project struct {
	files   render.Files
	service *service
}

// Render makes the service of a valid blueprint.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	s := newService(bp)
	files, err := templates.RenderEach(s.instances)
	if err != nil {
		return nil, err
	}
	return &render.Project{Files: files, Evidence: project{files, s}.evidence}, pyprune.Prune(files)
}

// instances maps each file that a template makes to its data. A template called entity.py makes one for each entity.
func (s *service) instances(name string) map[string]any {
	folder, isPerEntity := strings.CutSuffix(name, "/entity.py")
	if !isPerEntity {
		return map[string]any{name: s}
	}
	files := map[string]any{}
	for _, e := range s.Entities {
		if folder == "tests" {
			files[e.testFile()] = e
		} else {
			files[folder+"/"+e.Module+".py"] = e
		}
	}
	return files
}
