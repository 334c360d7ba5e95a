package runs_test

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"forge/internal/agent"
	"forge/internal/engine"
	"forge/internal/packages"
	"forge/internal/runs"
	"forge/internal/testkit"
)

// desk is a Forge on a data folder that others may share.
type desk struct {
	*runs.Service
	t     testing.TB
	dir   string
	forge *engine.Engine
}

// open takes the mock's replies, or nil for no model.
func open(t testing.TB, dir string, script map[string][]string) desk {
	models := engine.Models{Limits: agent.Limits{Tokens: 1_000_000, Turns: 2, Time: 10 * time.Minute}}
	if script != nil {
		models.Set = testkit.Mock(t, script)
	}
	var err error
	models.Known, err = packages.Load("")
	require.NoError(t, err)
	forge, err := engine.Open(t.Context(), engine.Config{DataDir: dir, Battery: testkit.Battery(t), Models: models, RepairAttempts: 3, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, forge.Close()) })
	return desk{runs.New(forge), t, dir, forge}
}

func (d desk) with(script map[string][]string) desk { return open(d.t, d.dir, script) }

func (d desk) steps(run string) []runs.Step {
	timeline, err := d.Show(d.t.Context(), run, true)
	require.NoError(d.t, err)
	return timeline.Steps
}

// of returns a run's steps of one kind.
func (d desk) of(run, kind string) []runs.Step {
	return slices.DeleteFunc(d.steps(run), func(step runs.Step) bool { return step.Kind != kind })
}

func (d desk) sql(statement string, values ...any) {
	_, err := d.forge.Graph().Store.Pool().Exec(statement, values...)
	require.NoError(d.t, err)
}

func (d desk) rows(table string) (n int) {
	require.NoError(d.t, d.forge.Graph().Store.Pool().QueryRow("SELECT count(*) FROM "+table).Scan(&n))
	return n
}

func (d desk) file(id, name string) string {
	project, err := d.forge.Project(d.t.Context(), id)
	require.NoError(d.t, err)
	content, _ := project.Text(name)
	return content
}
