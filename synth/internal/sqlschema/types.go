package sqlschema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
)

// maxScale is the most decimal places that a JSON number keeps beside a useful whole part.
const maxScale = 9

const counterWords = "SERIAL|SMALLSERIAL|BIGSERIAL|SERIAL2|SERIAL4|SERIAL8|AUTO_INCREMENT|IDENTITY"

var arraySuffix = regexp.MustCompile(`\[\d*\]$`)

// typeWords are tried in order against each word of a declared type.
var typeWords = []struct {
	gives blueprint.Type
	words string
}{
	{blueprint.Boolean, "BOOL|BOOLEAN|BIT"},
	{blueprint.DateTime, "DATETIME|DATETIME2|SMALLDATETIME|DATETIMEOFFSET|TIMESTAMP|TIMESTAMPTZ"},
	{blueprint.Date, "DATE"},
	{blueprint.Time, "TIME|TIMETZ"},
	{blueprint.JSON, "JSON|JSONB"},
	{blueprint.UUID, "UUID|GUID|UNIQUEIDENTIFIER"},
	{blueprint.Decimal, "DECIMAL|DEC|NUMERIC|NUMBER|NUM|MONEY|SMALLMONEY|CURRENCY"},
	{blueprint.Integer, "YEAR|LONG|" + counterWords},
	{blueprint.Binary, "BINARY|VARBINARY|BYTEA|IMAGE"},
	{blueprint.String, "STRING|INTERVAL|POINT|INET|CIDR|XML"},
}

// affinities are SQLite's own rules for every other type, in its order: the first part that the name contains wins.
var affinities = []struct {
	part  string
	gives blueprint.Type
}{
	{"int", blueprint.Integer},
	{"char", blueprint.String}, {"clob", blueprint.String}, {"text", blueprint.String},
	{"blob", blueprint.Binary},
	{"real", blueprint.Number}, {"floa", blueprint.Number}, {"doub", blueprint.Number}, //nolint:misspell // SQLite's own rule
}

// declaredType is what a column's type says.
type declaredType struct {
	blueprint.Field
	// counter and touched are true if another dialect numbers the column, or sets it on every update.
	counter, touched bool
	// guessed is true if the type is missing or unknown.
	guessed bool
}

func readType(c column) declaredType {
	words := parse(c.declared)
	if i := words.find("COMMENT '"); i >= 0 {
		words = words[:i]
	}
	d := declaredType{counter: words.find(counterWords) >= 0, touched: words.find(tracksWrites) >= 0}
	d.Type = baseType(words)
	var sizes []int
	for _, t := range words.at(words.find("()")).inner {
		if size, err := strconv.Atoi(t.text); err == nil {
			sizes = append(sizes, size)
		}
	}
	switch {
	case arraySuffix.MatchString(c.declared) || words.find("ARRAY") >= 0:
		d.Type, d.guessed = blueprint.JSON, true
	case d.Type == "":
		d.Type, d.guessed = guessType(c), true
	case d.Type == blueprint.String && len(sizes) > 0:
		d.MaxLength = sizes[0]
	case words.starts("TINYINT") && slices.Equal(sizes, []int{1}) && c.keyPosition == 0:
		d.Type = blueprint.Boolean
	case d.Type == blueprint.Boolean && len(sizes) > 0 && sizes[0] > 1:
		d.Type = blueprint.Integer
	case d.Type == blueprint.Decimal:
		d.Type, d.Scale = exactType(c, words, sizes)
	}
	if isNumeric(d.Type) && words.find("UNSIGNED") >= 0 {
		d.Min = &blueprint.Bound{}
	}
	return d
}

// baseType returns "" if it does not know the type.
func baseType(words phrase) blueprint.Type {
	var known []blueprint.Type
	for _, t := range words {
		t.kind, t.text = word, t.value()
		if given := typeOfWord(t); given != "" {
			known = append(known, given)
		}
	}
	switch {
	case len(known) == 0:
		return ""
	case slices.Contains(known, blueprint.String): // as in BLOB SUB_TYPE TEXT and LONG VARCHAR
		return blueprint.String
	}
	return known[0]
}

func typeOfWord(t token) blueprint.Type {
	for _, entry := range typeWords {
		if t.fits(entry.words) {
			return entry.gives
		}
	}
	for _, affinity := range affinities {
		if strings.Contains(fold(t.text), affinity.part) {
			return affinity.gives
		}
	}
	return ""
}

func exactType(c column, words phrase, sizes []int) (_ blueprint.Type, scale int) {
	switch {
	case len(sizes) == 2 && sizes[1] > maxScale:
		return blueprint.Number, 0
	case len(sizes) == 2 && sizes[1] > 0:
		return blueprint.Decimal, sizes[1]
	case words.starts("MONEY|SMALLMONEY|CURRENCY"):
		return blueprint.Decimal, 2
	case len(sizes) > 0 || c.keyPosition > 0:
		return blueprint.Integer, 0
	}
	return blueprint.Number, 0
}

// guessType goes by what else the column says of itself.
func guessType(c column) blueprint.Type {
	_, numericDefault := numberIn(parse(c.defaultSQL))
	switch {
	case c.keyPosition > 0 && sameName(c.name, "id"):
		return blueprint.Integer
	case numericDefault, c.generated.bare().find("+|-|*|/") >= 0:
		return blueprint.Number
	}
	return blueprint.String
}

func describeType(declared string) string {
	if declared == "" {
		return "with no type"
	}
	return "of type " + strings.ToUpper(declared)
}

func isNumeric(t blueprint.Type) bool {
	return t == blueprint.Integer || t == blueprint.Number || t == blueprint.Decimal
}

// retype changes a field's type, and clears the limits that the new type does not have.
func retype(f *blueprint.Field, to blueprint.Type) {
	if f.Type == to {
		return
	}
	f.Type, f.Scale, f.Values, f.DefaultNow = to, 0, nil, false
	if !isNumeric(to) {
		f.Min, f.Max = nil, nil
	}
	if !to.IsFreeText() {
		f.MinLength, f.MaxLength = 0, 0
	}
}
