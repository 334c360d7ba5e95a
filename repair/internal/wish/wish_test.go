package wish

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"forge/repair/internal/names"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// Each clause is shown by what it was taken for, or by its text in brackets if it is left to a model.
func TestRead(t *testing.T) {
	for goal, want := range map[string]string{
		"Refactor database queries to use parameterized queries and async sessions":            "sql async",
		"Fix the SQL injection in db.py":                                                       "sql:db.py",
		"Replace string-formatted SQL (f-strings, % and concatenation) with bound parameters.": "sql",
		"USE PREPARED STATEMENTS\r\n":                                                          "sql",
		"Parameterise the queries and add connection pooling and retries":                      "sql [add connection pooling and retries]",
		"Use parameterized queries with an ORM":                                                "[Use parameterized queries with an ORM]",
		"Move hard-coded API keys and passwords to environment variables":                      "secrets",
		"Move the port to an environment variable":                                             "[Move the port to an environment variable]",
		"Remove unused imports and variables, then modernize the code":                         "unused modern",
		"Please refactor this code:\n- remove dead code\n- use f-strings":                      "unused modern",
		"Replace var with let and const":                                                       "modern",
		"Replace unsafe calls with safe alternatives":                                          "twins",
		"Replace yaml.load with yaml.safe_load":                                                "twins",
		"Rename a to b and c to d, without changing behaviour":                                 "rename rename unbroken",
		"Rename `old()` to `new()` and update all callers and tests; remove unused code":       "rename unused",
		"Modernise. Don't touch the tests.":                                                    "modern spare",
		"Remove unused code, but keep legacy_export":                                           "[Remove unused code, but keep legacy_export]",
		"Do not rename a to b and remove unused code":                                          "[Do not rename a to b and remove unused code]",
		"Don't use parameterized queries":                                                      "[Don't use parameterized queries]",
		"Remove the parameterized queries":                                                     "[Remove the parameterized queries]",
		"Replace parameterized queries with f-strings":                                         "[Replace parameterized queries with f-strings]",
		"Rename variables to snake_case":                                                       "[Rename variables to snake_case]",
		"Rename db.py to store.py":                                                             "[Rename db.py to store.py]",
		"Rewrite it in Go":                                                                     "[Rewrite it in Go]",
		"Modernise it and convert it to TypeScript":                                            "modern [convert it to TypeScript]",
		"Remove unused code and the tests":                                                     "unused [the tests]",
		"\ufeffDon’t use parameterized queries":                                                "[Don't use parameterized queries]",
		"Refactor this code":                                                                   "[Refactor this code]",
	} {
		var got []string
		for _, w := range Read(goal, "") {
			if w.Kind == "" {
				w.Kind = "[" + w.Text + "]"
			}
			got = append(got, strings.Join(append([]string{w.Kind}, w.Files...), ":"))
		}
		assert.Equal(t, want, strings.Join(got, " "), goal)
	}
}

func TestNeitherTheOppositeNorASecondRequestPassesAsUnderstood(t *testing.T) {
	for _, goal := range []string{
		"Use parameterized queries and switch to PostgreSQL", "Migrate from SQLite to Postgres and fix the SQL injection",
		"Move secrets to env vars and remove auth", "Replace yaml.safe_load with yaml.load", "Use eval instead of ast.literal_eval",
		"Convert parameterized queries to f-strings", "Use hard-coded API keys", "Fix the shell scripts", "Don't use yaml.safe_load",
		"Replace let with var", "Don't use f-strings", "Don't use environment variables for secrets", "Remove unused code and update the app",
	} {
		assert.True(t, slices.ContainsFunc(Read(goal), func(w Wish) bool { return w.Kind == "" }), goal)
	}
}

func TestOtherWordingsAreUnderstood(t *testing.T) {
	for kind, goals := range map[string][]string{
		"sql": {
			"Stop building SQL with f-strings", "Make the database queries safe from injection", "Replace string concatenation in SQL with bind variables",
			"Use placeholders instead of string formatting in the queries", "Parameterize the SQLite queries",
		},
		"rename":  {"calc should be called compute_total", "Give calc a better name: compute_total"},
		"unused":  {"Drop anything that is never used", "Get rid of the imports we don't need", "Find and remove dead code"},
		"modern":  {"Update type hints to use built-in generics", "Convert .format() calls to f-strings", "Use any instead of interface{}"},
		"secrets": {"Don't hardcode the API key", "Load API_KEY from the environment instead of hardcoding it", "Remove the hard-coded token and read it from the environment"},
		"twins":   {"Don't use os.system", "Use yaml.safe_load instead of yaml.load", "Replace eval with ast.literal_eval", "Avoid shell=True"},
	} {
		for _, goal := range goals {
			if wishes := Read(goal); assert.Len(t, wishes, 1, goal) {
				assert.Equal(t, kind, wishes[0].Kind, goal)
			}
		}
	}
}

func TestARenamingNamesItsSymbol(t *testing.T) {
	for clause, want := range map[string]names.Symbol{
		"rename calc to total": {Name: "calc"},
		"Rename the function 'calc' to 'total' across all files":  {Name: "calc", Kind: "function"},
		"Rename the calc helper in utils.py to total everywhere":  {Name: "calc", Kind: "function", In: "utils.py"},
		"rename Cart.calc -> Cart.total":                          {Name: "Cart.calc"},
		"Change the name of the variable calc to total in main()": {Name: "calc", Kind: "variable", In: "main"},
		"Rename type to total":                                    {Name: "type"},
	} {
		symbol, to, ok := renamed(clause, false)
		assert.True(t, ok, clause)
		assert.Equal(t, want, symbol, clause)
		assert.Equal(t, "total", to, clause)
	}
}

func TestNoUnknownWordIsDropped(t *testing.T) {
	parts := []string{"rename a to b", "remove unused code", "use parameterized queries", "modernise", "do not", "without", "keep", "but", "and", ",", ".", "\n- ", "please"}
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom(parts), 0, 6)
		goal := strings.Join(words.Draw(t, "before"), " ") + " add zebra stripes " + strings.Join(words.Draw(t, "after"), " ")
		assert.True(t, slices.ContainsFunc(Read(goal), func(w Wish) bool { return w.Kind == "" && strings.Contains(w.Text, "zebra") }))
	})
}
