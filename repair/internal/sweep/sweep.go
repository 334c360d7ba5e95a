// Package sweep takes a refactoring that works file by file through a project, and reports what it sees afterwards.
package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// maxPasses bounds how often a file is read again for changes that lay inside others.
const maxPasses = 4

// Finding is a place where an aim does not hold. It has either edits, which are made together, or a reason.
type Finding struct {
	Line   int
	Reason string
	// Label says what the edits do, for a summary.
	Label   string
	Edits   []rewrite.Edit
	imports []rewrite.Import
	// Unused are the modules whose imports go if the edits remove their last use.
	Unused []string
	// Orphans are likewise the names that were imported from modules.
	Orphans []string
}

// Leave returns a finding that cannot be mended.
func Leave(n *syntax.Node, format string, args ...any) *Finding {
	return &Finding{Line: n.Line, Reason: fmt.Sprintf(format, args...)}
}

// Change returns a finding with its edits.
func Change(n *syntax.Node, label string, edits ...rewrite.Edit) *Finding {
	return &Finding{Line: n.Line, Label: label, Edits: edits}
}

// Covers reports whether a file is swept. Tests judge the change, so they are swept only when asked for by name.
func Covers(p *rewrite.Project, name string) bool {
	return p.MayChange(name) && (!syntax.IsTest(name) || !p.MayChange(""))
}

// Run mends what find finds, and returns the labels of the changes. What is left comes from reading each file once more,
// so its lines are those of the file as it ends up.
func Run(ctx context.Context, p *rewrite.Project, find func(*syntax.File) []*Finding) (result rewrite.Result, done []string, err error) {
	err = p.EachTarget(ctx, &result, func(file *syntax.File) error {
		if !Covers(p, file.Path) {
			return nil
		} else if line := faultLine(file); line > 0 {
			result.Leave(file.Path, line, "the file has a syntax error, so it was not examined; repair that first")
			return nil
		}
		labels, left, err := sweepFile(p, file, find)
		done = append(done, labels...)
		slices.SortStableFunc(left, func(a, b *Finding) int { return a.Line - b.Line })
		for _, finding := range left {
			if finding.Reason == "" {
				finding.Reason = "the change could not be made safely here; make it by hand"
			}
			result.Leave(file.Path, finding.Line, "%s", finding.Reason)
		}
		result.Left = slices.Compact(result.Left)
		return err
	})
	return result, done, err
}

func sweepFile(p *rewrite.Project, file *syntax.File, find func(*syntax.File) []*Finding) (done []string, left []*Finding, _ error) {
	for pass := 0; ; pass++ {
		left = find(file)
		changes := compatible(left)
		if len(changes) == 0 || pass == maxPasses {
			return done, left, nil
		}
		changed, err := apply(p, file, changes)
		if err != nil {
			return done, nil, err
		} else if faultLine(changed) > 0 {
			return done, left, p.Folder.Write(file.Path, []byte(file.Source))
		}
		for _, change := range changes {
			done = append(done, change.Label)
		}
		file = changed
	}
}

// compatible returns the findings that have edits, without those that overlap an earlier one.
func compatible(findings []*Finding) (changes []*Finding) {
	var taken []rewrite.Edit
	for _, finding := range findings {
		if len(finding.Edits) > 0 && !Overlap(taken, finding.Edits) {
			changes, taken = append(changes, finding), append(taken, finding.Edits...)
		}
	}
	return changes
}

// Overlap reports whether two sets of edits ask for different things of the same bytes.
func Overlap(some, others []rewrite.Edit) bool {
	return slices.ContainsFunc(some, func(a rewrite.Edit) bool {
		return slices.ContainsFunc(others, func(b rewrite.Edit) bool { return a != b && a.Start < b.End && b.Start < a.End })
	})
}

func apply(p *rewrite.Project, file *syntax.File, changes []*Finding) (*syntax.File, error) {
	var all Finding
	for _, change := range changes {
		all.Edits, all.Unused = appendNew(all.Edits, change.Edits), appendNew(all.Unused, change.Unused)
		all.imports, all.Orphans = appendNew(all.imports, change.imports), appendNew(all.Orphans, change.Orphans)
	}
	if err := p.Apply(file, all.Edits...); err != nil {
		return nil, err
	}
	for _, wanted := range all.imports {
		if err := addImport(p, file.Path, wanted); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Concat(all.Orphans, all.Orphans) { // one may be all that mentions another
		if err := dropName(p, file.Path, name); err != nil {
			return nil, err
		}
	}
	for _, module := range all.Unused {
		if err := p.DropImport(file.Path, module); err != nil {
			return nil, err
		}
	}
	return p.Parse(file.Path)
}

func appendNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// faultLine returns the line of a file's first syntax error, or 0.
func faultLine(file *syntax.File) int {
	if source := []byte(file.Source); syntax.CanValidate(file.Path, source) {
		if fault := syntax.Validate(file.Path, source); fault != nil {
			return fault.Line
		}
		return 0
	} else if file.Language != syntax.Python {
		return 0
	}
	// The tree leaves out a token that the parser had to make up, which shows as an empty name or an open bracket.
	for n := range file.Root.Find("ERROR", "identifier", "block", "parameters", "argument_list", "parenthesized_expression") {
		if n.Is("ERROR") || n.Text == "" || !n.Is("identifier", "block") && !strings.HasSuffix(n.Text, ")") {
			return n.Line
		}
	}
	return 0
}
