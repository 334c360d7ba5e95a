// Package prose is what the readers of goals share: words, a vocabulary of phrases, and a cursor over a text.
package prose

import (
	_ "embed"
	"io/fs"
	"slices"
	"strings"
)

//go:embed common.txt
var commonVocabulary string

// Class names a section of a vocabulary.
type Class string

// Lexicon is a vocabulary.
type Lexicon struct {
	// words holds every word of every phrase, with the patterns that can begin with it, in the order of their listing.
	words map[string][]*pattern
	// slots holds those with a group, by their text, for patterns to share.
	slots map[string]slot
}

// NewLexicon reads the embedded files vocabulary/*.txt, and then the words that every reader knows.
//
// A file is a list of sections. "[class]" or "[class = value]" opens one. Each line under it holds phrases separated
// by commas, and may end in " = value" for all of them. "(a|b|)" in a phrase stands for each alternative. When a
// phrase is listed twice in a class, the first listing counts.
func NewLexicon(files fs.FS) *Lexicon {
	l := &Lexicon{words: make(map[string][]*pattern, 1<<12), slots: map[string]slot{}}
	names, _ := fs.Glob(files, "vocabulary/*.txt") // the pattern is well-formed
	for _, name := range names {
		text, _ := fs.ReadFile(files, name) // an embedded file cannot fail to open
		l.load(string(text))
	}
	l.load(commonVocabulary)
	return l
}

// Begins reports whether any phrase begins with the word.
func (l *Lexicon) Begins(word string) bool { return l.words[word] != nil }

// Knows reports whether the word is in any phrase.
func (l *Lexicon) Knows(word string) bool {
	_, known := l.words[word]
	return known
}

func (l *Lexicon) load(text string) {
	var section, sectionValue string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section, sectionValue, _ = strings.Cut(strings.Trim(line, "[]"), " = ")
		default:
			value := sectionValue
			if i := strings.LastIndex(line, " = "); i >= 0 {
				line, value = line[:i], line[i+len(" = "):]
			}
			for text := range strings.SplitSeq(line, ",") {
				l.add(&pattern{class: Class(section), value: value}, text)
			}
		}
	}
}

func (l *Lexicon) add(p *pattern, text string) {
	for isFirst := true; text != ""; {
		var written string
		if written, text = cutSlot(text); written == "" {
			continue
		}
		choices := l.slot(written)
		p.slots = append(p.slots, choices)
		if !isFirst {
			continue
		}
		for _, choice := range choices {
			word, _, _ := strings.Cut(choice, " ")
			if begun := l.words[word]; word != "" && (begun == nil || begun[len(begun)-1] != p) {
				l.words[word] = append(begun, p)
			}
		}
		isFirst = slices.Contains(choices, "")
	}
}

// slot returns the choices that a text stands for, and learns their words.
func (l *Lexicon) slot(text string) slot {
	if !strings.Contains(text, "(") {
		l.learn(text)
		return slot{text}
	}
	choices := l.slots[text]
	if choices != nil {
		return choices
	}
	choices = alternatives(text)
	for i, choice := range choices {
		if choices[i] = strings.TrimSpace(choice); strings.Contains(choice, "  ") {
			choices[i] = strings.Join(strings.Fields(choice), " ")
		}
		for word := range strings.FieldsSeq(choice) {
			l.learn(word)
		}
	}
	l.slots[text] = choices
	return choices
}

func (l *Lexicon) learn(word string) {
	if !l.Knows(word) {
		l.words[word] = nil
	}
}

// Longest returns the length and value of the longest phrase of the class that the words begin with, or 0.
func (l *Lexicon) Longest(c Class, word func(i int) string) (length int, value string) {
	for _, p := range l.words[word(0)] {
		if p.class == c {
			if end := longest(p.slots, word, 0); end > length {
				length, value = end, p.value
			}
		}
	}
	return length, value
}

// Lookup returns the value of the phrase that is exactly these words.
func (l *Lexicon) Lookup(c Class, words ...string) (string, bool) {
	if length, value := l.Longest(c, wordsOf(words)); length == len(words) && length > 0 {
		return value, true
	}
	return "", false
}

func wordsOf(words []string) func(i int) string {
	return func(i int) string {
		if i < len(words) {
			return words[i]
		}
		return ""
	}
}

// Is reports whether exactly these words are a phrase of the class.
func (l *Lexicon) Is(c Class, words ...string) bool {
	_, found := l.Lookup(c, words...)
	return found
}

// LookupEnding returns the value of the longest phrase that the words end with.
func (l *Lexicon) LookupEnding(c Class, words []string) (string, bool) {
	for i := range words {
		if value, found := l.Lookup(c, words[i:]...); found {
			return value, true
		}
	}
	return "", false
}

// LookupWithin returns the value of the first phrase found anywhere in the words.
func (l *Lexicon) LookupWithin(c Class, words []string) (string, bool) {
	for start := range words {
		if length, value := l.Longest(c, wordsOf(words[start:])); length > 0 {
			return value, true
		}
	}
	return "", false
}
