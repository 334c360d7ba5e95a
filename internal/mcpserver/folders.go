package mcpserver

import (
	"cmp"
	"os"
	"path/filepath"

	"forge/internal/engine"
	"forge/internal/task"
)

// InFolder lets a tool work on a folder in place of a task.
type InFolder struct {
	Dir string `json:"dir,omitempty" doc:"The absolute path of a project's folder on this machine; give either this or task_id"`
}

// FolderChange is InFolder for the tools that edit.
type FolderChange struct {
	InFolder
	DryRun    bool     `json:"dry_run,omitempty" doc:"With dir: give the diff, and write nothing"`
	MaxBudget *float64 `json:"max_budget,omitempty" doc:"With dir: US dollars of model use; 10 by default"`
}

var folderChangeArguments = []string{"dir", "dry_run", "max_budget"}

const dryRunNote = "This was a dry run: nothing was written, and the result is of the files as they would be. "

func (c *call) folderJob(in FolderChange) (engine.FolderJob, error) {
	dir, err := c.projectFolder(in.Dir)
	return engine.FolderJob{Dir: dir, Budget: *cmp.Or(in.MaxBudget, new(engine.DefaultBudget)), IsDryRun: in.DryRun, Listener: c.tellOf}, err
}

// projectFolder returns where dir really is. The sandbox lets a command write all of that folder, so it may not be
// the user's home, or hold it.
func (c *call) projectFolder(dir string) (string, error) {
	if err := checkAbsolute("dir", dir); err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() {
		return "", task.Invalidf("dir %.200q is not a folder", dir)
	}
	home, _ := os.UserHomeDir() // without one, no folder holds it
	home, _ = filepath.EvalSymlinks(home)
	if inside, err := filepath.Rel(resolved, home); err == nil && filepath.IsLocal(inside) {
		return "", task.Errorf(task.Forbidden, "dir %.200q is the home folder, or holds it; name a project's own folder", dir)
	} else if !c.Engine.MayImport(resolved) {
		return "", task.Errorf(task.Forbidden, "dir %.200q is in Forge's own data or cache folder; name a task by its task_id", dir)
	}
	return resolved, nil
}

// checkAbsolute refuses a relative path, since a client may start Forge in any folder.
func checkAbsolute(argument, path string) error {
	if filepath.IsAbs(path) {
		return nil
	}
	here, _ := os.Getwd() // it is only a hint
	return task.Invalidf("%s %.200q is not an absolute path; Forge was started in %s", argument, path, here)
}
