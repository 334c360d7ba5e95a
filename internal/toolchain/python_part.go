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
	if line := p.project.Commands.Test; line != "" {
		return strings.Contains(line, "pytest")
	}
	declared, _ := readRequirements(p.folder())
	isConfigured := p.has("pytest.ini", "conftest.py", "tests/conftest.py") || p.settings.Tool.Pytest != nil
	return isConfigured || p.imports("pytest") || slices.ContainsFunc(declared, func(line string) bool { return packageName(line) == "pytest" }) ||
		slices.ContainsFunc(p.sources, func(s Source) bool { return s.IsTest && pytestStyle.MatchString(p.read(s.Path)) })
}

func (p *pythonPart) testLine() string {
	first := slices.IndexFunc(p.sources, func(s Source) bool { return s.IsTest })
	switch {
	case first < 0:
		return ""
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
	// Discovery does not enter a folder that is no package.
	dir := path.Dir(p.sources[first].Path)
	for dir != "." && p.has(path.Join(dir, "__init__.py")) {
		dir = path.Dir(dir)
	}
	line := "python -m unittest discover -s " + shellescape.Quote(dir)
	if strings.HasSuffix(p.sources[first].Path, "_test.py") {
		line += " -p '*_test.py'"
	}
	return line
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	dottedName = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)
	// toolFiles configure a tool, and are no part of the code.
	toolFiles = []string{"setup.py", "noxfile.py", "fabfile.py", "tasks.py", "versioneer.py", "gunicorn.conf.py"}
)

// module returns the name that a file is imported by.
func (p *pythonPart) module(file string) string {
	if p.hasSourceFolder() {
		file = strings.TrimPrefix(file, "src/")
	}
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", "."), ".__init__")
}

// entries prefers a web application, then a program, and else imports the top-level packages.
func (p *pythonPart) entries(workspaces.Folder) ([]Entry, error) {
	code := slices.DeleteFunc(p.code(), func(s Source) bool { return slices.Contains(toolFiles, s.Path) })
	slices.SortStableFunc(code, func(a, b Source) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	if p.has("manage.py") {
		return []Entry{{Kind: Service, File: "manage.py", Line: `python manage.py migrate --noinput && python manage.py runserver --noreload "127.0.0.1:$PORT"`}}, nil
	}
	for _, s := range code {
		if app, isFactory := strings.CutSuffix(s.ASGI, "()"); app != "" {
			line := "python -m uvicorn " + shellescape.Quote(p.module(s.Path)+":"+app) + ` --port "$PORT"`
			return []Entry{{Kind: Service, File: s.Path, Line: line + map[bool]string{true: " --factory"}[isFactory]}}, nil
		} else if s.WSGI != "" {
			return []Entry{{Kind: Service, File: s.Path, Line: "python -m flask --app " + shellescape.Quote(p.module(s.Path)+":"+s.WSGI) + ` run --port "$PORT"`}}, nil
		}
	}
	if programs := p.programs(code); len(programs) > 0 {
		return programs, nil
	}
	var modules []string
	for _, s := range code {
		name := p.module(s.Path)
		top, _, _ := strings.Cut(name, ".")
		if dottedName.MatchString(name) && !slices.Contains(modules, top) && !strings.HasSuffix(name, "__main__") {
			modules = append(modules, name)
		}
	}
	if len(modules) == 0 {
		return nil, nil
	}
	return []Entry{{Kind: Library, File: code[0].Path, Line: "python -c 'import " + strings.Join(modules, ", ") + "'"}}, nil
}

// programs returns the declared scripts, else the first file that is meant to be started.
func (p *pythonPart) programs(code []Source) (entries []Entry) {
	for name, target := range p.settings.Project.Scripts {
		if module, function, _ := strings.Cut(target, ":"); dottedName.MatchString(module) && dottedName.MatchString(function) {
			top, _, _ := strings.Cut(function, ".")
			line := fmt.Sprintf("python -c 'import sys; from %s import %s; sys.exit(%s())'", module, top, function)
			entries = append(entries, Entry{Kind: CLI, File: "pyproject.toml", Line: line, Shown: name})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Shown, b.Shown) })
	for _, s := range code {
		name := path.Base(s.Path)
		isNamed := slices.Contains([]string{"main.py", "cli.py", "app.py", "server.py"}, name) || !strings.Contains(s.Path, "/")
		if len(entries) == 0 && strings.Count(p.module(s.Path), ".") <= 1 && (name == "__main__.py" || isNamed && (s.IsProgram || s.Serves)) {
			line := "python " + shellescape.Quote("./"+s.Path)
			if module := p.module(s.Path); strings.Contains(module, ".") {
				line = "python -m " + shellescape.Quote(strings.TrimSuffix(module, ".__main__"))
			}
			entries = append(entries, Entry{Kind: programKind(p.serves()), File: s.Path, Line: line})
		}
	}
	return entries
}
