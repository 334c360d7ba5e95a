package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"forge/internal/patch"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

// Loop is the repair of one project.
type Loop struct {
	Job
	// Seen, unless nil, is what the battery has just observed of the project.
	Seen *Observation
	// History holds the project's earlier attempts, which LoopGuard goes on from.
	History []task.Repair
	// KeepsTests keeps even the fixers from the tests.
	KeepsTests bool
	// Record is told of each attempt once it has ended, and before its patch reaches the project.
	Record func(task.Repair) error
}

// Repaired is where the loop left a project.
type Repaired struct {
	Observation
	// Patch is all that was kept.
	Patch patch.Patch
	// CutShort says why the model's work ended before LoopGuard ended it, if it did.
	CutShort error
}

// CanHelp reports whether the loop has anything to say about a report.
func CanHelp(report task.Report) bool { return len(faultsOf(report)) > 0 }

// looping is a loop under way. Its observation is always that of best, whose hash is tree.
type looping struct {
	*bench
	Repaired
	loop   Loop
	guard  *loopGuard
	tree   string
	banned map[string]bool
	// notes say what the fixers last declined.
	notes []string
	// hasAsked says that the model has had its turn.
	hasAsked bool
}

// Run repairs the project in place, and leaves it as its best snapshot, also after an error.
func (l Loop) Run(ctx context.Context) (_ Repaired, err error) {
	b, err := l.open()
	if err != nil {
		return Repaired{}, err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	s := &looping{bench: b, loop: l, banned: map[string]bool{}}
	if s.tree, err = b.best.Hash(); err != nil {
		return Repaired{}, err
	}
	s.guard = newLoopGuard(l.Attempts, l.History, s.tree)
	if l.Seen != nil {
		s.Observation = *l.Seen
	} else if err := s.observeBest(ctx); err != nil {
		return Repaired{}, err
	}
	for hasTried := true; hasTried && s.guard.allowsMore() && len(s.open()) > 0; {
		if hasTried, err = s.tryFixers(ctx); err == nil && !hasTried {
			hasTried, err = s.tryModel(ctx)
		}
		if err != nil {
			return s.Repaired, err
		}
	}
	return s.Repaired, s.reportTheRest()
}

func (s *looping) observeBest(ctx context.Context) (err error) {
	if s.Observation, err = s.observe(ctx); err != nil {
		return err
	}
	return s.keepArtifacts(s.Report)
}

// open returns the faults that a patch may answer.
func (s *looping) open() []fault { return ofTheCode(faultsOf(s.Report)) }

func (s *looping) tryFixers(ctx context.Context) (hasTried bool, _ error) {
	f := &fixing{
		mayChange: func(name string) bool { return !s.loop.KeepsTests || !syntax.IsTest(name) },
		banned:    s.banned, testsFail: s.check(task.Tests).Status == task.CheckFailed,
		isWorthRunning: func() bool {
			var attempt task.Repair
			return s.describe(&attempt) == nil && attempt.Outcome == ""
		},
	}
	err := s.fix(ctx, f, s.Report)
	if s.notes = f.notes; err != nil || len(f.used) == 0 {
		return false, err
	}
	tried, err := s.weigh(ctx, task.Repair{Class: f.used[0].class, Fixer: f.names()})
	if err != nil {
		return false, err
	}
	if !tried.Attempt.IsKept() { // the others may do better without the last
		last := f.used[len(f.used)-1].name
		s.banned[last] = true
		s.banned["spelling"] = s.banned["spelling"] || last == "imports" // a name that an import would supply is no misspelling
	}
	return true, s.settle(tried)
}

// trial is an attempt that has been weighed.
type trial struct {
	Attempt task.Repair `json:"attempt"`
	// Seen is nil unless the battery ran.
	Seen *Observation `json:"seen,omitempty"`
}

// describe fills in what the draft changes, and refuses the attempt if LoopGuard knows it.
func (s *looping) describe(attempt *task.Repair) (err error) {
	changes, err := s.drafted()
	if err != nil {
		return err
	}
	attempt.Hash, attempt.Diff, attempt.Files, attempt.Base = changes.Hash(), s.shown(changes), changes.Files(), s.tree
	if attempt.Tree, err = s.draft.Hash(); len(changes) == 0 {
		attempt.Outcome, attempt.Reason = task.RepairRefused, "it changes nothing in the end"
	} else if why := s.guard.repeats(attempt.Hash, attempt.Tree); why != "" {
		attempt.Outcome, attempt.Reason = task.RepairRefused, why
	}
	return err
}

// shown returns a diff that is fit to keep in a task.
func (b *bench) shown(changes patch.Patch) string {
	const maxBytes = 200_000
	diff := b.masked(changes.Diff())
	if len(diff) > maxBytes {
		diff = diff[:strings.LastIndexByte(diff[:maxBytes], '\n')+1] + "[the rest is left out]\n"
	}
	return diff
}

// weigh has the battery judge the draft. It leaves the draft as the project is to be.
func (s *looping) weigh(ctx context.Context, attempt task.Repair) (trial, error) {
	if err := s.describe(&attempt); err != nil || attempt.Outcome != "" {
		return trial{Attempt: attempt}, errors.Join(err, s.rollBack())
	}
	seen, err := s.observe(ctx)
	if err != nil {
		return trial{}, err
	}
	c, left := comparison{before: s.Observation, after: seen, touched: attempt.Files, isMechanical: attempt.Fixer != modelFixer}, faultsOf(seen.Report)
	switch broken := c.broken(); {
	case broken != "":
		attempt.Outcome, attempt.Reason = task.RepairRolledBack, broken
	case seen.Report.Passed:
		attempt.Outcome, attempt.Reason = task.RepairFixed, "it answers "+some(s.open())
	case c.isBetter():
		attempt.Outcome = task.RepairImproved
		attempt.Reason = fmt.Sprintf("it answers %s; %s left", cmp.Or(some(beyond(s.open(), left, c.identity)), "more tests"), text.Count(len(left), "fault"))
	default:
		attempt.Outcome, attempt.Reason = task.RepairRolledBack, "it is no better: "+some(left)
	}
	if attempt.IsKept() {
		return trial{attempt, &seen}, s.keepArtifacts(seen.Report)
	}
	return trial{attempt, &seen}, s.rollBack()
}

// settle records a trial, and brings a patch that is kept into the project.
func (s *looping) settle(tried trial) error {
	attempt := s.guard.add(tried.Attempt)
	if err := s.loop.Record(attempt); err != nil || !attempt.IsKept() {
		return err
	}
	changes, err := s.keep()
	if err == nil {
		s.Observation, s.Patch, s.tree = *tried.Seen, s.Patch.Then(changes), attempt.Tree
	}
	return err
}

// reportTheRest says why the loop leaves the faults that it does, unless the history has that already.
func (s *looping) reportTheRest() error {
	open := s.open()
	var reports []task.Repair
	if ofMachine := faultsOf(s.Report)[len(open):]; len(ofMachine) > 0 {
		reports = append(reports, task.Repair{Class: task.EnvironmentFault, Reason: "not the code's fault, so not patched: " + some(ofMachine)})
	}
	if len(open) > 0 && len(s.notes) > 0 {
		reports = append(reports, task.Repair{Class: open[0].class, Reason: s.masked(strings.Join(s.notes, "; "))})
	}
	for _, report := range reports {
		report.Fixer, report.Outcome, report.Files, report.Base, report.Tree = "none", task.RepairReported, []string{}, s.tree, s.tree
		if slices.ContainsFunc(s.loop.History, func(old task.Repair) bool { return old.Tree == s.tree && old.Reason == report.Reason }) {
			continue
		} else if err := s.loop.Record(report); err != nil {
			return err
		}
	}
	return nil
}
