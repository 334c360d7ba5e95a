// Package repair changes code that exists: it repairs what the battery finds, and refactors on request. It works on a
// draft, and a change reaches the project only once the battery has seen that it breaks nothing.
package repair

import (
	"context"
	"errors"
	"os"

	"forge/internal/agent"
	"forge/internal/packages"
	"forge/internal/patch"
	"forge/repair/internal/mend"
	"forge/verify"
	"forge/workspaces"
)

// Job is a project, and all that work on it may use.
type Job struct {
	Project workspaces.Folder
	// Journal lets a change to Project be finished after a crash.
	Journal patch.Journal
	Battery verify.Battery
	// Options are those of the project's own verification. Its Artifacts get the screenshots of a change that is kept.
	Options verify.Options
	// Attempts is how many patches may be tried.
	Attempts int
	// Known are the packages that may be installed, besides those that Asked names. Asked is the project's goal, if any.
	Known *packages.Known
	Asked string
	// Model, unless nil, returns the agent for a folder. It is called only when there is work for one.
	Model func(context.Context, workspaces.Folder) (*agent.Agent, error)
}

// bench is a job under way. Best is the project as of the last change that was kept, and draft is where the next is made.
// Both are copies, since a command may be writing in the project meanwhile.
type bench struct {
	Job
	scratch, best, draft workspaces.Folder
	mender               *mend.Mender
	// run is the battery's latest, and runOf the hash of the draft that it is about.
	run   *verify.Run
	runOf string
}

func (j Job) open() (*bench, error) {
	dir, err := os.MkdirTemp("", "forge-repair-")
	if err != nil {
		return nil, err
	}
	if j.Options.Progress == nil {
		j.Options.Progress = func(string) {}
	}
	scratch := workspaces.Folder(dir)
	b := &bench{Job: j, scratch: scratch, best: scratch.Sub("best"), draft: scratch.Sub("draft"), mender: mend.New(j.Battery.Tools)}
	if err = copyTree(j.Project, b.best); err == nil {
		err = copyTree(b.best, b.draft)
	}
	if err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

func copyTree(from, to workspaces.Folder) error {
	tree, err := from.Select(nil)
	if err != nil {
		return err
	}
	return tree.CopyTo(string(to))
}

func (b *bench) close() error {
	return errors.Join(b.closeRun(), b.mender.Close(), b.scratch.Destroy())
}

// drafted returns what the draft changes.
func (b *bench) drafted() (patch.Patch, error) { return patch.Between(b.best, b.draft) }

// keep makes the draft's changes in the project.
func (b *bench) keep() (patch.Patch, error) {
	changes, err := b.drafted()
	if err == nil {
		err = b.Journal.Apply(changes, b.Project)
	}
	if err != nil {
		return nil, err
	}
	return changes, changes.ApplyTo(b.best)
}

// rollBack makes the draft the same as best again.
func (b *bench) rollBack() error {
	changes, err := b.drafted()
	return errors.Join(err, changes.Reversed().ApplyTo(b.draft))
}

func (b *bench) masked(text string) string { return b.Battery.Redactor.String(text) }
