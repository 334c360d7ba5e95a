package sample

import (
	"maps"
	"slices"

	"forge/synth/internal/blueprint"
)

// maxSteps bounds the search over one group of fields that rules tie together.
const maxSteps = 20_000

// slot is what is chosen as one: a field, or the fields of a reference. Each option gives them all a value.
type slot struct {
	fields  []string
	options []Row
}

// rule is a condition on some fields of a row.
type rule struct {
	fields []string
	holds  func(Row) bool
	unique bool
}

// uniqueRule holds if no other row has the same values. As in SQL, null equals nothing.
func uniqueRule(e *blueprint.Entity, fields []string, others []Row) rule {
	return rule{unique: true, fields: fields, holds: func(row Row) bool {
		return !slices.ContainsFunc(others, func(other Row) bool {
			return !slices.ContainsFunc(fields, func(name string) bool {
				return row[name] == nil || other[name] == nil || compare(row[name], other[name], e.Field(name).IgnoreCase) != 0
			})
		})
	}}
}

func comparisonRule(e *blueprint.Entity, c blueprint.Comparison) rule {
	return rule{fields: []string{c.Left, c.Right}, holds: func(row Row) bool {
		if row[c.Left] == nil || row[c.Right] == nil {
			return true
		}
		order := compare(row[c.Left], row[c.Right], e.Field(c.Left).IgnoreCase)
		return order < 0 || order == 0 && c.Op == "<=" || order > 0 && c.Op == "!="
	}}
}

func (r rule) negated() rule {
	return rule{fields: r.fields, holds: func(row Row) bool { return !r.holds(row) }}
}

// solve picks an option for each slot so that every rule holds, preferring earlier options. It returns nil if it
// finds no way.
func solve(slots []slot, rules []rule) Row {
	row := Row{}
	for _, group := range tiedGroups(slots, rules) {
		steps := maxSteps
		if !search(row, group, rules, &steps) {
			return nil
		}
	}
	return row
}

// tiedGroups splits the slots so that no rule spans two groups.
func tiedGroups(slots []slot, rules []rule) [][]slot {
	groups := make([][]slot, len(slots))
	groupOf := map[string]int{}
	for i, s := range slots {
		groups[i] = []slot{s}
		for _, name := range s.fields {
			groupOf[name] = i
		}
	}
	for _, r := range rules {
		for _, name := range r.fields[1:] {
			into, from := min(groupOf[r.fields[0]], groupOf[name]), max(groupOf[r.fields[0]], groupOf[name])
			if into == from {
				continue
			}
			for _, s := range groups[from] {
				for _, moved := range s.fields {
					groupOf[moved] = into
				}
			}
			groups[into], groups[from] = append(groups[into], groups[from]...), nil
		}
	}
	return groups
}

func search(row Row, slots []slot, rules []rule, steps *int) bool {
	if len(slots) == 0 {
		return true
	}
	isOpen := func(name string) bool { _, chosen := row[name]; return !chosen }
	isBroken := func(r rule) bool {
		return overlap(r.fields, slots[0].fields) && !slices.ContainsFunc(r.fields, isOpen) && !r.holds(row)
	}
	for _, option := range slots[0].options {
		if *steps--; *steps < 0 {
			break
		}
		maps.Copy(row, option)
		if !slices.ContainsFunc(rules, isBroken) && search(row, slots[1:], rules, steps) {
			return true
		}
	}
	for _, name := range slots[0].fields {
		delete(row, name)
	}
	return false
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
