package main

import (
	"math/rand/v2"

	"forge/repair/internal/mend/lex"
)

// mutation changes the token at an index, or returns the source as it is if that token is not of the sort it takes.
type mutation struct {
	name  string
	apply func(source string, tokens []token, i int, random *rand.Rand) string
}

var mutations = []mutation{
	{"drop", func(source string, tokens []token, i int, _ *rand.Rand) string {
		if t := tokens[i]; !t.isOperand {
			return source[:t.start] + source[t.end:]
		}
		return source
	}},
	{"blank", func(source string, tokens []token, i int, _ *rand.Rand) string {
		if t := tokens[i]; !t.isOperand {
			return source[:t.start] + " " + source[t.end:]
		}
		return source
	}},
	{"exchange", func(source string, tokens []token, i int, _ *rand.Rand) string {
		a, b := tokens[max(0, i-1)], tokens[max(1, i)]
		return join(source[:a.start], source[b.start:b.end], source[a.end:b.start], source[a.start:a.end], source[b.end:])
	}},
	{"replace", func(source string, tokens []token, i int, random *rand.Rand) string {
		if t, other := tokens[i], tokens[random.IntN(len(tokens))]; !t.isOperand && !other.isOperand {
			return join(source[:t.start], source[other.start:other.end], source[t.end:])
		}
		return source
	}},
	{"drop a name or literal", func(source string, tokens []token, i int, _ *rand.Rand) string {
		if t := tokens[i]; t.isOperand {
			return source[:t.start] + source[t.end:]
		}
		return source
	}},
	{"stray sign", func(source string, tokens []token, i int, random *rand.Rand) string {
		if t, other := tokens[i], tokens[random.IntN(len(tokens))]; !other.isOperand && !lex.IsWordByte(source[other.start]) {
			return source[:t.end] + source[other.start:other.end] + source[t.end:]
		}
		return source
	}},
}

// join puts a space between pieces that would otherwise run into one word.
func join(pieces ...string) string {
	joined := ""
	for _, piece := range pieces {
		if joined != "" && piece != "" && lex.IsWordByte(joined[len(joined)-1]) && lex.IsWordByte(piece[0]) {
			joined += " "
		}
		joined += piece
	}
	return joined
}
