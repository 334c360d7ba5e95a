package mirror_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/mirror"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

const id = "task_000000000001"

type server struct {
	t *testing.T
	*mirror.Mirror
	workspaces.Workspace
}

func (s server) pull() map[string]string {
	require.NoError(s.t, s.Pull(s.t.Context(), id, s.Workspace))
	files, err := s.Project.List()
	require.NoError(s.t, err)
	contents := map[string]string{}
	for _, file := range files {
		contents[file.Path], err = s.Project.Text(file.Path)
		require.NoError(s.t, err)
	}
	return contents
}

func (s server) push(name, content string) error {
	require.NoError(s.t, s.Project.Write(name, []byte(content)))
	return s.Push(s.t.Context(), id, s.Workspace, func(store.Record) error { return nil })
}

func TestServersThatChangeAWorkspaceAtOnceComeToAgree(t *testing.T) {
	database, err := store.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer database.Close()
	require.NoError(t, database.Create(t.Context(), store.Record{Task: task.Task{ID: id}}, store.Inputs{}))
	another := func() server {
		spaces, err := workspaces.Open(t.TempDir())
		require.NoError(t, err)
		w, _ := spaces.Get(id)
		s := server{t, mirror.New(database), w}
		s.pull()
		return s
	}
	a, b := another(), another()
	require.NoError(t, a.push("a", "1"))
	require.NoError(t, b.push("b", "2"))
	record, _ := database.Get(t.Context(), id)
	own, _ := b.Project.Hash()
	assert.NotEqual(t, own, record.Work.Tree, "a report of b's files alone is stale")
	for _, names := range [][2]string{{"x/in", "x"}, {"y", "y/in"}} { // the later wins
		require.NoError(t, a.push(names[0], "lost"))
		require.NoError(t, b.push(names[1], "kept"))
	}
	want := map[string]string{"a": "1", "b": "2", "x": "kept", "y/in": "kept"}
	for _, s := range []server{a, b, another()} {
		assert.Equal(t, want, s.pull())
	}

	require.NoError(t, a.Distrust(id, a.Workspace))
	assert.Equal(t, task.Conflict, task.CodeOf(a.push("half", "written")))
	assert.Equal(t, want, a.pull())
}
