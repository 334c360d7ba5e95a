package guess

import (
	"strings"

	"forge/repair/internal/mend/lex"
)

// pythonKeywords puts in the keyword that a statement or a comprehension lacks.
func pythonKeywords(s *site) {
	s.leadingKeyword()
	for i, t := range s.statement() {
		before, start := s.At(i-1), max(s.from, t.Parent+1)
		if i == s.from {
			continue
		}
		if t.Is("in") && before.Kind == lex.Name && s.At(i-2).EndsValue() && t.Parent >= 0 {
			s.prepend(i-1, "for", 2.5)
		}
		s.completeExpression(i)
		if !before.EndsValue() || !t.StartsValue() && !t.Is("*") {
			continue
		}
		for _, pair := range [][2]string{{"for", "in"}, {"from", "import"}, {"with", "as"}, {"except", "as"}, {"if", "else"}} {
			if first := s.Find(start, i, pair[0]); first >= 0 && s.Find(first, s.to, pair[1]) < 0 && (pair[0] != "if" || first > s.from) {
				s.prepend(i, pair[1], 2.5)
			}
		}
		if s.At(s.from).Is("if", "elif", "while") {
			s.prepend(i, "and", 5.5)
			s.prepend(i, "in", 5.5)
		}
	}
}

// completeExpression supplies what a comprehension or a test for None lacks at a token.
func (s *site) completeExpression(i int) {
	t, before, after := s.At(i), s.At(i-1), s.At(i+1)
	equals := s.Find(s.from, i, "=", "return")
	switch {
	case t.Is("not") && before.EndsValue() && after.Is("None"):
		s.prepend(i, "is", 2)
	case t.Is("for") && before.Opens() && after.Kind == lex.Name && s.At(i+2).Is("in"):
		s.propose(3, "", at(t.Start, after.Text+" "))
	case t.Is("for") && t.Parent < 0 && equals >= 0 && before.EndsValue():
		s.propose(3, "", at(s.At(equals+1).Start, "["), at(s.At(s.to-1).End(), "]"))
	case t.Is("as") && after.Kind == lex.Name && s.At(i+2).Is("in"):
		s.replace(i, "for", 3)
	}
}

func (s *site) leadingKeyword() {
	head, next := s.At(s.from), s.At(s.from+1)
	if from := s.Find(s.from, s.to, "from"); head.Is("import") && from > s.from+1 && from < s.to-1 {
		module := Splice{s.At(from - 1).End(), s.At(s.to - 1).End(), ""}
		s.propose(2, `moved "from" before "import"`, at(head.Start, s.Text[s.At(from).Start:module.End]+" "), module)
	}
	if head.Kind != lex.Name {
		return
	}
	isHeader := s.At(s.to-1).Is(":") && s.to < len(s.Tokens)
	isSignature := next.Is("(") && next.Mate >= 0 && s.At(next.Mate+1).Is(":", "->")
	isClass := head.Text[:1] != strings.ToLower(head.Text[:1]) && !s.At(s.from+2).Is("self")
	lead := func(keyword string, cost float64) { s.propose(cost, "", at(head.Start, keyword+" ")) }
	switch {
	case s.Find(s.from, s.to, "import") > 0:
		lead("from", 3)
	case isClass && (isSignature || next.Is(":") && isHeader && s.At(s.to).Indent > head.Indent):
		lead("class", 3.5)
	case isSignature:
		lead("def", 3.5)
	case isHeader && s.Find(s.from, s.to, "as") > 0:
		lead("with", 3)
	case isHeader && s.Find(s.from, s.to, "in") > 0:
		lead("for", 3.5)
	case isHeader && s.Find(s.from, s.to, "==", "!=", "<", ">", "<=", ">=", "is") > 0:
		lead("if", 3.5)
	}
}

// keywordNames gives an underscore to a keyword that is assigned or declared as a name, wherever it is used as one.
func keywordNames(s *site) {
	for i, t := range s.statement() {
		if t.Kind != lex.Keyword || t.Is("return") || !s.At(i+1).Is("=") && (!s.At(s.from).Is("def") || !s.isUsedAsName(i)) {
			continue
		}
		s.rename(t.Text, t.Text+"_", s.isUsedAsName)
		return
	}
}

// rename changes a word that cannot be a name, at each place that passes a test.
func (s *site) rename(old, name string, isUse func(int) bool) {
	var splices []Splice
	for i := range s.Tokens {
		if s.At(i).Text == old && isUse(i) {
			splices = append(splices, over(s.At(i), name))
		}
	}
	s.propose(3.5, `renamed "`+old+`" to "`+name+`"`, splices...)
}

func (s *site) isUsedAsName(i int) bool {
	before, after := s.At(i-1), s.At(i+1)
	return before.Is(".", "def") || after.Is("=", ",", ")", "]", "==") || after.Is(".") && s.Gap(i+1) == "" ||
		!s.At(i).First && before.Kind == lex.Sign && !before.Closes() && !before.Is(":") && after.First
}
