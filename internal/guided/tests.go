package guided

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/rungraph"
	"forge/internal/text"
)

// maxAttempts is how often the model is asked for one clause's tests.
const maxAttempts = 4

// awaited returns the clauses whose tests are neither frozen nor given up.
func (b *Build) awaited() []*clause {
	return slices.DeleteFunc(slices.Clone(b.clauses), func(c *clause) bool { return c.isFrozen() || c.attempts >= maxAttempts })
}

// stillAwaited takes up the clauses that were given up, if no other is left and the work is renewed.
func (b *Build) stillAwaited(ctx context.Context) ([]*clause, error) {
	open := slices.DeleteFunc(slices.Clone(b.clauses), (*clause).isFrozen)
	if awaited := b.awaited(); len(awaited) > 0 || len(open) == 0 {
		return awaited, nil
	} else if isRenewed, err := b.Agent.Renewed(ctx, fmt.Sprintf("after %d tries at a test file", maxAttempts)); err != nil || !isRenewed {
		return nil, err
	}
	for _, c := range open {
		c.attempts = 0
	}
	return open, nil
}

func (b *Build) awaitedFiles() (files []string) {
	for _, c := range b.awaited() {
		files = append(files, c.file)
	}
	return files
}

func (b *Build) writeTests(ctx context.Context) error {
	err := b.Agent.Work(ctx, agent.Job{
		Name: "tests", System: b.system(), Prompt: b.testsPrompt(), Files: b.shown(b.Project.Guide.Shown), Tools: b.tools(),
		Guard: b.guard, Place: b.place, Judge: b.judgeTests, MoreTurns: 2 * len(b.clauses),
	})
	if canGoOn(err) {
		return errors.Join(err, b.dropUnfrozen(ctx))
	}
	return err
}

// dropUnfrozen removes the tests that do not count, which the code must not be written to.
func (b *Build) dropUnfrozen(ctx context.Context) error {
	_, err := rungraph.Changing(ctx, b.Agent.Run, rungraph.Check, func() (dropped struct {
		Files []string `json:"dropped"`
	}, err error) {
		for _, name := range b.changed() {
			if c := b.clauseOf(name); c != nil && (!c.isFrozen() || c.file != name) {
				dropped.Files, err = append(dropped.Files, name), errors.Join(err, b.Agent.Folder.Remove(name))
			}
		}
		return dropped, err
	})
	return err
}

// changed returns the files that the model has written.
func (b *Build) changed() []string {
	files := b.Agent.Run.Files()
	maps.DeleteFunc(files, func(name, hash string) bool { return b.base[name] == hash })
	return slices.Sorted(maps.Keys(files))
}

// judgeTests freezes each file that has a test which fails against the stub, and asks for the next one.
func (b *Build) judgeTests(ctx context.Context) (string, error) {
	awaited, tree := b.awaited(), b.Agent.Run.Tree()
	var written []*clause
	for _, name := range b.changed() {
		if c := b.clauseOf(name); slices.Contains(awaited, c) && !slices.Contains(written, c) {
			c.file, written = name, append(written, c)
		}
	}
	trials, err := rungraph.Changing(ctx, b.Agent.Run, rungraph.Check, func() (map[string]trial, error) {
		if err := b.tidy(ctx); err != nil {
			return nil, err
		}
		return b.try(ctx, written)
	})
	if err != nil {
		return "", err
	}
	declared, err := b.newlyDefined(ctx)
	if err != nil {
		return "", err
	}
	var said []string
	for _, c := range written {
		frozen := slices.DeleteFunc(slices.Clone(b.clauses), func(other *clause) bool { return !other.isFrozen() })
		if c.fault = cmp.Or(trials[c.file].Fault, b.unheeded(c, frozen)); c.fault == "" {
			c.tests, c.frozen, c.tree, c.declared = trials[c.file].Failed, b.Agent.Run.Files()[c.file], b.Agent.Run.Tree(), declared
			b.Agent.Progress(fmt.Sprintf("%s is frozen: %s failed against the stub", c.file, text.Count(len(c.tests), "test")))
		} else if c.attempts++; c.attempts < maxAttempts {
			said = append(said, fmt.Sprintf("%s does not count yet: %s", c.file, c.fault))
		}
	}
	if len(written) == 0 && len(awaited) > 0 && tree == b.judged {
		awaited[0].attempts++
	}
	b.judged = b.Agent.Run.Tree()
	if awaited, err = b.stillAwaited(ctx); len(awaited) == 0 {
		return "", err
	} else if len(said) > 0 {
		return strings.Join(said[:min(3, len(said))], "\n\n"), nil
	}
	return nextPrompt(awaited[0]), nil
}
