package names_test

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/repair/internal/names"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/rewrite/rewritetest"
)

// ASK is the old name and the new, and then a kind and a holder if any. A dash is none.
func TestRename(t *testing.T) {
	for _, language := range []string{"python", "javascript", "go"} {
		t.Run(language, func(t *testing.T) {
			rewritetest.Run(t, "testdata/rename_"+language+".txtar", nil, func(c rewritetest.Case) rewrite.Refactoring {
				ask := append(strings.Fields(c.Ask), "", "")
				return names.Rename(names.Symbol{Name: ask[0], Kind: strings.Trim(ask[2], "-"), In: ask[3]}, ask[1])
			})
		})
	}
}

// ASK has the kinds.
func TestRemoveUnused(t *testing.T) {
	rewritetest.Run(t, "testdata/unused.txtar", nil, func(c rewritetest.Case) rewrite.Refactoring {
		return names.RemoveUnused(strings.Fields(c.Ask)...)
	})
}

// Each line of ASK is a finding, as "file:line: message". One that neither fixer changes anything for is left.
func TestFixers(t *testing.T) {
	rewritetest.Run(t, "testdata/fixers.txtar", nil, func(c rewritetest.Case) rewrite.Refactoring {
		return func(_ context.Context, p *rewrite.Project) (result rewrite.Result, _ error) {
			for ask := range strings.Lines(c.Ask) {
				parts := strings.SplitN(ask, ":", 3)
				line, err := strconv.Atoi(parts[1])
				if err != nil {
					return result, err
				}
				finding := task.Fault("", parts[0], line, parts[2])
				isChanged, err := names.Import(p, finding)
				if err == nil && !isChanged {
					isChanged, err = names.Respell(p, finding)
				}
				if err != nil {
					return result, err
				} else if !isChanged {
					result.Left = append(result.Left, finding.Message)
				}
			}
			return result, nil
		}
	})
}

func TestSummaries(t *testing.T) {
	project, err := rewrite.Open(testkit.Folder(t, map[string]string{
		"main.py":    "import os\n\n\ndef idle():\n    pass\n\n\ndef greet():\n    pass\n\n\ngreet()\n",
		"library.py": "def offered():\n    pass\n",
	}), nil, nil)
	require.NoError(t, err)
	for _, step := range []struct {
		refactoring rewrite.Refactoring
		summary     string
	}{
		{names.RemoveUnused(), "removed imports os; functions idle; kept as public, or as reachable from outside: offered"},
		{names.RemoveUnused("imports"), "found nothing unused to remove"},
		{names.Rename(names.Symbol{Name: "greet"}, "hail"), "the function greet is hail now, at 2 places in 1 file"},
		{names.Rename(names.Symbol{Name: "greet"}, "hail"), "greet is gone, and hail is defined at main.py:1"},
	} {
		result, err := step.refactoring(t.Context(), project)
		require.NoError(t, err)
		assert.Equal(t, rewrite.Result{Summary: step.summary}, result)
	}
}
