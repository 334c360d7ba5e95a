package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/internal/assistant"
	"forge/internal/testkit"
	"forge/workspaces"
)

// withAgent returns a user in a small project, whose settings name a mock with these replies.
func withAgent(t *testing.T, replies string) user {
	t.Parallel()
	config := testkit.Folder(t, map[string]string{"replies.json": replies, "config.toml": "endpoint = 'own'\nmax_fixes = 0\n[endpoints.own]\nprovider = 'mock'\n"})
	u := newUser(t, "FORGE_CONFIG_DIR="+string(config), "FORGE_MOCK_REPLIES="+string(config.Sub("replies.json")))
	u.dir = string(testkit.Folder(t, map[string]string{"a.go": "package a\n", "forge.toml": "[verify]\nskip = ['lint', 'build', 'tests', 'smoke']\n"}))
	return u
}

func renaming(name string) string {
	return fmt.Sprintf(`{"calls": [{"name": "write", "arguments": {"path": "a.go", "content": "package %s\n"}}]} `, name)
}

func (u user) source() string {
	data, err := os.ReadFile(filepath.Join(u.dir, "a.go"))
	require.NoError(u.t, err)
	return string(data)
}

func TestAgentInATerminal(t *testing.T) {
	u := withAgent(t, renaming("b")+renaming("c")+`"Renamed \u001b[2Jit." {"calls": [{"name": "run", "arguments": {"command": "echo started; sleep 600"}}]} "Stopped."`)
	screen := u.inTerminal("agent")
	screen.see("/help lists")
	screen.press("Rename the \\", "Enter", "package.", "Enter", "a", "Enter") // the last is typed ahead
	assert.Contains(t, screen.see("Write a.go?"), "-package a\n+package b")
	screen.press("yesterday I said", "Enter", "n, c is better", "Enter")
	screen.see("+package c")
	assert.Equal(t, "package a\n", u.source())
	screen.press("y", "Enter")
	assert.Regexp(t, `(?s)refused that: c is better.*Renamed  \[2Jit\..*\nPASSED`, screen.see("Turn 1 of"))

	screen.tmux("set-buffer", "for \\\nme")
	screen.press("Wait ")
	screen.see("> Wait")
	screen.tmux("paste-buffer", "-p")
	screen.press("Enter")
	screen.see("Run this command in the sandbox?")
	screen.press("a", "Enter")
	screen.see("no > a\n\n")
	screen.press("C-c")
	assert.Contains(t, screen.see("Turn 2 of"), "forge: interrupted")

	require.NoError(t, workspaces.Folder(u.dir).Write("a.go", []byte("package mine\n")))
	screen.press("/turns", "Enter", "/revert 1", "Enter")
	screen.see("  1  Rename the package.  (a.go)\n  2  Wait for \\ me\n")
	screen.see("You have edited a.go since the agent did.")
	screen.press("y", "Enter")
	screen.see("Back to before turn 1, with 1 file restored")
	assert.Equal(t, "package a\n", u.source())
	screen.press("/quit", "Enter")
	screen.see("ended with 0")
}

func TestAgentWithNoTerminal(t *testing.T) {
	u := withAgent(t, renaming("b")+`"Tried."`+renaming("(")+`"Done."`+renaming("c")+`"Mended."`)
	silent, never, err := os.Pipe()
	require.NoError(t, err)
	defer silent.Close()
	defer never.Close()
	with := func(args ...string) outcome {
		cmd := u.command(append([]string{"agent"}, args...)...)
		cmd.Stdin = silent
		return u.finish(cmd)
	}
	assert.Contains(t, with().stderr, "a conversation needs a terminal")
	got := with("Rename it.")
	assert.Equal(t, 2, got.code)
	assert.Contains(t, got.stdout, "Refused: write a.go: nobody could be asked; --accept-edits allows it")
	assert.Equal(t, "package a\n", u.source())

	got = with("--resume", "--accept-edits", "--json", "Do it.")
	assert.Equal(t, 2, got.code)
	assert.Equal(t, "failed", gjson.Get(got.stdout, "status").Str)
	id := gjson.Get(got.stdout, "run").Str
	got = with("--resume", id[:12], "--yes", "Mend it.")
	assert.Equal(t, 0, got.code, got.stderr)
	assert.Contains(t, got.stdout, "-package (\n+package c\nMended.\n")
	assert.Contains(t, u.forge("runs", "show", id).stdout, "wrote a.go")
}

func TestAgentHeadless(t *testing.T) {
	u := withAgent(t, renaming("b")+`"Done."`)
	cmd := u.command("agent", "--headless")
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	defer in.Close()
	lines := bufio.NewScanner(out)
	after := func(sent, wanted string) gjson.Result {
		fmt.Fprint(in, sent+"\r\n")
		for lines.Scan() {
			require.True(t, json.Valid(lines.Bytes()), lines.Text())
			if line := gjson.Parse(lines.Text()); line.Get("type").Str == wanted {
				return line
			}
		}
		require.FailNow(t, "no line of the type "+wanted)
		return gjson.Result{}
	}
	assert.JSONEq(t, `{"type": "hello", "protocol": 1}`, after("", "hello").Raw)
	assert.Equal(t, "mock/scripted", after("", "ready").Get("model").Str)
	for sent, message := range map[string]string{
		"words": "no message", `{"type": "prompt", "text": "x", "plna": true}`: "plna", `{"type": "turns", "protocol": 2}`: "speaks protocol 1", `{"type": "prompt"}`: "is empty",
		`{"type": "answer", "id": 1, "answer": "maybe"}`: "not once, always or no", `{"type": "revert"}`: "no turn", strings.Repeat("x", 3<<20): "longer than",
	} {
		assert.Contains(t, after(sent, "error").Get("detail").Str, message)
	}
	question := after("\ufeff"+`{"type": "prompt", "text": "Rename it."}`, "approval")
	assert.Contains(t, question.Get("diff").Str, "+package b")
	done := after(`{"type": "answer", "id": 1, "answer": "once"}`, "done")
	assert.Equal(t, "passed", done.Get("status").Str)
	assert.JSONEq(t, `[{"turn": 1, "prompt": "Rename it.", "modified_files": ["a.go"]}]`, after(`{"type": "turns"}`, "turns").Get("turns").Raw)
	assert.Equal(t, `["a.go"]`, after(`{"type": "revert", "turn": 1}`, "reverted").Get("restored_files").Raw)

	assert.Equal(t, "interrupted", after(`{"type": "prompt", "text": "Again."}`+"\n"+`{"type": "interrupt"}`, "done").Get("status").Str)
	after(`{"type": "revert"}`, "reverted")
	assert.Equal(t, "refused", after(`{"type": "prompt", "text": "Again."}`+"\n"+`{"type": "quit"}`, "done").Get("status").Str)
	assert.EqualError(t, cmd.Wait(), "exit status 2")
	assert.Equal(t, "package a\n", u.source())
}

func TestAgentUsesAServerOnStdio(t *testing.T) {
	u := withAgent(t, `{"calls": [{"name": "own__list_tasks", "arguments": {}}]} "None."`)
	got := u.forge("agent", "--headless", "--mcp-server", "own="+u.program+" mcp", "Any tasks?")
	assert.Equal(t, 0, got.code, got.stdout)
	assert.Regexp(t, `"type":"result","text":"[^\n]*tasks[^\n]*","tool":"own__list_tasks"}`, got.stdout)
}

func TestAnswersAtATerminal(t *testing.T) {
	for line, want := range map[string]assistant.Answer{
		"Y": {Choice: assistant.Once}, "always!": {Choice: assistant.Always}, "no: use tabs": {Choice: assistant.No, Reason: "use tabs"},
		"": {}, "a test is missing": {}, "yes, but later": {}, "now": {},
	} {
		assert.Equal(t, want, parseAnswer(line), line)
	}
}
