package script

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// grid is a table of text.
type grid struct {
	columns []string
	rows    [][]string
}

func (g grid) equal(other grid) bool {
	return slices.Equal(g.columns, other.columns) && slices.EqualFunc(g.rows, other.rows, slices.Equal)
}

func (g grid) cell(row []string, column string) string {
	return row[blueprint.ColumnIndex(g.columns, column)]
}

// cells returns a row's cells in these columns, or with none named, in all.
func (g grid) cells(row []string, columns []blueprint.Term) []string {
	if len(columns) == 0 {
		return row
	}
	var cells []string
	for _, column := range columns {
		cells = append(cells, g.cell(row, column.Text))
	}
	return cells
}

func (g grid) where(wanted func(row []string) bool) [][]string {
	return slices.DeleteFunc(slices.Clone(g.rows), func(row []string) bool { return !wanted(row) })
}

func (g grid) mapped(change func(row []string) []string) (rows [][]string) {
	for _, row := range g.rows {
		rows = append(rows, change(slices.Clone(row)))
	}
	return rows
}

// key is the same for rows that agree in a step's columns.
func (g grid) key(row []string, s blueprint.ScriptStep) string {
	key := listed(g.cells(row, s.Columns), "\x00", strings.TrimSpace)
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

func (g grid) numbers(column string) (values []*big.Rat, filled int) {
	for _, row := range g.where(func(row []string) bool { return !isEmpty(g.cell(row, column)) }) {
		if filled++; number(g.cell(row, column)) != nil {
			values = append(values, number(g.cell(row, column)))
		}
	}
	return slices.SortedFunc(slices.Values(values), (*big.Rat).Cmp), filled
}

func (g grid) described(s blueprint.ScriptStep) (rows [][]string) {
	columns := s.Reads()
	if len(columns) == 0 {
		columns = slices.DeleteFunc(slices.Clone(g.columns), func(column string) bool {
			values, filled := g.numbers(column)
			return len(values) == 0 || 2*len(values) < filled
		})
	}
	for _, column := range columns {
		values, _ := g.numbers(column)
		row := []string{column, strconv.Itoa(len(values))}
		for _, name := range []string{"total", "average", "median", "min", "max", "stdev"} {
			row = append(row, g.figure(name, column))
		}
		rows = append(rows, row)
	}
	return rows
}

func (g grid) figure(name, column string) string {
	if name == "count" {
		return strconv.Itoa(len(g.rows))
	}
	if name == "distinct" {
		filled := grid{g.columns, g.where(func(row []string) bool { return !isEmpty(g.cell(row, column)) })}
		return strconv.Itoa(len(filled.groups(blueprint.ScriptStep{Columns: []blueprint.Term{{Text: column}}})))
	}
	if (blueprint.Figure{Func: name}).OfDates() {
		days := render.Present(slices.Concat(g.mapped(func(row []string) []string { return []string{datePart(g.cell(row, column), "day")} })...)...)
		if slices.Sort(days); name == "latest" {
			slices.Reverse(days)
		}
		return append(days, "")[0]
	}
	values, _ := g.numbers(column)
	n := len(values)
	switch {
	case name == "total":
		return written(sumOver(values, 1))
	case n == 0, n == 1 && name == "stdev":
		return ""
	case name == "stdev":
		var squares []*big.Rat
		for _, value := range values {
			gap := new(big.Rat).Sub(value, sumOver(values, n))
			squares = append(squares, gap.Mul(gap, gap))
		}
		root, _ := new(big.Float).Sqrt(new(big.Float).SetPrec(math.MaxUint8).SetRat(sumOver(squares, n-1))).Rat(nil)
		return written(root)
	}
	middle := []*big.Rat{values[(n-1)/2], values[n/2]}
	return written(map[string]*big.Rat{"average": sumOver(values, n), "median": sumOver(middle, 2), "min": values[0], "max": values[n-1]}[name])
}

func sumOver(values []*big.Rat, divisor int) *big.Rat {
	sum := new(big.Rat)
	for _, value := range values {
		sum.Add(sum, value)
	}
	return sum.Quo(sum, big.NewRat(int64(divisor), 1))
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

func kindOf(extension string) string {
	for kind, extensions := range blueprint.FileKinds {
		if slices.Contains(strings.Fields(extensions), extension) {
			return kind
		}
	}
	return "Other"
}

// splitName cuts a file's name before its extension, as Python does.
func splitName(name string) (stem, suffix string) {
	if suffix = path.Ext(name); suffix == name || suffix == "." {
		suffix = ""
	}
	return strings.TrimSuffix(name, suffix), suffix
}

// newName works out what edits make of the name of a file at a position, counted from 1.
func newName(name, modified string, position int, edits []blueprint.NameEdit) string {
	stem, suffix := splitName(name)
	for _, edit := range edits {
		text := edit.Text.Text
		day := cmp.Or(map[string]string{"today": now.Format(time.DateOnly), "now": now.Format(time.DateOnly + "_150405")}[text], datePart(modified, "day"))
		switch edit.Kind {
		case "lower":
			stem, suffix = strings.ToLower(stem), strings.ToLower(suffix)
		case "upper":
			stem, suffix = strings.ToUpper(stem), strings.ToUpper(suffix)
		case "title":
			stem = titled(stem)
		case "lower_extension":
			suffix = strings.ToLower(suffix)
		case "replace":
			stem = strings.ReplaceAll(stem, text, edit.With.Text)
		case "prefix":
			stem = text + stem
		case "suffix":
			stem += text
		case "unprefix":
			stem = strings.TrimPrefix(stem, text)
		case "unsuffix":
			stem = strings.TrimSuffix(stem, text)
		case "extension":
			suffix = "." + text
		case "second_extension":
			stem, suffix = stem+suffix, "."+text
		case "number":
			stem = fmt.Sprintf("%03d_%s", position, stem)
		case "sequence":
			digits, _ := strconv.Atoi(edit.With.Text)
			stem = fmt.Sprintf("%s%0*d", text, digits, position)
		case "date_prefix":
			stem = day + "_" + stem
		case "date_suffix":
			stem += "_" + day
		}
	}
	return stem + suffix
}
