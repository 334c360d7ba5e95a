package guess

import (
	"slices"
	"strings"

	"forge/internal/text"
	"forge/repair/internal/mend/lex"
)

var (
	blockKeywords = text.Words("if elif else for while try except finally with def class async")
	// clauseOwners has the keywords whose block each clause can follow.
	clauseOwners = map[string][]string{
		"elif": {"if", "elif"}, "else": {"if", "elif", "for", "while", "except"},
		"except": {"try", "except"}, "finally": {"try", "except", "else"},
	}
)

// statements returns the first tokens of those from an index on, as long as a test holds.
func (s *site) statements(from int, while func(i int) bool) []int {
	var starts []int
	for i := from; i < len(s.Tokens) && (i == from || while(i)); _, i = s.Statement(i) {
		starts = append(starts, i)
	}
	return starts
}

// shift proposes to give the first of some statements another margin, and to move the others along with it.
func (s *site) shift(starts []int, margin string, cost float64) {
	old, by := s.Margin(starts[0]), lex.Width(margin)-s.At(starts[0]).Indent
	_, end := s.Statement(starts[len(starts)-1])
	if len(starts) == 1 && by > -4 && by < 4 {
		end = starts[0] + 1 // a slip in one line leaves those that continue it where they should be
	}
	var splices []Splice
	for offset, line := range lines(s.Text[:s.At(end-1).End()]) {
		body := strings.TrimLeft(line, " \t")
		if offset+len(line) < s.At(starts[0]).Start || body == "" || s.At(s.Index(offset)).Start < offset {
			continue
		}
		have := line[:len(line)-len(body)]
		want := strings.Repeat(" ", max(0, lex.Width(have)+by))
		if deeper, ok := strings.CutPrefix(have, old); ok {
			want = margin + deeper
		}
		if want != have {
			splices = append(splices, Splice{offset, offset + len(have), want})
		}
	}
	if by%2 != 0 && s.At(starts[0]).Indent%2 == 0 {
		cost += 1.5 // an odd depth is more likely the error than its cure
	}
	s.propose(cost, "re-indented "+text.Count(len(splices), "line"), splices...)
}

// unit returns one level of indentation, as the file has it.
func (s *site) unit() string {
	for i := range s.Tokens {
		if s.StartsStatement(i) && s.At(i-1).Is(":") {
			header, _ := s.Statement(i - 1)
			if deeper, ok := strings.CutPrefix(s.Margin(i), s.Margin(header)); ok && deeper != "" {
				return deeper
			}
		}
	}
	return "    "
}

// levels returns the statements before one whose depths it could have, the deepest first.
func (s *site) levels(i int) []int {
	var levels []int
	for i > 0 {
		if i, _ = s.Statement(i - 1); len(levels) == 0 || s.At(i).Indent < s.At(levels[len(levels)-1]).Indent {
			levels = append(levels, i)
		}
	}
	return levels
}

func indentation(s *site) {
	if s.from >= len(s.Tokens) || !s.StartsStatement(s.from) {
		return
	}
	switch {
	case s.says("expected an indented block"):
		s.indentBody()
	case s.says("indent") || s.says("tabs"):
		s.align()
		s.untab()
	case s.says("expected 'except'"):
		s.indentUpToClause()
	}
	if clauseOwners[s.At(s.from).Text] != nil {
		s.alignClause()
	}
}

// indentBody moves a block under the header before it. Where it ends is a guess from blank lines and keywords.
func (s *site) indentBody() {
	if s.from == 0 || !s.At(s.from-1).Is(":") {
		return
	}
	header, _ := s.Statement(s.from - 1)
	head, depth := s.At(header), s.At(s.from).Indent
	margin := s.Margin(header) + s.unit()
	starts := s.statements(s.from, func(i int) bool { return s.At(i).Indent >= depth })
	crossed := 0.0
	for n := 1; n <= min(len(starts), maxSpan); n++ {
		if n == len(starts) {
			s.shift(starts, margin, 1.2+crossed)
			break
		}
		if s.At(starts[n]).Indent > depth || s.At(starts[n]-1).Is(":") {
			continue
		}
		ending := s.ending(head, starts[:n], starts[n])
		if ending > 0 || n == 1 {
			s.shift(starts[:n], margin, 2-ending+crossed)
		}
		if crossed += ending; crossed > 5 {
			break
		}
	}
}

// ending says how strongly a statement suggests that the unindented block before it is over.
func (s *site) ending(head *lex.Token, block []int, next int) float64 {
	t, last := s.At(next), s.At(block[len(block)-1])
	strength := 0.0
	if strings.Contains(strings.ReplaceAll(s.Gap(next), " ", ""), "\n\n") {
		strength = 0.6
	}
	isNested := slices.ContainsFunc(block, func(i int) bool {
		return s.At(i).Indent == t.Indent && (slices.Contains(clauseOwners[t.Text], s.At(i).Text) || s.At(i).Is("def"))
	})
	isDefinition := t.Is("def", "class", "@") && !last.Is("@") || t.Is("if") && s.At(next+1).Is("__name__")
	switch {
	case slices.Contains(clauseOwners[t.Text], head.Text) && !isNested:
		return 2
	case clauseOwners[t.Text] != nil:
		return 0
	case head.Is("class") && t.Is("def", "@"):
		return 0
	case isDefinition, head.Is("def", "class") && s.mentions(next, s.At(s.Index(head.End())).Text):
		return strength + 1.5
	case last.Is("return", "break", "continue", "raise", "pass") && !s.isUnderHeader(block):
		return strength + 1.2
	case !head.Is("def", "class") && t.Is("return"):
		return strength + 1
	}
	return strength
}

// isUnderHeader reports whether the last of some statements comes right after a header.
func (s *site) isUnderHeader(block []int) bool {
	last := block[len(block)-1]
	return len(block) > 1 && (s.At(last-1).Is(":") || s.At(last).Indent > s.At(block[0]).Indent)
}

func (s *site) mentions(statement int, name string) bool {
	_, end := s.Statement(statement)
	return !s.At(statement).Is("return") && slices.ContainsFunc(s.Tokens[statement:end], func(t lex.Token) bool { return t.Text == name })
}

// align gives a line, or the block that it starts, the depth of one before it, or those before it its own depth.
func (s *site) align() {
	depth := s.At(s.from).Indent
	block := s.statements(s.from, func(i int) bool { return s.At(i).Indent >= depth })
	own := s.statements(s.from, func(i int) bool { return s.At(i).Indent > depth })
	levels := s.levels(s.from)
	if len(levels) == 0 {
		s.shift(block, "", 1)
		s.shift(block[:1], "", 2)
	}
	for n, level := range levels {
		cost := 1 + 1.2*float64(n)
		if gap := s.At(level).Indent - depth; !s.says("unexpected indent") {
			cost = 1 + 0.3*float64(max(gap, -gap))
		}
		s.shift(block, s.Margin(level), cost)
		s.shift(own, s.Margin(level), cost+0.5)
		s.shift(block[:1], s.Margin(level), cost+0.7)
	}
	if len(levels) > 0 {
		first := levels[0]
		for first > 0 && !s.At(first-1).Is(":") {
			if before, _ := s.Statement(first - 1); s.At(before).Indent == s.At(first).Indent {
				first = before
				continue
			}
			break
		}
		if first > 0 {
			s.shift(s.statements(first, func(i int) bool { return i < s.from }), s.Margin(s.from), 1.8-float64(s.At(first).Indent%2))
		}
	}
}

// untab spells the tabs in all margins as spaces, at each usual width.
func (s *site) untab() {
	if !strings.Contains(s.Text, "\n ") {
		return
	}
	for n, width := range []int{4, 8, 2} {
		var splices []Splice
		for i := range s.Tokens {
			if margin := s.Margin(i); s.At(i).First && strings.Contains(margin, "\t") {
				splices = append(splices, Splice{s.At(i).Start - len(margin), s.At(i).Start, strings.ReplaceAll(margin, "\t", strings.Repeat(" ", width))})
			}
		}
		s.propose(1.1+0.05*float64(n), "turned tabs into spaces", splices...)
	}
}

// alignClause moves an "else" or the like under a statement that it can belong to, or what cuts it off into that one.
func (s *site) alignClause() {
	clause := s.At(s.from)
	own := s.statements(s.from, func(i int) bool { return s.At(i).Indent > clause.Indent })
	found := 0.0
	for i := s.from; i > 0 && found < 3; {
		if i, _ = s.Statement(i - 1); !slices.Contains(clauseOwners[clause.Text], s.At(i).Text) {
			continue
		}
		cost := 2 + found/2
		if found++; s.At(i).Is("for", "while") {
			cost++
		}
		s.shift(own, s.Margin(i), cost)
		s.shift(own[:1], s.Margin(i), cost+0.3)
		body := s.statements(i, func(next int) bool { return s.At(next).Indent > s.At(i).Indent && next < s.from })
		if _, stray := s.Statement(body[len(body)-1]); stray < s.from && len(body) > 1 && s.At(i).Indent == clause.Indent {
			s.shift(s.statements(stray, func(next int) bool { return next < s.from }), s.Margin(body[1]), cost+0.2)
		}
	}
}

// indentUpToClause moves the statements between a "try" block and its "except" into the block.
func (s *site) indentUpToClause() {
	depth := s.At(s.from).Indent
	starts := s.statements(s.from, func(i int) bool { return s.At(i).Indent >= depth && !s.At(i).Is("except", "finally") })
	if _, next := s.Statement(starts[len(starts)-1]); s.At(next).Is("except", "finally") {
		s.shift(starts, s.Margin(next)+s.unit(), 2)
	}
}

// missingBodies writes "pass" under a header that has nothing, or only comments, there.
func missingBodies(s *site) {
	if !s.says("expected an indented block") {
		return
	}
	for _, next := range []int{s.from, s.to} {
		header, _ := s.Statement(next - 1)
		if next == 0 || !s.At(next-1).Is(":") || s.At(next).Indent > s.At(header).Indent {
			continue
		}
		cost, end := 5.0, lex.LineEnd(s.Text, s.At(next-1).End())
		margin := s.Margin(header) + s.unit()
		for end < s.At(next).Start && end+1 < len(s.Text) {
			line := s.Text[end+1 : lex.LineEnd(s.Text, end+1)]
			if !strings.HasPrefix(strings.TrimSpace(line), "#") || lex.Width(line) <= s.At(header).Indent {
				break
			}
			cost, end, margin = 1, end+1+len(line), line[:strings.IndexByte(line, '#')]
		}
		t := s.At(next)
		if t.Kind == lex.None || clauseOwners[t.Text] != nil || t.Is("def", "class") && t.Text == s.At(header).Text {
			cost = 1
		}
		s.propose(cost, "", at(end, "\n"+margin+"pass"))
	}
}

// lineBreaks parts two statements that share a line, or joins the halves of one.
func lineBreaks(s *site) {
	for i, t := range s.near() {
		before := s.At(i - 1)
		if t.Parent >= 0 || t.Kind == lex.None || i == 0 {
			continue
		}
		switch gap := s.Gap(i); {
		case !t.First && (before.EndsValue() || before.Is(":", ";", "*", "pass", "break", "continue")) && s.looksLikeStatement(i):
			s.breakLine(i)
		case t.First && !strings.Contains(gap, "#") && (isOperator(before) && (!before.Is(".") || t.Indent > before.Indent) || before.Is(",") && t.Indent > before.Indent || isOperator(t) && !t.Is("*", "**", "@")):
			s.propose(3, "joined two lines", Splice{before.End(), before.End() + strings.LastIndexByte(gap, '\n'), ` \`})
		case t.Is(`\`) && s.At(i+1).First && strings.Trim(s.Gap(i+1), " \t\n") == "":
			s.propose(1, "deleted the spaces after a backslash", Splice{t.End(), lex.LineEnd(s.Text, t.End()), ""})
		}
	}
}

func (s *site) breakLine(i int) {
	header, _ := s.Statement(i)
	margin := s.Margin(header)
	if s.At(header).Is("else") && s.At(i-1).Is(":") || s.At(i-1).Is(":") && blockKeywords[s.At(header).Text] {
		margin += s.unit()
	}
	if header < i-1 || s.At(header).Kind == lex.Keyword || s.At(header).Kind == lex.String { // a word alone is no statement
		s.propose(3.5, "started a new line", Splice{s.At(i - 1).End(), s.At(i).Start, "\n" + margin})
	}
}

func (s *site) looksLikeStatement(i int) bool {
	t := s.At(i)
	_, end := s.Statement(i)
	if t.Is("if", "for", "while", "else", "elif", "with", "try", "except", "class") {
		return s.Find(i, end, ":") >= 0
	}
	isCall := s.At(i+1).Is("(", ".") && s.At(end-1).Is(")") && !s.At(i-1).Is(":") && (s.At(i-1).Kind != lex.Name || t.Is("print"))
	return t.Is("def", "import", "from", "return", "raise", "assert", "print", "pass", "break") ||
		t.Kind == lex.Name && (isCall || s.Find(i, end, "=", "+=") > 0 && s.At(i+1).Is("=", "+=", ".", "[", ","))
}

func isOperator(t *lex.Token) bool {
	return t.Is("=", "+", "-", "*", "/", "%", "==", "!=", "+=", "|", "&", ".", "and", "or", "in")
}
