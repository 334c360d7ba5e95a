package guess

import (
	"slices"
	"strings"

	"forge/repair/internal/mend/lex"
)

// longStrings ends a string that may span lines and lacks its end. Each such string after it is inside out, so the one
// to end may be an earlier one.
func longStrings(s *site) {
	const most = 10
	isUnclosed := func(i int) bool { return s.At(i).Kind == lex.Unclosed }
	if !slices.ContainsFunc(s.Loose, isUnclosed) {
		return
	}
	for i, tried := min(len(s.Tokens)-1, s.focus+1), 0; i >= 0 && tried < most; i-- {
		if t := s.At(i); longQuote(t) != "" && (isUnclosed(i) || strings.Contains(t.Text, "\n")) {
			tried++
			for n, end := range stringEnds(s.Text, t) {
				s.propose(2+0.5*float64(n), "closed a string", end)
				s.changes[len(s.changes)-1].isRemark = true // the comments that the string had swallowed come back
			}
		}
	}
}

// insideOutStrings finds the first of Python's triple quotes that has lost its mate. The parser reports only what comes
// of that, which may be far below.
func insideOutStrings(code *lex.Code) []Change {
	if !slices.ContainsFunc(code.Loose, func(i int) bool { return code.At(i).Kind == lex.Unclosed }) {
		return nil
	}
	for i := range code.Tokens {
		t := code.At(i)
		quote := longQuote(t)
		if len(quote) != 3 || !strings.Contains(t.Text, "\n") || strings.Count(code.Text, quote)%2 == 0 {
			continue
		}
		if start := lostOpening(code, i); start >= 0 {
			return oneChange("opened a string", []Splice{at(start, quote)})
		}
		// What ends this string comes right under a header, so it was meant to start a docstring.
		body := strings.TrimRight(strings.TrimSuffix(t.Text, quote), "r")
		if t.Kind == lex.String && strings.HasSuffix(strings.TrimRight(body, " \t"), ":\n") {
			return oneChange("closed a string", stringEnds(code.Text, t)[:1])
		}
	}
	return nil
}

// lostOpening returns where the docstring starts that a token's quotes were meant to end, or -1.
func lostOpening(code *lex.Code, quotes int) int {
	const mostLines = 60
	t, start := code.At(quotes), -1
	if !t.First && code.At(quotes-1).Kind != lex.Name && !code.At(quotes-1).Is(".") || !strings.HasPrefix(t.Text[3:], "\n") {
		return -1
	}
	for line, n := lex.LineStart(code.Text, t.Start), 0; line > 0 && n < mostLines; n++ {
		text := code.Text[line:min(t.Start, lex.LineEnd(code.Text, line))]
		if body := strings.TrimLeft(text, " \t"); body != "" && lex.Width(text) < t.Indent {
			break
		} else if body != "" {
			start = line + len(text) - len(body)
		}
		line = lex.LineStart(code.Text, line-1)
	}
	if start < 0 || !startsToken(code, start) || !code.At(code.Index(start)-1).Is(":") || isCode(code.Text[start:min(t.Start, lex.LineEnd(code.Text, start))]) ||
		code.At(code.Index(start)).Kind != lex.Name {
		return -1
	}
	return start
}

func longQuote(t *lex.Token) string {
	text := strings.TrimLeft(t.Text, "rbfuRBFU")
	for _, quote := range []string{`"""`, "'''", "`"} {
		if t.Kind != lex.Sign && strings.HasPrefix(text, quote) {
			return quote
		}
	}
	return ""
}

// stringEnds returns the ways to end a long string, the likeliest first. None takes in a line that looks like code.
func stringEnds(text string, t *lex.Token) []Splice {
	quote, end := longQuote(t), lex.LineEnd(text, t.Start)
	var ends []Splice
	if line := strings.TrimRight(text[t.Start:end], " "); !t.First && len(strings.TrimRight(line, ");,")) > len(quote) && strings.ContainsAny(line[len(line)-1:], ");,") {
		ends = append(ends, at(t.Start+len(strings.TrimRight(line, ");,")), quote))
	}
	for inExample := false; end < t.End(); {
		line := text[end+1 : lex.LineEnd(text, end+1)]
		body := strings.TrimSpace(line)
		inExample = body != "" && (inExample || strings.HasPrefix(body, ">>>"))
		if body != "" && (lex.Width(line) < t.Indent || lex.Width(line) == t.Indent && !inExample && isCode(body)) {
			break
		}
		end += 1 + len(line)
	}
	held := strings.TrimRight(text[t.Start:min(end, t.End())], " \t\n")
	if short := strings.TrimRight(held, quote[:1]); len(short) >= len(quote) && short != held && len(held)-len(short) < len(quote) {
		return slices.Insert(ends, 0, at(t.Start+len(held), quote[len(held)-len(short):]))
	}
	return append(ends, at(t.Start+len(held), quote))
}

// isCode reports whether a line that is not blank starts more like a statement or a comment than like a sentence.
func isCode(line string) bool {
	words := strings.Fields(line)
	start := strings.Join(words[:min(2, len(words))], " ")
	if first := strings.TrimSuffix(words[0], ":"); lex.Python.IsKeyword(first) {
		return len(words) < 5 || strings.HasSuffix(line, ":") || strings.ContainsAny(line, "=([") || first == "from" && words[2] == "import"
	}
	return strings.ContainsAny(words[0], "=(#@[)}") || strings.Contains(start, "=") || strings.HasSuffix(line, ";") || strings.HasSuffix(line, "{")
}
