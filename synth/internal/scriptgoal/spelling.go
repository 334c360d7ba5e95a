package scriptgoal

import (
	"slices"
	"strings"

	"forge/synth/internal/prose"
)

var verbClasses = []class{"read", "write", "show", "keep", "discard", "sort", "group", "merge", "dedupe", "compute", "action", "organize", "change", "add"}

// respell gives each word that the vocabulary lacks the form that it has, if the word is a common slip or an inflected verb.
func respell(tokens []prose.Token) {
	for i, token := range tokens {
		if !lexicon().Begins(token.Word) {
			tokens[i].Word = baseForm(token.Word)
		} else if word, isSlip := lexicon().Lookup("slip", token.Word); isSlip {
			tokens[i].Word = word
		}
	}
}

func baseForm(word string) string {
	for _, ending := range [][2]string{{"s", ""}, {"es", ""}, {"ing", ""}, {"ing", "e"}} {
		stem, found := strings.CutSuffix(word, ending[0])
		if found && slices.ContainsFunc(verbClasses, func(c class) bool { return lexicon().Is(c, stem+ending[1]) }) {
			return stem + ending[1]
		}
	}
	return word
}
