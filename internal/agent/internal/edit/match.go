package edit

import (
	"slices"
	"strings"
)

// mostComparisons bounds the search of one file, which only text that is nearly all repeats can reach.
const mostComparisons = 2_000_000

// index finds runs of lines in a file. Blank lines count for nothing, so a place is a position among the others.
type index struct {
	lines       []string
	unended     bool             // the last line has no line end
	rows        []int            // for each place, its index in lines
	keys        []string         // for each place, its line squeezed
	places      map[string][]int // by key
	unit        string           // one level of indentation
	comparisons int
}

func indexOf(content string) *index {
	x := &index{lines: linesOf(content), unended: content != "" && !strings.HasSuffix(content, "\n"), places: map[string][]int{}}
	for row, line := range x.lines {
		if key := squeezed(line); key != "" {
			x.places[key] = append(x.places[key], len(x.rows))
			x.rows, x.keys = append(x.rows, row), append(x.keys, key)
		}
	}
	x.unit = unitOf(filled(x.lines))
	return x
}

// text joins the file's changed lines.
func (x *index) text(lines []string) string {
	if x.unended || len(lines) == 0 {
		return strings.Join(lines, "\n")
	}
	return strings.Join(lines, "\n") + "\n"
}

func (x *index) exhausted() bool { return x.comparisons > mostComparisons }

// find returns the places where lines match. Those with the same indentation outrank the others.
func (x *index) find(lines []string) []int {
	lines = filled(lines)
	if len(lines) == 0 {
		return nil
	}
	keys, rarest := make([]string, len(lines)), 0
	for i, line := range lines {
		if keys[i] = squeezed(line); len(x.places[keys[i]]) < len(x.places[keys[rarest]]) {
			rarest = i
		}
	}
	var aligned, loose []int
	for _, place := range x.places[keys[rarest]] {
		if place -= rarest; place < 0 || place+len(keys) > len(x.keys) {
			continue
		}
		if x.comparisons += len(keys); x.exhausted() {
			return nil
		}
		if !slices.Equal(keys, x.keys[place:place+len(keys)]) {
			continue
		}
		loose = append(loose, place)
		if slices.EqualFunc(lines, x.rows[place:place+len(keys)], func(line string, row int) bool { return indentOf(line) == indentOf(x.lines[row]) }) {
			aligned = append(aligned, place)
		}
	}
	if len(aligned) > 0 {
		return aligned
	}
	return loose
}

// span returns the rows that lines cover from a place where they match.
func (x *index) span(place int, lines []string) (from, to int) {
	return x.rows[place], x.rows[place+len(filled(lines))-1] + 1
}

// numbers returns the line numbers of places.
func (x *index) numbers(places []int) []int {
	numbers := make([]int, len(places))
	for i, place := range places {
		numbers[i] = x.rows[place] + 1
	}
	return numbers
}
