package toolchain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/sandbox"
)

func TestPythonParserOutlastsTheSandboxsOutputLimit(t *testing.T) {
	t.Parallel()
	parser := toolchain.New(testkit.Sandbox(t), t.TempDir(), "").Python.Parser()
	defer parser.Close()
	verdicts, err := parser.Parse(t.Context(), []string{"x = 1", "return", "x = 1\ny = (", ""})
	require.NoError(t, err)
	assert.Equal(t, []bool{true, true, false, true}, []bool{verdicts[0].Parses, verdicts[1].Parses, verdicts[2].Parses, verdicts[3].Parses})
	assert.Equal(t, []bool{true, false}, []bool{verdicts[0].Compiles, verdicts[1].Compiles})
	assert.Equal(t, []any{2, 5, "'(' was never closed"}, []any{verdicts[2].Line, verdicts[2].Column, verdicts[2].Message})

	wordy := slices.Repeat([]string{"f(" + strings.Repeat("n", 150) + "=1, " + strings.Repeat("n", 150) + "=2)"}, toolchain.MaxParseBatch)
	for printed := 0; printed < sandbox.MaxOutput; printed += len(wordy) * len(verdicts[0].Message) {
		verdicts, err = parser.Parse(t.Context(), wordy)
		require.NoError(t, err)
		require.Contains(t, verdicts[0].Message, "keyword argument repeated")
	}
}
