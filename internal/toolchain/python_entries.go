package toolchain

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/internal/syntax"
	"forge/workspaces"
)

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
			line := "python -m uvicorn " + p.target(s, app) + ` --port "$PORT"`
			return []Entry{{Kind: Service, File: s.Path, Line: line + map[bool]string{true: " --factory"}[isFactory]}}, nil
		} else if s.WSGI != "" {
			return []Entry{{Kind: Service, File: s.Path, Line: "python -m flask --app " + shellescape.Quote(p.flaskModule(s)+":"+s.WSGI) + ` run --port "$PORT"`}}, nil
		}
	}
	if programs := p.programs(code); len(programs) > 0 {
		return programs, nil
	}
	var modules []string
	for _, s := range code {
		name := p.module(s.Path)
		top, _, _ := strings.Cut(name, ".")
		// A package that imports nothing is used through its modules.
		isCovered := slices.Contains(modules, top) && (strings.Count(name, ".") > 1 || s.IsProgram || slices.ContainsFunc(code, func(other Source) bool {
			return p.module(other.Path) == top && len(other.Imports) > 0
		}))
		if dottedName.MatchString(name) && !isCovered && !strings.HasSuffix(name, "__main__") {
			modules = append(modules, name)
		}
	}
	if len(modules) == 0 {
		return nil, nil
	}
	return []Entry{{Kind: Library, File: code[0].Path, Line: "python -c 'import " + strings.Join(modules, ", ") + "'"}}, nil
}

// importsSiblings reports whether a file imports its neighbours by their bare names, and so must be started in its folder.
func (p *pythonPart) importsSiblings(s Source) bool {
	dir := path.Dir(s.Path)
	return dir != "." && slices.ContainsFunc(s.Imports, func(imported syntax.Dependency) bool {
		top, _, _ := strings.Cut(imported.Module, ".")
		return top != "" && top != path.Base(dir) && slices.ContainsFunc(p.sources, func(other Source) bool {
			return other.Path != s.Path && (other.Path == path.Join(dir, top+".py") || strings.HasPrefix(other.Path, path.Join(dir, top)+"/"))
		})
	}) && !p.has(path.Join(dir, "__init__.py"))
}

// target names an application for uvicorn.
func (p *pythonPart) target(s Source, app string) string {
	if p.importsSiblings(s) {
		return shellescape.QuoteCommand([]string{"--app-dir", "./" + path.Dir(s.Path), p.module(path.Base(s.Path)) + ":" + app})
	}
	return shellescape.Quote(p.module(s.Path) + ":" + app)
}

func (p *pythonPart) flaskModule(s Source) string {
	if p.importsSiblings(s) {
		return "./" + s.Path
	}
	return p.module(s.Path)
}

// programs returns the declared scripts, else the first file that is meant to be started.
func (p *pythonPart) programs(code []Source) (entries []Entry) {
	scripts := map[string]any{}
	maps.Copy(scripts, p.settings.Tool.Poetry.Scripts)
	maps.Copy(scripts, p.settings.Project.Scripts)
	for name, value := range scripts {
		target, _ := value.(string)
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
