package mcpserver

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// inline is a registry that keeps nothing, and so gives schemas with no $ref, which many models' APIs refuse.
type inline struct{ huma.Registry }

func (r inline) Schema(t reflect.Type, _ bool, _ string) *huma.Schema {
	schema := huma.SchemaFromType(r, t)
	switch schema.Type {
	case huma.TypeArray:
		schema.Nullable = false
	case huma.TypeInteger, huma.TypeNumber:
		schema.Format = "" // OpenAPI's int64 and double are unknown to JSON Schema
	case huma.TypeObject:
		if schema.Properties != nil {
			schema.AdditionalProperties = nil // a result may gain fields
		}
	}
	return schema
}

func schemaOf(t reflect.Type) *huma.Schema { return inline{}.Schema(t, false, "") }
