package openapi_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/openapi"
)

func mustRead(t *testing.T, text string) blueprint.Reading {
	t.Helper()
	require.True(t, openapi.Recognizes(text))
	reading, err := openapi.Read(text)
	require.NoError(t, err)
	return reading
}

// compact writes a value as JSON with no quotes.
func compact(value any) string {
	text, _ := json.Marshal(value)
	return strings.NewReplacer(`"`, "", ",", " ", ":true", "").Replace(string(text))
}

// describe writes all that a field has but its names.
func describe(f blueprint.Field) string {
	_, rest, _ := strings.Cut(compact(f), " type:")
	return strings.TrimSuffix(rest, "}")
}

// outline writes a reading with a line for each entity, route, field, claim and assumption.
func outline(r blueprint.Reading) string {
	var b strings.Builder
	fmt.Fprintln(&b, r.Blueprint.Title, compact(r.Blueprint.Service))
	for _, e := range r.Blueprint.Entities {
		fmt.Fprintf(&b, "%s key=%v closed=%t listing=%s\n", e.Name, e.Key, e.RefusesUnknown, compact(e.Listing))
		for _, route := range e.Routes() {
			fmt.Fprintf(&b, "  %s %s %d partial=%t requires=%v\n", route.Method, route.Path, route.Status, route.IsPartial(), route.Requires)
		}
		for _, f := range e.Fields {
			fmt.Fprintf(&b, "  %s %s\n", f.Name, describe(f))
		}
	}
	for _, claim := range r.Claims {
		if claim.Unmet != "" {
			fmt.Fprintf(&b, "unmet: %s: %s\n", claim.Text, claim.Unmet)
		} else {
			fmt.Fprintln(&b, "claimed:", claim.Text)
		}
	}
	for _, assumption := range r.Assumptions {
		fmt.Fprintln(&b, "assumed:", assumption)
	}
	return b.String()
}

func unmet(r blueprint.Reading) (texts []string) {
	for _, claim := range r.Claims {
		if claim.Unmet != "" {
			texts = append(texts, claim.Text)
		}
	}
	return texts
}
