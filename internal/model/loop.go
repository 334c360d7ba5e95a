package model

import (
	"errors"
	"strings"
)

// A small model can fall into writing one passage over and over, until its token limit. A text is taken to have done so
// once its end is a passage of up to longestPassage bytes, repeated leastRepeats times and over leastLoop bytes.
const (
	longestPassage = 2000
	leastRepeats   = 5
	leastLoop      = 1500
)

// errLooping ends a stream early. The reply stands, as one that was cut off.
var errLooping = errors.New("the reply repeats itself")

// loopStart returns where the repeats of a passage begin, if the text ends in a loop, or else -1.
func loopStart(text string) int {
	for period := 1; period <= min(longestPassage, len(text)/leastRepeats); period++ {
		start := len(text)
		for start > period && text[start-1] == text[start-1-period] {
			start--
		}
		// A short passage may be a row of zeros or a rule of dashes, so that takes more.
		if length := len(text) - start + period; length >= max(leastRepeats*period, leastLoop, 3*leastLoop-100*period) {
			return start
		} else if length >= leastLoop && length >= leastRepeats*period { // its multiples are the same loop
			break
		}
	}
	return -1
}

// isCounting reports whether a text ends in a loop in which only numbers change. A table may look so for a while.
func isCounting(text string) bool {
	var shape []byte
	for _, c := range []byte(text[max(0, len(text)-8*leastLoop):]) {
		if c < '0' || c > '9' {
			shape = append(shape, c)
		}
	}
	start := loopStart(string(shape))
	return start >= 0 && len(shape)-start >= 2*leastLoop
}

// checkLoop cuts an exact loop back to the passage's first time. The repeats are still paid for.
func (d *draft) checkLoop() error {
	const step = 200
	text := d.text.String()
	if len(text) < d.checked+step || d.stop != "" {
		return nil
	}
	d.checked = len(text)
	start := loopStart(text)
	if start < 0 && !isCounting(text) {
		return nil
	} else if start < 0 {
		start = len(text)
	}
	d.tokens.output = max(d.tokens.output, d.thought+estimateText(text))
	d.text, d.stop, d.isLooping = strings.Builder{}, Length, true
	d.text.WriteString(text[:start])
	return errLooping
}
