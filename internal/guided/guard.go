package guided

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/guard"
	"forge/internal/syntax"
	"forge/internal/text"
)

// guard keeps a model from getting a pass in any way but by writing what was asked for.
func (b *Build) guard(change agent.Change) error {
	if err := b.mayChange(change.Path); err != nil {
		return err
	}
	isSource := syntax.LanguageOf(change.Path) != ""
	if b.hasSamples(change.Path) && (change.Removes || isSource && !slices.Equal(shape(change.Path, change.Before), shape(change.Path, change.After))) {
		return fmt.Errorf("in %s only sample values may change: no statement, name, path or status", change.Path)
	}
	if lost := b.lost(change); lost != "" {
		return fmt.Errorf("that would remove %s, which the goal does not ask for; keep all that was there", lost)
	}
	return guard.Evasion(change)
}

// lost names a file, or a public function or class, that was there before the model and that a change would remove.
func (b *Build) lost(change agent.Change) string {
	if b.base[change.Path] == "" || b.isBare() || syntax.IsTest(change.Path) || guard.AsksForRemoval(b.Asked) {
		return ""
	} else if change.Removes {
		return change.Path
	}
	original, _ := b.Agent.Run.Contents(context.Background(), b.base[change.Path]) // without it, nothing is known to be lost
	return text.Some(guard.Lost(change.Path, string(original), change.After))
}

func (b *Build) mayChange(name string) error {
	c := b.clauseOf(name)
	switch {
	case guard.IsManifest(name):
		return fmt.Errorf("%s is Forge's to write; if you need a package, call add_dependency", name)
	case guard.Setting(name) != nil:
		return guard.Setting(name)
	case !syntax.IsTest(name) && !b.hasSamples(name), b.isCoding && b.hasSamples(name):
		return nil
	case b.isCoding, b.base[name] != "", c != nil && c.isFrozen():
		return fmt.Errorf("%s is not yours to change: the tests are frozen", name)
	case c == nil:
		return fmt.Errorf("tests go only in these files: %s", strings.Join(b.awaitedFiles(), ", "))
	}
	return nil
}

// clauseOf goes by the file's own name, since the folder may be the model's to choose, as a Go package is.
func (b *Build) clauseOf(name string) *clause {
	if i := slices.IndexFunc(b.clauses, func(c *clause) bool { return path.Base(c.file) == path.Base(name) }); i >= 0 && syntax.IsTest(name) {
		return b.clauses[i]
	}
	return nil
}
