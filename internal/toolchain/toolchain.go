// Package toolchain finds, installs and runs the tools of Python, Node and Go, each inside the sandbox.
package toolchain

import (
	"context"
	"embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"forge/internal/scratch"
	"forge/sandbox"
	"forge/workspaces"
)

const (
	installTimeout = 10 * time.Minute
	toolTimeout    = 5 * time.Minute
	testTimeout    = 15 * time.Minute
	maxReportBytes = 256 << 20
)

//go:embed scripts/*.py scripts/*.cjs scripts/*.sh
var scripts embed.FS

func script(name string) string {
	data, _ := scripts.ReadFile("scripts/" + name) // the names are fixed
	return string(data)
}

// Progress is told, in a short sentence, of work that takes long.
type Progress func(message string)

// Set is the toolchains of this machine. It is safe for concurrent use.
type Set struct {
	Python *Python
	node   *nodeTools
	golang *goTools
	box    *sandbox.Sandbox
}

// New returns toolchains that install under cacheDir, an absolute path. Python is the interpreter to use, or empty for
// the first suitable one on PATH.
func New(box *sandbox.Sandbox, cacheDir, python string) *Set {
	return &Set{
		box:    box,
		Python: &Python{box: box, cacheDir: filepath.Join(cacheDir, "python"), program: python},
		node:   &nodeTools{box: box, cacheDir: filepath.Join(cacheDir, "node")},
		golang: &goTools{box: box, cacheDir: filepath.Join(cacheDir, "go")},
	}
}

// Versions returns the version of each toolchain that is there.
func (s *Set) Versions(ctx context.Context) map[string]string {
	versions := map[string]string{}
	if found, err := s.Python.Interpreter(ctx); err == nil {
		versions["python"] = found.Version
	}
	if found, err := s.node.find(ctx); err == nil {
		versions["node"] = found.Version
	}
	if found, err := s.golang.find(ctx); err == nil {
		versions["go"] = strings.TrimPrefix(found.GOVERSION, "go")
	}
	return versions
}

// finder remembers a tool once it is found. It forgets a failure, so that one installed later is picked up.
type finder[T any] struct {
	mu    sync.Mutex
	found *T
}

func (f *finder[T]) get(find func() (T, error)) (T, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.found != nil {
		return *f.found, nil
	}
	found, err := find()
	if err == nil {
		f.found = &found
	}
	return found, err
}

// ask runs a tool to learn about it. That happens outside the sandbox, since it touches no project and a version
// manager's shim needs the user's environment, and in the root folder, where no project's files can stand in for its own.
func ask(ctx context.Context, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = filepath.VolumeName(cmd.Path)+string(os.PathSeparator), time.Second
	return cmd.Output()
}

// RunToFile runs a command, and returns its standard output whole: what the sandbox captures is cut and redacted.
func RunToFile(ctx context.Context, box *sandbox.Sandbox, command sandbox.Command) (sandbox.Result, string, error) {
	dir, err := os.MkdirTemp("", "forge-output-")
	if err != nil {
		return sandbox.Result{}, "", err
	}
	command.Args = append([]string{"sh", "-c", `exec "$@" >"$0"`, filepath.Join(dir, "output")}, command.Args...)
	command.Write = append(command.Write, dir)
	result, err := box.Run(ctx, command)
	output, _ := workspaces.Folder(dir).Read("output", maxReportBytes) // with none, the exit code tells
	result.Stdout = tail(string(output[max(0, len(output)-1<<16):]))
	return result, string(output), errors.Join(err, scratch.Remove(dir))
}
