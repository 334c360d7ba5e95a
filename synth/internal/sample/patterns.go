package sample

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// alphabet holds the characters that a text for a pattern is made of, the most natural first.
const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890-_.+ "

func fitsPattern(f *blueprint.Field, text string) bool {
	if f.Pattern == "" {
		return true
	}
	fits, _ := regexp.MatchString(f.Pattern, text) // the blueprint's patterns are valid
	return fits
}

// matching returns texts that are likely to fit the field's pattern and length.
func matching(f *blueprint.Field) (texts []any) {
	tree, err := syntax.Parse(f.Pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	for _, spare := range []int{3, f.MinLength, f.MinLength - 1, f.MinLength - 2, 0} {
		for n := range ordinary {
			s := speller{n: n, spare: max(0, min(spare, longest))}
			s.spell(tree)
			texts = append(texts, s.String())
		}
	}
	return texts
}

// speller writes the nth text of a pattern. Repetitions that may be left out use up spare.
type speller struct {
	strings.Builder
	n, spare int
}

func (s *speller) spell(tree *syntax.Regexp) {
	switch tree.Op {
	case syntax.OpLiteral:
		s.WriteString(string(tree.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.WriteByte(alphabet[s.n])
	case syntax.OpCharClass:
		s.choose(tree.Rune)
	case syntax.OpAlternate:
		s.spell(tree.Sub[s.n%len(tree.Sub)])
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range tree.Sub {
			s.spell(part)
		}
	case syntax.OpStar:
		s.repeat(tree.Sub[0], 0, -1)
	case syntax.OpPlus:
		s.repeat(tree.Sub[0], 1, -1)
	case syntax.OpRepeat:
		s.repeat(tree.Sub[0], tree.Min, tree.Max)
	}
}

func (s *speller) repeat(part *syntax.Regexp, least, most int) {
	further := s.spare
	if most >= 0 {
		further = min(further, most-least)
	}
	s.spare -= further
	for i := 0; i < least+further && s.Len() < longest; i++ {
		s.spell(part)
	}
}

// choose writes a character of a class, which is a list of pairs of a lowest and a highest.
func (s *speller) choose(class []rune) {
	var fitting []rune
	for _, r := range alphabet {
		for pair := range slices.Chunk(class, 2) {
			if pair[0] <= r && r <= pair[1] {
				fitting = append(fitting, r)
			}
		}
	}
	if len(fitting) > 0 {
		s.WriteRune(fitting[s.n%len(fitting)])
	} else if len(class) > 0 {
		s.WriteRune(class[0])
	}
}

// mismatch returns a text of an admitted length that does not fit the field's pattern, or nil.
func mismatch(f *blueprint.Field) any {
	for _, letter := range []string{"!", "x", "0", " "} {
		if text := strings.Repeat(letter, min(max(f.MinLength, 1), longest)); !fitsPattern(f, text) {
			return text
		}
	}
	return nil
}
