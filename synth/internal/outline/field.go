package outline

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
)

const (
	maxBound       = 1e12
	maxTextLength  = 100_000
	maxValueLength = 60
)

// field turns an outline's field into a blueprint's. A small model fills in every property that the schema offers, so
// those that do not suit the type are passed over.
func (a *addition) field(written Field) (blueprint.Field, error) {
	name := blueprint.Snake(written.Name)
	f := blueprint.Field{Name: name, Column: name, Type: blueprint.Type(written.Type), Optional: written.Optional, Unique: written.Unique}
	target := a.target(written, name)
	switch {
	case name == "":
		return f, errors.New("its name has no letters")
	case name == "id":
		return blueprint.ID(), nil
	case target != nil:
		f.Name, f.Type = strings.TrimSuffix(name, "_id")+"_id", blueprint.Integer
		f.Column, f.Reference = f.Name, &blueprint.Reference{Entity: target.Name, Field: "id", OnDelete: blueprint.Restrict}
	case written.Type == "reference":
		return f, fmt.Errorf(`"references" must name one of the entities, and %.60q is none: add it, or use another type`, written.References)
	case f.Type == blueprint.DateTime && (name == "created_at" || name == "updated_at"):
		f.Auto, f.Optional, f.Unique = blueprint.Auto(strings.TrimSuffix(name, "_at")), false, false
	case f.Type == blueprint.Boolean:
		f.Default, f.Optional, f.Unique = false, false, false
	case f.Type == blueprint.Enum:
		f.Unique = false
		return f, setValues(&f, written.Values)
	default:
		return f, setLimits(&f, written)
	}
	return f, nil
}

// target returns the entity that a field refers to, or nil.
func (a *addition) target(written Field, name string) *blueprint.Entity {
	stem, isID := strings.CutSuffix(name, "_id")
	said, named := a.find(written.References), a.find(stem)
	switch isReference := written.Type == "reference"; {
	case said != nil && (isReference || isID || said == named):
		return said
	case isReference || isID:
		return named
	}
	return nil
}

func setValues(f *blueprint.Field, values []string) error {
	for _, value := range values {
		value = strings.TrimSpace(value)
		if len(value) > maxValueLength || strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return fmt.Errorf("each value must be one line of at most %d bytes", maxValueLength)
		}
		if value != "" && !slices.ContainsFunc(f.Values, func(other string) bool { return strings.EqualFold(other, value) }) {
			f.Values = append(f.Values, value)
		}
	}
	if len(f.Values) == 0 {
		return errors.New(`an enum needs "values"`)
	}
	return nil
}

func setLimits(f *blueprint.Field, written Field) error {
	if f.Type == blueprint.Decimal {
		f.Scale = 2
	}
	least, most := bound(written.Min), bound(written.Max)
	switch {
	case least != nil && most != nil && least.Value == 0 && most.Value == 0:
	case f.IsNumeric():
		for _, b := range []*blueprint.Bound{least, most} {
			if steps := math.Pow10(f.Scale); b != nil && f.Type != blueprint.Number && math.Round(b.Value*steps)/steps != b.Value {
				return fmt.Errorf(`"min" and "max" can have %d decimal places here: round them, or use the type "number"`, f.Scale)
			}
		}
		f.Min, f.Max = least, most
	case f.Type == blueprint.String:
		f.MinLength, f.MaxLength = length(least), length(most)
	}
	if !f.Satisfiable() {
		return errors.New(`no value is between "min" and "max"`)
	}
	return nil
}

// bound is nil for a number so large that it can only mean "no limit".
func bound(value *float64) *blueprint.Bound {
	if value == nil || math.Abs(*value) > maxBound {
		return nil
	}
	return &blueprint.Bound{Value: *value}
}

func length(b *blueprint.Bound) int {
	if b == nil || b.Value < 0 || b.Value > maxTextLength {
		return 0
	}
	return int(b.Value)
}
