package repair

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/repair/internal/manifests"
	"forge/repair/internal/names"
	"forge/repair/internal/rewrite"
)

// fixer answers some faults with no model. It changes the project or nothing, and its notes say what it declined.
type fixer struct {
	name  string
	class task.FaultClass
	fix   func(*round, context.Context) (notes []string, _ error)
}

// fixers are in the order in which they run. Each later one may rely on those before it.
var fixers = []fixer{
	{"syntax", task.SyntaxFault, (*round).mendSyntax},
	{"requirements", task.DependencyFault, func(r *round, ctx context.Context) ([]string, error) {
		return manifests.DropStandard(ctx, r.project, findingsOf(r.faults))
	}},
	{"imports", task.DependencyFault, eachFault(names.Import)},
	{"spelling", task.RuntimeFault, eachFault(names.Respell)},
	{"packages", task.DependencyFault, func(r *round, ctx context.Context) ([]string, error) {
		return manifests.Declare(ctx, r.project, findingsOf(r.faults), r.Known, r.Asked)
	}},
	{"go-mod", task.DependencyFault, func(r *round, ctx context.Context) ([]string, error) {
		return manifests.TidyGo(ctx, r.project, findingsOf(r.faults), r.Known, r.Asked)
	}},
	{"go-imports", task.DependencyFault, func(r *round, ctx context.Context) ([]string, error) {
		return r.tidy(ctx, func(f fault) bool { return f.Rule == "compile-error" && goImportFault.MatchString(f.Message) })
	}},
	{"unused-imports", task.DependencyFault, (*round).dropImports},
	{"lint", task.LintFault, func(r *round, ctx context.Context) ([]string, error) {
		return r.tidy(ctx, func(f fault) bool { return f.check == task.Lint && r.mayTidy(f.File) })
	}},
}

// round is one pass of the fixers over the draft.
type round struct {
	*bench
	project *rewrite.Project
	faults  []fault
	// testsFail keeps the tests as they are, but for what stops them from running at all.
	testsFail bool
}

func (r *round) filesWith(wanted func(fault) bool) (files []string) {
	for _, f := range r.faults {
		if wanted(f) && r.project.MayChange(f.File) && !slices.Contains(files, f.File) {
			files = append(files, f.File)
		}
	}
	return files
}

func (r *round) mendSyntax(ctx context.Context) (notes []string, _ error) {
	for _, name := range r.filesWith(func(f fault) bool { return f.class == task.SyntaxFault }) {
		mended, err := mendFile(ctx, r.mender, r.draft, name)
		if err == nil {
			err = mended.change.ApplyTo(r.draft)
		}
		if task.CodeOf(err) == task.ToolMissing || ctx.Err() != nil {
			return notes, err
		} else if err != nil {
			notes = append(notes, fmt.Sprintf("%s: %v", name, err))
		}
	}
	return notes, nil
}

func (r *round) mayTidy(name string) bool { return !r.testsFail || !syntax.IsTest(name) }

var unusedName = regexp.MustCompile(`^(F401|type-TS6(133|192))$|(?i)unused-?(vars|imports)`)

// dropImports does not leave this to the linters, which would also drop an import that is there for its effect.
func (r *round) dropImports(ctx context.Context) ([]string, error) {
	files := r.filesWith(func(f fault) bool { return unusedName.MatchString(f.Rule) && r.mayTidy(f.File) })
	if len(files) == 0 {
		return nil, nil
	}
	project, err := rewrite.Open(r.draft, r.Battery.Tools, files)
	if err == nil {
		_, err = names.RemoveUnused("imports")(ctx, project)
	}
	return nil, err
}

func (r *round) tidy(ctx context.Context, wanted func(fault) bool) ([]string, error) {
	return nil, r.Battery.Tools.TidyAroundImports(ctx, r.draft, r.filesWith(wanted))
}

func eachFault(fix func(*rewrite.Project, task.Finding) (bool, error)) func(*round, context.Context) ([]string, error) {
	return func(r *round, ctx context.Context) (notes []string, _ error) {
		for _, f := range r.faults {
			if ctx.Err() != nil {
				break
			} else if _, err := fix(r.project, f.Finding); err != nil {
				notes = append(notes, fmt.Sprintf("%s: %v", f.File, err))
			}
		}
		return notes, context.Cause(ctx)
	}
}
