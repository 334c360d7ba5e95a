package prose

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Lookahead bounds every scan and every list, which keeps reading linear in the length of the text.
const Lookahead = 60

// Cursor is a position in a text. Its accepting methods move it only when they succeed.
type Cursor[M any] struct {
	Text   string
	Tokens []Token
	Pos    int
	// Memory is what a parser has gathered. It is put back, with Pos, when the parser fails.
	Memory  M
	lexicon *Lexicon
	// attempts counts the calls of Try and Ahead.
	attempts int
}

// NewCursor returns one at the start of a text.
func NewCursor[M any](lexicon *Lexicon, text string) Cursor[M] {
	text = lexicon.tidy(text)
	return Cursor[M]{Text: text, Tokens: lexicon.tokenize(text), lexicon: lexicon}
}

// Done reports whether the whole text has been read.
func (c *Cursor[M]) Done() bool { return c.Pos >= len(c.Tokens) }

// Token returns the token at an offset from the cursor; beyond the text there are only stops.
func (c *Cursor[M]) Token(offset int) Token {
	if i := c.Pos + offset; i >= 0 && i < len(c.Tokens) {
		return c.Tokens[i]
	}
	return Token{Word: Stop, EndsLine: true}
}

// Peek returns the word at an offset from the cursor.
func (c *Cursor[M]) Peek(offset int) string {
	if i := c.Pos + offset; i >= 0 && i < len(c.Tokens) {
		return c.Tokens[i].Word
	}
	return Stop
}

// At reports whether the next word is one of these.
func (c *Cursor[M]) At(words ...string) bool { return slices.Contains(words, c.Peek(0)) }

// Word accepts any one of the words.
func (c *Cursor[M]) Word(words ...string) bool {
	if !c.At(words...) {
		return false
	}
	c.Pos++
	return true
}

// Span returns the length of the longest phrase of the class at the cursor.
func (c *Cursor[M]) Span(cl Class) int {
	length, _ := c.lexicon.Longest(cl, c.Peek)
	return length
}

// Sees reports whether a phrase of any of the classes begins here.
func (c *Cursor[M]) Sees(classes ...Class) bool {
	return slices.ContainsFunc(classes, func(cl Class) bool { return c.Span(cl) > 0 })
}

// Value accepts the longest phrase of the class.
func (c *Cursor[M]) Value(cl Class) (string, bool) {
	length, value := c.lexicon.Longest(cl, c.Peek)
	c.Pos += length
	return value, length > 0
}

// Accept takes a phrase of the first class that has one here.
func (c *Cursor[M]) Accept(classes ...Class) bool {
	return slices.ContainsFunc(classes, func(cl Class) bool {
		_, found := c.Value(cl)
		return found
	})
}

// Skip accepts any number of phrases of the classes.
func (c *Cursor[M]) Skip(classes ...Class) {
	for n := 0; n < Lookahead && c.Accept(classes...); {
		n++
	}
}

// Try runs a parser, and moves back if it fails.
func (c *Cursor[M]) Try(parse func() bool) bool {
	c.attempt()
	pos, memory := c.Pos, c.Memory
	if parse() {
		return true
	}
	c.Pos, c.Memory = pos, memory
	return false
}

// Ahead runs a parser, and always moves back.
func (c *Cursor[M]) Ahead(parse func() bool) bool {
	c.attempt()
	pos, memory := c.Pos, c.Memory
	defer func() { c.Pos, c.Memory = pos, memory }()
	return parse()
}

// After accepts a phrase of the class and then what the parser accepts, or neither.
func (c *Cursor[M]) After(cl Class, parse func() bool) bool {
	return c.Try(func() bool { return c.Accept(cl) && parse() })
}

// Separator accepts what stands between the items of a list.
func (c *Cursor[M]) Separator() bool {
	comma := c.Word(",", "/")
	return c.Word("and", "or") || comma
}

// List accepts one or more items. An item that fails is left, with its separator, for whatever comes next.
func (c *Cursor[M]) List(item func() bool) bool {
	if !c.Try(item) {
		return false
	}
	for n := 0; n < Lookahead && c.Try(func() bool { return c.Separator() && item() }); {
		n++
	}
	return true
}

// AtPause reports whether the cursor is at punctuation or "and".
func (c *Cursor[M]) AtPause() bool { return c.At(Stop, ",", "(", ")", ":", "-", "/", "and") }

// Number accepts a number in digits or in words.
func (c *Cursor[M]) Number() (float64, bool) {
	var n float64
	found := c.Try(func() bool {
		sign := 1.0
		if c.At("-") && c.Token(0).End == c.Token(1).Start {
			c.Pos++
			sign = -1
		}
		c.Word("$", "€", "£")
		digits, spelled := c.Value("number")
		if !spelled {
			digits = strings.ReplaceAll(c.Peek(0), ",", "")
			c.Pos++
		}
		value, err := strconv.ParseFloat(digits, 64)
		n = sign * value
		return err == nil && DigitAt(digits, 0) && math.Abs(value) < 1e15
	})
	return n, found
}

// Words returns the words from one position up to another.
func (c *Cursor[M]) Words(from, to int) []string {
	var words []string
	for _, t := range c.Tokens[min(from, len(c.Tokens)):min(to, len(c.Tokens))] {
		words = append(words, t.Word)
	}
	return words
}

// Source returns the caller's text from one position up to another, with any quote or bracket that it opens closed.
func (c *Cursor[M]) Source(from, to int) string {
	start, end := c.Tokens[from].Start, c.Tokens[min(to, len(c.Tokens))-1].End
	if strings.Count(c.Text[start:end], `"`)%2 == 1 && strings.HasPrefix(c.Text[end:], `"`) {
		end++
	}
	if strings.Count(c.Text[start:end], "(") > strings.Count(c.Text[start:end], ")") && strings.HasPrefix(c.Text[end:], ")") {
		end++
	}
	return strings.Join(strings.Fields(c.Text[start:end]), " ")
}
