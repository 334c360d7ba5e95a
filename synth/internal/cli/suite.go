package cli

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// suite holds the scenarios of one entity. The README's template describes the format.
type suite struct {
	Scenarios []*scenario
	// files maps names to text, or to records that are written as JSON.
	files map[string]any
	// untested says, by field or under "" for the entity's rules, which rule no scenario was found for.
	untested map[string]string
}

type step struct {
	Run          []string          `json:"run"`
	Unrestricted bool              `json:"unrestricted,omitempty"`
	Exit         int               `json:"exit,omitempty"`
	Says         string            `json:"says,omitempty"`
	Shows        []sample.Row      `json:"shows,omitzero"`
	Holds        map[string]string `json:"holds,omitempty"`
}

// scenario is a test: steps that start from no records.
type scenario struct {
	Name  string
	steps []*step
	// fields names those that it shows something about.
	fields []string

	*entity
	// dataFile is where the next steps keep their records, if not in the default place.
	dataFile string
	// spelled maps a command to the alias that stands for it.
	spelled map[string]string
}

// present stands in an expected record for the present date or time.
const present = "<now>"

func (s *suite) scenario(name string) *scenario {
	if i := slices.IndexFunc(s.Scenarios, func(found *scenario) bool { return found.Name == name }); i >= 0 {
		return s.Scenarios[i]
	}
	return nil
}

// encode writes the suite as JSON, a step on each line.
func (s *suite) encode() []byte {
	var files, scenarios []string
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		files = append(files, fmt.Sprintf("\n    %q: %s", name, render.JSON(s.files[name])))
	}
	for _, one := range s.Scenarios {
		steps := make([]string, len(one.steps))
		for i, next := range one.steps {
			steps[i] = render.JSON(next)
		}
		scenarios = append(scenarios, fmt.Sprintf("\n    %q: [\n      %s\n    ]", one.Name, strings.Join(steps, ",\n      ")))
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"files\": {%s\n  },\n  \"scenarios\": {%s\n  }\n}\n", strings.Join(files, ","), strings.Join(scenarios, ","))
	return out.Bytes()
}

// line returns the arguments that run one of the entity's commands.
func (e *entity) line(command string, args ...string) []string {
	return slices.Concat(render.Present(render.When(e.tool.IsGrouped(), e.Words[0]), command), args)
}

// flags returns the flags that give the row's values.
func (e *entity) flags(row sample.Row) (args []string) {
	for _, f := range e.flagged() {
		if value, has := row[f.Name]; has && (value == nil || strings.HasPrefix(text(value), "-")) {
			args = append(args, "--"+f.Flag+"="+text(value))
		} else if has {
			args = append(args, "--"+f.Flag, text(value))
		}
	}
	return args
}

// arguments is flags, but with the positional field as a word.
func (e *entity) arguments(row sample.Row) []string {
	return append(render.Present(text(row[e.Positional])), e.flags(without(row, e.Positional))...)
}

// written returns the part of a row that a caller writes.
func (e *entity) written(row sample.Row) sample.Row {
	part := maps.Clone(row)
	maps.DeleteFunc(part, func(name string, _ any) bool { return e.Field(name).Auto != "" })
	return part
}

// stamped returns the row with the present in its automatic timestamps of these kinds.
func (e *entity) stamped(row sample.Row, kinds ...blueprint.Auto) sample.Row {
	row = maps.Clone(row)
	for _, f := range e.Columns {
		if slices.Contains(kinds, f.Auto) {
			row[f.Name] = present
		}
	}
	return row
}

func with(row, changes sample.Row) sample.Row {
	row = maps.Clone(row)
	maps.Copy(row, changes)
	return row
}

func without(row sample.Row, name string) sample.Row {
	row = maps.Clone(row)
	delete(row, name)
	return row
}

func (e *entity) last() sample.Row     { return e.Rows[len(e.Rows)-1] }
func (e *entity) others() []sample.Row { return e.Rows[:len(e.Rows)-1] }
func (e *entity) lastID() string       { return text(e.last()["id"]) }

func (s *scenario) run(command string, args ...string) *step {
	return s.runOn(s.entity, command, args...)
}

func (s *scenario) runOn(e *entity, command string, args ...string) *step {
	next := &step{Unrestricted: !e.has(command)}
	if alias := s.spelled[command]; alias != "" {
		command = alias
	}
	if next.Run = e.line(command, args...); s.dataFile != "" {
		next.Run = append(next.Run, "--file", s.dataFile)
	}
	s.steps = append(s.steps, next)
	return next
}

// raw adds a step with exactly these arguments.
func (s *scenario) raw(args ...string) *step {
	s.steps = append(s.steps, &step{Run: append([]string{}, args...)})
	return s.steps[len(s.steps)-1]
}

func (s *step) says(text string) { s.Says = text }

func (s *step) fails(exit int, text string) { s.Exit, s.Says = exit, text }

func (s *step) shows(rows ...sample.Row) {
	s.Run, s.Shows = append(s.Run, "--json"), append([]sample.Row{}, rows...)
}

func (s *step) showsIDs(rows []sample.Row) {
	ids := make([]sample.Row, len(rows))
	for i, row := range rows {
		ids[i] = sample.Row{"id": row["id"]}
	}
	s.shows(ids...)
}

// file adds an input to the suite, and returns its name.
func (s *scenario) file(name string, content any) string {
	if name = "input-" + name; name == s.tool.File {
		name = "other-" + name
	}
	s.Suite.files[name] = content
	return name
}

// load imports rows as they are, whatever they refer to.
func (s *scenario) load(e *entity, name string, rows ...sample.Row) {
	if len(rows) > 0 {
		s.runOn(e, "import", render.Present(s.file(name+".json", rows), render.When(len(e.Links()) > 0, "--"+uncheckedReferences))...)
	}
}

func (s *scenario) loadAll()    { s.load(s.entity, s.Plural, s.Rows...) }
func (s *scenario) loadOthers() { s.load(s.entity, s.Plural+"-but-last", s.others()...) }

// loadParents imports the samples of the other entities that this one refers to.
func (s *scenario) loadParents() {
	loaded := map[string]bool{s.entity.Name: true}
	for _, link := range s.Links() {
		if parent := s.tool.entity(link.To().Entity); !loaded[parent.Name] {
			loaded[parent.Name] = true
			s.load(parent, parent.Plural, parent.Rows...)
		}
	}
}

// afresh makes the next steps start from no records.
func (s *scenario) afresh() { s.dataFile = fmt.Sprintf("records-%d", len(s.steps)) }
