package verify

import (
	"context"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/toolchain"
)

var buildCheck = check{name: task.Build, run: func(ctx context.Context, r *Run) (got result, err error) {
	sources := r.project.sourceRoots()
	if len(sources) == 0 {
		return noSource, nil
	}
	dependencies, err := r.battery.Python.Dependencies()
	if err != nil {
		return got, err
	}
	files, err := r.project.python()
	if err != nil {
		return got, err
	}
	imports, declared := r.project.modules().outsideImports(files), dependencies.Names()
	for _, module := range imports {
		top, _, _ := strings.Cut(module, ".")
		if name := toolchain.NormalizePackage(top); slices.Contains(declared, name) {
			got.evidence = append(got.evidence, task.DependencyUsed(name))
		}
	}
	tools, err := r.battery.Python.Tools()
	if err != nil {
		return got, err
	}
	folder, err := r.copyFor(task.Build)
	if err != nil {
		return got, err
	}
	got.Outcome, err = tools.TypeCheck(ctx, folder, dependencies, sources, imports)
	got.summary = summarize(got.Findings, plural(len(declared), "package")+" installed; mypy --strict is content")
	return got, err
}}
