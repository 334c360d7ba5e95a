// Package blueprint is the typed description of a project: every reader produces it and every stack consumes it.
//
// Names (Entity.Name, Entity.Plural, Field.Name) are ASCII snake_case and start with a letter, but may be keywords or
// clash with a stack's own identifiers: the stack deals with that. A service's fields may also have capitals. Every
// other string is the caller's text, which a stack escapes wherever it lands.
package blueprint

import "slices"

// The kinds of project.
const (
	KindService = "service" // HTTP over a database
	KindWebApp  = "webapp"  // a service, and pages over it
	KindCLI     = "cli"     // commands over records
	KindScript  = "script"  // a source, steps and a sink
	KindSite    = "site"    // static pages
)

// The stacks. A site has none.
const (
	Python = "python"
	Node   = "node"
	Go     = "go"
)

// Blueprint describes one project.
type Blueprint struct {
	Title string `json:"title"`
	Kind  string `json:"kind"`
	Stack string `json:"stack"`
	// Entities may be empty: the service then has only its health route. References may form cycles, provided that
	// each cycle has an optional field.
	Entities []Entity `json:"entities"`
	// Objects are installed in the database as written, in order, after the tables.
	Objects []SchemaObject `json:"objects,omitempty"`
	Service
	// The one for the blueprint's kind is set.
	CLI    *CLI    `json:"cli,omitempty"`
	Script *Script `json:"script,omitempty"`
	Site   *Site   `json:"site,omitempty"`
	Bare   *Bare   `json:"bare,omitempty"`
}

// SchemaObject is a view, a trigger or an index from the caller's schema that the rest of the blueprint cannot express.
type SchemaObject struct {
	Kind string `json:"kind"` // "view", "trigger" or "index"
	Name string `json:"name"`
	SQL  string `json:"sql"` // one CREATE statement, as sqlite_schema holds it
}

// Entity is a table, and the resource over it.
type Entity struct {
	Name   string  `json:"name"`   // singular
	Plural string  `json:"plural"` // the path segment; it may equal Name
	Table  string  `json:"table"`
	Fields []Field `json:"fields"`
	// Key names the fields that identify a row, in path order. It is never empty.
	Key []string `json:"key"`
	// Unique lists sets of two or more fields whose values are unique together.
	Unique [][]string `json:"unique,omitempty"`
	// Indexes lists field sets to index, besides those that references and uniqueness imply.
	Indexes     [][]string   `json:"indexes,omitempty"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	// Without lists the operations that must not be served.
	Without []Operation `json:"without,omitempty"`
	// Private hides each row from all but its Owner. An entity that refers to a private one is private too.
	Private bool `json:"private,omitempty"`
	// Public lets anyone list and read the rows, with no token.
	Public bool `json:"public,omitempty"`

	// These come from an OpenAPI document. Documented routes take the place of the usual ones.
	Documented []Route  `json:"documented,omitempty"`
	Listing    *Listing `json:"listing,omitempty"`
	// RefusesUnknown makes a body bad input if it has a member that is none of the fields.
	RefusesUnknown bool `json:"refuses_unknown,omitempty"`
}

// Operation is something that a caller can do with an entity.
type Operation string

// The operations of an entity. Update covers both PATCH and PUT.
const (
	Create Operation = "create"
	List   Operation = "list"
	Read   Operation = "read"
	Update Operation = "update"
	Delete Operation = "delete"
)

// Comparison is a rule between two fields of one row, of the same ordered type. It holds if either is null.
type Comparison struct {
	Left  string `json:"left"`
	Op    string `json:"op"` // "<", "<=" or "!="
	Right string `json:"right"`
}

// Entity returns the entity with this name, or nil.
func (b *Blueprint) Entity(name string) *Entity {
	if i := slices.IndexFunc(b.Entities, func(e Entity) bool { return e.Name == name }); i >= 0 {
		return &b.Entities[i]
	}
	return nil
}

// Field returns the field with this name, or nil.
func (e *Entity) Field(name string) *Field {
	if i := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &e.Fields[i]
	}
	return nil
}

// Serves reports whether the entity offers the operation.
func (e *Entity) Serves(op Operation) bool { return !slices.Contains(e.Without, op) }

// UniqueSets returns each unique field, as a set of one, and then the sets of Unique. The key is not among them.
func (e *Entity) UniqueSets() [][]string {
	var sets [][]string
	for _, f := range e.Fields {
		if f.Unique {
			sets = append(sets, []string{f.Name})
		}
	}
	return append(sets, e.Unique...)
}

// Link is one reference, over one field or several.
type Link []*Field

// To returns the reference of the link's first field. Its entity and its OnDelete hold for them all.
func (l Link) To() *Reference { return l[0].Reference }

// Links returns the entity's references, in the order of their first fields.
func (e *Entity) Links() []Link {
	var links []Link
	for i := range e.Fields {
		f := &e.Fields[i]
		if f.Reference == nil {
			continue
		}
		if at := slices.IndexFunc(links, func(l Link) bool { return l.To().Group == f.Reference.Group }); at >= 0 && f.Reference.Group > 0 {
			links[at] = append(links[at], f)
		} else {
			links = append(links, Link{f})
		}
	}
	return links
}

// LinkOf returns the reference that one of the entity's referring fields is part of.
func (e *Entity) LinkOf(f *Field) Link {
	links := e.Links()
	return links[slices.IndexFunc(links, func(l Link) bool { return slices.Contains(l, f) })]
}

// Compares reports whether one of the entity's comparisons names the field.
func (e *Entity) Compares(name string) bool {
	return slices.ContainsFunc(e.Comparisons, func(c Comparison) bool { return c.Left == name || c.Right == name })
}

// Referrers returns the fields, of any entity, that refer to this field of this entity.
func (b *Blueprint) Referrers(e *Entity, f *Field) []*Field {
	var found []*Field
	for i := range b.Entities {
		for j := range b.Entities[i].Fields {
			if other := &b.Entities[i].Fields[j]; other.Reference != nil && other.Reference.Entity == e.Name && other.Reference.Field == f.Name {
				found = append(found, other)
			}
		}
	}
	return found
}
