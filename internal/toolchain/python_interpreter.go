package toolchain

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"forge/internal/task"
)

//go:embed python_probe.py
var probeScript string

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
}

// folders are what a command must read to run the interpreter.
func (i Interpreter) folders() []string { return []string{i.Prefix, i.Executable} }

// Interpreter finds the Python to use. Only success is remembered, so one installed later is picked up.
func (p *Python) Interpreter(ctx context.Context) (Interpreter, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.found != nil {
		return *p.found, nil
	}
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
			p.found = &found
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

// probe runs outside the sandbox: it touches no project, and a version manager's shim needs the user's environment.
func probe(ctx context.Context, path string) (Interpreter, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	// The root folder and -E keep modules in the working folder or on PYTHONPATH from standing in for the standard ones.
	cmd := exec.CommandContext(ctx, path, "-E", "-s", "-c", probeScript)
	cmd.Dir, cmd.WaitDelay = filepath.VolumeName(path)+string(os.PathSeparator), time.Second
	output, err := cmd.Output()
	if err != nil {
		return Interpreter{}, err
	}
	var found Interpreter
	err = json.Unmarshal(output, &found)
	return found, err
}
