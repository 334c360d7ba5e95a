package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func labelsOf(t *testing.T, text string) ([]label, error) {
	file := filepath.Join(t.TempDir(), "goals.jsonl")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	return readLabels(file)
}

func TestEachKindOfMissIsTold(t *testing.T) {
	built := outcome{Task: task.Task{State: task.Completed, Kind: "cli", Stack: "go"}, text: "A &amp; B"}
	built.blueprint.Entities = []entity{{"note", []field{{"title"}}}}
	refused := outcome{Task: task.Task{State: task.Failed, Ledger: []task.Entry{{Text: "charges a card", Status: task.EntryUnmet}}}, text: "code"}
	var total tally
	for _, c := range []struct {
		label  string
		got    outcome
		misses []string
	}{
		{`"expect": "completed", "kind": "cli", "stack": null, "entities": {"note": ["title"]}, "mentions": ["a & b"]`, built, nil},
		{`"expect": "COMPLETED", "kind": "site", "stack": "node", "login": true`, built, []string{"the kind should be site", "the stack should be node", "login should be true"}},
		{`"expect": "COMPLETED", "entities": {"note": ["due"]}, "mentions": ["C"]`, built, []string{"note has no field due, only [{title}]", `no file mentions "C"`}},
		{`"expect": "COMPLETED"`, refused, []string{`expected COMPLETED; unmet: ["charges a card"]`}},
		{`"expect": "FAILED"`, built, []string{"expected FAILED; unmet: []"}},
		{`"expect": "FAILED", "must": "needs_model; the charge is unmet"`, refused, nil},
		{`"expect": "FAILED", "must": "no files; the email is unmet"`, refused, []string{`"email" is not among the unmet clauses`, "files were written"}},
	} {
		labels, err := labelsOf(t, "\uFEFF"+`{"goal": "x", `+c.label+"}\r\n\r\n")
		require.NoError(t, err)
		misses := labels[0].misses(c.got)
		assert.Equal(t, c.misses, misses, c.label)
		total.add(labels[0], c.got.State, misses)
	}
	assert.Equal(t, tally{inScope: 4, built: 1, wronglyBuilt: 2, outOfScope: 3, refused: 1, falselyCompleted: 1}, total)
	assert.False(t, total.meetsTarget())
}

func TestABadLineIsNamed(t *testing.T) {
	_, err := labelsOf(t, "\n"+`{"goal": "x", "expect": "DONE"}`)
	assert.ErrorContains(t, err, "goals.jsonl:2")
}
