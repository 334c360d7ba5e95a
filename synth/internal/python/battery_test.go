package python_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/blueprint/blueprinttest"
	"forge/synth/internal/python"
	"forge/synth/internal/sqlschema"
	"forge/verify"
	"forge/workspaces"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first random blueprint")
	seeds     = flag.Uint64("seeds", 4, "how many random blueprints go through the battery")
)

// verified renders a blueprint and runs the whole battery on it, with a ledger of every entity, field and rule.
func verified(t *testing.T, bp *blueprint.Blueprint) *verify.Run {
	require.NoError(t, bp.Validate())
	project := render(t, bp)
	var ledger []task.Entry
	for _, need := range needsOf(bp) {
		evidence, err := project.Evidence(need)
		require.NoError(t, err, "%+v", need)
		ledger = append(ledger, task.Entry{Text: fmt.Sprint(need), Awaited: evidence})
	}
	return runBattery(t, project, ledger)
}

func runBattery(t *testing.T, project *python.Project, ledger []task.Entry) *verify.Run {
	folder := workspaces.Folder(t.TempDir())
	for name, data := range project.Files {
		require.NoError(t, folder.Write(name, data))
	}
	battery := testkit.Battery(t)
	tools, err := battery.Tools.Python.Kit(t.Context(), folder, func(string) {}).Tools()
	require.NoError(t, err)
	require.NoError(t, tools.Format(t.Context(), folder))
	config, err := verify.ReadConfig(folder)
	require.NoError(t, err)
	run, err := battery.Begin(t.Context(), folder, verify.Options{Config: config, Ledger: ledger, IsNew: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, run.Close()) })
	_, err = run.Check(t.Context(), task.Syntax, task.Lint, task.Build, task.Tests, task.Smoke, task.Secrets, task.Vulnerabilities)
	require.NoError(t, err)
	_, err = run.Check(t.Context(), task.Requirements)
	require.NoError(t, err)
	return run
}

func needsOf(bp *blueprint.Blueprint) []blueprint.Need {
	var needs []blueprint.Need
	for _, kind := range []blueprint.NeedKind{
		blueprint.NeedService, blueprint.NeedTests, blueprint.NeedPersistence, blueprint.NeedAPIDocs, blueprint.NeedReadme,
		blueprint.NeedTyped, blueprint.NeedLinted, blueprint.NeedPinned, blueprint.NeedAsync, blueprint.NeedOpenAccess,
	} {
		needs = append(needs, blueprint.Need{Kind: kind})
	}
	for _, name := range []string{"python 3", "fastapi", "pydantic 2", "sqlite", "sqlalchemy 2", "pytest", "uvicorn", "httpx", "openapi"} {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedTechnology, Name: name})
	}
	for _, object := range bp.Objects {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedObject, Name: object.Name})
	}
	for _, e := range bp.Entities {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedEntity, Entity: e.Name})
		for _, f := range e.Fields {
			needs = append(needs, blueprint.Need{Kind: blueprint.NeedField, Entity: e.Name, Field: f.Name})
		}
		for _, op := range e.Without {
			needs = append(needs, blueprint.Need{Kind: blueprint.NeedNoOperation, Entity: e.Name, Name: string(op)})
		}
		if len(e.Unique)+len(e.Comparisons) > 0 {
			needs = append(needs, blueprint.Need{Kind: blueprint.NeedRules, Entity: e.Name})
		}
	}
	return needs
}

func requirePasses(t *testing.T, bp *blueprint.Blueprint) {
	t.Parallel()
	run := verified(t, bp)
	for _, check := range run.Report().Checks {
		if check.Name != task.Requirements || !t.Failed() {
			assert.Empty(t, check.Findings[:min(len(check.Findings), 3)], "%s: %s", check.Name, check.Summary)
		}
	}
	assert.True(t, run.Report().Passed)
}

func fromSchema(t *testing.T, file string) *blueprint.Blueprint {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	reading, err := sqlschema.Read(t.Context(), string(text))
	require.NoError(t, err)
	for _, claim := range reading.Claims {
		require.Empty(t, claim.Unmet, claim.Text)
	}
	return reading.Blueprint
}

func TestAServiceWithNoEntitiesPasses(t *testing.T) { requirePasses(t, &blueprint.Blueprint{}) }

func TestAnAwkwardSchemaPasses(t *testing.T) { requirePasses(t, fromSchema(t, "testdata/awkward.sql")) }

func TestRandomBlueprintsPass(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { requirePasses(t, blueprinttest.Random(seed, 1+int(seed%4))) })
	}
}
