// Package prose is what the readers of goals share: words, a vocabulary of phrases, and a cursor over a text.
package prose

import (
	_ "embed"
	"io/fs"
	"strings"
)

//go:embed common.txt
var commonVocabulary string

// Class names a section of a vocabulary.
type Class string

// Lexicon is a vocabulary, as a trie over words.
type Lexicon struct {
	next   map[string]*Lexicon
	values map[Class]string
	// words holds, at the root, every word of every phrase.
	words map[string]bool
}

// NewLexicon reads the embedded files vocabulary/*.txt, and then the words that every reader knows.
//
// A file is a list of sections. "[class]" or "[class = value]" opens one. Each line under it holds phrases separated
// by commas, and may end in " = value" for all of them. "(a|b|)" in a phrase stands for each alternative. When a
// phrase is listed twice in a class, the first listing counts.
func NewLexicon(files fs.FS) *Lexicon {
	l := &Lexicon{words: map[string]bool{}}
	names, _ := fs.Glob(files, "vocabulary/*.txt") // the pattern is well-formed
	for _, name := range names {
		text, _ := fs.ReadFile(files, name) // an embedded file cannot fail to open
		l.load(string(text))
	}
	l.load(commonVocabulary)
	return l
}

// Begins reports whether any phrase begins with the word.
func (l *Lexicon) Begins(word string) bool { return l.next[word] != nil }

// Knows reports whether the word is in any phrase.
func (l *Lexicon) Knows(word string) bool { return l.words[word] }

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
			for pattern := range strings.SplitSeq(line, ",") {
				for _, phrase := range alternatives(pattern) {
					l.add(strings.Fields(phrase), Class(section), value)
				}
			}
		}
	}
}

func alternatives(pattern string) []string {
	before, rest, found := strings.Cut(pattern, "(")
	if !found {
		return []string{pattern}
	}
	group, after, _ := strings.Cut(rest, ")")
	var phrases []string
	for _, tail := range alternatives(after) {
		for choice := range strings.SplitSeq(group, "|") {
			phrases = append(phrases, before+choice+tail)
		}
	}
	return phrases
}

func (l *Lexicon) add(words []string, c Class, value string) {
	known := l.words
	for _, word := range words {
		if known[word] = true; l.next == nil {
			l.next = map[string]*Lexicon{}
		}
		if l.next[word] == nil {
			l.next[word] = &Lexicon{}
		}
		l = l.next[word]
	}
	if l.values == nil {
		l.values = map[Class]string{}
	}
	if _, listed := l.values[c]; !listed {
		l.values[c] = value
	}
}

// Longest returns the length and value of the longest phrase of the class that the words begin with, or 0.
func (l *Lexicon) Longest(c Class, word func(i int) string) (length int, value string) {
	node := l
	for i := 0; ; i++ {
		if node = node.next[word(i)]; node == nil {
			return length, value
		}
		if v, found := node.values[c]; found {
			length, value = i+1, v
		}
	}
}

// Lookup returns the value of the phrase that is exactly these words.
func (l *Lexicon) Lookup(c Class, words ...string) (string, bool) {
	node := l
	for _, word := range words {
		if node = node.next[word]; node == nil {
			return "", false
		}
	}
	value, found := node.values[c]
	return value, found && len(words) > 0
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
		length, value := l.Longest(c, func(i int) string {
			if start+i < len(words) {
				return words[start+i]
			}
			return ""
		})
		if length > 0 {
			return value, true
		}
	}
	return "", false
}
