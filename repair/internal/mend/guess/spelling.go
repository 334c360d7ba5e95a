package guess

import (
	"strings"

	"forge/repair/internal/mend/lex"
)

// misspeltKeywords corrects a word that differs from a keyword in its case, or by one slip of the hand.
func misspeltKeywords(s *site) {
	for i, t := range s.near() {
		if t.Kind != lex.Name && (!t.First || !t.Is("or", "in", "as", "is")) || s.At(i-1).Is(".") || s.At(i+1).Is(".", "=", ",") {
			continue
		}
		word := strings.ToLower(t.Text)
		for _, keyword := range s.Language.Keywords {
			switch {
			case t.Text == keyword:
			case word == keyword:
				s.replace(i, keyword, 1)
			case len(keyword) > 2 && len(word) > 1 && isSlip(word, keyword), t.First && len(word) < 4 && isSlip(word, keyword):
				s.replace(i, keyword, 3+float64(min(3, max(0, s.model.Uses(t.Text)-1)))+8/float64(len(word)))
			}
		}
	}
}

// isSlip reports whether two different words are one letter, or one exchange of neighbours, apart.
func isSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
