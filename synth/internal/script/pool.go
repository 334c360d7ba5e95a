package script

import (
	"math/big"
	"slices"
	"strings"
	"time"

	"forge/synth/internal/blueprint"
)

// Text order and number order differ in numberCells, and letter case matters in textCells.
var (
	textCells   = []string{"pear", "Apple", "pear", "fig", "Apple", "pear", "Quince"}
	numberCells = []string{"20.1", "9", "100.25", "0.2", "", "-3", "45"}
	dateCells   = []string{"2024-03-09 08:00:00", "2023-11-30 17:45:00", "2024-03-21 09:30:00", "2024-07-17 06:15:00", "2022-01-05 10:00:00"}
	sizeCells   = []string{"120", "7", "120", "2048", "33", "900", "7"}
)

// benchmark fills every cell of a column that another is compared with.
const benchmark = "50"

// pool returns the cells from which a column's samples are drawn: ordinary ones, and those around each value that a
// step tests. Every step can read them all.
func pool(column string, steps []blueprint.ScriptStep) (ordinary, edges []string) {
	ordinary = textCells
	is := func(other string) bool { return blueprint.ColumnKey(other) == blueprint.ColumnKey(column) }
	ofDates := func(f blueprint.Figure) bool { return f.OfDates() && is(f.Column.Text) }
	isDated, isNumeric := false, false
	for _, s := range steps {
		named := slices.ContainsFunc(s.Columns, func(t blueprint.Term) bool { return is(t.Text) })
		isDated = isDated || named && s.Kind == blueprint.StepPeriod || slices.ContainsFunc(s.Figures, ofDates)
		isNumeric = isNumeric || named && (s.Kind == blueprint.StepDescribe || s.Kind == blueprint.StepRound) ||
			slices.ContainsFunc(s.Figures, func(f blueprint.Figure) bool { return f.Func != "distinct" && is(f.Column.Text) })
		if named && s.Kind == blueprint.StepSort {
			ordinary = []string{"9", "pear", "100", "", "Quince", "9", "-2.5"}
		}
		for _, c := range slices.Concat(s.Where...) {
			if c.Against != "" && is(c.Against) {
				return []string{benchmark}, nil
			}
			if is(c.Column.Text) {
				edges = append(edges, around(c)...)
				isDated = isDated || testsDates(c)
				isNumeric = isNumeric || c.Orders()
			}
		}
	}
	switch {
	case isDated:
		return dateCells, readable(edges, isDate)
	case isNumeric:
		return numberCells, readable(edges, func(cell string) bool { return number(cell) != nil })
	}
	return ordinary, edges
}

// readable keeps the cells that are empty or pass the test.
func readable(cells []string, passes func(string) bool) []string {
	return slices.DeleteFunc(cells, func(cell string) bool { return cell != "" && !passes(cell) })
}

func testsDates(c blueprint.Criterion) bool {
	return c.Unit != "" || c.Op == "during" || c.Orders() && c.Against == "" && isDate(c.Values[0].Text)
}

// around returns cells on both sides of a criterion, and close to it.
func around(c blueprint.Criterion) []string {
	cells := []string{""}
	if c.Against != "" {
		c.Values = []blueprint.Term{{Text: benchmark}}
	}
	stamps := func(times ...time.Time) {
		for _, t := range times {
			cells = append(cells, t.Format(time.DateTime))
		}
	}
	for _, t := range c.Values {
		switch value := t.Text; {
		case c.Unit != "":
			margin := min(age(c)/2, 3*time.Hour) // more than a change of the clocks
			stamps(now.Add(-age(c)-margin), now.Add(-age(c)+margin))
		case c.Op == "during":
			from, to := period(value)
			stamps(from.Add(-time.Minute), from, to.Add(-time.Minute), to)
		case c.Orders() && isDate(value):
			stamps(moment(value).Add(-time.Minute), moment(value).Add(time.Hour), moment(value).AddDate(0, 0, 1))
		case c.Orders() || c.Op == "is" && number(value) != nil:
			step := big.NewRat(1, 100)
			if c.Column.Text == "size" {
				step.SetInt64(1)
			}
			cells = append(cells, written(new(big.Rat).Sub(number(value), step)), value, written(step.Add(step, number(value))))
		default:
			value = strings.NewReplacer("*", "any", "?", "x").Replace(value)
			cells = append(cells, t.Text, swapCase(value), value+"_x", "x_"+value, "x_"+value+"_x")
		}
	}
	return cells
}

func swapCase(text string) string {
	return strings.Map(func(r rune) rune {
		if r|' ' >= 'a' && r|' ' <= 'z' {
			return r ^ ' '
		}
		return r
	}, text)
}

// ownWord stands in a pattern of file names for a word that no other file has.
const ownWord = "\x00"

// namePool returns patterns of file names, as pool does cells.
func namePool(script *blueprint.Script) (ordinary, edges []string) {
	stem := ownWord + " noTe"
	for _, edit := range script.Sink.Edits {
		switch edit.Kind {
		case "unprefix":
			stem = edit.Text.Text + stem
		case "unsuffix":
			stem += edit.Text.Text
		case "replace":
			stem = strings.Replace(stem, ownWord, ownWord+edit.Text.Text, 1)
		}
	}
	suffixes, shapes := []string{".TXT", ".md", ".jpg"}, []string{stem}
	for _, s := range script.Steps {
		for _, c := range slices.Concat(s.Where...) {
			for _, value := range c.Values {
				switch c.Column.Text {
				case "extension":
					suffixes = append(suffixes, "."+strings.ToUpper(value.Text), "."+value.Text)
				case "name":
					shapes = append(shapes, shapeFor(c.Op, value.Text, stem), shapeFor(c.Op, value.Text, shapes[len(shapes)-1]), "x"+stem+value.Text+"x")
				}
			}
		}
	}
	for _, shape := range shapes {
		edges = append(edges, shape)
		for _, suffix := range suffixes {
			edges = append(edges, shape+suffix)
		}
	}
	return []string{stem + ".TXT", ownWord + ".md", stem + ".jpg", stem + ".md", ownWord}, edges
}

func shapeFor(op, value, stem string) string {
	switch op {
	case "starts":
		return value + stem
	case "contains":
		return stem + value + "x"
	}
	return strings.NewReplacer("*", "", "?", "x").Replace(strings.Replace(value, "*", stem, 1))
}
