package probe

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// document is the part of OpenAPI 3.0 and 3.1 that the probe needs.
type document struct {
	Paths      map[string]pathItem
	Servers    []struct{ URL string }
	Components struct {
		Schemas       map[string]*schema
		Parameters    map[string]parameter
		RequestBodies map[string]requestBody
	}
	// These are Swagger 2's.
	BasePath    string
	Definitions map[string]*schema
}

// read takes a document in JSON or YAML.
func (d *document) read(data []byte) error {
	if !json.Valid(data) {
		converted, err := yaml.YAMLToJSON(data)
		if err != nil {
			return err
		}
		data = converted
	}
	*d = document{}
	if err := json.Unmarshal(data, d); err != nil {
		return err
	} else if d.Paths == nil {
		return errors.New("it has no paths")
	}
	return nil
}

// prefix returns what the document puts before each of its paths.
func (d document) prefix() string {
	base := d.BasePath
	if len(d.Servers) > 0 {
		if parsed, err := url.Parse(d.Servers[0].URL); err == nil && !strings.Contains(parsed.Path, "{") {
			base = parsed.Path
		}
	}
	return strings.TrimSuffix(path.Join("/", base), "/")
}

type pathItem struct {
	Get, Post, Put, Patch, Delete *operation
	Parameters                    []parameter
}

type operation struct {
	Parameters  []parameter
	RequestBody requestBody
}

type requestBody struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{ Schema *schema }
}

type parameter struct {
	Ref      string `json:"$ref"`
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
	Required            names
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

// parameters returns those of an operation and of its path, with references followed.
func (d document) parameters(route Route, op *operation) []parameter {
	all := slices.Concat(d.Paths[route.Path].Parameters, op.Parameters)
	for i, p := range all {
		if p.Ref != "" {
			all[i] = d.Components.Parameters[path.Base(p.Ref)]
		}
	}
	return all
}

// body returns the schema of an operation's JSON body, or nil.
func (d document) body(op *operation) *schema {
	body := op.RequestBody
	if body.Ref != "" {
		body = d.Components.RequestBodies[path.Base(body.Ref)]
	}
	if i := slices.IndexFunc(op.Parameters, func(p parameter) bool { return p.In == "body" }); i >= 0 {
		return op.Parameters[i].Schema
	}
	return body.Content["application/json"].Schema
}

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
			s = cmp.Or(d.Components.Schemas[path.Base(s.Ref)], d.Definitions[path.Base(s.Ref)])
			continue
		}
		if len(s.AllOf) > 1 {
			return d.merged(s)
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

// merged returns one object with the properties of all of a schema's allOf.
func (d document) merged(s *schema) *schema {
	all := &schema{Type: "object", Properties: map[string]*schema{}}
	for i, queue := 0, []*schema{s}; i < len(queue) && i < 8*maxDepth; i++ {
		if part := queue[i]; part != nil && part.Ref != "" {
			queue = append(queue, cmp.Or(d.Components.Schemas[path.Base(part.Ref)], d.Definitions[path.Base(part.Ref)]))
		} else if part != nil {
			maps.Copy(all.Properties, part.Properties)
			all.Required, queue = append(all.Required, part.Required...), append(queue, part.AllOf...)
		}
	}
	return all
}

// names is a schema's required properties. People also write `required: true` on a property, which says nothing here.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return nil
	}
	return json.Unmarshal(data, (*[]string)(n))
}
