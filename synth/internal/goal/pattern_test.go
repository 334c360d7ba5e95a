package goal

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/synth/internal/prose"
)

func TestAPatternTakesItsLongestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"a (b|b c) [d]", "a b c e", "a b c"},
		{"(a|b)+ b", "a b a b a", "a b a b"},
		{"a* !b", "a a b", "a"},
		{"a &(b c)", "a b c", "a"},
		{"<number> \\( x", "two (x)", "two ( x"},
		{"a b", `a "b"`, ""},
	} {
		p := &parser{Cursor: prose.NewCursor[memory](lexicon(), c.text)}
		length := compile(c.pattern).match(p, 1).last()
		assert.Equal(t, c.want, strings.Join(p.Words(0, max(length, 0)), " "), c.pattern)
	}
}

func TestCapturesMayBeEmpty(t *testing.T) {
	p := &parser{Cursor: prose.NewCursor[memory](lexicon(), "a b b c")}
	assert.Equal(t, [][2]int{{1, 3}, {3, 3}}, compile("a {b+} {[x]} c").captures(p, 4))
}

func TestEveryIdiomUsesEachOfItsCaptures(t *testing.T) {
	for _, i := range idioms() {
		captures := slices.DeleteFunc(slices.Clone(i.pattern.parts), func(part *pattern) bool { return part.operator != capture })
		assert.Len(t, captures, strings.Count(strings.Join(i.words, " "), "{"), i.words)
	}
}

func compile(text string) *pattern {
	return (&patternReader{named: map[string]*pattern{}}).compile(text)
}
