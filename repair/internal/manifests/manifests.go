// Package manifests repairs what a project declares that it depends on.
package manifests

import (
	"context"

	"forge/internal/packages"
	"forge/internal/task"
	"forge/repair/internal/rewrite"
)

// DropStandard removes the requirements that name a part of the standard library.
func DropStandard(context.Context, *rewrite.Project, []task.Finding) (notes []string, _ error) {
	return nil, nil
}

// Declare adds the packages that the code imports and no manifest names.
func Declare(context.Context, *rewrite.Project, []task.Finding, *packages.Known, string) (notes []string, _ error) {
	return nil, nil
}

// TidyGo makes go.mod and go.sum agree with the code.
func TidyGo(context.Context, *rewrite.Project, []task.Finding, *packages.Known, string) (notes []string, _ error) {
	return nil, nil
}
