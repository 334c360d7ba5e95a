package cli

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// Subjects names what the tool keeps.
func (t *tool) Subjects() string {
	return render.List(t.Entities, func(e *entity) string { return render.Words(e.Plural) })
}

type commandRow struct {
	Usage, Help string
	Aliases     []string
}

// Commands returns the rows of the README's table: the commands that some entity has.
func (t *tool) Commands() (rows []commandRow) {
	for _, c := range commands {
		if name := string(c.name); slices.ContainsFunc(t.Entities, func(e *entity) bool { return e.has(name) }) {
			paging := render.When(c.name == blueprint.CommandList, ". Takes `--sort FIELD`, `--desc`, `--limit N`, `--offset N` and `--json`")
			rows = append(rows, commandRow{name + " " + c.operand, c.help + paging, t.Aliases[name]})
		}
	}
	for _, e := range t.Entities {
		for _, move := range e.Transitions {
			usage := strings.Join(e.line(move.Command, "ID"), " ")
			rows = append(rows, commandRow{Usage: usage, Help: fmt.Sprintf("Set `%s` to %s", move.Field, render.Markdown(text(move.Value)))})
		}
	}
	return rows
}

// Offered names the entity's commands.
func (e *entity) Offered() (names []string) {
	for _, c := range commands {
		if e.has(string(c.name)) {
			names = append(names, string(c.name))
		}
	}
	for _, move := range e.Transitions {
		names = append(names, move.Command)
	}
	return names
}

// Rules returns a sentence for each rule that spans fields or records.
func (e *entity) Rules() (rules []string) {
	for _, set := range e.Unique {
		rules = append(rules, "No two have the same `"+strings.Join(set, "` and `")+"`.")
	}
	for _, c := range e.comparisons().items {
		rules = append(rules, fmt.Sprintf("`%s` must be %s `%s`.", c...))
	}
	for _, f := range e.columnsThat(func(f *field) bool { return f.target != nil }) {
		effect := map[blueprint.OnDelete]string{
			blueprint.Restrict: "is refused", blueprint.Cascade: "deletes this record too", blueprint.SetNull: "clears the field",
		}[f.onDelete()]
		rules = append(rules, fmt.Sprintf("Deleting the %s that `%s` refers to %s.", render.Words(f.target.Name), f.Name, effect))
	}
	return rules
}

// Examples returns command lines that work in this order, from no records, for the first entity that needs no other.
func (t *tool) Examples() (lines []string) {
	at := slices.IndexFunc(t.Entities, func(e *entity) bool {
		return len(e.Rows) > 0 && e.has("add") && !slices.ContainsFunc(e.Columns, func(f *field) bool { return f.target != nil && !f.Optional })
	})
	if at < 0 {
		return nil
	}
	e := t.Entities[at]
	example := func(command string, args ...string) {
		if line := shellescape.QuoteCommand(e.line(command, args...)); e.has(command) && !strings.Contains(line, "```") {
			lines = append(lines, line)
		}
	}
	row := e.written(e.Rows[0])
	for _, f := range e.Columns {
		if row[f.Name] == nil || f.target != nil || f.Type == blueprint.Boolean && !f.Required() {
			delete(row, f.Name)
		}
	}
	example("add", e.arguments(row)...)
	example("list")
	example("show", "1", "--json")
	for _, move := range e.Transitions[:min(1, len(e.Transitions))] {
		example(move.Command, "1")
	}
	if words := strings.Fields(text(row[e.Positional])); len(words) > 0 {
		example("search", strings.ToLower(words[0]))
	}
	example("export", "--format", "csv")
	example("delete", "1")
	return lines
}
