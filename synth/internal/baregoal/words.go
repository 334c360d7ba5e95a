package baregoal

import (
	"embed"
	"path"
	"strings"

	"forge/synth/internal/brief"
	"forge/synth/internal/prose"
)

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

var lexicon = brief.Value(func() *prose.Lexicon { return prose.NewLexicon(vocabularyFiles) })

var wordPattern = lazily(`[\pL\pN_]+([.'][\pL\pN_]+)*[+#]*|\B\.net\b|->|=>|\b-\b|\S`)

// words are those of a text, in lower case, with each mark as a word. A hyphen between words is a space.
type words []string

func wordsOf(text string) (found words) {
	text = strings.ToLower(strings.ReplaceAll(text, "’", "'"))
	for _, at := range wordPattern().FindAllStringIndex(text, -1) {
		if word := text[at[0]:at[1]]; word != "-" || at[0] == 0 || text[at[0]-1] == ' ' {
			found = append(found, word)
		}
	}
	return found
}

// spoken returns the words of a text, with "quoted" in the place of what it quotes, unless that is a file's name.
func spoken(text string) words {
	return wordsOf(quotation().ReplaceAllStringFunc(text, func(quoted string) string {
		if name := strings.Trim(quoted, "`\"'"); lexicon().Is("extension", path.Ext(name)) && !strings.Contains(name, " ") {
			return name
		}
		return " quoted "
	}))
}

func (w words) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

// phrase returns the length and the value of the class's longest phrase that begins at a word.
func (w words) phrase(class prose.Class, i int) (length int, value string) {
	return lexicon().Longest(class, func(n int) string { return w.at(i + n) })
}

func (w words) sees(class prose.Class, i int) bool {
	length, _ := w.phrase(class, i)
	return length > 0
}

// find returns the value of the first phrase of the class.
func (w words) find(class prose.Class) (value string, isFound bool) {
	for i := range w {
		if length, value := w.phrase(class, i); length > 0 {
			return value, true
		}
	}
	return "", false
}

func (w words) holds(class prose.Class) bool {
	_, isFound := w.find(class)
	return isFound
}

// pausesAt reports whether a name may end before this word.
func (w words) pausesAt(i int) bool {
	return i >= len(w) || isMark(w[i], ".,;:!?()-") || w.sees("after name", i)
}

func isMark(word, marks string) bool { return len(word) == 1 && strings.ContainsAny(word, marks) }
