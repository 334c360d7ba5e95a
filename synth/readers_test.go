package synth

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// goalsIn reads a file of testdata. Each line is a goal, with `\n` for its line breaks, after what must come of it and " | ".
func goalsIn(t *testing.T, name string, check func(goal, want string)) {
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		want, goal, found := strings.Cut(strings.TrimSpace(line), " | ")
		require.True(t, found, line)
		check(strings.ReplaceAll(goal, `\n`, "\n"), want)
	}
}

// readGoal returns a reading, and the text of its unmet clauses.
func readGoal(t *testing.T, goal string) (*Reading, string) {
	reading, err := Read(t.Context(), Input{Goal: goal})
	require.NoError(t, err)
	var unmet []string
	for _, entry := range reading.Ledger() {
		if entry.Status == task.EntryUnmet {
			unmet = append(unmet, entry.Text)
		}
	}
	return reading, strings.Join(unmet, "\n")
}

func TestSmallTalkAsksForNothing(t *testing.T) {
	goalsIn(t, "smalltalk.txt", func(goal, summary string) {
		reading, unmet := readGoal(t, goal)
		assert.Empty(t, unmet, goal)
		assert.Equal(t, summary, reading.Summary(), goal)
	})
}

func TestAWishAmongSmallTalkStaysUnmet(t *testing.T) {
	goalsIn(t, "wishes.txt", func(goal, word string) {
		_, unmet := readGoal(t, goal)
		assert.Contains(t, unmet, word, goal)
	})
}

func TestBackgroundIsToldAsItWasTyped(t *testing.T) {
	reading, unmet := readGoal(t, "\ufeffMarking’s  eating my weekends.\r\nA script that converts marks.csv to JSON would be a lifesaver!")
	assert.Empty(t, unmet)
	assert.True(t, slices.ContainsFunc(reading.Assumptions, func(told string) bool { return strings.Contains(told, "Marking’s eating my weekends") }), reading.Assumptions)
}

func TestALibraryOfCodeIsNotOneOfBooks(t *testing.T) {
	goalsIn(t, "libraries.txt", func(goal, summary string) {
		reading, _ := readGoal(t, goal)
		assert.Equal(t, summary, reading.Summary(), goal)
	})
}

func TestLookingAheadDoesNotMultiply(t *testing.T) {
	for _, goal := range []string{"API for books with " + strings.Repeat("name: ", 40), "API for books with " + strings.Repeat("zork ", 40)} {
		for _, read := range readers {
			assert.True(t, prose.Finishes(func() { read(blueprint.Request{Goal: goal}) }), goal)
		}
	}
}

func TestAReaderThatCannotFinishLeavesEveryClauseUnmet(t *testing.T) {
	endless := func(blueprint.Request) blueprint.Reading {
		for cursor := (prose.Cursor[int]{}); ; {
			cursor.Try(func() bool { return false })
		}
	}
	reading := bounded(endless, blueprint.Request{Goal: "API for books. Include tests.", Requirements: []string{"Add login"}})
	assert.Nil(t, reading.Blueprint)
	assert.Len(t, reading.Claims, 3)
	for _, claim := range reading.Claims {
		assert.Contains(t, claim.Unmet, "too many ways", claim.Text)
	}
	assert.PanicsWithValue(t, "a fault", func() { prose.Finishes(func() { panic("a fault") }) })
}

func TestAByteOrderMarkIsNoPartOfAFileName(t *testing.T) {
	const goal = "orders.csv: count the number of orders per day"
	plain, _ := readGoal(t, goal)
	marked, _ := readGoal(t, "\ufeff"+goal)
	require.Equal(t, "a python script", marked.Summary())
	assert.Equal(t, []string{"orders.csv"}, marked.blueprint.Script.Source.Paths)
	assert.Equal(t, plain.Ledger(), marked.Ledger())
}
