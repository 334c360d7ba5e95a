package guided

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"forge/internal/rungraph"
)

// best is the snapshot in which the check found least wrong.
type best struct {
	files  map[string]string
	faults int
	vetted string
}

// close ends the work on its best snapshot, and tries the frozen tests once more. A name that was missing from the first
// stub is in that of the final code, so a test that only looked for it now passes, and no longer counts.
func (b *Build) close(ctx context.Context) error {
	if b.best.files != nil && !maps.Equal(b.best.files, b.Agent.Run.Files()) {
		b.Agent.Progress("going back to the files that did best")
		b.vetted = b.best.vetted
		if _, err := rungraph.Changing(ctx, b.Agent.Run, rungraph.Closing, func() (string, error) { return "rolled back", b.rollBack(ctx) }); err != nil {
			return err
		}
	}
	late, err := b.newlyDefined(ctx)
	if err != nil {
		return err
	}
	doubted := slices.DeleteFunc(slices.Clone(b.clauses), func(c *clause) bool { return !c.isFrozen() || !b.isDoubted(c, late) })
	trials, err := rungraph.Once(ctx, b.Agent.Run, rungraph.Closing, func() (map[string]trial, error) { return b.try(ctx, doubted) })
	for _, c := range doubted {
		c.tests = slices.DeleteFunc(c.tests, func(id string) bool { return !slices.Contains(trials[c.file].Failed, id) })
	}
	b.isClosed = err == nil
	return err
}

// isDoubted is false where the first stub was a working program with every name that the tests use. A rule may then be a
// mere declaration, such as a limit on a field, which no later stub could take out.
func (b *Build) isDoubted(c *clause, late []string) bool {
	if b.isBare() {
		return c.tree != b.Agent.Run.Tree()
	}
	tests := b.code(c.file)
	return slices.ContainsFunc(late, func(name string) bool {
		return !slices.Contains(c.declared, name) && strings.Contains(tests, name)
	})
}

func (b *Build) rollBack(ctx context.Context) (err error) {
	now := b.Agent.Run.Files()
	for name := range now {
		if b.best.files[name] == "" {
			err = errors.Join(err, b.Agent.Folder.Remove(name))
		}
	}
	for name, hash := range b.best.files {
		if now[name] == hash {
			continue
		}
		contents, readErr := b.Agent.Run.Contents(ctx, hash)
		if readErr != nil {
			return readErr
		}
		err = errors.Join(err, b.Agent.Folder.Write(name, contents))
	}
	return err
}
