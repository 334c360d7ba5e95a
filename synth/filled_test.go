package synth

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
)

func read(t *testing.T, in Input) *Reading {
	reading, err := Read(t.Context(), in)
	require.NoError(t, err)
	return reading
}

func filled(t *testing.T, in Input, outline string) *Project {
	var answer []byte
	if outline != "" {
		answer = []byte(outline)
	}
	reading, err := read(t, in).Filled(answer)
	require.NoError(t, err, in.Goal)
	project, err := reading.Render()
	require.NoError(t, err, in.Goal)
	return project
}

func unmet(p *Project) (texts []string) {
	for _, entry := range p.Ledger {
		if entry.Status == task.EntryUnmet {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

const (
	slugGoal  = `Python library with a function slugify(text: str) -> str that joins words with "-". Raise ValueError on empty input. Include tests and a README.`
	seatsGoal = "API for seats with row and number; no seat can be booked twice"
	linksGoal = "URL shortener API. Whatever it is given is remembered. Visiting a code redirects to its target. Deploy it to AWS."
	links     = `{"kind":"service","covers":[0,1,2,3,4,9],"entities":[{"name":"Short Links","fields":[
		{"name":"id","type":"integer"},{"name":"shortCode","type":"string","unique":true,"min":0,"max":0,"values":["abc"],"references":"none"},
		{"name":"target","type":"url","min":null},{"name":"state","type":"enum","values":["\"); on","OFF","off"]},{"name":"parent","type":"reference","references":"ShortLink"}]}]}`
)

func TestAModelIsAskedOnlyWhatForgeCannotTell(t *testing.T) {
	for _, c := range []struct {
		in       Input
		isNeeded bool
		built    string
	}{
		{Input{Goal: slugGoal}, false, "python library"},
		{Input{Goal: slugGoal, Stack: "go"}, false, "go library"},
		{Input{Goal: seatsGoal}, false, "python service"},
		{Input{Goal: "Tic-tac-toe in the browser"}, false, "node page"},
		{Input{Goal: "Translate each into Klingon", Spec: "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)"}, false, "python service"},
		{Input{Goal: linksGoal}, true, "python service"},
		{Input{Goal: "A command-line calculator in Go"}, true, "go program"},
		{Input{Goal: "Build a habit tracker API with streaks"}, true, "python service"},
		{Input{Goal: "Prove that every even number is the sum of two primes"}, true, "python library"},
	} {
		prompt, schema, isNeeded := read(t, c.in).Question()
		if assert.Equal(t, c.isNeeded, isNeeded, c.in.Goal) && isNeeded {
			assert.Contains(t, prompt, c.in.Goal)
			assert.True(t, json.Valid(schema))
			assert.Less(t, len(prompt)+len(schema), 2400, "a small model reads it")
		}
		project := filled(t, c.in, "")
		assert.Equal(t, c.built, project.Stack+" "+project.Kind, c.in.Goal)
		assert.NotEmpty(t, unmet(project), c.in.Goal)
		assert.Nil(t, project.Before)
	}
}

func TestAMisreadGoalIsReadAfresh(t *testing.T) {
	for goal, kind := range map[string]string{
		"Python library with a function slugify(text: str) -> str": "library",
		"CLI number guessing game with score and attempts":         "program",
		"Python script that prints the first n primes":             "program",
		"A browser snake game":                                     "page",
		"A browser snake game in Go":                               "service",
		"Flappy bird web app":                                      "page",
		"A tip calculator web app with bill, tip and people":       "page",
	} {
		project := filled(t, Input{Goal: goal}, "")
		assert.Equal(t, kind, project.Kind, goal)
		assert.Equal(t, []string{goal}, unmet(project))
		assert.False(t, read(t, Input{Goal: goal}).Buildable(), goal)
	}
	for _, goal := range []string{"CLI to track my game collection (title, platform)", "Library with books, authors and loans, in Python"} {
		assert.True(t, read(t, Input{Goal: goal}).Buildable(), goal)
	}
}

func TestABareProjectProvesOnlyWhatItsTemplateShows(t *testing.T) {
	project := filled(t, Input{Goal: slugGoal, Requirements: []string{"Use jest", "Port it, written in Rust"}}, "")
	require.Len(t, project.Ledger, 5)
	assert.Len(t, unmet(project), 4)
	assert.Empty(t, project.Ledger[0].Awaited)
	assert.Equal(t, []task.Evidence{"check tests", "file README.md"}, project.Ledger[2].Awaited)
	assert.Equal(t, []int{3, 4}, project.Impossible)
}

func TestAGoalStaysTextInABareProject(t *testing.T) {
	project := filled(t, Input{Goal: "A browser game <script>{{x}}</script>\r\n[a](b)"}, "")
	assert.Contains(t, string(project.Files["index.html"]), "<h1>A browser game &lt;script&gt;&#123;&#123;x}}")
	assert.Contains(t, string(project.Files["README.md"]), `> A browser game \<script\>{{x}}\</script\> \[a\](b)`)
}

func TestAnOutlineCoversOnlyRecords(t *testing.T) {
	for _, stack := range Stacks() {
		project := filled(t, Input{Goal: linksGoal, Stack: stack}, links)
		assert.Len(t, unmet(project), 4)
		assert.Equal(t, []int{1}, project.Covered)
		assert.Equal(t, []int{3}, project.Impossible)
		assert.Contains(t, project.Guide.Notes, "/short_links {short_code, target, state, parent_id?}")
		require.NotEmpty(t, project.Before)
		assert.NotContains(t, fmt.Sprintf("%s", project.Before), "short_code")
		assert.Equal(t, project.Files["go.mod"], project.Before["go.mod"])
	}
}

func TestAnOutlineOnlyAddsToWhatWasUnderstood(t *testing.T) {
	in := Input{Goal: "API for notes with title and body, each note is private to its user, with login. Translate each note into Klingon."}
	direct, err := read(t, in).Render()
	require.NoError(t, err)
	project := filled(t, in, `{"entities":[{"name":"note","fields":[{"name":"title","type":"integer"},{"name":"klingon","type":"string"}]},
		{"name":"gloss","fields":[{"name":"note_id","type":"integer"},{"name":"password","type":"string"}]}]}`)
	assert.Contains(t, project.Guide.Notes, "/notes {title, body, klingon?}; /glosses {note_id}")
	assert.Equal(t, direct.Files, project.Before)
	assert.Equal(t, unmet(direct), unmet(project))
	assert.Len(t, project.Ledger, len(direct.Ledger))
	_, err = read(t, in).Filled([]byte(`{"kind":"library"}`))
	assert.ErrorContains(t, err, `"kind" must be one of ["service"]`)
}

func TestAFaultyOutlineIsExplained(t *testing.T) {
	reading := read(t, Input{Goal: "Prove something about zorbs"})
	with := func(field string) string {
		return `{"kind":"cli","entities":[{"name":"zorb","fields":[` + field + `]}]}`
	}
	for outline, fault := range map[string]string{
		`Sure!`:                            "one JSON object",
		`null`:                             `"kind" must be one of`,
		`{"kind":"cli"}`:                   `needs "entities"`,
		`{"kind":"cli","ledger":[]}`:       "ledger: unexpected property",
		with(``):                           "needs a field",
		with(`{"name":"a","type":"str"}`):  "entities[0].fields[0].type: expected value to be one of",
		with(`{"name":"?","type":"date"}`): "no letters",
		with(`{"name":"a","type":"enum"}`): `needs "values"`,
		with(`{"name":"a","type":"number","min":2,"max":1}`):          "no value is between",
		with(`{"name":"a","type":"integer","min":0.5}`):               "0 decimal places",
		with(`{"name":"a","type":"reference","references":"nobody"}`): "must name one of the entities",
		`{"kind":"service","entities":[{"name":"docs","fields":[]}]}`: "reserved",
		`{"kind":"service","entities":[{"name":"a","fields":[{"name":"b","type":"reference"}]},{"name":"b","fields":[{"name":"a","type":"reference"}]}]}`: "refer to each other",
	} {
		_, err := reading.Filled([]byte(outline))
		assert.ErrorContains(t, err, fault, outline)
	}
}

func TestEveryGuideNamesFilesThatExist(t *testing.T) {
	projects := []*Project{
		filled(t, Input{Goal: "Script that removes duplicate rows from a CSV file"}, ""),
		filled(t, Input{Goal: "Landing page for a bakery"}, ""),
		filled(t, Input{Goal: "Snake in the browser"}, ""),
	}
	for _, stack := range Stacks() {
		for _, goal := range []string{
			seatsGoal, linksGoal, slugGoal, "Web app for books (title, author)", "CLI to track books (title, author)", "A calculator program",
		} {
			projects = append(projects, filled(t, Input{Goal: goal, Stack: stack}, ""))
		}
	}
	built := map[target]bool{}
	for _, p := range projects {
		built[target{p.Kind, p.Stack}] = true
		for _, name := range append(append([]string{p.Guide.Source}, p.Guide.Shown...), p.Guide.Adjustable...) {
			assert.NotEmpty(t, p.Files[name], "%s %s: %q", p.Stack, p.Kind, name)
		}
		assert.Regexp(t, `clause.7[^/]*$`, fmt.Sprintf(p.Guide.TestFile, 7))
		assert.NotEmpty(t, p.Guide.Notes)
		assert.NotEmpty(t, p.Guide.Example)
	}
	assert.Len(t, built, len(renderers)-len(Stacks()), "all but existing code")
}

func TestLoginIsAddedOnlyIfTheGoalSpeaksOfIt(t *testing.T) {
	outline := `{"kind":"service","login":true,"covers":[2],"entities":[{"name":"link","fields":[{"name":"user","type":"string"}]}]}`
	project := filled(t, Input{Goal: "Prove things with a chatbot.", Requirements: []string{"People log in."}}, outline)
	assert.Contains(t, project.Files, "app/routes/auth.py")
	assert.NotContains(t, project.Before, "app/routes/auth.py")
	assert.Equal(t, []int{1}, project.Covered, project.Ledger)
	assert.NotContains(t, filled(t, Input{Goal: "Prove things."}, outline).Files, "app/routes/auth.py")
}
