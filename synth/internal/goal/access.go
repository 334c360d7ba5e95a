package goal

import (
	"errors"
	"math"
	"slices"
	"strconv"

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
