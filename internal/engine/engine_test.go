package engine_test

import (
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"forge/internal/engine"
	"forge/internal/packages"
	"forge/internal/task"
	"forge/internal/testkit"
)

const (
	goal     = "REST API for notes with a title"
	patience = 10 * time.Minute
)

var silent = slog.New(slog.DiscardHandler)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t *testing.T, dataDir string) (_ *engine.Engine, stop func()) {
	known, err := packages.Load("")
	require.NoError(t, err)
	e, err := engine.Open(t.Context(), engine.Config{
		DataDir: dataDir, Battery: testkit.Battery(t), Models: engine.Models{Known: known}, RepairAttempts: 3, Log: silent,
	})
	require.NoError(t, err)
	stop = sync.OnceFunc(func() { require.NoError(t, e.Close()) })
	t.Cleanup(stop)
	return e, stop
}

func serve(t *testing.T, dataDir string) (_ *engine.Engine, stop func()) {
	e, stop := open(t, dataDir)
	require.NoError(t, e.StartWorkers(t.Context(), 1, silent))
	return e, stop
}

// reached is closed once a build starts the stage.
func reached(e *engine.Engine, stage task.StageName) <-chan struct{} {
	signal := make(chan struct{})
	once := sync.OnceFunc(func() { close(signal) })
	e.Listen(func(event engine.Event) {
		if event.Kind == engine.StageStarted && event.Stage.Stage == stage {
			once()
		}
	})
	return signal
}

func TestAPartlyUnderstoodGoalIsBuiltAndFails(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	e, _ := open(t, dataDir)
	built, err := e.Build(t.Context(), engine.Request{Goal: goal, Requirements: []string{"translate each note into Klingon"}})
	require.NoError(t, err)
	require.Equal(t, task.Failed, built.State)
	assert.Equal(t, task.NeedsModel, *built.Error, *built.ErrorMessage)
	assert.Contains(t, *built.ErrorMessage, "Klingon")
	assert.Equal(t, task.EntryProven, built.Ledger[0].Status)
	assert.Equal(t, task.EntryUnmet, built.Ledger[len(built.Ledger)-1].Status)
	for _, name := range []string{"report.json", "project.zip"} {
		assert.FileExists(t, filepath.Join(dataDir, built.WorkspacePath, "artifacts", name))
	}
}

func TestAGoalNotUnderstoodGivesNoFiles(t *testing.T) {
	t.Parallel()
	e, _ := open(t, t.TempDir())
	built, err := e.Build(t.Context(), engine.Request{Goal: "Prove that every even number is the sum of two primes"})
	require.NoError(t, err)
	require.Equal(t, task.Failed, built.State)
	assert.Equal(t, task.NeedsModel, *built.Error)
	assert.Contains(t, *built.ErrorMessage, "DEFAULT_PROVIDER")
	files, err := e.Files(t.Context(), built.ID)
	require.NoError(t, err)
	assert.Empty(t, files)
	_, err = e.Execute(t.Context(), engine.Command{TaskID: built.ID, Command: "true"})
	assert.Equal(t, task.Conflict, task.CodeOf(err))
}

func TestABuildCutOffByShutdownGoesOnAtTheNextStart(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	first, stop := serve(t, dataDir)
	verifying := reached(first, task.StageVerification)
	accepted, err := first.Submit(t.Context(), engine.Request{Goal: goal})
	require.NoError(t, err)
	<-verifying
	stop()

	second, _ := serve(t, dataDir)
	ended, err := second.Wait(t.Context(), accepted.ID, patience)
	require.NoError(t, err)
	assert.Equal(t, task.Completed, ended.State, "%+v", ended.Report.Report)
}

func TestCancelIsFinal(t *testing.T) {
	t.Parallel()
	e, _ := serve(t, t.TempDir())
	verifying := reached(e, task.StageVerification)
	accepted, err := e.Submit(t.Context(), engine.Request{Goal: goal})
	require.NoError(t, err)
	<-verifying
	changed, err := e.Cancel(t.Context(), accepted.ID)
	require.NoError(t, err)
	assert.Equal(t, task.Verifying, changed.PreviousState)

	after, err := e.Get(t.Context(), accepted.ID)
	require.NoError(t, err)
	assert.Equal(t, task.Cancelled, after.State)
	assert.Nil(t, after.Report.Report)
	_, err = e.Cancel(t.Context(), accepted.ID)
	assert.Equal(t, task.Conflict, task.CodeOf(err))
}

func TestModesStopAtThePlanUntilResumed(t *testing.T) {
	t.Parallel()
	for mode, state := range map[string]task.State{"plan_only": task.Ready, "Interactive": task.Blocked} {
		e, stop := serve(t, t.TempDir())
		writing := reached(e, task.StageImplementation)
		accepted, err := e.Submit(t.Context(), engine.Request{Goal: goal, Mode: mode})
		require.NoError(t, err)
		planned, err := e.Wait(t.Context(), accepted.ID, patience)
		require.NoError(t, err)
		assert.Equal(t, state, planned.State)
		assert.False(t, planned.HasFiles())
		assert.Equal(t, task.EntryPending, planned.Ledger[0].Status)

		_, err = e.Resume(t.Context(), accepted.ID)
		require.NoError(t, err)
		<-writing
		stop()
	}
}

func TestOneServerToADataFolder(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	serve(t, dataDir)
	second, _ := open(t, dataDir)
	assert.ErrorContains(t, second.StartWorkers(t.Context(), 1, silent), "another server")
}
