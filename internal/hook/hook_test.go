package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/hook"
	"forge/internal/task"
)

func install(t *testing.T, name, before string, commands ...string) (string, error) {
	agent, err := hook.Named(name)
	require.NoError(t, err)
	dir := t.TempDir()
	file := filepath.Join(dir, agent.File)
	if before != "" {
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
		require.NoError(t, os.WriteFile(file, []byte(before), 0o600))
	}
	for _, command := range commands {
		_, err = agent.Install(file, command)
	}
	after, readErr := os.ReadFile(file)
	require.NoError(t, readErr)
	return string(after), err
}

func TestEachAgentGetsItsOwnFormat(t *testing.T) {
	grouped := `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "forge hook stop", "timeout": 900}]}]}}`
	for name, want := range map[string]string{
		"claude": grouped, "Codex": grouped,
		"cursor": `{"version": 1, "hooks": {"stop": [{"command": "forge hook stop", "timeout": 900, "loop_limit": null}]}}`,
	} {
		after, err := install(t, name, "", "'/old place/forge' hook stop --no-run", "forge hook stop", "forge hook stop")
		require.NoError(t, err)
		assert.JSONEq(t, want, after, name)
	}
}

func TestSettingsAreKeptInTheirOrder(t *testing.T) {
	before := "\uFEFF{\r\n\t\"z\": 12345678901234567890,\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"a && b\"}]}], \"Other\": []},\r\n\t\"a\": \"é\"\r\n}"
	after, err := install(t, "claude", before, "forge hook stop")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^\{\n\t"z": 12345678901234567890,.*"a && b".*forge hook stop.*"Other": \[\].*"a": "é"\n\}\n$`, after)

	for before, want := range map[string]string{"{\n// note\n}": "line 2", "[]": "JSON object", `{"hooks": {"Stop": {}}}`: "not a list"} {
		after, err := install(t, "claude", before, "forge hook stop")
		assert.ErrorContains(t, err, want)
		assert.Equal(t, before, after)
	}
}

func TestACommandThatTheUserExtendedIsLeftAlone(t *testing.T) {
	after, err := install(t, "claude", "", "npm run fmt && forge hook stop --no-run", "forge hook stop")
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(after, "hook stop"))
	assert.Contains(t, after, "npm run fmt")
}

func failing(findings int) task.Report {
	lint := task.Check{Name: task.Lint, Status: task.CheckFailed}
	for i := range findings {
		lint.Findings = append(lint.Findings, task.Finding{Rule: "r", File: "a.py", Line: i + 1, Message: strings.Repeat("é", 900), Blocking: true})
	}
	tests := task.Check{Name: task.Tests, Findings: []task.Finding{{Rule: "test-failed", File: "t.py", Line: 1, Blocking: true}, {Rule: "mild"}}}
	return task.Report{Checks: []task.Check{lint, tests}}
}

// conversation plays an agent that stops again and again.
type conversation struct {
	t        *testing.T
	state    string
	verified int
}

func (c *conversation) stop(tree string, isSentBack bool, report task.Report) hook.Verdict {
	verdict, err := hook.Stop(hook.Event{SessionID: "../s", IsActive: isSentBack}, c.state, "/project", tree, func() (task.Report, error) {
		c.verified++
		return report, nil
	})
	require.NoError(c.t, err)
	return verdict
}

func TestFeedbackIsShortAndCoversEachCheck(t *testing.T) {
	feedback := (&conversation{t: t, state: t.TempDir()}).stop("a", false, failing(40)).Feedback
	assert.Equal(t, 5, strings.Count(feedback, "\n- "))
	assert.LessOrEqual(t, len(feedback), 2000)
	assert.True(t, utf8.ValidString(feedback))
	assert.Contains(t, feedback, "t.py:1 [test-failed]")
	assert.Contains(t, feedback, "36 more")
	assert.NotContains(t, feedback, "mild")
}

func TestAnUnchangedTreeIsNotCheckedAgain(t *testing.T) {
	c := &conversation{t: t, state: t.TempDir()}
	assert.Zero(t, c.stop("good", false, task.Report{}))
	assert.Zero(t, c.stop("good", false, failing(1)))
	first := c.stop("bad", false, failing(1))
	assert.NotEmpty(t, first.Feedback)
	assert.Equal(t, first, c.stop("bad", true, task.Report{}), "doing nothing is no way out")
	assert.Zero(t, c.stop("bad", false, failing(1)), "a later turn that changed nothing")
	assert.Equal(t, 2, c.verified)
}

func TestItGivesUpAfterThreeTries(t *testing.T) {
	c := &conversation{t: t, state: t.TempDir()}
	for try := range 3 {
		assert.NotEmpty(t, c.stop(fmt.Sprint(try), try > 0, failing(1)).Feedback)
	}
	last := c.stop("last", true, failing(1))
	assert.Empty(t, last.Feedback)
	assert.Contains(t, last.Notice, "still fail")
	assert.Zero(t, c.stop("last", true, failing(1)))
	assert.NotEmpty(t, c.stop("next task", false, failing(1)).Feedback)
}
