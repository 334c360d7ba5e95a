package sqlschema

import (
	"cmp"
	"slices"

	"forge/synth/internal/blueprint"
)

// entity is a blueprint entity in the making, with the table that it comes from.
type entity struct {
	blueprint.Entity
	*notes
	source table
	// counters names the fields that the schema's dialect numbers by itself.
	counters []string
}

// field returns the field over a column, or nil.
func (e *entity) field(column string) *blueprint.Field {
	if i := slices.IndexFunc(e.Fields, func(f blueprint.Field) bool { return sameName(f.Column, column) }); i >= 0 {
		return &e.Fields[i]
	}
	return nil
}

// names returns the names of the fields over these columns, or nil if one is missing.
func (e *entity) names(columns []string) []string {
	var names []string
	for _, column := range columns {
		f := e.field(column)
		if f == nil {
			return nil
		}
		names = append(names, f.Name)
	}
	return names
}

// label names a field as the schema does.
func (e *entity) label(f *blueprint.Field) string { return e.Table + "." + f.Column }

func (e *entity) inKey(f *blueprint.Field) bool { return slices.Contains(e.Key, f.Name) }

func (e *entity) addField(c column) {
	declared := readType(c)
	f := declared.Field
	name := cmp.Or(blueprint.Snake(c.name), "field")
	f.Name = blueprint.Distinct(name, func(name string) bool { return e.Field(name) != nil })
	f.Column, f.Optional = c.name, !c.notNull && c.keyPosition == 0
	if f.Name != name {
		e.Assume("%s is called %s, because %s is taken.", e.label(&f), f.Name, name)
	}
	if declared.guessed {
		e.Assume("Columns %s are served as %s.", describeType(c.declared), f.Type)
	}
	switch fold(c.collation) {
	case "", "binary":
	case "nocase":
		f.IgnoreCase = true
	default:
		e.LeaveOut("COLLATE "+c.collation+" on "+e.label(&f), "only the BINARY and NOCASE collations are supported")
	}
	if c.generated != nil {
		f.Auto, f.Expression = blueprint.AutoComputed, c.generated.sql()
		f.Min, f.MaxLength = nil, 0 // SQLite does not keep a computed value within its declared type
	}
	if declared.counter {
		e.counters = append(e.counters, f.Name)
	}
	if declared.touched && !e.setAutoUpdated(&f) {
		e.LeaveOut("ON UPDATE of "+e.label(&f), "only a date and time can be set on every write")
	}
	e.Fields = append(e.Fields, f)
}

// setAutoUpdated reports whether the field could be made one that every write sets to the present time.
func (e *entity) setAutoUpdated(f *blueprint.Field) bool {
	if f.Type != blueprint.DateTime && f.Type != blueprint.String || f.Auto != "" || f.Unique || f.Reference != nil || e.inKey(f) {
		return false
	}
	retype(f, blueprint.DateTime)
	f.Auto, f.DefaultNow, f.Optional = blueprint.AutoUpdated, false, false
	return true
}

func (e *entity) indexed(x index) []string {
	var names []string
	for _, c := range x.columns {
		if name := e.field(c.name).Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// addUniqueness sets the primary key, and the unique fields and sets.
func (e *entity) addUniqueness() {
	e.Key = e.names(e.source.primaryKey())
	for _, x := range e.source.indexes {
		if !x.unique {
			continue
		}
		for _, c := range x.columns {
			if sameName(c.collation, "NOCASE") {
				e.field(c.name).IgnoreCase = true
			}
		}
		switch names := e.indexed(x); {
		case e.identifies(names):
		case len(names) == 1:
			e.Field(names[0]).Unique = true
		default:
			e.Unique = append(e.Unique, names)
		}
	}
}

// identifies reports whether the fields are the key, a unique field or a unique set.
func (e *entity) identifies(names []string) bool {
	same := func(set []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(set)), slices.Sorted(slices.Values(names)))
	}
	return same(e.Key) || slices.ContainsFunc(e.Unique, same) || len(names) == 1 && e.Field(names[0]).Unique
}

// chooseKey gives a key to a table that declares none: a counter, else required unique fields, else a new column.
func (e *entity) chooseKey() {
	if len(e.Key) == 0 {
		if e.Key = e.naturalKey(); e.Key != nil {
			e.Unique = slices.DeleteFunc(e.Unique, func(set []string) bool { return slices.Equal(set, e.Key) })
			e.Assume("Table %s has no primary key, so its rows are identified by %s.", e.Table, some(e.Key))
		} else {
			id := blueprint.ID()
			taken := func(name string) bool { return e.Field(name) != nil || e.field(name) != nil }
			if taken(id.Name) {
				id.Name = blueprint.Distinct("row_id", taken)
				id.Column = id.Name
			}
			e.Fields, e.Key = slices.Insert(e.Fields, 0, id), []string{id.Name}
			e.Assume("Table %s has no primary key, so it gains the automatic column %s.", e.Table, id.Name)
		}
	}
	if f := e.Field(e.Key[0]); len(e.Key) == 1 {
		f.Optional, f.Unique = false, false
	}
}

func (e *entity) naturalKey() []string {
	if len(e.counters) > 0 {
		return e.counters[:1]
	}
	for _, x := range e.source.indexes {
		names := e.indexed(x)
		if x.unique && !slices.ContainsFunc(names, func(name string) bool { return e.Field(name).Optional || e.Field(name).Auto != "" }) {
			return names
		}
	}
	return nil
}

// automateKey lets the database number a sole integer key, unless its value is another row's or is limited.
func (e *entity) automateKey() {
	f := e.Field(e.Key[0])
	if len(e.Key) == 1 && f.Type == blueprint.Integer && f.Reference == nil && f.InRange(1) && f.Max == nil {
		f.Auto, f.Min = blueprint.AutoID, nil
	}
	for _, name := range e.counters {
		if f := e.Field(name); f.Auto != blueprint.AutoID {
			e.LeaveOut("automatic numbering of "+e.label(f), "only a table's sole key is numbered automatically")
		}
	}
}

// addIndexes lists the plain indexes that no key, uniqueness or reference implies.
func (e *entity) addIndexes() {
	for _, x := range e.source.indexes {
		names := e.indexed(x)
		implied := e.identifies(names) || len(names) == 1 && e.Field(names[0]).Reference != nil
		if !implied && !slices.ContainsFunc(e.Indexes, func(set []string) bool { return slices.Equal(set, names) }) {
			e.Indexes = append(e.Indexes, names)
		}
	}
}

func (e *entity) claim() blueprint.Claim {
	needs := []blueprint.Need{{Kind: blueprint.NeedEntity, Entity: e.Name}}
	for _, f := range e.Fields {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedField, Entity: e.Name, Field: f.Name})
	}
	if len(e.Unique)+len(e.Comparisons) > 0 {
		needs = append(needs, blueprint.Need{Kind: blueprint.NeedRules, Entity: e.Name})
	}
	return blueprint.Claim{Text: "table " + e.Table, Needs: needs}
}
