// Package queries gives SQL that is built from strings its values as parameters.
package queries

import (
	"context"

	"forge/repair/internal/rewrite"
)

// Parameterise moves the values that are put into the text of a query to its parameters.
func Parameterise(context.Context, *rewrite.Project) (rewrite.Result, error) {
	return rewrite.Result{Left: []string{"the queries were not examined"}}, nil
}

// SeeAsync changes nothing, and leaves nothing only if database access is seen to be asynchronous.
func SeeAsync(context.Context, *rewrite.Project) (rewrite.Result, error) {
	return rewrite.Result{Left: []string{"database access was not examined"}}, nil
}
