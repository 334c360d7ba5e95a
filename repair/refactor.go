package repair

import (
	"context"
	"errors"
	"slices"
	"strings"

	"forge/internal/patch"
	"forge/internal/task"
	"forge/internal/text"
	"forge/repair/internal/wish"
)

// Refactoring is a change to a project that is asked for in words.
type Refactoring struct {
	Job
	Goal, Instructions string
	// Files, if there are any, are the only ones that may change. A bare name will do where it is unique.
	Files []string
	// Verified, unless nil, is a report of the project as it is. It stands if nothing has to change.
	Verified *task.Report
	// Seen, unless nil, is what the battery has just observed of it.
	Seen *Observation
}

// Status is how a refactoring ended.
type Status string

// The statuses.
const (
	Completed Status = "COMPLETED" // every clause was checked and holds, even if no file had to change
	Partial   Status = "PARTIAL"   // some are unmet
	Unchanged Status = "UNCHANGED" // none holds, and nothing changed
	Failed    Status = "FAILED"    // the change broke something, and was not kept
)

// Refactored is the result of a refactoring.
type Refactored struct {
	Status        Status      `json:"status" enum:"COMPLETED,PARTIAL,UNCHANGED,FAILED"`
	Summary       string      `json:"summary"`
	ModifiedFiles []string    `json:"modified_files"`
	Diff          string      `json:"diff" doc:"With secrets masked"`
	Unmet         []string    `json:"unmet" doc:"Each clause that does not hold, with the reason"`
	Report        task.Report `json:"report" doc:"Of the files as they are now; if FAILED, of the change that was not kept"`
	RejectedDiff  string      `json:"rejected_diff,omitempty" doc:"If FAILED, the change that was not kept"`

	// Patch is what was kept. Seen is nil unless the battery ran on the files as they are now.
	Patch patch.Patch  `json:"-"`
	Seen  *Observation `json:"-"`
}

// IsCompleted reports whether every clause holds.
func (r Refactored) IsCompleted() bool { return r.Status == Completed }

// clause is a wish, and what has come of it.
type clause struct {
	wish.Wish
	// only are the files that it may change, or nil for all.
	only []string
	// said tells what was done or seen. left is why the clause does not hold; it holds if that is empty.
	said string
	left []string
}

// refactoring is one under way.
type refactoring struct {
	*bench
	clauses []*clause
	// seen is the observation of best, once there is one.
	seen *Observation
	kept patch.Patch
	// rejected is the last change that broke something.
	rejected *rejection
}

type rejection struct {
	Why    string      `json:"why"`
	Diff   string      `json:"diff"`
	Report task.Report `json:"report"`
}

// Run refactors the project in place. If the change breaks anything, or after an error, no byte of it has changed.
func (r Refactoring) Run(ctx context.Context) (_ Refactored, err error) {
	b, err := r.open()
	if err != nil {
		return Refactored{}, err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	s := &refactoring{bench: b, seen: r.Seen}
	if err := s.read(r); err != nil {
		return Refactored{}, err
	}
	if err := s.rewrite(ctx); err != nil {
		return Refactored{}, err
	}
	if s.rejected == nil {
		if err := s.askModel(ctx, r); err != nil {
			return Refactored{}, err
		}
	}
	report := r.Verified
	if report == nil || s.seen != nil || slices.ContainsFunc(s.clauses, func(c *clause) bool { return c.Aim == wish.Unbroken }) {
		if err := s.observeBest(ctx); err != nil {
			return Refactored{}, err
		}
		report = &s.seen.Report
	}
	for _, c := range s.clauses {
		s.confirm(c, *report)
	}
	return s.result(*report), r.Journal.Apply(s.kept, r.Project)
}

// observeBest looks at the files as they were before the draft, unless that has been done.
func (s *refactoring) observeBest(ctx context.Context) error {
	if s.seen != nil {
		return nil
	}
	changes, err := s.drafted()
	if err = errors.Join(err, changes.Reversed().ApplyTo(s.draft)); err != nil {
		return err
	}
	seen, err := s.observe(ctx)
	if s.seen = &seen; err != nil {
		return err
	}
	return errors.Join(s.keepArtifacts(seen.Report), changes.ApplyTo(s.draft))
}

func (s *refactoring) result(report task.Report) Refactored {
	result := Refactored{ModifiedFiles: s.kept.Files(), Diff: s.masked(s.kept.Diff()), Unmet: []string{}, Report: report, Patch: s.kept, Seen: s.seen}
	var said []string
	anyHolds := false
	for _, c := range s.clauses {
		if len(c.left) > 0 {
			result.Unmet = append(result.Unmet, s.masked(c.Text+": "+strings.Join(atMost(c.left), "; ")))
		}
		if anyHolds = anyHolds || len(c.left) == 0 && c.Aim <= wish.Remove; c.said != "" {
			said = append(said, strings.TrimSuffix(c.said, "."))
		}
	}
	switch {
	case len(s.kept) == 0 && s.rejected != nil:
		result.Status, result.Report, result.RejectedDiff = Failed, s.rejected.Report, s.rejected.Diff
		said = []string{"The change was not kept, since " + s.rejected.Why}
	case len(result.Unmet) == 0:
		result.Status = Completed
	case len(s.kept) > 0 || anyHolds:
		result.Status = Partial
	default:
		result.Status = Unchanged
	}
	said = append(said, text.Count(len(s.kept), "file")+" changed")
	if len(result.Unmet) > 0 {
		said = append(said, text.Count(len(result.Unmet), "clause")+" unmet")
	}
	if len(s.kept) > 0 && s.seen.testsPassed() == 0 {
		said = append(said, "No test passes, so none shows that the behaviour is the same")
	}
	result.Summary = s.masked(strings.Join(said, ". ") + ".")
	return result
}

func atMost(reasons []string) []string {
	const most = 20
	if more := len(reasons) - most; more > 0 {
		return append(reasons[:most:most], "and "+text.Count(more, "more place"))
	}
	return reasons
}
