package repair

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/verify"
)

// Observation is what the battery saw of one tree.
type Observation struct {
	Report task.Report  `json:"report"`
	Ledger []task.Entry `json:"ledger"`
	// Passed and Failed count the runs of each test that ended so.
	Passed map[string]int `json:"passed"`
	Failed map[string]int `json:"failed"`
}

// notStarted matches what runners report in the place of the tests that they could not load or set up.
var notStarted = regexp.MustCompile(`^\S+::\S+\.[cm]?[jt]sx? |collection failure|the file did not run|_FailedTest|(setUp|tearDown)(Class|Module) \(|^\S*::\w+\) `)

// Observe makes the checks that a run has yet to make.
func Observe(ctx context.Context, run *verify.Run) (Observation, error) {
	var open []task.CheckName
	for _, check := range run.Report().Checks {
		if check.Status == task.CheckSkipped && check.Name != task.Requirements {
			open = append(open, check.Name)
		}
	}
	_, err := run.Check(ctx, open...)
	if err == nil {
		_, err = run.Check(ctx, task.Requirements)
	}
	seen := Observation{Report: run.Report(), Ledger: run.Ledger(), Passed: map[string]int{}, Failed: map[string]int{}}
	for _, test := range run.Tests() {
		if test.Status == toolchain.TestPassed {
			seen.Passed[test.ID]++
		} else if test.Status == toolchain.TestFailed && !notStarted.MatchString(test.ID+" "+test.Message) {
			seen.Failed[test.ID]++
		}
	}
	return seen, err
}

func (o Observation) check(name task.CheckName) task.Check {
	return o.Report.Checks[slices.IndexFunc(o.Report.Checks, func(c task.Check) bool { return c.Name == name })]
}

func (o Observation) testsPassed() (count int) {
	for _, runs := range o.Passed {
		count += runs
	}
	return count
}

// glance makes the checks of the draft that the fixers go by. They count toward observe, unless the draft changes first.
func (b *bench) glance(ctx context.Context) (task.Report, error) {
	if isNew, err := b.begin(ctx); err != nil {
		return task.Report{}, err
	} else if !isNew {
		return b.run.Report(), nil
	}
	_, err := b.run.Check(ctx, task.Syntax, task.Lint, task.Build)
	return b.run.Report(), err
}

// observe makes all the checks of the draft.
func (b *bench) observe(ctx context.Context) (Observation, error) {
	if _, err := b.begin(ctx); err != nil {
		return Observation{}, err
	}
	return Observe(ctx, b.run)
}

const screenshots = "screenshots"

func (b *bench) begin(ctx context.Context) (isNew bool, _ error) {
	tree, err := b.draft.Hash()
	if err != nil || b.run != nil && tree == b.runOf {
		return false, err
	}
	options := b.Options
	if options.Artifacts != "" {
		options.Artifacts = b.scratch.Sub(screenshots)
	}
	if err := b.closeRun(); err != nil {
		return false, err
	}
	b.run, err = b.Battery.Begin(ctx, b.draft, options)
	b.runOf = tree
	return true, err
}

func (b *bench) closeRun() (err error) {
	if b.run != nil {
		err, b.run = b.run.Close(), nil
	}
	return err
}

// keepArtifacts hands over the files that the latest run's report names.
func (b *bench) keepArtifacts(report task.Report) (err error) {
	const maxBytes = 64 << 20
	for _, check := range report.Checks {
		for _, name := range check.Artifacts {
			data, readErr := b.scratch.Sub(screenshots).Read(name, maxBytes)
			err = errors.Join(err, readErr, b.Options.Artifacts.Write(name, data))
		}
	}
	return err
}
