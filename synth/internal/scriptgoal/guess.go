package scriptgoal

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// settleGuesses gives each guessed column the name of the one that the goal names for the same thing, if there is
// just one, and else an option.
func (p *parser) settleGuesses(steps []step) {
	named := slices.Clone(p.Memory.declared)
	inputs := (&blueprint.Script{Steps: steps}).InputColumns()
	named = merged(named, slices.DeleteFunc(slices.Clone(inputs), func(name string) bool { return slices.Contains(p.Memory.guessed, name) }))
	for _, guessed := range inputs {
		if !slices.Contains(p.Memory.guessed, guessed) || blueprint.ColumnIndex(p.Memory.declared, guessed) >= 0 {
			continue
		}
		column := term{Text: guessed, Option: blueprint.Snake(guessed) + "_column", IsDefault: true}
		alike := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !standsFor(name, guessed) })
		if len(alike) == 1 && !slices.ContainsFunc(steps, func(s step) bool { return len(s.Figures) > 0 && guessed != "date" }) {
			column = term{Text: alike[0]}
			p.assume("The " + guessed + " is in the column " + alike[0] + ".")
		} else {
			p.assume("The goal implies a column that it does not name: " + guessed + ". An option names another.")
		}
		for i, s := range steps {
			steps[i] = withColumns(s, func(t term) term {
				return map[bool]term{true: column, false: t}[t.Option == "" && blueprint.ColumnKey(t.Text) == blueprint.ColumnKey(guessed)]
			})
		}
	}
}

func standsFor(name, guessed string) bool {
	return guessed == "date" && isOf("dated", term{Text: name}) || (guessed == "amount" || guessed == "price") && isOf("money", term{Text: name})
}

// withColumns returns a step with each of its columns replaced.
func withColumns(s step, replace func(term) term) step {
	s.Columns, s.Where, s.Figures = slices.Clone(s.Columns), slices.Clone(s.Where), slices.Clone(s.Figures)
	for i := range s.Columns {
		s.Columns[i] = replace(s.Columns[i])
	}
	for i := range s.Figures {
		s.Figures[i].Column = replace(s.Figures[i].Column)
	}
	for i := range s.Where {
		s.Where[i] = slices.Clone(s.Where[i])
		for j := range s.Where[i] {
			s.Where[i][j].Column = replace(s.Where[i][j].Column)
		}
	}
	return s
}

// respelled returns a step with other names for its columns.
func respelled(s step, spell func(string) string) step {
	return withColumns(s, func(t term) term {
		t.Text = spell(t.Text)
		return t
	})
}
