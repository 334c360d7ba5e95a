// Package golang renders a blueprint as a net/http service.
//
// Templates import all that any project could need; the formatter then drops what this one does not use.
package golang

import (
	"embed"
	"maps"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/manifest"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/suite"
)

//go:embed all:templates
var templateFiles embed.FS

var templates = render.NewTemplates(templateFiles, "templates", templateFuncs)

// service is the blueprint as the templates see it.
type service struct {
	*rest.Service
	Suite  *suite.Suite
	Module string
	// Routed are the entities that have a route.
	Entities, Routed []*entity
	Account          *entity
}

// Render makes the service of a valid blueprint.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	s := &service{Service: rest.New(bp)}
	module := manifest.GoModule{Slug: s.Slug, SQLite: true, Login: s.Login != nil, Ignore: render.When(s.HasPages(), "web")}
	s.Suite, s.Module = suite.New(s.Service), module.Path()
	variables := render.Scope{}
	for _, t := range s.Tables {
		e := &entity{s.Declare(t), s.Module, variables.Take(render.Pascal(t.Plural), "", "")}
		if s.Entities = append(s.Entities, e); s.IsAccount(t.Entity) {
			s.Account = e
		} else if len(t.Routes()) > 0 {
			s.Routed = append(s.Routed, e)
		}
	}
	files, err := templates.RenderEach(s.instances)
	if err != nil {
		return nil, err
	}
	around, err := s.Surroundings(rest.Stack{
		About: "A REST service built with Go's net/http, which keeps its data in SQLite. It needs Go 1.26 or later, and no C compiler.",
		Setup: "go mod download", Test: "go test ./...", Run: "go run .", Schema: "`schema.sql`", Ignored: []string{"/" + s.Slug},
		Layout: [][2]string{
			{"internal/api/", "The handlers, their tests and `openapi.json`"},
			{"internal/store/", "`schema.sql` and the queries"},
			{render.When(len(s.Tables) > 0, "internal/model/"), "The fields and routes of each resource. To add one, change it here and in the two files above"},
			{render.When(len(s.Tables) > 0, "internal/resource/"), "Field types, and the reading of requests"},
			{render.When(s.Login != nil, "internal/auth/"), "Passwords and tokens"},
		},
	})
	if err != nil {
		return nil, err
	}
	maps.Copy(files, module.Files())
	maps.Copy(files, around)
	s.AddDescriptions(files, "internal/store/", "internal/api/")
	if len(s.Tables) > 0 {
		files["internal/api/testdata/samples.json"] = s.Suite.Samples()
	}
	return &render.Project{Files: files, Evidence: s.Suite.Evidence(s.proof())}, render.FormatGo(files)
}

func (s *service) instances(name string) map[string]any {
	files, stems := map[string]any{}, render.Scope{}
	// After an underscore, a word such as "windows" or "test" would limit when a file is built.
	stem := func(name, reserved string) string {
		return stems.Take(strings.ReplaceAll(name, "_", ""), reserved, "rows")
	}
	switch name {
	case "internal/model/entity.go":
		for _, e := range s.Entities {
			files["internal/model/"+stem(e.Plural, "doc")+".go"] = e
		}
	case "internal/api/suite.go":
		for _, f := range s.Suite.Files {
			files["internal/api/"+stem(f.Name, "assertions start")+"_test.go"] = struct{ *suite.File }{f}
		}
	default:
		files[name] = s
	}
	return files
}

func testName(f *suite.File, t suite.Test) string {
	return "Test" + render.Pascal(f.Name) + "_" + render.Pascal(t.Name)
}

func (s *service) proof() suite.Proof {
	runs := []task.Evidence{task.FileExists("go.mod"), task.CheckPassed(task.Build), task.RouteAnswered("GET", "/health")}
	return suite.Proof{
		Stack:        "Go",
		TestID:       func(f *suite.File, t suite.Test) string { return s.Module + "/internal/api." + testName(f, t) },
		Needs:        map[blueprint.NeedKind][]task.Evidence{blueprint.NeedPinned: {task.FileExists("go.sum"), task.CheckPassed(task.Build)}},
		Technologies: map[string][]task.Evidence{"go": runs, "net/http": runs},
	}
}
