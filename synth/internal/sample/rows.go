// Package sample finds, for a blueprint, the rows and the cases that a stack's generated tests use: valid rows whose
// references point at each other, and the changes to them that a service must accept or refuse.
package sample

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// rowCount is the fewest rows that tell an order by a field from the order by key and from its reverse.
const rowCount = 3

// storedAccounts is how many sample accounts every test starts with. The first owns all other samples.
const storedAccounts = 2

// Row maps field names to values. A sample has every field but the computed ones.
type Row map[string]any

// Table is an entity with its sample rows. It has fewer than three if its rules admit no more, and none if no valid
// row was found.
type Table struct {
	*blueprint.Entity
	Rows []Row

	project *blueprint.Blueprint
	tables  map[string]*Table
	// choices holds the values that suit each field, the most natural first.
	choices map[string][]any
}

// Tables returns the samples of a valid blueprint, by entity name.
func Tables(bp *blueprint.Blueprint) map[string]*Table {
	tables := map[string]*Table{}
	for i := range bp.Entities {
		t := &Table{Entity: &bp.Entities[i], project: bp, tables: tables, choices: map[string][]any{}}
		for _, f := range t.stored() {
			t.choices[f.Name] = t.choicesFor(f)
		}
		tables[t.Name] = t
	}
	// Rows are made after those that they must refer to. A second pass fills the optional references that point ahead.
	done := map[*Table]bool{}
	var fill func(*Table)
	fill = func(t *Table) {
		if done[t] {
			return
		}
		done[t] = true
		for _, link := range t.Links() {
			if slices.ContainsFunc(link, func(f *blueprint.Field) bool { return !f.Optional }) {
				fill(tables[link.To().Entity])
			}
		}
		t.makeRows()
	}
	for _, e := range bp.Entities {
		fill(tables[e.Name])
	}
	for _, e := range bp.Entities {
		tables[e.Name].fillReferences()
	}
	return tables
}

// stored returns the fields that a sample has.
func (t *Table) stored() []*blueprint.Field {
	var fields []*blueprint.Field
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Auto != blueprint.AutoComputed {
			fields = append(fields, f)
		}
	}
	return fields
}

// choicesFor returns values that the field admits: its own and those of the fields that it is compared with. Where it
// can, it keeps to those that the fields referring to it admit too.
func (t *Table) choicesFor(f *blueprint.Field) []any {
	referrers := t.project.Referrers(t.Entity, f)
	lenders := slices.Clone(referrers)
	for _, c := range t.Comparisons {
		if (c.Left == f.Name || c.Right == f.Name) && f.Auto == "" {
			lenders = append(lenders, t.Field(c.Left), t.Field(c.Right))
		}
	}
	offered := offers(f)
	for _, lender := range lenders {
		if lender.Auto != "" && !lender.IsNumeric() {
			continue // a timestamp's sample stands for the clock, which no other field can equal
		}
		for _, value := range offers(lender) {
			if v, isNumber := asFloat(value); isNumber && f.IsNumeric() {
				offered = append(offered, number(f, v))
			} else if lender.Type == f.Type {
				offered = append(offered, value)
			}
		}
	}
	var own, shared []any
	for _, value := range offered {
		if Admits(f, value) && !slices.Contains(own, value) {
			own = append(own, value)
			if !slices.ContainsFunc(referrers, func(r *blueprint.Field) bool { return !Admits(r, value) }) {
				shared = append(shared, value)
			}
		}
	}
	if len(shared) > 0 {
		return shared
	}
	return own
}

func (t *Table) makeRows() {
	for n := range rowCount {
		slots := t.slots(t.Rows)
		for i := range slots {
			switch s, f := &slots[i], t.Field(slots[i].fields[0]); {
			case f.Auto == blueprint.AutoID:
				s.options = []Row{{f.Name: int64(n + 1)}}
			case f.Auto != "" || slices.Equal(s.fields, t.Key):
				s.turn(n)
			case f.Reference == nil || f.Reference.Entity != t.Name:
				s.turn(n + i) // each field has an order of its own
			}
		}
		row := solve(slots, t.rules(t.Rows))
		if row == nil {
			return
		}
		t.Rows = append(t.Rows, row)
	}
}

// turn rotates the first few options that have no null.
func (s *slot) turn(by int) {
	count := min(rowCount, len(s.options))
	if at := slices.IndexFunc(s.options[:count], Row.hasNull); at >= 0 {
		count = at
	}
	if count > 0 {
		s.options = slices.Concat(s.options[by%count:count], s.options[:by%count], s.options[count:])
	}
}

func (r Row) hasNull() bool { return slices.Contains(slices.Collect(maps.Values(r)), nil) }

// fillReferences points null references at rows that have been made since.
func (t *Table) fillReferences() {
	for n, row := range t.Rows {
		slots := t.slots(t.Rows[:n])
		for i := range slots {
			s := &slots[i]
			held := row.only(s.fields)
			if to := t.Field(s.fields[0]).Reference; to != nil && to.Entity != t.Name && held.hasNull() {
				s.turn(n + i)
				s.options = slices.DeleteFunc(s.options, func(option Row) bool { return !option.agrees(held.withoutNulls()) })
			} else {
				s.options = []Row{held}
			}
		}
		if filled := solve(slots, t.rules(slices.Concat(t.Rows[:n], t.Rows[n+1:]))); filled != nil {
			t.Rows[n] = filled
		}
	}
}

// slots returns every choice for a row that may refer to the earlier rows of its own table. Null comes last.
func (t *Table) slots(earlier []Row) []slot {
	var slots []slot
	links := t.Links()
	for _, f := range t.stored() {
		if f.Reference == nil {
			s := slot{fields: []string{f.Name}}
			for _, value := range t.choices[f.Name] {
				s.options = append(s.options, Row{f.Name: value})
			}
			if t.admitsNull(f) && !f.RefusesNull {
				s.options = append(s.options, Row{f.Name: nil})
			}
			slots = append(slots, s)
		} else if at := slices.IndexFunc(links, func(l blueprint.Link) bool { return l[0] == f }); at >= 0 {
			slots = append(slots, t.linkSlot(links[at], earlier))
		}
	}
	return slots
}

func (t *Table) linkSlot(link blueprint.Link, earlier []Row) slot {
	parents := t.tables[link.To().Entity].Rows
	if link.To().Entity == t.Name {
		parents = slices.Clone(earlier)
		slices.Reverse(parents)
	}
	switch {
	case link[0].Auto == blueprint.AutoOwner:
		parents = parents[:min(1, len(parents))]
	case t.project.IsAccount(t.tables[link.To().Entity].Entity):
		parents = parents[:min(storedAccounts, len(parents))]
	}
	s := slot{fields: Names(link)}
	for _, parent := range parents {
		option := Row{}
		for _, f := range link {
			if value := parent[f.Reference.Field]; value != nil && Admits(f, value) {
				option[f.Name] = value
			}
		}
		if len(option) == len(link) {
			s.options = append(s.options, option)
		}
	}
	// One null lifts a whole reference, so the fields that others need keep a value.
	unset := Row{}
	for _, f := range link {
		unset[f.Name] = nil
		if needed := !f.Optional || len(link) > 1 && t.isReferredTo(f); needed && len(t.choices[f.Name]) > 0 {
			unset[f.Name] = t.choices[f.Name][0]
		}
	}
	if slices.ContainsFunc(link, func(f *blueprint.Field) bool { return f.Optional && unset[f.Name] == nil }) {
		s.options = append(s.options, unset)
	}
	return s
}

func (t *Table) isReferredTo(f *blueprint.Field) bool {
	return len(t.project.Referrers(t.Entity, f)) > 0
}

// admitsNull is false also for an optional field that a required computed field may be made from.
func (t *Table) admitsNull(f *blueprint.Field) bool {
	return f.Optional && f.Auto == "" && !slices.ContainsFunc(t.Fields, func(computed blueprint.Field) bool {
		return !computed.Optional && strings.Contains(strings.ToLower(computed.Expression), strings.ToLower(f.Column))
	})
}

// rules returns what a row must satisfy beside the others: the key, the unique sets, then the comparisons.
func (t *Table) rules(others []Row) []rule {
	var rules []rule
	for _, set := range append([][]string{t.Key}, t.UniqueSets()...) {
		rules = append(rules, uniqueRule(t.Entity, set, others))
	}
	for _, c := range t.Comparisons {
		rules = append(rules, comparisonRule(t.Entity, c))
	}
	return slices.DeleteFunc(rules, func(r rule) bool { return t.isComputed(r.fields) })
}

func (t *Table) isComputed(fields []string) bool {
	return slices.ContainsFunc(fields, func(name string) bool { return t.Field(name).Auto == blueprint.AutoComputed })
}

// Names returns those of the fields.
func Names(fields []*blueprint.Field) []string {
	found := make([]string, len(fields))
	for i, f := range fields {
		found[i] = f.Name
	}
	return found
}

func (r Row) only(fields []string) Row {
	part := Row{}
	for _, name := range fields {
		part[name] = r[name]
	}
	return part
}

func (r Row) withoutNulls() Row {
	part := maps.Clone(r)
	maps.DeleteFunc(part, func(_ string, value any) bool { return value == nil })
	return part
}

// agrees reports whether the rows have the same value in each field that both have.
func (r Row) agrees(other Row) bool {
	for name, value := range r {
		if wanted, shared := other[name]; shared && wanted != value {
			return false
		}
	}
	return true
}

// Sorted returns rows as SQLite orders them by a field, which a leading "-" reverses, and then by the key.
func (t *Table) Sorted(rows []Row, order string) []Row {
	name, descends := strings.CutPrefix(order, "-")
	by := func(name string, a, b Row) int {
		switch {
		case a[name] == b[name]:
			return 0
		case a[name] == nil:
			return -1
		case b[name] == nil:
			return 1
		}
		return compare(a[name], b[name], t.Field(name).IgnoreCase)
	}
	return slices.SortedFunc(slices.Values(rows), func(a, b Row) int {
		difference := by(name, a, b)
		if descends {
			difference = -difference
		}
		for _, key := range t.Key {
			difference = cmp.Or(difference, by(key, a, b))
		}
		return difference
	})
}
