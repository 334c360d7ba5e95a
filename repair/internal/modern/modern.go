// Package modern rewrites old forms of Python, JavaScript, TypeScript and Go as their current ones.
package modern

import (
	"context"

	"forge/repair/internal/rewrite"
)

// Modernise returns the refactoring for some topics. No topic is all.
func Modernise(...string) rewrite.Refactoring {
	return func(context.Context, *rewrite.Project) (rewrite.Result, error) {
		return rewrite.Result{Left: []string{"nothing can be modernised yet"}}, nil
	}
}

// Topics returns the modernisations that a lower-case clause names, and the clause without their words.
func Topics(clause string) (topics []string, rest string) { return nil, clause }
