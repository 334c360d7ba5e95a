package guess

import (
	"strings"

	"forge/internal/text"
	"forge/repair/internal/mend/lex"
)

// separators puts a sign between two values that have none.
func separators(s *site) {
	for i, t := range s.near() {
		before := s.At(i - 1)
		if !before.EndsValue() && !before.Is("...") || !t.StartsValue() && !t.Is("...", "lambda") || s.StartsStatement(i) {
			continue
		}
		if t.Parent >= 0 {
			s.separateItems(i)
		} else {
			s.separateValues(i)
		}
		switch {
		case t.First:
		case before.Kind == lex.String && t.Kind != lex.String && strings.Contains(before.Text, "%"):
			s.prepend(i, "%", 2)
		case t.Kind == lex.Name && (s.Gap(i) == "" && (len(t.Text) > 2 || !s.At(i+1).First) || s.At(i+1).Is("(") && (before.Kind != lex.Name || s.model.Uses(before.Text) > 1) || before.Is("self")):
			s.prepend(i, ".", 3)
		}
		if (before.Kind == lex.String) != (t.Kind == lex.String) && !t.First && !t.Opens() {
			s.prepend(i, "+", 3.8)
		}
	}
	s.separateAll()
}

func (s *site) separateItems(i int) {
	t, before, opener := s.At(i), s.At(i-1), s.At(s.At(i).Parent)
	cost := 2.0
	if before.Kind == lex.Name && t.Kind == lex.Name {
		cost = 3
	}
	if t.First {
		s.append(i, ",", cost-0.5)
		return
	}
	s.prepend(i, ",", cost)
	startsItem := s.At(i-2).Is(",") || s.At(i-2).Opens()
	switch {
	case opener.Is("{") && startsItem:
		s.prepend(i, ":", 2)
	case opener.Is("(") && startsItem && before.Kind == lex.Name:
		s.prepend(i, "=", 3.5)
	case s.Find(t.Parent+1, i, "lambda") >= 0:
		s.prepend(i, ":", 2.5)
	}
}

func (s *site) separateValues(i int) {
	start, end := s.Statement(i)
	t, before, head := s.At(i), s.At(i-1), s.At(start)
	areWords := before.Kind == lex.Name && t.Kind == lex.Name
	isList := s.Find(start, end, ",") >= 0 || head.Is("import", "from", "return", "global", "for")
	if isList || before.Kind != lex.Name && t.Kind != lex.Name {
		s.prepend(i, ",", 5)
	}
	switch {
	case head.Is("if", "elif", "while", "assert"):
		s.prepend(i, "==", 5)
	case s.Find(start, i, "lambda") >= 0:
		s.prepend(i, ":", 2.5)
	case head.Kind == lex.Name && s.Find(start, end, "=") < 0 && (!areWords || s.At(i+1).Is("(", ".", "[")):
		s.prepend(i, "=", 4)
	}
}

// separateAll puts commas between all the values in the brackets at the fault, as a printed array needs.
func (s *site) separateAll() {
	opener := max(s.At(s.focus).Parent, s.At(s.Index(s.fault.End)-1).Parent)
	for s.At(s.At(opener).Parent).Is("[") {
		opener = s.At(opener).Parent
	}
	var commas []Splice
	for i := opener + 2; i < s.At(opener).Mate; i++ {
		t, before := s.At(i), s.At(i-1)
		isSigned := t.Is("-") && s.Gap(i+1) == "" && s.At(i+1).Kind == lex.Number
		if before.EndsValue() && (t.StartsValue() || isSigned) && s.Gap(i) != "" {
			if before.Kind == lex.Name && t.Kind == lex.Name && !s.At(opener).Is("[") {
				return
			}
			commas = append(commas, at(before.End(), ","))
		}
	}
	if len(commas) > 1 {
		s.propose(3.5, "inserted "+text.Count(len(commas), "comma"), commas...)
	}
}
