package sample

import (
	"encoding/json"
	"slices"

	"forge/synth/internal/blueprint"
)

// This file finds values for the JSON fields that take only a list, or only an object.

// mostItems is the longest list that a test sends.
const mostItems = 1000

// IsPossible reports whether a value can be found that the field admits.
func IsPossible(f *blueprint.Field) bool { return len(admitted(f)) > 0 }

func admitted(f *blueprint.Field) (values []any) {
	for _, value := range offers(f) {
		if value != nil && Admits(f, value) && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func encoded(value any) JSON {
	text, _ := json.Marshal(value) // it is made of samples
	return JSON(text)
}

// shapes returns values that a field with a shape admits.
func shapes(f *blueprint.Field) (values []any) {
	if f.Items != nil {
		items := admitted(f.Items)
		for n := range ordinary {
			values = append(values, listOf(f, items, max(f.MinLength, 1), n))
		}
		return slices.DeleteFunc(values, func(value any) bool { return value == nil })
	}
	objects := make([]map[string]any, ordinary)
	for n := range objects {
		objects[n] = map[string]any{}
	}
	for _, member := range f.Members {
		choices := admitted(&member)
		if len(choices) == 0 {
			return nil
		}
		for n, object := range objects {
			object[member.Name] = choices[n%len(choices)]
		}
	}
	for _, object := range objects {
		values = append(values, encoded(object))
	}
	return values
}

// listOf returns so many of the items, from the nth on, or nil if there are too few for the field.
func listOf(f *blueprint.Field, items []any, length, n int) any {
	if len(items) == 0 || length > mostItems || f.DistinctItems && length > len(items) {
		return nil
	}
	list := make([]any, length)
	for i := range list {
		list[i] = items[(n+i)%len(items)]
	}
	return encoded(list)
}

// misshapen returns values that break one rule each of a field's shape.
func misshapen(f *blueprint.Field) (values []any) {
	if f.Items == nil {
		return append(brokenObjects(f), JSON("[]"))
	}
	items := admitted(f.Items)
	values = append(values, JSON("{}"))
	for _, item := range spellable(f.Items) {
		values = append(values, encoded(slices.Repeat([]any{item}, max(f.MinLength, 1))))
	}
	if f.MinLength > 0 {
		values = append(values, listOf(f, items, f.MinLength-1, 0))
	}
	if f.MaxLength > 0 {
		values = append(values, listOf(f, items, f.MaxLength+1, 0))
	}
	if f.DistinctItems && len(items) > 0 {
		values = append(values, encoded([]any{items[0], items[0]}))
	}
	return slices.DeleteFunc(values, func(value any) bool { return value == nil })
}

func brokenObjects(f *blueprint.Field) (values []any) {
	for _, member := range f.Members {
		var object map[string]json.RawMessage
		if valid := shapes(f); len(valid) == 0 || json.Unmarshal([]byte(valid[0].(JSON)), &object) != nil {
			return nil
		}
		for _, value := range spellable(&member) {
			object[member.Name] = json.RawMessage(encoded(value))
			values = append(values, encoded(object))
		}
		if delete(object, member.Name); !member.Optional {
			values = append(values, encoded(object))
		}
	}
	return values[:min(len(values), 2*ordinary)]
}

// spellable returns the values that an inner field refuses and that JSON can spell. Null is not among them.
func spellable(f *blueprint.Field) []any {
	return slices.DeleteFunc(refused(f, false), func(value any) bool {
		_, err := json.Marshal(value)
		return value == nil || err != nil
	})
}
