package guess

import (
	"strings"

	"forge/repair/internal/mend/lex"
)

// Hides reports whether a change has turned code into a comment or a regular expression, which is no repair. One token
// can do so by accident: a slash beside another, or a quote that no longer covers a "#".
func (c Change) Hides(before, after *lex.Code) bool {
	return !c.isRemark && hidden(after) > hidden(before)
}

// hidden counts the bytes, other than spaces, of the comments and the regular expressions.
func hidden(code *lex.Code) int {
	count := 0
	for i := range len(code.Tokens) + 1 {
		gap := code.Gap(i)
		if t := code.At(i); t.Kind == lex.String && strings.HasPrefix(t.Text, "/") && !code.At(code.At(i-1).Mate).Is("${") {
			count += len(t.Text)
		}
		for j := range len(gap) {
			if gap[j] > ' ' && gap[j] != '\\' {
				count++
			}
		}
	}
	return count
}
