package toolchain

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"forge/internal/scratch"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/sandbox"
	"forge/workspaces"
)

// guesses are mypy's complaints about code that runs, but that was not written with it in mind.
var guesses = text.Words(`var-annotated no-redef misc has-type method-assign valid-type override type-var`)

// typeCheck runs mypy: in strict mode on a new project, else as the project configures it, else in its default mode.
func (p *pythonPart) typeCheck(ctx context.Context, work workspaces.Folder) (outcome Outcome, err error) {
	if outcome, err = p.undeclaredImports(ctx, work); err != nil || len(p.code()) == 0 {
		return outcome, err
	}
	tools, libraries, err := p.libraryTypes(ctx)
	if err != nil {
		return outcome, err
	}
	isConfigured := !p.project.IsNew && (p.settings.Tool.Mypy != nil || p.has("mypy.ini", ".mypy.ini") || strings.Contains(p.read("setup.cfg"), "[mypy]"))
	mode, targets := []string{p.mypyMode()}, p.roots()
	cache, err := os.MkdirTemp("", "forge-types-")
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, scratch.Remove(cache)) }()
	if err := libraries.CopyTo(cache); err != nil {
		return outcome, err
	}
	if isConfigured {
		mode = nil
	}
	if isConfigured && p.settings.Tool.Mypy["files"] != nil {
		targets = nil
	}
	args := slices.Clone(mode)
	if !isConfigured {
		args = append(args, "--config-file=", "--explicit-package-bases")
	}
	home := work.Sub(p.dir)
	command := p.mypy(tools, string(home.Sub(layerDir+"/bin/python")), cache, slices.Concat(args, []string{"--"}, targets)...)
	command.Dir, command.Write = string(home), append(command.Write, string(work))
	if p.hasSourceFolder() {
		command.Env = append(command.Env, "MYPYPATH=src")
	}
	if isConfigured { // its plugins come with the project's dependencies
		command.Args = slices.Replace(command.Args, 1, 4, "-I", "-c", "import sys; sys.path.append(sys.argv.pop(1)); import mypy.__main__ as m; m.console_entry()",
			string(workspaces.Folder(p.dependencies.venv.cacheEntry).Sub(p.dependencies.sitePackages())))
	}
	result, output, err := RunToFile(ctx, p.python.box, command)
	var findings []task.Finding
	for _, d := range readDiagnostics(output) {
		// Which ignores are needed depends on mypy's version, and Forge's may not be the project's.
		if d.Severity == "error" && (guesses[d.Code] && !isConfigured || d.Code == "unused-ignore") && !p.project.IsNew {
			findings = append(findings, task.Warning("type-"+d.Code, d.File, d.Line, d.Message))
		} else if d.Severity == "error" {
			findings = append(findings, task.Fault("type-"+d.Code, d.File, d.Line, d.Message))
		}
	}
	outcome.Add(outcomeOf("mypy", strings.Join(slices.Concat([]string{"mypy"}, mode, targets), " "), result, findings))
	return outcome, err
}

// roots returns the top-level files and folders that hold the part's code.
func (p *pythonPart) roots() (roots []string) {
	for _, source := range p.code() {
		if top, _, _ := strings.Cut(source.Path, "/"); !slices.Contains(toolFiles, top) {
			roots = append(roots, top)
		}
	}
	return slices.Compact(roots)
}

func (p *pythonPart) mypyMode() string {
	if p.project.IsNew || p.settings.Tool.Mypy["strict"] == true {
		return "--strict"
	}
	return "--ignore-missing-imports"
}

// libraryTypes returns mypy, and a cache for a private one to start from. Reading the libraries' types is nine tenths of
// mypy's work, so that part is kept, from a run that sees no project.
func (p *pythonPart) libraryTypes(ctx context.Context) (*Tools, workspaces.Folder, error) {
	tools, err := p.python.tools(ctx, p.project.Progress)
	if err != nil {
		return nil, "", err
	}
	env := p.dependencies.venv
	libraries := entryFor(p.python.cacheDir, "types", string(tools.venv.cacheEntry), string(env.cacheEntry), p.mypyMode())
	err = libraries.ensure(ctx, func() error {
		p.project.Progress("Reading the dependencies' types (first use only)")
		modules := map[string]bool{"typing": true}
		p.eachOutsideImport(func(_ Source, imported syntax.Dependency) { modules[imported.Module] = true })
		program := "import builtins, " + strings.Join(slices.Sorted(maps.Keys(modules)), ", ")
		// A module that is missing fails this run, and is reported by the real one.
		_, err := p.python.box.Run(ctx, p.mypy(tools, env.program("python"), string(libraries), p.mypyMode(), "--config-file=", "-c", program))
		return err
	})
	return tools, workspaces.Folder(libraries), err
}

func (p *pythonPart) mypy(tools *Tools, python, cache string, args ...string) sandbox.Command {
	command := tools.venv.command("", "python", append([]string{
		"-I", "-m", "mypy", "--output=json", "--cache-dir=" + cache, "--python-executable=" + python,
	}, args...)...)
	command.Read, command.Write = append(command.Read, string(p.dependencies.venv.cacheEntry)), []string{cache}
	return command
}

// undeclaredImports finds the modules that the code needs, and that nothing installed provides.
func (p *pythonPart) undeclaredImports(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	needed := map[string][]task.Finding{}
	p.eachOutsideImport(func(source Source, imported syntax.Dependency) {
		if top, _, _ := strings.Cut(imported.Module, "."); !imported.Optional && !source.IsTest && !isSide(source.Path) && !slices.Contains(toolFiles, source.Path) {
			needed[top] = append(needed[top], task.Fault("undeclared-import", source.Path, imported.Line, "no declared dependency provides "+top))
		}
	})
	args := append([]string{"python", "-I", "-c", script("python_missing.py")}, slices.Sorted(maps.Keys(needed))...)
	result, err := p.python.box.Run(ctx, p.command(work, args...))
	var findings []task.Finding
	for missing := range strings.FieldsSeq(result.Stdout) {
		findings = append(findings, needed[missing]...)
	}
	return outcomeOf("a search for each import", "python: find each imported module", result, findings), err
}

// eachOutsideImport visits the imports of the standard library and of dependencies.
func (p *pythonPart) eachOutsideImport(visit func(Source, syntax.Dependency)) {
	// own holds each folder's modules and packages.
	own := map[string]bool{}
	for _, source := range p.sources {
		for name := strings.TrimSuffix(source.Path, path.Ext(source.Path)); name != "."; name = path.Dir(name) {
			own[name] = true
		}
	}
	for _, source := range p.sources {
		for _, imported := range source.Imports {
			top, _, _ := strings.Cut(imported.Module, ".")
			if dottedName.MatchString(imported.Module) && !own[top] && !own["src/"+top] && !own[path.Join(path.Dir(source.Path), top)] {
				visit(source, imported)
			}
		}
	}
}

func isUnder(top string) func(syntax.Dependency) bool {
	return func(imported syntax.Dependency) bool { return strings.HasPrefix(imported.Module+".", top+".") }
}
