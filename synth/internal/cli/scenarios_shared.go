package cli

import (
	"slices"
	"strings"

	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// sharedPlays cover code that is the same for every entity, so only one entity has them.
var sharedPlays = []play{
	{"usage_errors", playUsage}, {"damaged_file", playDamage}, {"files_as_people_save_them", playUntidyFiles},
	{"import_is_all_or_nothing", playBadFiles}, {"export_does_not_overwrite", playOverwrite},
}

func playHelp(s *scenario) {
	s.raw("--help").says("Usage: " + s.tool.Slug)
	s.raw().says("Usage: " + s.tool.Slug)
	if s.tool.IsGrouped() {
		s.raw(s.Words[len(s.Words)-1], "--help").says("Usage: " + s.tool.Slug)
	}
	for _, c := range commands {
		s.run(string(c.name), "--help").says(strings.Join(strings.Fields(c.help)[:3], " "))
	}
}

func playUsage(s *scenario) {
	s.raw("no-such-command").fails(2, "unknown command")
	s.run("list", "--no-such-flag").fails(2, "--no-such-flag")
	s.run("list", "--limit").fails(2, "--limit")
	s.run("list", "--limit", "few").fails(2, "--limit must be a whole number")
	s.run("list", "--offset", "few").fails(2, "--offset must be a whole number")
	s.run("list", "--sort", "no such field").fails(2, "--sort must be one of id")
	s.run("show").fails(2, "missing")
	s.run("show", "1", "2").fails(2, "too many arguments")
	for _, name := range []string{"show", "update", "delete"} {
		s.run(name, "first").fails(2, "the id must be a whole number")
	}
	s.run("update", "1").fails(2, "at least one field")
	s.run("export", "--format", "xml").fails(2, "--format")
	s.run("import", "rows.xlsx").fails(2, "--format")
	if s.Positional != "" {
		s.run("add", append(s.flags(s.last()), "--", "-again")...).fails(2, "given twice")
	}
	s.raw(append([]string{"--file", "elsewhere", "--file=elsewhere"}, s.line("list")...)...).Unrestricted = !s.has("list")
}

func playDamage(s *scenario) {
	files := []string{s.file("cut-short", `{"`+s.Plural+`": {"last_id": 1, "rec`)}
	if !s.tool.SQLite() {
		table := func(rows ...sample.Row) any {
			return map[string]any{s.Plural: map[string]any{"last_id": 1, "records": rows}}
		}
		files = append(files, s.file("foreign", `{"name": 1}`), s.file("wrong-type", table(sample.Row{"id": "one"})), s.file("same-id", table(s.last(), s.last())))
	}
	for _, s.dataFile = range files {
		s.run("list").fails(1, "was left as it is")
		s.run("clear", "--yes").fails(1, "was left as it is")
	}
	s.dataFile = "."
	s.run("list").Exit = 1
}

func playUntidyFiles(s *scenario) {
	for _, separator := range []rune{';', '\t'} {
		header, body, _ := strings.Cut(s.csv(s.Rows, separator), "\n")
		untidy := "\uFEFF" + strings.ToUpper(render.Words(header)) + "\n\n" + body + "\n"
		s.afresh()
		playImport(s, s.file(map[rune]string{';': "semicolons.csv", '\t': "tabs.CSV"}[separator], strings.ReplaceAll(untidy, "\n", "\r\n")))
	}
}

func playBadFiles(s *scenario) {
	s.loadParents()
	lastRow := "row " + text(len(s.Rows)+1) + ": "
	for _, bad := range []struct {
		name    string
		content any
		says    string
	}{
		{"bad-value.csv", s.csv(append(slices.Clone(s.Rows), with(s.last(), sample.Row{"id": "one"})), ','), lastRow + "id must be a whole number"},
		{"same-id.json", append(slices.Clone(s.Rows), s.last()), lastRow + s.lastLabel() + " already has this id"},
		{"unknown-column.csv", "id,no such field\n1,2\n", `"no such field" is not a field`},
		{"repeated-column.csv", "id,ID\n1,2\n", "id is given twice"},
		{"long-row.csv", "id\n1,2\n", "row 1: it has 2 values"},
		{"open-quote.csv", "id\n\"1\n", "not valid CSV"},
		{"empty.csv", "\n", "it is empty"},
		{"cut-short.json", "[{", "not valid JSON"},
		{"no-list.json", "{}", "a list of objects"},
		{"nested.json", `[{"id": [1]}]`, "row 1: id must be a single value"},
	} {
		s.run("import", s.file(bad.name, bad.content)).fails(1, bad.says)
	}
	s.run("import", "missing.csv").fails(1, "missing.csv")
	s.run("list").shows()
}

func playOverwrite(s *scenario) {
	s.afresh()
	s.loadAll()
	s.run("export", s.file("precious.csv", "keep me\n")).fails(1, "--force")
	s.run("export", s.dataFile, "--format", "csv", "--force").fails(1, "holds the records themselves")
	s.run("export", "twice", "--format", "csv")
	s.run("export", "twice", "--format", "json", "--force").Holds = map[string]string{"twice": `"id": 1`}
}
