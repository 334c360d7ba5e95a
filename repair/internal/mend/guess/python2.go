package guess

import (
	"regexp"
	"strings"

	"forge/repair/internal/mend/lex"
)

var (
	longNumber  = regexp.MustCompile(`^(0[xX][\da-fA-F]+|\d+)[lL]$`)
	zeroLedText = regexp.MustCompile(`^0+[1-9]\d*$`)
)

func printStatements(code *lex.Code) []Change {
	var changes []Change
	for i := range code.Tokens {
		if change, ok := printCall(code, i); ok && (len(changes) == 0 || change.Splices[0].Start > lastEnd(changes)) {
			changes = append(changes, change)
		}
	}
	return changes
}

func lastEnd(changes []Change) int {
	splices := changes[len(changes)-1].Splices
	return splices[len(splices)-1].End
}

// printCall turns a print or exec statement whose brackets and quotes are in order into a call.
func printCall(code *lex.Code, i int) (Change, bool) {
	word, first := code.At(i), code.At(i+1)
	if !word.Is("print", "exec") || first.First || word.Parent >= 0 || !word.First && !code.At(i-1).Is(":", ";") {
		return Change{}, false
	}
	_, end := code.Statement(i)
	if semicolon := code.Find(i, end, ";"); semicolon >= 0 {
		end = semicolon
	}
	isStatement := first.Kind == lex.Name || first.IsLiteral() || first.Is("{", "not", "lambda", "`", "~") || first.Is("[", ">>") && code.Gap(i+1) != ""
	if !isStatement || code.HasLoose(i, end) || first.Is(">>") && end == i+2 {
		return Change{}, false
	}
	open, closing := Splice{word.End(), first.Start, "("}, at(code.At(end-1).End(), ")")
	splices := []Splice{open}
	if last := code.At(end - 1); last.Is(",") {
		closing.Text = ` end=" ")`
	}
	if comma := code.Find(i, end, ","); first.Is(">>") && (comma < 0 || comma == end-1) {
		splices[0] = Splice{word.End(), code.At(i + 2).Start, "(file="}
	} else if first.Is(">>") {
		splices[0].End = code.At(comma + 1).Start
		closing.Text = strings.TrimSuffix(closing.Text, ")") + ", file=" + code.Text[code.At(i+2).Start:code.At(comma-1).End()] + ")"
	}
	if in := code.Find(i, end, "in"); word.Is("exec") && in > 0 {
		splices = append(splices, Splice{code.At(in - 1).End(), code.At(in).End(), ","})
	}
	return Change{Splices: append(splices, closing), what: "made a call of a Python 2 " + word.Text + " statement"}, true
}

// python2 rewrites the forms that Python 3 dropped.
func python2(s *site) {
	for i, t := range s.statement() {
		if change, ok := printCall(s.Code, i); ok {
			s.propose(0.5, change.what, change.Splices...)
		}
		switch next := s.At(i + 1); {
		case t.Is("print") && !next.First && !next.Is("(") && len(s.Loose) > 0:
			s.prepend(i+1, "(", 1.5)
		case t.Is("except"):
			s.exceptComma(i)
		case t.Is("raise"):
			s.raiseComma(i)
		case t.Is("<") && next.Is(">"):
			s.propose(1, "", s.replacing(i, i+1, "!="))
		case t.Is("`"):
			s.backticks(i)
		case t.Is("lambda") && next.Is("(") && next.Mate >= 0 && s.Find(i+2, next.Mate, ",") < 0:
			s.propose(2, "", s.replacing(i+1, i+1, ""), over(s.At(next.Mate), ""))
		case t.Kind == lex.String && strings.HasPrefix(strings.ToLower(t.Text), "ur"):
			s.propose(1, `deleted the "u" of a raw string`, Splice{t.Start, t.Start + 1, ""})
		}
	}
	s.oldNumbers()
}

func (s *site) exceptComma(i int) {
	comma, colon := s.Find(i, s.to, ","), s.Find(i, s.to, ":")
	if comma < 0 {
		return
	}
	name := s.At(comma + 1).Text
	if name != "" && (name == strings.ToLower(name) || len(name) == 1) && !s.At(comma+2).Is(".", ",") {
		s.propose(1, "", Splice{s.At(comma - 1).End(), s.At(comma + 1).Start, " as "})
	} else if colon > comma {
		s.propose(1, "", at(s.At(i+1).Start, "("), at(s.At(colon-1).End(), ")"))
	}
}

func (s *site) raiseComma(i int) {
	comma := s.Find(i, s.to, ",")
	if comma < 0 || comma+1 == s.to {
		return
	}
	const what = "made a call of a Python 2 raise statement"
	open, end := Splice{s.At(comma).Start, s.At(comma + 1).Start, "("}, at(s.At(s.to-1).End(), ")")
	if second := s.Find(comma+1, s.to, ","); second > 0 && second+1 < s.to {
		s.propose(1, what, open, Splice{s.At(second).Start, s.At(second + 1).Start, ").with_traceback("}, end)
	} else {
		s.propose(1, what, open, end)
	}
}

// backticks are Python 2's repr within a statement, and Markdown's around one.
func (s *site) backticks(open int) {
	switch mate := s.Find(open+1, len(s.Tokens), "`"); {
	case mate < 0 || mate == open+1:
	case s.At(open).First && s.At(open).Parent < 0 || mate >= s.to:
		s.propose(1, "", s.removing(open, open), over(s.At(mate), ""))
	default:
		s.propose(2, "", s.replacing(open, open, "repr("), over(s.At(mate), ")"))
	}
}

// oldNumbers rewrites the long and zero-led numbers of the statement. Those that look like file modes stay octal.
func (s *site) oldNumbers() {
	var splices []Splice
	for _, t := range s.statement() {
		switch {
		case t.Kind != lex.Number:
		case longNumber.MatchString(t.Text):
			splices = append(splices, over(t, t.Text[:len(t.Text)-1]))
		case !zeroLedText.MatchString(t.Text):
		case len(t.Text) > 2 && !strings.ContainsAny(t.Text, "89"):
			splices = append(splices, over(t, "0o"+t.Text[1:]))
		default:
			splices = append(splices, over(t, strings.TrimLeft(t.Text, "0")))
		}
	}
	s.propose(1.5, "rewrote Python 2 numbers", splices...)
}
