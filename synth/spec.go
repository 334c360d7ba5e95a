package synth

import (
	"context"
	"slices"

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

// pageClaims names the resources that a web app's pages cannot work with, since those speak only a service's usual
// language.
func pageClaims(bp *blueprint.Blueprint) (claims []blueprint.Claim) {
	for _, e := range bp.Entities {
		l := e.Lists()
		isUsual := slices.Equal(l.Names(), blueprint.UsualListing().Names()) && !l.ByPage && l.Envelope == nil && bp.Detail() == "detail" &&
			!slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return f.RefusesNull }) &&
			!slices.ContainsFunc(e.Routes(), func(r blueprint.Route) bool { return r.Requires != nil })
		if bp.Kind == blueprint.KindWebApp && !isUsual {
			claims = append(claims, blueprint.Claim{
				Text: "the pages for " + e.Path(), Unmet: "they do not follow the document's own list parameters, envelope, errors or rules for null",
			})
		}
	}
	return claims
}
