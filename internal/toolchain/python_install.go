package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// noIndex matches pip's ways of saying that it reached no package index.
var noIndex = regexp.MustCompile(`ConnectionError|ConnectTimeout|ReadTimeout|ProxyError|SSLError|connection broken`)

// indexDown matches an index that answers and cannot serve. Only pip's log tells that from one that lacks a package.
var indexDown = regexp.MustCompile(`too many \d+ error responses|\b5\d\d Server Error|\b(429|407) Client Error`)

// install fills an environment. It takes wheels alone, so no package's code runs.
func (p *Python) install(ctx context.Context, env venv, what string, progress Progress) error {
	return env.ensure(ctx, func() error {
		progress(fmt.Sprintf("Installing %s (%d packages, first use only)", what, len(env.requirements)))
		dir := string(env.cacheEntry)
		create := sandbox.Command{
			Args: []string{env.base.Executable, "-I", "-m", "venv", dir},
			Read: env.base.folders(), Write: []string{dir}, Timeout: installTimeout,
		}
		if result, err := p.box.Run(ctx, create); err != nil {
			return err
		} else if result.ExitCode != 0 {
			return task.Errorf(task.ToolMissing, "%s could not make a virtual environment. %s\n%s", env.base.Executable, venvFix, OutputTail(result))
		}
		if len(env.requirements) == 0 {
			return nil
		}
		constraints := filepath.Join(dir, "constraints.txt")
		if err := os.WriteFile(constraints, []byte(strings.Join(env.constraints, "\n")), 0o644); err != nil {
			return err
		}
		pip := env.pip("", env.requirements, "--constraint", constraints)
		pip.Write, pip.Stdout = []string{dir}, pipProgress(progress)
		if err := p.fetch(ctx, pip, what); err != nil {
			return err
		}
		progress("Installed " + what)
		return nil
	})
}

// pip returns a `pip install` that reaches the index, and takes only wheels.
func (v venv) pip(dir workspaces.Folder, requirements []string, flags ...string) sandbox.Command {
	command := v.command(dir, "python", slices.Concat([]string{
		"-I", "-m", "pip", "install", "--only-binary=:all:", "--no-input", "--no-cache-dir", "--no-user", "--retries=2",
		"--disable-pip-version-check", "--progress-bar=off",
	}, flags, []string{"--"}, requirements)...)
	command.Network, command.Timeout = true, installTimeout
	return command
}

// fetch runs pip, and words its failure.
func (p *Python) fetch(ctx context.Context, pip sandbox.Command, what string) (err error) {
	dir, err := os.MkdirTemp("", "forge-pip-")
	if err != nil {
		return err
	}
	logs := workspaces.Folder(dir)
	defer func() { err = errors.Join(err, logs.Destroy()) }()
	pip.Write, pip.Env = append(pip.Write, dir), append(pip.Env, "PIP_LOG="+filepath.Join(dir, "log"))
	result, err := p.box.Run(ctx, pip)
	log, _ := logs.Text("log") // with none, the output decides
	switch {
	case err != nil:
		return err
	case result.ExitCode != 0 && indexDown.MatchString(log):
		result.Stderr = indexDown.FindString(log)
		return notFetched(what, "pip", "PIP_INDEX_URL", result)
	case result.TimedOut || result.ExitCode != 0 && (noIndex.MatchString(result.Stderr) || os.Getenv("PIP_NO_INDEX") != ""):
		return notFetched(what, "pip", "PIP_INDEX_URL", result)
	case result.ExitCode != 0:
		return &InstallError{what: what, output: tail(result.Stderr) + "\nOnly wheels are installed, unless " + ConfigFile + " has a setup command."}
	}
	return nil
}

// pipProgress passes on the packages that pip says it is fetching.
type pipProgress Progress

func (report pipProgress) Write(lines []byte) (int, error) {
	for line := range strings.Lines(string(lines)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "Collecting" {
			report("Fetching " + words[1])
		}
	}
	return len(lines), nil
}
