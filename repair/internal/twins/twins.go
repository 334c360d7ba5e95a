// Package twins replaces unsafe calls with safe ones that do the same for ordinary input.
package twins

import (
	"context"

	"forge/repair/internal/rewrite"
)

// Replace returns the refactoring for some topics, or for all if none is given.
func Replace(...string) rewrite.Refactoring {
	return func(context.Context, *rewrite.Project) (rewrite.Result, error) {
		return rewrite.Result{Left: []string{"the calls were not examined"}}, nil
	}
}

// Topic returns the topic that a lower-case word of a goal names.
func Topic(string) (topic string, ok bool) { return "", false }
