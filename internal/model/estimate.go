package model

import (
	"strings"
	"unicode/utf8"
)

// What chat templates add, in tokens. Some bring a system prompt of their own, and all explain how to call a tool.
const (
	perRequest = 32
	perMessage = 6
	perCall    = 24
	perTool    = 16
	forTools   = 320
)

// Estimate counts the tokens of a request's prompt. It knows no tokenizer, so it errs on the high side.
func Estimate(r Request) int {
	count := perRequest + estimateText(r.System) + estimateText(string(r.Schema))
	for _, m := range r.Messages {
		count += perMessage + estimateText(m.Text)
		if m.Role == Result {
			count += perCall
		}
		for _, c := range m.Calls {
			count += perCall + estimateText(c.Name) + estimateText(c.Arguments) + len(c.Thinking)/4 // which is mostly encrypted
		}
	}
	if len(r.Tools) > 0 {
		count += forTools
	}
	for _, t := range r.Tools {
		count += perTool + estimateText(t.Name) + estimateText(t.Description) + estimateText(string(t.Schema))
	}
	return count
}

// estimateText cuts text roughly where tokenizers do. A count of bytes would be several times too low for numbers,
// hashes and Chinese. It adds in quarters of a token.
func estimateText(text string) int {
	var quarters, spaces int
	var last rune
	var w word
	for _, r := range text {
		switch {
		case isLetter(r):
			if !isLetter(last) || r < 'a' && last >= 'a' {
				w = word{}
			}
			quarters += w.add(r)
		case r == ' ' && last != ' ': // one space joins the word after it
			spaces = 0
		case r == ' ':
			if spaces++; spaces%8 == 1 {
				quarters += 4
			}
		default:
			quarters += symbolQuarters(r, last)
		}
		last = r
	}
	return (quarters + 3) / 4
}

// word is a run of letters so far.
type word struct{ length, consonants int }

// add returns what a letter costs. A word is one token, and more as it gets long or unlike a word.
func (w *word) add(letter rune) int {
	w.length++
	if w.consonants++; strings.ContainsRune("aeiouy", letter|0x20) {
		w.consonants = 0
	}
	switch {
	case w.length == 1:
		return 4
	case w.length > 10 || w.consonants > 2 || letter < 'a':
		return 2
	case w.length > 6:
		return 1
	}
	return 0
}

func symbolQuarters(r, last rune) int {
	switch {
	case r >= utf8.RuneSelf:
		return [...]int{2: 3, 3: 6, 4: 12}[utf8.RuneLen(r)]
	case isDigit(r) && last == ' ':
		return 8
	case isDigit(r) || isDigit(last) || isLetter(last) || last == ' ':
		return 4
	case r == last:
		return 1
	}
	return 3
}

// fewestTokens is a count that no tokenizer goes under: that of the words. It leaves out what a template may drop.
func fewestTokens(r Request) int {
	count := countWords(r.System)
	for _, m := range r.Messages {
		if m.Role != Assistant {
			count += countWords(m.Text)
		}
	}
	return count * 9 / 10
}

func countWords(text string) int {
	count := 0
	for range strings.FieldsFuncSeq(text, func(r rune) bool { return r < utf8.RuneSelf && !isLetter(r) && !isDigit(r) }) {
		count++
	}
	return count
}

func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
