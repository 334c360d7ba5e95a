package goal

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// lookahead bounds every scan and every list, which keeps reading linear in the length of the text.
const lookahead = 60

// cursor is a position in a text. Its accepting methods move it only when they succeed.
type cursor struct {
	text   string
	tokens []token
	progress
}

// progress is all that a parser changes, and so all that is undone when it fails.
type progress struct {
	pos int
	// steps are what the present clause asks of the model.
	steps []step
	// focus is what was last spoken of: the meaning of "it", and the owner of fields that name none.
	focus []*subject
}

func newCursor(text string) cursor {
	text = tidy(text)
	return cursor{text: text, tokens: tokenize(text)}
}

func (c *cursor) done() bool { return c.pos >= len(c.tokens) }

// token returns the token at an offset from the cursor; beyond the text there are only stops.
func (c *cursor) token(offset int) token {
	if i := c.pos + offset; i >= 0 && i < len(c.tokens) {
		return c.tokens[i]
	}
	return token{word: stop, endsLine: true}
}

func (c *cursor) peek(offset int) string {
	if i := c.pos + offset; i >= 0 && i < len(c.tokens) {
		return c.tokens[i].word
	}
	return stop
}

func (c *cursor) at(words ...string) bool { return slices.Contains(words, c.peek(0)) }

// word accepts any one of the words.
func (c *cursor) word(words ...string) bool {
	if !c.at(words...) {
		return false
	}
	c.pos++
	return true
}

// span returns the length of the longest phrase of the class at the cursor.
func (c *cursor) span(cl class) int {
	length, _ := longest(cl, c.peek)
	return length
}

func (c *cursor) sees(classes ...class) bool {
	return slices.ContainsFunc(classes, func(cl class) bool { return c.span(cl) > 0 })
}

// value accepts the longest phrase of the class.
func (c *cursor) value(cl class) (string, bool) {
	length, value := longest(cl, c.peek)
	c.pos += length
	return value, length > 0
}

// accept takes a phrase of the first class that has one here.
func (c *cursor) accept(classes ...class) bool {
	return slices.ContainsFunc(classes, func(cl class) bool {
		_, found := c.value(cl)
		return found
	})
}

func (c *cursor) skip(classes ...class) {
	for n := 0; n < lookahead && c.accept(classes...); {
		n++
	}
}

// try runs a parser, and moves back if it fails.
func (c *cursor) try(parse func() bool) bool {
	start := c.progress
	if parse() {
		return true
	}
	c.progress = start
	return false
}

// ahead runs a parser, and always moves back.
func (c *cursor) ahead(parse func() bool) bool {
	start := c.progress
	defer func() { c.progress = start }()
	return parse()
}

// after accepts a phrase of the class and then what the parser accepts, or neither.
func (c *cursor) after(cl class, parse func() bool) bool {
	return c.try(func() bool { return c.accept(cl) && parse() })
}

// separator accepts what stands between the items of a list.
func (c *cursor) separator() bool {
	comma := c.word(",", "/")
	return c.word("and", "or") || comma
}

// list accepts one or more items. An item that fails is left, with its separator, for whatever comes next.
func (c *cursor) list(item func() bool) bool {
	if !c.try(item) {
		return false
	}
	for n := 0; n < lookahead && c.try(func() bool { return c.separator() && item() }); {
		n++
	}
	return true
}

// atPause reports whether the cursor is at punctuation or "and".
func (c *cursor) atPause() bool { return c.at(stop, ",", "(", ")", ":", "-", "/", "and") }

// atBoundary reports whether a clause may end here.
func (c *cursor) atBoundary() bool {
	endsName := is("service word", c.peek(-1)) || c.peek(-1) == "service" && !c.sees("thing", "keeper")
	return c.atPause() || c.sees("boundary") || endsName && c.sees("record", "from")
}

func (c *cursor) number() (float64, bool) {
	var n float64
	found := c.try(func() bool {
		sign := 1.0
		if c.at("-") && c.token(0).end == c.token(1).start {
			c.pos++
			sign = -1
		}
		c.word("$", "€", "£")
		digits, spelled := c.value("number")
		if !spelled {
			digits = strings.ReplaceAll(c.peek(0), ",", "")
			c.pos++
		}
		value, err := strconv.ParseFloat(digits, 64)
		n = sign * value
		return err == nil && digitAt(digits, 0) && math.Abs(value) < 1e15
	})
	return n, found
}

// words returns the words from one position up to another.
func (c *cursor) words(from, to int) []string {
	var words []string
	for _, t := range c.tokens[min(from, len(c.tokens)):min(to, len(c.tokens))] {
		words = append(words, t.word)
	}
	return words
}

// source returns the caller's text from one position up to another, with any quote or bracket that it opens closed.
func (c *cursor) source(from, to int) string {
	start, end := c.tokens[from].start, c.tokens[min(to, len(c.tokens))-1].end
	if strings.Count(c.text[start:end], `"`)%2 == 1 && strings.HasPrefix(c.text[end:], `"`) {
		end++
	}
	if strings.Count(c.text[start:end], "(") > strings.Count(c.text[start:end], ")") && strings.HasPrefix(c.text[end:], ")") {
		end++
	}
	return strings.Join(strings.Fields(c.text[start:end]), " ")
}
