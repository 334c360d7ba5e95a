package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"forge/internal/rungraph"
	"forge/internal/task"
	"forge/verify"
	"forge/workspaces"
)

// checks is what one request knows of the battery's results.
type checks struct {
	// report is that of the files as they are. isUnchecked says that a change awaits one, and hadChange that one has had it.
	report                 *task.Report
	isUnchecked, hadChange bool
	// hasStrayChange says that files were changed off the record.
	hasStrayChange bool
	// unseen names the changed files that the checks pass over.
	unseen []string
	// before has the findings of checks, by name, on the files as they were before the conversation's changes.
	before map[task.CheckName][]task.Finding
	// fixes counts how often the model was sent back to work, and told is the tree that it was last sent back on.
	fixes int
	told  string
}

// checked is the content of a check's step.
type checked struct {
	Passed  bool                                `json:"passed"`
	Remains string                              `json:"remains"`
	Checks  map[task.CheckName]task.CheckStatus `json:"checks"`
}

func (r *request) hasChanged() bool { return r.report != nil && r.hadChange }

// judge sends the model back to work for as long as that may help.
func (r *request) judge(ctx context.Context) (string, error) {
	if r.isUnchecked {
		if err := r.check(ctx); err != nil {
			return "", err
		}
	}
	if !r.hasChanged() || r.report.TreeSHA256 == r.told || r.fixes >= r.config.MaxFixes {
		return "", nil
	}
	remains, isNew := r.faults()
	if remains == "" || !isNew && r.told != "" { // an old fault may be what was asked about, so the model hears of it once
		return "", nil
	}
	r.fixes, r.told = r.fixes+1, r.report.TreeSHA256
	r.tell(Event{Type: Progress, Text: "the checks fail, and the model is told why"})
	return remains, nil
}

func (w *worker) checkNow(ctx context.Context, _ struct{}) (string, error) {
	if !w.isUnchecked { // a change that was approved is checked in any case
		if err := w.permit(ctx, Question{Kind: AboutCommand, Tool: checkName, Text: "Run the project's checks and tests in the sandbox?", Always: "every check"}); err != nil {
			return "", err
		}
	}
	if err := w.check(ctx); err != nil {
		return "", err
	} else if remains, _ := w.faults(); remains != "" {
		return "", errors.New(remains)
	}
	var lines []string
	for _, check := range w.report.Checks {
		lines = append(lines, fmt.Sprintf("%s %s: %s", check.Name, check.Status, check.Summary))
	}
	return strings.Join(lines, "\n"), nil
}

// check runs the battery. Findings that the code had before the conversation are accepted, as far as a baseline could accept them.
func (r *request) check(ctx context.Context) error {
	r.tell(Event{Type: Progress, Text: "running the checks"})
	report, err := r.observe(ctx, r.config.Folder, nil)
	if unknown := failing(report, func(name task.CheckName) bool { return r.before[name] == nil }); err == nil && unknown != nil {
		err = r.learnBefore(ctx, unknown)
		again := failing(report, func(name task.CheckName) bool {
			return slices.Contains(unknown, name) && slices.ContainsFunc(r.before[name], func(f task.Finding) bool { return f.Blocking && f.Fingerprint != "" })
		})
		if err == nil && again != nil {
			report, err = r.amend(ctx, report, again)
		}
	}
	if err = cmp.Or(err, r.findUnseen(ctx)); err != nil {
		return err
	}
	r.report, r.hadChange, r.isUnchecked = &report, r.hadChange || r.isUnchecked, false
	step := checked{Passed: report.Passed, Checks: map[task.CheckName]task.CheckStatus{}}
	step.Remains, _ = r.faults()
	for _, check := range report.Checks {
		step.Checks[check.Name] = check.Status
	}
	_, err = rungraph.Note(ctx, r.run, rungraph.Check, step)
	return err
}

func failing(report task.Report, isWanted func(task.CheckName) bool) (names []task.CheckName) {
	for _, check := range report.Checks {
		if check.Status == task.CheckFailed && isWanted(check.Name) {
			names = append(names, check.Name)
		}
	}
	return names
}

// observe makes some checks, or all. A forge.toml that cannot be read is a fault that the model can mend.
func (r *request) observe(ctx context.Context, folder workspaces.Folder, only []task.CheckName) (_ task.Report, err error) {
	const mostFindings = 5000
	options := verify.Options{Checks: only, MaxFindings: mostFindings, Progress: func(message string) { r.tell(Event{Type: Progress, Text: message}) }}
	for _, findings := range r.before {
		if folder == r.config.Folder {
			options.Inherited = append(options.Inherited, findings...)
		}
	}
	var run *verify.Run
	if options.Config, err = verify.ReadConfig(folder); err == nil {
		run, err = r.config.Battery.Begin(ctx, folder, options)
	}
	if task.CodeOf(err) == task.InvalidRequest {
		fault := task.Fault("bad-settings", "", 0, err.Error())
		fault.Blocking = true
		return task.NewReport(err.Error(), []task.Check{{Name: task.Syntax, Status: task.CheckFailed, Summary: "no check could be made", Findings: []task.Finding{fault}}}), nil
	} else if err != nil {
		return task.Report{}, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	return run.CheckAll(ctx)
}

// learnBefore makes some checks on a copy from which the conversation's changes are taken out.
func (r *request) learnBefore(ctx context.Context, names []task.CheckName) (err error) {
	r.tell(Event{Type: Progress, Text: "looking at what failed before the change"})
	past, err := r.history(ctx)
	if err != nil {
		return err
	}
	scratch, err := r.checkout.Copy(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	u, err := r.undoing(ctx, past.editsFrom(0), scratch.Folder)
	if err = cmp.Or(err, u.patch.ApplyTo(scratch.Folder)); err != nil {
		return err
	}
	report, err := r.observe(ctx, scratch.Folder, names)
	if r.before == nil {
		r.before = map[task.CheckName][]task.Finding{}
	}
	for _, check := range report.Checks {
		if !slices.Contains(names, check.Name) {
			continue
		}
		// A file that could not be taken back has the conversation's own faults, as may any that a server has written.
		r.before[check.Name] = slices.DeleteFunc(append([]task.Finding{}, check.Findings...), func(f task.Finding) bool {
			return slices.Contains(u.left, f.File) || r.hasStrayChange
		})
	}
	return err
}

// amend makes some of a report's checks again.
func (r *request) amend(ctx context.Context, report task.Report, names []task.CheckName) (task.Report, error) {
	again, err := r.observe(ctx, r.config.Folder, names)
	if err != nil {
		return report, err
	} else if again.TreeSHA256 != report.TreeSHA256 { // the person is at work too
		return r.observe(ctx, r.config.Folder, nil)
	}
	for i, check := range again.Checks {
		if slices.Contains(names, check.Name) {
			report.Checks[i] = check
		}
	}
	return task.NewReport(report.TreeSHA256, report.Checks), nil
}
