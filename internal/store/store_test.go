package store_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/store"
	"forge/internal/task"
)

func open(t *testing.T, dir string) *store.Store {
	s, err := store.Open(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func TestTasksOutliveTheStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#%20 name")
	require.NoError(t, os.Mkdir(dir, 0o700))
	first := open(t, dir)
	older := task.Task{ID: "older", State: task.Failed, Goal: "'; DROP TABLE tasks; --", CreatedAt: store.Now()}
	require.NoError(t, first.Create(t.Context(), store.Record{Task: older}, store.Inputs{Spec: "the spec", AfterTool: []string{"read:m"}}, nil))
	require.NoError(t, first.Create(t.Context(), store.Record{Task: task.Task{ID: "newer", State: task.Ready}}, store.Inputs{}, nil))
	require.NoError(t, first.Close())
	assert.FileExists(t, filepath.Join(dir, "forge.db"))

	s := open(t, dir)
	all, err := s.List(t.Context(), "", 10, 0)
	require.NoError(t, err)
	require.Len(t, all, 2)
	assert.Equal(t, older, all[1].Task)
	failed, err := s.List(t.Context(), task.Failed, 10, 0)
	require.NoError(t, err)
	assert.Equal(t, []store.Record{{Task: older}}, failed)
	inputs, err := s.Inputs(t.Context(), "older")
	require.NoError(t, err)
	assert.Equal(t, store.Inputs{Spec: "the spec", AfterTool: []string{"read:m"}}, inputs)
}

func TestATaskIsStoredOnlyWithItsJob(t *testing.T) {
	s := open(t, t.TempDir())
	require.Error(t, s.Create(t.Context(), store.Record{Task: task.Task{ID: "a"}}, store.Inputs{}, func(*sql.Tx) error { return errors.New("no queue") }))
	_, err := s.Get(t.Context(), "a")
	assert.Equal(t, task.NotFound, task.CodeOf(err))
}

func TestSeveralStoresShareANewFolderAndLoseNoUpdate(t *testing.T) {
	const stores, updates = 4, 25
	dir := t.TempDir()
	opened := make([]*store.Store, stores)
	var all sync.WaitGroup
	for i := range opened {
		all.Go(func() { opened[i] = open(t, dir) })
	}
	all.Wait()
	require.NoError(t, opened[0].Create(t.Context(), store.Record{Task: task.Task{ID: "a"}}, store.Inputs{}, nil))
	for _, s := range opened {
		for range updates {
			all.Go(func() {
				_, err := s.Update(t.Context(), "a", func(r *store.Record) error { r.Progress++; return nil }, nil)
				assert.NoError(t, err)
			})
		}
	}
	all.Wait()
	record, err := opened[0].Get(t.Context(), "a")
	require.NoError(t, err)
	assert.EqualValues(t, stores*updates, record.Progress)
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	dir := t.TempDir()
	_, err := open(t, dir).Pool().Exec(`INSERT INTO schema_migrations (id) VALUES ('9999_future')`)
	require.NoError(t, err)
	_, err = store.Open(t.Context(), dir)
	assert.ErrorContains(t, err, "a newer Forge")
}
