package verify

import (
	"context"

	"forge/internal/task"
)

var (
	webCheck     = check{name: task.Web, run: requireNoPages}
	browserCheck = check{name: task.Browser, run: requireNoPages}
)

// requireNoPages keeps a project with pages from passing on checks that Forge cannot make.
func requireNoPages(_ context.Context, r *Run) (result, error) {
	if pages := r.project.named(".html", ".htm"); len(pages) > 0 {
		return result{}, task.Errorf(task.ToolMissing, "the project has %s, and this version of Forge cannot check pages", plural(len(pages), "page"))
	}
	return result{summary: "no pages", notApplicable: true}, nil
}
