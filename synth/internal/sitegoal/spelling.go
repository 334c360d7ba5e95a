package sitegoal

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"forge/synth/internal/prose"
)

// keywords are worth reading through a slip of the finger. Each is long enough that a slip gives no other word.
var keywords = strings.Fields("website homepage webpage portfolio landing gallery features pricing contact catalogue navigation responsive testimonials projects services section sections")

// slips maps each keyword with an inner letter dropped, doubled or swapped with the next, to the keyword.
var slips = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for _, word := range keywords {
		for i := 1; i < len(word)-1; i++ {
			all[word[:i]+word[i+1:]] = word
			all[word[:i+1]+word[i:]] = word
			all[word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:]] = word
		}
	}
	return all
})

// respell gives slips and abbreviations the word that they stand for. A capital inside a sentence marks a name, which stays.
func respell(text string, tokens []prose.Token) []prose.Token {
	tokens = slices.Clone(tokens)
	for i, token := range tokens {
		if i > 0 && tokens[i-1].Word != stop && unicode.IsUpper(firstRune(text[token.Start:])) {
			continue
		}
		if word, found := lexicon().Lookup("spelling", token.Word); found {
			tokens[i].Word = word
		} else if word, found := slips()[token.Word]; found && !lexicon().Knows(token.Word) {
			tokens[i].Word = word
		}
	}
	return tokens
}
