// Package ngram tells how usual a run of tokens is, by counting those of the file under repair and of a short primer.
package ngram

import (
	_ "embed"
	"maps"
	"math"
	"sync"

	"forge/repair/internal/mend/lex"
)

// Order is how many symbols before one bear on it.
const Order = 3

// The primers stand in for what a short file does not show.
var (
	//go:embed primers/python.txt
	pythonPrimer string
	//go:embed primers/go.txt
	goPrimer string
	//go:embed primers/typescript.txt
	scriptPrimer string

	primed = map[*lex.Language]func() *Model{
		lex.Python: prime(lex.Python, pythonPrimer), lex.Go: prime(lex.Go, goPrimer), lex.JavaScript: prime(lex.JavaScript, scriptPrimer),
	}
)

func prime(language *lex.Language, primer string) func() *Model {
	return sync.OnceValue(func() *Model {
		m := &Model{language: language, counts: map[uint64]tally{}}
		m.learn(primer)
		m.learnCalls(language.Read(primer), -1, -1)
		return m
	})
}

// tally is how often a context, or a context with its outcome, was seen, and for a context with how many outcomes.
type tally struct{ seen, outcomes int32 }

// Model holds the counts. It is not safe for concurrent use.
type Model struct {
	language *lex.Language
	counts   map[uint64]tally
	names    map[uint64][]string
	// code is what was learnt, and line the offset of the line at fault in it.
	code *lex.Code
	line int
	// tokens and symbols are reused from call to call.
	tokens  []lex.Token
	symbols []symbol
}

// New returns the model of a text that has a fault at an offset.
func New(language *lex.Language, text string, fault int) *Model {
	m := &Model{language: language, counts: maps.Clone(primed[language]().counts)}
	m.learn(text)
	m.learnNames()
	m.line = lex.LineStart(text, fault)
	m.code = language.Read(text)
	m.learnCalls(m.code, m.line, lex.LineEnd(text, fault))
	return m
}

func (m *Model) learn(text string) {
	m.events(text, true, func(e *event) {
		for _, context := range e.contexts[:e.size] {
			m.count(context, e.outcome, 1)
		}
	})
}

func (m *Model) count(context, outcome uint64, by int32) {
	key := mix(context, outcome)
	pair, all := m.counts[key], m.counts[context]
	all.outcomes += min(pair.seen+by, 1) - min(pair.seen, 1)
	pair.seen, all.seen = pair.seen+by, all.seen+by
	m.counts[key], m.counts[context] = pair, all
}

// Without runs a function while the model has forgotten a passage, so that an error is no evidence for itself.
func (m *Model) Without(passage string, atStart bool, run func()) {
	var forgotten [][2]uint64
	m.events(passage, atStart, func(e *event) {
		for _, context := range e.contexts[:e.size] {
			if m.counts[mix(context, e.outcome)].seen > 0 {
				m.count(context, e.outcome, -1)
				forgotten = append(forgotten, [2]uint64{context, e.outcome})
			}
		}
	})
	run()
	for _, pair := range forgotten {
		m.count(pair[0], pair[1], 1)
	}
}

// Surprise returns how unlikely a passage is, in nats. Unless it starts the file, its first Order symbols are only context.
func (m *Model) Surprise(passage string, atStart bool) float64 {
	total := 0.0
	m.events(passage, atStart, func(e *event) { total -= e.weight * math.Log(m.chance(e)) })
	return total
}

// chance blends an event's contexts from the vaguest on, each trusted by how few outcomes it has had (Witten-Bell).
func (m *Model) chance(e *event) float64 {
	const doubt = 2.5
	p := e.floor
	for _, context := range e.contexts[:e.size] {
		if all := m.counts[context]; all.seen > 0 {
			unseen := doubt * float64(all.outcomes)
			p = (float64(m.counts[mix(context, e.outcome)].seen) + unseen*p) / (float64(all.seen) + unseen)
		}
	}
	return p
}

// Follows reports whether a token of one shape was ever seen right after one of another, on the same line.
func (m *Model) Follows(before, after *lex.Token) bool {
	return m.counts[mix(mix(shapeEvent, shapeOf(before)), shapeOf(after))].seen > 0
}

// Spacing returns how unlikely it is, in nats, for two tokens to stand a number of spaces apart.
func (m *Model) Spacing(before, after *lex.Token, spaces int) float64 {
	e := spacing(symbol{shape: shapeOf(before)}, symbol{shape: shapeOf(after), gap: gapOf(spaces)})
	return -math.Log(m.chance(&e))
}

// Uses returns how often a name was seen.
func (m *Model) Uses(name string) int { return int(m.counts[mix(wordEvent, hash(name))].seen) }
