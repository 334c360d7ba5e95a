// Package text reads files as people save them, and words what Forge says about them.
package text

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's text with no byte order mark, and with LF line ends.
func Decode(data []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	if !bytes.Contains(decoded, []byte("\n")) {                                // among LFs, a lone CR ends no line for most tools
		return bytes.ReplaceAll(decoded, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(decoded, []byte("\r\n"), []byte("\n"))
}

// Valid reports whether data is text: UTF-8 with no NUL.
func Valid(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// ValidString is Valid for a string. Every database can store and compare one that is.
func ValidString(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

// Fold gives a word that a caller typed in the form in which it is compared: trimmed, and in lower case.
func Fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// LineAt returns the number of the line that holds an offset. An offset of -1, for "not found", gives 1.
func LineAt(text string, offset int) int { return 1 + strings.Count(text[:max(0, offset)], "\n") }

// Count gives a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string { return UpTo(5, names) }

// UpTo is Some with a limit of the caller's.
func UpTo(most int, names []string) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Set is a fixed set of words.
type Set map[string]bool

// Words returns the set of the words in a list that spaces separate.
func Words(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
