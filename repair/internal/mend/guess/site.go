package guess

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"forge/repair/internal/mend/lex"
	"forge/repair/internal/mend/ngram"
)

// site is a fault in its code, and the changes proposed for it so far.
type site struct {
	*lex.Code
	style *Style
	model *ngram.Model
	fault Fault
	// focus is the token at the fault. From and to bound its statement in Python, and its line elsewhere.
	focus, from, to int
	// distance has, for each token and for the end, what an edit there costs for being far from every clue.
	distance []float64
	changes  []Change
}

const (
	// maxStatement bounds the tokens, each way from the fault, that count as its statement.
	maxStatement = 200
	maxClues     = 4
)

var outOfReach = math.Inf(1)

func newSite(style *Style, code *lex.Code, fault Fault, hints []int, model *ngram.Model) *site {
	s := &site{Code: code, style: style, model: model, fault: fault, focus: code.Index(fault.Start)}
	if s.focus > 0 && s.At(s.focus).First && (s.At(s.focus).Kind == lex.None || strings.Contains(s.Text[fault.Start:max(fault.Start, s.At(s.focus).Start)], "\n")) {
		s.focus-- // the fault is at a line's end
	}
	if s.from, s.to = code.Line(s.focus); s.Language == lex.Python {
		s.from, s.to = code.Statement(s.focus)
	}
	s.from, s.to = max(s.from, s.focus-maxStatement), min(s.to, s.focus+maxStatement, len(code.Tokens))
	s.distance = slices.Repeat([]float64{outOfReach}, len(code.Tokens)+1)
	s.clue(s.focus, 0, style.reach)
	s.clue(code.Index(fault.End), 0, 3)
	s.clue(s.from, 0.5, 2)
	s.clue(s.to, 0.5, 2)
	for opener, outward := s.At(s.focus-1).Parent, 0; opener >= 0 && outward < 3; opener, outward = s.At(opener).Parent, outward+1 {
		s.clue(opener, 1, 3)
	}
	for _, closer := range []int{s.focus - 2, s.focus - 1, s.focus} {
		if mate := s.At(closer).Mate; mate >= 0 {
			s.clue(mate, 1, 3)
		}
	}
	for _, i := range s.nearest(code.Loose) {
		s.clue(i, 0.5, style.reach/2)
	}
	for _, i := range s.nearest(code.Misfits()) {
		s.clue(i, 1, style.reach/2)
		s.clue(s.blockStart(i), 1, 2)
	}
	for _, offset := range hints[:min(len(hints), 2*maxClues)] {
		s.clue(code.Index(offset), 1, 3)
	}
	return s
}

func (s *site) clue(token int, cost float64, reach int) {
	for i := max(0, token-reach); i <= min(len(s.Tokens), token+reach); i++ {
		s.distance[i] = min(s.distance[i], cost+s.style.perToken*math.Abs(float64(i-token)))
	}
}

// blockStart returns the first token of the run of lines, just before a token, that are as deep as the line before it.
func (s *site) blockStart(i int) int {
	start := i
	for at := i - 1; at >= max(0, i-maxSpan) && s.At(at).Indent >= s.At(i-1).Indent; at-- {
		start = at
	}
	return start
}

// nearest returns the few of some tokens that are closest to the fault. Those past its statement belong to other errors.
func (s *site) nearest(tokens []int) []int {
	end, _ := slices.BinarySearch(tokens, max(s.to, s.Index(s.fault.End))+1)
	tokens = tokens[:end]
	away := func(i int) int { return max(i-s.focus, s.focus-i) }
	return slices.SortedStableFunc(slices.Values(tokens), func(a, b int) int { return away(a) - away(b) })[:min(len(tokens), maxClues)]
}

// near yields the tokens that are within reach of a clue, the one of kind None at the end included.
func (s *site) near() iter.Seq2[int, *lex.Token] {
	return func(yield func(int, *lex.Token) bool) {
		for i, distance := range s.distance {
			if distance != outOfReach && !yield(i, s.At(i)) {
				return
			}
		}
	}
}

// statement yields the tokens of the fault's statement.
func (s *site) statement() iter.Seq2[int, *lex.Token] {
	return func(yield func(int, *lex.Token) bool) {
		for i := s.from; i < s.to; i++ {
			if !yield(i, s.At(i)) {
				return
			}
		}
	}
}

func (s *site) says(part string) bool { return strings.Contains(s.fault.Message, part) }

// propose adds a change that the n-grams cannot weigh. With no words, it is described by its splices.
func (s *site) propose(cost float64, what string, splices ...Splice) {
	const usualGain = 6 // what the n-grams give a change that is right
	if len(splices) > 0 {
		s.changes = append(s.changes, Change{Splices: splices, Cost: cost - usualGain*s.style.trust, what: what})
	}
}

// edit adds a change to a token or two, at or before a token.
func (s *site) edit(i int, cost float64, splice Splice) {
	const beyondReach = 1.5
	if s.distance[i] == outOfReach {
		cost += beyondReach
	} else {
		cost += s.distance[i]
	}
	s.changes = append(s.changes, Change{Splices: []Splice{splice}, Cost: cost, isLocal: true})
}

// weigh adds to each local change by how much it makes the tokens around it less usual.
func (s *site) weigh() {
	type passage struct{ from, to int }
	groups := map[passage][]*Change{}
	for i := range s.changes {
		if c := &s.changes[i]; c.isLocal {
			p := passage{s.Index(c.Splices[0].Start) - ngram.Order - 1, s.Index(c.Splices[0].End) + ngram.Order}
			groups[p] = append(groups[p], c)
		}
	}
	for p, changes := range groups {
		start, end, atStart := s.At(s.outsideTemplate(p.from)).Start, s.At(p.to).End(), p.from < 0
		s.model.Without(s.Text[start:end], atStart, func() {
			before := s.model.Surprise(s.Text[start:end], atStart)
			for _, c := range changes {
				splice := c.Splices[0]
				after := s.model.Surprise(s.Text[start:splice.Start]+splice.Text+s.Text[splice.End:end], atStart)
				c.Cost += s.style.trust * (after - before)
			}
		})
	}
}

// outsideTemplate moves back from a token to one at which scanning can start.
func (s *site) outsideTemplate(i int) int {
	const reach = 40
	for start := i; i > start-reach; {
		switch t := s.At(i); {
		case s.At(t.Parent).Is("${"):
			i = t.Parent
		case s.At(t.Mate).Is("${"):
			i = t.Mate
		case t.Is("${") || s.At(s.At(i-1).Mate).Is("${"):
			i--
		default:
			return i
		}
	}
	return i
}

// token makes one that is not in the code.
func (s *site) token(text string) *lex.Token {
	switch {
	case s.Language.IsKeyword(text):
		return &lex.Token{Text: text, Kind: lex.Keyword}
	case lex.IsWordByte(text[0]):
		return &lex.Token{Text: text, Kind: lex.Name}
	}
	return &lex.Token{Text: text, Kind: lex.Sign}
}

// insert proposes a token before the one at an index: where they are on different lines, on either of those.
func (s *site) insert(i int, text string, cost float64) {
	if i > 0 && s.At(i).First {
		s.append(i, text, cost)
	}
	if i < len(s.Tokens) {
		s.prepend(i, text, cost)
	}
}

// append proposes a token at the end of the line that ends before an index.
func (s *site) append(i int, text string, cost float64) {
	before, gap := s.At(i-1), s.Gap(i)
	splice := at(before.End(), s.space(before, s.token(text))+text)
	if rest, _, _ := strings.Cut(gap, "\n"); len(rest) <= 2 && strings.TrimSpace(rest) == "" && s.Language != lex.Python {
		splice.End += len(rest)
	}
	s.edit(i, cost, splice)
}

// prepend proposes a token on the line of the one at an index, spaced as the file has it and as the gap there suggests.
func (s *site) prepend(i int, text string, cost float64) {
	before, t, after := s.At(i-1), s.token(text), s.At(i)
	gap, left, right := s.Gap(i), s.space(before, t), s.space(t, after)
	switch {
	case after.First:
		gap, left = "", ""
		if margin := s.Margin(i); after.Indent%2 == 1 && (s.Language != lex.Python || s.says("indent")) && strings.HasSuffix(margin, " ") {
			gap = " "
		}
	case strings.Trim(gap, " ") != "" || len(gap) > 3:
		s.edit(i, cost, at(before.End(), left+text))
		s.edit(i, cost, at(after.Start, text+right))
		return
	case len(gap) > len(left+right) && s.Language == lex.Python && !t.Opens() && !t.Closes():
		right = gap[len(left):]
	}
	if surplus := len(gap) - len(left+right); surplus != 0 {
		cost += s.style.trust * math.Abs(float64(surplus))
	}
	s.edit(i, cost, Splice{after.Start - len(gap), after.Start, left + text + right})
}

// space returns what the file usually has between two tokens.
func (s *site) space(before, after *lex.Token) string {
	if before.Kind != lex.None && (fuses(before.Text, after.Text) || s.model.Spacing(before, after, 1) < s.model.Spacing(before, after, 0)) {
		return " "
	}
	return ""
}

func fuses(left, right string) bool {
	return left != "" && right != "" && lex.IsWordByte(left[len(left)-1]) && lex.IsWordByte(right[0])
}

// replacing returns the splice that puts a text in place of the tokens from one index to another, and keeps words apart.
func (s *site) replacing(from, to int, text string) Splice {
	splice := Splice{s.At(from).Start, s.At(to).End(), text}
	if fuses(s.Text[:splice.Start], cmp.Or(text, s.Text[splice.End:])) {
		splice.Text = " " + text
	}
	if fuses(text, s.Text[splice.End:]) {
		splice.Text += " "
	}
	return splice
}

func (s *site) replace(i int, text string, cost float64) { s.edit(i, cost, s.replacing(i, i, text)) }

// removing returns the splice that takes tokens out, with the spaces that would be left over, or their line if it empties.
func (s *site) removing(from, to int) Splice {
	splice := s.replacing(from, to, "")
	rest := s.Text[splice.End:lex.LineEnd(s.Text, splice.End)]
	trailing := len(rest) - len(strings.TrimLeft(rest, " "))
	switch start := lex.LineStart(s.Text, splice.Start); {
	case trailing == len(rest) && strings.TrimSpace(s.Text[start:splice.Start]) == "":
		splice.Start, splice.End = start, min(len(s.Text), splice.End+trailing+1)
	case trailing == len(rest) && strings.Trim(s.Gap(from), " ") == "":
		splice.Start -= len(s.Gap(from))
	case s.At(from).First || strings.HasSuffix(s.Gap(from), " "):
		splice.End += trailing
	}
	return splice
}

func (s *site) remove(i int, cost float64) { s.edit(i, cost, s.removing(i, i)) }
