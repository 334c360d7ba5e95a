package script

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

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
