package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/sandbox"
	"forge/workspaces"
)

// What Forge adds for a project that needs it and does not declare it.
const (
	defaultPytest  = "pytest==9.2.0"
	defaultUvicorn = "uvicorn"
)

type pythonPart struct {
	*part
	python *Python
	// These are set by install.
	settings     pyproject
	dependencies *Dependencies
}

func (p *pythonPart) install(ctx context.Context) error {
	p.settings, _ = readPyproject(p.folder()) // reading the requirements reports a fault in it
	empty, err := p.python.venvFor(ctx, nil, nil)
	if err != nil {
		return err
	}
	if err := p.python.Fits(ctx, p.folder()); err != nil {
		return err
	}
	var extras []string
	if p.usesPytest() {
		extras = append(extras, defaultPytest)
	}
	if p.project.Commands.Run == "" && slices.ContainsFunc(p.code(), func(s Source) bool { return s.ASGI != "" }) {
		extras = append(extras, defaultUvicorn)
	}
	p.dependencies, err = p.python.dependencies(ctx, p.folder(), p.project.Progress, extras...)
	if _, failed := errors.AsType[*InstallError](err); failed { // a setup command then starts from nothing
		p.dependencies = &Dependencies{python: p.python, venv: empty}
		err = cmp.Or(p.python.install(ctx, empty, "an empty environment", p.project.Progress), err)
	}
	return err
}

// layer also registers the project under its name, since it is not installed and may ask for its own version.
func (p *pythonPart) layer(work workspaces.Folder) error {
	home := work.Sub(p.dir)
	err := p.dependencies.writeLayer(home)
	if name := strings.ReplaceAll(NormalizePackage(p.settings.name()), "-", "_"); err == nil && identifier.MatchString(name) {
		version := cmp.Or(p.settings.Project.Version, p.settings.Tool.Poetry.Version, "0")
		err = home.Write(path.Join(layerDir, p.dependencies.sitePackages(), name+"-0.dist-info/METADATA"),
			fmt.Appendf(nil, "Metadata-Version: 2.1\nName: %s\nVersion: %s\n", name, version))
	}
	return err
}

func (p *pythonPart) enter(command *sandbox.Command, work workspaces.Folder) {
	home := work.Sub(p.dir)
	p.dependencies.grant(command, home)
	if p.project.Commands.Setup != "" && work != p.project.prepared {
		command.Read = append(command.Read, string(p.project.prepared))
	}
	// Not being installed, the project is found from its folder.
	roots := []string{string(home)}
	if p.hasSourceFolder() {
		roots = append(roots, string(home.Sub("src")))
	}
	command.Env = append(command.Env, "PYTHONPATH="+strings.Join(roots, string(os.PathListSeparator)), "PYTHONUNBUFFERED=1")
}

// hasSourceFolder reports whether packages are imported from src, rather than src being one.
func (p *pythonPart) hasSourceFolder() bool {
	return !p.has("src/__init__.py") && slices.ContainsFunc(p.sources, func(s Source) bool { return strings.HasPrefix(s.Path, "src/") }) && !p.imports("src")
}

func (p *pythonPart) imports(top string) bool {
	return slices.ContainsFunc(p.sources, func(s Source) bool { return slices.ContainsFunc(s.Imports, isUnder(top)) })
}

func (p *pythonPart) compile(context.Context, workspaces.Folder) (Outcome, error) {
	return Outcome{}, nil
}

var pytestStyle = regexp.MustCompile(`(?m)^(async )?def test|^class Test\w*(\(\))?:`)

func (p *pythonPart) usesPytest() bool {
	declared, _ := readRequirements(p.folder())
	isConfigured := p.has("pytest.ini", "conftest.py", "tests/conftest.py") || p.settings.Tool.Pytest != nil
	return isConfigured || strings.Contains(p.project.Commands.Test+p.read("setup.cfg"), "pytest") || p.imports("pytest") || slices.ContainsFunc(declared, func(line string) bool { return packageName(line) == "pytest" }) ||
		slices.ContainsFunc(p.sources, func(s Source) bool { return s.IsTest && pytestStyle.MatchString(p.read(s.Path)) })
}

func (p *pythonPart) testLine() string {
	switch {
	case p.usesPytest():
		words := []string{"python", "-m", "pytest", "-q"}
		for _, other := range p.project.parts {
			if _, isPython := other.tools.(*pythonPart); isPython && other != p.part && (p.dir == "." || strings.HasPrefix(other.dir, p.dir+"/")) {
				words = append(words, "--ignore="+strings.TrimPrefix(other.dir, p.dir+"/"))
			}
		}
		return shellescape.QuoteCommand(words)
	case p.has("manage.py"):
		return "python manage.py test"
	}
	var runs []string
	for _, source := range p.sources {
		// Discovery does not enter a folder that is no package.
		dir, pattern := path.Dir(source.Path), "test*.py"
		for dir != "." && p.has(path.Join(dir, "__init__.py")) {
			dir = path.Dir(dir)
		}
		if !strings.HasPrefix(path.Base(source.Path), "test") {
			pattern = "*_test.py"
		}
		run := shellescape.QuoteCommand([]string{"python", "-m", "unittest", "discover", "-s", dir, "-p", pattern})
		if source.IsTest && testFile.MatchString(source.Path) && !slices.Contains(runs, run) {
			runs = append(runs, run)
		}
	}
	return strings.Join(runs, " && ")
}
