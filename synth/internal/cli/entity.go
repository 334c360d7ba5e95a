package cli

import (
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sample"
)

// entity is one kind of record, with its samples.
type entity struct {
	*sample.Table
	// Columns are its fields, the id first.
	Columns []*field
	// Words are its names on the command line.
	Words []string
	// Positional names the field that add fills from its words, if there is one.
	Positional  string
	Transitions []blueprint.Transition
	Suite       *suite

	tool  *tool
	cases sample.Cases
	// withheld names the commands that it does not have.
	withheld []string
}

func newEntity(t *tool, bp *blueprint.Blueprint, declared *blueprint.Entity, table *sample.Table) *entity {
	e := &entity{Table: table, tool: t, Words: []string{hyphenated(table.Plural)}}
	if !slices.ContainsFunc(bp.Entities, func(other blueprint.Entity) bool { return other.Plural == e.Name }) {
		e.Words = append(e.Words, hyphenated(e.Name))
	}
	e.Columns = []*field{newField(bp, e, e.Field("id"))}
	for i := range e.Fields {
		if f := &e.Fields[i]; f.Name != "id" {
			e.Columns = append(e.Columns, newField(bp, e, f))
		}
	}
	for _, types := range [][]blueprint.Type{{blueprint.String}, {blueprint.Email, blueprint.URL}} {
		if i := slices.IndexFunc(e.Fields, func(f blueprint.Field) bool { return f.Required() && f.Is(types...) }); i >= 0 && e.Positional == "" {
			e.Positional = e.Fields[i].Name
		}
	}
	for _, move := range bp.CLI.Transitions {
		if move.Entity == e.Name {
			e.Transitions = append(e.Transitions, move)
		}
	}
	for _, c := range commands {
		isIdle := c.name == blueprint.CommandSearch && len(e.searched()) == 0 || c.name == blueprint.CommandUpdate && len(e.flagged()) == 0
		if isIdle || !declared.Serves(blueprint.Commands[c.name]) {
			e.withheld = append(e.withheld, string(c.name))
		}
	}
	return e
}

// Declared returns the fields besides the id, which all entities share.
func (e *entity) Declared() []*field { return e.Columns[1:] }

func (e *entity) columnsThat(keep func(*field) bool) []*field {
	return slices.DeleteFunc(slices.Clone(e.Columns), func(f *field) bool { return !keep(f) })
}

func (e *entity) flagged() []*field {
	return e.columnsThat(func(f *field) bool { return f.Flag != "" })
}

func (e *entity) searched() []*field { return e.columnsThat((*field).IsText) }

func (e *entity) has(command string) bool { return !slices.Contains(e.withheld, command) }

// Settings returns what the entity's declaration says besides its fields and transitions.
func (e *entity) Settings() []setting {
	var words []string
	if e.tool.IsGrouped() {
		words = e.Words
	}
	return given(
		setting{"name", e.Name}, setting{"plural", e.Plural}, setting{"words", words}, setting{"positional", e.Positional},
		setting{"unique", e.UniqueSets()}, setting{"comparisons", e.comparisons()}, setting{"without", e.withheld},
	)
}

// comparisons returns each as a field, a relation and another field.
func (e *entity) comparisons() (all tuples) {
	for _, c := range e.Comparisons {
		relations := map[string]string{"<": "less than", "<=": "at most", "!=": "different from"}
		if e.Field(c.Left).Is(blueprint.Date, blueprint.DateTime, blueprint.Time) {
			relations["<"], relations["<="] = "before", "no later than"
		}
		all.items = append(all.items, []any{c.Left, relations[c.Op], c.Right})
	}
	all.goType, all.goKeys = "Comparison", []string{"Left", "Relation", "Right"}
	return all
}
