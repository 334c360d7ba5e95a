package steps_test

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/internal/steps"
	"forge/internal/store"
)

// path takes words such as "prompt:a".
func path(words ...string) (made []store.Step) {
	for i, word := range words {
		kind, text, _ := strings.Cut(word, ":")
		made = append(made, store.Step{Number: i + 1, Kind: kind, Content: fmt.Sprintf(`{"text":%q}`, text)})
	}
	return made
}

func marks(pairs []steps.Pair) (marked string) {
	for _, pair := range pairs {
		switch {
		case pair.IsSame:
			marked += "="
		case pair.A == nil:
			marked += "+"
		case pair.B == nil:
			marked += "-"
		default:
			marked += "~"
		}
	}
	return marked
}

func TestAnExtraTurnDoesNotShiftTheRest(t *testing.T) {
	a := path("reply:1", "result:ok in 0.12s", "reply:2", "result:x", "verdict:")
	b := path("reply:1", "result:ok in 3.40s", "reply:look", "result:seen", "reply:2", "prompt:hm", "result:y", "verdict:")
	assert.Equal(t, "==++=+~=", marks(steps.Align(a, b)))
}

func TestEveryStepIsAlignedOnceAndInOrder(t *testing.T) {
	words := rapid.SliceOf(rapid.StringMatching(`(reply|result|prompt):[a-f]`))
	rapid.Check(t, func(t *rapid.T) {
		a, b := path(words.Draw(t, "a")...), path(words.Draw(t, "b")...)
		var gotA, gotB []store.Step
		for _, pair := range steps.Align(a, b) {
			if pair.A != nil {
				gotA = append(gotA, *pair.A)
			}
			if pair.B != nil {
				gotB = append(gotB, *pair.B)
			}
			if pair.A != nil && pair.B != nil {
				require.Equal(t, pair.A.Kind, pair.B.Kind)
				require.Equal(t, pair.A.Content == pair.B.Content, pair.IsSame)
			}
		}
		require.Equal(t, a, gotA)
		require.Equal(t, b, gotB)
		require.Equal(t, strings.Repeat("=", len(a)), marks(steps.Align(a, a)))
	})
}

func init() {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
}
