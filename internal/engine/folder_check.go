package engine

import (
	"context"
	"errors"

	"forge/internal/origin"
	"forge/internal/task"
	"forge/verify"
	"forge/workspaces"
)

// mostFolderFindings is how many findings one check of a user's folder lists.
const mostFolderFindings = 5000

// FolderCheck chooses what the battery does on a folder of the user's own.
type FolderCheck struct {
	Checks  []string `json:"checks,omitempty" doc:"Make only these: syntax, lint, build, tests, smoke, web, browser, secrets, vulnerabilities"`
	NoRun   bool     `json:"no_run,omitempty" doc:"Only read the files: install nothing, and run none of their code"`
	Since   string   `json:"since,omitempty" doc:"A git revision, such as HEAD; findings are reported only in files that have changed since"`
	Profile string   `json:"profile,omitempty" doc:"What blocks: no finding (lite), errors (default), or warnings too (strict)"`
}

// Options returns what is chosen, over what the folder's forge.toml says.
func (c FolderCheck) Options(folder workspaces.Folder) (verify.Options, error) {
	profile, profileErr := verify.ParseProfile(c.Profile)
	checks, checksErr := verify.ParseChecks(c.Checks)
	config, configErr := verify.ReadConfig(folder)
	o := verify.Options{Config: config, Checks: checks, NoRun: c.NoRun, Since: c.Since}
	if profile != "" {
		o.Verify.Profile = profile
	}
	return o, errors.Join(profileErr, checksErr, configErr)
}

// VerifyFolder runs the battery on a folder, which is left unchanged.
func (e *Engine) VerifyFolder(ctx context.Context, folder FolderJob, check FolderCheck) (task.Report, error) {
	options, err := check.Options(workspaces.Folder(folder.Dir))
	if err != nil {
		return task.Report{}, err
	}
	options.MaxFindings, options.Progress = mostFolderFindings, e.progressOf(folder)
	run, err := e.config.Begin(ctx, workspaces.Folder(folder.Dir), options)
	if err != nil {
		return task.Report{}, err
	}
	defer run.Close() // a leftover in the temp folder does not change the verdict
	return run.CheckAll(ctx)
}

// MayImport reports whether the settings let code be taken from a folder. Forge's own folders never are.
func (e *Engine) MayImport(dir string) bool {
	return e.config.Imports.Check(origin.Origin{LocalPath: dir}) == nil
}
