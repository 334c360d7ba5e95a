package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/workspaces"
)

const goalsDir = "../../evals/model"

func folderOf(t *testing.T, contents files) workspaces.Folder {
	folder := workspaces.Folder(t.TempDir())
	require.NoError(t, lay(folder, contents))
	return folder
}

func TestTheGoalsLoad(t *testing.T) {
	goals, err := readGoals(goalsDir, "")
	require.NoError(t, err)
	assert.Len(t, goals, 10)
	for _, g := range goals {
		command, err := runners[g.hidden.Name](folderOf(t, g.reference), g.hidden.Data)
		require.NoError(t, err, g.name)
		assert.NotEmpty(t, command, g.name)
	}

	goals, err = readGoals(goalsDir, "Slugify, leap-year,slugify,")
	require.NoError(t, err)
	assert.Len(t, goals, 2)
	_, err = readGoals(goalsDir, "slug")
	assert.ErrorContains(t, err, `no goal "slug", only cart-discount, `)
}

func TestAGoalIsReadAsSavedOrRefused(t *testing.T) {
	read := func(text string) ([]goal, error) {
		return readGoals(string(folderOf(t, files{"a.txtar": []byte(text)})), "")
	}
	const whole = "Add\nnumbers.\n\n-- hidden/test.py --\nx\n-- reference/a.py --\ny\n-- wrong/a.py --\nz\n"
	clean, err := read(whole)
	require.NoError(t, err)
	assert.Equal(t, "Add numbers.", clean[0].text)
	saved, err := read("\uFEFF" + strings.ReplaceAll(whole, "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, clean, saved)

	for _, name := range []string{"hidden/test.go", "start/../a.py", "notes.txt"} {
		_, err = read(whole + "-- " + name + " --\n")
		assert.ErrorContains(t, err, "a.txtar: "+name+" is not under")
	}
	_, err = read("Add numbers.\n")
	assert.ErrorContains(t, err, "it needs a goal")
}

func TestAGoTestJoinsThePackageThatDeclaresItsFunction(t *testing.T) {
	test := []byte("package hidden\n\nfunc TestSum(t *testing.T) {}\n")
	project := folderOf(t, files{
		"go.mod": nil, "a.go": []byte("package main\n\nfunc (T) Sum() {}\n"),
		"lib/sum.go": []byte("package sums\n\nfunc Sum() {}\n"), "lib/sum_test.go": []byte("broken"),
	})
	command, err := goRunner(project, test)
	require.NoError(t, err)
	assert.Contains(t, command, "./lib")
	written, err := project.Text("lib/hidden_test.go")
	require.NoError(t, err)
	assert.Contains(t, written, "package sums\n")
	assert.False(t, project.Has("lib/sum_test.go"))

	require.NoError(t, project.Remove("lib/sum.go"))
	_, err = goRunner(project, test)
	assert.ErrorIs(t, err, errAbsent)
}

// TestEachOutcomeIsTold has a shell script in Forge's place, to end in ways that Forge should not.
func TestEachOutcomeIsTold(t *testing.T) {
	t.Setenv("DEFAULT_PROVIDER", "openai")
	const (
		used      = `"id":"task_1","usage":{"input_tokens":30,"cached_input_tokens":20,"output_tokens":10,"calls":2}`
		completed = `echo '{` + used + `,"state":"COMPLETED","error":null}'`
		failed    = `echo '{` + used + `,"state":"FAILED","error":"checks_failed","error_message":"lint"}'; exit 2`
		passes    = `{"exit_code":0,"stdout":"PASS"}`
		fails     = `{"exit_code":1,"stdout":"FAIL test_ends"}`
	)
	for _, c := range []struct {
		build, exec, says string
		holds             bool
	}{
		{completed, passes, `^solved +slugify .* 2 calls, 30 tokens in \(20 cached\), 10 out`, true},
		{completed, fails, `^FALSELY COMPLETED.*FAIL test_ends.* 1 falsely`, false},
		{completed, `{"exit_code":0}`, `^FALSELY COMPLETED.*before the tests ended`, false},
		{failed, passes, `^failed honestly.*checks_failed: lint.*tests: would have passed.*of which 1 would`, true},
		{failed, fails, `^failed honestly.*FAIL test_ends.*of which 0 would`, true},
		{`echo '{"id":"task_1","state":"FAILED","error":"provider_failed"}'; exit 2`, fails, `nothing was measured`, false},
		{`echo '{` + used + `,"state":"FAILED","error":"internal_error"}'; exit 1`, passes, `^CRASHED.*internal_error.* 1 crashed`, false},
		{`echo '{` + used + `,"state":"BLOCKED"}'`, passes, `^CRASHED.*left BLOCKED`, false},
		{completed + "; exit 2", passes, `^CRASHED.*exit code 2`, false},
		{`echo progress panic: nil map >&2; exit 2`, passes, `^CRASHED.*no task \(exit status 2\): panic: nil map`, false},
	} {
		var out strings.Builder
		holds, err := run(t.Context(), &out, options{forge: script(t, c.build, c.exec), goals: goalsDir, only: "slugify", limit: time.Hour})
		require.NoError(t, err)
		assert.Regexp(t, "(?s)"+c.says, out.String())
		assert.Equal(t, c.holds, holds, out.String())
	}

	var out strings.Builder
	o := options{forge: script(t, "exec sleep 1000", passes), goals: goalsDir, only: "slugify", limit: time.Millisecond}
	holds, err := run(t.Context(), &out, o)
	require.NoError(t, err)
	assert.False(t, holds)
	assert.Contains(t, out.String(), "no verdict within 1ms")

	o.forge, o.limit = script(t, completed, `{"error":"unavailable"}`), time.Hour
	_, err = run(t.Context(), io.Discard, o)
	assert.ErrorContains(t, err, "could not be run", "a broken judge is no false COMPLETED")

	t.Setenv("DEFAULT_PROVIDER", " Direct\r")
	_, err = run(t.Context(), io.Discard, o)
	assert.ErrorContains(t, err, "need a model")
}

func script(t *testing.T, build, execution string) string {
	file := filepath.Join(t.TempDir(), "forge")
	require.NoError(t, os.WriteFile(file, []byte("#!/bin/sh\nif [ $1 = exec ]; then echo '"+execution+"'; exit; fi\n"+build+"\n"), 0o755))
	return file
}

func TestTotalsAreSummed(t *testing.T) {
	one := result{built: built{State: task.Completed, Dollars: 0.25, Usage: usage{4, 3, 2, 1}}, took: time.Minute}
	total := tally{one, one}
	assert.True(t, total.holds())
	assert.Contains(t, total.String(), "Of 2: 2 solved;")
	assert.Contains(t, total.String(), "120 s, 2 calls, 8 tokens in (6 cached), 4 out, $0.5000")
}
