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
		if found && !strings.HasSuffix(word, "ings") && slices.ContainsFunc(verbClasses, func(c class) bool { return lexicon().Is(c, stem+ending[1]) }) {
			return stem + ending[1]
		}
	}
	return unswapped(word)
}

// unswapped puts right two letters that changed places in one of the words that goals turn on.
func unswapped(word string) string {
	if len(word) < 5 || len(word) > 12 || lexicon().Knows(word) {
		return word
	}
	for i := 1; i < len(word)-1; i++ {
		if meant := word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]; lexicon().Is("key word", meant) {
			return meant
		}
	}
	return word
}

// withoutColons makes a sentence of a form's line: "Sort: age" reads as "sort by age".
func withoutColons(tokens []prose.Token) []prose.Token {
	var kept []prose.Token
	var label []string
	for _, token := range tokens {
		meaning, isLabel := "", false
		if token.Word == ":" {
			meaning, isLabel = lexicon().LookupEnding("before colon", label[max(0, len(label)-2):])
		}
		label = append(label, token.Word)
		if isLabel {
			token.Word = meaning
		}
		if !isLabel || meaning != "-" {
			kept = append(kept, token)
		}
	}
	return kept
}

// withoutNumbers makes a sentence of each item of "1) read it 2) sort it".
func withoutNumbers(tokens []prose.Token) []prose.Token {
	var kept []prose.Token
	open := 0
	for i, token := range tokens {
		switch {
		case token.Word == "(":
			open++
		case token.Word == ")" && open > 0:
			open--
		case token.Word == ")" && i > 0 && len(tokens[i-1].Word) == 1 && prose.DigitAt(tokens[i-1].Word, 0):
			kept[len(kept)-1].Word = prose.Stop
			continue
		}
		kept = append(kept, token)
	}
	return kept
}
