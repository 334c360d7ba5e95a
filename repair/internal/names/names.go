// Package names has the refactorings and fixers that need names resolved by scope.
package names

import (
	"context"

	"forge/internal/task"
	"forge/repair/internal/rewrite"
)

// Symbol says which one is meant.
type Symbol struct{ Name, Kind, In string }

func pending(context.Context, *rewrite.Project) (rewrite.Result, error) {
	return rewrite.Result{Left: []string{"Forge cannot do this yet"}}, nil
}

// Rename gives a symbol another name.
func Rename(Symbol, string) rewrite.Refactoring { return pending }

// RemoveUnused removes what nothing uses.
func RemoveUnused(...string) rewrite.Refactoring { return pending }

// Import adds the import that supplies an undefined name.
func Import(*rewrite.Project, task.Finding) (bool, error) { return false, nil }

// Respell corrects a name that has one near match.
func Respell(*rewrite.Project, task.Finding) (bool, error) { return false, nil }
