package python

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/rest"
	"forge/synth/internal/sample"
)

// field is a blueprint field as the templates see it. This file writes its Pydantic side.
type field struct {
	*blueprint.Field
	Owner *entity
	// Attr is its name in Python, and Filter its parameter in a list.
	Attr, Filter string
	// Alias names its type with its limits, or is empty if it has none.
	Alias string
	// shape is the annotation of a list or an object.
	shape  string
	IsKey  bool
	Target *field // what it refers to, or nil
}

// pythonTypes holds, for each type, its annotations in a request, in a response and in a model.
var pythonTypes = map[blueprint.Type]struct{ input, output, stored string }{
	blueprint.String:   {"Text", "str", "str"},
	blueprint.Email:    {"EmailText", "str", "str"},
	blueprint.URL:      {"UrlText", "str", "str"},
	blueprint.Enum:     {"Text", "str", "str"},
	blueprint.UUID:     {"UUID", "UUID", "UUID"},
	blueprint.Integer:  {"Whole", "int", "int"},
	blueprint.Number:   {"Real", "float", "float"},
	blueprint.Decimal:  {"Amount", "float", "Decimal"},
	blueprint.Boolean:  {"StrictBool", "bool", "bool"},
	blueprint.Date:     {"IsoDate", "dt.date", "dt.date"},
	blueprint.DateTime: {"UtcMoment", "dt.datetime", "dt.datetime"},
	blueprint.Time:     {"UtcTime", "dt.time", "dt.time"},
	blueprint.JSON:     {"JsonData", "Any", "Any"},
	blueprint.Binary:   {"Base64Data", "Base64Data", "bytes"},
}

// isFreeKey reports whether the field is part of a path and may hold a slash.
func (f *field) isFreeKey() bool { return f.IsKey && (f.IsText() || f.Type == blueprint.Binary) }

func (f *field) orNone(annotation string) string {
	return annotation + render.When(f.Optional && annotation != "Any", " | None")
}

// limits returns the arguments of Field that narrow the type.
func (f *field) limits() []string {
	var limits []string
	for _, b := range rest.Bounds(f.Field) {
		if f.Type == blueprint.Decimal && strings.ContainsAny(b.Value, ".e") {
			b.Value = render.Call("Decimal", literal(b.Value))
		}
		limits = append(limits, b.Keyword+"="+b.Value)
	}
	isLimitedText := f.IsText() && f.Type != blueprint.Enum || f.Items != nil
	return render.Present(append(limits,
		render.When(isLimitedText && f.MinLength > 0, fmt.Sprint("min_length=", f.MinLength)),
		render.When(isLimitedText && f.MaxLength > 0, fmt.Sprint("max_length=", f.MaxLength)),
		render.When(f.Pattern != "", "pattern="+strconv.Quote(inASCII(f.Pattern))),
		render.When(f.Type == blueprint.Decimal, fmt.Sprintf("max_digits=%d, decimal_places=%d", f.Digits(), f.Scale)),
	)...)
}

// AliasValue is the type that Alias names.
func (f *field) AliasValue() string {
	if f.Type == blueprint.Enum {
		return "Literal[" + render.List(f.Values, strconv.Quote) + "]"
	}
	limits := render.Call("Field", f.limits()...)
	if bare, isNumber := bareNumbers[f.Type]; isNumber {
		return "Annotated[" + bare + ", " + limits + ", NumberOnly]"
	}
	return "Annotated[" + pythonTypes[f.Type].input + ", " + limits + "]"
}

// bareNumbers have no validator yet. Pydantic describes a range as JSON Schema only if it comes before any.
var bareNumbers = map[blueprint.Type]string{blueprint.Integer: "Int64", blueprint.Number: "FiniteFloat", blueprint.Decimal: "Decimal"}

// InputType is the field's annotation in a request body.
func (f *field) InputType() string {
	annotation := cmp.Or(f.shape, f.Alias, pythonTypes[f.Type].input)
	if f.RefusesNull {
		return annotation
	}
	return f.orNone(annotation)
}

// Unset is the field's value in a body that leaves it out, if that gives it no default.
func (f *field) Unset() string {
	if f.Optional && !f.RefusesNull {
		return "None"
	}
	return "UNSET"
}

// DocumentedType is InputType with what a client needs to make a first valid row: where a reference points, and an
// example for a field that is compared with another.
func (f *field) DocumentedType() string {
	switch {
	case f.Target != nil:
		return "Annotated[" + f.InputType() + ", " + render.Call("refers_to", literal(f.Target.Owner.Path()), literal(f.Target.Name)) + "]"
	case f.Owner.Compares(f.Name) && len(f.Owner.Samples) > 0:
		return "Annotated[" + f.InputType() + ", Field(examples=[" + literal(f.Owner.Samples[0][f.Name]) + "])]"
	}
	return f.InputType()
}

// OutputType is the field's annotation in a response.
func (f *field) OutputType() string {
	switch {
	case f.Type == blueprint.Enum || f.HasShape():
		return f.orNone(cmp.Or(f.shape, f.Alias))
	case f.Type == blueprint.Integer && f.Auto == blueprint.AutoComputed:
		return f.orNone("int | float") // SQLite overflows into a float
	}
	return f.orNone(pythonTypes[f.Type].output)
}

// FilterType is the field's annotation in a path or a query, where a value past its limits simply matches no row.
func (f *field) FilterType() string {
	switch {
	case f.Items != nil:
		return (&field{Field: f.Items}).FilterType()
	case f.ChecksFilter:
		return f.Alias
	case f.IsText():
		return "Text"
	case f.Type == blueprint.Integer:
		return "Int64"
	case f.IsNumeric():
		return "FiniteFloat"
	case f.Type == blueprint.Boolean:
		return "bool"
	}
	return pythonTypes[f.Type].input
}

// DefaultValue is the field's default in a request body, or empty if it is required.
func (f *field) DefaultValue() string {
	value := sample.Default(f.Field)
	switch {
	case f.DefaultNow:
		clock := map[blueprint.Type]string{blueprint.Date: "utc_today", blueprint.DateTime: "utc_now", blueprint.Time: "utc_time"}
		return render.Call("Field", "default_factory="+clock[f.Type])
	case value == nil:
		return render.When(f.Optional, f.Unset())
	case f.HasShape():
		return render.Call("Field", "default="+literal(value))
	case f.Type == blueprint.Enum:
		return strconv.Quote(fmt.Sprint(value))
	case f.Type == blueprint.Decimal:
		return render.Call("Decimal", literal(literal(value)))
	case f.Type == blueprint.UUID:
		return render.Call("UUID", literal(value))
	case f.Type == blueprint.Binary:
		return render.Call("bytes.fromhex", literal(f.defaultHex()))
	case f.Is(blueprint.Date, blueprint.DateTime, blueprint.Time):
		return render.Call(pythonTypes[f.Type].stored+".fromisoformat", literal(value))
	}
	return literal(value)
}

func (f *field) defaultHex() string {
	data, _ := base64.StdEncoding.DecodeString(fmt.Sprint(f.Default)) // the blueprint's defaults are valid
	return fmt.Sprintf("%x", data)
}
