package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/store"
	"forge/internal/task"
	"forge/internal/testkit"
)

func record(id string, state task.State) store.Record {
	return store.Record{Task: task.Task{ID: id, State: state}}
}

func TestBothDatabasesBehaveAlike(t *testing.T) {
	t.Parallel()
	shared, err := store.OpenPostgres(t.Context(), testkit.StartPostgres(t).URL)
	require.NoError(t, err)
	defer shared.Close()
	for name, s := range map[string]*store.Store{"SQLite": open(t, t.TempDir()), "PostgreSQL": shared} {
		t.Run(name+"/window", func(t *testing.T) { testWindowSlides(t, s) })
		t.Run(name+"/tallies", func(t *testing.T) { testTalliesFollowEveryChange(t, s) })
		t.Run(name+"/copy", func(t *testing.T) { testATaskIsCopiedWhole(t, s) })
	}
}

func testWindowSlides(t *testing.T, s *store.Store) {
	start := time.Now()
	fits := func(minute time.Duration) bool {
		window, err := s.Hit(t.Context(), "key", start.Add(minute*time.Minute), time.Hour, 1, 3)
		require.NoError(t, err)
		return !window.IsFull
	}
	// A fixed window would let three more in at minute 61.
	assert.Equal(t, []bool{true, true, true, false, true, false, false, true}, []bool{fits(0), fits(58), fits(59), fits(59), fits(61), fits(61), fits(117), fits(119)})

	var passed atomic.Int32
	var all sync.WaitGroup
	for range 30 {
		all.Go(func() {
			if window, err := s.Hit(t.Context(), "crowd", start, time.Hour, 1, 10); assert.NoError(t, err) && !window.IsFull {
				passed.Add(1)
			}
		})
	}
	all.Wait()
	assert.EqualValues(t, 10, passed.Load())
}

func testTalliesFollowEveryChange(t *testing.T, s *store.Store) {
	var all sync.WaitGroup
	for _, id := range []string{"a", "b", "c", "d"} {
		require.NoError(t, s.Create(t.Context(), record(id, task.Ready), store.Inputs{}))
		all.Go(func() {
			for _, state := range []task.State{task.Running, task.Ready, task.Failed, task.Running, task.Completed} {
				_, err := s.Update(t.Context(), id, func(r *store.Record) error {
					r.State, r.Work.Seconds = state, 2.5
					return nil
				})
				assert.NoError(t, err)
			}
		})
	}
	all.Wait()
	require.NoError(t, s.Delete(t.Context(), "d"))
	tallies, err := s.Tallies(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []store.Tally{{State: task.Completed, Tasks: 3, Seconds: 7.5}}, tallies)
	_, err = s.Get(t.Context(), "a\x00\xff")
	assert.Equal(t, task.NotFound, task.CodeOf(err))
}

func testATaskIsCopiedWhole(t *testing.T, s *store.Store) {
	ctx, dir := t.Context(), t.TempDir()
	claim := store.Claim{Key: "k", Digest: "d", EnvelopeID: "e", TaskID: "copied", Action: "build"}
	original := record("copied", task.Failed)
	original.Goal, original.Terms.Settings = "a \x00 in the goal", "[verify]"
	require.NoError(t, s.Create(ctx, original, store.Inputs{Spec: "spec"}, claim.Staking(ctx)))
	require.ErrorIs(t, s.Create(ctx, record("twin", task.Ready), store.Inputs{}, claim.Staking(ctx)), store.ErrClaimed)
	require.NoError(t, s.AddEvent(ctx, "copied", []byte("{}")))
	require.NoError(t, s.Advance(ctx, store.Run{ID: "copied", Head: "h"}, store.Step{Hash: "h", Blobs: map[string][]byte{"b": {0, 255}}}))
	require.NoError(t, s.Snapshot(ctx, dir))
	require.NoError(t, s.Delete(ctx, "copied"))
	_, exists, err := s.Blob(ctx, "b")
	require.NoError(t, err)
	require.False(t, exists)

	snapshot := open(t, dir)
	kept, err := snapshot.Get(ctx, "copied")
	require.NoError(t, err)
	require.Equal(t, original, kept)
	require.NoError(t, s.ImportRuns(ctx, snapshot))
	require.NoError(t, s.Import(ctx, snapshot, kept))
	found, _ := s.ClaimOf(ctx, "e")
	inputs, _ := s.Inputs(ctx, "copied")
	events, _ := s.Events(ctx, "copied", 0, 10)
	steps, _ := s.Path(ctx, "h", 1)
	data, _, _ := s.Blob(ctx, "b")
	assert.Equal(t, []any{"copied", "spec", 1, 1, []byte{0, 255}}, []any{found.TaskID, inputs.Spec, len(events), len(steps), data})
}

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

func TestNothingIsWrittenToADatabaseThatHasLostItsFile(t *testing.T) {
	dir := t.TempDir()
	s, path := open(t, dir), filepath.Join(dir, store.FileName)
	require.NoError(t, os.Rename(path, path+".away"))
	assert.True(t, s.IsOutage(s.Ping(t.Context())))
	assert.True(t, s.IsOutage(s.Create(t.Context(), record("a", task.Ready), store.Inputs{})))
	require.NoError(t, os.Rename(path+".away", path))
	assert.NoError(t, s.Create(t.Context(), record("a", task.Ready), store.Inputs{}))
}
