package guided

import (
	"regexp"
	"slices"
	"strings"
)

// named finds what a clause spells out: a call, an exception, and a quoted or numeric example.
var named = regexp.MustCompile(`\b([A-Za-z_]\w+)\([^s]|\b([A-Z]\w+(?:Error|Exception))\b|"([^"\\\n]{1,60})"|(?:^|[\s(])'([^'\\\n]{1,60})'|` +
	`(?:gives|prints|becomes|->|=>|→) (\d[\d.]*\d|\d)\b`)

// unheeded says which of those a clause's tests do not mention. Tests that leave them out are about something else.
func (b *Build) unheeded(c *clause) string {
	var missing []string
	tests := strings.ToLower(b.read(c.file))
	for _, match := range named.FindAllStringSubmatch(c.text, -1) {
		word := strings.Join(match[1:], "")
		if !strings.Contains(tests, strings.ToLower(word)) && !slices.Contains(missing, word) {
			missing = append(missing, word)
		}
	}
	if len(missing) == 0 {
		return ""
	}
	return "its tests leave out what the clause spells out: " + strings.Join(missing, ", ") + ". Test the clause as it is written: " + c.text
}
