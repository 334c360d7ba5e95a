package script

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// key is the same for rows that agree in a step's columns.
func (g grid) key(row []string, s blueprint.ScriptStep) string {
	key := render.Join(g.cells(row, s.Columns), "\x00", strings.TrimSpace)
	if s.IgnoresCase {
		return strings.ToLower(key)
	}
	return key
}

// groups gathers the rows that agree in a step's columns, in the order of their first rows.
func (g grid) groups(s blueprint.ScriptStep) (groups [][][]string) {
	places := map[string]int{}
	for _, row := range g.rows {
		key := g.key(row, s)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], row)
	}
	return groups
}

func isEmpty(cell string) bool { return strings.TrimSpace(cell) == "" }

// expect works out what steps make of a table.
func expect(g grid, steps ...blueprint.ScriptStep) grid {
	for _, s := range steps {
		g = grid{s.After(g.columns), g.rowsAfter(s)}
	}
	return g
}

func (g grid) rowsAfter(s blueprint.ScriptStep) [][]string {
	count, _ := strconv.Atoi(s.Value.Text)
	switch s.Kind {
	case blueprint.StepKeep, blueprint.StepDiscard:
		return g.where(func(row []string) bool { return g.passes(row, s) })
	case blueprint.StepComplete, blueprint.StepGaps:
		return g.where(func(row []string) bool { return slices.ContainsFunc(row, isEmpty) == (s.Kind == blueprint.StepGaps) })
	case blueprint.StepNonBlank:
		return g.where(func(row []string) bool { return !isEmpty(strings.Join(row, "")) })
	case blueprint.StepTrim:
		return g.changed(s.Columns, strings.TrimSpace)
	case blueprint.StepLower:
		return g.changed(s.Columns, strings.ToLower)
	case blueprint.StepUpper:
		return g.changed(s.Columns, strings.ToUpper)
	case blueprint.StepTitle:
		return g.changed(s.Columns, titled)
	case blueprint.StepFill:
		return g.changed(s.Columns, func(cell string) string { return map[bool]string{true: s.Value.Text, false: cell}[isEmpty(cell)] })
	case blueprint.StepPeriod:
		return g.mapped(func(row []string) []string {
			return append(row, datePart(g.cells(row, s.Columns)[0], s.Value.Text))[:len(s.After(g.columns))]
		})
	case blueprint.StepParent:
		return g.mapped(func(row []string) []string {
			folder, _, isInside := strings.Cut(g.cells(row, s.Columns)[0], "/")
			return append(row, map[bool]string{true: folder, false: "."}[isInside])
		})
	case blueprint.StepSelect, blueprint.StepDrop:
		var kept []blueprint.Term
		for _, column := range s.After(g.columns) {
			kept = append(kept, blueprint.Term{Text: column})
		}
		return g.mapped(func(row []string) []string { return g.cells(row, kept)[:len(kept)] })
	case blueprint.StepSort:
		return slices.SortedStableFunc(slices.Values(g.rows), func(a, b []string) int { return g.order(a, b, s) })
	case blueprint.StepFirst:
		return g.rows[:min(count, len(g.rows))]
	case blueprint.StepLast:
		return g.rows[max(0, len(g.rows)-count):]
	case blueprint.StepSkip:
		return g.rows[min(count, len(g.rows)):]
	case blueprint.StepRound:
		return g.changed(s.Columns, func(cell string) string {
			if value := number(cell); value != nil {
				return value.FloatString(count)
			}
			return cell
		})
	case blueprint.StepUnique:
		return g.unique(s)
	case blueprint.StepRepeated, blueprint.StepTwins, blueprint.StepSpares:
		return g.repeated(s)
	case blueprint.StepGroup:
		return g.grouped(s)
	case blueprint.StepDescribe:
		return g.described(s)
	}
	return g.rows
}

func (g grid) passes(row []string, filter blueprint.ScriptStep) bool {
	fails := func(c blueprint.Criterion) bool {
		return !meets(c, func(column string) string { return g.cell(row, column) })
	}
	matches := slices.ContainsFunc(filter.Where, func(all []blueprint.Criterion) bool { return !slices.ContainsFunc(all, fails) })
	return matches == (filter.Kind == blueprint.StepKeep)
}

func (g grid) changed(columns []blueprint.Term, change func(string) string) [][]string {
	named := blueprint.ScriptStep{Columns: columns}.Reads()
	return g.mapped(func(row []string) []string {
		for i, column := range g.columns {
			if len(named) == 0 || blueprint.ColumnIndex(named, column) >= 0 {
				row[i] = change(row[i])
			}
		}
		return row
	})
}

// datePart returns the "year", "quarter", "month", "week", "weekday" or "day" of a date.
func datePart(date, part string) string {
	switch {
	case date == "":
		return ""
	case part == "weekday":
		return moment(date).Weekday().String()
	case part == "quarter":
		return fmt.Sprintf("%s-Q%d", date[:4], (moment(date).Month()-1)/3+1)
	case part == "week":
		year, week := moment(date).ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	}
	return date[:map[string]int{"year": 4, "month": 7, "day": 10}[part]]
}

func (g grid) order(a, b []string, s blueprint.ScriptStep) int {
	rank := func(cell string) int { return slices.Index([]bool{number(cell) != nil, cell != "", true}, true) }
	for i, column := range s.Columns {
		x, y := strings.ToLower(strings.TrimSpace(g.cell(a, column.Text))), strings.ToLower(strings.TrimSpace(g.cell(b, column.Text)))
		order := strings.Compare(x, y)
		if rank(x)+rank(y) == 0 {
			order = number(x).Cmp(number(y))
		}
		if s.Descending[i] {
			order = -order
		}
		if order = cmp.Or(rank(x)-rank(y), order); order != 0 {
			return order
		}
	}
	return 0
}

func (g grid) unique(s blueprint.ScriptStep) (rows [][]string) {
	for i, row := range g.rows {
		rivals := grid{g.columns, g.rows[:i]}
		if s.Value.Text == "last" {
			rivals.rows = g.rows[i+1:]
		}
		if len(rivals.where(func(other []string) bool { return g.key(other, s) == g.key(row, s) })) == 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// repeated relies on sample files of one size having the same bytes.
func (g grid) repeated(s blueprint.ScriptStep) (rows [][]string) {
	if s.Kind != blueprint.StepRepeated {
		s.Columns = []blueprint.Term{{Text: "size"}}
	}
	for i, group := range slices.DeleteFunc(g.groups(s), func(group [][]string) bool { return len(group) < 2 }) {
		switch s.Kind {
		case blueprint.StepTwins:
			group = grid{rows: group}.mapped(func(row []string) []string { return slices.Insert(row, 0, strconv.Itoa(i+1)) })
		case blueprint.StepSpares:
			group = group[1:]
		}
		rows = append(rows, group...)
	}
	return rows
}

func (g grid) grouped(s blueprint.ScriptStep) (rows [][]string) {
	groups := [][][]string{g.rows}
	if len(s.Columns) > 0 {
		groups = g.groups(s)
	}
	for _, group := range groups {
		var row []string
		for _, column := range s.Columns {
			row = append(row, g.cell(group[0], column.Text))
		}
		for _, f := range s.Figures {
			row = append(row, grid{g.columns, group}.figure(f.Func, f.Column.Text))
		}
		rows = append(rows, row)
	}
	return rows
}

func titled(text string) string {
	letters := []rune(" " + strings.ToLower(text))
	for i := range letters[1:] {
		if letters[i] == ' ' {
			letters[i+1] = unicode.ToTitle(letters[i+1])
		}
	}
	return string(letters[1:])
}
