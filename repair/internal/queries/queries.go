// Package queries gives SQL that is built from strings its values as parameters.
package queries

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// Parameterise moves the values that are put into the text of a query to its parameters.
func Parameterise(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
	files, err := sources(ctx, p)
	if err != nil {
		return rewrite.Result{}, err
	}
	s, sound := newSurvey(p, files), map[string]int{}
	result, done, err := sweep.Run(ctx, p, func(file *syntax.File) []*sweep.Finding {
		findings, count := s.examine(file)
		if _, isAgain := sound[file.Path]; !isAgain {
			sound[file.Path] = count
		}
		return findings
	})
	already := 0
	for _, count := range sound {
		already += count
	}
	result.Summary = summary(len(done), already, len(result.Left))
	return result, err
}

func summary(changed, already, left int) string {
	queries := func(n int, one, several string) string {
		if n == 1 {
			return "1 query " + one
		}
		return fmt.Sprintf("%d queries %s", n, several)
	}
	var parts []string
	if changed > 0 {
		parts = append(parts, queries(changed, "takes", "take")+" parameters now")
	}
	if already > 0 {
		parts = append(parts, queries(already, "had no value in its text", "had no value in their text"))
	}
	if len(parts) == 0 && left > 0 {
		return "no query could be changed"
	} else if len(parts) == 0 {
		return "no SQL is built from values"
	}
	return strings.Join(parts, "; ")
}

// examine returns the findings in a file, and how many of its queries have none.
func (s *survey) examine(file *syntax.File) (findings []*sweep.Finding, sound int) {
	var plans []*plan
	read, lists := map[*syntax.Node]bool{}, map[*syntax.Node]string{}
	for _, k := range s.sinksIn(file) {
		q := &query{sink: k, file: file, survey: s}
		q.follow(k.sql, place{statement: origins.Statement(k.sql), isSure: true}, nil)
		if !q.isQuery() {
			if hidesSQL(file, k.sql, 6) && !isTame(file, k.sql) {
				findings = append(findings, sweep.Leave(k.sql, "the query is put together in a way that cannot be followed; pass its values as parameters"))
			}
			continue
		}
		for _, f := range q.fragments {
			read[f.Node] = true
		}
		for _, name := range q.names {
			findings = append(findings, sweep.Leave(k.sql, "%s", name))
		}
		if q.stuck != "" || slices.ContainsFunc(q.values, func(v *value) bool { return !v.isFixed }) {
			plans = append(plans, &plan{query: q, lists: lists, Finding: sweep.Finding{Line: k.sql.Line}})
		} else if len(q.names) == 0 {
			sound++
		}
	}
	settle(file, plans)
	for _, p := range plans {
		if p.Reason == "" || !p.isHarmless() {
			findings = append(findings, &p.Finding)
		} else {
			sound++
		}
	}
	return append(findings, s.strays(file, read)...), sound
}

func (q *query) isQuery() bool {
	if !q.isPart {
		// What starts with text from elsewhere is known by how it goes on.
		rest, isContinued := strings.CutPrefix(q.seen, pieces.Hole)
		return statementStart.MatchString(q.seen) || isContinued && strayStart.MatchString(rest)
	}
	return strings.Trim(q.seen, pieces.Hole+" ") != ""
}

// isHarmless reports whether a statement that can take no parameters has only numbers and the like in its text.
func (q *query) isHarmless() bool {
	return q.stuck == "" && q.isDefinition() && !slices.ContainsFunc(q.values, func(v *value) bool {
		return slices.ContainsFunc(v.slots(), func(slot *pieces.Slot) bool { return slot.Format != "%d" && !isTame(q.file, slot.Value) })
	})
}

var fillers = text.Words(`format format_map replace replaceAll Replace ReplaceAll concat Sprintf Sprint substitute Template`)

// hidesSQL reports whether an expression fills a statement in a way that pieces does not read.
func hidesSQL(file *syntax.File, n *syntax.Node, depth int) bool {
	var parts []*syntax.Node
	switch n = origins.Value(file, n); {
	case n == nil || depth == 0:
	case n.Class() == syntax.String:
		return strayStart.MatchString(syntax.Unquoted(n))
	case n.Class() == syntax.Name, n.Class() == syntax.Member:
		for _, b := range origins.Reaching(file, n) {
			parts = append(parts, b.Value)
		}
	case n.Class() == syntax.Binary, n.Class() == syntax.List:
		parts = n.Children
	case n.Class() == syntax.Invocation:
		call := file.Call(n)
		if fillers[call.Method] && (!strings.HasSuffix(call.Name, ".format") || file.Language == syntax.Python || call.Name == "util.format") {
			parts = append([]*syntax.Node{call.Receiver()}, call.Arguments()...)
		}
	}
	return slices.ContainsFunc(parts, func(part *syntax.Node) bool { return hidesSQL(file, part, depth-1) })
}
