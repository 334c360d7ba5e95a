package goal

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// This file matches patterns against tokens. vocabulary/idioms/README.md gives their syntax.

// places is a set of offsets from the cursor. A pattern takes those where it may begin to those where it may then end,
// so matching never backtracks, and never looks further than a set can hold.
type places uint64

func (s places) last() int { return bits.Len64(uint64(s)) - 1 }

// each returns the union of what follows from each offset.
func (s places) each(next func(at int) places) (ends places) {
	for ; s != 0; s &= s - 1 {
		ends |= next(bits.TrailingZeros64(uint64(s)))
	}
	return ends
}

func placeIf(holds bool, at int) places {
	if holds {
		return 1 << at
	}
	return 0
}

// pattern is one of: a choice among words and other patterns, a sequence, a slot, or an operator on its only part.
type pattern struct {
	operator byte
	words    []string // sorted
	parts    []*pattern
	slot     slot
}

// The operators besides "?", "*", "!" and "&".
const (
	oneOf    = '|'
	sequence = ' '
	capture  = '{'
	slotted  = '@'
)

func (t *pattern) match(p *parser, from places) (ends places) {
	switch t.operator {
	case oneOf:
		ends = from.each(func(at int) places {
			_, found := slices.BinarySearch(t.words, p.Peek(at))
			return placeIf(found && p.Token(at).Quote == 0, at+1)
		})
		for _, part := range t.parts {
			ends |= part.match(p, from)
		}
	case sequence, capture:
		ends = from
		for i := 0; i < len(t.parts) && ends != 0; i++ {
			ends = t.parts[i].match(p, ends)
		}
	case slotted:
		ends = from.each(func(at int) places { return t.slot(p, at) })
	case '?':
		ends = from | t.parts[0].match(p, from)
	case '*':
		for ; from != 0; from = t.parts[0].match(p, from) &^ ends {
			ends |= from
		}
	default:
		ends = from.each(func(at int) places { return placeIf((t.parts[0].match(p, 1<<at) != 0) == (t.operator == '&'), at) })
	}
	return ends
}

// possible reports whether a text with these words could match. It spares trying most patterns at every token.
func (t *pattern) possible(has map[string]bool) bool {
	switch t.operator {
	case oneOf:
		return slices.ContainsFunc(t.words, func(word string) bool { return has[word] }) ||
			slices.ContainsFunc(t.parts, func(part *pattern) bool { return part.possible(has) })
	case sequence, capture, '&':
		return !slices.ContainsFunc(t.parts, func(part *pattern) bool { return !part.possible(has) })
	}
	return true
}

// captures returns the offsets at which each "{...}" of a sequence begins and ends, in a match of the given length.
// Each part takes as much as the parts before it leave.
func (t *pattern) captures(p *parser, length int) (spans [][2]int) {
	if t.operator != sequence {
		return nil
	}
	starts := []places{1}
	for i, part := range t.parts {
		starts = append(starts, part.match(p, starts[i]))
	}
	for i, part := range slices.Backward(t.parts) {
		start := starts[i].each(func(at int) places { return placeIf(part.match(p, 1<<at)&(1<<length) != 0, at) }).last()
		if part.operator == capture {
			spans = slices.Insert(spans, 0, [2]int{start, length})
		}
		length = start
	}
	return spans
}

// patternReader compiles patterns. They are part of the program, so it panics at one that is ill-formed.
type patternReader struct {
	// rest is what is left of the text, with no space before it.
	rest  string
	named map[string]*pattern
}

func (r *patternReader) compile(text string) *pattern {
	r.rest = strings.TrimSpace(text) + ")"
	t := r.choice(")")
	if r.rest != "" {
		panic("unbalanced pattern: " + text)
	}
	return t
}

func (r *patternReader) next() string {
	length := max(1, strings.IndexAny(r.rest, " (){}[]|*+!&"))
	if r.rest[0] == '\\' {
		length = 2
	}
	lexeme := r.rest[:length]
	r.rest = strings.TrimLeft(r.rest[length:], " ")
	return lexeme
}

func (r *patternReader) choice(closer string) *pattern {
	t := &pattern{operator: oneOf}
	for last := ""; last != closer; last = r.next() {
		parts := make([]*pattern, 0, 8)
		for r.rest[:1] != "|" && r.rest[:1] != closer {
			parts = append(parts, r.repeated())
		}
		switch only := parts[0]; {
		case len(parts) > 1 || only.operator == capture:
			t.parts = append(t.parts, &pattern{operator: sequence, parts: slices.Clone(parts)})
		case only.operator == oneOf && len(only.parts) == 0 && len(only.words) == 1:
			t.words = append(t.words, only.words[0])
		default:
			t.parts = append(t.parts, only)
		}
	}
	if slices.Sort(t.words); len(t.words) == 0 && len(t.parts) == 1 {
		return t.parts[0]
	}
	return t
}

func (r *patternReader) repeated() *pattern {
	t := r.element()
	if r.rest[0] != '*' && r.rest[0] != '+' {
		return t
	}
	several := &pattern{operator: '*', parts: []*pattern{t}}
	if r.next() == "*" {
		return several
	}
	return &pattern{operator: sequence, parts: []*pattern{t, several}}
}

func (r *patternReader) element() *pattern {
	switch lexeme := r.next(); lexeme[0] {
	case '(':
		return r.choice(")")
	case '[':
		return &pattern{operator: '?', parts: []*pattern{r.choice("]")}}
	case '{':
		return &pattern{operator: capture, parts: []*pattern{r.choice("}")}}
	case '!', '&':
		return &pattern{operator: lexeme[0], parts: []*pattern{r.element()}}
	case '<':
		return &pattern{operator: slotted, slot: phraseOf(class(strings.ReplaceAll(strings.Trim(lexeme, "<>"), "_", " ")))}
	case '$', '@':
		if r.named[lexeme] == nil {
			panic(fmt.Sprintf("no pattern is called %s", lexeme))
		}
		return r.named[lexeme]
	default:
		return r.word(strings.TrimPrefix(lexeme, `\`))
	}
}

// word returns the pattern for one word, which all that have the word share.
func (r *patternReader) word(word string) *pattern {
	if r.named[word] == nil {
		r.named[word] = &pattern{operator: oneOf, words: []string{word}}
	}
	return r.named[word]
}
