package site

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed motifs.txt
var motifFile string

// motifOfWord maps a word to the drawing that it suggests.
var motifOfWord = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for line := range strings.Lines(motifFile) {
		if motif, words, found := strings.Cut(line, " = "); found {
			for word := range strings.FieldsSeq(words) {
				all[word], all[word+"s"] = motif, motif
			}
		}
	}
	return all
})

// patterns fill a frame, and stand in for pictures whose subject is not known.
var patterns = strings.Fields("hills orbits stairs waves petals dunes")

// motifOf returns the drawing that the last telling word of a text suggests, or nothing.
func motifOf(text string) string {
	for _, word := range slices.Backward(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })) {
		if motif := motifOfWord()[word]; motif != "" {
			return motif
		}
	}
	return ""
}

// heroMotifs returns the trade's three drawings, led by the one that the subject suggests.
func heroMotifs(subject string, usual []string) []string {
	own := motifOf(subject)
	if own == "" {
		return usual
	}
	return append([]string{own}, slices.DeleteFunc(slices.Clone(usual), func(m string) bool { return m == own })...)[:len(usual)]
}

// motif returns the drawing for the part's entry of this name and index.
func (p *part) motif(name string, i int) string {
	switch own, ofSubject := motifOf(name), motifOf(p.Site.Subject); {
	case p.Kind == "team":
		return "person"
	case p.Kind == "gallery":
		return patterns[i%len(patterns)]
	case p.Kind != "catalogue":
		return patterns[(i+3)%len(patterns)]
	case own != "":
		return own
	case ofSubject != "":
		return ofSubject
	}
	return p.Site.Motifs[i%len(p.Site.Motifs)]
}
