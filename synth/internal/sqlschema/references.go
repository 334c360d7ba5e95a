package sqlschema

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

func (s *schema) addReferences(e *entity) {
	// A field has one reference. Composite keys go first, because they can imply the simple ones that they overlap.
	keys := slices.Clone(e.source.foreignKeys)
	slices.SortStableFunc(keys, func(a, b foreignKey) int { return len(b.from) - len(a.from) })
	for i, key := range keys {
		if err := s.addReference(e, key, i+1); err != nil {
			s.LeaveOut(describeKey(e.Table, key.from, key.table), "%v", err)
		}
	}
}

func describeKey(table string, columns []string, target string) string {
	return fmt.Sprintf("foreign key from %s (%s) to %s", table, strings.Join(columns, ", "), target)
}

func (s *schema) addReference(e *entity, key foreignKey, group int) error {
	target := s.entity(key.table)
	if target == nil {
		return fmt.Errorf("the schema has no table %s that can be served", key.table)
	}
	from, to := e.names(key.from), target.names(key.to)
	if key.to == nil {
		to = target.Key
	}
	if len(to) != len(from) || !target.identifies(to) {
		return fmt.Errorf("it does not point at the key of %s, or at unique columns there", target.Table)
	}
	if target == e && slices.Equal(from, to) || s.implied(e, key, target, to) {
		return nil
	}
	for i, name := range from {
		if f := e.Field(name); f.Reference != nil || f.Auto != "" || slices.Index(from, name) != i {
			return fmt.Errorf("%s is computed or is already part of a foreign key", e.label(f))
		}
	}
	if len(from) == 1 {
		group = 0
	}
	onDelete := e.onDelete(key)
	for i, name := range from {
		e.Field(name).Reference = &blueprint.Reference{Entity: target.Name, Field: to[i], OnDelete: onDelete, Group: group}
	}
	// A row's key never changes through the API, so ON UPDATE matters only for other targets.
	if key.onUpdate != "NO ACTION" && key.onUpdate != "RESTRICT" && !target.inKey(target.Field(to[0])) {
		s.LeaveOut("ON UPDATE "+key.onUpdate+" of the "+describeKey(e.Table, key.from, key.table),
			"a value that other rows refer to cannot be changed")
	}
	return nil
}

// implied reports whether the key repeats a reference that its fields have, or follows from one: the required
// (tenant, project) of a task already names a tenant if a project's own tenant does.
func (s *schema) implied(e *entity, key foreignKey, target *entity, to []string) bool {
	for i, column := range key.from {
		held := e.field(column).Reference
		if held == nil {
			return false
		}
		if held.Entity == target.Name && held.Field == to[i] {
			continue
		}
		parent := s.named(held.Entity)
		optional := slices.ContainsFunc(e.LinkOf(e.field(column)), func(f *blueprint.Field) bool { return f.Optional })
		if optional || len(key.from) > 1 || !slices.ContainsFunc(parent.source.foreignKeys, func(next foreignKey) bool {
			return sameName(next.table, key.table) && next.onDelete == key.onDelete && slices.Equal(parent.names(next.from), []string{held.Field})
		}) {
			return false
		}
	}
	return true
}

func (e *entity) onDelete(key foreignKey) blueprint.OnDelete {
	if key.onDelete == "CASCADE" {
		return blueprint.Cascade
	}
	if !strings.HasPrefix(key.onDelete, "SET") {
		return blueprint.Restrict
	}
	for _, c := range e.source.columns {
		switch {
		case !slices.Contains(key.from, c.name):
		case key.onDelete == "SET DEFAULT" && c.defaultSQL != "" && !sameName(c.defaultSQL, "NULL"):
			e.LeaveOut("ON DELETE SET DEFAULT of the "+describeKey(e.Table, key.from, key.table),
				"a row that is referred to cannot be deleted instead")
			return blueprint.Restrict
		case !e.field(c.name).Optional:
			e.Assume("%s cannot be null, so the row that it refers to cannot be deleted.", e.label(e.field(c.name)))
			return blueprint.Restrict
		}
	}
	return blueprint.SetNull
}

// alignReferences gives each referring field the type of the field at the end of its chain of references.
func (s *schema) alignReferences() {
	for _, e := range s.entities {
		for i := range e.Fields {
			f := &e.Fields[i]
			root, seen := f, map[*blueprint.Field]bool{}
			for root.Reference != nil && !seen[root] {
				seen[root] = true
				root = s.named(root.Reference.Entity).Field(root.Reference.Field)
			}
			for link := range seen { // all at once, so that a ring of references agrees on one type
				values := root.Values
				retype(link, root.Type)
				link.Scale, link.Values = root.Scale, values
			}
		}
	}
}

// noteRetyped says which references lost the type that they declare.
func (e *entity) noteRetyped() {
	for _, c := range e.source.columns {
		f, declared := e.field(c.name), readType(c)
		if f.Reference != nil && f.Type != declared.Type && f.Type != blueprint.Enum {
			e.Assume("%s is served as %s, like the column that it refers to.", e.label(f), f.Type)
		}
	}
}

// breakCycles loosens one reference in each cycle of required ones, since no first row could be made otherwise.
func (s *schema) breakCycles() {
	for cycle := s.blueprint().RequiredCycle(); cycle != nil; cycle = s.blueprint().RequiredCycle() {
		e, fields := s.weakestLink(cycle)
		target := s.named(fields[0].Reference.Entity).Table
		var columns []string
		for _, f := range fields {
			columns = append(columns, f.Column)
		}
		if slices.ContainsFunc(fields, e.inKey) {
			for _, f := range fields {
				f.Reference = nil
			}
			s.LeaveOut(describeKey(e.Table, columns, target), "it closes a cycle of references that are all part of a key")
			continue
		}
		for _, f := range fields {
			f.Optional = true
		}
		s.Assume("%s.%s is optional: it closes a cycle of required references, so no first row could be made otherwise.",
			e.Table, strings.Join(columns, ", "))
	}
}

// weakestLink picks the reference of a cycle that says least about who owns whom: one outside the key, and named for a
// role (a store's manager_staff_id) rather than for its target (a staff member's store_id).
func (s *schema) weakestLink(cycle []string) (owner *entity, fields []*blueprint.Field) {
	best := -1
	for i, name := range cycle {
		e, next := s.named(name), cycle[(i+1)%len(cycle)]
		for j := range e.Fields {
			f := &e.Fields[j]
			if f.Optional || f.Reference == nil || f.Reference.Entity != next {
				continue
			}
			weakness, link := 0, e.LinkOf(f)
			if !slices.ContainsFunc(link, e.inKey) {
				weakness += 2
			}
			if f.Name != next+"_id" {
				weakness++
			}
			if weakness > best {
				best, owner, fields = weakness, e, link
			}
		}
	}
	return owner, fields
}
