// Package sweeptest holds a refactoring to having finished after one run.
package sweeptest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/repair/internal/rewrite"
)

// Twice returns a refactoring that runs another, and fails the test if a second run changes a source or leaves other things.
func Twice(t *testing.T, refactoring rewrite.Refactoring) rewrite.Refactoring {
	return func(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
		first, err := refactoring(ctx, p)
		if err != nil {
			return first, err
		}
		before := contents(t, p)
		second, err := refactoring(ctx, p)
		assert.Equal(t, before, contents(t, p))
		assert.Equal(t, first.Left, second.Left)
		return first, err
	}
}

func contents(t *testing.T, p *rewrite.Project) (all []string) {
	for _, name := range p.Files {
		data, err := p.Folder.Read(name, rewrite.MaxSourceBytes)
		assert.NoError(t, err)
		all = append(all, string(data))
	}
	return all
}
