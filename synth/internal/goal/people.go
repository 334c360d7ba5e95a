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
	if !anywhere && (!p.Sees("narrator") || p.Sees("filler") || p.lead != leadNone || p.projectNamed()) {
		return false
	}
	return p.Try(func() bool {
		start := p.Pos
		p.Accept("chat", "narrator")
		var last noun
		for p.Pos-start < lookahead && !p.At(stop) && !p.requestAhead() {
			if p.Accept("old way") {
				continue
			}
			word := noun{p.Peek(0)}
			if p.Sees("demand", "service word", "cli") || p.At("(", ":") || word.behaviour() || p.Sees("feature") || word.endsIn("effect", "deed") && anywhere {
				return false
			}
			if p.atOpenWord() && word.plural() && (last == nil || word.endsIn("thing")) && !is("unit", word...) {
				last = p.Token(0).Parts
			}
			p.Pos++
		}
		if !p.At(stop) && !p.requestAhead() {
			return false
		}
		if last != nil {
			p.antecedent = last
		}
		p.assume("%q is taken as background, and asks for nothing.", p.Source(start, p.Pos))
		return true
	})
}

func (p *parser) requestAhead() bool {
	return p.Ahead(func() bool {
		joined := p.Word(",", "-")
		joined = p.Word("and", "so", "but") || joined
		p.Word("now")
		return joined && p.Sees("request") || p.Span("request") > 1 && p.At("i", "we", "i'd", "we'd", "can", "could")
	})
}

func (p *parser) projectNamed() bool {
	return slices.ContainsFunc(p.clauses, func(c *clause) bool {
		return noun(c.words).holds("service") || noun(c.words).holds("app") || noun(c.words).holds("cli")
	})
}

// actor accepts the people of "librarians can add books". With one kind of them, they are whoever uses the project.
func (p *parser) actor() bool {
	start := p.Pos
	var who noun
	if !p.Try(func() bool {
		p.Accept("determiner")
		var found bool
		if who, found = p.noun("able", "operation", "record"); !found || !who.endsIn("person") || is("account holder", who...) || who.behaviour() {
			return false
		}
		isAble := p.Accept("able") || is("letting", p.Token(start-p.Pos-1).Word) || p.Token(start-p.Pos-1).Word == "where"
		return isAble && !p.Sees("joins", "belongs") && p.Sees("operation", "record", "query", "mark", "listing", "cli command") &&
			!p.Ahead(func() bool { return p.Accept("operation", "record") && p.Sees("many") && !p.Sees("container") })
	}) {
		return false
	}
	end := p.Pos
	for end-p.Pos < lookahead && p.Peek(end-p.Pos) != stop {
		end++
	}
	ownsRows := slices.Contains(p.Words(p.Pos, end), "their")
	p.clauses = append(p.clauses, &clause{text: p.Source(start, end), steps: []step{
		{phaseDescribed, func(m *model) error { m.actors = append(m.actors, who.singular().name()); return nil }},
		{phaseWishes, func(m *model) error { return m.checkActor(who, ownsRows) }},
	}})
	p.lead = leadVerb
	return true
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
