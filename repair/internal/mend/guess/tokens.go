package guess

import (
	"slices"
	"strings"

	"forge/repair/internal/mend/lex"
)

// The kinds in this file try the whole vocabulary, and leave the choice to the n-grams.
const (
	insertCost   = 0.5
	exchangeCost = 4
	replaceCost  = 8.5
	deleteCost   = 8
)

// vocabulary returns the signs and keywords that could stand between two tokens: all of them at the fault or in a
// wide gap, and elsewhere the commonest and those that have been seen beside such tokens.
func (s *site) vocabulary(before, after int) []string {
	left, right := s.At(before), s.At(after)
	isSuspect := before <= s.focus && s.focus <= after || !right.First && len(s.Gap(after)) > 1
	return slices.DeleteFunc(slices.Concat(s.Language.Signs, s.Language.Keywords), func(text string) bool {
		t := s.token(text)
		return !isSuspect && !t.Is(",", "(", ")", ":", "{") && (!s.At(before+1).First && !s.model.Follows(left, t) || !right.First && !s.model.Follows(t, right))
	})
}

func insertedTokens(s *site) {
	for i := range s.near() {
		for _, text := range s.vocabulary(i-1, i) {
			s.insert(i, text, insertCost+s.doubtAssignment(i, text))
		}
	}
}

// doubtAssignment speaks against assigning to a Go name that is new, and against declaring one that is not.
func (s *site) doubtAssignment(i int, text string) float64 {
	name := s.At(i - 1)
	if s.Language != lex.Go || text != "=" && text != ":=" || name.Kind != lex.Name || name.Is("_") || s.At(i-2).Is(".", "var", "const", "type") {
		return 0
	}
	if s.At(name.Parent).Is("{") && s.model.IsFresh(name.Text) == (text == "=") {
		return 1.5
	}
	return 0
}

// respace proposes tokens in place of some within a line, spaced as usual, if keeping the spaces would not give that.
func (s *site) respace(from, to int, cost float64, tokens ...*lex.Token) {
	start, end := s.At(from-1).End(), s.At(to+1).Start
	if s.At(from).First || strings.Contains(s.Text[start:end], "\n") || s.Gap(from)+s.Gap(to+1) == "" || strings.Trim(s.Gap(from)+s.Gap(to)+s.Gap(to+1), " ") != "" {
		return
	}
	text, last := "", s.At(from-1)
	for _, t := range tokens {
		text, last = text+s.space(last, t)+t.Text, t
	}
	// Only a space that keeps two words apart is likely to have come with the error.
	if text += s.space(last, s.At(to+1)); fuses(s.At(from-1).Text, s.At(from).Text) || fuses(s.At(to).Text, s.At(to+1).Text) {
		s.edit(to, cost, Splice{start, end, text})
	}
}

func replacedTokens(s *site) {
	for i, t := range s.near() {
		if t.Kind != lex.Sign && t.Kind != lex.Keyword || t.Is("${") {
			continue
		}
		for _, text := range s.vocabulary(i-1, i+1) {
			if cost := replaceCost + s.doubtAssignment(i, text); text != t.Text {
				if t.Kind == lex.Keyword {
					cost += 2
				}
				s.replace(i, text, cost)
				s.respace(i, i, cost+1, s.token(text))
			}
		}
	}
}

// deletedTokens takes out a sign, or the second of two words that are the same.
func deletedTokens(s *site) {
	for i, t := range s.near() {
		switch {
		case s.isDoubled(i):
			s.remove(i, deleteCost-4)
		case t.Kind == lex.Sign && !t.Is("${"):
			s.remove(i, deleteCost)
		}
	}
}

func (s *site) isDoubled(i int) bool {
	t := s.At(i)
	return !t.First && t.Text == s.At(i-1).Text && !t.IsLiteral()
}

func exchangedTokens(s *site) {
	for i, t := range s.near() {
		if i > 0 && t.Kind != lex.None && t.Kind != lex.Unclosed {
			s.exchange(i, exchangeCost)
		}
	}
}

// exchangedSigns leaves words where they are, so that prose is not shuffled until it parses.
func exchangedSigns(s *site) {
	for i, t := range s.near() {
		if !t.First && t.Kind == lex.Sign && s.At(i-1).Kind == lex.Sign {
			s.exchange(i, 7)
		}
	}
}

// exchange proposes to put a token before the one that it follows.
func (s *site) exchange(i int, cost float64) {
	t, before, gap := s.At(i), s.At(i-1), s.Gap(i)
	if gap == "" && fuses(t.Text, before.Text) {
		gap = " "
	}
	s.edit(i, cost, s.replacing(i-1, i, t.Text+gap+before.Text))
	s.respace(i-1, i, cost-1, t, before)
}

// fusedWords parts a word that is used once, where a lost or misplaced sign may have let two run together.
func fusedWords(s *site) {
	for i, t := range s.near() {
		for _, cut := range s.cuts(t) {
			left, right := t.Text[:cut], t.Text[cut:]
			cost := insertCost + 1
			if s.isKnown(left) && s.isKnown(right) {
				cost = insertCost - 2
			}
			for _, sign := range []string{" ", "(", "[", "{", ".", ",", ":", "<", "=", "*", "+", "-", "]", ")"} {
				s.edit(i, cost, at(t.Start+cut, sign))
			}
			if before := s.At(i - 1); before.Kind == lex.Sign && !t.First {
				s.edit(i, exchangeCost, s.replacing(i-1, i, left+s.Gap(i)+before.Text+right))
			}
			if after := s.At(i + 1); after.Kind == lex.Sign && !after.First {
				s.edit(i, exchangeCost, s.replacing(i, i+1, left+after.Text+s.Gap(i+1)+right))
			}
		}
	}
}

func (s *site) isKnown(word string) bool {
	return s.Language.IsKeyword(word) || s.model.Uses(word) > 0 || strings.Trim(word, "0123456789") == ""
}

// cuts returns the likeliest places at which a rare word is two, going by which halves are known.
func (s *site) cuts(t *lex.Token) []int {
	const longest, most = 80, 3
	if t.Kind != lex.Name && t.Kind != lex.Number || len(t.Text) > longest || s.model.Uses(t.Text) > 1 {
		return nil
	}
	known := func(word string) int {
		if s.isKnown(word) {
			return len(word)
		}
		return 0
	}
	evidence := func(cut int) int { return known(t.Text[:cut]) + known(t.Text[cut:]) }
	var cuts []int
	for cut := 1; cut < len(t.Text); cut++ {
		if t.Text[cut] < 0x80 && (evidence(cut) > 2 || evidence(cut) > 0 && len(s.Loose) > 0 || evidence(cut) == len(t.Text)) {
			cuts = append(cuts, cut)
		}
	}
	slices.SortStableFunc(cuts, func(a, b int) int { return evidence(b) - evidence(a) })
	return cuts[:min(len(cuts), most)]
}

// lostNames puts back a name that the file has elsewhere between the same tokens. It makes up none.
func lostNames(s *site) {
	for i := max(0, s.focus-3); i <= min(len(s.Tokens), s.focus+1); i++ {
		for _, name := range s.model.Between(s.At(i-2), s.At(i-1), s.At(i), s.At(i+1)) {
			s.insert(i, name, insertCost+3.5)
		}
	}
}
