package guess

import (
	"strings"

	"forge/internal/text"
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
