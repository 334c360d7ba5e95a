package recorder

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/internal/model"
)

func TestMemoryForgetsTheOldest(t *testing.T) {
	t.Parallel()
	m := newMemory(3000)
	for _, id := range []string{"a", "a", "b", "c"} {
		m.put(id, []model.Message{{Text: strings.Repeat(id, 1000)}})
	}
	for id, want := range map[string]bool{"a": false, "b": true, "c": true} {
		_, ok := m.get(id)
		assert.Equal(t, want, ok, id)
	}
}

func TestAReplyOverTheLimitPassesUnrecorded(t *testing.T) {
	t.Parallel()
	var ends []error
	body, err := io.ReadAll(&tap{
		body: io.NopCloser(strings.NewReader("{}")), reply: &document{}, size: mostReplyBytes - 1,
		end: func(_ gjson.Result, err error) { ends = append(ends, err) },
	})
	require.NoError(t, err)
	assert.Equal(t, "{}", string(body))
	require.Len(t, ends, 1)
	assert.ErrorContains(t, ends[0], "over the limit of 128 MiB")
}
