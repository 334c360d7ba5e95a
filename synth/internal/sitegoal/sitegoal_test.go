package sitegoal_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/site"
	"forge/synth/internal/sitegoal"
)

// TestMain seeds the property. -rapid.seed=0 and -rapid.checks explore further.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// example is a paragraph of a file in testdata: each line of the goal after "> ", then what describe gives.
type example struct{ goal, want string }

func examples(t testing.TB, names ...string) (all []example) {
	for _, name := range names {
		text, err := os.ReadFile("testdata/" + name + ".txt")
		require.NoError(t, err)
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			var e example
			for line := range strings.Lines(paragraph) {
				if words, found := strings.CutPrefix(line, ">"); found {
					e.goal += strings.TrimPrefix(words, " ")
				} else {
					e.want += line
				}
			}
			all = append(all, e)
		}
	}
	return all
}

func read(goal string, requirements ...string) blueprint.Reading {
	return sitegoal.Read(blueprint.Request{Goal: goal, Requirements: requirements})
}

func TestExamples(t *testing.T) {
	for _, e := range examples(t, "understood", "unmet") {
		assert.Equal(t, e.want, describe(read(e.goal)), e.goal)
	}
}

func TestGoalsOfOtherKindsAreLeftAlone(t *testing.T) {
	text, err := os.ReadFile("testdata/other.txt")
	require.NoError(t, err)
	for goal := range strings.Lines(string(text)) {
		assert.Empty(t, read(goal).Claims, goal)
	}
}

func TestWhatIsClaimedIsRenderedAndHasEvidence(t *testing.T) {
	for _, e := range examples(t, "understood") {
		reading := read(e.goal)
		project, err := site.Render(reading.Blueprint)
		require.NoError(t, err, e.goal)
		for _, claim := range reading.Claims {
			for _, need := range claim.Needs {
				_, err := project.Evidence(need)
				assert.NoError(t, err, e.goal)
			}
		}
	}
}

func TestHowAGoalIsSavedDoesNotMatter(t *testing.T) {
	for _, e := range examples(t, "understood") {
		saved := "\ufeff\r\n  " + strings.NewReplacer("\n", " \r\n\r\n", " ", " \u00a0", "'", "’").Replace(e.goal)
		assert.Equal(t, e.want, describe(read(saved)), e.goal)
	}
}

func TestAWishThatCannotBeBuiltIsNeverLost(t *testing.T) {
	wishes := []string{"and text me when someone visits", "with OAuth", "rank them by popularity", "online payments", "a tip splitter", "and a blog", "visitors can upload a selfie"}
	for i, e := range examples(t, "understood") {
		wish := wishes[i%len(wishes)]
		goal := strings.TrimRight(e.goal, ".!\n")
		for _, reading := range []blueprint.Reading{read(goal + ", " + wish), read(goal + ". " + wish), read(goal, wish)} {
			got := describe(reading)
			_, unmet, _ := strings.Cut(got, "\n! ")
			assert.True(t, got == "nothing" || strings.Contains(unmet, wish[strings.LastIndexByte(wish, ' ')+1:]), "%s + %s\n%s", goal, wish, got)
		}
	}
}

func TestRequirementsAddToTheGoal(t *testing.T) {
	got := describe(read("Landing page for a bakery with a menu", "dark theme", "an FAQ", "no footer", "a login"))
	assert.Equal(t, "site; trade=bakery; subject=bakery; theme=dark; without=footer\nMenu, FAQ\n! a login", got)
}

func TestAnyTextGivesASiteThatRendersOrNone(t *testing.T) {
	var words []string
	for _, e := range examples(t, "understood", "unmet") {
		words = append(words, strings.Fields(e.goal)...)
	}
	text := rapid.Custom(func(t *rapid.T) string {
		start := rapid.IntRange(0, len(words)-1).Draw(t, "start")
		run := strings.Join(words[start:min(len(words), start+rapid.IntRange(1, 12).Draw(t, "length"))], " ")
		return run + rapid.OneOf(rapid.Just(""), rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{"\n", "(", ":", `"`, "'s"})).Draw(t, "noise")
	})
	rapid.Check(t, func(t *rapid.T) {
		goal := rapid.SampledFrom([]string{"", "Landing page ", "Bakery website with "}).Draw(t, "head") + strings.Join(rapid.SliceOfN(text, 0, 6).Draw(t, "goal"), " ")
		requirements := rapid.SliceOfN(text, 0, 2).Draw(t, "requirements")
		reading := read(goal, requirements...)
		require.Equal(t, reading, read(goal, requirements...))
		if reading.Blueprint != nil {
			_, err := site.Render(reading.Blueprint)
			require.NoError(t, err)
		}
	})
}
