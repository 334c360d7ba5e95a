package scriptgoal_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/script"
	"forge/synth/internal/scriptgoal"
)

// TestMain seeds the property. -rapid.seed=0 and -rapid.checks explore further.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// example is a paragraph of a file in testdata: the goal after "> ", then what describe gives.
type example struct{ goal, want string }

func examples(t testing.TB, name string) (all []example) {
	text, err := os.ReadFile("testdata/" + name + ".txt")
	require.NoError(t, err)
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		var e example
		for line := range strings.Lines(paragraph) {
			if words, found := strings.CutPrefix(line, "> "); found {
				e.goal += words
			} else {
				e.want += line
			}
		}
		all = append(all, e)
	}
	return all
}

func read(goal string) blueprint.Reading { return scriptgoal.Read(blueprint.Request{Goal: goal}) }

func isUnderstood(r blueprint.Reading) bool {
	return r.Blueprint != nil && !strings.Contains(describe(r), "\n! ")
}

func TestUnderstoodGoalsHaveEvidenceForEveryClause(t *testing.T) {
	t.Parallel()
	for i, e := range examples(t, "understood") {
		reading := read(e.goal)
		if !assert.Equal(t, e.want, describe(reading), e.goal) || i%4 > 0 { // rendering is the slow part
			continue
		}
		project, err := script.Render(reading.Blueprint)
		require.NoError(t, err, e.goal)
		for _, claim := range reading.Claims {
			assert.NotEmpty(t, claim.Needs, claim.Text)
			for _, need := range claim.Needs {
				_, err := project.Evidence(need)
				assert.NoError(t, err, e.goal)
			}
		}
	}
}

func TestWhatCannotBeBuiltIsUnmet(t *testing.T) {
	for _, e := range examples(t, "unmet") {
		assert.Equal(t, e.want, describe(read(e.goal)), e.goal)
		assert.False(t, isUnderstood(read(e.goal)), e.goal)
	}
}

func TestGoalsOfOtherKindsAreLeftToOtherReaders(t *testing.T) {
	for _, goal := range []string{
		"A CLI to track expenses with export to CSV",
		"REST API for products with filter by category and sort by price",
		"A todo app that saves tasks in a JSON file",
		"Portfolio website for a photographer with a gallery of photos",
		"Command line tool to manage contacts, import from CSV and list them sorted by name",
		"Inventory service: list products, count products per category",
		"A tool to add, list and delete notes stored as files in a folder",
		"A recipe manager that lets me list recipes sorted by rating",
		"Book tracker: add books, filter by genre, export as JSON",
		"Expense report web app showing the total amount per category",
		"Express + TypeScript API for tasks and notes, tested with jest",
		"A Python REST API that returns JSON, with files sorted by name",
		"Python CLI to add and list notes, kept in a JSON file",
	} {
		assert.Empty(t, read(goal).Claims, goal)
	}
}

func TestAFurtherWishIsNeverSwallowed(t *testing.T) {
	t.Parallel()
	for _, e := range examples(t, "understood") {
		for _, wish := range []string{" and zorp it", " and forecast", " and outliers", ", anonymized", " in place", " unless it is a holiday", ". Then email me"} {
			goal := strings.TrimRight(e.goal, ".?\n") + wish
			assert.False(t, isUnderstood(read(goal)), goal)
		}
	}
}

func TestHowAGoalIsSavedDoesNotMatter(t *testing.T) {
	for _, e := range examples(t, "understood") {
		saved := "\ufeff\r\n  " + strings.ReplaceAll(e.goal, "\n", " \r\n\r\n")
		assert.Equal(t, e.want, describe(read(saved)), e.goal)
	}
}

func TestRequirementsAreFurtherSentences(t *testing.T) {
	reading := scriptgoal.Read(blueprint.Request{Goal: "Convert CSV to JSON", Requirements: []string{"sort by name", "upload the result"}})
	assert.Equal(t, "csv | sort name | json\n! upload the result", describe(reading))
}

func TestAnotherStackGetsNoScript(t *testing.T) {
	reading := scriptgoal.Read(blueprint.Request{Goal: "script: JSON to CSV", Stack: "go"})
	assert.Nil(t, reading.Blueprint)
	assert.Equal(t, "scripts are built only in Python", reading.Claims[0].Unmet)
}

func TestQuotedTextReachesTheBlueprintAsTyped(t *testing.T) {
	const text = `'); DROP $(x) {y} %s <b> \ zq0zq é`
	reading := read(`Keep the rows of a CSV where note is "` + text + `"`)
	require.True(t, isUnderstood(reading))
	assert.Equal(t, text, reading.Blueprint.Script.Steps[0].Where[0][0].Values[0].Text)
}

func TestAnyMixOfGoalsGivesAScriptThatRendersOrNone(t *testing.T) {
	t.Parallel()
	all := examples(t, "understood")
	rapid.Check(t, func(t *rapid.T) {
		var words []string
		for _, e := range rapid.SliceOfN(rapid.SampledFrom(all), 1, 3).Draw(t, "goals") {
			own := strings.Fields(e.goal)
			from := rapid.IntRange(0, len(own)-1).Draw(t, "from")
			words = append(words, own[from:rapid.IntRange(from, len(own)).Draw(t, "to")]...)
		}
		if reading := read(strings.Join(words, " ")); reading.Blueprint != nil {
			_, err := script.Render(reading.Blueprint)
			require.NoError(t, err)
		}
	})
}

func BenchmarkOtherKind(b *testing.B) {
	const goal = "A REST API in Python for books with title, author and year, as JSON. Users log in, and can filter by author and sort by year."
	for b.Loop() {
		read(goal)
	}
}
