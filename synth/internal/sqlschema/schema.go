package sqlschema

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// schema is a blueprint in the making.
type schema struct {
	*notes
	entities []*entity
	objects  []blueprint.SchemaObject
}

// newSchema maps tables to entities. The order of the steps matters: defaults and checks can narrow a field's type,
// references then follow their targets, and a default is judged against the finished field.
func newSchema(tables []table, objects []blueprint.SchemaObject, notes *notes) *schema {
	s := &schema{notes: notes, objects: objects}
	for _, t := range tables {
		s.entities = append(s.entities, s.newEntity(t))
	}
	for _, e := range s.entities {
		s.addReferences(e)
	}
	for _, e := range s.entities {
		s.addClocks(e)
	}
	s.adoptTriggers()
	s.alignReferences()
	for _, e := range s.entities {
		e.addChecks()
	}
	s.alignReferences()
	s.breakCycles()
	for _, e := range s.entities {
		e.noteRetyped()
		e.automateKey()
		e.addDefaults()
		e.addIndexes()
	}
	return s
}

func (s *schema) newEntity(t table) *entity {
	e := &entity{notes: s.notes, source: t}
	e.Table = t.name
	name := blueprint.Singular(cmp.Or(blueprint.Snake(t.name), "table"))
	plural := blueprint.Plural(name)
	e.Name = blueprint.Distinct(name, func(name string) bool { return s.named(name) != nil })
	e.Plural = blueprint.Distinct(plural, func(path string) bool {
		return blueprint.ReservedPath(path) || slices.ContainsFunc(s.entities, func(e *entity) bool { return e.Plural == path })
	})
	if e.Plural != plural {
		s.Assume("Table %s is served at /%s, because /%s is taken.", t.name, e.Plural, plural)
	}
	for _, c := range t.columns {
		e.addField(c)
	}
	e.addUniqueness()
	e.chooseKey()
	if t.resolvesConflicts {
		s.LeaveOut("ON CONFLICT in table "+t.name, "a row that breaks a constraint is refused, never ignored or replaced")
	}
	return e
}

// entity returns the entity over a table, or nil.
func (s *schema) entity(table string) *entity {
	return first(s.entities, func(e *entity) bool { return sameName(e.Table, table) })
}

// named returns the entity with this name, or nil.
func (s *schema) named(name string) *entity {
	return first(s.entities, func(e *entity) bool { return e.Name == name })
}

func first(entities []*entity, wanted func(*entity) bool) *entity {
	if i := slices.IndexFunc(entities, wanted); i >= 0 {
		return entities[i]
	}
	return nil
}

func (s *schema) blueprint() *blueprint.Blueprint {
	b := &blueprint.Blueprint{Kind: blueprint.KindService, Objects: s.objects}
	for _, e := range s.entities {
		b.Entities = append(b.Entities, e.Entity)
	}
	return b
}

func (s *schema) reading() blueprint.Reading {
	var claims []blueprint.Claim
	for _, e := range s.entities {
		claims = append(claims, e.claim())
	}
	var names []string
	for _, object := range s.objects {
		needs := []blueprint.Need{{Kind: blueprint.NeedObject, Name: object.Name}}
		claims = append(claims, blueprint.Claim{Text: object.Kind + " " + object.Name, Needs: needs})
		names = append(names, object.Name)
	}
	if len(names) > 0 {
		s.Assume("Views, triggers and partial or expression indexes are installed in the database, and have no routes: %s.", some(names))
	}
	return blueprint.Reading{Blueprint: s.blueprint(), Claims: append(claims, s.Unmet...), Assumptions: s.Assumptions}
}

// some lists the first few names.
func some(names []string) string {
	const shown = 6
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
