package model

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func scriptedSet(t *testing.T, name, script string) *Set {
	return open(t, Config{Provider: "mock", MockReplies: saved(t, name, script)})
}

// onTurn is a conversation that has had turn-1 replies.
func onTurn(turn int, opening string) Request {
	request := ask(opening)
	for range turn - 1 {
		request.Messages = append(request.Messages, Message{Role: Assistant, Text: "x"}, Message{Role: User, Text: "snake and tetris"})
	}
	return request
}

func TestTheMockPicksByTheOpeningAndTheTurn(t *testing.T) {
	const lines = `{"when":"Snake","text":"s1"}` + "\n\n" + `{"when":"tetris","text":"t1"}` + "\n" + `"any"` + "\n"
	for name, script := range map[string]string{
		"lines.jsonl":   lines,
		"windows.jsonl": "\uFEFF" + strings.ReplaceAll(lines, "\n", "\r\n"),
		"array.json":    `[{"when":"Snake","text":"s1"}, {"when":"tetris","text":"t1"}, "any"]`,
		"text.TXTAR":    "A comment.\r\n-- Snake --\r\ns1\r\n-- tetris --\r\nt1\r\n-- * --\r\nany\r\n",
	} {
		s := scriptedSet(t, name, script)
		for _, c := range []struct {
			turn          int
			opening, want string
		}{{2, "a SNAKE game", "any"}, {1, "tetris", "t1"}, {1, "a snake game", "s1"}, {1, "chess", "any"}, {1, "tetris", "t1"}} {
			reply, _, err := s.Complete(t.Context(), s.Default(), onTurn(c.turn, c.opening))
			require.NoError(t, err, name)
			assert.Equal(t, c.want, strings.TrimSuffix(reply.Text, "\n"), name)
		}
		_, _, err := s.Complete(t.Context(), s.Default(), onTurn(3, "snake"))
		assert.Equal(t, task.ProviderFailed, task.CodeOf(err))
		assert.ErrorContains(t, err, `has run out: it scripts 2 turns for the conversation that starts "snake", and this is turn 3`)
	}
}

func TestTheMockScriptsFallbacksAndRoutes(t *testing.T) {
	s := scriptedSet(t, "replies.jsonl", `{"model":"big","error":"overloaded"}
		{"calls":[{"name":"read","arguments":{"path":"a.py"}}]}
		{"model":"mock/fast","text":"Done."}`)
	complete := func(model string, turn int) (Reply, error) {
		reply, _, err := s.Complete(t.Context(), Ref{"mock", model}, onTurn(turn, "Go."))
		return reply, err
	}
	_, err := complete("big", 1)
	require.EqualError(t, err, "mock/big failed: overloaded")
	reply, err := complete("small", 1)
	require.NoError(t, err)
	assert.JSONEq(t, `{"path":"a.py"}`, reply.Calls[0].Arguments)
	_, err = complete("small", 2)
	require.ErrorContains(t, err, "scripts turn 2 for the model mock/fast")
	reply, err = complete("fast", 2)
	require.NoError(t, err)
	assert.Equal(t, "Done.", reply.Text)
}

func TestTheMocksDelayEndsWithItsContext(t *testing.T) {
	s := scriptedSet(t, "replies.json", `{"text":"late","delay_ms":3600000}`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, _, err := s.Complete(ctx, s.Default(), ask("Go."))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestABadScriptIsRefusedWithItsPlace(t *testing.T) {
	for script, want := range map[string]string{
		" \n":                            "holds no reply",
		"\"a\"\n\n\"b\"\n{text}\n\"c\"":  "line 4: invalid character",
		"[\n\"a\",\n":                    "line 2: unexpected EOF",
		`["a", {"txt": "b"}]`:            `reply 2: json: unknown field "txt"`,
		`[null]`:                         "reply 1: it is neither a string nor an object",
		`{"stop": "end"}`:                "is not finished, length or refused",
		`{"usage":{"output_tokens":-1}}`: "negative",
	} {
		_, err := Open(Config{Provider: "mock", MockReplies: saved(t, "replies.json", script)})
		assert.Regexp(t, "^FORGE_MOCK_REPLIES: ", err)
		assert.ErrorContains(t, err, want)
	}
}
