package secrets_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/rewrite/rewritetest"
	"forge/repair/internal/secrets"
	"forge/repair/internal/sweep/sweeptest"
	"forge/workspaces"
)

func TestToEnvironment(t *testing.T) {
	t.Parallel()
	rewritetest.Run(t, "testdata/secrets.txtar", nil, func(rewritetest.Case) rewrite.Refactoring { return sweeptest.Twice(t, secrets.ToEnvironment) })
}

func move(t *testing.T, files map[string]string) (workspaces.Folder, rewrite.Result) {
	folder := testkit.Folder(t, files)
	project, err := rewrite.Open(folder, nil, nil)
	require.NoError(t, err)
	result, err := secrets.ToEnvironment(t.Context(), project)
	require.NoError(t, err)
	return folder, result
}

func TestATokenIsKnownByItsShapeAndNeverShown(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("Fake", 9)
	folder, result := move(t, map[string]string{"a.py": "connect('" + token + "')\n# was " + token + "\n", "notes.md": "Use " + token + "\n"})

	example, err := folder.Text(".env.example")
	require.NoError(t, err)
	assert.Equal(t, "GITHUB_TOKEN=\n", example)
	assert.Equal(t, "set GITHUB_TOKEN in the environment; the values were removed from the source and should be rotated", result.Summary)
	require.Len(t, result.Left, 2)
	assert.NotContains(t, strings.Join(result.Left, "\n"), token)
}

func TestAnUnsetPasswordLetsNobodyIn(t *testing.T) {
	t.Parallel()
	folder, _ := move(t, map[string]string{"a.py": "def allows(password):\n    return password == 'fake-pw-1'\n"})
	allowed := func(environment ...string) string {
		command := exec.CommandContext(t.Context(), "python3", "-B", "-c", "import a; print([p for p in ('', None, 'fake-pw-1', 'new') if a.allows(p)])")
		command.Dir = string(folder)
		command.Env = append(command.Environ(), environment...)
		output, err := command.CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	assert.Equal(t, "[]\n", allowed())
	assert.Equal(t, "[]\n", allowed("APP_PASSWORD="))
	assert.Equal(t, "['new']\n", allowed("APP_PASSWORD=new"))
}
