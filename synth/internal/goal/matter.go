package goal

import (
	"errors"
	"slices"

	"forge/synth/internal/prose"
)

// subjectMatter accepts a description of the records that no other rule can parse: "the matches our club plays", "who
// owes me money". It stands only after "for" or a verb of keeping, has no word that could ask for behaviour, and holds
// only if the goal lists some fields too.
func (p *parser) subjectMatter() bool {
	if p.lost || p.hasFields || p.lead != leadFor && p.lead != leadRecord && p.lead != leadKeep {
		return false
	}
	return p.Try(func() bool {
		start := p.Pos
		first, found := p.description()
		if !found || len(p.Memory.focus) > 0 && !p.Memory.focus[0].topic && p.Token(start-p.Pos-1).Word == "," {
			return false
		}
		p.do(phaseDescribed, func(m *model) error { m.keepsRecords = true; return nil })
		if p.Memory.focus = nil; first != nil && !p.entitiesAhead() {
			s := &subject{noun: first}
			p.Memory.focus = []*subject{s}
			p.do(phaseTopics, func(m *model) error { return m.adoptMatter(s) })
		} else if first == nil && p.antecedent == nil {
			p.antecedent = noun{"entries"}
		}
		return p.describes(start)
	})
}

// moreMatter accepts such a description right after the records' name: "loans to friends", "loans of art to museums".
func (p *parser) moreMatter() bool {
	focus := p.Memory.focus
	if p.lost || p.hasFields || len(focus) != 1 || len(p.Token(-1).Parts) == 0 || noun(p.Token(-1).Parts).head() != focus[0].noun.head() || !p.Sees("matter link") {
		return false
	}
	return p.Try(func() bool {
		start := p.Pos
		if _, found := p.description(); !found || p.At("and", ",", "/") {
			return false
		}
		namesEntity := slices.ContainsFunc(p.Tokens[start:p.Pos], func(t prose.Token) bool {
			return len(t.Parts) > 0 && noun(t.Parts).plural() && p.repeated(t.Parts) && !is("field", noun(t.Parts).singular()...)
		})
		isTo := p.Peek(start-p.Pos) == "to"
		return (!namesEntity && !p.At("(") || isTo && p.At("(")) && p.describes(start)
	})
}

// describes makes a clause of the words from a position up to the cursor, which holds if the goal lists some fields.
func (p *parser) describes(start int) bool {
	text := p.Source(start, p.Pos)
	p.do(phaseWishes, func(m *model) error {
		if m.first(func(e *entity) bool { return !e.invented && !e.link && !e.isAccounts }) == nil {
			return m.losePurpose(errors.New(notUnderstood))
		}
		m.assume("%q is taken only to say what the records are about.", text)
		return nil
	})
	p.clauses = append(p.clauses, &clause{text: text, words: p.Words(start, p.Pos), steps: p.Memory.steps})
	p.Memory.steps = nil
	return true
}

// adoptMatter makes an entity of a description's first plural, unless the goal describes others in its place.
func (m *model) adoptMatter(s *subject) error {
	if s.entity = m.matching(s.noun); s.entity == nil && !s.described && len(m.entities) > 0 && !s.noun.endsIn("thing") {
		return nil
	}
	if s.entity != nil {
		s.noun = nounOf(s.entity.Name)
	}
	return m.adopt(s, true)
}

// description accepts harmless words up to the end of a phrase, and returns the first plural among them.
func (p *parser) description() (first noun, found bool) {
	const most = 10
	start := p.Pos
	var run noun
	for ; !p.AtPause() && !p.descriptionEnds(); p.Pos++ {
		if p.Pos-start == most || !p.harmless(p.Pos == start) {
			return nil, false
		}
		if run = append(run, p.Token(0).Parts...); !p.atOpenWord() {
			run = nil
		} else if first == nil && run.plural() && !is("all data", run...) && !slices.ContainsFunc(p.Words(start, p.Pos), isPronoun) {
			first = run[max(0, len(run)-2):]
		}
	}
	return first, p.Pos > start && !noun(p.Words(start, p.Pos)).behaviour()
}

func isPronoun(word string) bool { return is("question", word) || is("speaker", word) }

func (p *parser) descriptionEnds() bool {
	return p.At("with", "using", "including", "please") || p.Sees("courtesy") || p.Ahead(func() bool {
		p.Accept("with", "via")
		p.Accept("determiner")
		return p.Sees("provable") && !p.Sees("thing", "stack word") || p.Sees("stack word") && p.isTechnology()
	})
}

// harmless reports whether the word at the cursor, in a description, surely asks the project to do nothing.
func (p *parser) harmless(isFirst bool) bool {
	word := noun(p.Token(0).Parts)
	afterSubject := isPronoun(p.Peek(-1)) || is("personal", p.Peek(-2), p.Peek(-1)) || noun{p.Peek(-1)}.endsIn("person", "domain", "kin") && !isFirst
	switch {
	case len(word) == 0 || word[0] == "n" || p.Sees("demand", "no", "query", "reaching", "aggregate", "device", "service word") || word.endsIn("effect", "deed"):
		return false
	case p.At("that", "which", "to"):
		return is("speaker", p.Peek(1)) || is("determiner", p.Peek(1)) || is("person", noun{p.Peek(1)}.singular()...) || p.At("to") && (is("leisure verb", p.Peek(1)) || is("people", p.Peek(1)) || p.Peek(1) == "other") || p.At("which") && isFirst
	case p.At("from"):
		next := noun{p.Peek(1)}
		return is("determiner", next...) && next[0] != "the" || next.endsIn("thing", "person", "domain")
	case isFirst && word.process():
		return word.endsIn("pastime") || word.plural()
	}
	return afterSubject || !p.Sees("command", "operation") || p.Sees("thing", "field") && !isFirst
}

// entitiesAhead reports whether a colon and then entities follow, so that the words before it name no records.
func (p *parser) entitiesAhead() bool {
	return p.Ahead(func() bool {
		if !p.Word(":", "-", "(") {
			return false
		}
		p.Word(stop)
		fields, things, _ := p.countItems()
		return things > fields
	})
}
