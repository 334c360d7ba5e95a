// Package webapp puts React pages over a service of any stack.
package webapp

import (
	"embed"
	"fmt"
	"maps"
	"slices"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/manifest"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
)

//go:embed all:templates
var templateFiles embed.FS

var templates = render.NewTemplates(templateFiles, "templates", nil)

// app is the blueprint as the templates see it.
type app struct {
	*rest.Service
	// pages are the tables that have a list, and so a page.
	pages []*sample.Table
}

// Over returns a renderer that adds the pages, in web/, to what a service's renderer makes.
func Over(service func(*blueprint.Blueprint) (*render.Project, error)) func(*blueprint.Blueprint) (*render.Project, error) {
	return func(bp *blueprint.Blueprint) (*render.Project, error) {
		project, err := service(bp)
		if err != nil {
			return nil, err
		}
		a := &app{Service: rest.New(bp)}
		a.pages = slices.DeleteFunc(slices.Clone(a.Tables), func(t *sample.Table) bool { return !t.Serves(blueprint.List) })
		files, err := templates.Render(a)
		if err != nil {
			return nil, err
		}
		manifests, err := manifest.NPM{
			Name: a.Slug + "-web", IsModule: true, Dependencies: []string{"react", "react-dom"},
			Scripts: map[string]string{"dev": "vite", "build": "tsc && vite build", "lint": "biome check", "test": "vitest run", "coverage": "vitest run --coverage"},
			DevDependencies: []string{
				"@biomejs/biome", "@testing-library/dom", "@testing-library/react", "@types/react", "@types/react-dom", "@vitejs/plugin-react",
				"@vitest/coverage-v8", "happy-dom", "typescript", "vite", "vitest",
			},
		}.Files()
		for name, data := range manifests {
			files["web/"+name] = data
		}
		maps.Copy(project.Files, files)
		project.Files["forge.toml"] = append(project.Files["forge.toml"], a.journey()...)
		return &render.Project{Files: project.Files, Evidence: a.evidence(project)}, err
	}
}

func pageTests(names ...string) (evidence []task.Evidence) {
	for _, name := range names {
		evidence = append(evidence, task.TestPassed("web/tests/pages.test.tsx::"+name))
	}
	return evidence
}

var technologies = map[string][]task.Evidence{
	"react":      {task.DependencyUsed("react"), task.CheckPassed(task.Browser)},
	"typescript": {task.FileExists("web/tsconfig.json"), task.CheckPassed(task.Build)},
	"vite":       {task.FileExists("web/vite.config.ts"), task.CheckPassed(task.Build)},
	"vitest":     {task.DependencyUsed("vitest"), task.CheckPassed(task.Tests)},
}

// evidence adds what the pages show to what the service does.
func (a *app) evidence(service *render.Project) func(blueprint.Need) ([]task.Evidence, error) {
	made, querying := task.JourneyMade(journeyName), pageTests("a list is searched, filtered, sorted and paged")
	further := map[blueprint.NeedKind][]task.Evidence{
		blueprint.NeedLogin: append(pageTests("a person logs in and out"), made), blueprint.NeedValidation: pageTests("a form marks the fields at fault"),
		blueprint.NeedSearch: querying, blueprint.NeedFilter: querying, blueprint.NeedSort: querying, blueprint.NeedPagination: querying,
	}
	return func(need blueprint.Need) ([]task.Evidence, error) {
		t := a.Table(need.Entity)
		switch {
		case need.Kind == blueprint.NeedPages:
			return append(pageTests("every resource has an empty state", "a list loads and shows its values", "a failed list can be tried again",
				"a record is made, with a reference picked by name", "an edit sends what has changed", "a deletion is confirmed, and may be refused"),
				made, task.CheckPassed(task.Browser)), nil
		case need.Kind == blueprint.NeedTechnology && technologies[need.Name] != nil:
			return technologies[need.Name], nil
		case need.Kind == blueprint.NeedOpenReads:
			return nil, fmt.Errorf("the service lets anyone read %s, but the pages ask everyone to log in", t.Plural)
		}
		evidence, err := service.Evidence(need)
		return slices.Concat(evidence, further[need.Kind]), err
	}
}
