// Package redact masks secrets in text that Forge shows or stores.
package redact

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Mask stands in for a secret.
const Mask = "[REDACTED]"

// Margin is the most text, in bytes, that one secret spans. Keep this much on both sides of a cut for Window.
const Margin = 16 << 10

// minKnownLength keeps a trivial key such as "a" from shredding all output.
const minKnownLength = 4

// wordLength is the length under which a known value is masked only where it stands alone: "test", but not "pytest".
const wordLength = 8

// Redactor masks the values that it was given, and anything shaped like a secret. The zero value knows no values.
type Redactor struct{ known []string }

// span is the byte range of one secret.
type span struct{ start, end int }

// New returns a Redactor that also masks these values, as they are and as JSON or a URL would spell them.
func New(secrets ...string) Redactor {
	var known []string
	for _, secret := range secrets {
		// No match may span a line break, or a Stream could not pass whole lines on.
		for line := range strings.FieldsFuncSeq(secret, isLineBreak) {
			if len(line) < minKnownLength {
				continue
			}
			quoted, _ := json.Marshal(line) // a string always marshals
			known = append(known, line, url.QueryEscape(line), string(quoted[1:len(quoted)-1]))
		}
	}
	slices.Sort(known)
	return Redactor{known: slices.Compact(known)}
}

// With returns a Redactor that masks these values too.
func (r Redactor) With(secrets ...string) Redactor {
	known := slices.Concat(r.known, New(secrets...).known)
	slices.Sort(known)
	return Redactor{known: slices.Compact(known)}
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

func isLetterAt(text string, i int) bool {
	return i >= 0 && i < len(text) && (text[i] == '_' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z')
}

// String returns text with its secrets masked.
func (r Redactor) String(text string) string { return r.Window(text, 0, len(text)) }

// Known returns text with only the given values masked, and none that may be a word of the text's own, as is a local
// server's make-believe key such as "anything".
func (r Redactor) Known(text string) string {
	for _, value := range slices.Backward(r.known) { // of two that begin alike, the longer first
		if isWord := len(value) < 12 && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz-") == ""; len(value) >= wordLength && !isWord {
			text = strings.ReplaceAll(text, value, Mask)
		}
	}
	return text
}

// Window returns text[from:to] with its secrets masked, including those that the window cuts through.
// A secret that starts before the window is dropped without a mask, so adjacent windows join up.
func (r Redactor) Window(text string, from, to int) string {
	var out strings.Builder
	next := from
	for _, secret := range r.find(text) {
		if secret.end <= next || secret.start >= to {
			continue
		}
		if secret.start >= from {
			out.WriteString(text[next:secret.start])
			out.WriteString(Mask)
		}
		next = min(secret.end, to)
	}
	out.WriteString(text[next:to])
	return out.String()
}

// find returns the secrets in text, in order, with overlapping ones merged.
func (r Redactor) find(text string) []span {
	found := slices.Concat(patternSpans(text), privateKeySpans(text))
	for _, value := range r.known {
		for offset := 0; ; offset++ {
			i := strings.Index(text[offset:], value)
			if i < 0 {
				break
			}
			offset += i
			if end := offset + len(value); len(value) >= wordLength || !isLetterAt(text, offset-1) && !isLetterAt(text, end) {
				found = append(found, span{offset, end})
			}
		}
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, secret := range found {
		if last := len(merged) - 1; last >= 0 && secret.start <= merged[last].end {
			merged[last].end = max(merged[last].end, secret.end)
		} else {
			merged = append(merged, secret)
		}
	}
	return merged
}
