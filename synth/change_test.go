package synth

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func changed(t *testing.T, goal, paths string) *Project {
	project, err := ReadChange(Input{Goal: goal}, strings.Fields(paths)).Render()
	require.NoError(t, err)
	assert.Equal(t, "existing", project.Kind)
	assert.Empty(t, project.Files)
	return project
}

func TestTheGuideToExistingCodeMirrorsItsTests(t *testing.T) {
	for _, c := range []struct{ paths, stack, source, test, example string }{
		{"setup.py shop/__init__.py shop/api.py shop/cart.py test/test_api.py web/a.js", "python", "shop/cart.py", "test/test_clause_1.py", "unittest"},
		{"a.py 100%/conftest.py 100%/test_clause_1.py", "python", "a.py", "100%/test_change2_clause_1.py", "def test_"},
		{"package.json vitest.config.ts src/cart.ts src/cart.spec.ts node_modules/a/cart.js", "node", "src/cart.ts", "src/clause-1.spec.ts", "vitest"},
		{"package.json index.js __tests__/index.js", "node", "index.js", "__tests__/clause-1.test.js", "expect("},
		{"package.json index.cjs", "node", "index.cjs", "tests/clause-1.test.cjs", `require("node:test")`},
		{"go.mod main.go internal/shop/cart.go", "go", "internal/shop/cart.go", "internal/shop/clause_1_test.go", "package shop"},
		{"README.md", "python", "app.py", "tests/test_clause_1.py", "unittest"},
	} {
		p := changed(t, "Let the cart hold a coupon.", c.paths)
		assert.Equal(t, []string{c.stack, c.source, c.test}, []string{p.Stack, p.Guide.Source, fmt.Sprintf(p.Guide.TestFile, 1)})
		assert.Contains(t, p.Guide.Example, c.example)
		assert.Subset(t, strings.Fields(c.paths), p.Guide.Shown)
	}
}

func TestChecksDoNotProveThatExistingCodeGainedSomething(t *testing.T) {
	for goal, want := range map[string][]string{
		"Add tests.":                  {"Add tests."},
		"Use Python.":                 {"Use Python."},
		"Make the failing tests pass": nil,
		"Fix the syntax error in a.py so the tests pass":                            nil,
		"Fix the rounding error in a.py":                                            {"Fix the rounding error in a.py"},
		"Add a coupon. Add tests. Add type hints. Keep the existing tests passing.": {"Add a coupon.", "Add type hints."},
	} {
		assert.Equal(t, want, unmet(changed(t, goal, "a.py test_a.py")), goal)
	}
}

// A check that no entry awaits keeps the findings that it had, so each goal must name its own.
func TestAGoalThatAsksForACheckToPassAwaitsIt(t *testing.T) {
	for goal, want := range map[string]string{
		"Fix the lint errors":                   "[check lint]",
		"Please fix all linting errors in a.py": "[check lint]",
		"Make the linter pass":                  "[check lint]",
		"Fix the build errors":                  "[check build check tests]",
		"Make the build pass":                   "[check build check tests]",
		"Fix the import errors":                 "[check build check tests]",
		"Fix the errors":                        "[check lint check build check tests]",
		"Fix the lint warnings":                 "[]", // the check passes with them
		"Fix the linter":                        "[]",
	} {
		assert.Equal(t, want, fmt.Sprint(changed(t, goal, "a.py test_a.py").Ledger[0].Awaited), goal)
	}
}
