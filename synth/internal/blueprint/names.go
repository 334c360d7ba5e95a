package blueprint

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/jinzhu/inflection"
	"github.com/mozillazg/go-unidecode"
)

// MaxNameLength keeps names usable as file names and identifiers.
const MaxNameLength = 60

var (
	lowerThenUpper = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronymThenCap = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
	separators     = regexp.MustCompile(`[^a-z0-9]+`)
	validName      = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
)

// Snake turns any text into a name: "InvoiceLine" and "invoice line" give "invoice_line", "Größe" gives "grosse" and
// "2fa" gives "n_2fa". Text with no letter or digit gives "".
func Snake(text string) string {
	name := unidecode.Unidecode(text)
	name = acronymThenCap.ReplaceAllString(name, "${1}_${2}")
	name = lowerThenUpper.ReplaceAllString(name, "${1}_${2}")
	name = strings.Trim(separators.ReplaceAllString(strings.ToLower(name), "_"), "_")
	if name != "" && unicode.IsDigit(rune(name[0])) {
		name = "n_" + name
	}
	const roomForSuffix = 8 // a plural ending, "_id", or a number from Distinct
	return strings.TrimRight(name[:min(len(name), MaxNameLength-roomForSuffix)], "_")
}

// Singular returns the singular of a name, by its last word.
func Singular(name string) string { return inflectLastWord(name, inflection.Singular) }

// Plural returns the plural of a name, by its last word.
func Plural(name string) string { return inflectLastWord(name, inflection.Plural) }

func inflectLastWord(name string, inflect func(string) string) string {
	start := strings.LastIndexByte(name, '_') + 1
	if word := inflect(name[start:]); word != "" {
		return name[:start] + word
	}
	return name
}

// Distinct returns name, or else the first of name_2, name_3... that is not taken.
func Distinct(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = fmt.Sprintf("%s_%d", name, n)
	}
	return candidate
}
