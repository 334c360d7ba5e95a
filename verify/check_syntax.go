package verify

import (
	"context"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

var syntaxCheck = check{name: task.Syntax, run: func(ctx context.Context, r *Run) (got result, err error) {
	scan := r.scan()
	var python []string
	for _, source := range scan.sources {
		if source.wasRead && source.Language == syntax.Python && r.files.isChanged(source.Path) {
			python = append(python, source.Path)
		}
	}
	if len(python) > 0 {
		got.Outcome, err = r.battery.Tools.Python.Compile(ctx, r.files.Folder, python)
	}
	if len(got.Findings) > 0 && err == nil { // what an older Python refuses may be valid
		if err = r.battery.Tools.Python.Fits(ctx, r.files.Folder); err != nil {
			got.Findings = nil
		}
	}
	findings, read := scan.findings(task.Syntax)
	got.Findings = slices.Concat(got.Findings, findings, unresolvedImports(r.files, scan.sources))
	got.Notes = slices.Concat(scan.unread.notes(), scan.unvalidated.notes())
	got.summary = text.Count(read, "source file") + " read"
	if pages := len(r.pageFiles()); read == 0 && pages > 0 {
		got.summary = "no code but " + text.Count(pages, "page") + ", which the web check parses"
	} else if read == 0 {
		got.failure = "there is no source"
		got.Findings = append(got.Findings, task.Fault("no-source", "", 0, "there is no Python, Go, JavaScript, TypeScript or HTML"))
	}
	return got, err
}}
