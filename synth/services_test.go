package synth

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/blueprint/blueprinttest"
	"forge/synth/internal/render"
	"forge/synth/internal/sqlschema"
	"forge/synth/internal/stacktest"
)

var technologies = map[string][]string{
	blueprint.Python: {"python 3", "fastapi", "pydantic 2", "sqlalchemy 2", "pytest", "uvicorn", "httpx"},
	blueprint.Node:   {"node", "typescript", "express", "jest"},
	blueprint.Go:     {"go", "net/http"},
}

func eachStack(t *testing.T, test func(t *testing.T, stack string)) {
	t.Parallel()
	for stack := range technologies {
		t.Run(stack, func(t *testing.T) {
			t.Parallel()
			test(t, stack)
		})
	}
}

func rendered(t testing.TB, bp *blueprint.Blueprint, kind, stack string) *render.Project {
	bp.Kind, bp.Stack = kind, stack
	require.NoError(t, bp.Validate())
	project, err := renderers[target{kind, stack}](bp)
	require.NoError(t, err)
	return project
}

// needsOf returns all that a service's blueprint promises.
func needsOf(bp *blueprint.Blueprint) (needs []blueprint.Need) {
	add := func(kind blueprint.NeedKind, holds bool, entity string) {
		if holds {
			needs = append(needs, blueprint.Need{Kind: kind, Entity: entity})
		}
	}
	for _, kind := range []blueprint.NeedKind{
		blueprint.NeedService, blueprint.NeedTests, blueprint.NeedPersistence, blueprint.NeedAPIDocs, blueprint.NeedReadme,
		blueprint.NeedTyped, blueprint.NeedLinted, blueprint.NeedPinned, blueprint.NeedCORS, blueprint.NeedDocker,
	} {
		add(kind, true, "")
	}
	add(blueprint.NeedOpenAccess, bp.Login == nil, "")
	add(blueprint.NeedLogin, bp.Login != nil, "")
	add(blueprint.NeedPages, bp.Kind == blueprint.KindWebApp, "")
	for _, name := range append([]string{"sqlite", "openapi"}, technologies[bp.Stack]...) {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedTechnology, Name: name})
	}
	for _, object := range bp.Objects {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedObject, Name: object.Name})
	}
	for _, e := range bp.Entities {
		add(blueprint.NeedEntity, true, e.Name)
		add(blueprint.NeedRules, len(e.Unique)+len(e.Comparisons) > 0, e.Name)
		add(blueprint.NeedPrivate, e.Private, e.Name)
		for _, f := range e.Fields {
			needs = append(needs, blueprint.Need{Kind: blueprint.NeedField, Entity: e.Name, Field: f.Name})
		}
		for _, op := range e.Without {
			if !bp.IsAccount(&e) {
				needs = append(needs, blueprint.Need{Kind: blueprint.NeedNoOperation, Entity: e.Name, Name: string(op)})
			}
		}
	}
	return needs
}

// requirePasses also asks that the generated tests run nine in ten of the generated lines.
func requirePasses(t *testing.T, bp *blueprint.Blueprint, kind, stack string) {
	project := rendered(t, bp, kind, stack)
	stacktest.RequirePasses(t, stacktest.Covered(t, project), needsOf(bp))
}

func TestAServiceWithNoEntitiesPasses(t *testing.T) {
	eachStack(t, func(t *testing.T, stack string) {
		if stack != blueprint.Python {
			stacktest.SkipIfShort(t)
		}
		requirePasses(t, &blueprint.Blueprint{}, blueprint.KindService, stack)
	})
}

func TestAnAwkwardSchemaPasses(t *testing.T) {
	text, err := os.ReadFile("testdata/awkward.sql")
	require.NoError(t, err)
	eachStack(t, func(t *testing.T, stack string) {
		reading, err := sqlschema.Read(t.Context(), string(text))
		require.NoError(t, err)
		for _, claim := range reading.Claims {
			require.Empty(t, claim.Unmet, claim.Text)
		}
		requirePasses(t, reading.Blueprint, blueprint.KindService, stack)
	})
}

func TestRandomServicesPass(t *testing.T) {
	stacktest.SkipIfShort(t) // a web app holds a service
	eachStack(t, func(t *testing.T, stack string) {
		stacktest.EachSeed(t, func(t *testing.T, seed uint64) {
			requirePasses(t, blueprinttest.RandomService(seed, 1+int(seed+3)%4), blueprint.KindService, stack)
		})
	})
}

func TestRenderingRepeatsAndLeavesTheBlueprintAlone(t *testing.T) {
	eachStack(t, func(t *testing.T, stack string) {
		for seed := range uint64(8) {
			bp, fresh := blueprinttest.RandomService(seed, 3), blueprinttest.RandomService(seed, 3)
			require.Equal(t, rendered(t, bp, blueprint.KindService, stack).Files, rendered(t, bp, blueprint.KindService, stack).Files)
			fresh.Stack = stack
			require.Equal(t, fresh, bp)
		}
	})
}

func TestRandomWebAppsPass(t *testing.T) {
	eachStack(t, func(t *testing.T, stack string) {
		if stack == blueprint.Go { // the pages are the same, and other tests build its services
			stacktest.SkipIfShort(t)
		}
		stacktest.EachSeed(t, func(t *testing.T, seed uint64) {
			requirePasses(t, blueprinttest.RandomService(seed*3, 1+int(seed+1)%3), blueprint.KindWebApp, stack)
		})
	})
}
