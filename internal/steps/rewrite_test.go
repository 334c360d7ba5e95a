package steps_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
)

func TestAReplyIsRewrittenAsItWasMeant(t *testing.T) {
	old := store.Step{Kind: rungraph.Reply, Content: `{"calls": [{"name": "read", "arguments": "{}"}]}`}
	for value, want := range map[string]string{
		`Done.`:                       `Done.`,
		`{"text": "Done."}`:           `Done.`,
		`{"text": "a", "kind": "b"}`:  `{"text": "a", "kind": "b"}`,
		`{"kind": "calls: x",`:        `{"kind": "calls: x",`,
		`{"calls": [{"name": "ls"}]}`: `ls`,
		`{"calls": [{"name": "read", "arguments": {"path": "a"}}]}`:            `read a`,
		`{"calls": [{"name": "look", "arguments": {"city": "Oslo", "n": 2}}]}`: `look city: Oslo n: 2`,
	} {
		content, err := steps.Rewritten(old, value)
		require.NoError(t, err, value)
		assert.Equal(t, want, steps.Summary(store.Step{Kind: rungraph.Reply, Content: string(content)}))
	}
	for value, want := range map[string]string{
		`{"text": "a", "calls": [{"name": "ls"},]}`: "invalid character ']'",
		`{“calls”: []}`:                             "invalid character",
		"```json\n{\"calls\": []}\n```":             "invalid character '`'",
		"// mine\n{\"calls\": []}":                  "invalid character '/'",
		`{calls: []}`:                               "invalid character",
		`{"calls": [{"name": "ls"}`:                 "unexpected EOF",
		`{"calls": []}}`:                            "more after its end",
		`{"calls": [{"name": "ls", "args": {}}]}`:   `unknown field "args"`,
		`{"calls": [{}]}`:                           "call 1 has no name",
	} {
		_, err := steps.Rewritten(old, value)
		assert.ErrorContains(t, err, want, value)
	}
}
