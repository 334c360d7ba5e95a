package toolchain

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"deps.dev/util/semver"

	"forge/internal/task"
	"forge/workspaces"
)

const (
	minPythonMinor = 11
	venvFix        = "On Debian and Ubuntu, install the python3-venv package."
)

var pythonNames = []string{"python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"}

// Interpreter is a Python on this machine that Forge can use.
type Interpreter struct {
	Executable string `json:"executable"`
	Prefix     string `json:"prefix"`
	Version    string `json:"version"`
	Major      int    `json:"major"`
	Minor      int    `json:"minor"`
	HasVenv    bool   `json:"has_venv"`
	// Modules has the names of the standard library's, between spaces.
	Modules string `json:"modules"`
}

// folders are what a command must read to run the interpreter.
func (i Interpreter) folders() []string { return []string{i.Prefix, i.Executable} }

// Interpreter finds the Python to use.
func (p *Python) Interpreter(ctx context.Context) (Interpreter, error) {
	return p.found.get(func() (Interpreter, error) { return p.search(ctx) })
}

func (p *Python) search(ctx context.Context) (Interpreter, error) {
	names := pythonNames
	if p.program != "" {
		names = []string{p.program}
	}
	var faults []string
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			continue
		}
		found, err := probe(ctx, path)
		switch {
		case ctx.Err() != nil:
			return Interpreter{}, context.Cause(ctx)
		case err != nil:
			faults = append(faults, fmt.Sprintf("%s does not run (%v).", path, err))
		case found.Major != 3 || found.Minor < minPythonMinor:
			faults = append(faults, fmt.Sprintf("%s is Python %s, which is too old.", path, found.Version))
		case !found.HasVenv:
			faults = append(faults, fmt.Sprintf("%s lacks the venv module. %s", path, venvFix))
		default:
			return found, nil
		}
	}
	if len(faults) == 0 {
		faults = []string{names[0] + " was not found."}
	}
	return Interpreter{}, task.Errorf(task.ToolMissing,
		"%s Forge needs Python 3.%d or newer with venv: put one on PATH, or set FORGE_PYTHON to its path.",
		strings.Join(faults[:min(len(faults), 2)], " "), minPythonMinor)
}

// Fits says if a project asks for another version of Python than the one that was found.
func (p *Python) Fits(ctx context.Context, project workspaces.Folder) error {
	found, err := p.Interpreter(ctx)
	settings, _ := readPyproject(project) // reading the requirements reports a fault in it
	if wanted, unreadable := semver.PyPI.ParseConstraint(settings.Project.RequiresPython); err == nil && unreadable == nil && !wanted.Match(found.Version) {
		return task.Errorf(task.ToolMissing, "pyproject.toml needs Python %s, and Forge found %s: set FORGE_PYTHON to the path of one that fits",
			settings.Project.RequiresPython, found.Version)
	}
	return err
}

func probe(ctx context.Context, path string) (found Interpreter, err error) {
	// -E keeps modules on PYTHONPATH from standing in for the standard ones.
	output, err := ask(ctx, path, "-E", "-s", "-c", script("python_probe.py"))
	if err == nil {
		err = json.Unmarshal(output, &found)
	}
	return found, err
}
