package verify

import (
	"context"

	"forge/internal/task"
	"forge/verify/internal/rules"
)

var syntaxCheck = check{name: task.Syntax, run: func(ctx context.Context, r *Run) (got result, err error) {
	got.notes = r.project.unread
	paths := r.project.named(".py")
	if len(paths) == 0 {
		got.summary = "there is no Python source"
		got.Findings = []task.Finding{fault("no-source", "", 0, got.summary)}
		return got, nil
	}
	folder, err := r.copyFor(task.Syntax)
	if err != nil {
		return got, err
	}
	if got.Outcome, err = r.battery.Python.Compile(ctx, folder, paths); err != nil {
		return got, err
	}
	files, err := r.project.python()
	if err != nil {
		return got, err
	}
	own := r.project.modules()
	for _, file := range files {
		got.Findings = append(got.Findings, unresolvedImports(own, file)...)
		got.Findings = append(got.Findings, rules.Apply(rules.Placeholders, file.path, file.Python)...)
	}
	got.summary = summarize(got.Findings, plural(len(paths), "Python file")+" compiled")
	return got, nil
}}

func unresolvedImports(own modules, file pythonFile) []task.Finding {
	var findings []task.Finding
	for i, imported := range file.Imports {
		if i > 0 && imported.Name != "" && file.Imports[i-1].Node == imported.Node {
			continue // a further name from the same module
		}
		// An import under `try` is expected to fail at times.
		target, local := own.locate(file.path, imported)
		if local && target != "." && !own[target] && imported.Node.Enclosing("try_statement") == nil {
			findings = append(findings, fault("unresolved-import", file.path, imported.Node.Line, "the project has no module "+imported.Module))
		}
	}
	return findings
}
