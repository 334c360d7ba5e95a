package queries_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/repair/internal/queries"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/rewrite/rewritetest"
	"forge/repair/internal/sweep/sweeptest"
)

func TestParameterise(t *testing.T) {
	t.Parallel()
	rewritetest.Run(t, "testdata/parameterise.txtar", nil, func(rewritetest.Case) rewrite.Refactoring { return sweeptest.Twice(t, queries.Parameterise) })
}

func TestSeeAsync(t *testing.T) {
	t.Parallel()
	rewritetest.Run(t, "testdata/async.txtar", nil, func(rewritetest.Case) rewrite.Refactoring { return queries.SeeAsync })
}

func TestRewrittenQueriesRunOnSQLite(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, testkit.Files(t, "testdata/shop.txtar"))
	run := func(input string) string {
		output, err := exec.CommandContext(t.Context(), "python3", "-B", filepath.Join(string(folder), "test_shop.py"), input).CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	const injection = "x' OR '1'='1"
	ordinary := run("Ann")
	require.Contains(t, ordinary, "find [(1, 'Ann')]")
	require.Contains(t, run(injection), "find [(1, 'Ann'), (2,")

	project, err := rewrite.Open(folder, nil, nil)
	require.NoError(t, err)
	result, err := queries.Parameterise(t.Context(), project)
	require.NoError(t, err)

	assert.Equal(t, rewrite.Result{Summary: "6 queries take parameters now"}, result)
	assert.Equal(t, ordinary, run("Ann"))
	assert.Equal(t, "find [(2, \"O'Brien\")]\nsearch (1, [(2,)])\namong [(2,), (3,)]\nrename [(\"O'Brien\", 31)]\nbusy [(30,)]\n", run("O'Brien"))
	assert.Contains(t, run(injection), "find []\nsearch (0, [])\namong [(3,)]\n")
}
