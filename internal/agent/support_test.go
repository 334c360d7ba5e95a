package agent

import (
	"context"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/require"

	"forge/internal/model"
	"forge/internal/rungraph"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/task"
	"forge/workspaces"
)

// TestMain seeds the properties.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// scripted is one reply of the mock provider.
type scripted map[string]any

func calling(name string, arguments scripted) scripted {
	return scripted{"calls": []scripted{{"name": name, "arguments": arguments}}}
}

// desk is an agent over a folder, with the models that it called.
type desk struct {
	*Agent
	t      *testing.T
	store  *store.Store
	called []string
}

func newDesk(t *testing.T, files, settings map[string]string, replies ...any) *desk {
	script := filepath.Join(t.TempDir(), "replies.json")
	encoded, err := json.Marshal(replies)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(script, encoded, 0o600))
	variables := map[string]string{"DEFAULT_PROVIDER": "mock", "DEFAULT_MODEL": "main", "FORGE_MOCK_REPLIES": script}
	maps.Copy(variables, settings)
	config, err := env.ParseAsWithOptions[model.Config](env.Options{Environment: variables})
	require.NoError(t, err)
	models, err := model.Open(config)
	require.NoError(t, err)
	routes, err := models.Routes(nil)
	require.NoError(t, err)
	d := &desk{t: t}
	d.store, err = store.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { d.store.Close() })
	d.start(files, Config{
		Models: models, Routes: routes, Limits: Limits{Dollars: 10, Tokens: 1_000_000, Turns: 12, Time: time.Hour}, Progress: func(string) {},
		OnCall: func(ref model.Ref, _ task.Usage, _ error) { d.called = append(d.called, ref.Model) },
	})
	return d
}

// start begins the desk's run, or begins it again, in a new folder.
func (d *desk) start(files map[string]string, config Config) {
	config.Folder = workspaces.Folder(d.t.TempDir())
	for name, content := range files {
		require.NoError(d.t, config.Folder.Write(name, []byte(content)))
	}
	var err error
	config.Run, err = rungraph.Graph{Store: d.store}.Open(d.t.Context(), store.Run{ID: "run", Kind: store.FolderRun}, config.Folder)
	require.NoError(d.t, err)
	d.Agent = New(config)
}

// job returns one that is done once end.txt is written.
func (d *desk) job() Job {
	return Job{Name: "work", Prompt: "Work.", Tools: FileTools(), Judge: func(context.Context) (string, error) {
		if d.file("end.txt") == "" {
			return "end.txt is missing", nil
		}
		return "", nil
	}}
}

func (d *desk) file(name string) string {
	data, _ := d.Folder.Read(name, maxFileBytes)
	return string(data)
}

func (d *desk) names() (names []string) {
	files, err := d.Folder.List()
	require.NoError(d.t, err)
	for _, file := range files {
		names = append(names, file.Path)
	}
	return names
}

// told returns all that tools and Forge said to the model.
func (d *desk) told() string {
	var told strings.Builder
	path, err := d.Run.Load(d.t.Context(), d.Run.Record(), 1)
	require.NoError(d.t, err)
	for _, step := range path {
		if step.Kind == rungraph.Result || step.Kind == rungraph.Prompt {
			told.WriteString(steps.Read[steps.Result](step).Text + "\n")
		}
	}
	return told.String()
}

func mustJSON(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}
