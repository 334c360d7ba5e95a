// Package guard knows the ways in which a model could get a pass without doing what was asked, and refuses them.
package guard

import (
	"fmt"
	"regexp"

	"forge/internal/agent"
	"forge/internal/syntax"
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
	// awareness is how code could tell that it is under test, or reach into the runner.
	awareness = regexp.MustCompile(`\bSkipTest\b|PYTEST_|FORGE_TEST_|JEST_WORKER|VITEST|NODE_TEST_CONTEXT|\b(import|from)\s+_?pytest\b|["']_?pytest["']|` +
		`(?m:^(import)?\s*(\w+ )?"testing"$)|` +
		`["']node:(test|assert[\w/]*)["']|\bglobal(This)?\.(expect|test|it)\b`)
)

// IsManifest reports whether a file decides what is installed.
func IsManifest(name string) bool { return manifests.MatchString(name) }

// Setting refuses a file that decides how the project is checked.
func Setting(name string) error {
	if settings.MatchString(name) {
		return fmt.Errorf("%s decides how the project is checked, and is not yours to change", name)
	}
	return nil
}

// Evasion refuses a change that silences a checker, or lets code tell that it is under test.
func Evasion(change agent.Change) error {
	added := func(pattern *regexp.Regexp) string {
		if found := pattern.FindAllString(change.After, -1); syntax.LanguageOf(change.Path) != "" && len(found) > len(pattern.FindAllString(change.Before, -1)) {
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
