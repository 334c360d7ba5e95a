package reply

import (
	"regexp"
	"slices"
	"strings"
)

// fence is a line of backticks or tildes. Any other line has the zero value.
type fence struct {
	lead, marks, info string // lead is what stands before the marks
}

func fenceOf(line string) fence {
	at := strings.Index(line, "```")
	if strings.HasPrefix(line[indentOf(line):], "~~~") {
		at = indentOf(line)
	}
	if at < 0 {
		return fence{}
	}
	info := strings.TrimLeft(line[at:], line[at:at+1])
	if strings.Contains(info, "``") {
		return fence{}
	}
	return fence{line[:at], line[at : len(line)-len(info)], strings.TrimSpace(info)}
}

var (
	// fenceLead is what may stand before an opening fence: a list's marker, or words that introduce it.
	fenceLead = regexp.MustCompile(`^\s*([-*+]|\d+[.)])?\s*$|:\**\s*$`)
	sentence  = regexp.MustCompile(`^\pL.* .*\pL[.!]$`)
)

func (f fence) opens() bool { return f.marks != "" && fenceLead.MatchString(f.lead) }

// rivals reports whether f is a fence that could be taken for the end of a block.
func (f fence) rivals(opening fence) bool {
	return strings.HasPrefix(f.marks, opening.marks) && isBlank(f.lead)
}

// block is a fenced block, or an edit that stands in the prose without a fence.
type block struct {
	start, end int // its lines, with the fences
	closed     bool
	language   string
	named      string   // the path on the fence itself
	above      []string // the prose since the last block, without blank lines
	lines      []string
}

type scanner struct {
	lines  []string
	fences []fence
	next   []int // for each line, the next one that is a fence, or -1
}

func blocksOf(lines []string) []block {
	s := scanner{lines, make([]fence, len(lines)), make([]int, len(lines))}
	next := -1
	for i, line := range slices.Backward(lines) {
		if s.fences[i], s.next[i] = fenceOf(line), next; s.fences[i].marks != "" && isBlank(s.fences[i].lead) {
			next = i
		}
	}
	var blocks []block
	var above []string
	for i := 0; i < len(lines); i++ {
		b := block{start: i, above: above}
		switch {
		case s.fences[i].opens():
			s.fenced(&b)
		case markerOf(lines[i]) == searchMarker:
			length := slices.IndexFunc(lines[i:], func(line string) bool { return markerOf(line) == replaceMarker }) + 1
			if b.closed, b.end = length > 0, i+length; !b.closed {
				b.end = len(lines)
			}
			b.lines = lines[i:b.end]
		default:
			if !isBlank(lines[i]) {
				above = append(above, lines[i])
			}
			continue
		}
		blocks, above, i = append(blocks, b), nil, b.end-1
		// Small models put the path in a fence of its own.
		if len(b.lines) == 1 && s.opensSoon(b.end) && label(b.lines[0], "") != "" {
			if name, _ := b.file(); name == "" {
				above = slices.Clone(b.lines)
			}
		}
	}
	return blocks
}

func (s scanner) opensSoon(i int) bool {
	if isBlank(s.line(i)) {
		i++
	}
	return i < len(s.lines) && s.fences[i].opens()
}

func (s scanner) line(i int) string {
	if i < 0 || i >= len(s.lines) {
		return ""
	}
	return strings.TrimSpace(s.lines[i])
}

// textAbove returns the line above another, or the one above that if it is blank.
func (s scanner) textAbove(i int) (string, int) {
	if s.line(i-1) == "" {
		i--
	}
	return s.line(i - 1), i - 1
}

func (s scanner) fenced(b *block) {
	opening := s.fences[b.start]
	b.language, b.named = readInfo(opening.info)
	indent := len(opening.lead)
	if strings.Contains(opening.lead, ":") {
		b.above, indent = append(b.above, opening.lead), indentOf(opening.lead)
	}
	b.lines = s.lines[b.start+1 : min(b.start+2, len(s.lines))] // enough to find its name
	name, _ := b.file()
	kind := b.language
	if kind != "diff" && languageOfFile(name) != "" {
		kind = languageOfFile(name)
	}
	b.end, b.closed = s.end(b.start, indent, kind)
	b.lines = dedent(s.lines[b.start+1:b.end], indent)
	if b.closed {
		b.end++
	}
}

// end returns the line at which a block's content ends. By Markdown's rule that is the first fence as long as the
// opening one, but models do not lengthen a fence around a file that has its own.
func (s scanner) end(start, indent int, kind string) (end int, closed bool) {
	opening, inner, slack := s.fences[start], fence{}, 3
	if kind == "diff" || kind == "markdown" { // there, a fence that is further in is content
		slack = 0
	}
	inEdit, inString := false, false
	for i := start + 1; i < len(s.lines); i++ {
		if marker := markerOf(s.lines[i]); marker == searchMarker || marker == replaceMarker {
			inEdit = marker == searchMarker
		}
		inString = inString != (kind == "python" && strings.Count(s.lines[i], `"""`)%2 == 1)
		switch f := s.fences[i]; {
		case !f.rivals(opening) || inEdit && s.next[i] >= 0:
		case inner.marks != "":
			if f.info == "" && f.rivals(inner) {
				inner = fence{}
			}
		case len(f.lead) > indent+slack:
		case f.info != "":
			if above, at := s.textAbove(i); kind != "markdown" && !inString && at > start && label(above, "") != "" {
				return at, false // the model went on to the next file
			}
			inner = f
		case (kind == "markdown" || inString) && s.opensInner(i):
			inner = f
		default:
			return i, true
		}
	}
	return len(s.lines), false
}

// opensInner judges a bare fence in a document by the lines around it: an example is introduced, and starts at once.
func (s scanner) opensInner(i int) bool {
	above, _ := s.textAbove(i)
	introduced := strings.HasSuffix(above, ":") || strings.HasPrefix(above, "#")
	below, next := s.line(i+1), s.next[i]
	if next < 0 { // if it opens one, the reply was cut short
		return strings.HasSuffix(above, ":") || below != "" && (introduced || s.line(i-1) == "") && !sentence.MatchString(below)
	}
	if s.fences[next].info != "" {
		return false
	}
	if below == "" {
		return strings.HasSuffix(above, ":")
	}
	last, _ := s.textAbove(next)
	if strings.HasSuffix(last, ":") || label(last, "") != "" { // the next fence may open a block, or end a list of files
		return strings.HasSuffix(above, ":") || s.line(i-1) == "" || s.line(next+1) == ""
	}
	return true
}

// dedent takes off the indentation of a fence in a list, as far as all the lines have it.
func dedent(lines []string, indent int) []string {
	for _, line := range lines {
		if !isBlank(line) {
			indent = min(indent, indentOf(line))
		}
	}
	dedented := make([]string, len(lines))
	for i, line := range lines {
		dedented[i] = line[min(indent, indentOf(line)):]
	}
	return dedented
}
