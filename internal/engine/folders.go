package engine

import (
	"context"
	"errors"
	"os"

	"forge/internal/agent"
	"forge/internal/model"
	"forge/internal/origin"
	"forge/internal/patch"
	"forge/internal/store"
	"forge/internal/task"
	"forge/repair"
	"forge/verify"
	"forge/workspaces"
)

// FolderJob is work on a folder of the user's own, which is no task. It is done on a copy, and written back at its end.
type FolderJob struct {
	// Dir is an absolute path with no link in it.
	Dir      string
	Budget   float64
	IsDryRun bool
	// Listener, if set, gets this job's events, perhaps several at once.
	Listener func(Event)
}

func (e *Engine) emitFor(folder FolderJob, event Event) {
	e.emit(event)
	if folder.Listener != nil {
		event.Message = e.config.Redactor.String(event.Message)
		folder.Listener(event)
	}
}

func (e *Engine) progressOf(folder FolderJob) func(string) {
	return func(message string) { e.emitFor(folder, Event{Kind: Progressed, Message: message}) }
}

// FolderRepair is how the repair of a folder ended.
type FolderRepair struct {
	Passed        bool          `json:"passed"`
	ModifiedFiles []string      `json:"modified_files"`
	Diff          string        `json:"diff"`
	Repairs       []task.Repair `json:"repairs"`
	Report        task.Report   `json:"report"`
	// CutShort says why a model's work ended early.
	CutShort string `json:"cut_short,omitempty"`
}

// RepairFolder runs the repair loop on a folder.
func (e *Engine) RepairFolder(ctx context.Context, folder FolderJob) (FolderRepair, error) {
	result := FolderRepair{Repairs: []task.Repair{}}
	err := e.onCopy(ctx, folder, "Repair "+folder.Dir, func(job repair.Job) (patch.Patch, error) {
		repaired, err := repair.Loop{Job: job, Record: func(attempt task.Repair) error {
			result.Repairs = append(result.Repairs, attempt)
			e.emitFor(folder, repairEvent(attempt))
			return nil
		}}.Run(ctx)
		result.Passed, result.Report = repaired.Report.Passed, repaired.Report
		result.ModifiedFiles, result.Diff = repaired.Patch.Files(), e.config.Redactor.String(repaired.Patch.Diff())
		if repaired.CutShort != nil {
			result.CutShort = e.config.Redactor.String(repaired.CutShort.Error())
		}
		return repaired.Patch, err
	})
	return result, err
}

// RefactorFolder is Refactor for a folder. The request names no task.
func (e *Engine) RefactorFolder(ctx context.Context, folder FolderJob, request Refactoring) (result RefactorResult, _ error) {
	if err := request.check(); err != nil {
		return result, err
	}
	err := e.onCopy(ctx, folder, request.Goal, func(job repair.Job) (_ patch.Patch, err error) {
		result.Refactored, err = request.on(job).Run(ctx)
		return result.Patch, err
	})
	return result, err
}

func (e *Engine) onCopy(ctx context.Context, folder FolderJob, title string, work func(repair.Job) (patch.Patch, error)) (err error) {
	if err := checkBudget(folder.Budget); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "forge-copy-")
	if err != nil {
		return err
	}
	progress := e.progressOf(folder)
	job := repair.Job{
		Project: workspaces.Folder(dir), Battery: e.config.Battery, Attempts: e.config.RepairAttempts, Known: e.config.Models.Known,
		Options: verify.Options{MaxFindings: mostFolderFindings, Progress: progress},
	}
	defer func() { err = errors.Join(err, job.Project.Destroy()) }()
	if err := e.config.Imports.Fetch(ctx, e.config.Sandbox, origin.Origin{LocalPath: folder.Dir}, job.Project); err != nil {
		return err
	}
	if job.Options.Config, err = verify.ReadConfig(job.Project); err != nil {
		return err
	}
	if e.config.Models.Set != nil {
		job.Model = func(ctx context.Context, draft workspaces.Folder) (*agent.Agent, error) {
			run, err := e.Graph().Open(ctx, store.Run{ID: task.NewRunID(), Kind: store.FolderRun, Title: Title(title), Folder: folder.Dir}, draft)
			if err != nil {
				return nil, err
			}
			return e.newAgent(agent.Config{
				Models: e.config.Models.Set, Run: run, Folder: draft, Progress: progress,
				OnCall: func(ref model.Ref, usage task.Usage, err error) { e.emitFor(folder, modelCalled(ref, usage, err)) },
			}, folder.Budget, nil)
		}
	}
	changes, err := work(job)
	if err != nil || folder.IsDryRun {
		return err
	}
	return changes.ApplyTo(workspaces.Folder(folder.Dir))
}
