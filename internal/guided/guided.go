// Package guided has a model build what no template can: first a test file for each open entry of the ledger, then the
// code. Forge makes the stub that those tests must fail against, and freezes them. The model's word counts for nothing.
package guided

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"forge/internal/agent"
	"forge/internal/packages"
	"forge/internal/task"
	"forge/synth"
	"forge/verify"
)

// Fill has the model complete a blueprint, if the reading leaves room for that. A model that cannot is done without.
func Fill(ctx context.Context, model *agent.Agent, reading *synth.Reading) (filled *synth.Reading, err error) {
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
	return reading.Filled(nil)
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

	// base has the hash of each file as it was before the model's work.
	base    map[string]string
	clauses []*clause
	// isCoding says that the time for writing tests is over.
	isCoding bool
	// judged is the tree as the last check left it.
	judged string
	// vetted is the state of the samples in which they were last seen to be sound.
	vetted string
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

// Run returns the ledger with the evidence that the battery is to look for. It does so with an error too, which says
// why the work was cut short.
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
	if len(b.clauses) == 0 {
		return b.ledger(), nil
	}
	err := b.writeTests(ctx)
	if canGoOn(err) && slices.ContainsFunc(b.clauses, (*clause).isFrozen) {
		if err != nil {
			b.Agent.Progress(err.Error())
		}
		err = b.writeCode(ctx)
	}
	return b.ledger(), err
}

func (c *clause) isFrozen() bool { return c.frozen != "" }

func (b *Build) ledger() []task.Entry {
	ledger, files := slices.Clone(b.Project.Ledger), b.Agent.Run.Files()
	for _, c := range b.clauses {
		entry := &ledger[c.index]
		entry.EvidenceSource, entry.Reason = task.SourceModel, "the model wrote no test for it"
		switch {
		case c.isFrozen() && b.samplesState() != b.vetted:
			entry.Reason = "the generated tests were changed, and were not seen to pass on the generated code"
		case c.isFrozen() && files[c.file] == c.frozen:
			entry.Status, entry.Reason = task.EntryPending, ""
			for _, id := range c.tests {
				entry.Awaited = append(entry.Awaited, task.TestPassed(id))
			}
		case c.isFrozen():
			entry.Reason = "its tests were changed after they were frozen"
		case c.fault != "":
			entry.Reason = "the model's tests for it do not count: " + b.Battery.Redactor.String(firstLine(c.fault))
		}
	}
	return ledger
}
