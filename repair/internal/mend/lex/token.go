package lex

import (
	"slices"
	"strings"
)

// Kind is a class of token.
type Kind uint8

// The kinds of token.
const (
	None Kind = iota // before the first token, or after the last
	Name
	Keyword
	Number
	String   // also a regular expression, or the text between a template's substitutions
	Unclosed // a string that lacks its last quote
	Sign     // also a character that the language does not have
)

// Token is a piece of code. Comments and line ends lie between tokens.
type Token struct {
	Text  string
	Start int
	// Indent is the width of the indentation of the token's line.
	Indent int
	// Mate is the index of the bracket that pairs with this one, and Parent that of the bracket around it, or -1.
	Mate, Parent int
	Kind         Kind
	// First says that the token starts a line, which no backslash joins to the one before.
	First bool
}

// End returns the offset just past the token.
func (t *Token) End() int { return t.Start + len(t.Text) }

// Is reports whether the token is one of these.
func (t *Token) Is(texts ...string) bool { return slices.Contains(texts, t.Text) }

// Opens reports whether the token is an opening bracket.
func (t *Token) Opens() bool { return t.Kind == Sign && t.Is("(", "[", "{", "${") }

// Closes reports whether the token is a closing bracket.
func (t *Token) Closes() bool { return t.Kind == Sign && t.Is(")", "]", "}") }

// IsLiteral reports whether the token is a number or a string.
func (t *Token) IsLiteral() bool { return t.Kind == Number || t.Kind == String }

// EndsValue reports whether an operand can end with the token.
func (t *Token) EndsValue() bool { return t.Kind == Name || t.IsLiteral() || t.Closes() }

// StartsValue reports whether an operand can start with the token, leaving prefix operators aside.
func (t *Token) StartsValue() bool { return t.Kind == Name || t.IsLiteral() || t.Opens() }

// Counterpart returns the other bracket of a pair.
func Counterpart(bracket string) string {
	i := strings.IndexByte("()[]{}", bracket[len(bracket)-1]) ^ 1
	return "()[]{}"[i : i+1]
}

// IsWordByte reports whether a byte can be part of a name or a number.
func IsWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// Width returns the column at which a line's indentation ends.
func Width(line string) int {
	const tab = 8
	width := 0
	for i := 0; i < len(line) && (line[i] == ' ' || line[i] == '\t'); i++ {
		if width++; line[i] == '\t' {
			width += (tab - width%tab) % tab
		}
	}
	return width
}
