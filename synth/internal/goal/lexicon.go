package goal

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

// A vocabulary file is a list of sections. "[class]" or "[class = value]" opens one. Each line under it holds phrases
// separated by commas, and may end in " = value" for all of them. "(a|b|)" in a phrase stands for each alternative.
// When a phrase is listed twice in a class, the first listing counts.
//
//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

// class names a section of the vocabulary.
type class string

// phraseTree is a trie over words.
type phraseTree struct {
	next   map[string]*phraseTree
	values map[class]string
}

var lexicon = sync.OnceValue(func() *phraseTree {
	root := &phraseTree{}
	names, _ := fs.Glob(vocabularyFiles, "vocabulary/*.txt") // the pattern is well-formed
	for _, name := range names {
		text, _ := vocabularyFiles.ReadFile(name) // an embedded file cannot fail to open
		root.load(string(text))
	}
	return root
})

func (t *phraseTree) load(text string) {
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
					t.add(strings.Fields(phrase), class(section), value)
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

func (t *phraseTree) add(words []string, c class, value string) {
	for _, word := range words {
		if t.next == nil {
			t.next = map[string]*phraseTree{}
		}
		if t.next[word] == nil {
			t.next[word] = &phraseTree{}
		}
		t = t.next[word]
	}
	if t.values == nil {
		t.values = map[class]string{}
	}
	if _, listed := t.values[c]; !listed {
		t.values[c] = value
	}
}

// longest returns the length and value of the longest phrase of the class that the words begin with, or 0.
func longest(c class, word func(i int) string) (length int, value string) {
	node := lexicon()
	for i := 0; ; i++ {
		if node = node.next[word(i)]; node == nil {
			return length, value
		}
		if v, found := node.values[c]; found {
			length, value = i+1, v
		}
	}
}

// lookup returns the value of the phrase that is exactly these words.
func lookup(c class, words ...string) (string, bool) {
	node := lexicon()
	for _, word := range words {
		if node = node.next[word]; node == nil {
			return "", false
		}
	}
	value, found := node.values[c]
	return value, found && len(words) > 0
}

func is(c class, words ...string) bool {
	_, found := lookup(c, words...)
	return found
}

// lookupEnding returns the value of the longest phrase that the words end with.
func lookupEnding(c class, words []string) (string, bool) {
	for i := range words {
		if value, found := lookup(c, words[i:]...); found {
			return value, true
		}
	}
	return "", false
}

// lookupWithin returns the value of the first phrase found anywhere in the words.
func lookupWithin(c class, words []string) (string, bool) {
	for start := range words {
		length, value := longest(c, func(i int) string {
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
