package goal_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/goal"
)

// phrasings reads a file of testdata/idioms. A paragraph is a goal with a gap after "> ", what describe gives after
// each "= ", and then the words that may fill the gap, a line each.
func phrasings(t *testing.T, name string) (all []example) {
	text, err := os.ReadFile("testdata/idioms/" + name)
	require.NoError(t, err)
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		var want []string
		for _, line := range lines[1:] {
			if outline, found := strings.CutPrefix(line, "= "); found {
				want = append(want, outline)
			} else {
				all = append(all, example{blueprint.Request{Goal: strings.Replace(lines[0][len("> "):], "…", line, 1)}, strings.Join(want, "\n")})
			}
		}
	}
	return all
}

func isUnmet(claim blueprint.Claim) bool { return claim.Unmet != "" }

func TestWaysToSayOneThingAreReadAlike(t *testing.T) {
	for _, e := range phrasings(t, "understood.txt") {
		assert.Equal(t, e.want, describe(goal.Read(e.input)), e.input.Goal)
	}
}

func TestWordsThatOnlyResembleAnIdiomAreUnmet(t *testing.T) {
	for _, e := range phrasings(t, "unmet.txt") {
		assert.True(t, slices.ContainsFunc(goal.Read(e.input).Claims, isUnmet), e.input.Goal)
	}
}

func TestAnIdiomDoesNotSwallowAWishBesideIt(t *testing.T) {
	for i, e := range phrasings(t, "understood.txt") {
		wish := []string{" and text me when one changes", ", ranked by popularity", " except on Sundays"}[i%3]
		e.input.Goal = strings.TrimRight(e.input.Goal, ".!") + wish
		assert.True(t, slices.ContainsFunc(goal.Read(e.input).Claims, isUnmet), e.input.Goal)
	}
}

func TestTheLedgerQuotesAnIdiomAsItWasTyped(t *testing.T) {
	const privacy, story = "nobody can see anyone else's dreams", "The paper log got soaked last spring"
	reading := goal.Read(blueprint.Request{Goal: story + ". API for dreams (title), " + privacy})
	assert.Contains(t, reading.Claims, blueprint.Claim{Text: privacy, Needs: []blueprint.Need{
		{Kind: blueprint.NeedLogin}, {Kind: blueprint.NeedPrivate, Entity: "dream"},
	}})
	assert.Contains(t, reading.Assumptions, `"`+story+`" is taken as background, and asks for nothing.`)
}

func TestATitleIsKeptAsItWasTyped(t *testing.T) {
	for words, want := range map[string]string{
		`A backend titled "Склад №7" to keep track of crates (label)`: "Склад №7",
		"A web service, to be named «Ελαιώνας», for groves (name)":    "Ελαιώνας",
		`A service named "Tea & Friends" that manages teas (name)`:    "Tea & Friends",
		`Build "Coinbox", a web app for coins (year)`:                 "Coinbox",
		"API for coins (year). Name: Coinbox":                         "Coinbox",
		"API called Book Nook for books (title)":                      "Book Nook",
		"API for books (title). Call it 'Page Turner'.":               "Page Turner",
	} {
		reading := goal.Read(blueprint.Request{Goal: words})
		require.False(t, slices.ContainsFunc(reading.Claims, isUnmet), words)
		assert.Equal(t, want, reading.Blueprint.Title)
	}
}

func TestTheSizeOfAPageIsBuiltOrUnmet(t *testing.T) {
	reading := goal.Read(blueprint.Request{Goal: "API for books (title), 20 results per page"})
	assert.Equal(t, 20, reading.Blueprint.Entities[0].Lists().Usual)
	assert.Equal(t, "20 results per page", reading.Claims[len(reading.Claims)-1].Text)
	for _, words := range []string{"Web app for books (title), 7 per page", "API for books (title), 5000 per page"} {
		assert.True(t, slices.ContainsFunc(goal.Read(blueprint.Request{Goal: words}).Claims, isUnmet), words)
	}
}

func TestAnyMixOfIdiomsGivesAValidBlueprintOrNone(t *testing.T) {
	all := slices.Concat(phrasings(t, "understood.txt"), phrasings(t, "unmet.txt"))
	piece := rapid.Custom(func(t *rapid.T) string {
		words := strings.Fields(rapid.SampledFrom(all).Draw(t, "example").input.Goal)
		return strings.Join(words[rapid.IntRange(0, len(words)-1).Draw(t, "start"):], " ") + rapid.SampledFrom([]string{"", ",", "\n", ` "`, " «", " '"}).Draw(t, "joint")
	})
	rapid.Check(t, func(t *rapid.T) {
		reading := goal.Read(blueprint.Request{Goal: strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "goal"), " ")})
		require.NotEmpty(t, reading.Claims)
		if reading.Blueprint != nil {
			require.NoError(t, reading.Blueprint.Validate())
		}
	})
}
