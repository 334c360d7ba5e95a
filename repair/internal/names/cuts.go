package names

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

type span struct{ start, end int }

func spanOf(n *syntax.Node) span { return span{n.Start, n.End()} }

// cuts collects what is to go from one file. They may overlap or nest.
type cuts struct {
	source   string
	comments []span
	// lines are whole lines, around which the blank ones are settled. parts are any other edits.
	lines []span
	parts []rewrite.Edit
}

func (c *cuts) replace(start, end int, text string) {
	c.parts = append(c.parts, rewrite.Edit{Start: start, End: end, Text: text})
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// alone returns the whole lines of a span, if they hold nothing else but a separator and a closing comment.
func (c *cuts) alone(s span, separator string) (span, bool) {
	whole := span{rewrite.LineStart(c.source, s.start), rewrite.LineEnd(c.source, s.end-1)}
	rest := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(c.source[s.end:whole.end]), separator))
	isComment := slices.ContainsFunc(c.comments, func(comment span) bool {
		return comment.start >= s.end && comment.end <= whole.end && strings.TrimSpace(c.source[comment.start:comment.end]) == rest
	})
	return whole, isBlank(c.source[whole.start:s.start]) && (rest == "" || isComment)
}

// statement cuts a statement, with its lines if it has them to itself.
func (c *cuts) statement(s span) {
	if whole, ok := c.alone(s, ";"); ok {
		c.lines = append(c.lines, whole)
		return
	}
	end := len(c.source) - len(strings.TrimLeft(c.source[s.end:], "; \t"))
	if isBlank(c.source[end:rewrite.LineEnd(c.source, end)]) {
		s.start = len(strings.TrimRight(c.source[:s.start], " \t"))
	}
	c.replace(s.start, end, "")
}

// heading matches the comments that belong to a file or a section, and not to the definition below them.
var heading = regexp.MustCompile(`(?i)^#!|coding[:=]|copyright|licen[sc]e|@ts-(no)?check|@flow|^///|eslint-(en|dis)able\s|go:generate|---|===|\*\*\*\*`)

// definition cuts a statement with the comments that lead into it.
func (c *cuts) definition(s span) {
	if _, ok := c.alone(s, ";"); ok {
		s.start = c.withComments(s.start)
	}
	c.statement(s)
}

func (c *cuts) withComments(start int) int {
	for _, comment := range slices.Backward(c.comments) {
		if comment.end > start {
			continue
		}
		whole, ok := c.alone(comment, "")
		if !ok || whole.end != rewrite.LineStart(c.source, start) || heading.MatchString(c.source[comment.start:comment.end]) {
			break
		}
		start = comment.start
	}
	return start
}

// items cuts some of a list that commas separate.
func (c *cuts) items(list []*syntax.Node, goes func(*syntax.Node) bool) {
	for i, item := range list {
		if !goes(item) {
			continue
		}
		whole, isAlone := c.alone(spanOf(item), ",")
		isClosed := strings.HasPrefix(c.source[item.End():], ",") || strings.IndexAny(strings.TrimSpace(c.source[whole.end:]), ")}") == 0
		switch {
		case isAlone && isClosed:
			c.lines = append(c.lines, whole)
		case slices.ContainsFunc(list[i:], func(n *syntax.Node) bool { return !goes(n) }):
			c.replace(item.Start, min(list[i+1].Start, len(c.source)-len(strings.TrimLeft(c.source[item.End():], ", \t"))), "")
		case i > 0:
			c.replace(list[i-1].End(), item.End(), "")
		default:
			c.replace(item.Start, len(c.source)-len(strings.TrimLeft(c.source[item.End():], ", \t")), "")
		}
	}
}

// edits returns the cuts as edits that do not overlap.
func (c *cuts) edits() (merged []rewrite.Edit) {
	slices.SortFunc(c.lines, func(a, b span) int { return a.start - b.start })
	all := slices.Clone(c.parts)
	for i := 0; i < len(c.lines); {
		run := c.lines[i]
		for i++; i < len(c.lines) && isBlank(c.source[run.end:max(run.end, c.lines[i].start)]); i++ {
			run.end = max(run.end, c.lines[i].end)
		}
		run = c.settled(run)
		all = append(all, rewrite.Edit{Start: run.start, End: run.end})
	}
	slices.SortStableFunc(all, func(a, b rewrite.Edit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for _, edit := range all {
		if last := len(merged) - 1; last >= 0 && edit.Start < merged[last].End {
			merged[last].End = max(merged[last].End, edit.End)
		} else {
			merged = append(merged, edit)
		}
	}
	return merged
}

// settled widens a run of lines so that one of the two gaps around it is left: the wider, or the outer at a block's edge.
func (c *cuts) settled(run span) span {
	top := rewrite.LineStart(c.source, 0)
	above, below := strings.TrimRight(c.source[top:run.start], " \t\r\n"), strings.TrimLeft(c.source[run.end:], " \t\r\n")
	wide := span{top, len(c.source)}
	if above != "" {
		wide.start = rewrite.LineEnd(c.source, top+len(above)-1)
	}
	if below != "" {
		wide.end = rewrite.LineStart(c.source, len(c.source)-len(below))
	}
	switch {
	case above == "" || below == "":
		return wide
	case strings.ContainsAny(above[len(above)-1:], ":{("):
		return span{run.start, wide.end}
	case strings.ContainsAny(below[:1], "})") || strings.Count(c.source[wide.start:run.start], "\n") <= strings.Count(c.source[run.end:wide.end], "\n"):
		return span{wide.start, run.end}
	}
	return span{run.start, wide.end}
}
