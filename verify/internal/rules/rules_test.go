package rules_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/syntax"
	"forge/verify/internal/rules"
)

// A line of a sample must get the finding that its "# want" comment names, and no other.
func TestRulesFireWhereWanted(t *testing.T) {
	for name, set := range map[string][]rules.Rule{"vulnerabilities": rules.Vulnerabilities, "placeholders": rules.Placeholders} {
		sample, err := os.ReadFile("testdata/" + name + ".py.txt")
		require.NoError(t, err)
		var want []string
		for i, line := range strings.Split(string(sample), "\n") {
			if _, rule, ok := strings.Cut(line, "# want "); ok {
				want = append(want, fmt.Sprint(i+1, " ", rule))
			}
		}
		for _, source := range []string{string(sample), "\uFEFF" + strings.ReplaceAll(string(sample), "\n", "\r\n")} {
			file, err := syntax.ParsePython([]byte(source))
			require.NoError(t, err)
			var got []string
			for _, finding := range rules.Apply(set, name, file) {
				got = append(got, fmt.Sprint(finding.Line, " ", finding.Rule))
			}
			assert.Equal(t, want, got, name)
		}
	}
}

func TestRulesSurviveBrokenSource(t *testing.T) {
	sample, err := os.ReadFile("testdata/vulnerabilities.py.txt")
	require.NoError(t, err)
	for end := 0; end < len(sample); end += 7 {
		file, err := syntax.ParsePython(sample[:end])
		require.NoError(t, err)
		assert.NotPanics(t, func() { rules.Apply(append(rules.Vulnerabilities, rules.Placeholders...), "cut.py", file) })
	}
}
