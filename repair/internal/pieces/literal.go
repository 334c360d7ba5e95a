package pieces

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"forge/internal/syntax"
)

// literal is one pair of quotation marks.
type literal struct {
	node          *syntax.Node
	prefix, quote string
}

func (l *literal) has(flag string) bool { return strings.Contains(strings.ToLower(l.prefix), flag) }

// literalsOf returns the literals of an expression that has nothing else, or nil.
func literalsOf(n *syntax.Node) (all []*literal) {
	for _, operand := range operandsOf(Unbracketed(n)) {
		nodes := []*syntax.Node{operand}
		if operand.Is("concatenated_string") {
			nodes = operand.Children
		}
		for _, node := range nodes {
			l := newLiteral(node)
			if l == nil {
				return nil
			}
			all = append(all, l)
		}
	}
	return all
}

func newLiteral(n *syntax.Node) *literal {
	at := strings.IndexAny(n.Source(), "\"'`")
	if n.Class() != syntax.String || at < 0 {
		return nil
	}
	l := &literal{node: n, prefix: n.Text[:at], quote: n.Text[at : at+1]}
	if start := n.At(0); start.Is("string_start") {
		l.quote = start.Text[min(at, len(start.Text)):]
	}
	if l.has("b") || l.quote == "" || len(n.Text) < at+2*len(l.quote) {
		return nil
	}
	return l
}

func (s *String) readLiteral(t *term, l *literal) (read []Piece) {
	at, end := l.node.Start+len(l.prefix)+len(l.quote), l.node.End()-len(l.quote)
	for _, child := range l.node.Children {
		if !child.Is("interpolation", "template_substitution") || child.At(0) == nil {
			continue
		}
		value := child.At(0)
		slot := &Slot{Code: value.Text, Value: value, raw: child.Text}
		if child.Is("interpolation") {
			slot.Format = strings.TrimSuffix(strings.TrimLeft(s.file.Source[value.End():child.End()], " "), "}")
			slot.Format = strings.TrimSuffix(slot.Format, "!s")
		}
		read = append(append(read, s.readText(t, l, s.file.Source[at:child.Start])...), Piece{Slot: slot, term: t, literal: l})
		at = child.End()
	}
	return append(read, s.readText(t, l, s.file.Source[at:max(at, end)])...)
}

func (s *String) readText(t *term, l *literal, source string) (read []Piece) {
	isRaw := l.has("r") || l.node.Is("raw_string_literal")
	for source != "" {
		_, size := utf8.DecodeRuneInString(source)
		piece := Piece{Text: source[:size], term: t, literal: l}
		switch {
		case l.has("f") && (strings.HasPrefix(source, "{{") || strings.HasPrefix(source, "}}")):
			size = 2
		case source[0] == '\\' && !isRaw && len(source) > 1:
			piece.Text, size = unescape(s.file.Language, source)
			piece.raw = source[:size]
		}
		read, source = append(read, piece), source[size:]
	}
	return read
}

// unescape reads the escape that starts a text.
func unescape(language syntax.Language, source string) (text string, size int) {
	switch c := source[1]; {
	case strings.HasPrefix(source, "\\\r\n"):
		return "", 3
	case c == '\n':
		return "", 2
	case c == '\'' || c == '"':
		return source[1:2], 2
	}
	if c, _, rest, err := strconv.UnquoteChar(source, 0); err == nil {
		return string(c), len(source) - len(rest)
	} else if language == syntax.Python {
		return `\`, 1
	}
	_, size = utf8.DecodeRuneInString(source[1:])
	return source[1 : 1+size], 1 + size
}
