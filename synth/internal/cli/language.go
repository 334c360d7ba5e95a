package cli

import (
	"fmt"
	"go/format"
	"maps"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/manifest"
	"forge/synth/internal/render"
)

// language is all that differs between the stacks, besides their templates.
type language struct {
	Name, Needs            string
	Setup, Test, Install   string
	Declarations, TestData string
	Ignored                []string

	templates render.Templates
	run       func(*tool) string
	// finish adds the manifests to the rendered files.
	finish func(*tool, render.Files) error
	testID func(t *tool, suite, scenario string) string
	// pinned shows that the versions of dependencies are fixed.
	pinned       task.Evidence
	technologies map[string][]task.Evidence
}

var (
	starts = []task.Evidence{task.CheckPassed(task.Syntax), task.CheckPassed(task.Smoke)}
	builds = task.CheckPassed(task.Build)
)

var languages = map[string]*language{
	blueprint.Python: {
		Name: "Python", Needs: "Python 3.11 or later",
		Setup: "python3 -m venv .venv && .venv/bin/python -m pip install -r requirements-dev.txt",
		Test:  ".venv/bin/python -m pytest", Install: "pipx install .",
		Declarations: "app/entities.py", TestData: "tests",
		Ignored:   []string{".venv/", "__pycache__/", "*.egg-info/", "build/", ".coverage", ".mypy_cache/", ".pytest_cache/", ".ruff_cache/"},
		templates: templatesIn("python"),
		run:       func(*tool) string { return ".venv/bin/python -m app" },
		finish:    func(*tool, render.Files) error { return nil },
		testID: func(_ *tool, suite, scenario string) string {
			return "tests/test_scenarios.py::test_" + suite + "__" + scenario
		},
		pinned: task.TestPassed("tests/test_program.py::test_dependencies_are_pinned"),
		technologies: map[string][]task.Evidence{
			"python": starts, "python 3": starts,
			"pytest":   {task.DependencyUsed("pytest"), task.CheckPassed(task.Tests)},
			"argparse": {task.TestPassed("tests/test_program.py::test_argparse_faults_are_usage_errors")},
			"ruff":     {task.CheckPassed(task.Lint)},
			"mypy":     {builds},
		},
	},
	blueprint.Node: {
		Name: "TypeScript", Needs: "Node.js 20.19 or later",
		Setup: "npm ci --ignore-scripts && npm run build", Test: "npm test", Install: "npm link",
		Declarations: "src/entities.ts", TestData: "tests",
		Ignored:   []string{"node_modules/", "dist/", "coverage/"},
		templates: templatesIn("node"),
		run:       func(*tool) string { return "node dist/main.js" },
		finish:    finishNode,
		testID: func(_ *tool, suite, scenario string) string {
			return "tests/scenarios.test.ts::" + suite + " " + scenario
		},
		pinned: task.FileExists("package-lock.json"),
		technologies: map[string][]task.Evidence{
			"node":       starts,
			"typescript": {task.FileExists("tsconfig.json"), builds},
			"jest":       {task.FileExists("jest.config.json"), task.CheckPassed(task.Tests)},
			"commander":  {task.DependencyUsed("commander")},
		},
	},
	blueprint.Go: {
		Name: "Go", Needs: "Go 1.26 or later",
		Setup: "go mod download", Test: "go test ./...", Install: "go install",
		Declarations: "internal/schema/entities.go", TestData: "internal/cli/testdata",
		templates: templatesIn("go"),
		// Unlike `go run`, `go tool` passes the exit code on, and adds nothing to stderr.
		run:    func(t *tool) string { return "go tool " + t.Module() },
		finish: finishGo,
		testID: func(t *tool, suite, scenario string) string {
			return t.Module() + "/internal/cli.TestScenarios/" + suite + "/" + scenario
		},
		pinned:       task.FileExists("go.mod"),
		technologies: map[string][]task.Evidence{"go": starts},
	},
}

func finishNode(t *tool, files render.Files) error {
	manifests, err := manifest.NodeProgram(manifest.NPM{
		Name: t.Slug, Description: t.Title, Bin: map[string]string{t.Slug: "dist/main.js"},
		Dependencies: render.Present("commander", "csv-parse", "csv-stringify", render.When(t.SQLite(), "libsql")),
	})
	maps.Copy(files, manifests)
	return err
}

// Module is the path of the tool's Go module.
func (t *tool) Module() string { return manifest.GoModule{Slug: t.Slug}.Path() }

func finishGo(t *tool, files render.Files) (err error) {
	for name, source := range files {
		if strings.HasSuffix(name, ".go") {
			if files[name], err = format.Source(source); err != nil {
				return fmt.Errorf("formatting %s: %w", name, err)
			}
		}
	}
	maps.Copy(files, manifest.GoModule{Slug: t.Slug, SQLite: t.SQLite()}.Files())
	files["go.mod"] = fmt.Appendf(files["go.mod"], "\ntool %s\n", t.Module())
	return nil
}
