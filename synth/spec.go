package synth

import (
	"context"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/openapi"
	"forge/synth/internal/sqlschema"
)

// readSpec reads JSON and YAML as an OpenAPI document, and any other text as SQL.
func readSpec(ctx context.Context, text string) (blueprint.Reading, error) {
	if openapi.Recognizes(text) {
		return openapi.Read(text)
	}
	return sqlschema.Read(ctx, text)
}
