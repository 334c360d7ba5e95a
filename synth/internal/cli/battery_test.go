package cli

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/stacktest"
)

func rendered(t testing.TB, bp *blueprint.Blueprint) *render.Project {
	require.NoError(t, bp.Validate())
	project, err := Render(bp)
	require.NoError(t, err)
	return project
}

// needsOf returns all that the tool of a blueprint should be able to show.
func needsOf(bp *blueprint.Blueprint) []blueprint.Need {
	needs := []blueprint.Need{{Kind: blueprint.NeedStorage, Name: string(bp.CLI.Storage)}}
	for _, kind := range []blueprint.NeedKind{
		blueprint.NeedCLI, blueprint.NeedTests, blueprint.NeedPersistence, blueprint.NeedReadme, blueprint.NeedTyped,
		blueprint.NeedLinted, blueprint.NeedPinned, blueprint.NeedOpenAccess,
	} {
		needs = append(needs, blueprint.Need{Kind: kind})
	}
	for _, name := range slices.Sorted(maps.Keys(languages[bp.Stack].technologies)) {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedTechnology, Name: name})
	}
	for _, e := range newTool(bp).Entities {
		needs = append(needs, needsOfEntity(bp, e)...)
	}
	return needs
}

func needsOfEntity(bp *blueprint.Blueprint, e *entity) (needs []blueprint.Need) {
	need := func(applies bool, kind blueprint.NeedKind, field, name string) {
		if applies {
			needs = append(needs, blueprint.Need{Kind: kind, Entity: e.Name, Field: field, Name: name})
		}
	}
	need(true, blueprint.NeedEntity, "", "")
	need(true, blueprint.NeedValidation, "", "")
	need(e.has("list"), blueprint.NeedPagination, "", "")
	need(len(e.Unique)+len(e.Comparisons) > 0, blueprint.NeedRules, "", "")
	for _, f := range e.Columns {
		need(true, blueprint.NeedField, f.Name, "")
		need(e.has("list"), blueprint.NeedSort, f.Name, "")
		need(e.has("list") && f.Auto == "", blueprint.NeedFilter, f.Name, "")
		need(e.has("list") && f.IsText(), blueprint.NeedSearch, f.Name, "")
	}
	for _, format := range []string{"csv", "json"} {
		need(e.has("import"), blueprint.NeedImport, "", format)
		need(e.has("export"), blueprint.NeedExport, "", format)
	}
	for _, name := range e.Offered() {
		need(true, blueprint.NeedCommand, "", name)
	}
	for alias, name := range bp.CLI.Aliases {
		need(e.has(string(name)), blueprint.NeedCommand, "", alias)
	}
	for _, op := range bp.Entity(e.Name).Without {
		need(true, blueprint.NeedNoOperation, "", string(op))
	}
	need(e.has("show"), blueprint.NeedOperation, "", string(blueprint.Read))
	return needs
}

func eachStack(t *testing.T, test func(t *testing.T, stack string)) {
	for _, stack := range stacks {
		t.Run(stack, func(t *testing.T) {
			t.Parallel()
			test(t, stack)
		})
	}
}

func TestTheSmallestToolPassesWithItsLinesCovered(t *testing.T) {
	t.Parallel()
	eachStack(t, func(t *testing.T, stack string) {
		bp := todo(stack, blueprint.JSONFile)
		stacktest.RequirePasses(t, stacktest.Covered(t, rendered(t, bp)), needsOf(bp))
	})
}

func TestAnAwkwardToolPassesWithItsLinesCovered(t *testing.T) {
	t.Parallel()
	eachStack(t, func(t *testing.T, stack string) {
		bp := library(stack, blueprint.SQLite)
		stacktest.RequirePasses(t, stacktest.Covered(t, rendered(t, bp)), needsOf(bp))
	})
}

func TestRandomBlueprintsPass(t *testing.T) {
	stacktest.SkipIfShort(t)
	t.Parallel()
	stacktest.EachSeed(t, func(t *testing.T, seed uint64) {
		eachStack(t, func(t *testing.T, stack string) {
			bp := random(seed, 1+int(seed/2+2)%4, stack)
			project := rendered(t, bp)
			// Random rules can leave no record that would break just one of them.
			needs := slices.DeleteFunc(needsOf(bp), func(need blueprint.Need) bool {
				_, err := project.Evidence(need)
				if errors.Is(err, errUntested) {
					t.Log(err)
				}
				return errors.Is(err, errUntested)
			})
			stacktest.RequirePasses(t, project, needs)
		})
	})
}
