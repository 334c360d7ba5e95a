package verify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/verify"
)

func TestEachTestCaseHasItsFileAndMessage(t *testing.T) {
	t.Parallel()
	battery := testkit.Battery(t)
	for project, c := range map[string]struct{ file, failing, want string }{
		"python-service": {pyTests, "def test_b():\n    raise KeyError('" + token + "')\n", "KeyError"},
		"node-service":   {jsTests, "test('b', () => { throw new RangeError('" + token + "'); });\n", "RangeError"},
		"go-service":     {goTests, "func TestB(t *testing.T) { t.Fatal(\"wrong " + token + "\") }\n", "wrong"},
	} {
		t.Run(project, func(t *testing.T) {
			t.Parallel()
			files := sound(t, project)
			files[c.file] += c.failing
			run := beginWith(t, battery, testkit.Folder(t, files), verify.Options{Checks: []task.CheckName{task.Tests}})
			assert.Empty(t, run.Tests())
			check(t, run, task.Tests)
			cases := run.Tests()
			require.Len(t, cases, 2)
			assert.Equal(t, toolchain.TestCase{ID: cases[0].ID, Status: toolchain.TestPassed, File: c.file}, cases[0])
			assert.Equal(t, c.file, cases[1].File)
			assert.Contains(t, cases[1].Message, c.want)
			assert.Contains(t, cases[1].Message, c.file+":")
			assert.False(t, strings.Contains(cases[1].Message, token) || strings.Contains(cases[1].Message, "forge-verify-"), cases[1].Message)
		})
	}
}
