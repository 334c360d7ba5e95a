package ngram

import (
	"math"
	"strings"

	"forge/repair/internal/mend/lex"
)

// symbol is a token or a line end. Its shape is its text, but one for all names, all numbers and all strings.
type symbol struct {
	shape, word, gap uint64
	// letters is the length of a name, and 0 for any other symbol.
	letters int
}

// event is something to predict, with the contexts that bear on it from the vaguest on.
type event struct {
	outcome       uint64
	contexts      [6]uint64
	size          int
	floor, weight float64
}

// The seeds of the hashes.
const (
	shapeEvent uint64 = iota + 100
	wordEvent
	gapEvent
	callEvent
	exactly
	lineEnd
)

func mix(a, b uint64) uint64 {
	h := (a*0x9E3779B97F4A7C15 ^ b) * 0xBF58476D1CE4E5B9
	return h ^ h>>29
}

func hash(text string) uint64 {
	h := uint64(len(text))
	for i := range min(len(text), 32) {
		h = mix(h, uint64(text[i]))
	}
	return h
}

func shapeOf(t *lex.Token) uint64 {
	if t.Kind == lex.Keyword || t.Kind == lex.Sign {
		return hash(t.Text)
	}
	return uint64(t.Kind)
}

func gapOf(spaces int) uint64 { return uint64(min(spaces, 2)) }

// spelling is the chance of a new name. It falls with length, so that two known words beat the one that they fuse to.
func spelling(letters int) float64 { return math.Exp(-3 - 0.9*float64(min(letters, 60))) }

func spacing(before, s symbol) event {
	left, right := mix(gapEvent, before.shape), mix(gapEvent+exactly, s.shape)
	return event{outcome: s.gap, contexts: [6]uint64{gapEvent, left, right, mix(left, right)}, size: 4, floor: 1.0 / 3, weight: 0.8}
}

// read turns a text into symbols. A space at a line's end, or an odd one in its indentation, counts as a gap: that is
// what a lost token leaves behind.
func (m *Model) read(text string, atStart bool) []symbol {
	m.tokens, m.symbols = m.language.Scan(m.tokens[:0], text), m.symbols[:0]
	newline := symbol{shape: lineEnd, word: lineEnd}
	if atStart {
		m.symbols = append(m.symbols, newline, newline, newline)
	}
	end := 0
	for i := range m.tokens {
		t := &m.tokens[i]
		gap := text[end:t.Start]
		spaces := len(gap)
		if t.First {
			spaces = t.Indent % 2
		}
		if t.First && i > 0 {
			newline.gap = trailing(gap)
			m.symbols = append(m.symbols, newline)
		}
		s := symbol{shape: shapeOf(t), word: hash(t.Text), gap: gapOf(spaces)}
		if t.Kind == lex.Name {
			s.letters = len(t.Text)
		}
		m.symbols = append(m.symbols, s)
		end = t.End()
	}
	if rest := text[end:]; strings.Contains(rest, "\n") {
		newline.gap = trailing(rest)
		m.symbols = append(m.symbols, newline)
	}
	return m.symbols
}

func trailing(gap string) uint64 {
	if strings.Contains(gap, " \n") || strings.Contains(gap, "\t\n") {
		return 1
	}
	return 0
}

func (m *Model) events(text string, atStart bool, visit func(*event)) {
	symbols := m.read(text, atStart)
	var e event
	for i := Order; i < len(symbols); i++ {
		s, a, b, c := symbols[i], symbols[i-1], symbols[i-2], symbols[i-3]
		one := mix(shapeEvent, a.shape)
		two := mix(one+1, b.shape)
		word := mix(exactly, a.word)
		words := mix(word+1, b.word)
		e = event{s.shape, [6]uint64{shapeEvent, one, two, mix(two+1, c.shape), word, words}, 6, 0.01, 1}
		if a.letters == 0 {
			e.contexts[4], e.size = words, 5
		}
		if a.letters+b.letters == 0 {
			e.size = 4
		}
		visit(&e)
		if s.letters > 0 {
			e = event{s.word, [6]uint64{wordEvent, word + wordEvent, words + wordEvent}, 3, spelling(s.letters), 0.7}
			visit(&e)
		}
		e = spacing(a, s)
		visit(&e)
	}
}
