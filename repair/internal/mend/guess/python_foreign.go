package guess

import (
	"strings"

	"forge/internal/text"
	"forge/repair/internal/mend/lex"
)

// foreignSpellings are how other languages write what Python has, token by token.
var foreignSpellings = []struct {
	foreign, python string
	// starts says that it only begins a statement.
	starts bool
}{
	{"& &", "and", false}, {"| |", "or", false}, {"!", "not ", false}, {"== =", "==", false}, {"!= =", "!=", false},
	{"= <", "<=", false}, {"= >", ">=", false}, {"= >", ":", false}, {"= !", "!=", false}, {"= =", "==", false},
	{"! =", "!=", false}, {"> =", ">=", false}, {"< =", "<=", false}, {"+ =", "+=", false}, {"- =", "-=", false},
	{"->", ".", false}, {": :", ".", false}, {":=", "=", false},
	{"else if", "elif", true}, {"elseif", "elif", true}, {"elsif", "elif", true}, {"catch", "except", true},
	{"exception", "except", true}, {"throw", "raise", true}, {"foreach", "for", true}, {"function", "def", true}, {"func", "def", true},
	{"fun", "def", true}, {"fn", "def", true}, {"define", "def", true}, {"defun", "def", true},
}

// foreignKeywords declare a variable in other languages.
var foreignKeywords = text.Words("var let const val int float double string String bool char new")

func foreignForms(s *site) {
	for i, t := range s.near() {
		for _, spelling := range foreignSpellings {
			first, second, isPair := strings.Cut(spelling.foreign, " ")
			if t.Text != first || spelling.starts && !t.First || isPair && s.At(i+1).Text != second {
				continue
			}
			if isPair {
				s.edit(i, 1.5, s.replacing(i, i+1, spelling.python))
			} else {
				s.replace(i, spelling.python, 2.5)
			}
		}
		if t.Is("+", "-") && s.At(i+1).Text == t.Text && s.At(i+2).First && s.At(i-1).EndsValue() {
			s.propose(1, "", Splice{s.At(i - 1).End(), s.At(i + 1).End(), " " + t.Text + "= 1"})
		}
		if t.Is("//") && s.startsRemark(i) {
			s.propose(1, `began a comment with "#" for "//"`, over(t, "#"))
			s.changes[len(s.changes)-1].isRemark = true
		}
	}
	s.bracedBlock()
}

// startsRemark reports whether two slashes cannot be a division: they follow no value, or two words follow them.
func (s *site) startsRemark(i int) bool {
	isWord := func(t *lex.Token) bool { return !t.First && (t.Kind == lex.Name || t.Kind == lex.Keyword) }
	if s.At(i-1).Is(":") && s.Gap(i) == "" { // an address
		return false
	}
	return s.At(i).First || !s.At(i-1).EndsValue() || isWord(s.At(i+1)) && isWord(s.At(i+2)) && (s.Gap(i) != "" || !s.At(i+3).First)
}

// bracedBlock turns the braces around a block into a colon.
func (s *site) bracedBlock() {
	open := s.Find(s.from, s.to, "{")
	if !blockKeywords[s.At(s.from).Text] || open < 0 || s.At(open).Mate < 0 || !s.At(open+1).First {
		return
	}
	colon := Splice{s.At(open - 1).End(), s.At(open).End(), ":"}
	if s.At(open - 1).Is(":") {
		colon.Text = ""
	}
	s.propose(2, "replaced the braces of a block with a colon", colon, s.removing(s.At(open).Mate, s.At(open).Mate))
}
