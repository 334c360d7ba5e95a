package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"forge/internal/text"
)

var stringPrefixes = text.Words("r b u f t rb br fr rf tr rt ur")

type scanner struct {
	language *Language
	text     string
	at       int
	tokens   []Token
	indent   int
	first    bool
	// braces has, for each open brace, whether it began a template's substitution.
	braces []bool
}

// Scan appends the tokens of a text with LF line ends, and leaves their brackets unpaired.
func (l *Language) Scan(tokens []Token, text string) []Token {
	s := scanner{language: l, text: text, tokens: tokens, indent: Width(text), first: true}
	for s.at < len(text) {
		if !s.skip() {
			s.token()
		}
	}
	return s.tokens
}

// skip passes a space, a line end or a comment.
func (s *scanner) skip() bool {
	switch rest := s.text[s.at:]; {
	case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\f' || rest[0] == '\r':
		s.at++
	case rest[0] == '\n':
		s.at++
		s.indent, s.first = Width(rest[1:]), true
	case s.language == Python && strings.HasPrefix(rest, "\\\n"):
		s.at += 2
	case strings.HasPrefix(rest, s.language.comment) || s.at == 0 && strings.HasPrefix(rest, "#!"):
		s.at = LineEnd(s.text, s.at)
	case s.language != Python && strings.HasPrefix(rest, "/*"):
		comment, _, closed := strings.Cut(rest[2:], "*/")
		if s.at += len(comment) + len("/**/"); !closed {
			s.at = len(s.text)
		}
	default:
		return false
	}
	return true
}

func (s *scanner) emit(kind Kind, end int) {
	s.tokens = append(s.tokens, Token{Text: s.text[s.at:end], Start: s.at, Indent: s.indent, Mate: -1, Parent: -1, Kind: kind, First: s.first})
	s.at, s.first = end, false
}

func (s *scanner) last() *Token {
	if len(s.tokens) == 0 {
		return &Token{}
	}
	return &s.tokens[len(s.tokens)-1]
}

func (s *scanner) token() {
	rest := s.text[s.at:]
	switch b := rest[0]; {
	case isDigit(b) || b == '.' && len(rest) > 1 && isDigit(rest[1]):
		s.number()
	case b == '`' && s.language == JavaScript:
		s.template(s.at + 1)
	case b == '"' || b == '\'' && !s.isApostrophe() || b == '`' && s.language == Go:
		s.quoted(s.at)
	case b == '/' && s.language == JavaScript && s.pattern():
	case s.wordEnd(s.at) > s.at:
		s.word()
	default:
		s.sign()
	}
}

// isApostrophe tells the quote in JSX text such as "don't" from one that opens a string.
func (s *scanner) isApostrophe() bool {
	last := s.last()
	return s.language == JavaScript && last.Kind == Name && last.End() == s.at && s.wordEnd(s.at+1) > s.at+1 &&
		strings.Count(s.text[s.at:min(LineEnd(s.text, s.at), s.at+200)], "'")%2 == 1
}

func (s *scanner) wordEnd(at int) int {
	for at < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[at:])
		switch {
		case size == 1 && IsWordByte(s.text[at]): // also a byte of another encoding
		case size > 1 && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit):
		case s.language == JavaScript && (r == '$' || r == '#'):
		default:
			return at
		}
		at += size
	}
	return at
}

func (s *scanner) word() {
	end := s.wordEnd(s.at)
	word, next := s.text[s.at:end], s.text[end:min(end+1, len(s.text))]
	switch {
	case s.language == Python && (next == `"` || next == "'") && stringPrefixes[strings.ToLower(word)]:
		s.quoted(end)
	case s.language.keywords[word] && (s.language != JavaScript || !s.last().Is(".", "?.")):
		s.emit(Keyword, end)
	default:
		s.emit(Name, end)
	}
}

func (s *scanner) number() {
	end := s.wordEnd(s.at)
	if strings.HasPrefix(s.text[end:], ".") && !strings.HasPrefix(s.text[end:], "...") {
		end = s.wordEnd(end + 1)
	}
	if rest := s.text[end:]; s.text[end-1]|0x20 == 'e' && len(rest) > 1 && (rest[0] == '-' || rest[0] == '+') && isDigit(rest[1]) {
		end = s.wordEnd(end + 1)
	}
	s.emit(Number, end)
}

// quoted reads a string whose first quote is at an offset.
func (s *scanner) quoted(at int) {
	quote := s.text[at : at+1]
	if rest := s.text[at:]; s.language == Python && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''")) {
		quote = rest[:3]
	}
	for at += len(quote); at < len(s.text); at++ {
		switch b := s.text[at]; {
		case b == '\\' && quote != "`":
			at++
		case b == quote[0] && strings.HasPrefix(s.text[at:], quote):
			s.emit(String, at+len(quote))
			return
		case b == '\n' && len(quote) == 1 && quote != "`":
			s.emit(Unclosed, at)
			return
		}
	}
	s.emit(Unclosed, len(s.text))
}

// template reads a template's text up to its end or its next substitution.
func (s *scanner) template(at int) {
	for ; at < len(s.text); at++ {
		switch {
		case s.text[at] == '\\':
			at++
		case s.text[at] == '`':
			s.emit(String, at+1)
			return
		case strings.HasPrefix(s.text[at:], "${"):
			s.emit(String, at)
			s.emit(Sign, at+2)
			s.braces = append(s.braces, true)
			return
		}
	}
	s.emit(Unclosed, len(s.text))
}

// pattern reads a regular expression, if one starts here.
func (s *scanner) pattern() bool {
	const longest = 2000
	if last := s.last(); last.EndsValue() || last.Is("<", "++", "--") || strings.HasPrefix(s.text[s.at:], "/>") {
		return false
	}
	inClass := false
	for at := s.at + 1; at < min(len(s.text), s.at+longest) && s.text[at] != '\n'; at++ {
		switch b := s.text[at]; {
		case b == '\\':
			at++
		case b == '[' || b == ']':
			inClass = b == '['
		case b == '/' && !inClass:
			s.emit(String, s.wordEnd(at+1))
			return true
		}
	}
	return false
}

func (s *scanner) sign() {
	rest := s.text[s.at:]
	_, size := utf8.DecodeRuneInString(rest)
	for longer := 2; longer <= min(3, len(rest)) && !IsWordByte(rest[1]) && rest[1] != ' '; longer++ {
		if s.language.signs[rest[:longer]] {
			size = longer
		}
	}
	s.emit(Sign, s.at+size)
	if s.language != JavaScript {
		return
	}
	if top := len(s.braces) - 1; rest[0] == '{' {
		s.braces = append(s.braces, false)
	} else if rest[0] == '}' && top >= 0 {
		resumes := s.braces[top]
		if s.braces = s.braces[:top]; resumes {
			s.template(s.at)
		}
	}
}

// LineStart returns the offset of the line that holds an offset.
func LineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// LineEnd returns the offset of the first line end from an offset on, or the text's length.
func LineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i
	}
	return len(text)
}
