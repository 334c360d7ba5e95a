package probe

import (
	"encoding/json"
	"path"
	"slices"
)

// document is the part of OpenAPI 3.0 and 3.1 that the probe needs.
type document struct {
	Paths      map[string]pathItem
	Components struct{ Schemas map[string]*schema }
}

type pathItem struct {
	Get, Post, Put, Patch, Delete *operation
	Parameters                    []parameter
}

type operation struct {
	Parameters  []parameter
	RequestBody struct {
		Content map[string]struct{ Schema *schema }
	}
}

type parameter struct {
	Name, In string
	Required bool
	Schema   *schema
}

type schema struct {
	Ref                 string `json:"$ref"`
	Type                any    // a name, or a list of names
	Format              string
	ContentEncoding     string
	Enum, Examples      []any
	Const, Example      any
	AnyOf, OneOf, AllOf []*schema
	Properties          map[string]*schema
	Required            []string
	Items               *schema
	ReadOnly            bool
	Minimum, Maximum    *float64
	// In 3.1 these are bounds; in 3.0 they are flags on Minimum and Maximum.
	ExclusiveMinimum, ExclusiveMaximum any
	MinLength                          int
	MaxLength                          *int
	// References names the collection, and the field of its rows, that a value must come from.
	References *struct{ Path, Field string } `json:"x-references"`
}

// UnmarshalJSON also takes the schemas `true` and `false`, which say nothing of a value's shape.
func (s *schema) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	type plain schema
	return json.Unmarshal(data, (*plain)(s))
}

func (o *operation) body() *schema { return o.RequestBody.Content["application/json"].Schema }

// typeName returns the first type that is not null.
func (s *schema) typeName() string {
	names, isList := s.Type.([]any)
	if !isList {
		names = []any{s.Type}
	}
	for _, name := range names {
		if text, _ := name.(string); text != "null" {
			return text
		}
	}
	return "null"
}

// concrete follows references, and takes the first alternative that is not null, until a schema describes a value.
func (d document) concrete(s *schema) *schema {
	for range maxDepth {
		if s == nil {
			return &schema{}
		}
		if s.Ref != "" {
			s = d.Components.Schemas[path.Base(s.Ref)]
			continue
		}
		options := slices.Concat(s.AnyOf, s.OneOf, s.AllOf)
		i := slices.IndexFunc(options, func(option *schema) bool { return option != nil && option.typeName() != "null" })
		if i < 0 || len(s.Examples) > 0 {
			return s
		}
		s = options[i]
	}
	return &schema{}
}
