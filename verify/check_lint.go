package verify

import (
	"context"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/verify/internal/rules"
)

var lintCheck = check{name: task.Lint, run: func(ctx context.Context, r *Run) (got result, err error) {
	scan := r.scan()
	findings, read := scan.findings(task.Lint)
	if read == 0 && r.options.Commands.Lint == "" {
		return result{summary: "no code", notApplicable: true}, nil
	}
	if r.options.NoRun {
		got.Notes = []string{"formatters and linters were not run"}
	} else {
		got.Outcome, err = r.runLinters(ctx)
	}
	got.Findings = slices.Concat(got.Findings, findings, duplicates(r.files, scan))
	got.Notes = slices.Concat(got.Notes, scan.unread.notes(), scan.unruled.notes(), scan.unlinted.notes())
	got.summary = "checked by " + strings.Join(append(got.Tools, "the source rules"), ", ")
	return got, err
}}

func (r *Run) runLinters(ctx context.Context) (toolchain.Outcome, error) {
	if r.options.Commands.Lint != "" {
		work, err := r.readyCopy(task.Lint)
		if err != nil {
			return toolchain.Outcome{}, err
		}
		return r.project().OwnLint(ctx, work)
	}
	work, err := r.freshCopy(string(task.Lint))
	if err != nil {
		return toolchain.Outcome{}, err
	}
	return r.project().Lint(ctx, work)
}

// duplicates takes the unchanged files first, so that of two copies the new one is reported.
func duplicates(files *selection, scan *scan) []task.Finding {
	blocks := map[string][]rules.Block{}
	var unchanged, changed []string
	for _, source := range scan.sources {
		if blocks[source.Path] = source.blocks; files.isChanged(source.Path) {
			changed = append(changed, source.Path)
		} else {
			unchanged = append(unchanged, source.Path)
		}
	}
	return rules.Duplicates(append(unchanged, changed...), func(file string) []rules.Block { return blocks[file] })
}

func isOwnRule(id string) bool {
	return slices.ContainsFunc(rules.All, func(rule rules.Rule) bool { return rule.ID == id })
}
