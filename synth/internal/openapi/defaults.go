package openapi

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sample"
)

// forms holds what a default must look like, for the types that do not take every text.
var forms = map[blueprint.Type]func(string) bool{
	blueprint.Email:    shapedLike(`^[^@\s]+@[^@\s.]+(\.[^@\s.]+)+$`),
	blueprint.URL:      shapedLike(`^https?://[\w.-]+(:\d{1,4})?([/?#]\S*)?$`),
	blueprint.UUID:     shapedLike(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`),
	blueprint.Date:     laidOut(time.DateOnly),
	blueprint.DateTime: laidOut(time.RFC3339),
	blueprint.Time:     laidOut(time.TimeOnly),
	blueprint.Binary:   func(text string) bool { _, err := base64.StdEncoding.DecodeString(text); return err == nil },
}

func shapedLike(pattern string) func(string) bool {
	compiled := lazily(pattern)
	return func(text string) bool { return compiled().MatchString(text) }
}

func laidOut(layout string) func(string) bool {
	return func(text string) bool {
		at, err := time.Parse(layout, text)
		return err == nil && (layout == time.TimeOnly || at.Year() > 1 && at.Year() < 9999)
	}
}

// valueFor returns a value in the form of a field's default, or nil if the field cannot take it.
func valueFor(f *blueprint.Field, n *node) (value any) {
	amount, isNumber := n.number()
	switch {
	case n == nil || n.is(null):
	case f.Type == blueprint.JSON:
		return emptyOrScalars(f, n)
	case f.Type == blueprint.Boolean && n.is(boolean):
		value = n.isTrue()
	case f.Type == blueprint.Integer && isNumber && amount == math.Trunc(amount) && math.Abs(amount) < 1<<53:
		value = int64(amount)
	case f.Is(blueprint.Number, blueprint.Decimal) && isNumber:
		value = amount
	case f.IsNumeric() || f.Type == blueprint.Boolean || n.kind > text || strings.Contains(n.text, "\x00"):
	case forms[f.Type] == nil || forms[f.Type](n.text):
		value = n.text
	}
	if value == nil || !sample.Admits(f, value) {
		return nil
	}
	return value
}

// emptyOrScalars returns the JSON of an empty object, or of a list of plain scalars.
func emptyOrScalars(f *blueprint.Field, n *node) any {
	if n.is(object) && len(n.names) == 0 && len(f.Inner()) == 0 {
		return "{}"
	}
	if !n.is(array) || f.Items == nil || len(n.items) < f.MinLength || f.MaxLength > 0 && len(n.items) > f.MaxLength {
		return nil
	}
	items, seen := []any{}, map[any]bool{}
	for _, item := range n.items {
		if forms[f.Items.Type] != nil || f.Items.Type == blueprint.JSON {
			return nil
		}
		value := valueFor(f.Items, item)
		if value == nil || f.DistinctItems && seen[value] {
			return nil
		}
		items, seen[value] = append(items, value), true
	}
	spelled, _ := json.Marshal(items) // they are scalars
	return string(spelled)
}

// zeroFor returns false, 0, empty text or an empty list, if the field can take one.
func zeroFor(f *blueprint.Field) any {
	for _, zero := range []*node{{kind: text}, {kind: boolean, text: "false"}, numeral(0), {kind: array}, {kind: object}} {
		if value := valueFor(f, zero); value != nil && (zero.kind == text || !f.IsText()) {
			return value
		}
	}
	return nil
}

// constant writes a default as SQL.
func constant(value any) string {
	switch v := value.(type) {
	case string:
		return "'" + strings.ReplaceAll(v, "'", "''") + "'"
	case bool:
		return map[bool]string{true: "1", false: "0"}[v]
	case int64:
		return strconv.FormatInt(v, 10)
	}
	return strconv.FormatFloat(value.(float64), 'g', -1, 64)
}
