package blueprint

import "slices"

// AddAccounts gives a blueprint login, by email, with an entity of this name for the accounts.
func (b *Blueprint) AddAccounts(name string) {
	b.Login = &Login{Entity: name, Handle: "email", TokenMinutes: 60}
	b.Entities = append(b.Entities, Entity{
		Name: name, Plural: Plural(name), Table: Plural(name), Key: []string{"id"}, Without: slices.Clone(Operations),
		Fields: []Field{ID(), {Name: "email", Column: "email", Type: Email, Unique: true, IgnoreCase: true, MaxLength: 254}},
	})
}

// Own makes each of the entity's rows belong to the account that made it. It takes over the field of this name if that
// refers to the accounts, and else adds one.
func (e *Entity) Own(accounts, name string) {
	if e.Owner() != nil {
		return
	}
	if f := e.Field(name); f == nil || f.Reference == nil || f.Reference.Entity != accounts {
		name = Distinct(name, func(taken string) bool { return e.Field(taken) != nil })
		e.Fields = append(e.Fields, Field{Name: name, Column: name, Type: Integer})
	}
	f := e.Field(name)
	f.Auto, f.Optional, f.Reference = AutoOwner, false, &Reference{Entity: accounts, Field: "id", OnDelete: Cascade}
}

// Hide makes an owned entity private. What was unique becomes so for each owner, or a refusal would tell of others' rows.
func (e *Entity) Hide() {
	owner := e.Owner().Name
	sets := e.UniqueSets()
	e.Private, e.Unique = true, nil
	for _, set := range sets {
		if !slices.Equal(set, []string{owner}) {
			e.Field(set[0]).Unique = e.Field(set[0]).Unique && len(set) > 1
			e.Unique = append(e.Unique, append(slices.DeleteFunc(slices.Clone(set), func(name string) bool { return name == owner }), owner))
		}
	}
}
