package wish

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var phrases = []string{
	"rename a to b", "c to d", "remove unused code", "use parameterized queries", "modernise", "don't touch the tests", "changing behaviour",
	"do not", "without", "keep", "but", "and", "only", "in db.py", ",", ".", "\n", "\n- ", "please", "refactor this code", "thanks",
}

// FuzzRead takes a byte from 0x80 that is not UTF-8 for one of the phrases.
func FuzzRead(f *testing.F) {
	f.Add("Rename `old()` to `new()` and update all callers and tests; remove unused code", "Don't touch the tests.")
	f.Add("Please refactor this code:\n- remove dead code\n- use f-strings", "")
	f.Add("Replace string-formatted SQL (f-strings, % and concatenation) with bound parameters.", "\x82\x8e\x8a\x89")
	f.Add("\x80\x8b\x81\x8e\x88\x86", "\x87\x84\x8b\x82")
	f.Fuzz(func(t *testing.T, goal, instructions string) {
		goal, instructions = spelled(goal), spelled(instructions)
		t.Logf("%q, %q", goal, instructions)
		wishes := Read(goal, instructions)
		require.NotEmpty(t, wishes)
		saved := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
		require.Equal(t, shown(wishes), shown(Read("\ufeff"+saved.Replace(goal), "\ufeff"+saved.Replace(instructions))))

		for _, texts := range [][]string{{goal + " and add zebra stripes " + instructions}, {goal, instructions + ", add zebra stripes"}} {
			require.True(t, slices.ContainsFunc(Read(texts...), func(w Wish) bool { return w.Kind == "" && strings.Contains(w.Text, "zebra") }), "%q", texts)
		}
	})
}

func spelled(text string) string {
	var out strings.Builder
	for i, r := range text {
		if r == '\uFFFD' {
			out.WriteString(" " + phrases[int(text[i]&0x7f)%len(phrases)] + " ")
		} else {
			out.WriteRune(r)
		}
	}
	return strings.ToValidUTF8(out.String()[:min(out.Len(), 300)], "") // longer ones are slow, and no different
}

func shown(wishes []Wish) (lines []string) {
	for _, w := range wishes {
		lines = append(lines, w.Kind+": "+strings.Join(append(strings.Fields(w.Text), w.Files...), " "))
	}
	return lines
}
