package edit

import (
	"maps"
	"slices"
	"strings"
)

const tabWidth = 4

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func width(indent string) int { return len(indent) + (tabWidth-1)*strings.Count(indent, "\t") }

// unitOf returns the step by which lines most often go further in, or "" if they never do.
func unitOf(lines []string) string {
	counts, unit := map[string]int{}, ""
	for i := 1; i < len(lines); i++ {
		step, deeper := strings.CutPrefix(indentOf(lines[i]), indentOf(lines[i-1]))
		if deeper && step != "" && step != " " && len(step) <= 2*tabWidth { // one space aligns a comment
			if counts[step]++; counts[step] > counts[unit] {
				unit = step
			}
		}
	}
	return unit
}

// fitter turns the indentation that a model wrote into the file's, going by the lines that matched.
type fitter struct {
	byLine   map[string]string // the file's line for each that the model copied
	byWidth  map[int]string    // the file's indentation for each of the model's
	widths   []int             // the keys of byWidth, in order
	step     int               // the model's level
	unit     string            // the file's level
	isAskew  bool
	isNarrow bool // only by one space, as when a diff's context lacks its marker
}

func (x *index) fitter(place int, olds, news []string) fitter {
	f := fitter{byLine: map[string]string{}, byWidth: map[int]string{}, unit: x.unit, isNarrow: true}
	olds = filled(olds)
	for i, line := range slices.Backward(olds) {
		own := x.lines[x.rows[place+i]]
		f.byLine[line], f.byWidth[width(indentOf(line))] = own, indentOf(own)
		if indentOf(line) != indentOf(own) {
			f.isAskew, f.isNarrow = true, f.isNarrow && " "+indentOf(line) == indentOf(own)
		}
	}
	f.widths = slices.Sorted(maps.Keys(f.byWidth))
	written := unitOf(slices.Concat(olds, filled(news)))
	if written == "" {
		written = strings.Repeat(" ", tabWidth)
	}
	if f.step = width(written); f.unit == "" {
		f.unit = written
	}
	return f
}

func (f fitter) all(lines []string) []string {
	fitted := make([]string, len(lines))
	for i, line := range lines {
		fitted[i] = f.fit(line)
	}
	return fitted
}

func (f fitter) fit(line string) string {
	if own, copied := f.byLine[line]; copied {
		return own
	}
	if !f.isAskew || isBlank(line) {
		return line
	}
	written, code := width(indentOf(line)), line[len(indentOf(line)):]
	at, known := slices.BinarySearch(f.widths, written)
	if known {
		return f.byWidth[written] + code
	}
	if f.isNarrow {
		return line
	}
	nearest := f.widths[max(0, at-1)]
	base, further := f.byWidth[nearest], written-nearest
	if further < 0 {
		return base[:max(0, len(base)+further/f.step*len(f.unit))] + code
	}
	return base + strings.Repeat(f.unit, further/f.step) + strings.Repeat(" ", further%f.step) + code
}
