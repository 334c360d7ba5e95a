package render

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"forge/synth/internal/blueprint"
)

var commonFuncs = template.FuncMap{
	"join": strings.Join, "words": Words, "label": Label, "pascal": Pascal, "camel": Camel,
	"markdown": Markdown, "json": JSON, "toml": JSON, "quote": strconv.Quote, "shell": shellescape.Quote,
}

// JSON writes a value of strings and finite numbers. A string so written is also one in JavaScript and in TOML.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // such a value always encodes
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\x7f", `\u007f`)
}

var markdownMark = regexp.MustCompile("[\\\\`*_\\[\\]<>|#&~!]")

// Markdown keeps a caller's text from being read as markup, or from leaving its line.
func Markdown(s string) string {
	return markdownMark.ReplaceAllString(strings.Join(strings.Fields(s), " "), `\$0`)
}

// Title returns a blueprint's title as one printable line, and as a name for a package: "book-api".
func Title(bp *blueprint.Blueprint, fallback string) (title, slug string) {
	title = strings.Join(strings.FieldsFunc(bp.Title, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	return cmp.Or(title, fallback), strings.ReplaceAll(cmp.Or(blueprint.Snake(title), blueprint.Snake(fallback)), "_", "-")
}

// Words turns "due_date" into "due date".
func Words(name string) string { return strings.ReplaceAll(name, "_", " ") }

var initialism = regexp.MustCompile(`\b(id|url|isbn|sku|ip|vat|vin|iban|gps|pdf)\b`)

// Label turns "due_date" into "Due date", and "image_url" into "Image URL".
func Label(name string) string {
	return Capitalized(initialism.ReplaceAllStringFunc(Words(name), strings.ToUpper))
}

// Capitalized raises the first letter of ASCII text.
func Capitalized(ascii string) string {
	return strings.ToUpper(ascii[:min(1, len(ascii))]) + ascii[min(1, len(ascii)):]
}

// Pascal turns "due_date" into "DueDate".
func Pascal(name string) string {
	var out strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		out.WriteString(Capitalized(word))
	}
	return out.String()
}

// Camel turns "due_date" into "dueDate".
func Camel(name string) string { return name[:1] + Pascal(name)[1:] }

// When returns the text if the condition holds, and else nothing.
func When(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Present drops the empty strings.
func Present(parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// Join writes each item, with a separator between them.
func Join[T any](items []T, separator string, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return strings.Join(written, separator)
}

// List is Join with commas.
func List[T any](items []T, write func(T) string) string { return Join(items, ", ", write) }

// Call writes a call with those of the arguments that are not empty.
func Call(function string, arguments ...string) string {
	return function + "(" + strings.Join(Present(arguments...), ", ") + ")"
}

// Scope hands out identifiers that differ from each other.
type Scope map[string]bool

// Take returns the name, or one like it, that is not among the reserved words and was not handed out before.
func (s Scope) Take(name, reserved, suffix string) string {
	if slices.Contains(strings.Fields(reserved), name) {
		name += suffix
	}
	name = blueprint.Distinct(name, func(candidate string) bool { return s[candidate] })
	s[name] = true
	return name
}
