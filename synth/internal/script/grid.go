package script

import (
	"slices"

	"forge/synth/internal/blueprint"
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
