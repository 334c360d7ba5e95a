package edit

import (
	"fmt"
	"strconv"
	"strings"
)

// How much an error shows.
const (
	mostNamed   = 8
	mostShown   = 20
	widestShown = 200
)

func ambiguous(path, what string, lines []int) error {
	var numbers []string
	for _, line := range lines[:min(len(lines), mostNamed)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	if len(lines) > mostNamed {
		numbers = append(numbers, "and more")
	}
	return refuse("%s matches several places in %s, at lines %s: add the lines around the one that you mean", what, path, strings.Join(numbers, ", "))
}

func repetitive(path string) error {
	return refuse("%s repeats these lines too often to place the change: add a line that occurs once, or write the whole file", path)
}

// missing returns the error for lines that match nowhere, with the part of the file that is most like them.
func (x *index) missing(path, what string, lines []string) error {
	lines = filled(lines)
	place := x.nearest(lines)
	if place < 0 {
		return refuse("%s is not in %s, and nothing there is like it: read the file again", what, path)
	}
	const margin = 2
	from := max(0, x.rows[place]-margin)
	to := min(len(x.lines), from+mostShown, x.rows[min(place+len(lines), len(x.rows))-1]+1+margin)
	var listing strings.Builder
	for row := from; row < to; row++ {
		fmt.Fprintf(&listing, "\n%d\t%.*s", row+1, widestShown, x.lines[row])
	}
	return refuse("%s is not in %s. Copy the lines exactly, without their numbers. The nearest are:%s", what, path, listing.String())
}

// nearest returns the place from which most of the lines would match, or else the one that looks most like them, or -1.
func (x *index) nearest(lines []string) int {
	const common = 20 // a line that occurs more often says little
	votes, best, longest := map[int]int{}, -1, 0
	for i, line := range lines {
		key := squeezed(line)
		if places := x.places[key]; len(places) <= common {
			for _, place := range places {
				start := max(0, place-i)
				if votes[start] += len(key); votes[start] > votes[best] {
					best = start
				}
			}
		}
		if len(line) > len(lines[longest]) {
			longest = i
		}
	}
	if best >= 0 || len(lines) == 0 {
		return best
	}
	key, pairs, bestShare := squeezed(lines[longest]), map[string]bool{}, 0.3
	for i := range len(key) - 1 {
		pairs[key[i:i+2]] = true
	}
	for place, other := range x.keys {
		shared := 0
		for i := range len(other) - 1 {
			if pairs[other[i:i+2]] {
				shared++
			}
		}
		if share := float64(shared) / float64(max(len(key), len(other))); share > bestShare {
			best, bestShare = max(0, place-longest), share
		}
	}
	return best
}
