package cli

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// play writes the steps of a scenario. If it writes none, the entity has no such scenario.
type play struct {
	name  string
	write func(*scenario)
}

var commandPlays = []play{
	{"add", playAdd}, {"list", playList}, {"show", playShow}, {"update", playUpdate}, {"delete", playDelete},
	{"search", playSearch}, {"clear", playClear}, {"filter", playFilter}, {"sort", playSort}, {"page", playPage},
	{"import_csv", func(s *scenario) { playImport(s, s.file("rows.csv", s.csv(s.Rows, ','))) }},
	{"import_json", func(s *scenario) { playImport(s, s.file(s.Plural+".json", s.Rows)) }},
	{"export_csv", func(s *scenario) { playExport(s, "csv") }},
	{"export_json", func(s *scenario) { playExport(s, "json") }},
	{"storage", playStorage},
}

func newSuite(e *entity) *suite {
	e.Suite = &suite{files: map[string]any{}, untested: map[string]string{}}
	add := func(p play, spelled map[string]string) {
		s := &scenario{Name: p.name, entity: e, spelled: spelled}
		if p.write(s); len(s.steps) > 0 {
			e.Suite.Scenarios = append(e.Suite.Scenarios, s)
		}
	}
	plays := []play{{"withheld_commands", playWithheld}}
	if e == e.tool.lead() {
		plays = append(plays, play{"help", playHelp})
	}
	if len(e.Rows) > 0 {
		e.cases = e.Cases()
		plays = slices.Concat(plays, commandPlays, rulePlays)
		if e == e.tool.lead() {
			plays = append(plays, sharedPlays...)
		}
		for _, move := range e.Transitions {
			plays = append(plays, play{scenarioOf(move.Command), func(s *scenario) { playTransition(s, move) }})
		}
	}
	for _, p := range plays {
		add(p, nil)
	}
	for _, c := range commands {
		name, at := string(c.name), slices.IndexFunc(plays, func(p play) bool { return p.name == c.scenarios[0] })
		for _, alias := range e.tool.Aliases[name] {
			if at >= 0 && e.has(name) {
				add(play{scenarioOf(alias), plays[at].write}, map[string]string{name: alias})
			}
		}
	}
	return e.Suite
}

// scenarioOf names the scenario of an alias or a transition.
func scenarioOf(command string) string { return "command_" + strings.ReplaceAll(command, "-", "_") }

func (e *entity) counted(count int) string {
	return fmt.Sprint(count, " ", render.Words(map[bool]string{true: e.Name, false: e.Plural}[count == 1]))
}

func (e *entity) lastLabel() string { return render.Words(e.Name) + " " + e.lastID() }

func playAdd(s *scenario) {
	s.loadParents()
	s.loadOthers()
	s.run("add", s.arguments(s.last())...).says("Added " + s.lastLabel() + ".")
	s.run("show", s.lastID()).shows(s.stamped(s.last(), blueprint.AutoCreated, blueprint.AutoUpdated))
}

func playList(s *scenario) {
	s.run("list").says("No " + render.Words(s.Plural) + ".")
	s.loadAll()
	s.run("list").shows(s.Rows...)
	s.run("list").says(strings.ToUpper(s.Columns[len(s.Columns)-1].Name) + "\n1")
}

func playShow(s *scenario) {
	s.loadAll()
	s.run("show", s.lastID()).shows(s.last())
	s.run("show", s.lastID()).says(s.Columns[len(s.Columns)-1].Name + ":")
	s.run("show", "99").fails(1, "there is no "+render.Words(s.entity.Name)+" 99")
}

func playUpdate(s *scenario) {
	if len(s.cases.Changes) == 0 {
		return
	}
	s.loadParents()
	s.loadAll()
	s.run("update", append(s.flags(s.cases.Changes), "99")...).fails(1, "there is no")
	s.run("update", append(s.flags(s.cases.Changes), s.lastID())...).says("Updated " + s.lastLabel() + ".")
	s.run("list").shows(append(slices.Clone(s.others()), s.stamped(with(s.last(), s.cases.Changes), blueprint.AutoUpdated))...)
	if name := s.cases.Cleared; name != "" {
		cleared := with(s.written(s.last()), sample.Row{name: nil})
		s.update(cleared).shows(cleared)
	}
}

func playDelete(s *scenario) {
	s.loadAll()
	s.run("delete", s.lastID()).says("Deleted " + s.lastLabel() + ".")
	s.run("delete", s.lastID()).fails(1, "there is no "+s.lastLabel())
	s.run("list").showsIDs(s.others())
	s.loadParents()
	s.run("add", s.flags(s.last())...).shows(sample.Row{"id": len(s.Rows) + 1})
}

func playClear(s *scenario) {
	s.loadAll()
	s.run("clear").fails(2, "--yes")
	s.run("clear", "--yes").says("Deleted " + s.counted(len(s.Rows)) + ".")
	s.run("list").shows()
}

func playTransition(s *scenario, move blueprint.Transition) {
	before := s.last()
	for _, value := range choicesOf(s.Field(move.Field)) {
		if value != move.Value {
			before = with(before, sample.Row{move.Field: value})
		}
	}
	s.load(s.entity, "before-"+move.Command, before)
	s.run(move.Command, s.lastID()).says("Updated " + s.lastLabel() + ".")
	s.run("show", s.lastID()).shows(s.stamped(with(before, sample.Row{move.Field: move.Value}), blueprint.AutoUpdated))
	s.run(move.Command, "99").fails(1, "there is no")
}

func playWithheld(s *scenario) {
	for _, name := range s.withheld {
		for _, word := range append([]string{name}, s.tool.Aliases[name]...) {
			s.raw(s.line(word)...).fails(2, "unknown command '"+word+"'")
		}
	}
}

// csv writes rows as a file with a header.
func (e *entity) csv(rows []sample.Row, separator rune) string {
	lines := make([][]string, 1+len(rows))
	for _, f := range e.Columns {
		lines[0] = append(lines[0], f.Name)
		for i, row := range rows {
			lines[i+1] = append(lines[i+1], text(row[f.Name]))
		}
	}
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	writer.Comma = separator
	_ = writer.WriteAll(lines) // a buffer takes everything
	return out.String()
}

func playImport(s *scenario, file string) {
	s.loadParents()
	s.run("import", file).says("Imported " + s.counted(len(s.Rows)) + ".")
	s.run("list").shows(s.Rows...)
}

func playExport(s *scenario, format string) {
	file := "exported-records." + format
	s.loadAll()
	s.run("export", "--format", format).says(map[string]string{"csv": strings.SplitAfter(s.csv(nil, ','), "\n")[0], "json": `"id": 1`}[format])
	s.run("export", file).says("Exported " + s.counted(len(s.Rows)))
	s.afresh()
	s.loadParents()
	s.run("import", file)
	s.run("list").shows(s.Rows...)
}

// playStorage shows that the records are in the file, and nowhere else.
func playStorage(s *scenario) {
	s.loadAll()
	s.run("list").showsIDs(s.Rows)
	s.steps[0].Holds = map[string]string{s.tool.File: map[bool]string{true: "SQLite format 3", false: `"` + s.Plural + `": {`}[s.tool.SQLite()]}
	s.afresh()
	s.run("list").shows()
}
