// Package pieces reads an expression that builds a string as fixed characters and slots, and writes it back with some of
// them changed.
package pieces

import (
	"slices"
	"strings"

	"forge/internal/syntax"
)

// Piece is one character, or one slot.
type Piece struct {
	Text string
	Slot *Slot

	raw     string // how the source spells the text, where that differs
	term    *term
	literal *literal // nil for an operand of +
}

// Slot is a place where a value goes into a string.
type Slot struct {
	// Code is an expression for the value. Value is its node, or that of the collection that it is taken from.
	Code  string
	Value *syntax.Node
	// Format is empty for a value's plain text. Else it is a verb such as "%.2f", or what follows a field's name: "!r", ":>5".
	Format string
	// IsOperand tells that the value is joined on with +.
	IsOperand bool

	raw        string
	isArgument bool // of %, format or Sprintf
}

// String is an expression, taken apart.
type String struct {
	Node   *syntax.Node
	Pieces []Piece

	file  *syntax.File
	terms []*term
}

// term is one operand of +.
type term struct {
	node     *syntax.Node
	literals []*literal
	style    style
	// template is what the style fills. It is a variable if the literals are elsewhere.
	template *syntax.Node
}

// Read takes an expression apart. One that does not build a string in a known way is a single slot.
func Read(file *syntax.File, n *syntax.Node) *String {
	s := &String{Node: Unbracketed(n), file: file}
	operands := operandsOf(s.Node)
	for _, operand := range operands {
		t := &term{node: operand}
		read, ok := s.readTerm(t)
		if !ok {
			*t = term{node: operand}
			read = []Piece{{Slot: &Slot{Code: operand.Text, Value: operand, IsOperand: len(operands) > 1}, term: t}}
		}
		s.terms, s.Pieces = append(s.terms, t), append(s.Pieces, read...)
	}
	return s
}

// Unbracketed returns an expression without the brackets around it.
func Unbracketed(n *syntax.Node) *syntax.Node {
	for n.Is("parenthesized_expression", "expression_list", "literal_element") && len(n.Children) == 1 {
		n = n.At(0)
	}
	return n
}

func operandsOf(n *syntax.Node) []*syntax.Node {
	if n.Class() == syntax.Binary && n.Child("operator").Source() == "+" {
		return append(operandsOf(n.Child("left")), n.Child("right"))
	}
	return []*syntax.Node{n}
}

// HasLiteral reports whether any of the expression is a string literal.
func (s *String) HasLiteral() bool {
	return slices.ContainsFunc(s.terms, func(t *term) bool { return len(t.literals) > 0 })
}

// Slots returns the slots among some pieces.
func Slots(pieces []Piece) (slots []*Slot) {
	for _, piece := range pieces {
		if piece.Slot != nil {
			slots = append(slots, piece.Slot)
		}
	}
	return slots
}

// Hole stands for a slot in the text of pieces.
const Hole = "\x00"

// Text returns what pieces say, with a Hole for each slot.
func Text(pieces []Piece) string {
	var all strings.Builder
	for _, piece := range pieces {
		if all.WriteString(piece.Text); piece.Slot != nil {
			all.WriteString(Hole)
		}
	}
	return all.String()
}

// WithText returns pieces for a text that needs no escapes, to stand where this one does.
func (p Piece) WithText(text string) (made []Piece) {
	for _, c := range text {
		made = append(made, Piece{Text: string(c), term: p.term, literal: p.literal})
	}
	return made
}

// WithCode returns a slot to stand where this slot does. The code of an operand must be a string, and bind tighter than +.
func (p Piece) WithCode(code string) Piece {
	p.Slot = &Slot{Code: code, IsOperand: p.Slot.IsOperand, isArgument: p.Slot.isArgument}
	return p
}

// Quote returns a quotation mark that code in this slot can use.
func (p Piece) Quote() string {
	if p.literal != nil && !p.Slot.isArgument && p.literal.quote[0] == '"' {
		return "'"
	}
	return `"`
}

// WithNumber returns a slot for the digits of an integer, to stand where this slot does. In Go it may call strconv.Itoa.
func (p Piece) WithNumber(language syntax.Language, code string) Piece {
	switch p = p.WithCode(code); {
	case p.literal != nil && language == syntax.Go:
		p.Slot.Format = "%d"
	case p.literal == nil:
		p.Slot.Code = map[syntax.Language]string{syntax.Python: "str", syntax.Go: "strconv.Itoa"}[language] + "(" + code + ")"
	}
	return p
}
