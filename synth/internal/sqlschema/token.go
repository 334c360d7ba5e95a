package sqlschema

import (
	"slices"
	"strings"
)

type kind uint8

const (
	endOfText kind = iota
	word           // a keyword or a bare name
	quoted         // a name in "", `` or []
	literal        // a string in ''
	number
	symbol
	group // a pair of parentheses, and what is between them
)

// token is a piece of SQL. Parentheses nest as groups, so a search along a phrase stays at one depth.
type token struct {
	kind  kind
	text  string // as written; "(" for a group
	gap   string // what precedes it: nothing, a space, or a line break and its indentation
	line  int
	end   int // the line on which a group closes
	inner phrase
}

// is reports whether the token is one of these keywords or symbols.
func (t token) is(texts ...string) bool {
	return (t.kind == word || t.kind == symbol) &&
		slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(text, t.text) })
}

// value returns a name or a string without its quotes.
func (t token) value() string {
	if t.kind != quoted && t.kind != literal {
		return t.text
	}
	body, mark := t.text[1:len(t.text)-1], t.text[:1]
	if mark == "[" {
		return body
	}
	return strings.ReplaceAll(body, mark+mark, mark)
}

// phrase is a run of tokens.
type phrase []token

// at returns the token at i, or an endOfText token if there is none.
func (p phrase) at(i int) token {
	if i < 0 || i >= len(p) {
		return token{}
	}
	return p[i]
}

// from returns the tokens from i on, which may be none.
func (p phrase) from(i int) phrase { return p[min(i, len(p)):] }

// match returns how many tokens at the start of p fit the pattern, or 0 if they do not fit. A pattern is a list of
// steps. A step is a keyword or symbol, "()" for a group, "'" for a string or "_" for any token; "|" separates
// alternatives, and a final "?" makes the step optional.
func (p phrase) match(pattern string) int {
	n := 0
	for step := range strings.FieldsSeq(pattern) {
		step, optional := strings.CutSuffix(step, "?")
		if p.at(n).fits(step) {
			n++
		} else if !optional {
			return 0
		}
	}
	return n
}

func (t token) fits(step string) bool {
	for choice := range strings.SplitSeq(step, "|") {
		if t.is(choice) || choice == "()" && t.kind == group || choice == "'" && t.kind == literal ||
			choice == "_" && t.kind != endOfText {
			return true
		}
	}
	return false
}

func (p phrase) starts(pattern string) bool { return p.match(pattern) > 0 }

// is reports whether the pattern fits the whole phrase.
func (p phrase) is(pattern string) bool { return len(p) > 0 && p.match(pattern) == len(p) }

// find returns the first index at which the pattern fits, or -1.
func (p phrase) find(pattern string) int {
	for i := range p {
		if p[i:].starts(pattern) {
			return i
		}
	}
	return -1
}

// split cuts the phrase at a keyword or symbol. The AND of a BETWEEN does not count.
func (p phrase) split(separator string) []phrase {
	var parts []phrase
	start, inBetween := 0, false
	for i, t := range p {
		switch {
		case t.is("BETWEEN"):
			inBetween = true
		case inBetween && t.is("AND"):
			inBetween = false
		case t.is(separator):
			parts, start = append(parts, p[start:i]), i+1
		}
	}
	return append(parts, p[start:])
}

// bare returns the phrase without the parentheses around all of it.
func (p phrase) bare() phrase {
	for p.is("()") {
		p = p[0].inner
	}
	return p
}

// flat returns every token in order, with parentheses as symbols.
func (p phrase) flat() phrase {
	var all phrase
	var visit func(phrase)
	visit = func(p phrase) {
		for _, t := range p {
			if t.kind != group {
				all = append(all, t)
				continue
			}
			all = append(all, token{kind: symbol, text: "(", gap: t.gap, line: t.line})
			visit(t.inner)
			all = append(all, token{kind: symbol, text: ")", line: max(t.end, all[len(all)-1].line)})
		}
	}
	visit(p)
	return all
}

// mentions reports whether the name occurs at any depth.
func (p phrase) mentions(name string) bool {
	return slices.ContainsFunc(p, func(t token) bool {
		return t.kind != literal && sameName(t.value(), name) || t.inner.mentions(name)
	})
}

// sql returns the phrase as it was written, without comments and blank lines.
func (p phrase) sql() string {
	var b strings.Builder
	for _, t := range p.flat() {
		b.WriteString(t.gap)
		b.WriteString(t.text)
	}
	return strings.TrimSpace(b.String())
}

// String returns the phrase for a message: on one line, and cut short if it is long.
func (p phrase) String() string {
	const longest = 120
	text := []rune(strings.Join(strings.Fields(p.sql()), " "))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}

// fold lowers ASCII letters only, as SQLite does when it compares names.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func sameName(a, b string) bool { return len(a) == len(b) && fold(a) == fold(b) }

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
