package toolchain

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/internal/task"
	"forge/internal/text"
)

// This file turns the places that tools name into files of the project.

// mention matches a file and line as Python's tracebacks, tsc, and everything else give them.
var mention = regexp.MustCompile(`File "([^"\n]+)", line (\d+)|([^\s"'():]+\.\w+)[:(](\d+)`)

// path returns the project's name for a file that a tool named in the part's folder of some copy, or "" if the project
// has no such file.
func (p *part) path(name string) string {
	name = path.Clean(strings.TrimPrefix(name, "file://"))
	if !path.IsAbs(name) {
		for _, candidate := range []string{path.Join(p.dir, name), name} {
			if p.project.has[candidate] {
				return candidate
			}
		}
		return ""
	}
	// A copy lies directly in the scratch folder.
	_, inScratch, _ := strings.Cut(name, "/"+path.Base(string(p.project.Scratch))+"/")
	if _, inCopy, _ := strings.Cut(inScratch, "/"); p.project.has[inCopy] {
		return inCopy
	}
	return ""
}

// places returns the places in the project that output names, in order.
func (p *part) places(output string) (found []task.Finding) {
	for _, match := range mention.FindAllStringSubmatch(output, -1) {
		if file := p.path(match[1] + match[3]); file != "" {
			line, _ := strconv.Atoi(match[2] + match[4])
			found = append(found, task.Finding{File: file, Line: max(1, line)})
		}
	}
	return found
}

// locate returns the innermost place of the project's in a trace: Python lists it last, Node and Go first.
func (p *part) locate(output string) (file string, line int, found bool) {
	places := p.places(output)
	if len(places) == 0 {
		return "", 0, false
	}
	if strings.Contains(output, `File "`) {
		slices.Reverse(places)
	}
	return places[0].File, places[0].Line, true
}

// diagnostics returns a finding for each line of output that names a place in the project.
func (p *part) diagnostics(rule, output string) (findings []task.Finding) {
	if strings.Contains(output, "Traceback (most recent call last)") {
		return nil
	}
	for line := range strings.Lines(output) {
		if places := p.places(line); len(places) > 0 && !strings.HasPrefix(strings.TrimSpace(line), "at ") {
			_, message, _ := strings.Cut(line[mention.FindStringIndex(line)[1]:], " ")
			findings = append(findings, task.Fault(rule, places[0].File, places[0].Line, cmp.Or(strings.TrimSpace(message), line)))
		}
	}
	return slices.Compact(findings)
}

// placed gives every finding a file of the project and a line: the one it names, else one that its message names,
// else the manifest's first. Paths of the copies are taken out of messages.
func (p *part) placed(outcome Outcome) Outcome {
	for i := range outcome.Findings {
		finding := &outcome.Findings[i]
		if file := p.path(finding.File); file != "" {
			finding.File, finding.Line = file, max(1, finding.Line)
		} else if file, line, found := p.locate(finding.Message); found {
			finding.File, finding.Line = file, line
		} else {
			finding.File, finding.Line = p.manifest, 1
		}
		finding.Message = p.project.WithoutCopies(finding.Message)
	}
	for i := range outcome.Commands {
		outcome.Commands[i].Command = p.shown(outcome.Commands[i].Command)
	}
	return outcome
}

// WithoutCopies makes the paths in a tool's output relative to the project.
func (p *Project) WithoutCopies(output string) string { return p.copies.ReplaceAllString(output, "") }

// shown returns a command line as one would type it at the top of the project.
func (p *part) shown(line string) string {
	if p.dir == "." {
		return line
	}
	return "cd " + shellescape.Quote(p.dir) + " && " + line
}

// firstDifference returns the first line at which two texts differ, or 0.
func firstDifference(a, b string) int {
	if a == b {
		return 0
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return text.LineAt(a, min(same, len(a)-1))
}
