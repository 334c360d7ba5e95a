// Package node renders a blueprint as an Express service in TypeScript.
//
// Templates import all that any project could need; the formatter then drops what this one does not use.
package node

import (
	"embed"
	"errors"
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
	Suite *suite.Suite
	// Routed are the entities that have a route.
	Entities, Routed []*entity
	Account          *entity
}

// Render makes the service of a valid blueprint.
func Render(bp *blueprint.Blueprint) (*render.Project, error) {
	s := &service{Service: rest.New(bp)}
	s.Suite = suite.New(s.Service)
	constants, modules := render.Scope{}, render.Scope{}
	for _, t := range s.Tables {
		e := &entity{s.Declare(t), constants.Take(render.Camel(t.Plural), reserved, "Resource"), modules.Take(kebab(t.Plural), "index", "-rows")}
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
	manifests, manifestErr := manifest.NodeProgram(manifest.NPM{
		Name: s.Slug, Description: s.Title, Scripts: map[string]string{"start": "node dist/main.js"},
		Dependencies:    render.Present("cors", "express", "libsql", render.When(len(s.Tables) > 0, "zod"), render.When(s.Login != nil, "jose")),
		DevDependencies: []string{"@types/cors", "@types/express"},
	})
	around, err := s.Surroundings(rest.Stack{
		About: "A REST service built with Express and TypeScript, which keeps its data in SQLite. It needs Node.js 20.19 or later.",
		Setup: "npm ci --ignore-scripts && npm run build", Test: "npm test", Run: "npm start", Schema: "`schema.sql`",
		Ignored: []string{"node_modules/", "dist/", "coverage/"},
		Layout: [][2]string{
			{"schema.sql", "The tables"},
			{render.When(len(s.Objects) > 0, "objects.sql"), "Views, triggers and indexes, installed after the tables"},
			{"openapi.json", "The description of the routes"},
			{render.When(len(s.Tables) > 0, "src/resources/"), "The fields and routes of each resource. To add one, change it here and in the files above"},
			{render.When(len(s.Routed) > 0, "src/router.ts"), "The handlers that all resources share"},
			{"src/app.ts", "The application"},
			{"tests/", "The tests, which run on a temporary database"},
		},
	})
	maps.Copy(files, manifests)
	maps.Copy(files, around)
	s.AddDescriptions(files, "", "")
	if len(s.Tables) > 0 {
		files["tests/samples.json"] = s.Suite.Samples()
	}
	return &render.Project{Files: files, Evidence: s.Suite.Evidence(proof)}, errors.Join(manifestErr, err)
}

func (s *service) instances(name string) map[string]any {
	files := map[string]any{}
	switch name {
	case "src/resources/entity.ts":
		for _, e := range s.Entities {
			files["src/resources/"+e.Module+".ts"] = e
		}
	case "tests/suite.ts":
		for _, f := range s.Suite.Files {
			files[testFile(f)] = struct{ *suite.File }{f}
		}
	default:
		files[name] = s
	}
	return files
}

func kebab(name string) string { return strings.ReplaceAll(name, "_", "-") }

func testFile(f *suite.File) string { return "tests/" + kebab(f.Name) + ".test.ts" }

var proof = suite.Proof{
	Stack:  "Node",
	TestID: func(f *suite.File, t suite.Test) string { return testFile(f) + "::" + t.Title() },
	Needs:  map[blueprint.NeedKind][]task.Evidence{blueprint.NeedPinned: {task.FileExists("package-lock.json"), task.CheckPassed(task.Build)}},
	Technologies: map[string][]task.Evidence{
		"node":       {task.FileExists("package.json"), task.CheckPassed(task.Smoke)},
		"typescript": {task.FileExists("tsconfig.json"), task.CheckPassed(task.Build)},
		"express":    {task.DependencyUsed("express"), task.RouteAnswered("GET", "/health")},
		"zod":        {task.DependencyUsed("zod")},
		"libsql":     {task.DependencyUsed("libsql")},
		"jest":       {task.FileExists("jest.config.json"), task.CheckPassed(task.Tests)},
		"biome":      {task.FileExists("biome.json"), task.CheckPassed(task.Lint)},
	},
}
