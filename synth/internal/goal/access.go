package goal

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
)

// access is what the caller said of login.
type access struct {
	// askers are the clauses that need login.
	askers []*clause
	handle string
	// minutes is the life of a token, or 0.
	minutes int
	// isCommunal is set if the goal speaks of a place where people see what others write.
	isCommunal bool
	wishes     []accessWish
	// closed holds what only those who have logged in may read.
	closed [][]noun
}

// accessWish says of some entities, or of all, that they are private, owned, open to read, or (with no kind) shared.
type accessWish struct {
	kind   blueprint.NeedKind
	nouns  []noun
	clause *clause
}

// accessRule accepts a sentence on who may do what.
func (p *parser) accessRule() bool {
	return slices.ContainsFunc([]func() bool{p.theirOwn, p.whoMay, p.privacy, p.tokenLife, p.logsIn}, p.Try)
}

func (p *parser) wish(kind blueprint.NeedKind, nouns []noun) bool {
	return p.prove(string(blueprint.NeedLogin), nil) && p.do(phaseRules, func(m *model) error {
		m.access.wishes = append(m.access.wishes, accessWish{kind, nouns, m.clause})
		return nil
	})
}

// accessObjects accepts the records that a rule is about, with their fields if those follow. None stands for all.
func (p *parser) accessObjects() (nouns []noun) {
	if p.Try(func() bool { return p.Accept("all data", "one of them") && p.atBoundary() }) {
		return nil
	}
	if !p.Try(func() bool { p.Accept("container"); return p.objects(&nouns) }) {
		return nil
	}
	p.introduce(nouns)
	p.Try(func() bool { return p.At("(", ":") && p.fieldBlock(p.Memory.focus, styleList) })
	return nouns
}

// reach accepts verbs, and reports whether any of them reads.
func (p *parser) reach() (reads, found bool) {
	found = p.List(func() bool {
		op, isOperation := p.Value("operation")
		isOwning := !isOperation && p.Accept("owning verb")
		reads = reads || isOwning || op == string(blueprint.List) || op == string(blueprint.Read)
		return isOperation || isOwning
	})
	return reads, found
}

func ownershipOf(reads bool) blueprint.NeedKind {
	if reads {
		return blueprint.NeedPrivate
	}
	return blueprint.NeedOwned
}

// theirOwn accepts "users can only see their own notes".
func (p *parser) theirOwn() bool {
	p.Accept("account holder")
	p.Skip("modal")
	p.Word("only")
	p.Try(func() bool { return p.Word("be") && p.Word("able") && p.Word("to") })
	reads, found := p.reach()
	isOnly := p.Word("only") || p.Peek(-2) == "only"
	if !found || !p.Accept("their own") && (!isOnly || !p.Word("their")) {
		return false
	}
	p.Word("private")
	nouns := p.accessObjects()
	p.Word("only")
	return p.wish(ownershipOf(reads), nouns)
}

// whoMay accepts "only the author can edit a post", "anyone can read posts" and "login is required to post".
func (p *parser) whoMay() bool {
	byOwner := p.Accept("only the owner")
	byAnyone := !byOwner && p.Accept("anyone")
	if !byOwner && !byAnyone && !p.Accept("only accounts") {
		return false
	}
	start := p.Pos
	reads, found := p.reach()
	verbs := p.Words(start, p.Pos)
	writes := slices.ContainsFunc(verbs, func(word string) bool {
		op, _ := lookup("operation", word)
		return op != "" && op != string(blueprint.List) && op != string(blueprint.Read) || is("owning verb", word)
	})
	if !found || byAnyone && writes {
		return false
	}
	p.Word("their", "its")
	nouns := p.accessObjects()
	switch {
	case byOwner:
		return p.wish(ownershipOf(reads), nouns)
	case byAnyone: // with no login it simply holds
		return p.do(phaseRules, func(m *model) error {
			m.access.wishes = append(m.access.wishes, accessWish{blueprint.NeedOpenReads, nouns, m.clause})
			return nil
		})
	}
	if !reads && writes {
		return p.wish(blueprint.NeedOwned, nouns) // others are meant to read them
	}
	if !writes || slices.ContainsFunc(verbs, func(word string) bool { op, _ := lookup("operation", word); return op == "list" || op == "read" }) {
		p.do(phaseRules, func(m *model) error { m.access.closed = append(m.access.closed, nouns); return nil })
	}
	return p.prove(string(blueprint.NeedLogin), nil)
}

// privacy accepts "notes are private to their owner", "per-user data" and "projects are shared by all users".
func (p *parser) privacy() bool {
	var nouns []noun
	if is("private", p.Peek(1)) {
		p.Word("my", "our")
	}
	if p.Span("private") > 0 && (p.Span("private") > 1 || p.Ahead(func() bool { p.Pos++; return p.Accept("all data") || p.Sees("thing") || noun{p.Peek(0)}.plural() })) {
		isBare := p.Span("private") == 1
		p.Accept("private")
		return p.wishPrivate(p.accessObjects(), isBare || p.Peek(-1) == "private")
	}
	if focus := p.Memory.focus; len(focus) == 1 && !focus[0].topic && p.Accept("shared by all") {
		return p.wish("", []noun{focus[0].noun})
	}
	if !p.Accept("all data") && !p.objects(&nouns) || !p.Accept("copula") && p.Span("private") < 2 {
		return false
	}
	if p.Accept("shared by all") {
		return p.wish("", nouns)
	}
	isBare := p.Span("private") == 1
	return p.Accept("private") && p.wishPrivate(nouns, isBare)
}

// wishPrivate takes a bare "private" to be about owners only if something else asks for login.
func (p *parser) wishPrivate(nouns []noun, isBare bool) bool {
	if !isBare {
		return p.wish(blueprint.NeedPrivate, nouns)
	}
	return p.do(phaseRules, func(m *model) error {
		if len(m.access.askers) == 0 {
			return errors.New(`it is not clear who may see them; say "with login"`)
		}
		m.access.wishes = append(m.access.wishes, accessWish{blueprint.NeedPrivate, nouns, m.clause})
		return nil
	})
}

// tokenLife accepts "tokens expire after 30 minutes".
func (p *parser) tokenLife() bool {
	if !p.Accept("token life") {
		return false
	}
	count, isCounted := p.Number()
	if !isCounted && p.Word("a", "an") {
		count = 1
	}
	unit, _ := p.Value("minutes")
	each, _ := strconv.ParseFloat(unit, 64)
	const year = 366 * 24 * 60
	minutes := count * each
	return minutes >= 1 && minutes <= year && minutes == math.Trunc(minutes) && p.prove(string(blueprint.NeedLogin), nil) &&
		p.do(phaseRules, func(m *model) error { m.access.minutes = int(minutes); return nil })
}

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
