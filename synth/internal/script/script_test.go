package script

import (
	"bytes"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/stacktest"
)

func rendered(t testing.TB, bp *blueprint.Blueprint) *render.Project {
	project, err := Render(bp)
	require.NoError(t, err)
	return project
}

// needsOf returns all that the script of a blueprint should be able to show.
func needsOf(bp *blueprint.Blueprint) (needs []blueprint.Need) {
	kinds := []blueprint.NeedKind{
		blueprint.NeedScript, blueprint.NeedSource, blueprint.NeedSink, blueprint.NeedMessages, blueprint.NeedStandard,
		blueprint.NeedTests, blueprint.NeedReadme, blueprint.NeedTyped, blueprint.NeedLinted,
	}
	if bp.Script.Sink.Medium.Acts() {
		kinds = append(kinds, blueprint.NeedDryRun)
	}
	if bp.Script.Sink.Medium != blueprint.ToDelete {
		kinds = append(kinds, blueprint.NeedNoOverwrite)
	}
	for _, kind := range kinds {
		needs = append(needs, blueprint.Need{Kind: kind})
	}
	for name := range technologyEvidence {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedTechnology, Name: name})
	}
	for i := range bp.Script.Steps {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedStep, Name: strconv.Itoa(i)})
	}
	return needs
}

func requirePassesCovered(t *testing.T, bp *blueprint.Blueprint) {
	stacktest.RequirePasses(t, stacktest.Covered(t, rendered(t, bp)), needsOf(bp))
}

func TestRandomBlueprintsPass(t *testing.T) {
	t.Parallel()
	stacktest.EachSeed(t, func(t *testing.T, seed uint64) { requirePassesCovered(t, random(seed)) })
}

func TestEveryNeedOfARandomBlueprintHasEvidence(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		bp := random(seed)
		project := rendered(t, bp)
		for _, need := range needsOf(bp) {
			_, err := project.Evidence(need)
			require.NoError(t, err, "seed %d: %+v of %s", seed, need, render.JSON(bp.Script))
		}
	}
}

func TestTheSameBlueprintGivesTheSameBytes(t *testing.T) {
	for seed := range uint64(4) {
		assert.Equal(t, rendered(t, random(seed)).Files, rendered(t, random(seed)).Files)
	}
}

// hostile would break out of a string, a docstring, a format or markup if it were not quoted.
const hostile = `a"""'; raise SystemExit(7) # {x} %s %(y)s $(z) <b>` + "`é"

func TestHostileTextInRowsStaysText(t *testing.T) {
	t.Parallel()
	column := hostile + `\`
	rename := on(blueprint.StepRename, "import")
	rename.Names = []string{"new " + column}
	group := on(blueprint.StepGroup, "import")
	group.Figures = []blueprint.Figure{{Func: "total", Column: term{Text: "sum " + column}}}
	bp := scriptOf(source{Medium: blueprint.AsCSV, Paths: []string{column + ".csv"}}, sink{Medium: blueprint.AsJSON, Path: column + ".json"},
		keep(test(column, "is", column), test("row", "contains", column)), group, rename)
	bp.Title = column + "\n[x]"
	requirePassesCovered(t, bp)
	assert.NotContains(t, string(rendered(t, bp).Files["README.md"]), "# a\"\"\"'; raise SystemExit(7) # {x} %s %(y)s $(z) <b>")
}

func TestHostileTextInNamesStaysText(t *testing.T) {
	t.Parallel()
	to := sink{Medium: blueprint.ToRename, Edits: []blueprint.NameEdit{edit("replace", " ", `"{}`), edit("prefix", hostile), edit("date_suffix", "today")}}
	requirePassesCovered(t, scriptOf(source{Medium: blueprint.FromFolder, Paths: []string{"~/" + hostile}}, to, keep(test("name", "contains", `'"%`))))
}

func TestAPlantedFaultFailsItsEvidence(t *testing.T) {
	t.Parallel()
	project := rendered(t, scriptOf(source{Medium: blueprint.FromFolder}, sink{Medium: blueprint.ToMove}, keep(test("size", ">", "100"))))
	var ledger []task.Entry
	for _, fault := range []struct {
		need             blueprint.Need
		file, right, bad string
	}{
		{blueprint.Need{Kind: blueprint.NeedStep, Name: "0"}, "app/pipeline.py", `gt, Decimal("100")`, `gt, Decimal("99")`},
		{blueprint.Need{Kind: blueprint.NeedDryRun}, "app/actions.py", "if not dry_run:", "if moves:"},
		{blueprint.Need{Kind: blueprint.NeedNoOverwrite}, "app/actions.py", "if target in taken:", "if source in taken:"},
	} {
		require.Contains(t, string(project.Files[fault.file]), fault.right)
		project.Files[fault.file] = bytes.Replace(project.Files[fault.file], []byte(fault.right), []byte(fault.bad), 1)
		evidence, err := project.Evidence(fault.need)
		require.NoError(t, err)
		ledger = append(ledger, task.Entry{Text: fault.bad, Awaited: evidence})
	}
	report := stacktest.Verify(t, project.Files, ledger).Report()
	requirements := report.Checks[len(report.Checks)-1]
	assert.Len(t, requirements.Findings, len(ledger))
}

func TestWhatNoSampleCanShowHasNoEvidence(t *testing.T) {
	impossible := scriptOf(source{Medium: blueprint.AsCSV}, sink{Medium: blueprint.AsCSV}, keep(test("age", ">", "9"), test("age", "<", "3")))
	for _, need := range []blueprint.Need{{Kind: blueprint.NeedStep, Name: "0"}, {Kind: blueprint.NeedSink}, {Kind: blueprint.NeedDryRun}} {
		_, err := rendered(t, impossible).Evidence(need)
		assert.Error(t, err, need)
	}
}
