package sample

import (
	"math"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// LoneSurrogate is text that JSON can spell, as "\ud800", and UTF-8 cannot.
type LoneSurrogate struct{}

// Huge is an integer past 64 bits.
type Huge struct{}

// edge returns the values on the two sides of one end of a field's range or length: the last that is admitted and
// the first that is not. Either is nil if there is none worth sending.
func edge(f *blueprint.Field, upper bool) (inside, outside any) {
	var near []any
	switch {
	case f.HasShape():
	case f.IsNumeric() && upper:
		near = around(f, f.Max, -1)
	case f.IsNumeric():
		near = around(f, f.Min, 1)
	case upper && f.MaxLength > 0 && f.MaxLength < longest:
		near = []any{textOfLength(f, f.MaxLength+1, ordinary), textOfLength(f, f.MaxLength, ordinary)}
	case !upper && f.MinLength == 1:
		near = []any{"", textOfLength(f, 1, ordinary)}
	case !upper && f.MinLength > 1:
		near = []any{textOfLength(f, f.MinLength-1, ordinary), textOfLength(f, f.MinLength, ordinary)}
	}
	for _, value := range near {
		if Admits(f, value) {
			return value, outside
		}
		outside = value
	}
	return nil, outside
}

// malformed returns a value that has not the form of the field's type.
func malformed(f *blueprint.Field) any {
	switch f.Type {
	case blueprint.String:
		return int64(7)
	case blueprint.JSON:
		if !f.HasShape() {
			return math.NaN()
		}
	case blueprint.Enum:
		return blueprint.Distinct("unknown", func(value string) bool { return slices.Contains(f.Values, value) })
	}
	return "not " + strings.ToLower(string(f.Type)) + "!"
}

// refused returns values that the field must not take. The first field of each type also gets those that only try
// the type.
func refused(f *blueprint.Field, firstOfType bool) []any {
	values := []any{malformed(f)}
	if !f.Optional || f.RefusesNull {
		values = append(values, nil)
	}
	if f.HasShape() {
		values = append(values, misshapen(f)...)
	} else if text := mismatch(f); text != nil {
		values = append(values, text)
	}
	for _, upper := range []bool{false, true} {
		if _, outside := edge(f, upper); outside != nil {
			values = append(values, outside)
		}
	}
	if f.Type == blueprint.Decimal && f.Scale < 9 {
		values = append(values, round(1+math.Pow10(-f.Scale-1), f.Scale+1))
	}
	if firstOfType {
		values = append(values, map[blueprint.Type][]any{
			blueprint.String:   {"\x00", LoneSurrogate{}},
			blueprint.Integer:  {Huge{}, 1.5, true, "1"},
			blueprint.Boolean:  {int64(1), "true"},
			blueprint.Date:     {"2023-02-29", int64(0)},
			blueprint.Number:   {"1", true},
			blueprint.Decimal:  {"1", Huge{}},
			blueprint.DateTime: {"0001-01-01T00:00:00+01:00", int64(0)},
			blueprint.JSON:     {LoneSurrogate{}},
		}[f.Type]...)
	}
	return values
}
