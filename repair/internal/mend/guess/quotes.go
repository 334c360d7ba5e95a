package guess

import (
	"strings"

	"forge/repair/internal/mend/lex"
)

const maxQuotedLine = 400

// quotes mends a line whose quotes do not pair up, or pair up wrongly so that text is left outside.
func quotes(s *site) {
	from, to := s.Line(s.focus)
	if from >= len(s.Tokens) {
		return
	}
	start := s.At(from).Start
	line := s.Text[start:lex.LineEnd(s.Text, start)]
	if last := s.At(to - 1); last.Kind == lex.Unclosed && len(line) <= maxQuotedLine {
		s.pairQuotes(start, line)
		s.continueString(last)
	}
	for i := from; i < to; i++ {
		s.nestQuotes(i, to)
	}
}

// pairQuotes tries to add, change, escape or take out one quote, at every place in a line.
func (s *site) pairQuotes(start int, line string) {
	try := func(cost float64, what string, from, to int, text string) {
		if doubt, ok := s.doubtStrings(line[:from] + text + line[to:]); ok {
			s.propose(cost+doubt, what, Splice{start + from, start + to, text})
			s.changes[len(s.changes)-1].isRemark = s.endsBeforeRemark(line, from, text)
		}
	}
	for i := 0; i <= len(line); i++ {
		inWord := i > 0 && i < len(line) && lex.IsWordByte(line[i-1]) && lex.IsWordByte(line[i])
		for _, quote := range []string{`"`, "'"} {
			if !inWord && strings.Contains(line, quote) {
				try(2-float64(i)/float64(10*maxQuotedLine), "inserted a quote", i, i, quote)
			}
		}
		if i == len(line) || line[i] != '"' && line[i] != '\'' {
			continue
		}
		try(1.5-float64(i)/float64(10*maxQuotedLine), "changed a quote to match its mate", i, i+1, string('"'+'\''-line[i]))
		if i > 0 && line[i-1] == '\\' {
			try(1.5, "escaped a backslash", i, i, `\`)
		} else if i > 0 && i+1 < len(line) && lex.IsWordByte(line[i-1]) && (lex.IsWordByte(line[i+1]) || line[i+1] == ' ') {
			try(1, "escaped a quote", i, i, `\`)
		}
		if !fuses(line[:i], line[i+1:]) {
			try(strayQuoteCost(line, i), "deleted a quote", i, i+1, "")
		}
	}
}

// endsBeforeRemark reports whether a quote put at a place in a line comes before what is spaced like a comment.
func (s *site) endsBeforeRemark(line string, at int, quote string) bool {
	mark := " // "
	if s.Language == lex.Python {
		mark = " # "
	}
	return quote != "" && strings.Contains(line[at:], mark)
}

// strayQuoteCost is low for a quote that is doubled or ends its line, and high for one that likely opens a text.
func strayQuoteCost(line string, i int) float64 {
	if i > 0 && line[i-1] == line[i] || strings.TrimSpace(line[i+1:]) == "" && i > 0 && strings.ContainsRune(")]};:", rune(line[i-1])) {
		return 1
	}
	return 4
}

// doubtStrings says how much the strings of a line look like code. It fails if one has no end or holds a statement.
func (s *site) doubtStrings(line string) (doubt float64, ok bool) {
	tokens := s.Language.Scan(nil, line)
	for i, t := range tokens {
		if t.Kind == lex.Unclosed {
			return 0, false
		}
		if t.Kind != lex.String || strings.Contains(s.Text, t.Text) && s.isString(t.Text) {
			continue
		}
		body := t.Text[strings.IndexAny(t.Text, "\"'`/")+1 : max(len(t.Text)-1, strings.IndexAny(t.Text, "\"'`/")+1)]
		if i == 0 && len(tokens) == 1 && !strings.ContainsAny(s.At(s.from).Text[:1], `"'`) && strings.ContainsAny(body, "=(") {
			return 0, false
		}
		doubt += doubtText(body)
	}
	return doubt, true
}

// isString reports whether the fault's line already has this string.
func (s *site) isString(text string) bool {
	for _, t := range s.statement() {
		if t.Text == text && t.Kind == lex.String && len(text) > 1 {
			return doubtText(text[1:len(text)-1]) == 0
		}
	}
	return false
}

func doubtText(body string) float64 {
	doubt := 0.0
	for _, pair := range []string{"()", "[]", "{}"} {
		if strings.Count(body, pair[:1]) != strings.Count(body, pair[1:]) {
			doubt += 3
		}
	}
	trimmed := strings.TrimSpace(body)
	for _, sign := range []string{" + ", " % ", ".format(", " = ", `, "`, ", '"} {
		if strings.Contains(body, sign) {
			doubt += 1.5
		}
	}
	if trimmed == "" || strings.ContainsAny(trimmed[:1], ",:=+") || strings.ContainsAny(trimmed[len(trimmed)-1:], ",;+") {
		doubt++
	}
	if strings.HasPrefix(body, " ") {
		doubt += 0.2
	}
	return doubt
}

// continueString lets a Python string go on to a later line that has one quote of its kind.
func (s *site) continueString(open *lex.Token) {
	const mostLines = 30
	first := open.Start + strings.IndexAny(open.Text, "\"'`")
	quote, end := s.Text[first:first+1], open.End()
	next := strings.Index(s.Text[end:], quote) + end
	if s.Language != lex.Python || next < end || strings.Count(s.Text[end:next], "\n") > mostLines {
		return
	}
	if strings.Count(s.Text[next:lex.LineEnd(s.Text, next)], quote)%2 == 1 && !lex.IsWordByte((s.Text + " ")[next+1]) {
		s.propose(3+doubtText(s.Text[first+1:next]), "tripled the quotes of a string that spans lines", at(first, quote+quote), at(next, quote+quote))
	}
}

// nestQuotes escapes the quotes within a string that they cut in two, as in "say "hi" to".
func (s *site) nestQuotes(first, to int) {
	open := s.At(first)
	if open.Kind != lex.String || strings.Trim(open.Text, `'" `) == "," || s.Gap(first+1) != "" || s.At(first+1).Kind != lex.Name && s.At(first+1).Kind != lex.Number {
		return
	}
	quote := open.Text[len(open.Text)-1:]
	escapes := []Splice{at(open.End()-1, `\`)}
	for i := first + 2; i < to && quote != "`"; i++ {
		if t := s.At(i); t.Kind == lex.String && strings.HasPrefix(t.Text, quote) {
			escapes = append(escapes, at(t.Start, `\`))
			if s.Gap(i) == "" && !s.At(i+1).StartsValue() || s.At(i+1).First {
				s.propose(s.price(4, 8)+doubtText(s.Text[open.End():t.Start]), "escaped the quotes within a string", escapes[:len(escapes):len(escapes)]...)
				return
			}
			escapes = append(escapes, at(t.End()-1, `\`))
		}
	}
}
