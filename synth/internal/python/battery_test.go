package python_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/blueprint/blueprinttest"
	"forge/synth/internal/sqlschema"
	"forge/synth/internal/stacktest"
)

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
	require.NoError(t, bp.Validate())
	stacktest.RequirePasses(t, rendered(t, bp), needsOf(bp))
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
	stacktest.EachSeed(t, func(t *testing.T, seed uint64) { requirePasses(t, blueprinttest.Random(seed, 1+int(seed+3)%4)) })
}
