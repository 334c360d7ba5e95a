package sqlschema

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"forge/synth/internal/blueprint"
)

// sessionWords look like the bare words that SQLite takes as strings, but stand for a value of the moment.
const sessionWords = "CURRENT_TIMESTAMP|CURRENT_DATE|CURRENT_TIME|LOCALTIMESTAMP|LOCALTIME|SYSDATE|SYSTIMESTAMP|" +
	"CURRENT_USER|SESSION_USER|SYSTEM_USER"

var (
	truths = map[string]bool{
		"1": true, "t": true, "true": true, "y": true, "yes": true,
		"0": false, "f": false, "false": false, "n": false, "no": false,
	}
	// shapes are loose forms of the text types that have one.
	shapes = map[blueprint.Type]*regexp.Regexp{
		blueprint.String: regexp.MustCompile(``),
		blueprint.Email:  regexp.MustCompile(`^[^@\s]+@[^@\s]+\.[^@\s]+$`),
		blueprint.URL:    regexp.MustCompile(`^https?://\S+$`),
		blueprint.UUID:   regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`),
	}
	// layouts gives, for each type of moment, the ways to write one. The first is ISO 8601.
	layouts = map[blueprint.Type][]string{
		blueprint.Date:     {time.DateOnly, time.DateTime},
		blueprint.Time:     {"15:04:05.999999", "15:04"},
		blueprint.DateTime: {time.RFC3339Nano, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04", time.DateOnly},
	}
)

func (e *entity) addDefaults() {
	for _, c := range e.source.columns {
		f, expression := e.field(c.name), parse(c.defaultSQL).bare()
		if len(expression) == 0 || expression.is("NULL") || f.DefaultNow || f.Auto != "" {
			continue
		}
		what := "DEFAULT " + expression.String() + " of " + e.label(f)
		text, constant := constantIn(expression)
		if !constant {
			e.LeaveOut(what, "only constants and the present time can be defaults, so the field has none")
		} else if value, fits := valueFor(f, text); fits {
			f.Default = value
		} else {
			e.LeaveOut(what, "it is not a value that this %s field accepts, so the field has no default", f.Type)
		}
	}
}

// constantIn returns the text of a default that is a number, a string or a bare word, which SQLite takes as a string.
func constantIn(expression phrase) (string, bool) {
	if _, ok := numberIn(expression); ok {
		return strings.NewReplacer(" ", "", "(", "", ")", "").Replace(strings.TrimPrefix(expression.String(), "+")), true
	}
	if expression.is("json|jsonb ()") {
		expression = expression[1].inner
	}
	return expression.at(0).value(), len(expression) == 1 && !expression.starts(sessionWords)
}

// numberIn returns the value of a number with an optional sign.
func numberIn(p phrase) (float64, bool) {
	p = p.bare()
	if len(p) > 1 && p.starts("+|-") {
		value, ok := numberIn(p[1:].bare())
		if p[0].is("-") && value != 0 {
			value = -value
		}
		return value, ok
	}
	if len(p) != 1 || p[0].kind != number {
		return 0, false
	}
	return parseNumber(p[0].text)
}

func parseNumber(text string) (float64, bool) {
	if strings.Contains(fold(text), "0x") {
		whole, err := strconv.ParseInt(text, 0, 64)
		return float64(whole), err == nil
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return value, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

// valueFor converts a constant to the field's type, and reports whether the field accepts it.
func valueFor(f *blueprint.Field, text string) (any, bool) {
	switch f.Type {
	case blueprint.Boolean:
		truth, ok := truths[fold(text)]
		return truth, ok
	case blueprint.Integer, blueprint.Number, blueprint.Decimal:
		return numberFor(f, text)
	case blueprint.Enum:
		return text, slices.Contains(f.Values, text)
	case blueprint.JSON:
		return text, json.Valid([]byte(text))
	case blueprint.Binary:
		return nil, false
	case blueprint.Date, blueprint.Time, blueprint.DateTime:
		for _, layout := range layouts[f.Type] {
			if moment, err := time.Parse(layout, text); err == nil {
				return moment.UTC().Format(layouts[f.Type][0]), f.Type == blueprint.Time || moment.Year() > 0
			}
		}
		return nil, false
	}
	length := utf8.RuneCountInString(text)
	return text, shapes[f.Type].MatchString(text) && length >= f.MinLength && (f.MaxLength == 0 || length <= f.MaxLength)
}

func numberFor(f *blueprint.Field, text string) (any, bool) {
	if keyword, ok := map[string]string{"true": "1", "false": "0"}[fold(text)]; ok {
		text = keyword
	}
	value, ok := parseNumber(text)
	// The field accepts the value if it is still satisfiable when held to that value alone.
	only := *f
	if !ok || !limit(&only, "=", value) || !only.Satisfiable() {
		return nil, false
	}
	if f.Type != blueprint.Integer {
		return value, true
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole, true
	}
	return int64(value), math.Abs(value) < math.MaxInt64
}
