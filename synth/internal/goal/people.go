package goal

import (
	"fmt"
	"slices"

	"forge/synth/internal/blueprint"
)

// This file reads what a goal says of people: who asks, and who will use the project.

// background accepts what the caller says of themselves before they ask for anything: "I teach piano".
func (p *parser) background() bool {
	anywhere := p.Sees("chat")
	isOurs := p.At("my", "our") && !p.Sees("narrator") // it is background only if a request follows
	if !anywhere && (!p.Sees("narrator") && !isOurs || p.Sees("filler") || p.Sees("keep") && !p.At("i") || p.lead != leadNone || p.projectNamed()) {
		return false
	}
	return p.Try(func() bool {
		start := p.Pos
		_ = p.Accept("chat", "narrator") || p.Word("my", "our")
		if p.Sees("command") && !p.Sees("relating verb", "record") {
			return false // "we bill our clients"
		}
		last, found := p.story(anywhere)
		if !found || isOurs && !p.requestAhead() {
			return false
		}
		if last != nil {
			p.antecedent = last
		}
		p.assume("%q is taken as background, and asks for nothing.", p.Source(start, p.Pos))
		return true
	})
}

// story accepts words up to a request or the end of the sentence, unless they could state a rule or list fields. It
// returns the things that they speak of.
func (p *parser) story(isLate bool) (things noun, found bool) {
	start, fields := p.Pos, 0
	for ; !p.At(stop) && !p.requestAhead(); p.Pos++ {
		if p.Accept("old way") {
			p.Pos--
			continue
		}
		word := noun{p.Peek(0)}
		if p.Pos-start > lookahead || p.Sees("demand", "service word", "cli", "feature") || p.At("(", ":") || word.behaviour() || isLate && p.atRiskyWord() {
			return nil, false
		}
		if p.atOpenWord() && word.plural() && (things == nil || word.endsIn("thing")) && !is("unit", word...) {
			things = p.Token(0).Parts
		}
		if is("field", word...) && !word.endsIn("thing", "domain") {
			fields++
		}
	}
	return things, fields < 2 || !slices.Contains(p.Words(start, p.Pos), ",")
}

// recall puts the records that the background spoke of in the place of a "them" that has no other meaning.
func (p *parser) recall() {
	if p.antecedent == nil || len(p.Memory.focus) > 0 && !p.Memory.focus[0].topic {
		return
	}
	p.Ahead(func() bool {
		if p.Word("to"); p.Accept("record", "operation", "for") && p.Sees("them") {
			p.Tokens[p.Pos].Word, p.Tokens[p.Pos].Parts, p.antecedent = p.antecedent.head(), p.antecedent, nil
		}
		return true
	})
}

func (p *parser) requestAhead() bool {
	return p.Ahead(func() bool {
		joined := p.Word(",", "-")
		joined = p.Word("and", "so", "but") || joined
		p.Word("now")
		return p.Sees("request") && (joined || !is("before verb", p.Peek(-1)) && !p.At("make", "build", "create", "write", "give") || p.Peek(1) == "me" || p.Peek(1) == "us")
	})
}

func (p *parser) projectNamed() bool {
	for ; p.unnamed < len(p.clauses); p.unnamed++ {
		if words := noun(p.clauses[p.unnamed].words); words.holds("service") || words.holds("app") || words.holds("cli") {
			return true
		}
	}
	return false
}

// actor accepts the people of "librarians can add books". With one kind of them, they are whoever uses the project.
func (p *parser) actor() bool {
	start := p.Pos
	var who noun
	if !p.Try(func() bool {
		p.Accept("determiner")
		var found bool
		if who, found = p.noun("able", "operation", "record", "contribute"); !found || !who.endsIn("person") && (!who.plural() || !who.endsIn("domain") || !p.At("to")) || is("account holder", who...) || who.behaviour() {
			return false
		}
		isAble := p.Accept("able") || is("letting", p.Token(start-p.Pos-1).Word) || p.Token(start-p.Pos-1).Word == "where"
		isPassing := !p.repeated(who)
		if isPassing && p.Sees("contribute") && (isAble || !who.endsIn("thing") && p.projectNamed()) && p.Ahead(func() bool { return p.Accept("contribute") && !p.Sees("many") }) {
			return true
		}
		return (isAble || (isPassing || p.fieldsAfterVerb()) && p.Sees("record") && p.projectNamed() && p.Token(start-p.Pos-1).Word == stop && !p.Sees("also noun", "verb")) && !p.Sees("joins", "belongs") && p.Sees("operation", "record", "query", "mark", "listing", "cli command") &&
			!p.Ahead(func() bool { return p.Accept("operation", "record") && p.Sees("many") && !p.Sees("container") })
	}) {
		return false
	}
	end := p.Pos
	for end-p.Pos < lookahead && p.Peek(end-p.Pos) != stop {
		end++
	}
	ownsRows := slices.Contains(p.Words(p.Pos, end), "their")
	p.clauses = append(p.clauses, &clause{text: p.Source(start, end), words: who, steps: []step{
		{phaseDescribed, func(m *model) error { m.actors = append(m.actors, who.singular().name()); return nil }},
		{phaseWishes, func(m *model) error { return m.checkActor(who, ownsRows) }},
	}})
	if p.lead = leadVerb; p.Accept("contribute") {
		p.lead = leadKeep
	}
	return true
}

func (p *parser) fieldsAfterVerb() bool {
	return len(p.Memory.focus) == 1 && p.Ahead(func() bool {
		if !p.Accept("keep") || (noun{p.Peek(-2)}).singular().head() == p.Memory.focus[0].noun.singular().head() {
			return false
		}
		fields, things, _ := p.countItems()
		return fields > things && fields > 1
	})
}

// logsIn accepts "residents should log in", of people who are not records too.
func (p *parser) logsIn() bool {
	p.Accept("determiner", "each")
	who, found := p.noun("modal")
	if !found || !who.endsIn("person") || who.endsIn("privileged") || p.repeated(who) {
		return false
	}
	p.Skip("modal")
	return p.Accept("log in") && p.prove(string(blueprint.NeedLogin), nil)
}

// checkActor refuses people who would have to be told from others.
func (m *model) checkActor(who noun, ownsRows bool) error {
	isRecord := m.find(who) != nil && !m.find(who).isAccounts
	hasLogin := m.service.Login != nil && m.kind != blueprint.KindCLI
	if slices.ContainsFunc(m.actors, func(other string) bool { return other != who.singular().name() }) ||
		isRecord && (ownsRows || hasLogin) || who.endsIn("privileged") && (hasLogin || m.speaksOfUsers()) {
		return fmt.Errorf("telling %s from other people needs roles, which cannot be built without a model", who)
	}
	m.assume("%q is taken to mean whoever uses the project; there are no roles.", who.String())
	return nil
}

func (m *model) speaksOfUsers() bool { return m.named(noun{"user"}) != nil || m.mentionsUsers }
