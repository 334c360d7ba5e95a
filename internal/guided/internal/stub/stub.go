// Package stub makes the version of a file that new tests must fail against. Forge makes it, not the model, so that a
// test cannot be made to fail on purpose.
package stub

import (
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

// Of returns after with what the model added made inert, while every name still imports and the file still compiles.
// A new function returns nothing at once; it does not raise, so that a test that asserts nothing passes and is found
// out. A function that was there gets its old text back, with the imports and helpers that it needs. Constants and
// types stay as they are in after.
//
// For a new file, before is nil. A file that is in another language, or that cannot be parsed, comes back as before.
func Of(name string, before, after []byte) []byte {
	old, current := text.Decode(before), text.Decode(after)
	stub, ok := "", false
	switch syntax.LanguageOf(name) {
	case syntax.Go:
		stub, ok = ofGo(string(old), string(current))
	case syntax.Python:
		stub, ok = ofScript(python{}, name, old, current)
	case syntax.JavaScript:
		stub, ok = ofScript(javaScript{typed: strings.Contains(strings.ToLower(name[strings.LastIndexByte(name, '.'):]), "ts")}, name, old, current)
	}
	if !ok {
		return append([]byte{}, before...)
	}
	return []byte(stub)
}

// splice puts text in the place of a range of bytes.
type splice struct {
	start, end int
	text       string
}

func insert(at int, text string) splice { return splice{at, at, text} }

func swap(n *syntax.Node, text string) splice { return splice{n.Start, n.End(), text} }

// spliced makes the splices. Those that start at one place keep their order, and one within another's range is dropped.
func spliced(source string, splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		if s.start >= done {
			out.WriteString(source[done:s.start])
			out.WriteString(s.text)
			done = s.end
		}
	}
	return out.String() + source[done:]
}
