package twins_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/rewrite/rewritetest"
	"forge/repair/internal/sweep/sweeptest"
	"forge/repair/internal/twins"
)

func TestReplace(t *testing.T) {
	t.Parallel()
	for _, archive := range []string{"testdata/all.txtar", "testdata/named.txtar"} {
		rewritetest.Run(t, archive, nil, func(c rewritetest.Case) rewrite.Refactoring {
			return sweeptest.Twice(t, twins.Replace(strings.Fields(c.Ask)...))
		})
	}
}

func TestTopic(t *testing.T) {
	t.Parallel()
	for word, want := range map[string]string{"eval()": "eval", "yaml.load": "yaml", "shell=true": "shell", "md5": "hash", "exec": "exec", "books": ""} {
		topic, ok := twins.Topic(word)
		assert.Equal(t, want, topic, word)
		assert.Equal(t, want != "", ok, word)
	}
}

func TestCommandsKeepTheirOutputAndStatus(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, map[string]string{"a.py": `import os, sys
word = sys.argv[1]
os.system("echo plain " + word)
os.system(f"echo piped {word} | tr a-z A-Z")
print(os.system(f"test -d {word}"))
`})
	run := func(word string) string {
		command := exec.CommandContext(t.Context(), "python3", "a.py", word)
		command.Dir = string(folder)
		output, err := command.CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	ordinary := run("word")

	project, err := rewrite.Open(folder, nil, nil)
	require.NoError(t, err)
	result, err := twins.Replace()(t.Context(), project)
	require.NoError(t, err)

	assert.Equal(t, rewrite.Result{Summary: "commands run without a shell (2); values are quoted for a shell that is needed (1)"}, result)
	assert.Equal(t, ordinary, run("word"))
	assert.Equal(t, "plain a; echo b\nPIPED A; ECHO B\n256\n", run("a; echo b"))
}
