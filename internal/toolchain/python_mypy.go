package toolchain

import (
	"context"
	"errors"
	"os"
	"strings"

	"forge/internal/scratch"
	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// TypeCheck runs mypy in strict mode on the given files and folders. Imports are the outside modules that they use.
//
// Reading the libraries' types is nine tenths of mypy's work. That part is cached, from a run that sees no project,
// and each check starts from a private copy of it.
func (t *Tools) TypeCheck(
	ctx context.Context, project workspaces.Folder, dependencies *Dependencies, sources, imports []string,
) (_ Outcome, err error) {
	libraries := entryFor(t.python.cacheDir, "types", string(t.venv.cacheEntry), string(dependencies.venv.cacheEntry))
	err = libraries.ensure(ctx, func() error {
		t.progress("Reading the dependencies' types (first use only)")
		program := "import builtins, " + strings.Join(append(imports, "typing"), ", ")
		// A module that is missing fails this run, and is reported by the real one.
		_, err := t.python.box.Run(ctx, t.mypy("", dependencies, string(libraries), "-c", program))
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	cache, err := os.MkdirTemp("", "forge-types-")
	if err != nil {
		return Outcome{}, err
	}
	defer func() { err = errors.Join(err, scratch.Remove(cache)) }()
	if err := workspaces.Folder(libraries).CopyTo(cache); err != nil {
		return Outcome{}, err
	}
	result, err := t.python.box.Run(ctx, t.mypy(project, dependencies, cache, append([]string{"--"}, sources...)...))
	var findings []task.Finding
	for _, d := range readDiagnostics(result.Stdout) {
		if d.Severity == "error" {
			findings = append(findings, fault("type-"+d.Code, d.File, max(1, d.Line), d.Message))
		}
	}
	return outcomeOf("mypy --strict "+strings.Join(sources, " "), result, findings), err
}

func (t *Tools) mypy(dir workspaces.Folder, dependencies *Dependencies, cache string, args ...string) sandbox.Command {
	command := t.venv.command(dir, "python", append([]string{
		"-I", "-m", "mypy", "--strict", "--config-file=", "--output=json", "--cache-dir=" + cache,
		"--python-executable=" + dependencies.venv.program("python"),
	}, args...)...)
	command.Read = append(command.Read, string(dependencies.venv.cacheEntry))
	command.Write = []string{cache}
	return command
}
