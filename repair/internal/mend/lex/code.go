package lex

import (
	"slices"
	"sort"
	"strings"
)

// Code is a text with its tokens.
type Code struct {
	Language *Language
	Text     string
	Tokens   []Token
	// Loose lists the brackets that have no mate and the strings that have no end, in order.
	Loose []int
	// Depth is how deeply brackets, or the operators and keywords of one statement, may nest.
	Depth int

	before, after Token
}

// Read splits a text with LF line ends into tokens, and pairs its brackets.
func (l *Language) Read(text string) *Code {
	c := &Code{
		Language: l, Text: text, Tokens: l.Scan(make([]Token, 0, len(text)/4+4), text),
		before: Token{Mate: -1, Parent: -1, First: true}, after: Token{Start: len(text), Mate: -1, Parent: -1, First: true},
	}
	var open []int
	signs := 0
	for i := range c.Tokens {
		t := &c.Tokens[i]
		if t.Closes() {
			open = c.close(open, i)
		}
		if len(open) > 0 {
			t.Parent = open[len(open)-1]
		}
		if t.Opens() {
			open = append(open, i)
		} else if t.Kind == Unclosed {
			c.Loose = append(c.Loose, i)
		}
		if t.Is(",", ";", "}") || t.First && t.Kind != Sign && c.At(i-1).EndsValue() {
			signs = 0
		} else if !t.EndsValue() && !t.Is(".", "+", "|", "(") {
			signs++
		}
		c.Depth = max(c.Depth, len(open), signs)
	}
	c.Loose = append(c.Loose, open...)
	slices.Sort(c.Loose)
	return c
}

// close pairs a closing bracket with one of the innermost open ones, and returns those that stay open.
func (c *Code) close(open []int, closer int) []int {
	const reach = 3
	wanted := Counterpart(c.Tokens[closer].Text)
	for depth := len(open) - 1; depth >= max(0, len(open)-reach); depth-- {
		opener := &c.Tokens[open[depth]]
		if !strings.HasSuffix(opener.Text, wanted) {
			continue
		}
		if depth < len(open)-1 && c.nextCloses(closer, open[len(open)-1], wanted) {
			break
		}
		opener.Mate, c.Tokens[closer].Mate = closer, open[depth]
		c.Loose = append(c.Loose, open[depth+1:]...)
		return open[:depth]
	}
	c.Loose = append(c.Loose, closer)
	return open
}

// nextCloses reports whether the brackets after a closer go on to close an opener, which shows the closer to be stray.
func (c *Code) nextCloses(closer, opener int, wanted string) bool {
	const reach = 400
	depth := 0
	for i := closer + 1; i < min(len(c.Tokens), closer+reach); i++ {
		if t := &c.Tokens[i]; t.Opens() {
			depth++
		} else if t.Closes() {
			if depth--; depth < 0 {
				return t.Text == Counterpart(c.Tokens[opener].Text) && !c.enclosedBy(opener, wanted, t.Text)
			}
		}
	}
	return false
}

// enclosedBy reports whether the two brackets around an opener are an inner one, and one that a closer would close.
func (c *Code) enclosedBy(opener int, inner, closer string) bool {
	parent := c.At(c.Tokens[opener].Parent)
	return parent.Text == inner && c.At(parent.Parent).Text == Counterpart(closer) && parent.Indent == c.Tokens[opener].Indent
}

// At returns a token by its index, or one of kind None beyond either end.
func (c *Code) At(i int) *Token {
	switch {
	case i < 0:
		return &c.before
	case i >= len(c.Tokens):
		return &c.after
	}
	return &c.Tokens[i]
}

// Index returns that of the first token that ends after an offset, or the number of tokens.
func (c *Code) Index(offset int) int {
	return sort.Search(len(c.Tokens), func(i int) bool { return c.Tokens[i].End() > offset })
}

// Gap returns the text between a token and the one before it.
func (c *Code) Gap(i int) string { return c.Text[c.At(i-1).End():c.At(i).Start] }

// Line returns the index of the first token on a token's line, and of the first on the next.
func (c *Code) Line(i int) (from, to int) {
	return around(i, func(i int) bool { return c.At(i).First })
}

// Statement is like Line, but goes on past the line ends within paired brackets.
func (c *Code) Statement(i int) (from, to int) {
	return around(i, c.StartsStatement)
}

// around returns the last index up to one that passes a test, and the first after it.
func around(i int, starts func(int) bool) (from, to int) {
	from, to = i, i+1
	for !starts(from) {
		from--
	}
	for !starts(to) {
		to++
	}
	return from, to
}

// StartsStatement reports whether a token starts a line outside all paired brackets.
func (c *Code) StartsStatement(i int) bool {
	t := c.At(i)
	return t.First && c.At(t.Parent).Mate < 0 && (!t.Closes() || t.Mate < 0)
}

// Margin returns the indentation of a token's line.
func (c *Code) Margin(i int) string {
	line := c.Text[LineStart(c.Text, c.At(i).Start):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Find returns the index of the first of some tokens in a range that no bracket of that range holds, or -1.
func (c *Code) Find(from, to int, texts ...string) int {
	for i := from; i < to; i++ {
		if c.At(i).Is(texts...) {
			return i
		}
		i = max(i, c.At(i).Mate)
	}
	return -1
}

// HasLoose reports whether a token in a range is one of Loose.
func (c *Code) HasLoose(from, to int) bool {
	i, _ := slices.BinarySearch(c.Loose, from)
	return i < len(c.Loose) && c.Loose[i] < to
}
