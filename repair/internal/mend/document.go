package mend

import (
	"slices"
	"strings"

	"forge/repair/internal/mend/guess"
)

const byteOrderMark = "\uFEFF"

// document is a file as the search sees it, with LF line ends and no byte order mark, and what it takes to undo that.
type document struct {
	text  string
	mark  string
	lines []line
	edits []Edit
}

// line is the number that a line had in the input, and the bytes that end it.
type line struct {
	number int
	end    string
}

func newDocument(source []byte) *document {
	d := &document{}
	rest, marked := strings.CutPrefix(string(source), byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	var text strings.Builder
	for i := strings.IndexAny(rest, "\r\n"); i >= 0; i = strings.IndexAny(rest, "\r\n") {
		end := rest[i : i+1]
		if strings.HasPrefix(rest[i:], "\r\n") {
			end = "\r\n"
		}
		text.WriteString(rest[:i] + "\n")
		d.lines, rest = append(d.lines, line{len(d.lines) + 1, end}), rest[i+len(end):]
	}
	d.text, d.lines = text.String()+rest, append(d.lines, line{number: len(d.lines) + 1})
	return d
}

// apply makes changes that are in order and do not overlap, and returns the new text.
func (d *document) apply(changes []guess.Change) string {
	var all guess.Change
	var lines []line
	at, row := 0, 0
	for _, change := range changes {
		for i, s := range change.Splices {
			passed := strings.Count(d.text[at:s.Start], "\n")
			lines, row = append(lines, d.lines[row:row+passed]...), row+passed
			if i == 0 {
				d.edits = append(d.edits, Edit{d.lines[row].number, change.Describe(d.text)})
			}
			lines = append(lines, slices.Repeat([]line{{d.lines[row].number, d.endNear(row)}}, strings.Count(s.Text, "\n"))...)
			at, row = s.End, row+strings.Count(d.text[s.Start:s.End], "\n")
		}
		all.Splices = append(all.Splices, change.Splices...)
	}
	d.text, d.lines = all.Apply(d.text), append(lines, d.lines[row:]...)
	return d.text
}

// endNear returns the line end for a new line at a row.
func (d *document) endNear(row int) string {
	if len(d.lines) == 1 {
		return "\n"
	}
	return d.lines[min(row, len(d.lines)-2)].end
}

func (d *document) bytes() []byte {
	source := []byte(d.mark)
	for i, text := range strings.Split(d.text, "\n") {
		source = append(append(source, text...), d.lines[i].end...)
	}
	return source
}
