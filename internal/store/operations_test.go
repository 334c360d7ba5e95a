package store_test

import (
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
	dir, url := t.TempDir(), testkit.StartPostgres(t).URL
	for name, connect := range map[string]func() *store.Store{
		"SQLite":     func() *store.Store { return open(t, dir) },
		"PostgreSQL": func() *store.Store { return openShared(t, url) },
	} {
		s := connect()
		t.Run(name+"/window", func(t *testing.T) { testWindowSlides(t, s) })
		t.Run(name+"/tallies", func(t *testing.T) { testTalliesFollowEveryChange(t, s) })
		t.Run(name+"/copy", func(t *testing.T) { testATaskIsCopiedWhole(t, s) })
		t.Run(name+"/runs", func(t *testing.T) { testRunsAreFoundAndShareSteps(t, s) })
		t.Run(name+"/mending", func(t *testing.T) { testAStepThatIsMadeAgainIsMended(t, s) })
		t.Run(name+"/gap", func(t *testing.T) { testStepsBeforeAGapGoWithTheLastRunThatHasOne(t, s) })
		t.Run(name+"/backfill", func(t *testing.T) { testOlderRunsAreNumbered(t, s, connect) })
	}
}

func openShared(t *testing.T, url string) *store.Store {
	s, err := store.OpenPostgres(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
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

func TestNothingIsWrittenToADatabaseThatHasLostItsFile(t *testing.T) {
	dir := t.TempDir()
	s, path := open(t, dir), filepath.Join(dir, store.FileName)
	require.NoError(t, os.Rename(path, path+".away"))
	assert.True(t, s.IsOutage(s.Ping(t.Context())))
	assert.True(t, s.IsOutage(s.Create(t.Context(), record("a", task.Ready), store.Inputs{})))
	require.NoError(t, os.Rename(path+".away", path))
	assert.NoError(t, s.Create(t.Context(), record("a", task.Ready), store.Inputs{}))
}
