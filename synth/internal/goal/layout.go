package goal

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	// afterBullets finds a sentence that follows a list, and could be taken for the rest of its last line.
	afterBullets = regexp.MustCompile(`(?im)^(\s*[-*•][^\n]*[\pL\pN)])([ \r\x{a0}]*\n\s*?the[ \x{a0}])`)
	margin       = regexp.MustCompile(`^[\s\x{a0}]*(?:(?:[-*+•]|\d{1,3}[.)])[\s\x{a0}]+)?`)
	shortLine    = regexp.MustCompile(`^\PL*\pL+(?:[ _\x{a0}]+\pL+)?\**$`)
)

// punctuated puts in the marks that a text's layout stands for, since its tokens have no bullets and no indentation. A
// name that stands further left than the lines on both sides of it heads those below. The items are the words that have
// a bullet to themselves, like the next line's, and so head nothing.
func punctuated(text string) (_ string, items map[string]bool) {
	var lines []string
	for line := range strings.Lines(afterBullets.ReplaceAllString(text, "$1.$2")) {
		if line = strings.TrimRight(line, " \t\r\n\u00a0\ufeff"); line != "" {
			lines = append(lines, line)
		}
	}
	depth := func(i int) int { return utf8.RuneCountInString(margin.FindString(lines[i])) }
	items = map[string]bool{}
	for i := 2; i < len(lines)-1; i++ {
		switch bullet := margin.FindString(lines[i]); {
		case !shortLine.MatchString(lines[i]):
		case depth(i) < min(depth(i-1), depth(i+1)):
			lines[i] += ":"
		case strings.TrimSpace(bullet) != "" && depth(i) == depth(i+1):
			items[strings.ToLower(lines[i][len(bullet):])] = true
		}
	}
	return strings.Join(lines, "\n"), items
}
