package bare

import (
	"fmt"
	"path"
	"strings"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

var (
	builds, lints = task.CheckPassed(task.Build), task.CheckPassed(task.Lint)
	passes        = task.CheckPassed(task.Tests)
	starts        = task.CheckPassed(task.Smoke)
)

var technologies = map[string]map[string][]task.Evidence{
	blueprint.Python: {"python": {builds, starts}, "pytest": {task.FileExists("requirements-dev.txt"), passes}, "mypy": {builds}, "ruff": {lints}},
	TypeScript:       {"node": {starts}, "typescript": {task.FileExists("tsconfig.json"), builds}, "jest": {task.FileExists("jest.config.json"), passes}},
	JavaScript:       {"node": {passes}, "javascript": {task.CheckPassed(task.Syntax), starts}},
	blueprint.Go:     {"go": {builds, starts}},
}

// evidence names what the battery must observe for the need to hold, or says why the project cannot show it.
func (l *Layout) evidence(need blueprint.Need) ([]task.Evidence, error) {
	var found []task.Evidence
	when := func(holds bool, evidence ...task.Evidence) {
		if holds {
			found = evidence
		}
	}
	switch need.Kind {
	case blueprint.NeedTechnology:
		if found = technologies[l.Language][need.Name]; found == nil {
			return nil, fmt.Errorf("the %s %s does not use %s", l.Tools().Name, l.Kind, need.Name)
		}
	case blueprint.NeedLibrary:
		when(l.Kind == blueprint.KindLibrary, task.FileExists(l.Source), starts)
	case blueprint.NeedCLI:
		when(l.IsProgram(), starts)
	case blueprint.NeedPages:
		when(l.IsPage(), task.CheckPassed(task.Web), task.CheckPassed(task.Browser))
	case blueprint.NeedModule:
		stem := strings.TrimSuffix(l.Source, path.Ext(l.Source))
		when(stem == need.Name || l.Module == need.Name, task.FileExists(l.Source), builds)
	case blueprint.NeedTests, blueprint.NeedPassingTests:
		when(true, passes)
	case blueprint.NeedPassingBuild:
		when(true, builds)
	case blueprint.NeedReadme:
		when(true, task.FileExists("README.md"))
	case blueprint.NeedTyped:
		when(l.Language != JavaScript, builds)
	case blueprint.NeedLinted:
		when(true, lints)
	case blueprint.NeedPinned:
		when(true, task.FileExists(map[string]string{blueprint.Python: "requirements-dev.txt", blueprint.Node: "package-lock.json", blueprint.Go: "go.mod"}[l.Stack]), builds)
	case blueprint.NeedNoDependencies:
		when(l.Bare.StandsAlone, builds, task.TestPassed(map[string]string{
			blueprint.Python: "tests/test_dependencies.py::test_only_the_standard_library_is_imported",
			TypeScript:       "tests/dependencies.test.ts::the package has no dependencies",
			JavaScript:       "tests/dependencies.test.js::the package has no dependencies",
			blueprint.Go:     l.GoModule + ".TestTheModuleHasNoDependencies",
		}[l.Language]))
	}
	if found == nil {
		return nil, fmt.Errorf("the %s %s cannot show this: %s", l.Tools().Name, l.Kind, strings.TrimSpace(render.Words(string(need.Kind))+" "+need.Name))
	}
	return found, nil
}
