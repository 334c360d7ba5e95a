package guess

import (
	"strings"

	"forge/repair/internal/mend/lex"
)

// Python has so little punctuation that some sign between any two words makes prose parse. So the kinds in this file
// propose a token only where its surroundings call for it.

// headers completes the first line of a block.
func headers(s *site) {
	previous, _ := s.Statement(s.from - 1)
	for _, start := range []int{previous, s.from} {
		_, end := s.Statement(start)
		if head := s.At(start); blockKeywords[head.Text] || head.Is("match", "case") {
			s.completeHeader(start, min(end, start+maxStatement))
		}
	}
}

func (s *site) completeHeader(start, end int) {
	head, last := s.At(start), s.At(end-1)
	switch {
	case last.Is(";", ",", ".") && s.At(end).First:
		s.replace(end-1, ":", 1)
	case !last.Is(":") && s.At(end).First:
		s.edit(end, 0.5, at(last.End(), ":"))
	}
	for i := start + 1; i < end; i++ {
		if t := s.At(i); t.Parent < 0 && (s.At(i-1).EndsValue() || i == start+1) && (t.Kind == lex.Name || t.Kind == lex.Keyword) {
			s.prepend(i, ":", 3.5)
		}
	}
	switch name := s.At(start + 1); {
	case head.Is("def") && name.Kind == lex.Name && (s.At(start+2).Is(":") || start+2 == end):
		s.propose(1, "", at(name.End(), s.parameters(start)))
	case head.Is("def") && name.Kind == lex.Name && s.At(start+2).Kind == lex.Name && last.Is(":"):
		s.propose(4, "", Splice{name.End(), s.At(start + 2).Start, "("}, at(last.Start, ")"))
	case head.Is("def") && name.Is("class"):
		s.propose(3, "", s.removing(start, start))
	case head.Is("else") && end > start+2 && last.Is(":"):
		s.replace(start, "elif", 2.5)
	case head.Is("elif") && name.Is(":"):
		s.replace(start, "else", 2)
	case head.Is("else") && s.says("'except'"):
		s.replace(start, "except", 4)
	case head.Is("elif"):
		s.replace(start, "if", 5.5)
	}
}

// parameters returns those for a function that has no list of them.
func (s *site) parameters(def int) string {
	for i := def + 2; i < len(s.Tokens) && (!s.At(i).First || s.At(i).Indent > s.At(def).Indent); i++ {
		if s.At(i).Is("self") {
			return "(self)"
		}
	}
	return "()"
}

// confusions are the signs that people write for others, within brackets and outside them, with the cost of each.
var confusions = []struct {
	written, meant  string
	inside, outside float64
}{
	{"=", "==", 4, 3}, {"=", ":", 3, 0}, {"==", "=", 4, 4}, {":", ",", 3.5, 6.5}, {":", "=", 3.5, 4.5},
	{",", ":", 3.5, 6}, {";", ",", 2, 6}, {";", ":", 3, 3}, {".", ",", 3, 5}, {",", ".", 6, 6},
	{"as", "in", 4, 4}, {"=", "in", 4.5, 3.5}, {"in", "as", 0, 5}, {"-", "_", 5, 4}, {"/", `\`, 0, 6},
}

func pythonReplacements(s *site) {
	for i, t := range s.near() {
		for _, c := range confusions {
			cost := c.outside
			if t.Parent >= 0 {
				cost = c.inside
			}
			if t.Text != c.written || cost == 0 {
				continue
			}
			if c.meant != "_" {
				s.replace(i, c.meant, cost+s.doubtReplacement(i, c.meant))
			} else if s.Gap(i)+s.Gap(i+1) == "" && !t.First && s.At(i-1).Kind == lex.Name && s.At(i+1).Kind == lex.Name {
				s.propose(cost+1, `replaced "-" with "_"`, over(t, "_"))
			}
		}
	}
}

// doubtReplacement is what the statement adds to the cost of a confusion: "==" belongs in a condition.
func (s *site) doubtReplacement(i int, meant string) float64 {
	start, _ := s.Statement(i)
	if meant != "==" {
		return 0
	}
	if s.At(start).Is("if", "elif", "while", "assert", "return") || s.Find(max(start, s.At(i).Parent+1), i, "if", "and", "or") >= 0 {
		return -2
	}
	if s.At(i).Parent < 0 {
		return 4
	}
	return 0
}

// strayTokens takes out a word that is doubled, or signs that stand where no operand needs them.
func strayTokens(s *site) {
	for i, t := range s.near() {
		before, after := s.At(i-1), s.At(i+1)
		switch {
		case s.isDoubled(i) && !t.Opens() && !t.Closes():
			s.remove(i, 3)
		case t.Kind != lex.Sign || t.Opens() || t.Closes():
		case before.Opens() && (after.Closes() || t.Is("%")) && !t.Is(",", "."): // it stands for an operand
		case t.First || after.First:
			s.remove(i, 4)
		case !before.EndsValue() || !after.StartsValue() || after.Opens():
			s.remove(i, 4.5)
		default:
			s.remove(i, 7)
		}
		s.strayRun(i)
	}
}

// strayRun takes out several signs at the start or the end of a line, or the stars that make text bold.
func (s *site) strayRun(from int) {
	isStray := func(t *lex.Token) bool { return t.Kind == lex.Sign && !t.Opens() && !t.Closes() }
	if !isStray(s.At(from)) || !s.At(from).First && s.At(from-1).Text == s.At(from).Text {
		return
	}
	to := from
	for isStray(s.At(to+1)) && !s.At(to+1).First {
		to++
	}
	if to > from && (s.At(from).First || s.At(to+1).First) {
		s.propose(5, "", s.removing(from, to))
	}
	if to > from && strings.Trim(s.Text[s.At(from).Start:s.At(to).End()], ".") == "" {
		s.propose(2.5, "", s.replacing(from, to, "..."))
	}
	for mate := from + 2; s.At(from).Is("**", "*") && s.Gap(from+1) == "" && mate < min(len(s.Tokens), from+maxSpan); mate++ {
		if s.At(mate).Text == s.At(from).Text && s.Gap(mate) == "" && !s.At(mate+1).StartsValue() || s.At(mate).Text == s.At(from).Text && s.At(mate+1).First {
			s.propose(2.5, "removed the stars of emphasis", s.replacing(from, from, ""), over(s.At(mate), ""))
			return
		}
	}
}

// spacedNames joins two words with an underscore, if the file has that name or they are all that is assigned to.
func spacedNames(s *site) {
	for i, t := range s.statement() {
		before := s.At(i - 1)
		if t.First || t.Kind != lex.Name || before.Kind != lex.Name || s.Gap(i) != " " {
			continue
		}
		join := Splice{before.End(), t.Start, "_"}
		if s.model.Uses(before.Text+"_"+t.Text) > 0 {
			s.propose(1, `joined two words with "_"`, join)
		} else if (before.First || s.At(i-2).Is("def", "class")) && s.At(i+1).Is("=", "(", ":") && s.model.Uses(t.Text) < 2 && !foreignKeywords[before.Text] && (!before.First || s.At(i+1).Is("=")) {
			s.propose(5, `joined two words with "_"`, join)
		}
	}
}

// pythonFusedWords parts a number from the name that it multiplies, and a keyword from the word after it. A name that
// starts with a digit gets an underscore.
func pythonFusedWords(s *site) {
	for i, t := range s.statement() {
		digits := len(t.Text) - len(strings.TrimLeft(t.Text, "0123456789."))
		if t.Kind == lex.Number && digits < len(t.Text) && (len(t.Text) == digits+1 || s.model.Uses(t.Text[digits:]) > 0) {
			s.propose(4, "", at(t.Start+digits, "*"))
		}
		if t.Kind == lex.Number && digits < len(t.Text) && t.First && s.At(i+1).Is("=") {
			s.rename(t.Text, "_"+t.Text, func(int) bool { return true })
		}
		for _, cut := range s.cuts(t) {
			if s.Language.IsKeyword(t.Text[:cut]) && i == s.from && (len(t.Text)-cut > 3 || s.model.Uses(t.Text[cut:]) > 0) {
				s.propose(5, "inserted a space", at(t.Start+cut, " "))
			} else if len(s.Loose) > 0 && s.At(s.Loose[0]).Closes() && cut > 2 && s.model.Uses(t.Text[:cut]) > 0 {
				s.edit(i, 4, at(t.Start+cut, lex.Counterpart(s.At(s.Loose[0]).Text)))
			}
		}
	}
}
