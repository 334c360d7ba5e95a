package edit

import (
	"fmt"
	"slices"
)

// patcher places each hunk in the file as it was, so hunks may come in any order and share context.
type patcher struct {
	*index
	path    string
	removed []bool
	added   map[int][]string // by the row that they go above
	reached int              // the row after the last hunk's last change
	drift   int              // how far the last hunk was from its line number
}

func applyHunks(path, content string, hunks []hunk) (string, error) {
	p := patcher{index: indexOf(content), path: path, added: map[int][]string{}}
	p.removed = make([]bool, len(p.lines))
	for i, h := range hunks {
		if err := p.apply(fmt.Sprintf("hunk %d", i+1), h); err != nil {
			return "", err
		}
	}
	var lines []string
	for row, line := range p.lines {
		if lines = append(lines, p.added[row]...); !p.removed[row] {
			lines = append(lines, line)
		}
	}
	return p.text(append(lines, p.added[len(p.lines)]...)), nil
}

func (p *patcher) apply(what string, h hunk) error {
	olds := h.side('-')
	if !slices.ContainsFunc(h.lines, func(line string) bool { return line[0] != ' ' }) {
		return nil
	}
	if h.oldUnended || h.newUnended {
		p.unended = h.newUnended
	}
	margin := slices.IndexFunc(olds, func(line string) bool { return !isBlank(line) })
	if margin < 0 { // with no context, every place ties
		if h.line < 0 {
			return refuse("%s of %s has no context: add the unchanged lines above and below the change", what, p.path)
		}
		return p.mark(what, h, min(max(0, h.line+p.drift-min(1, len(olds))), len(p.lines)), fitter{})
	}
	found := p.choose(p.find(olds), h, margin)
	switch {
	case p.exhausted():
		return repetitive(p.path)
	case len(found) == 0:
		return p.missing(p.path, "the old text of "+what, olds)
	case len(found) > 1:
		return ambiguous(p.path, what, p.numbers(found))
	}
	row := p.rows[found[0]]
	if h.line >= 0 {
		p.drift = row + 1 - margin - h.line
	}
	for ; margin > 0 && row > 0 && isBlank(p.lines[row-1]); margin-- {
		row--
	}
	return p.mark(what, h, row, p.fitter(found[0], olds, h.side('+')))
}

// choose narrows down the places that match: by the hunk's heading, its line number, or its order.
func (p *patcher) choose(found []int, h hunk, margin int) []int {
	if len(found) < 2 {
		return found
	}
	if h.line < 0 {
		if headings := p.places[h.heading]; len(headings) == 1 {
			if at, _ := slices.BinarySearch(found, headings[0]); at < len(found) {
				return found[at : at+1]
			}
		}
		if at := slices.IndexFunc(found, func(place int) bool { return p.rows[place] >= p.reached }); at == len(found)-1 {
			return found[at:]
		}
		return found
	}
	distance := func(place int) int {
		gap := p.rows[place] + 1 - margin - h.line
		if gap == 0 {
			return -1
		}
		return max(gap-p.drift, p.drift-gap)
	}
	least := distance(slices.MinFunc(found, func(a, b int) int { return distance(a) - distance(b) }))
	return slices.DeleteFunc(found, func(place int) bool { return distance(place) > least })
}

// mark notes a hunk's changes from a row on. The hunk and the file may differ in their blank lines.
func (p *patcher) mark(what string, h hunk, row int, f fitter) error {
	for _, line := range h.lines {
		sign, line := line[0], line[1:]
		if sign == '+' {
			p.added[row], p.reached = append(p.added[row], f.fit(line)), row
			continue
		}
		for !isBlank(line) && isBlank(p.lines[row]) {
			row++
		}
		if row == len(p.lines) || isBlank(line) && !isBlank(p.lines[row]) {
			continue
		}
		if sign == '-' {
			if p.removed[row] {
				return refuse("%s of %s changes line %d, which an earlier hunk changed: make them one hunk", what, p.path, row+1)
			}
			p.removed[row], p.reached = true, row+1
		}
		row++
	}
	return nil
}
