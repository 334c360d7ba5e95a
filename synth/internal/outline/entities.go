package outline

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

const accounts = "user"

// addition is a blueprint that an outline is being added to.
type addition struct {
	*blueprint.Blueprint
	base  *blueprint.Blueprint
	notes blueprint.Notes
}

// AddTo returns a copy of a blueprint with the outline's entities, fields and login, and a sentence for each thing that
// was added. What was there stays as it is, and a row that was valid stays valid.
func (o Outline) AddTo(base *blueprint.Blueprint) (_ *blueprint.Blueprint, added []string, _ error) {
	a := &addition{Blueprint: new(*base), base: base}
	a.Entities = slices.Clone(base.Entities)
	for i := range a.Entities {
		a.Entities[i].Fields = slices.Clone(a.Entities[i].Fields)
	}
	if o.Login && a.Login == nil && a.Kind != blueprint.KindCLI {
		a.AddAccounts(accounts)
		a.notes.Assume("People log in with an email and a password, and then all of them see the same records.")
	}
	for _, e := range o.Entities {
		if err := a.declare(e.Name); err != nil {
			return nil, nil, err
		}
	}
	for _, e := range o.Entities {
		if err := a.fill(a.find(e.Name), e.Fields); err != nil {
			return nil, nil, fmt.Errorf("entity %.60q: %w", e.Name, err)
		}
	}
	a.hideDependents()
	if cycle := a.RequiredCycle(); cycle != nil {
		return nil, nil, fmt.Errorf(`%s refer to each other: make one of the references "optional"`, strings.Join(cycle, " and "))
	}
	if err := a.describe(); err != nil {
		return nil, nil, err
	}
	return a.Blueprint, a.notes.Assumptions, a.Validate()
}

// find takes a name in any spelling, and in the singular or the plural.
func (a *addition) find(name string) *blueprint.Entity {
	name = blueprint.Singular(blueprint.Snake(name))
	for i, e := range a.Entities {
		if e.Name == name || e.Plural == blueprint.Plural(name) {
			return &a.Entities[i]
		}
	}
	return nil
}

func (a *addition) declare(written string) error {
	name := blueprint.Singular(blueprint.Snake(written))
	switch plural := blueprint.Plural(name); {
	case name == "":
		return fmt.Errorf("the entity name %.60q has no letters", written)
	case a.find(written) != nil:
	case blueprint.ReservedPath(plural) || strings.HasPrefix(plural, "sqlite_") || strings.HasPrefix(plural, "auth_"):
		return fmt.Errorf("the entity name %q is reserved: choose another", name)
	default:
		a.Entities = append(a.Entities, blueprint.Entity{
			Name: name, Plural: plural, Table: plural, Key: []string{"id"}, Fields: []blueprint.Field{blueprint.ID()},
		})
	}
	return nil
}

func (a *addition) fill(e *blueprint.Entity, fields []Field) error {
	if a.IsAccount(e) {
		return nil // registering takes only a handle and a password
	}
	isOld := a.base.Entity(e.Name) != nil
	for _, written := range fields {
		f, err := a.field(written)
		if err != nil {
			return fmt.Errorf("field %.60q: %w", written.Name, err)
		}
		// A secret would be stored and shown as it is.
		if e.Field(f.Name) != nil || e.Field(strings.TrimSuffix(f.Name, "_id")) != nil || e.Field(f.Name+"_id") != nil || strings.Contains(f.Name, "password") {
			continue
		}
		if isOld && f.Required() || f.Reference != nil && f.Reference.Entity == e.Name {
			f.Optional = true
		}
		if f.Type == blueprint.String && f.Required() {
			f.MinLength = max(f.MinLength, 1)
		}
		e.Fields = append(e.Fields, f)
		if !isOld && f.Reference != nil && a.IsAccount(a.Entity(f.Reference.Entity)) {
			e.Own(a.Login.Entity, f.Name)
		}
	}
	return nil
}

// hideDependents makes each new entity private that refers to a private one.
func (a *addition) hideDependents() {
	for range a.Entities {
		for i := len(a.base.Entities); i < len(a.Entities); i++ {
			if e := &a.Entities[i]; !e.Private && slices.ContainsFunc(e.Links(), func(l blueprint.Link) bool { return a.Entity(l.To().Entity).Private }) {
				e.Own(a.Login.Entity, "owner_id")
				e.Hide()
			}
		}
	}
}

func (a *addition) describe() error {
	for _, e := range a.Entities {
		old := a.base.Entity(e.Name)
		var names []string
		for _, f := range e.Fields {
			if old == nil && f.Auto != blueprint.AutoID || old != nil && old.Field(f.Name) == nil {
				names = append(names, f.Name)
			}
		}
		switch {
		case a.IsAccount(&e):
		case old == nil && len(names) == 0:
			return fmt.Errorf("entity %q needs a field besides its id", e.Name)
		case old == nil:
			a.notes.Assume("The model outlined %s, with: %s.", e.Plural, strings.Join(names, ", "))
		case len(names) > 0:
			a.notes.Assume("The model gave %s further fields, which may be left out: %s.", e.Plural, strings.Join(names, ", "))
		}
	}
	return nil
}
