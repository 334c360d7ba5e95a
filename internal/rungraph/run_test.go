package rungraph_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/redact"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

const ownKey = "forge-own-key-0123"

type bench struct {
	*testing.T
	dir   string
	store *store.Store
}

func newBench(t *testing.T) bench {
	dir := t.TempDir()
	database, err := store.Open(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { database.Close() })
	return bench{t, dir, database}
}

func (b bench) graph() rungraph.Graph {
	return rungraph.Graph{Store: b.store, Redactor: redact.New(ownKey)}
}

func (b bench) open(id string) (*rungraph.Run, workspaces.Folder) {
	folder := workspaces.Folder(b.TempDir())
	run, err := b.graph().Open(b.Context(), store.Run{ID: id, Kind: store.FolderRun}, folder)
	require.NoError(b, err)
	return run, folder
}

// pass asks something, pays for a reply and writes it to a file. It returns the reply, and the folder.
func (b bench) pass(id, prompt, reply string) (string, workspaces.Folder) {
	run, folder := b.open(id)
	require.NoError(b, folder.Write("old.txt", []byte("old")))
	_, err := rungraph.Changing(b.Context(), run, rungraph.Check, func() (string, error) { return "start", nil })
	require.NoError(b, err)
	_, err = rungraph.Note(b.Context(), run, rungraph.Prompt, prompt)
	require.NoError(b, err)
	got, err := rungraph.Changing(b.Context(), run, rungraph.Reply, func() (string, error) {
		run.Charge(task.Usage{Calls: 1})
		return reply, errors.Join(folder.Write("a/new.txt", []byte(reply)), folder.Remove("old.txt"))
	})
	require.NoError(b, err)
	return got, folder
}

func (b bench) count(table string) (rows int) {
	require.NoError(b, b.store.Pool().QueryRow("SELECT count(*) FROM "+table).Scan(&rows))
	return rows
}

func TestASecondPassGetsWhatTheFirstPaidFor(t *testing.T) {
	b := newBench(t)
	const exact = "\xef\xbb\xbfline\r\n\xff\x00"
	b.pass("a", "ask", exact)
	_, folder := b.pass("a", "ask", "a second reply")
	data, err := folder.Read("a/new.txt", 100)
	require.NoError(t, err)
	assert.Equal(t, exact, string(data))
	assert.False(t, folder.Has("old.txt"))
	run, _ := b.open("a")
	assert.Equal(t, 1, run.Usage().Calls)

	got, _ := b.pass("a", "ask something else", "a third reply")
	assert.Equal(t, "a third reply", got)
	run, _ = b.open("a")
	assert.Equal(t, 2, run.Usage().Calls, "a branch that was left was still paid for")
}

func TestAFailureIsChargedAndNotKept(t *testing.T) {
	b := newBench(t)
	for calls := range 2 {
		run, _ := b.open("a")
		assert.Equal(t, calls, run.Usage().Calls)
		_, err := rungraph.Once(t.Context(), run, rungraph.Reply, func() (string, error) {
			run.Charge(task.Usage{Calls: 1})
			return "", os.ErrClosed
		})
		require.ErrorIs(t, err, os.ErrClosed)
	}
}

func TestRunsShareStepsUntilTheLastIsDeleted(t *testing.T) {
	b := newBench(t)
	b.pass("a", "ask", "one")
	b.pass("b", "ask", "two")
	assert.Equal(t, 3+2+2, b.count("steps"))
	require.NoError(t, b.store.Delete(t.Context(), "a"))
	got, _ := b.pass("b", "ask", "")
	assert.Equal(t, "two", got)
	b.pass("b", "ask something else, and leave a branch", "three")
	require.NoError(t, b.store.Delete(t.Context(), "b"))
	assert.Zero(t, b.count("steps")+b.count("blobs")+b.count("step_blobs"))
}

func TestKeysAreNeverStoredAndSecretsNeverShown(t *testing.T) {
	b := newBench(t)
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	got, _ := b.pass("a", "use "+ownKey, "\n"+token+" "+ownKey)
	assert.Equal(t, "\n"+token+" "+redact.Mask, got)
	stored, err := filepath.Glob(filepath.Join(b.dir, "forge.db*"))
	require.NoError(t, err)
	for _, name := range stored {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.NotContains(t, string(data), ownKey, name)
	}
	run, _ := b.open("a")
	var shown strings.Builder
	require.NoError(t, steps.Write(&shown, run.Ahead(), run.Redactor))
	assert.Equal(t, 5, strings.Count(shown.String(), "\n"))
	assert.NotContains(t, shown.String(), token)
}

func TestADamagedRunIsRefused(t *testing.T) {
	for damage, want := range map[string]string{
		`UPDATE steps SET content = '"forged"' WHERE kind = 'reply'`: `step 4 \(\w{12}\) of the run a was changed`,
		`UPDATE steps SET parent = hash WHERE kind = 'reply'`:        `step 4 .* was changed`,
		`UPDATE steps SET prior = '' WHERE kind = 'reply'`:           `step 4 .* was changed`,
		`DELETE FROM steps WHERE kind = 'prompt'`:                    `step 3 \(\w{12}\) of the run a is missing`,
	} {
		b := newBench(t)
		b.pass("a", "ask", "one")
		_, err := b.store.Pool().Exec(damage)
		require.NoError(t, err)
		_, err = b.graph().Open(t.Context(), store.Run{ID: "a"}, "")
		assert.Equal(t, task.RunDamaged, task.CodeOf(err))
		assert.Regexp(t, want, err)
	}
}

func TestTheFilesAtEachStepAreKnownWithoutTheRunsStart(t *testing.T) {
	b := newBench(t)
	run, folder := b.open("a")
	want := map[string]rungraph.Tree{}
	for i := range 40 {
		require.NoError(t, folder.Write(fmt.Sprint(i%7), fmt.Append(nil, i)))
		_ = folder.Remove(fmt.Sprint(i % 3 * 3))
		require.NoError(t, run.Seal(t.Context(), rungraph.Check, i))
		want[run.Record().Head] = run.Files()
	}
	treeAt := func(hash string) (rungraph.Tree, error) {
		step, err := b.graph().Step(t.Context(), hash)
		require.NoError(t, err)
		return b.graph().TreeAt(t.Context(), step)
	}
	for hash, files := range want {
		got, err := treeAt(hash)
		require.NoError(t, err)
		assert.Empty(t, files.Differing(got))
	}
	_, err := b.store.Pool().Exec("DELETE FROM steps WHERE number < 20")
	require.NoError(t, err)
	got, err := treeAt(run.Record().Head)
	require.NoError(t, err)
	assert.Equal(t, run.Files(), got)
}

func TestAFileWhoseNameIsNotUTF8IsLeftAlone(t *testing.T) {
	run, folder := newBench(t).open("a")
	odd := filepath.Join(string(folder), "l\xe9.txt")
	if os.WriteFile(odd, nil, 0o600) != nil {
		t.Skip("this file system has no such names")
	}
	require.NoError(t, errors.Join(folder.Write("a.txt", nil), run.Seal(t.Context(), rungraph.Render, ""), run.Restore(t.Context())))
	assert.Len(t, run.Files(), 1)
	assert.FileExists(t, odd)
}
