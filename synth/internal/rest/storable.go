package rest

import (
	"math"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// storable returns a copy of the blueprint in which every field says what SQLite and a URL can really hold.
func storable(original *blueprint.Blueprint) *blueprint.Blueprint {
	bp := *original
	bp.Entities = slices.Clone(bp.Entities)
	for i := range bp.Entities {
		e := &bp.Entities[i]
		if strings.HasPrefix(strings.ToLower(e.Table), "sqlite_") { // SQLite keeps these names for itself
			e.Table = "app_" + e.Table
		}
		e.Fields = slices.Clone(e.Fields)
		for j := range e.Fields {
			f := &e.Fields[j]
			isKey := slices.Contains(e.Key, f.Name)
			switch {
			case f.Auto == blueprint.AutoComputed:
				loosen(f)
			case f.Type == blueprint.JSON && (isKey || f.Reference != nil || len(original.Referrers(e, f)) > 0):
				f.Type = blueprint.String // what identifies a row is compared as text
			case f.Type == blueprint.Integer:
				f.Min, f.Max = wholeBound(f.Min, 1), wholeBound(f.Max, -1)
			}
			if isKey && f.Type == blueprint.String {
				f.MinLength = max(f.MinLength, 1) // an empty path segment leads nowhere
			}
		}
	}
	return &bp
}

// loosen gives a computed field the type of its column's affinity, which is all that SQLite holds it to.
func loosen(f *blueprint.Field) {
	switch {
	case f.Type == blueprint.Decimal:
		f.Type, f.Scale = blueprint.Number, 0
	case !f.Is(blueprint.Integer, blueprint.Number, blueprint.Boolean, blueprint.Binary):
		f.Type, f.Values = blueprint.String, nil
	}
}

// wholeBound returns the inclusive form of an integer's bound, or nil if every 64-bit integer is within it. inward is
// 1 for a minimum and -1 for a maximum.
func wholeBound(bound *blueprint.Bound, inward float64) *blueprint.Bound {
	if bound == nil || bound.Value*inward <= math.MinInt64 {
		return nil
	}
	value := math.Ceil(bound.Value*inward) * inward
	if bound.Exclusive && value == bound.Value {
		value += inward
	}
	return &blueprint.Bound{Value: value + 0}
}
