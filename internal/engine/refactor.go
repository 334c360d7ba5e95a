package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"unicode/utf8"

	"forge/internal/task"
	"forge/internal/text"
	"forge/repair"
)

// maxRefactorFiles bounds the list of files in a request.
const maxRefactorFiles = 1000

// Refactoring asks for a change to a task's code.
type Refactoring struct {
	TaskID       string   `json:"task_id"`
	Goal         string   `json:"goal" doc:"What to change, in plain words; at most 20,000 characters"`
	Files        []string `json:"files,omitempty" doc:"The only files that may change. A bare name will do where it is unique"`
	Instructions string   `json:"instructions,omitempty" doc:"Further clauses, read as the goal is"`
}

// RefactorResult is how a refactoring ended.
type RefactorResult struct {
	TaskID string `json:"task_id,omitempty"`
	repair.Refactored
}

func (r Refactoring) check() error {
	switch {
	case isBlank(r.Goal):
		return task.Invalidf("goal is empty: say what to change")
	case max(utf8.RuneCountInString(r.Goal), utf8.RuneCountInString(r.Instructions)) > maxGoal:
		return task.Invalidf("goal and instructions may each have %d characters", maxGoal)
	case !text.ValidString(r.Goal + r.Instructions):
		return task.Invalidf("goal and instructions must be UTF-8 text with no NUL character")
	case len(r.Files) > maxRefactorFiles:
		return task.Invalidf("files has %d entries; the limit is %d", len(r.Files), maxRefactorFiles)
	}
	return nil
}

func (r Refactoring) on(job repair.Job) repair.Refactoring {
	return repair.Refactoring{Job: job, Goal: r.Goal, Instructions: r.Instructions, Files: r.Files}
}

// Refactor waits for the task to stop and for other refactorings of it to end. A change that is kept gives the task a new
// report, and a new verdict.
func (e *Engine) Refactor(ctx context.Context, request Refactoring) (RefactorResult, error) {
	if request.TaskID == "" {
		return RefactorResult{}, task.Invalidf("task_id is empty")
	} else if err := request.check(); err != nil {
		return RefactorResult{}, err
	}
	ctx, finish := e.activity.begin(ctx, request.TaskID)
	defer finish()
	end, err := e.awaitTurn(ctx, request.TaskID)
	if err != nil {
		return RefactorResult{}, err
	}
	defer end()
	b, err := e.stoppedBuild(ctx, request)
	if err != nil {
		return RefactorResult{}, err
	}
	work := request.on(b.job())
	if !e.shown(b.record).ReportStale {
		work.Verified = b.record.Report.Report
	}
	result, err := work.Run(ctx)
	if err == nil && (len(result.Patch) > 0 || b.agent != nil) {
		err = b.keepRefactoring(context.WithoutCancel(ctx), result)
	} else {
		err = cmp.Or(err, b.closeRun(ctx, err == nil))
	}
	if cause := context.Cause(ctx); err != nil && cause != nil {
		err = cause
	} else if err == nil {
		b.emit(Event{Kind: Refactored, Message: string(result.Status) + ": " + result.Summary})
	}
	return RefactorResult{TaskID: request.TaskID, Refactored: result}, err
}

// stoppedBuild waits for a task to stop, and takes its build up again.
func (e *Engine) stoppedBuild(ctx context.Context, request Refactoring) (*build, error) {
	record, err := e.awaitStop(ctx, request.TaskID, nil)
	if err = cmp.Or(err, checkSettled(record.Task)); err != nil {
		return nil, err
	}
	record.Work.Again, record.Work.Refactored, record.Work.Course = againRefactor, nil, onward(record.Work.Course)
	request.TaskID = ""
	record.Work.Refactoring, _ = json.Marshal(request) // strings always marshal
	b, err := e.newBuild(ctx, record)
	if err != nil {
		return nil, err
	}
	if err := b.recall(ctx); err != nil {
		return nil, err
	}
	return b, b.openRun(ctx)
}

func (b *build) keepRefactoring(ctx context.Context, result repair.Refactored) error {
	if b.record.State != task.Completed && b.record.State != task.Failed { // it has no verdict, and gets none by this
		return cmp.Or(b.closeRun(ctx, true), b.share(ctx))
	}
	if len(result.Patch) > 0 {
		if err := b.publish(ctx, *result.Seen); err != nil {
			return err
		}
		b.restage(result.Report)
		b.conclude(b.verdict())
	}
	return cmp.Or(b.closeRun(ctx, true), b.share(ctx), b.save(ctx))
}

// refactorAsQueued does the refactoring that the record asks for, once the files have been checked as they are.
func (b *build) refactorAsQueued(ctx context.Context) error {
	var request Refactoring
	seen, err := repair.Observe(ctx, b.battery)
	if err = cmp.Or(err, json.Unmarshal(b.record.Work.Refactoring, &request)); err != nil {
		return err
	}
	work := request.on(b.job())
	work.Seen = &seen
	result, err := work.Run(ctx)
	if task.CodeOf(err) == task.InvalidRequest { // a file that it names is not there
		result = repair.Refactored{Status: repair.Unchanged, Summary: err.Error(), ModifiedFiles: []string{}, Unmet: []string{err.Error()}, Report: seen.Report, Seen: &seen}
	} else if err != nil {
		return err
	}
	b.repaired = result.Seen
	b.restage(result.Seen.Report)
	b.emit(Event{Kind: Refactored, Message: string(result.Status) + ": " + result.Summary})
	b.record.Work.Refactored, err = json.Marshal(result)
	return err
}
