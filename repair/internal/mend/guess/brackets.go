package guess

import (
	"slices"
	"strings"

	"forge/repair/internal/mend/lex"
)

// farBrackets gives a loose bracket its mate, however far from the fault, or takes out or changes one of its sort.
func farBrackets(s *site) {
	for _, i := range s.nearest(s.Loose) {
		switch t := s.At(i); {
		case t.Opens():
			s.closeSomewhere(i)
		case t.Closes():
			s.openSomewhere(i)
		}
	}
}

// maxSpan bounds the tokens that are searched for the place of a bracket.
const maxSpan = 300

func (s *site) closeSomewhere(opener int) {
	closer, end := lex.Counterpart(s.At(opener).Text), s.extent(opener)
	for i := opener + 1; i <= end; i++ {
		t, before := s.At(i), s.At(i-1)
		if i > opener+maxSpan && i < end-maxSpan/10 && s.distance[i] == outOfReach {
			continue
		}
		if t.First {
			s.closeOnOwnLine(i, closer)
		}
		if before.EndsValue() || before.Opens() || before.Is(",", ";", ":", "...", "++", "--") || before.Kind == lex.Number {
			s.closeAt(i, closer, i == end)
		}
		if t.Closes() && t.Text != closer {
			s.replace(i, closer, s.price(3, replaceCost))
		}
	}
	for i := opener; i < min(end, opener+maxSpan); i++ {
		if t := s.At(i); t.Text == s.At(opener).Text && !t.Is("${") {
			s.remove(i, s.price(s.strayOpenerCost(i), deleteCost))
		}
	}
}

// price picks between the cost of a change in Python, where hand-set costs lead, and where the n-grams do.
func (s *site) price(python, braced float64) float64 {
	if s.Language == lex.Python {
		return python
	}
	return braced
}

func (s *site) strayOpenerCost(i int) float64 {
	if before := s.At(i - 1); before.EndsValue() && !s.At(i).First && s.Gap(i) == "" {
		return 7
	}
	return 4.5
}

func (s *site) closeAt(i int, closer string, isLast bool) {
	t := s.At(i)
	switch {
	case s.Language != lex.Python:
		s.insert(i, closer, insertCost)
	case isLast && t.First:
		s.append(i, closer, 0.5)
	case t.First && s.At(i-1).Opens():
		s.append(i, closer, 5)
	case t.First:
		s.append(i, closer, 2.5)
	case t.Closes() || isLast || t.Is(":") && s.At(i+1).First:
		s.prepend(i, closer, 2)
	default:
		s.prepend(i, closer, 3)
	}
}

// extent returns the token before which a loose opener must be closed: the closer of the bracket around it or a
// line that is no deeper than the opener's and starts a statement in Python, and soon after the fault elsewhere.
func (s *site) extent(opener int) int {
	for i := opener + 1; i < len(s.Tokens); i++ {
		t := s.At(i)
		if t.Closes() && t.Mate >= 0 && t.Mate < opener && s.Language == lex.Python {
			return i
		}
		if t.First && t.Indent <= s.At(opener).Indent && s.At(t.Parent).Mate < 0 && s.endsStatement(i) {
			return i
		}
		if s.Language != lex.Python && i > s.focus+s.style.reach {
			return i
		}
	}
	return len(s.Tokens)
}

func (s *site) endsStatement(next int) bool {
	t, before := s.At(next), s.At(next-1)
	if s.Language != lex.Python {
		return false
	}
	isStatement := t.Kind == lex.Keyword && !t.Is("for", "if", "else", "and", "or", "not", "lambda") || t.Kind == lex.Name && s.At(next+1).Is("=", ".", "(")
	_, end := s.Line(next)
	return isStatement && (before.EndsValue() || before.Is(":") || before.Opens() && !s.At(end-1).Is(",") || t.Kind == lex.Keyword) || before.EndsValue() && (t.Kind == lex.Name || t.Is("for", "if", "else", "@"))
}

// closeOnOwnLine proposes a closer on a line of its own before a token, as deep as the line of a bracket that is open there.
func (s *site) closeOnOwnLine(i int, closer string) {
	opener := s.At(i - 1).Parent
	if s.At(i - 1).Opens() {
		opener = i - 1
	}
	if opener < 0 || lex.Counterpart(s.At(opener).Text) != closer || s.Language == lex.Python && (!s.At(opener+1).First || i != s.extent(opener)) {
		return
	}
	margin, end := s.Margin(s.Head(opener)), lex.LineEnd(s.Text, s.At(i-1).End())
	if end > s.At(i).Start { // a comment holds the line end
		return
	}
	splice := at(end, "\n"+margin+closer)
	for offset := end; offset < s.At(i).Start; offset = lex.LineEnd(s.Text, offset+1) {
		line := s.Text[offset+1 : lex.LineEnd(s.Text, offset+1)]
		if strings.TrimRight(line, " ") == strings.TrimRight(margin, " ") && line != "" && len(line) >= len(margin) {
			splice = Splice{offset + 1 + len(margin), offset + 1 + len(line), closer} // the line that it was lost from
			break
		}
		if lex.Width(line) > lex.Width(margin) && strings.HasPrefix(strings.TrimSpace(line), "//") {
			splice = at(offset+1+len(line), splice.Text)
		}
	}
	s.edit(i, s.price(0, insertCost), splice)
}

func (s *site) openSomewhere(closer int) {
	opener, start := lex.Counterpart(s.At(closer).Text), max(s.At(closer).Parent, closer-maxSpan, 0)
	if s.Language == lex.Python {
		start = max(start, s.valueStart(closer))
	}
	for i := start; i <= closer; i++ {
		switch t := s.At(i); {
		case t.Text == s.At(closer).Text:
			s.remove(i, s.price(2.5, deleteCost))
		case t.Opens() && t.Text != opener && !t.Is("${"):
			s.replace(i, opener, s.price(3.5, replaceCost))
		}
		if s.Language != lex.Python {
			s.insert(i, opener, insertCost)
		} else if t := s.At(i); t.StartsValue() || t.Is("-", "*", "lambda", "not") || i == closer && s.At(i-1).Kind == lex.Name {
			s.prepend(i, opener, 3)
		}
	}
}

// valueStart goes back from a token over the lines that seem to be one statement with it.
func (s *site) valueStart(i int) int {
	from, _ := s.Statement(i)
	for from > 0 && (s.At(from-1).Is(",") || s.At(from).Closes() || s.At(from).Indent > s.At(from-1).Indent && !s.At(from-1).Is(":")) {
		from, _ = s.Statement(from - 1)
	}
	return from
}

// closedBrackets closes two or three brackets at the place where they all end.
func closedBrackets(s *site) {
	for _, i := range s.nearest(s.Loose) {
		if !s.At(i).Opens() || s.Language != lex.Python && s.extent(i) < len(s.Tokens) {
			continue
		}
		end, closers := s.extent(i), ""
		for opener := i; opener >= 0 && s.At(opener).Mate < 0 && len(closers) < 3 && s.extent(opener) == end; opener = s.At(opener).Parent {
			if closers += lex.Counterpart(s.At(opener).Text); len(closers) > 1 {
				s.propose(1+s.style.Step*float64(len(closers)-1), "", at(s.At(end-1).End(), closers))
			}
		}
	}
}

// bracketPairs changes both brackets of a pair in Python, or takes both out.
func bracketPairs(s *site) {
	pairs := []int{s.focus, s.At(s.focus).Mate, s.At(s.focus - 1).Mate, s.from + 1}
	for opener := s.At(s.focus).Parent; opener >= 0 && len(pairs) < 7; opener = s.At(opener).Parent {
		pairs = append(pairs, opener)
	}
	slices.Sort(pairs)
	for _, i := range slices.Compact(pairs) {
		opener := s.At(i)
		if !opener.Opens() || opener.Mate < 0 {
			continue
		}
		closer, isCall := s.At(opener.Mate), s.At(i-1).EndsValue() && !opener.First
		hasPairs := s.Find(i+1, opener.Mate, ":") >= 0
		switch {
		case hasPairs && isCall && opener.Is("("):
			s.propose(4.5, "", at(opener.End(), "{"), at(closer.Start, "}"))
			s.propose(5, "", over(opener, "["), over(closer, "]"))
		case hasPairs && !opener.Is("{") && !isCall:
			s.propose(3.5, "", over(opener, "{"), over(closer, "}"))
			s.propose(4.5, "", at(opener.End(), "{"), at(closer.Start, "}"))
		case isCall && !opener.Is("(") && opener.Mate > i+1:
			s.propose(4.5, "", over(opener, "("), over(closer, ")"))
			s.propose(5.5, "", at(opener.Start, "("), at(closer.End(), ")"))
		case opener.Is("{") && s.Find(i+1, opener.Mate, "=") == i+2 && s.At(i+1).Kind == lex.Name && !opener.First:
			s.propose(4.5, "", over(opener, "dict("), over(closer, ")"))
		}
		if !isCall && !s.At(i-1).Is("def", "class") && opener.Mate > i+1 {
			s.propose(6.5, "", s.removing(i, i), over(closer, ""))
		}
	}
}

// bareItems puts braces around items of a dictionary that stand alone.
func bareItems(s *site) {
	first := s.valueStart(s.focus)
	if equals := s.Find(first, s.to, "="); equals >= 0 {
		first = equals + 1
	}
	if key := s.At(first); !s.At(first+1).Is(":") || !key.IsLiteral() && (key.Kind != lex.Name || key.First) || s.At(first+2).Kind == lex.None {
		return
	}
	end := s.to
	for end < len(s.Tokens) && (s.At(end-1).Is(",", ":") || s.At(end).IsLiteral() && s.At(end+1).Is(":")) {
		_, end = s.Statement(end)
	}
	s.propose(3, "", at(s.At(first).Start, "{"), at(s.At(end-1).End(), "}"))
}
