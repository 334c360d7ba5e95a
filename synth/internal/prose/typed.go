package prose

import (
	"regexp"
	"strings"
)

// This file finds words in a text as it was typed, before it is tidied.

var typedLexeme = regexp.MustCompile(`[\pL\pN_]+(?:['’./-][\pL\pN_]+)*|\.\pL+|\n|[^\s\p{Z}\p{Cf}\p{So}\p{Mn}]`)

// typedTokens splits a text as it was typed. What is in quotes or brackets has a Quote.
func typedTokens(text string) (tokens []Token) {
	isQuoted, depth := false, 0
	for _, span := range typedLexeme.FindAllStringIndex(text, -1) {
		t := Token{Word: strings.ToLower(strings.TrimSpace(typography.Replace(text[span[0]:span[1]]))), Start: span[0], End: span[1]}
		switch t.Word {
		case "":
			t.Word, isQuoted, depth = Stop, false, 0
		case "!", "?", ";":
			t.Word = Stop
		case `"`:
			isQuoted = !isQuoted
		case "(":
			depth++
		case ")":
			depth = max(0, depth-1)
		}
		if isQuoted || depth > 0 {
			t.Quote = 1
		}
		tokens = append(tokens, t)
	}
	return append(tokens, Token{Word: Stop, Start: len(text), End: len(text)})
}

// doubt marks where each of the texts stands, first and last. A "…" in one stands for words that were left out.
func (t *talker) doubt(texts []string) {
	t.doubted = make([]bool, len(t.Tokens))
	var places []int
	var words []string
	for i, token := range t.Tokens {
		for _, word := range plainWords(token) {
			places, words = append(places, i), append(words, word)
		}
	}
	all := " " + strings.Join(words, " ") + " "
	for part := range strings.SplitSeq(strings.Join(texts[:min(len(texts), Lookahead)], "…"), "…") {
		var wanted []string
		for _, token := range typedTokens(part) {
			wanted = append(wanted, plainWords(token)...)
		}
		for _, find := range []func(string, string) int{strings.Index, strings.LastIndex} {
			if at := find(all, " "+strings.Join(wanted, " ")+" "); at >= 0 {
				for _, place := range places[strings.Count(all[:at], " "):][:len(wanted)] {
					t.doubted[place] = true
				}
			}
		}
	}
}

// plainWords splits a token at its hyphens, where a reader's clause may end. A mark has none.
func plainWords(token Token) []string {
	if !isWord(token.Word) {
		return nil
	}
	return strings.Split(token.Word, "-")
}

var wordStart = regexp.MustCompile(`^\.?[\pL\pN_]`)

func isWord(word string) bool { return wordStart.MatchString(word) }
