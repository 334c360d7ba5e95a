package sample

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"forge/synth/internal/blueprint"
)

// JSON is the text of a value of a JSON field. Every other value is nil, a bool, an int64, a float64 or a string, as
// the API shows it.
type JSON string

// MarshalJSON writes the text as it is.
func (j JSON) MarshalJSON() ([]byte, error) { return []byte(j), nil }

const (
	// ordinary is how many everyday values a field is offered.
	ordinary = 6
	// exact is the size up to which a float64 holds every integer.
	exact = 1 << 53
	// longest is the most characters that a test sends to reach a limit.
	longest = 100_000
)

// Everyday dates lie before those of automatic timestamps, and farFuture lies after the present. So a rule that holds
// for a sample's timestamp holds for the real clock too.
var (
	everyday  = time.Date(2024, 1, 1, 9, 0, 0, 0, time.UTC)
	stamped   = time.Date(2024, 6, 1, 9, 0, 0, 0, time.UTC)
	farFuture = time.Date(2099, 1, 1, 9, 0, 0, 0, time.UTC)
)

// Admits reports whether a value of the field's type is within the field's limits.
func Admits(f *blueprint.Field, value any) bool {
	switch v := value.(type) {
	case nil:
		return f.Optional
	case int64:
		return f.InRange(float64(v))
	case float64:
		if f.Type == blueprint.Decimal && (math.Abs(v) >= math.Pow10(f.Digits()-f.Scale) || v != round(v, f.Scale)) {
			return false
		}
		return f.InRange(v)
	case string:
		length := utf8.RuneCountInString(v)
		return fitsPattern(f, v) && length >= f.MinLength && (f.MaxLength == 0 || length <= f.MaxLength) && (f.Type != blueprint.Enum || slices.Contains(f.Values, v))
	}
	return true
}

func round(v float64, places int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', places, 64), 64)
	return rounded + 0 // never negative zero
}

// compare orders two values of comparable fields. Neither is nil.
func compare(a, b any, ignoreCase bool) int {
	if x, isNumber := asFloat(a); isNumber {
		y, _ := asFloat(b)
		return cmp.Compare(x, y)
	}
	x, y := fmt.Sprint(a), fmt.Sprint(b)
	if ignoreCase {
		x, y = strings.ToLower(x), strings.ToLower(y)
	}
	return strings.Compare(x, y)
}

func asFloat(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	number, ok := value.(float64)
	return number, ok
}

// number gives v the form of the field's values.
func number(f *blueprint.Field, v float64) any {
	switch f.Type {
	case blueprint.Integer:
		return int64(v)
	case blueprint.Decimal:
		return round(v, f.Scale)
	}
	return v
}

// step is the distance between neighbouring values that tests use.
func step(f *blueprint.Field) float64 {
	switch {
	case f.Type != blueprint.Number:
		return math.Pow10(-f.Scale)
	case f.Min != nil && f.Max != nil && f.Max.Value > f.Min.Value:
		return min(0.5, (f.Max.Value-f.Min.Value)/8)
	}
	return 0.5
}

// around returns numbers near a bound, from those outside the range to those well inside it. inward is 1 or -1.
func around(f *blueprint.Field, bound *blueprint.Bound, inward float64) []any {
	if bound == nil || math.Abs(bound.Value) >= exact {
		return nil
	}
	var values []any
	for n := -1.0; n < ordinary; n++ {
		values = append(values, number(f, bound.Value+n*inward*step(f)))
	}
	return values
}

// offers returns different values of the field's type, the most natural first. Some may be outside its limits.
func offers(f *blueprint.Field) []any {
	switch {
	case f.Items != nil || len(f.Members) > 0:
		return shapes(f)
	case f.Pattern != "":
		return matching(f)
	}
	switch f.Type {
	case blueprint.Boolean:
		return []any{false, true}
	case blueprint.Enum:
		values := make([]any, len(f.Values))
		for i, value := range f.Values {
			values[i] = value
		}
		return values
	}
	var natural, others []any
	for n := 1; n <= ordinary; n++ {
		natural = append(natural, nth(f, n))
		switch {
		case f.IsText():
			others = append(others, textOfLength(f, cmp.Or(min(f.MaxLength, len(natural[0].(string))), f.MinLength), n), textOfLength(f, f.MinLength, n))
		case f.Is(blueprint.Date, blueprint.DateTime) && f.Auto == "":
			others = append(others, moment(f, farFuture.AddDate(0, 0, n)))
		}
	}
	if f.IsNumeric() {
		others = slices.Concat(around(f, f.Min, 1), around(f, f.Max, -1))
	}
	return append(natural, others...)
}

// nth returns the field's nth everyday value, counting from 1.
func nth(f *blueprint.Field, n int) any {
	switch f.Type {
	case blueprint.Integer:
		return int64(n)
	case blueprint.Number:
		return float64(n) + 0.5
	case blueprint.Decimal:
		return number(f, float64(n)+0.25)
	case blueprint.Email:
		return fmt.Sprintf("user%d@example.com", n)
	case blueprint.URL:
		return fmt.Sprintf("https://example.com/%d", n)
	case blueprint.UUID:
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", n)
	case blueprint.Date, blueprint.DateTime:
		if f.Auto != "" {
			return moment(f, stamped.AddDate(0, 0, n-1))
		}
		return moment(f, everyday.AddDate(0, 0, n-1))
	case blueprint.Time:
		return moment(f, everyday.Add(time.Duration(n-1)*time.Hour))
	case blueprint.JSON:
		return JSON(fmt.Sprintf(`{"items": [%d]}`, n))
	case blueprint.Binary:
		return base64.StdEncoding.EncodeToString([]byte{0, 0xff, byte(n)})
	}
	return fmt.Sprintf("%s%s %d", strings.ToUpper(f.Name[:1]), strings.ReplaceAll(f.Name[1:], "_", " "), n)
}

func moment(f *blueprint.Field, at time.Time) string {
	switch f.Type {
	case blueprint.Date:
		return at.Format(time.DateOnly)
	case blueprint.Time:
		return at.Format(time.TimeOnly)
	}
	return at.Format(time.RFC3339)
}

// textOfLength returns the nth text of the field's form with this many characters, or the shortest that has the form.
func textOfLength(f *blueprint.Field, length, n int) string {
	form := "%s%c"
	switch f.Type {
	case blueprint.Email:
		form = "%s%c@b.co"
	case blueprint.URL:
		form = "http://b/%s%c"
	}
	letter := 'a' + rune(n-1)
	padding := min(length, longest) - len(fmt.Sprintf(form, "", letter))
	return fmt.Sprintf(form, strings.Repeat("x", max(0, padding)), letter)
}

// Default returns the field's constant default as the API shows it, or nil.
func Default(f *blueprint.Field) any {
	if v, isNumber := asFloat(f.Default); isNumber && f.Is(blueprint.Number, blueprint.Decimal) {
		return v
	}
	text, isText := f.Default.(string)
	switch {
	case !isText:
		return f.Default
	case f.Type == blueprint.JSON:
		return JSON(text)
	case f.Type == blueprint.UUID:
		return strings.ToLower(text)
	case f.Is(blueprint.DateTime, blueprint.Time):
		return inUTC(f, text)
	}
	return text
}

// inUTC rewrites an ISO 8601 moment or time of day in UTC, with either no fraction of a second or six digits of one.
func inUTC(f *blueprint.Field, text string) string {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly, time.TimeOnly, "15:04"} {
		if at, err := time.Parse(layout, text); err == nil {
			whole, isZoned := strings.CutSuffix(moment(f, at.UTC()), "Z")
			if micro := at.Nanosecond() / 1000; micro > 0 {
				whole += fmt.Sprintf(".%06d", micro)
			}
			if isZoned {
				whole += "Z"
			}
			return whole
		}
	}
	return text
}
