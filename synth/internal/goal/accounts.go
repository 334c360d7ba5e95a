package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// isAccounts reports whether an entity is the one that people log in as.
func (m *model) isAccounts(e *entity) bool {
	return len(m.access.askers) > 0 && m.kind != blueprint.KindCLI && m.spec == nil && e.Name == "user"
}

// settleLogin adds the accounts, and gives rows their owners.
func (m *model) settleLogin() {
	a := &m.access
	if len(a.askers) == 0 || m.kind == blueprint.KindCLI {
		for _, wish := range a.wishes {
			m.clause = wish.clause
			m.need(blueprint.Need{Kind: blueprint.NeedOpenAccess})
		}
		return
	}
	accounts, err := m.addAccounts()
	if err != nil {
		for _, c := range a.askers {
			c.blame(err)
		}
		return
	}
	m.assume("People register at /auth/register and log in with their %s and a password; a token lasts %d minutes.", m.service.Login.Handle, m.service.Login.TokenMinutes)
	kinds := m.ownerships()
	for _, e := range m.entities {
		if kinds[e] != "" && e != accounts {
			e.Own(accounts.Name, ownerField(e, accounts))
		}
		if kinds[e] == blueprint.NeedPrivate && e != accounts {
			e.Hide()
		}
	}
	for _, wish := range a.wishes {
		m.clause = wish.clause
		wish.clause.blame(m.each(wish.nouns, func(e *entity) error {
			switch {
			case wish.kind == "" && e.Private:
				return fmt.Errorf("%s refer to private records, so they cannot be shared", e.Plural)
			case wish.kind != "":
				m.needOf(wish.kind, e, "")
			}
			return nil
		}))
	}
}

func ownerField(e, accounts *entity) string {
	for _, f := range e.Fields {
		if f.Reference != nil && f.Reference.Entity == accounts.Name && is("owner role", strings.TrimSuffix(f.Name, "_id")) {
			return f.Name
		}
	}
	if e.Field("owner_id") != nil || e.Field("owner") != nil {
		return "user_id"
	}
	return "owner_id"
}

// addAccounts makes the goal's users the accounts, or else adds some.
func (m *model) addAccounts() (*entity, error) {
	var fresh blueprint.Blueprint
	fresh.AddAccounts(blueprint.Distinct("user", func(name string) bool {
		return m.spec != nil && m.first(func(e *entity) bool {
			return e.Name == name || e.Plural == blueprint.Plural(name) || strings.EqualFold(e.Table, blueprint.Plural(name))
		}) != nil
	}))
	accounts := m.first(m.isAccounts)
	switch {
	case accounts == nil:
		accounts = &entity{Entity: fresh.Entities[0], traits: map[string][]trait{}}
		accounts.Fields = accounts.Fields[:1]
		m.entities = append(m.entities, accounts)
	case len(accounts.Links()) > 0:
		return nil, errors.New("accounts that refer to other records cannot be built without a model")
	}
	accounts.Without = fresh.Entities[0].Without
	handle := fresh.Entities[0].Fields[1]
	if m.access.handle != "" || accounts.Field("username") != nil && accounts.Field("email") == nil {
		handle.Name, handle.Column, handle.Type, handle.MinLength = "username", "username", blueprint.String, 1
	}
	if given := accounts.Field(handle.Name); given == nil {
		accounts.Fields = slices.Insert(accounts.Fields, 1, handle)
	} else if given.Type == handle.Type && !given.Optional && given.Default == nil {
		given.Unique, given.IgnoreCase = true, true
	} else {
		return nil, fmt.Errorf("people log in with their %s, so it must be required text", handle.Name)
	}
	fresh.Login.Handle, fresh.Login.TokenMinutes = handle.Name, cmp.Or(m.access.minutes, fresh.Login.TokenMinutes)
	m.service.Login, accounts.isAccounts = fresh.Login, true
	return accounts, nil
}

// ownerships says which entities are private, and which only owned.
func (m *model) ownerships() map[*entity]blueprint.NeedKind {
	kinds := map[*entity]blueprint.NeedKind{}
	if m.spec != nil {
		m.openReads(kinds)
		m.assume("The schema says of no row whose it is, so all who log in share them.")
		return kinds
	}
	for _, wish := range m.access.wishes {
		targets, _ := m.targets(wish.nouns) // the wish is blamed later
		for _, e := range targets {
			if wish.kind != blueprint.NeedOpenReads && kinds[e] != blueprint.NeedPrivate {
				kinds[e] = wish.kind
			}
		}
	}
	isPrivate := func(e *entity) bool { return kinds[e] == blueprint.NeedPrivate }
	isPublished := m.isPublished()
	var unsaid []string
	for _, e := range m.entities {
		if _, isSaid := kinds[e]; isSaid || e.isAccounts {
			continue
		}
		kinds[e] = blueprint.NeedOwned
		if len(m.access.wishes) == 0 && !isPublished || m.first(isPrivate) != nil && (nounOf(e.Name).endsIn("shared") || e.Name == "category") {
			kinds[e], unsaid = blueprint.NeedPrivate, append(unsaid, e.Plural)
		}
	}
	m.spreadPrivacy(kinds)
	m.openReads(kinds)
	if len(unsaid) > 0 {
		m.assume("Each account sees only its own %s.", strings.Join(unsaid, ", "))
	}
	for _, e := range m.resources() {
		if kinds[e] == blueprint.NeedOwned {
			readers := map[bool]string{true: "Anyone can read", false: "All who log in see"}[e.Public]
			m.assume("%s the %s; only the account that made one can change it.", readers, e.Plural)
		}
	}
	return kinds
}

// openReads makes public what anyone is to read, unless it is private or is also said to be for accounts only.
func (m *model) openReads(kinds map[*entity]blueprint.NeedKind) {
	for _, wish := range m.access.wishes {
		targets, _ := m.targets(wish.nouns) // the wish is blamed later
		for _, e := range targets {
			e.Public = e.Public || wish.kind == blueprint.NeedOpenReads && kinds[e] != blueprint.NeedPrivate && !e.isAccounts
		}
	}
	for _, nouns := range m.access.closed {
		targets, _ := m.targets(nouns) // what is no entity is not public
		for _, e := range targets {
			e.Public = false
		}
	}
}

// isPublished reports whether the records are written for others to read.
func (m *model) isPublished() bool {
	return m.access.isCommunal || len(m.independent()) > 0 && m.first(func(e *entity) bool {
		return nounOf(e.Name).endsIn("published") && !nounOf(e.Name).endsIn("dependent") || e.Name == "review"
	}) != nil
}

// spreadPrivacy hides what refers to a private row, since it would tell of it.
func (m *model) spreadPrivacy(kinds map[*entity]blueprint.NeedKind) {
	for range m.entities {
		for _, e := range m.entities {
			if m.first(func(other *entity) bool { return kinds[other] == blueprint.NeedPrivate && e.reference(other) != nil }) != nil {
				kinds[e] = blueprint.NeedPrivate
			}
		}
	}
}
