package sqlschema

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds the nesting of parentheses, and with it every recursion over a phrase.
const maxDepth = 100

var twoByteSymbols = []string{"<=", ">=", "<>", "!=", "==", "||", "::"}

// lexer cuts SQL into tokens. After a failure it keeps err, and returns only endOfText.
type lexer struct {
	rest string
	line int
	err  error
}

func newLexer(text string) *lexer {
	return &lexer{rest: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), line: 1}
}

// parse returns the tokens of SQL that is known to be well formed.
func parse(sql string) phrase {
	var flat phrase
	l := newLexer(sql)
	for t := l.next(); t.kind != endOfText; t = l.next() {
		flat = append(flat, t)
	}
	nested, _ := nest(flat)
	return nested
}

// nest turns each pair of parentheses into a group.
func nest(flat phrase) (phrase, error) {
	open := phrase{{}}
	for _, t := range flat {
		last := len(open) - 1
		switch {
		case t.is("(") && last == maxDepth:
			return nil, invalidAt(t.line, "parentheses nest too deeply; the limit is %d", maxDepth)
		case t.is("("):
			t.kind = group
			open = append(open, t)
		case t.is(")") && last == 0:
			return nil, invalidAt(t.line, "a parenthesis closes that was never opened")
		case t.is(")"):
			open[last].end = t.line
			open[last-1].inner = append(open[last-1].inner, open[last])
			open = open[:last]
		default:
			open[last].inner = append(open[last].inner, t)
		}
	}
	if len(open) > 1 {
		return nil, invalidAt(open[len(open)-1].line, "a parenthesis opens that is never closed")
	}
	return open[0].inner, nil
}

func (l *lexer) next() token {
	t := token{gap: l.skipGap()}
	t.line = l.line
	if l.rest == "" {
		return t
	}
	size := 1
	switch c := l.rest[0]; {
	case c == '\'':
		t.kind, size = literal, quotedSize(l.rest, c)
	case c == '"' || c == '`':
		t.kind, size = quoted, quotedSize(l.rest, c)
	case c == '[':
		t.kind, size = quoted, strings.IndexByte(l.rest, ']')+1
	case isDigit(c) || c == '.' && len(l.rest) > 1 && isDigit(l.rest[1]):
		t.kind, size = number, numberSize(l.rest)
	case wordSize(l.rest) > 0:
		t.kind, size = word, wordSize(l.rest)
	case len(l.rest) > 1 && slices.Contains(twoByteSymbols, l.rest[:2]):
		t.kind, size = symbol, 2
	default:
		t.kind = symbol
	}
	if size == 0 {
		l.fail("the quote %c is never closed", l.rest[0])
		return token{}
	}
	t.text = l.take(size)
	return t
}

// skipGap passes white space and comments, and returns what stands for them.
func (l *lexer) skipGap() string {
	gap := ""
	for l.rest != "" {
		switch r, size := utf8.DecodeRuneInString(l.rest); {
		case r == '\n':
			gap = l.take(len(l.rest) - len(strings.TrimLeft(l.rest[1:], " \t")))
			continue
		case isSpace(r):
			l.take(size)
		case strings.HasPrefix(l.rest, "--"):
			l.take(len(l.restOfLine()))
		case strings.HasPrefix(l.rest, "/*"):
			if end := strings.Index(l.rest[2:], "*/"); end >= 0 {
				l.take(end + len("/**/"))
			} else {
				l.fail("the comment is never closed")
			}
		default:
			return gap
		}
		if gap == "" {
			gap = " "
		}
	}
	return gap
}

func (l *lexer) restOfLine() string {
	line, _, _ := strings.Cut(l.rest, "\n")
	return line
}

func (l *lexer) take(size int) string {
	text := l.rest[:size]
	l.rest = l.rest[size:]
	l.line += strings.Count(text, "\n")
	return text
}

func (l *lexer) fail(format string, args ...any) {
	l.err, l.rest = invalidAt(l.line, format, args...), ""
}

// quotedSize returns 0 if the quote is not closed. A doubled mark stands for itself.
func quotedSize(text string, mark byte) int {
	for size := 1; ; size++ {
		i := strings.IndexByte(text[size:], mark)
		if i < 0 {
			return 0
		}
		if size += i + 1; size == len(text) || text[size] != mark {
			return size
		}
	}
}

func numberSize(text string) int {
	for i := 1; i < len(text); i++ {
		c := text[i]
		exponentSign := (c == '+' || c == '-') && (text[i-1] == 'e' || text[i-1] == 'E')
		if c != '.' && !exponentSign && !isWordByte(c) {
			return i
		}
	}
	return len(text)
}

func wordSize(text string) int {
	for i, r := range text {
		if isSpace(r) || r < utf8.RuneSelf && !isWordByte(byte(r)) {
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$'
}

// isSpace admits what editors and web pages leave behind, which SQLite would take as part of a name: a no-break or
// zero-width space, a byte order mark, and the end-of-file mark of DOS.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' || r == '\x1A' }
