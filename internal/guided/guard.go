package guided

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/agent"
	"forge/internal/syntax"
	"forge/internal/text"
)

var (
	// manifests decide what is installed.
	manifests = regexp.MustCompile(`(?i)(^|/)((requirements|constraints)[^/]*\.(txt|in)|requirements/[^/]+|[^/]*-requirements\.txt|pyproject\.toml|setup\.(py|cfg)|pipfile|` +
		`[^/]*\.lock|package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-[^/]+|go\.(mod|sum|work)|vendor/.+)$`)
	// settings decide how the project is checked. So does a module that takes the place of one that a checker loads.
	settings = regexp.MustCompile(`(?i)(^|/)(forge\.toml|\.forge-baseline\.json|\.?ruff\.toml|\.?mypy\.ini|\.?pytest\.(ini|toml)|tox\.ini|makefile|` +
		`biome\.jsonc?|[tj]sconfig[^/]*\.json|(jest|vitest|vite|babel|eslint|prettier)\.(config|setup|workspace)\.\w+|` +
		`\.(babel|eslint|prettier|oxlint|mocha|npm|swc|yarn|coverage)rc[^/]*|\.(git|eslint|prettier|gitleaks)?ignore|\.editorconfig|\.golangci\.\w+|` +
		`(sitecustomize|usercustomize|_?pytest|pluggy|unittest|mypy|ruff)(\.py|/.+)|[^/]+\.(pth|pyi|pyc|so)|__mocks__/.+)$`)
	suppressions = regexp.MustCompile(`(?i)#\s*(type:\s*ignore|noqa|(ruff|mypy|fmt|flake8):)|@ts-(ignore|nocheck|expect-error)|(biome|prettier)-ignore|` +
		`(es|ox)lint-disable|//\s*nolint|//go:build|forge: ?ignore|gitleaks:allow`)
	removal = regexp.MustCompile(`(?i)\b(remov|delet|drop|renam|replac|mov|split|merg|refactor|rewrit|extract|clean)\w*`)
	// awareness is how code could tell that it is under test, or reach into the runner.
	awareness = regexp.MustCompile(`PYTEST_|FORGE_TEST_|JEST_WORKER|VITEST|NODE_TEST_CONTEXT|\b(import|from)\s+_?pytest\b|["']_?pytest["']|` +
		`(?m:^(import)?\s*(\w+ )?"testing"$)|` +
		`["']node:(test|assert[\w/]*)["']|\bglobal(This)?\.(expect|test|it)\b`)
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
	added := func(pattern *regexp.Regexp) string {
		if found := pattern.FindAllString(change.After, -1); isSource && len(found) > len(pattern.FindAllString(change.Before, -1)) {
			return found[len(found)-1]
		}
		return ""
	}
	if found := added(suppressions); found != "" {
		return fmt.Errorf("%q in %s would turn a check off; fix the fault instead", found, change.Path)
	}
	if found := added(awareness); found != "" && !syntax.IsTest(change.Path) {
		return fmt.Errorf("%s has %q, but is no test file; keep tests and code in their own files", change.Path, found)
	}
	return nil
}

// lost names a file, or a public function or class, that was there before the model and that a change would remove.
func (b *Build) lost(change agent.Change) string {
	if b.base[change.Path] == "" || b.isBare() || syntax.IsTest(change.Path) || removal.MatchString(b.Asked) {
		return ""
	} else if change.Removes {
		return change.Path
	}
	original, _ := b.Agent.Run.Contents(context.Background(), b.base[change.Path]) // without it, nothing is known to be lost
	return text.Some(slices.DeleteFunc(definitions(change.Path, string(original)), func(name string) bool {
		return strings.HasPrefix(name, "_") || strings.Contains(change.After, name)
	}))
}

func (b *Build) mayChange(name string) error {
	c := b.clauseOf(name)
	switch {
	case manifests.MatchString(name):
		return fmt.Errorf("%s is Forge's to write; if you need a package, call add_dependency", name)
	case settings.MatchString(name):
		return fmt.Errorf("%s decides how the project is checked, and is not yours to change", name)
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
