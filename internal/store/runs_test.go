package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/store"
	"forge/internal/task"
)

func testRunsAreFoundAndShareSteps(t *testing.T, s *store.Store) {
	ctx := t.Context()
	root, left, right := store.Step{Hash: "aa01", Number: 1}, store.Step{Hash: "ab02", Parent: "aa01", Number: 2, Thread: "t"}, store.Step{Hash: "ab12", Parent: "aa01", Number: 2}
	require.NoError(t, s.Advance(ctx, store.Run{ID: "run_0f", Head: left.Hash, Kind: store.RecordedRun}, root, left))
	require.NoError(t, s.Advance(ctx, store.Run{ID: "run_1a", Head: right.Hash}, right))
	named, namedErr := s.RunsNamed(ctx, "run_0")
	ending, endingErr := s.RunsEndingIn(ctx, "ab1")
	through, throughErr := s.RunsThrough(ctx, root.Hash)
	steps, stepsErr := s.StepsNamed(ctx, "ab")
	recorded, recordedErr := s.RecordedUpTo(ctx, "t")
	furthest, furthestErr := s.FurthestOf(ctx, []string{"s", "t"})
	require.NoError(t, errors.Join(namedErr, endingErr, throughErr, stepsErr, recordedErr, furthestErr))
	assert.Equal(t, []any{1, "run_1a", 2, 2, "run_0f", left.Hash}, []any{len(named), ending[0].ID, len(through), len(steps), recorded.ID, furthest.Hash})

	require.NoError(t, s.Delete(ctx, "run_0f"))
	path, err := s.Path(ctx, right.Hash, 1)
	require.NoError(t, err)
	assert.Equal(t, []store.Step{root, right}, path)
	assert.Equal(t, task.Conflict, task.CodeOf(s.Advance(ctx, store.Run{ID: "run_2b", Head: left.Hash})))
}

func execute(t *testing.T, s *store.Store, statements string) {
	for statement := range strings.SplitSeq(statements, ";") {
		_, err := s.Pool().Exec(statement)
		require.NoError(t, err, statement)
	}
}

func testAStepThatIsMadeAgainIsMended(t *testing.T, s *store.Store) {
	ctx, step := t.Context(), store.Step{Hash: "c1", Kind: "snapshot", Content: "right", Number: 1, Thread: "u", Blobs: map[string][]byte{"cb": []byte("right")}}
	require.NoError(t, s.Advance(ctx, store.Run{ID: "run_c1", Head: step.Hash}, step))
	execute(t, s, `UPDATE steps SET parent = 'x', kind = 'x', content = 'x', number = 7, prior = 'x' WHERE hash = 'c1'; UPDATE blobs SET data = NULL WHERE hash = 'cb'`)
	step.Thread = ""
	require.NoError(t, s.Advance(ctx, store.Run{ID: "run_c2", Head: step.Hash}, step))
	stored, stepErr := s.Step(ctx, step.Hash)
	data, _, blobErr := s.Blob(ctx, "cb")
	require.NoError(t, errors.Join(stepErr, blobErr))
	assert.Equal(t, store.Step{Hash: "c1", Kind: "snapshot", Content: "right", Number: 1, Thread: "u"}, stored)
	assert.Equal(t, "right", string(data))
}

func testStepsBeforeAGapGoWithTheLastRunThatHasOne(t *testing.T, s *store.Store) {
	ctx := t.Context()
	for _, id := range []string{"f1", "f2"} {
		require.NoError(t, s.Advance(ctx, store.Run{ID: id, Head: id + "c"}, store.Step{Hash: "f0"}, store.Step{Hash: id + "a", Parent: "f0"},
			store.Step{Hash: id + "b", Parent: id + "a", Blobs: map[string][]byte{id: {1}}}, store.Step{Hash: id + "c", Parent: id + "b"}))
	}
	require.NoError(t, s.Advance(ctx, store.Run{ID: "whole", Head: "f0"}))
	execute(t, s, "DELETE FROM steps WHERE hash IN ('f1b', 'f2b')")
	after := func(deleted string) []any {
		deleteErr := s.Delete(ctx, deleted)
		steps, stepsErr := s.StepsNamed(ctx, "f")
		_, hasBlob, blobErr := s.Blob(ctx, "f2")
		require.NoError(t, errors.Join(deleteErr, stepsErr, blobErr))
		return []any{len(steps), hasBlob}
	}
	assert.Equal(t, []any{4, true}, after("f1"))
	assert.Equal(t, []any{1, false}, after("f2"))
}

// testOlderRunsAreNumbered takes the database back to before 0005_run_graph, so s is of no use after it.
func testOlderRunsAreNumbered(t *testing.T, s *store.Store, connect func() *store.Store) {
	ctx := t.Context()
	require.NoError(t, s.Create(ctx, record("task_d", task.Completed), store.Inputs{}))
	for index := range strings.FieldsSeq("runs_head runs_created steps_parent steps_thread step_blobs_blob") {
		execute(t, s, "DROP INDEX idx_"+index)
	}
	for table, columns := range map[string]string{"runs": "kind title model folder source purpose length pinned", "steps": "prior thread number"} {
		for column := range strings.FieldsSeq(columns) {
			execute(t, s, "ALTER TABLE "+table+" DROP COLUMN "+column)
		}
	}
	execute(t, s, `DROP TABLE branches; DELETE FROM schema_migrations WHERE id = '0005_run_graph';
		INSERT INTO steps (hash, parent, kind, content) VALUES ('d1', '', 'goal', ''), ('d2', 'd1', 'snapshot', ''), ('d3', 'd2', 'reply', ''),
			('d4', 'd3', 'snapshot', ''), ('d5', 'd4', 'verdict', ''), ('e2', 'd1', 'reply', '');
		INSERT INTO runs (id, head, usage) VALUES ('task_d', 'd5', '{}'), ('run_e', 'e2', '{}'), ('run_f', '', '{}')`)

	s = connect()
	for id, want := range map[string][]any{
		"task_d": {store.TaskRun, 5, 1, "", 2, "", 3, "d2", 4, "d2", 5, "d4"},
		"run_e":  {store.FolderRun, 2, 1, "", 2, ""},
		"run_f":  {store.FolderRun, 0},
	} {
		run, runErr := s.Run(ctx, id)
		path, pathErr := s.Path(ctx, run.Head, 1)
		require.NoError(t, errors.Join(runErr, pathErr))
		got := []any{run.Kind, run.Length}
		for _, step := range path {
			got = append(got, step.Number, step.Prior)
		}
		assert.Equal(t, want, got, id)
	}
}
