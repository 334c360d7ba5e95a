// Package lex splits code that may be broken into tokens, pairs its brackets, and says where its layout disagrees with
// them. It only guides a search: no verdict rests on it.
package lex

import (
	"strings"

	"forge/internal/text"
)

// Language is the vocabulary of a language.
type Language struct {
	// Keywords leaves out the words that stand for a value, such as None and this: those are names.
	Keywords []string
	// Signs are the punctuation and the operators.
	Signs []string

	comment         string
	keywords, signs text.Set
}

const commonSigns = "( ) [ ] { } , ; : . = == != < > <= >= + - * / % & | ^ << += -= *= /= %= &= |= ^= <<= ... "

// The languages. TypeScript counts as JavaScript, where ">>" is two tokens since it mostly closes type arguments.
var (
	Python = language("#",
		`and as assert async await break class continue def del elif else except finally for from global if import in is
		lambda nonlocal not or pass raise return try while with yield`,
		commonSigns+">> >>= ** // **= //= -> := ~ @")
	Go = language("//",
		`break case chan const continue default defer else fallthrough for func go goto if import interface map package
		range return select struct switch type var`,
		commonSigns+">> >>= := && || ! ++ -- <- &^ &^= ~")
	JavaScript = language("//",
		`abstract as async await break case catch class const continue declare default delete do else enum export extends
		finally for from function if implements import in infer instanceof interface is keyof let namespace new of private
		protected public readonly return satisfies static switch throw try type typeof var void while yield`,
		commonSigns+"=== !== => && || ! ++ -- ? ?. ?? ??= ||= &&= ** ~ @")
)

func language(comment, keywords, signs string) *Language {
	return &Language{strings.Fields(keywords), strings.Fields(signs), comment, text.Words(keywords), text.Words(signs)}
}

// IsKeyword reports whether a word is one of Keywords.
func (l *Language) IsKeyword(word string) bool { return l.keywords[word] }
