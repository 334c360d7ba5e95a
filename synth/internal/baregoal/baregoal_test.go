package baregoal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/synth/internal/blueprint"
)

func TestAGoalIsCutWordForWord(t *testing.T) {
	for goal, want := range map[string][]string{
		`Python library with slugify(text: str) -> str that joins words with "-". Raise ValueError on empty input. Include tests.`: {
			`Python library with slugify(text: str) -> str that joins words with "-".`, "Raise ValueError on empty input.", "Include tests.",
		},
		"Round to 2.5 places in a.py; split on `a; b. C` and 'x. Y' (one; two. Three), e.g. This. Print n! for n in [0, 1). It's done": {
			"Round to 2.5 places in a.py", "split on `a; b. C` and 'x. Y' (one; two. Three), e.g. This.", "Print n! for n in [0, 1).", "It's done",
		},
		"Add numbers. For example, add(1, 2) is 3. Examples:\n- 1 -> I\n- 4 -> IV\n\nRefuse zero.": {
			"Add numbers. For example, add(1, 2) is 3. Examples:\n- 1 -> I\n- 4 -> IV", "Refuse zero.",
		},
		"\ufeffA stack:\r\n\r\n1. push adds an item\r\n   to the top\r\n2) pop raises\r\nIndexError\r\n* peek\r\nSize is a number": {
			"A stack:", "push adds an item\n   to the top", "pop raises\nIndexError", "peek", "Size is a number",
		},
		"Print this:\n```\n- a. B;\n\nC\n```\nThen stop :( and wait. Go on": {"Print this:\n```\n- a. B;\n\nC\n```", "Then stop :( and wait.", "Go on"},
	} {
		assert.Equal(t, want, cut(goal))
	}
}

func FuzzNoWordIsLost(f *testing.F) {
	f.Add("One (two. Three; `four` \"five\n- six\n\n1. seven! É? \xff. 'x")
	f.Add("")
	letters := func(text string) string {
		return strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: -1}[r >= 'A' && r <= 'Z'] }, text)
	}
	f.Fuzz(func(t *testing.T, goal string) {
		in := blueprint.Request{Goal: goal}
		assert.Equal(t, letters(goal), letters(strings.Join(cut(goal), " ")))
		assert.Equal(t, goal == "", len(Claims(in)) == 0, "only a check of existing code has no goal, and it claims nothing")
		assert.NotEmpty(t, TargetOf(in).Kinds)
	})
}

func TestOnlyAClauseWithNoBehaviourHasNeeds(t *testing.T) {
	for _, clause := range []string{
		"A Python library.", "Include tests and a README.", "Use type hints", "use pytest", "Standard library only", "No third-party dependencies.",
		"Write a small Go package called stack.", "Put the code in `roman.py`.", "Write a Python module with these functions:",
	} {
		claim := Claims(blueprint.Request{Goal: clause})[0]
		assert.NotEmpty(t, claim.Needs, clause)
		assert.Empty(t, claim.Unmet, clause)
	}
	for _, clause := range []string{
		"A Python library that adds.", "A pytest library", "A type hints library", "A library for tests", "No tests", "Include tests for empty input",
		"A README with usage examples", "Add 1", "Add a + a", `Write "hi"`, "A program that tests Python code", "Make it fast", "Thanks!", "排序",
	} {
		claim := Claims(blueprint.Request{Goal: clause})[0]
		assert.Empty(t, claim.Needs, clause)
		assert.NotEmpty(t, claim.Unmet, clause)
	}
	claims := Claims(blueprint.Request{Goal: "Hi! Reverse a text. Thanks!", Requirements: []string{"Keep spaces. Keep tabs.", " "}})
	assert.Equal(t, []blueprint.Claim{{Text: "Reverse a text.", Unmet: Unwritten}, {Text: "Keep spaces. Keep tabs.", Unmet: Unwritten}}, claims)
}

func TestTheTargetIsWhatTheGoalPlainlySays(t *testing.T) {
	for goal, want := range map[string]string{
		"Python library to parse HTTP headers of an API":                 "library python ",
		"A module called roman with to_roman(n)":                         "library  roman",
		"Go package stack with Push and Pop":                             "library go stack",
		"Implement fizz(n) that returns a word, in TypeScript":           "library node ",
		"A Node.js module in lib/slug.js that exports slug":              "library javascript lib/slug",
		"Write a class Graph with a node list, ready to go":              "library  ",
		"A Go library that counts the lines of Python files":             "library go ",
		"A command-line program wc.py with a function main":              "program python wc",
		"A calculator program that uses the standard library":            "program  ",
		"REST API for a library that lends books, in Go":                 "service go ",
		"Snake in the browser":                                           "page  ",
		"A browser game in Python":                                       "service python ",
		"A library management app":                                       "program  ",
		"Gym class booking tool, where people go to classes that are on": "program  ",
	} {
		in := blueprint.Request{Goal: goal}
		target := TargetOf(in)
		if target.IsJavaScript {
			target.Stack = javaScript
		}
		assert.Equal(t, want, target.Kinds[0]+" "+target.Stack+" "+Module(in), goal)
	}
}

func TestSomeClausesAreBeyondAnyTest(t *testing.T) {
	library := &blueprint.Blueprint{Kind: blueprint.KindLibrary, Stack: blueprint.Python}
	for clause, isBeyond := range map[string]bool{
		"A Rust crate that adds": true, "Write it in C++": true, "A parser, written in C": true, "A Go package that adds": true, "A Flask app": true,
		"Deploy it to AWS": true, "Use live exchange rates": true, "An Android app": true, "Store them in Postgres": true, "Use TypeScript.": true,
		"Convert a temperature in C to F": false, "Count the lines in Java files": false, "Each node has a value": false, "Let the player go first": false,
		`Print "in Rust"`: false, "A Python library that adds": false, "Check an email address": false,
	} {
		assert.Equal(t, isBeyond, Obstacle(clause, library, true) != "", clause)
	}
}
