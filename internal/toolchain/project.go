package toolchain

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

// In this file, work is a copy of the project that the caller gives over to its commands. An error of one part, such as
// a missing tool, comes with what the other parts found.

// HasCode reports whether there is anything to build or to run.
func (p *Project) HasCode() bool { return len(p.parts) > 0 }

// eachPart runs a step for all parts side by side, and places its findings.
func (p *Project) eachPart(step func(*part) (Outcome, error)) (all Outcome, _ error) {
	outcomes, errs := make([]Outcome, len(p.parts)), make([]error, len(p.parts))
	var running sync.WaitGroup
	for i, part := range p.parts {
		running.Go(func() { outcomes[i], errs[i] = step(part) })
	}
	running.Wait()
	for i, part := range p.parts {
		if failed, ok := errors.AsType[*InstallError](errs[i]); ok {
			outcomes[i].Findings, errs[i] = append(outcomes[i].Findings, failed.forbidden...), nil
			if len(failed.forbidden) == 0 {
				outcomes[i].Findings = append(outcomes[i].Findings, task.Fault("install-failed", part.manifest, 1, failed.Error()))
			}
		}
		all.Add(part.placed(outcomes[i]))
	}
	return all, errors.Join(errs...)
}

// ready returns why the part's commands cannot run. With a setup command, packages that did not install are its job.
func (p *part) ready() error {
	err := p.install()
	if failed, ok := errors.AsType[*InstallError](err); ok && len(failed.forbidden) == 0 && p.project.Commands.Setup != "" {
		return nil
	}
	return err
}

// Install fills the caches with each part's dependencies, and with what checking their types takes.
func (p *Project) Install(ctx context.Context) error {
	var errs []error
	for _, part := range p.parts {
		err := part.install()
		if python, isPython := part.tools.(*pythonPart); isPython && err == nil {
			_, _, err = python.libraryTypes(ctx)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// Lint runs each part's formatter and linter, in a fresh copy.
func (p *Project) Lint(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	return p.eachPart(func(part *part) (Outcome, error) { return part.tools.lint(ctx, work) })
}

// plainInstall matches the steps of a setup command that Forge's cache, and its own compile step, stand in for.
var plainInstall = regexp.MustCompile(`^(python3? -m venv \.venv|(\.|source) \.venv/bin/activate|` +
	`((\.venv/bin/)?python3? -m pip|(\.venv/bin/)?pip3?) install( -q| --quiet)?( -r requirements(-dev)?\.txt)+|` +
	`npm (ci|install)( --(ignore-scripts|no-audit|no-fund|prefix [\w./-]+))*|npm run build( --prefix [\w./-]+)?|go mod download)$`)

// Prepare makes a fresh copy ready to run: dependencies installed, the setup command run, and the code compiled.
// The other steps take clones of it.
func (p *Project) Prepare(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	p.prepared = work
	outcome, err := p.eachPart(func(part *part) (Outcome, error) {
		if err := part.ready(); err != nil {
			return Outcome{}, err
		}
		return Outcome{}, part.tools.layer(work)
	})
	if steps := p.setupSteps(); steps != "" && err == nil && len(outcome.Findings) == 0 {
		p.Progress("Running the setup command")
		command := p.shell(steps, work, installTimeout)
		command.Network = true
		set, err := p.runOwn(ctx, "setup", command)
		if outcome.Add(set); err != nil || len(set.Findings) > 0 {
			return outcome, err
		}
	}
	compiled, compileErr := p.eachPart(func(part *part) (Outcome, error) {
		if part.ready() != nil || p.Commands.Build != "" {
			return Outcome{}, nil //nolint:nilerr // reported above
		}
		return part.tools.compile(ctx, work)
	})
	if p.Commands.Build != "" && err == nil {
		compiled, compileErr = p.runOwn(ctx, "build", p.shell(p.Commands.Build, work, toolTimeout))
	}
	outcome.Add(compiled)
	return outcome, errors.Join(err, compileErr)
}

// setupSteps returns what the setup command does beyond what the cache has done.
func (p *Project) setupSteps() string {
	if !p.HasCode() || slices.ContainsFunc(p.parts, func(part *part) bool { return part.install() != nil }) {
		return p.Commands.Setup
	}
	steps := strings.Split(p.Commands.Setup, "&&")
	// A build keeps its place among other steps, which may need it or be needed by it.
	isAllPlain := !slices.ContainsFunc(steps, func(step string) bool { return !plainInstall.MatchString(strings.TrimSpace(step)) })
	steps = slices.DeleteFunc(steps, func(step string) bool {
		return plainInstall.MatchString(strings.TrimSpace(step)) && (!strings.Contains(step, "run build") || p.Commands.Build == "" && isAllPlain)
	})
	return strings.TrimSpace(strings.Join(steps, "&&"))
}

// TypeCheck runs each part's compiler or type checker, unless the project has a build command.
func (p *Project) TypeCheck(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	return p.eachPart(func(part *part) (Outcome, error) {
		if part.ready() != nil || p.Commands.Build != "" {
			return Outcome{}, nil //nolint:nilerr // Prepare reports it
		}
		return part.tools.typeCheck(ctx, work)
	})
}

// OwnLint runs the project's lint command in a prepared copy.
func (p *Project) OwnLint(ctx context.Context, work workspaces.Folder) (Outcome, error) {
	if blocked, err := p.blockers(); err != nil || len(blocked.Findings) > 0 {
		return blocked, err
	}
	return p.runOwn(ctx, "lint", p.shell(p.Commands.Lint, work, toolTimeout))
}

// blockers returns what keeps a command of the whole project's from running.
func (p *Project) blockers() (Outcome, error) {
	return p.eachPart(func(part *part) (Outcome, error) { return Outcome{}, part.ready() })
}

// runOwn runs one of forge.toml's commands. If it fails, each line that names a place in the project is a finding.
func (p *Project) runOwn(ctx context.Context, name string, command sandbox.Command) (Outcome, error) {
	result, err := p.box.Run(ctx, command)
	var findings []task.Finding
	if result.ExitCode != 0 {
		findings = p.whole().diagnostics(name+"-failed", result.Stdout+"\n"+result.Stderr)
	}
	return p.whole().placed(outcomeOf("the "+name+" command", command.Args[2], result, findings)), err
}

// whole stands for all parts together, as forge.toml's commands see them.
func (p *Project) whole() *part { return &part{project: p, dir: ".", manifest: ConfigFile} }

// shell returns a command for a line of the whole project's, with every part's tools at hand.
func (p *Project) shell(line string, work workspaces.Folder, timeout time.Duration) sandbox.Command {
	command := p.whole().bare(work, "sh", "-c", line)
	command.Timeout = timeout
	for _, part := range p.parts {
		if part.ready() == nil {
			part.tools.enter(&command, work)
		}
	}
	return command
}

// bare returns a command in the part's folder of a copy.
func (p *part) bare(work workspaces.Folder, args ...string) sandbox.Command {
	return sandbox.Command{
		Args: args, Dir: string(work.Sub(p.dir)), Write: []string{string(work)}, Timeout: toolTimeout,
		// The verdict must not depend on what else the operator has installed.
		Env: []string{"PYTHONPATH=", "NO_COLOR=1"},
	}
}

// command is bare, with the part's tools and dependencies at hand.
func (p *part) command(work workspaces.Folder, args ...string) sandbox.Command {
	command := p.bare(work, args...)
	p.tools.enter(&command, work)
	return command
}
