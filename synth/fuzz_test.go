package synth

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"forge/internal/syntax"
	"forge/internal/task"
)

// matching returns the text of each file that a pattern matches.
func matching(f *testing.F, pattern string) (texts []string) {
	names, err := filepath.Glob(pattern)
	require.NoError(f, err)
	require.NotEmpty(f, names)
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(f, err)
		texts = append(texts, string(text))
	}
	return texts
}

// spliced changes a text by whole words, which a grammar lets further in than changed bytes. Each four bytes of picks
// put up to seven of the words in the place of up to three of the text's, and now and then many times over.
func spliced(text string, words []string, picks []byte) string {
	own := strings.SplitAfter(text, " ")
	for pick := range slices.Chunk(picks[:min(len(picks), 32)&^3], 4) {
		from, at := (int(pick[0])<<8|int(pick[1]))*len(words)>>16, int(pick[2])*(len(own)+1)>>8
		run := words[from:min(len(words), from+int(pick[3]&7))]
		if pick[3] >= 0xf0 {
			run = slices.Repeat(run, 25)
		}
		own = slices.Replace(own, at, min(len(own), at+int(pick[3]>>3&3)), run...)
	}
	return strings.Join(own, "")
}

func savedOnWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func stackAt(n uint8) string { return append([]string{""}, Stacks()...)[int(n)%(1+len(Stacks()))] }

// requireSame compares what two readings would build and claim, but not the words that they quote.
func requireSame(t *testing.T, want, got *Reading) {
	require.Equal(t, want.blueprint, got.blueprint)
	require.Len(t, got.claims, len(want.claims))
	for i, claim := range want.claims {
		require.Equal(t, claim.Needs, got.claims[i].Needs, claim.Text)
		require.Equal(t, claim.Unmet == "", got.claims[i].Unmet == "", claim.Text)
	}
}

func requireRefusal(t *testing.T, err error) {
	var refusal *task.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, task.InvalidRequest, refusal.Code, err)
}

// parsed has the files that are known to parse. Most are the same in every project.
type parsed map[string]bool

func (p parsed) requireRenders(t *testing.T, reading *Reading) {
	project, err := reading.Render()
	require.NoError(t, err)
	for name, source := range project.Files {
		if p[path.Ext(name)+string(source)] {
			continue
		}
		require.True(t, utf8.Valid(source), "%s is not UTF-8:\n%s", name, source)
		switch {
		case syntax.CanValidate(name, source):
			require.Nil(t, syntax.Validate(name, source), "%s:\n%s", name, source)
		case path.Ext(name) == ".py":
			require.Empty(t, syntax.Damage(name, source), "%s:\n%s", name, source)
		case path.Ext(name) == ".json":
			require.True(t, json.Valid(source), "%s:\n%s", name, source)
		}
		if len(p) > 5000 {
			clear(p)
		}
		p[path.Ext(name)+string(source)] = true
	}
}

// FuzzGoal types a text into one of the readers' examples, and splices in words of the others.
func FuzzGoal(f *testing.F) {
	var goals []string
	for line := range strings.Lines(strings.Join(matching(f, "internal/*goal/testdata/understood.txt"), "\n")) {
		if goal, found := strings.CutPrefix(line, "> "); found {
			goals = append(goals, strings.TrimSpace(goal)+" ")
		}
	}
	words, known := strings.SplitAfter(strings.Join(goals, ""), " "), parsed{}
	for i := range 4 {
		f.Add(uint16(i*len(goals)/4), "", uint8(0), []byte{uint8(i * 64), 0, 128, uint8(i % 2)}, uint8(0))
	}
	f.Add(uint16(1), "and a \"größe\" (1-5),\n- ", uint8(255), []byte{}, uint8(3))
	f.Fuzz(func(t *testing.T, example uint16, typed string, at uint8, picks []byte, stack uint8) {
		own := strings.SplitAfter(spliced(goals[int(example)%len(goals)], words, picks), " ")
		goal := strings.Join(slices.Insert(own, int(at)*len(own)>>8, typed), "")
		// The engine takes only text.
		goal = strings.NewReplacer("\x00", "", "\r", "\n").Replace(strings.ToValidUTF8(goal, "é"))
		t.Logf("%q", goal)
		in := Input{Goal: goal, Stack: stackAt(stack)}
		reading := read(t, in)
		require.NotEmpty(t, reading.Ledger())
		require.Equal(t, reading, read(t, in))
		requireSame(t, reading, read(t, Input{Goal: savedOnWindows(goal), Stack: in.Stack}))

		in.Requirements = []string{"Text me when a zebra escapes"}
		require.True(t, slices.ContainsFunc(read(t, in).Ledger(), func(e task.Entry) bool {
			return e.Status == task.EntryUnmet && strings.Contains(e.Text, "zebra")
		}), "a wish was lost")

		if !reading.Buildable() {
			var err error
			reading, err = reading.Filled(nil)
			require.NoError(t, err)
		}
		known.requireRenders(t, reading)
	})
}

func FuzzSchema(f *testing.F) {
	schemas := matching(f, "internal/sqlschema/testdata/*.sql")
	words, known := strings.SplitAfter(strings.Join(schemas, " "), " "), parsed{}
	for i, schema := range schemas {
		// One table of each is quick to render.
		start := strings.Index(strings.ToUpper(schema), "CREATE TABLE")
		table, _, _ := strings.Cut(schema[start:], ";")
		f.Add(table+";\n", []byte{0, 0, 0, 0}, uint8(i))
	}
	f.Add("CREATE TABLE a (id INTEGER PRIMARY KEY, b TEXT DEFAULT 'x' CHECK (b IN ('x', 'y')), c INT REFERENCES a, d REAL CHECK (d > 1.5));", []byte{}, uint8(0))
	f.Fuzz(func(t *testing.T, schema string, picks []byte, stack uint8) {
		in := Input{Goal: "REST API for this schema", Spec: spliced(schema, words, picks), Stack: stackAt(stack)}
		if in.Spec == "" {
			t.Skip()
		}
		t.Logf("%q", in.Spec)
		reading, err := Read(t.Context(), in)
		if err != nil {
			requireRefusal(t, err)
			return
		}
		require.Equal(t, reading, read(t, in))
		known.requireRenders(t, reading)
		if !strings.ContainsAny(in.Spec, "\r\ufeff") {
			in.Spec = savedOnWindows(in.Spec)
			requireSame(t, reading, read(t, in))
		}
	})
}

// FuzzOutline puts two names and a value in an outline, since few changed bytes leave it JSON.
func FuzzOutline(f *testing.F) {
	goals, known := []string{linksGoal, "Build a habit tracker API with streaks and login"}, parsed{}
	f.Add(links, "Short Links", "target", "OFF", uint8(0), uint8(0))
	f.Add(`{"kind":"service","login":true,"entities":[{"name":"Short Links","fields":[{"name":"target","type":"decimal","min":1,"max":2.5}]}]}`,
		"class", "type", "", uint8(1), uint8(3))
	f.Fuzz(func(t *testing.T, outline, entity, field, value string, goal, stack uint8) {
		quoted := func(text string) string {
			data, err := json.Marshal(text)
			require.NoError(t, err)
			return string(data)
		}
		outline = strings.NewReplacer(`"Short Links"`, quoted(entity), `"ShortLink"`, quoted(entity), `"target"`, quoted(field), `"OFF"`, quoted(value)).Replace(outline)
		t.Log(outline)
		asked := read(t, Input{Goal: goals[int(goal)%len(goals)], Stack: stackAt(stack)})
		before := asked.Summary()
		reading, err := asked.Filled([]byte(outline))
		require.Equal(t, before, asked.Summary(), "a model may answer again")
		if err != nil {
			requireRefusal(t, err)
			require.NotContains(t, err.Error(), "cannot be built", "the model is told what to correct")
			return
		}
		again, err := asked.Filled([]byte(savedOnWindows(strings.TrimPrefix(outline, "\ufeff"))))
		require.NoError(t, err)
		require.Equal(t, reading, again)
		known.requireRenders(t, reading)
	})
}
