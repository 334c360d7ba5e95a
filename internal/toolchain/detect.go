package toolchain

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/sandbox"
	"forge/workspaces"
)

// Survey is what is known of a project before any of its commands has run.
type Survey struct {
	// Folder is only read. Scratch holds the copies that commands run in, and what they share.
	Folder, Scratch workspaces.Folder
	Files           []string
	Sources         []Source
	Commands        Commands
	// IsNew says that Forge has just written the project, which is then held to mypy --strict.
	IsNew    bool
	Progress Progress
	// TestTimeout, unless zero, takes the place of the usual limit on the tests.
	TestTimeout time.Duration
}

// Source is a file of the project's own code.
type Source struct {
	Path     string
	Language syntax.Language
	IsTest   bool
	Imports  []syntax.Dependency
	// IsProgram says that it can be started: a Go main package, or Python that tests __name__.
	IsProgram bool
	// Serves says that it listens for HTTP, or makes a web application.
	Serves bool
	// ASGI or WSGI is the name of the web application that a Python module makes; a factory's ends in "()".
	ASGI, WSGI string
}

// Project is a survey, split into parts that each have one language and one manifest.
type Project struct {
	Survey
	// Aside names the manifests, and the lone scripts, that make no part.
	Aside []string
	box   *sandbox.Sandbox
	parts []*part
	has   map[string]bool
	// copies matches the path of any copy.
	copies *regexp.Regexp

	// prepared is where Prepare ran. Programs that a setup command installed name it in their first line.
	prepared workspaces.Folder
}

// part is a Python project, an npm package with its workspaces, or a Go module.
type part struct {
	project *Project
	// dir and manifest are paths in the project, and those of sources are relative to dir.
	dir, manifest string
	sources       []Source
	tools         language
	// install fetches the part's dependencies, once.
	install func() error
}

// language is how one part is installed, checked and started. Work is a copy of the whole project.
type language interface {
	install(ctx context.Context) error
	// layer gives a copy the installed dependencies, which stay read-only.
	layer(work workspaces.Folder) error
	// enter lets a command use the toolchain and a copy's layer.
	enter(command *sandbox.Command, work workspaces.Folder)
	lint(ctx context.Context, work workspaces.Folder) (Outcome, error)
	// tidy fixes what it can of that in a copy.
	tidy(ctx context.Context, t tidying) error
	// compile makes what running the part needs.
	compile(ctx context.Context, work workspaces.Folder) (Outcome, error)
	typeCheck(ctx context.Context, work workspaces.Folder) (Outcome, error)
	// testLine is empty if the part has no tests.
	testLine() string
	entries(work workspaces.Folder) ([]Entry, error)
}

var (
	manifests = map[syntax.Language][]string{
		syntax.Python:     {"requirements.txt", "pyproject.toml", "setup.py", "setup.cfg", "requirements-dev.txt", "Pipfile"},
		syntax.JavaScript: {"package.json"},
		syntax.Go:         {"go.mod"},
	}
	// sideFolders hold code that accompanies a project, and is not built or tested with it.
	sideFolders = text.Words(`doc docs example examples sample samples demo demos bench benchmark benchmarks scripts tools`)
	// foreignFolders hold code that is not the project's to answer for, or that is broken on purpose.
	foreignFolders = text.Words(`vendor _vendor vendored third_party site-packages bower_components testdata fixtures __fixtures__ __snapshots__`)
)

// Detect splits a project into its parts. Their installs end with ctx.
func (s *Set) Detect(ctx context.Context, survey Survey) *Project {
	p := &Project{Survey: survey, box: s.box, has: map[string]bool{}}
	p.copies = regexp.MustCompile(`(file://)?[^\s"'(]*/` + regexp.QuoteMeta(path.Base(string(survey.Scratch))) + `/[^/\s]+/`)
	for _, name := range survey.Files {
		p.has[name] = true
	}
	for _, language := range []syntax.Language{syntax.Python, syntax.JavaScript, syntax.Go} {
		byDir := map[string]*part{}
		for _, source := range survey.Sources {
			if source.Language != language {
				continue
			}
			dir, manifest := p.manifestFor(language, source.Path)
			if byDir[dir] == nil {
				byDir[dir] = &part{project: p, dir: dir, manifest: cmp.Or(manifest, source.Path)}
			}
			source.Path = strings.TrimPrefix(source.Path, dir+"/")
			byDir[dir].sources = append(byDir[dir].sources, source)
		}
		for _, dir := range slices.Sorted(maps.Keys(byDir)) {
			if part := byDir[dir]; part.standsAlone(language) {
				part.tools = s.toolsFor(language, part)
				part.install = sync.OnceValue(func() error { return part.tools.install(ctx) })
				p.parts = append(p.parts, part)
			} else if language != syntax.JavaScript || path.Base(part.manifest) == "package.json" {
				p.Aside = append(p.Aside, part.manifest)
			}
		}
	}
	return p
}

func (s *Set) toolsFor(language syntax.Language, p *part) language {
	switch language {
	case syntax.Python:
		return &pythonPart{part: p, python: s.Python}
	case syntax.Go:
		return &goPart{part: p, golang: s.golang}
	}
	return &nodePart{part: p, node: s.node}
}

// manifestFor returns the folder whose manifest a source file comes under: the top one if there is none.
func (p *Project) manifestFor(language syntax.Language, file string) (dir, manifest string) {
	dir = "."
	for above := file; above != "."; {
		above = path.Dir(above)
		i := slices.IndexFunc(manifests[language], func(name string) bool { return p.has[path.Join(above, name)] })
		if i >= 0 && (manifest == "" || language == syntax.JavaScript && hasWorkspaces(p.Folder.Sub(above)) || isInnerOf(dir, language)) {
			dir, manifest = above, path.Join(above, manifests[language][i])
		}
	}
	return dir, manifest
}

// isInnerOf reports whether a manifest in this folder only adds to one further up, as tests/requirements.txt does.
func isInnerOf(dir string, language syntax.Language) bool {
	return language != syntax.Go && slices.Contains([]string{"test", "tests", "src", "lib", "dist"}, path.Base(dir))
}

// standsAlone tells a part from a page's scripts, a helper script, and an example.
func (p *part) standsAlone(language syntax.Language) bool {
	hasManifest := slices.Contains(manifests[language], path.Base(p.manifest))
	hasPages := slices.ContainsFunc(p.project.Files, func(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".html") })
	isAll := len(p.sources) == len(p.project.Sources)
	switch {
	case hasManifest:
		return isAll || !isSide(p.dir+"/")
	case language == syntax.JavaScript:
		return p.hasTests() || isAll && !hasPages
	}
	return isAll && !hasPages || slices.ContainsFunc(p.sources, func(s Source) bool { return !isSide(s.Path) })
}

// isSide reports whether a file lies in a side folder or a hidden one.
func isSide(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool {
		return sideFolders[name] || len(name) > 1 && name[0] == '.'
	})
}

// IsForeign reports whether a file is vendored, or data for tests.
func IsForeign(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool { return foreignFolders[name] }) ||
		strings.Contains("/"+file, "/tests/data/") || strings.Contains("/"+file, "/test/data/")
}

func (p *part) hasTests() bool {
	return slices.ContainsFunc(p.sources, func(s Source) bool { return s.IsTest })
}

// code returns the sources that are neither tests nor on the side.
func (p *part) code() []Source {
	return slices.DeleteFunc(slices.Clone(p.sources), func(s Source) bool { return s.IsTest || isSide(s.Path) })
}

// has reports whether the part has any of these files.
func (p *part) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.project.has[path.Join(p.dir, name)] })
}

// hasLike reports whether the part, or a folder above it, has a file whose name starts with one of these.
func (p *part) hasLike(prefixes ...string) bool {
	return slices.ContainsFunc(p.project.Files, func(file string) bool {
		dir, name := path.Split(file)
		return strings.HasPrefix(p.dir+"/", dir) && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
}

// folder is the part's own files, to be read.
func (p *part) folder() workspaces.Folder { return p.project.Folder.Sub(p.dir) }

// read returns the text of one of the part's files, or "".
func (p *part) read(name string) string {
	source, _ := p.folder().Text(name)
	return source
}
