package edit

import (
	"regexp"
	"strconv"
	"strings"
)

const noFile = "/dev/null"

// section is the part of a diff that is about one file.
type section struct {
	from, to string // noFile for one that is made or removed
	hunks    []hunk
}

type hunk struct {
	line    int      // where the model says that it starts, or -1
	heading string   // what follows the @@
	lines   []string // each starts with a space, + or -
	// oldUnended and newUnended say that a side's last line has no line end.
	oldUnended, newUnended bool
}

// side returns the lines that a hunk has before the change ('-') or after it ('+').
func (h hunk) side(sign byte) []string {
	var lines []string
	for _, line := range h.lines {
		if line[0] == ' ' || line[0] == sign {
			lines = append(lines, line[1:])
		}
	}
	return lines
}

var (
	hunkHeader = regexp.MustCompile(`^@@+(?:\s*-(\d+)[^@]*|[^@]*@@)?@*(.*)$`)
	gitHeader  = regexp.MustCompile(`^diff --git ("?a/.+) ("?b/.+)$|^diff --git (\S+) (\S+)$`)
	// envelope is the header that OpenAI's models are trained to write.
	envelope = regexp.MustCompile(`^\*\*\* (Update File|Add File|Delete File|Move to): (.+)$`)
)

// parser reads a diff without trusting its counts, which go-gitdiff and the like insist on.
type parser struct {
	sections []section
	inHeader bool // the last section has had a "diff --git" line, and no hunk
	inHunk   bool
	blanks   int // empty lines, which are context only if more of the hunk follows
}

func parse(diff string) ([]section, error) {
	var p parser
	lines := linesOf(plain(diff))
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		switch {
		case p.startsFile(lines[i:]):
			if !p.inHeader {
				p.start("", "")
			}
			p.last().from, p.last().to = paths(line[4:], lines[i+1][4:])
			p.inHeader = false
			i++
		case p.header(line):
		case len(p.sections) == 0:
		case strings.HasPrefix(line, "@@"):
			p.startHunk(line)
		case p.inHunk:
			p.add(line)
		case !p.inHeader && strings.IndexAny(line, " +-") == 0:
			p.startHunk("@@")
			p.add(line)
		}
	}
	if len(p.sections) == 0 {
		return nil, refuse("the diff names no file: start each file with the lines --- a/PATH and +++ b/PATH, and each hunk with @@")
	}
	return p.sections, nil
}

// startsFile tells a file's header from a removed "-- x" above an added "++ y".
func (p *parser) startsFile(lines []string) bool {
	if len(lines) < 2 || !strings.HasPrefix(lines[0], "--- ") || !strings.HasPrefix(lines[1], "+++ ") {
		return false
	}
	from, to := paths(lines[0][4:], lines[1][4:])
	return !p.inHunk || from == to || from == noFile || to == noFile || len(lines) > 2 && strings.HasPrefix(lines[2], "@@")
}

func (p *parser) last() *section { return &p.sections[len(p.sections)-1] }

func (p *parser) start(from, to string) {
	p.sections, p.inHeader, p.inHunk = append(p.sections, section{from: from, to: to}), false, false
}

// header reads a line that is about a file, and reports whether it was one.
func (p *parser) header(line string) bool {
	git, wrapped := gitHeader.FindStringSubmatch(line), envelope.FindStringSubmatch(line)
	switch {
	case git != nil:
		p.start(paths(git[1]+git[3], git[2]+git[4]))
		p.inHeader = true
	case p.inHeader && strings.HasPrefix(line, "new file"):
		p.last().from = noFile
	case p.inHeader && strings.HasPrefix(line, "deleted file"):
		p.last().to = noFile
	case line == "*** End Patch" || line == "*** End of File":
		p.inHunk = false
	case wrapped == nil:
		return false
	case wrapped[1] == "Add File":
		p.start(noFile, pathOf(wrapped[2]))
	case wrapped[1] == "Delete File":
		p.start(pathOf(wrapped[2]), noFile)
	case wrapped[1] == "Update File":
		p.start(pathOf(wrapped[2]), pathOf(wrapped[2]))
	case len(p.sections) > 0:
		p.last().to = pathOf(wrapped[2])
	}
	return true
}

func (p *parser) startHunk(line string) {
	match := hunkHeader.FindStringSubmatch(line)
	number, err := strconv.ParseInt(match[1], 10, 32)
	if err != nil {
		number = -1
	}
	p.last().hunks = append(p.last().hunks, hunk{line: int(number), heading: squeezed(match[2])})
	p.inHeader, p.inHunk, p.blanks = false, true, 0
}

func (p *parser) add(line string) {
	h := &p.last().hunks[len(p.last().hunks)-1]
	switch {
	case line == "":
		p.blanks++
		return
	case strings.HasPrefix(line, `\ `):
		if len(h.lines) > 0 {
			sign := h.lines[len(h.lines)-1][0]
			h.oldUnended, h.newUnended = h.oldUnended || sign != '+', h.newUnended || sign != '-'
		}
		return
	case strings.IndexAny(line, " +-") != 0:
		line = " " + line
	}
	for ; p.blanks > 0; p.blanks-- {
		h.lines = append(h.lines, " ")
	}
	h.lines = append(h.lines, line)
}

// paths takes off git's prefixes, but not a folder that is really called a or b.
func paths(from, to string) (string, string) {
	if from, to = pathOf(from), pathOf(to); from == to {
		return from, to
	}
	return strings.TrimPrefix(from, "a/"), strings.TrimPrefix(to, "b/")
}

func pathOf(header string) string {
	name, _, _ := strings.Cut(strings.TrimSpace(header), "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "a"+noFile || name == "b"+noFile || name == noFile[1:] {
		return noFile
	}
	return strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
}
