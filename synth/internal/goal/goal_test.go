package goal_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
)

// TestMain seeds the property. -rapid.seed=0 and -rapid.checks explore further.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// example is a paragraph of a file in testdata: the goal after "> ", each requirement after "+ ", then what describe gives.
type example struct {
	input blueprint.Request
	want  string
}

func examples(t testing.TB) []example {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var all []example
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			var e example
			for line := range strings.Lines(paragraph) {
				if words, found := strings.CutPrefix(line, "> "); found {
					e.input.Goal += words
				} else if words, found := strings.CutPrefix(line, "+ "); found {
					e.input.Requirements = append(e.input.Requirements, strings.TrimSpace(words))
				} else {
					e.want += line
				}
			}
			all = append(all, e)
		}
	}
	return all
}

// describe writes the outline, and if there is a blueprint, each unmet clause after "! ".
func describe(r blueprint.Reading) string {
	var text strings.Builder
	text.WriteString(outline(r.Blueprint))
	for _, claim := range r.Claims {
		if claim.Unmet != "" && r.Blueprint != nil {
			text.WriteString("\n! " + claim.Text)
		}
	}
	return text.String()
}

func TestExamples(t *testing.T) {
	for _, e := range examples(t) {
		assert.Equal(t, e.want, describe(goal.Read(e.input)), e.input.Goal)
	}
}

func TestHowAGoalIsSavedDoesNotMatter(t *testing.T) {
	for _, e := range examples(t) {
		saved := e.input
		saved.Goal = "\ufeff\r\n  " + strings.NewReplacer("\n", " \r\n\r\n", " ", " \u00a0", "'", "’").Replace(saved.Goal)
		assert.Equal(t, e.want, describe(goal.Read(saved)), e.input.Goal)

		saved.Goal = strings.ToUpper(e.input.Goal)
		assert.Equal(t, strings.ToLower(e.want), strings.ToLower(describe(goal.Read(saved))), saved.Goal)
	}
}

func TestAWishThatCannotBeBuiltIsNeverLost(t *testing.T) {
	wishes := []string{"and text me when one changes", "with OAuth", "rank them by popularity", "merge duplicates nightly"}
	for i, e := range examples(t) {
		if testing.Short() && i%3 != 0 {
			continue
		}
		for _, joint := range []string{", ", ". "} {
			in := e.input
			in.Goal = strings.TrimRight(in.Goal, ".!\n") + joint + wishes[i%len(wishes)]
			unmet := func(r blueprint.Reading) (count int) {
				for _, claim := range r.Claims {
					if claim.Unmet != "" && strings.Contains(claim.Text, in.Goal[strings.LastIndexByte(in.Goal, ' ')+1:]) {
						count++
					}
				}
				return count
			}
			assert.Positive(t, unmet(goal.Read(in)), in.Goal)
		}
	}
}

func TestABadItemLeavesTheRestOfItsListToBeProven(t *testing.T) {
	claims := goal.Read(blueprint.Request{Goal: "API for books with title, price and dark theme"}).Claims
	require.Len(t, claims, 3)
	assert.Equal(t, "books with title, price …", claims[1].Text)
	assert.Empty(t, claims[1].Unmet)
	assert.Contains(t, claims[1].Needs, blueprint.Need{Kind: blueprint.NeedField, Entity: "book", Field: "price"})
	assert.Equal(t, "dark theme", claims[2].Text)
	assert.NotEmpty(t, claims[2].Unmet)
}

func TestWhatIsSetAsideOrCorrectedIsSaid(t *testing.T) {
	for words, want := range map[string]string{
		"I teach piano and want an API for pupils (name)": `"I teach piano" is taken as background, and asks for nothing.`,
		"API for recipes with title and ingreddients":     `"ingreddients" is read as "ingredients".`,
		"API where librarians can add books":              `"librarians" is taken to mean whoever uses the project; there are no roles.`,
		"CLI to track who owes me money. Name, amount.":   `"who owes me money" is taken only to say what the records are about.`,
	} {
		assert.Contains(t, goal.Read(blueprint.Request{Goal: words}).Assumptions, want)
	}
}

func TestASchemaDecidesTheEntities(t *testing.T) {
	spec := goal.Read(blueprint.Request{Goal: "API for venues (title) and artists (name)"}).Blueprint
	const both = "venues(title)\nartists(name)"
	for words, want := range map[string]string{
		"REST API for this schema":                      both,
		"Build a FastAPI service from the attached SQL": both,
		"API for this schema, no delete for artists":    "venues(title)\nartists(name, no delete)",
		"API for this schema. Titles must be unique":    both + "\n! Titles must be unique",
		"API for this schema, with concerts (date)":     both + "\n! concerts (date)",
		"A chess engine":                                "nothing",
	} {
		assert.Equal(t, want, describe(goal.Read(blueprint.Request{Goal: words, Spec: spec})), words)
	}
	assert.Equal(t, both, outline(spec), "the caller's blueprint is left as it was")
	assert.Equal(t, "go", goal.Read(blueprint.Request{Goal: "FastAPI service for notes", Stack: "go"}).Blueprint.Stack)
}

func TestAGoalMayOnlyPointAtItsSpec(t *testing.T) {
	spec := goal.Read(blueprint.Request{Goal: "API for venues (title)"}).Blueprint
	for words, unmet := range map[string]string{
		"Implement this API":                                          "",
		"Build the API described in the spec":                         "",
		"implement the attached openapi.yaml":                         "",
		"Generate a server from openapi.json":                         "",
		"Build a backend that conforms to the attached specification": "",
		"Turn this schema into a REST API":                            "",
		"Implement the API according to the spec, with tests":         "",
		"API as specified":                                            "",
		"Implement the attached spec with Redis caching":              "\n! Redis caching",
		"Implement everything in the spec except venues":              "\n! except venues",
		"Implement the spec and serve the openapi.yaml":               "\n! yaml",
	} {
		assert.Equal(t, "venues(title)"+unmet, describe(goal.Read(blueprint.Request{Goal: words, Spec: spec})), words)
	}
	assert.Nil(t, goal.Read(blueprint.Request{Goal: "Build the API described in the spec"}).Blueprint, "there is no spec")
}

func TestAnyTextGivesAValidBlueprintOrNone(t *testing.T) {
	var words []string
	for _, e := range examples(t) {
		words = append(words, strings.Fields(e.input.Goal)...)
	}
	text := rapid.Custom(func(t *rapid.T) string {
		start := rapid.IntRange(0, len(words)-1).Draw(t, "start")
		run := strings.Join(words[start:min(len(words), start+rapid.IntRange(1, 12).Draw(t, "length"))], " ")
		return run + rapid.OneOf(rapid.Just(""), rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{"\n", "(", ":", `"`, "'s"})).Draw(t, "noise")
	})
	rapid.Check(t, func(t *rapid.T) {
		in := blueprint.Request{Goal: strings.Join(rapid.SliceOfN(text, 0, 6).Draw(t, "goal"), " "), Requirements: rapid.SliceOfN(text, 0, 2).Draw(t, "requirements")}
		reading := goal.Read(in)
		require.NotEmpty(t, reading.Claims)
		require.Equal(t, reading, goal.Read(in))
		if reading.Blueprint != nil {
			require.NoError(t, reading.Blueprint.Validate())
		}
	})
}
