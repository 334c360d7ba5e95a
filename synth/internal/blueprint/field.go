package blueprint

import (
	"math"
	"slices"
)

// Type is the type of a field's values.
type Type string

// The field types. Decimal and Number are both JSON numbers; Binary is base64 text.
const (
	String   Type = "string"
	Email    Type = "email"
	URL      Type = "url"
	UUID     Type = "uuid"
	Enum     Type = "enum" // one of Field.Values
	Integer  Type = "integer"
	Number   Type = "number"
	Decimal  Type = "decimal" // an amount with Field.Scale decimal places
	Boolean  Type = "boolean"
	Date     Type = "date"
	DateTime Type = "datetime"
	Time     Type = "time"
	JSON     Type = "json"
	Binary   Type = "binary"
)

// Auto says how the service fills a field that callers cannot write.
type Auto string

// The ways to fill a read-only field.
const (
	AutoID       Auto = "id"       // the next integer; only for an entity's sole key
	AutoCreated  Auto = "created"  // a DateTime, set when the row is made
	AutoUpdated  Auto = "updated"  // a DateTime, set on every write
	AutoUUID     Auto = "random"   // a new UUID, in a UUID or a String
	AutoOwner    Auto = "owner"    // a reference to the account that made the row
	AutoComputed Auto = "computed" // by the database, from Field.Expression
)

// Field is a column, and the property over it.
type Field struct {
	Name   string `json:"name"`
	Column string `json:"column"`
	Type   Type   `json:"type"`
	// Optional admits null. A field must be sent unless it is optional, has a default or is automatic.
	Optional bool `json:"optional,omitempty"`
	Unique   bool `json:"unique,omitempty"`
	// IgnoreCase makes comparison, and so uniqueness, ignore ASCII letter case.
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Auto       Auto   `json:"auto,omitempty"`
	Expression string `json:"expression,omitempty"` // SQL over the table's columns, for AutoComputed
	// Default is a string, int64, float64 or bool that is valid for the field. Dates and times are ISO 8601 strings,
	// and JSON is its text.
	Default any `json:"default,omitempty"`
	// DefaultNow makes the present moment, in UTC, the default of a Date, DateTime or Time.
	DefaultNow bool       `json:"default_now,omitempty"`
	Min        *Bound     `json:"min,omitempty"`
	Max        *Bound     `json:"max,omitempty"`
	MinLength  int        `json:"min_length,omitempty"` // in characters, for String, Email and URL; in items, for a list
	MaxLength  int        `json:"max_length,omitempty"` // 0 is no limit
	Scale      int        `json:"scale,omitempty"`
	Values     []string   `json:"values,omitempty"`
	Reference  *Reference `json:"reference,omitempty"`

	// The rest come from an OpenAPI document.

	// Pattern is found in every value of a String. It means the same in Go, Python and JavaScript.
	Pattern string `json:"pattern,omitempty"`
	// An optional field with RefusesNull may be left out of a request, but not sent as null. With OmitsNull, a reply
	// leaves it out when it is null.
	RefusesNull bool `json:"refuses_null,omitempty"`
	OmitsNull   bool `json:"omits_null,omitempty"`
	// Items makes a JSON field take only a list of such values.
	Items         *Field `json:"items,omitempty"`
	DistinctItems bool   `json:"distinct_items,omitempty"`
	// IsObject makes a JSON field take only an object. If that has Members, it keeps no others.
	IsObject bool    `json:"is_object,omitempty"`
	Members  []Field `json:"members,omitempty"`
	// Parameter filters a list by the field, in place of its name. If it Repeats, any of its values matches. A field
	// with Items has a filter only if it has a Parameter, which finds the rows that have such an item.
	Parameter string `json:"parameter,omitempty"`
	Repeats   bool   `json:"repeats,omitempty"`
	// ChecksFilter refuses a text there that the field could not hold, which would otherwise just find no row.
	ChecksFilter bool `json:"checks_filter,omitempty"`
}

// Bound is one end of a numeric range.
type Bound struct {
	Value     float64 `json:"value"`
	Exclusive bool    `json:"exclusive,omitempty"`
}

// Reference points at a key field or a unique field of another entity, or of the same one. Both have the same type.
type Reference struct {
	Entity   string   `json:"entity"`
	Field    string   `json:"field"`
	OnDelete OnDelete `json:"on_delete"`
	// Group is the same positive number on all the fields of an entity that form one composite reference.
	Group int `json:"group,omitempty"`
}

// OnDelete says what happens to a row when the row that it refers to is deleted.
type OnDelete string

// The answers to deleting a row that is referred to.
const (
	Restrict OnDelete = "restrict"
	Cascade  OnDelete = "cascade"
	SetNull  OnDelete = "set_null"
)

// ID returns the automatic key of an entity that names no key of its own.
func ID() Field { return Field{Name: "id", Column: "id", Type: Integer, Auto: AutoID} }

// Satisfiable reports whether some value fits the field's range and length limits.
func (f *Field) Satisfiable() bool {
	if f.MaxLength > 0 && f.MinLength > f.MaxLength {
		return false
	}
	if f.Min == nil || f.Max == nil {
		return true
	}
	if f.Type != Integer && f.Type != Decimal {
		return f.Min.Value < f.Max.Value || f.Min.Value == f.Max.Value && !f.Min.Exclusive && !f.Max.Exclusive
	}
	// Count in the field's smallest step, allowing for the rounding of the product.
	const slack = 1e-6
	steps := math.Pow10(f.Scale)
	lowest, highest := math.Ceil(f.Min.Value*steps-slack), math.Floor(f.Max.Value*steps+slack)
	if f.Min.Exclusive {
		lowest = math.Floor(f.Min.Value*steps+slack) + 1
	}
	if f.Max.Exclusive {
		highest = math.Ceil(f.Max.Value*steps-slack) - 1
	}
	return lowest <= highest
}

// Digits is the most digits that a Decimal holds, its Scale included. A JSON number is exact up to 15.
func (f *Field) Digits() int { return max(15, f.Scale+9) }

// Required reports whether a caller must send the field.
func (f *Field) Required() bool {
	return !f.Optional && f.Default == nil && !f.DefaultNow && f.Auto == ""
}

// Is reports whether the field has one of the types.
func (f *Field) Is(types ...Type) bool { return slices.Contains(types, f.Type) }

// IsTimestamp reports whether the service fills the field with the present moment.
func (f *Field) IsTimestamp() bool { return f.Auto == AutoCreated || f.Auto == AutoUpdated }

// IsText reports whether the field's values are text that a person would search.
func (f *Field) IsText() bool { return f.Type.IsFreeText() || f.Is(Enum) }

// IsFreeText reports whether values are strings that no list of choices limits.
func (t Type) IsFreeText() bool { return t == String || t == Email || t == URL }

// IsNumeric reports whether the field's values are numbers.
func (f *Field) IsNumeric() bool { return f.Type.IsNumeric() }

// IsNumeric reports whether the type's values are numbers.
func (t Type) IsNumeric() bool { return t == Integer || t == Number || t == Decimal }

// InRange reports whether a number is within the field's Min and Max.
func (f *Field) InRange(v float64) bool {
	return (f.Min == nil || v > f.Min.Value || v == f.Min.Value && !f.Min.Exclusive) &&
		(f.Max == nil || v < f.Max.Value || v == f.Max.Value && !f.Max.Exclusive)
}
