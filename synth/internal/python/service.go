package python

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/suite"
)

// service is the blueprint as the templates of the whole project see it.
type service struct {
	*rest.Service
	Entities   []*entity
	Suite      *suite.Suite
	indexNames render.Scope
}

func newService(bp *blueprint.Blueprint) *service {
	s := &service{Service: rest.New(bp)}
	s.Suite, s.indexNames = suite.New(s.Service), s.IndexNames()
	classes, modules := render.Scope{}, render.Scope{}
	for _, table := range s.Tables {
		e := newEntity(s, table)
		e.Class = classes.Take(render.Pascal(e.Name), reservedClasses, "Row")
		e.Module = modules.Take(e.Plural, reservedModules, "_rows")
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
	return filter(s.Entities, func(e *entity) bool { return len(e.Routes()) > 0 })
}

// Account returns the entity of those who log in, or nil.
func (s *service) Account() *entity {
	return first(s.Entities, func(e *entity) bool { return s.IsAccount(e.Entity) })
}

func (s *service) Writes() bool {
	return s.Login != nil || s.Serves(blueprint.Create, blueprint.Update, blueprint.Delete)
}

func (s *service) HasSchema() bool { return len(s.Entities)+len(s.Objects) > 0 }

func (s *service) HasReferences() bool {
	return s.hasField(func(f *field) bool { return f.Reference != nil && f.Auto == "" })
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
	return s.hasField(func(f *field) bool {
		return f.isFreeKey() && slices.ContainsFunc([]blueprint.Operation{blueprint.Read, blueprint.Update, blueprint.Delete}, f.Owner.Serves)
	})
}

// Renames reports whether some field's attribute differs from its name in the API.
func (s *service) Renames() bool { return s.hasField(func(f *field) bool { return f.Attr != f.Name }) }

// ModelPrefix reports whether some field's name is one that Pydantic warns of.
func (s *service) ModelPrefix() bool {
	return s.hasField(func(f *field) bool {
		return strings.HasPrefix(f.Name, "model_dump") || strings.HasPrefix(f.Name, "model_validate")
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
