package toolchain

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

//go:embed python_tools.txt
var pythonTools string

// Python is the toolchain for Python projects. It is safe for concurrent use.
type Python struct {
	box      *sandbox.Sandbox
	cacheDir string
	program  string // the operator's choice of interpreter, or empty

	found finder[Interpreter]

	layering sync.Mutex // two commands may enter one project at once
}

// venv is a virtual environment in the cache, and the packages that it holds.
type venv struct {
	cacheEntry
	base         Interpreter
	requirements []string
	constraints  []string
}

func (p *Python) venvFor(ctx context.Context, requirements, constraints []string) (venv, error) {
	base, err := p.Interpreter(ctx)
	if err != nil {
		return venv{}, err
	}
	entry := entryFor(p.cacheDir, "env", slices.Concat([]string{base.Executable, base.Version}, requirements, constraints)...)
	return venv{cacheEntry: entry, base: base, requirements: requirements, constraints: constraints}, nil
}

func (v venv) program(name string) string { return filepath.Join(string(v.cacheEntry), "bin", name) }

// command runs one of the environment's programs in dir.
func (v venv) command(dir workspaces.Folder, program string, args ...string) sandbox.Command {
	return sandbox.Command{
		Args:    append([]string{v.program(program)}, args...),
		Dir:     string(dir),
		Read:    append(v.base.folders(), string(v.cacheEntry)),
		Path:    []string{filepath.Dir(v.program(program))},
		Env:     []string{"PYTHONPATH="}, // the verdict must not depend on what else the operator has installed
		Timeout: toolTimeout,
	}
}

// Tools are Forge's own Python tools, Ruff and mypy, ready to run.
type Tools struct {
	python *Python
	venv   venv
}

// Dependencies are the packages that a project declares, installed.
type Dependencies struct {
	python *Python
	venv   venv
}

// Kit is what a new Python project needs. Each part is installed when first asked for, unless the cache has it,
// and a failure is not tried again.
type Kit struct {
	Tools        func() (*Tools, error)
	Dependencies func() (*Dependencies, error)
}

// Kit returns the kit for a project. Its installs end with ctx.
func (p *Python) Kit(ctx context.Context, project workspaces.Folder, progress Progress) Kit {
	return Kit{
		Tools:        sync.OnceValues(func() (*Tools, error) { return p.tools(ctx, progress) }),
		Dependencies: sync.OnceValues(func() (*Dependencies, error) { return p.dependencies(ctx, project, progress) }),
	}
}

func (p *Python) tools(ctx context.Context, progress Progress) (*Tools, error) {
	env, err := p.venvFor(ctx, requirementLines(pythonTools), nil)
	if err == nil {
		err = p.install(ctx, env, "Ruff and mypy", progress)
	}
	if _, failed := errors.AsType[*InstallError](err); failed { // no fault of the project's
		err = task.Errorf(task.ToolMissing, "%v", err)
	}
	return &Tools{python: p, venv: env}, err
}

func (p *Python) dependencies(ctx context.Context, project workspaces.Folder, progress Progress, extras ...string) (*Dependencies, error) {
	dependencies, err := p.declared(ctx, project, extras...)
	if err != nil {
		return nil, err
	}
	return dependencies, p.install(ctx, dependencies.venv, "the project's dependencies", progress)
}

// declared returns the environment for what a project declares, and for those extras that it does not.
func (p *Python) declared(ctx context.Context, project workspaces.Folder, extras ...string) (*Dependencies, error) {
	standard, err := p.standardRequirements(ctx, project)
	if err := cmp.Or(err, refuseStandard("Python", standard)); err != nil {
		return nil, err
	}
	requirements, err := readRequirements(project)
	if err != nil {
		return nil, err
	}
	constraints := lockedVersions(project)
	for _, extra := range extras {
		isExtra := func(line string) bool { return packageName(line) == packageName(extra) }
		if slices.ContainsFunc(constraints, isExtra) {
			extra = packageName(extra)
		}
		if !slices.ContainsFunc(requirements, isExtra) {
			requirements = append(requirements, extra)
		}
	}
	env, err := p.venvFor(ctx, requirements, constraints)
	return &Dependencies{python: p, venv: env}, err
}

// Names returns the declared packages, in lower case with hyphens.
func (d *Dependencies) Names() []string {
	names := make([]string, len(d.venv.requirements))
	for i, line := range d.venv.requirements {
		names[i] = packageName(line)
	}
	return names
}
