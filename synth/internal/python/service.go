package python

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// service is the blueprint as the templates of the whole project see it.
type service struct {
	Title, Slug string
	Entities    []*entity
	Objects     []blueprint.SchemaObject
	// indexNames holds the names in the database's one namespace for tables, views and indexes, in lower case.
	indexNames render.Scope
}

func newService(original *blueprint.Blueprint) *service {
	bp := storable(original)
	s := &service{Objects: bp.Objects, indexNames: render.Scope{}}
	s.Title, s.Slug = render.Title(bp, "Service")
	for _, object := range bp.Objects {
		s.indexNames[strings.ToLower(object.Name)] = true
	}
	tables := sample.Tables(bp)
	classes, modules, constants := render.Scope{}, render.Scope{}, render.Scope{}
	for _, source := range bp.Entities {
		e := newEntity(s, tables[source.Name])
		e.Class = classes.Take(render.Pascal(e.Name), reservedClasses, "Row")
		e.Module = modules.Take(e.Plural, reservedModules, "_rows")
		e.Constant = constants.Take(strings.ToUpper(e.Plural), reservedConstants, "_ROWS")
		s.indexNames[strings.ToLower(e.Table)] = true
		s.Entities = append(s.Entities, e)
	}
	for _, e := range s.Entities {
		e.connect()
	}
	return s
}

func (s *service) entity(name string) *entity {
	return first(s.Entities, func(e *entity) bool { return e.Name == name })
}

func (s *service) hasField(wanted func(*field) bool) bool {
	return slices.ContainsFunc(s.Entities, func(e *entity) bool { return slices.ContainsFunc(e.Fields, wanted) })
}

// Served returns the entities that have a route.
func (s *service) Served() []*entity {
	return filter(s.Entities, func(e *entity) bool { return len(e.PathItems()) > 0 })
}

// Serves reports whether some entity serves one of the operations.
func (s *service) Serves(operations ...blueprint.Operation) bool {
	return slices.ContainsFunc(s.Entities, func(e *entity) bool { return slices.ContainsFunc(operations, e.Serves) })
}

func (s *service) Writes() bool {
	return s.Serves(blueprint.Create, blueprint.Update, blueprint.Delete)
}

func (s *service) HasSchema() bool { return len(s.Entities)+len(s.Objects) > 0 }

func (s *service) HasType(t blueprint.Type) bool {
	return s.hasField(func(f *field) bool { return f.Type == t })
}

func (s *service) HasReferences() bool {
	return s.hasField(func(f *field) bool { return f.Reference != nil })
}

func (s *service) HasTriggers() bool {
	return slices.ContainsFunc(s.Objects, func(object blueprint.SchemaObject) bool { return object.Kind == "trigger" })
}

// HasDataErrors reports whether a write runs the caller's SQL, which may fail on some values.
func (s *service) HasDataErrors() bool {
	return len(s.Objects) > 0 || s.hasField(func(f *field) bool { return f.Auto == blueprint.AutoComputed })
}

// TextKeys reports whether some path takes a key that may hold a slash.
func (s *service) TextKeys() bool {
	return s.hasField(func(f *field) bool { return f.isFreeKey() && len(f.Owner.ItemMethods()) > 0 })
}

// Renames reports whether some field's attribute differs from its name in the API.
func (s *service) Renames() bool { return s.hasField(func(f *field) bool { return f.Attr != f.Name }) }

// ModelPrefix reports whether some field's name is one that Pydantic warns of.
func (s *service) ModelPrefix() bool {
	return s.hasField(func(f *field) bool {
		return strings.HasPrefix(f.Name, "model_dump") || strings.HasPrefix(f.Name, "model_validate")
	})
}

// Showcase returns an entity whose row can be made in an empty database, or nil.
func (s *service) Showcase() *entity {
	return first(s.Entities, func(e *entity) bool {
		return e.Serves(blueprint.Create) && len(e.Samples) > 0 &&
			!slices.ContainsFunc(e.Fields, func(f *field) bool { return f.Reference != nil && !f.Optional })
	})
}

func filter[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}

func first[T any](all []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return all[i]
	}
	return nil
}
