package python

import (
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// entity is a blueprint entity as the templates of its modules see it.
type entity struct {
	*blueprint.Entity
	// Class and Module name its model and its modules.
	Class, Module string
	Fields, Keys  []*field
	Samples       []sample.Row
	TableArgs     []string
	// Shapes define its fields' objects, and Envelopes the one that holds a list, which is called Envelope.
	Shapes, Envelopes definitions
	Envelope          string

	service *service
}

func newEntity(s *service, table *sample.Table) *entity {
	e := &entity{Entity: table.Entity, Samples: table.Rows, service: s}
	for i := range table.Fields {
		f := &field{Field: &table.Fields[i], Owner: e}
		f.Attr, f.Filter, f.IsKey = escaped(f.Name, reservedAttributes+" None True False "+reservedClasses), e.Filter(f.Field), slices.Contains(e.Key, f.Name)
		e.Fields = append(e.Fields, f)
	}
	e.Keys = e.fields(e.Key)
	return e
}

// connect does the work that needs every entity's names.
func (e *entity) connect() {
	aliases := render.Scope{}
	for _, suffix := range []string{"Create", "Query", "Read", "Replace", "Update"} {
		aliases[e.Class+suffix] = true
	}
	for _, f := range e.Fields {
		if f.Reference != nil {
			f.Target = e.service.entity(f.Reference.Entity).field(f.Reference.Field)
		}
	}
	e.Shapes.names, e.Envelopes.names = aliases, aliases
	if parts := e.Lists().Envelope; parts != nil && e.Serves(blueprint.List) {
		e.Envelope = e.Envelopes.parts(e.Class+"Page", parts, "list["+e.Class+"Read]")
	}
	for _, f := range e.Fields {
		if f.HasShape() {
			f.shape = e.Shapes.shape(e.Class+render.Pascal(f.Name), f.Field)
		} else if f.Auto == "" && (f.Type == blueprint.Enum || len(f.limits()) > 0) {
			f.Alias = aliases.Take(e.Class+render.Pascal(f.Name), reservedClasses, "Value")
		}
	}
	e.TableArgs = e.tableArgs()
}

func (e *entity) field(name string) *field {
	return first(e.Fields, func(f *field) bool { return f.Name == name })
}

func (e *entity) fields(names []string) []*field {
	fields := make([]*field, len(names))
	for i, name := range names {
		fields[i] = e.field(name)
	}
	return fields
}

func namesOf(fields []*field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// Writable returns the fields of a create.
func (e *entity) Writable() []*field {
	return filter(e.Fields, func(f *field) bool { return f.Auto == "" })
}

// Changeable returns the fields of an update.
func (e *entity) Changeable() []*field {
	return filter(e.Writable(), func(f *field) bool { return !f.IsKey })
}

// Filters returns the fields that a list filters by.
func (e *entity) Filters() []*field {
	return filter(e.Fields, func(f *field) bool { return f.Filter != "" })
}

// sortable returns the fields that a list sorts by.
func (e *entity) sortable() []*field {
	return filter(e.Fields, func(f *field) bool { return !f.Is(blueprint.JSON, blueprint.Binary) })
}

func (e *entity) Searchable() []*field { return filter(e.Fields, (*field).IsText) }

// autoID returns the key that the database numbers, or nil.
func (e *entity) autoID() *field {
	return first(e.Keys, func(f *field) bool { return f.Auto == blueprint.AutoID })
}

func (e *entity) naturalKey() bool { return e.Keys[0].Auto == "" }

// OwnerField returns the one that names a row's account, or nil.
func (e *entity) OwnerField() *field {
	return first(e.Fields, func(f *field) bool { return f.Auto == blueprint.AutoOwner })
}

// IsMade reports whether some route makes the entity's rows.
func (e *entity) IsMade() bool { return e.Serves(blueprint.Create) || e.service.IsAccount(e.Entity) }

// HasReplace reports whether PUT needs a schema of its own.
func (e *entity) HasReplace() bool {
	return e.Serves(blueprint.Update) && (e.naturalKey() || !e.Serves(blueprint.Create))
}

func (e *entity) refersTo(other *entity) bool {
	return slices.ContainsFunc(e.Fields, func(f *field) bool { return f.Target != nil && f.Target.Owner == other })
}

// canConflict reports whether a write can be answered with 409.
func (e *entity) canConflict() bool {
	return e.naturalKey() || len(e.UniqueSets()) > 0 || len(e.service.Objects) > 0
}

// canBeInUse reports whether a delete can be answered with 409.
func (e *entity) canBeInUse() bool {
	return e.service.HasTriggers() || slices.ContainsFunc(e.service.Entities, func(other *entity) bool { return other.refersTo(e) })
}
