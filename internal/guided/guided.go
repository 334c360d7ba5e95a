// Package guided has a model build what no template can: first a test file for each open entry of the ledger, then the
// code. Forge makes the stub that those tests must fail against, and freezes them. The model's word counts for nothing.
package guided

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"forge/internal/agent"
	"forge/internal/packages"
	"forge/internal/task"
	"forge/synth"
	"forge/verify"
)

// Fill has the model complete a blueprint, if the reading leaves room for that. A model that cannot is done without.
func Fill(ctx context.Context, model *agent.Agent, reading *synth.Reading) (filled *synth.Reading, err error) {
	unaided, err := reading.Filled(nil)
	if err != nil {
		return nil, err
	}
	if project, err := unaided.Render(); err != nil || len(Open(project)) == 0 { // all that is unmet is beyond any model
		return unaided, err
	}
	if prompt, schema, isNeeded := reading.Question(); isNeeded {
		err = model.Ask(ctx, prompt, schema, func(outline json.RawMessage) (err error) {
			filled, err = reading.Filled(outline)
			return err
		})
		if !canGoOn(err) {
			return nil, err
		} else if err == nil {
			return filled, nil
		}
		model.Progress(err.Error())
	}
	return unaided, nil
}

// canGoOn reports whether a job ended in a way that leaves sense in starting another.
func canGoOn(err error) bool {
	gaveUp, ok := errors.AsType[*agent.GaveUp](err)
	return err == nil || ok && !gaveUp.ForGood
}

// Build is a model's work on a project that is in its agent's folder, and in its run's latest snapshot.
type Build struct {
	Agent   *agent.Agent
	Battery verify.Battery
	// Options are those of the task's own verification, read before the model could touch anything.
	Options verify.Options
	Known   *packages.Known
	// Asked is the goal with its requirements.
	Asked   string
	Project *synth.Project
	// Memories are a peer's notes on like goals. They are shown as data, and allow nothing.
	Memories []string

	// base has the hash of each file as it was before the model's work.
	base    map[string]string
	clauses []*clause
	// isCoding says that the time for writing tests is over.
	isCoding bool
	// judged is the tree as the last check left it.
	judged string
	// vetted is the state of the samples in which they were last seen to be sound.
	vetted string
	best   best
	// isClosed says that the tests have had their last trial.
	isClosed bool
}

// clause is an entry of the ledger that needs the model's tests.
type clause struct {
	index int
	text  string
	// file is where its tests are, or are to be.
	file string
	// tests are those that failed against the stub. Once there are any, the file is frozen at this hash.
	tests  []string
	frozen string
	// tree is the project at that moment, and declared holds the functions and classes that the model had added by then.
	tree     string
	declared []string
	// packages are those that it names.
	packages []packages.Package
	// fault is what was last wrong with the file, and attempts how often something was.
	fault    string
	attempts int
}

// Open returns the indexes of a project's entries that a model's tests could prove.
func Open(project *synth.Project) (open []int) {
	for i, entry := range project.Ledger {
		if entry.Status == task.EntryUnmet && len(entry.Awaited) == 0 && !slices.Contains(project.Impossible, i) {
			open = append(open, i)
		}
	}
	return open
}

// IsNeeded reports whether a model has work in a project. In existing code, a clause may just ask that a check pass.
func IsNeeded(project *synth.Project) bool {
	return len(Open(project)) > 0 || len(project.Files) == 0 && slices.ContainsFunc(project.Ledger, func(e task.Entry) bool { return len(e.Awaited) > 0 })
}

func (b *Build) isBare() bool {
	return slices.Contains([]string{"library", "program", "page"}, b.Project.Kind)
}

func (b *Build) isExisting() bool { return len(b.Project.Files) == 0 }

// Run returns the ledger with the evidence that the battery is to look for, under b.Options. It does so with an error
// too, which says why the work was cut short.
func (b *Build) Run(ctx context.Context) ([]task.Entry, error) {
	b.base = b.Agent.Run.Files()
	number := 0
	for _, i := range Open(b.Project) {
		c := &clause{index: i, text: b.Project.Ledger[i].Text}
		for c.file == "" || b.base[c.file] != "" { // an earlier task may have left files of these names
			number++
			c.file = fmt.Sprintf(b.Project.Guide.TestFile, number)
		}
		b.clauses = append(b.clauses, c)
	}
	if b.isBare() {
		b.Options.TestTimeout = bareTestTime
	}
	err := b.work(ctx)
	if ctx.Err() == nil && (b.isCoding || slices.ContainsFunc(b.clauses, (*clause).isFrozen)) {
		err = cmp.Or(b.close(ctx), err)
	}
	return b.ledger(err), err
}

// bareTestTime is how long the tests of a bare project, which are all the model's, may take.
const bareTestTime = time.Minute

func (b *Build) work(ctx context.Context) error {
	if err := b.inherit(ctx); err != nil {
		return err
	}
	if len(b.clauses) == 0 { // only that checks pass is asked, which is the repair loop's work
		return nil
	}
	if err := b.pinNamed(ctx); err != nil {
		return err
	}
	err := b.writeTests(ctx)
	if !canGoOn(err) || !slices.ContainsFunc(b.clauses, (*clause).isFrozen) {
		return err
	} else if err != nil {
		b.Agent.Progress(err.Error())
	}
	return b.writeCode(ctx)
}

func (c *clause) isFrozen() bool { return c.frozen != "" }

// ledger takes the error that the work ended with.
func (b *Build) ledger(ending error) []task.Entry {
	ledger, files := slices.Clone(b.Project.Ledger), b.Agent.Run.Files()
	for _, c := range b.clauses {
		entry := &ledger[c.index]
		switch entry.EvidenceSource = task.SourceModel; {
		case !c.isFrozen() && c.fault != "":
			entry.Reason = "the model's tests for it do not count: " + b.Battery.Redactor.String(firstLine(c.fault))
		case !c.isFrozen() && canGoOn(ending):
			entry.Reason = "the model wrote no test for it"
		case !c.isFrozen() || !b.isClosed:
			entry.Reason = "the work was cut short before a test for it counted"
		case files[c.file] != c.frozen || b.samplesState() != b.vetted:
			entry.Reason = "tests were changed in a way that Forge has not accepted"
		case len(c.tests) == 0:
			entry.Reason = "its tests pass against a stub of the final code, so they prove nothing"
		case b.named(true, c) != "":
			entry.Reason = "the code does not import " + b.named(true, c)
		default:
			*entry = c.awaiting(*entry)
		}
	}
	return ledger
}

// awaiting returns the clause's entry, with its tests as the evidence to look for.
func (c *clause) awaiting(entry task.Entry) task.Entry {
	entry.Status, entry.Reason, entry.Awaited = task.EntryPending, "", nil
	for _, id := range c.tests {
		entry.Awaited = append(entry.Awaited, task.TestPassed(id))
	}
	return entry
}
