package baregoal

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	quotation    = lazily("(?s)```.*?```|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|‘[^’\n]*’|\\B'[^'\n]*'\\B")
	abbreviation = lazily(`(?i)\b(e\.g|i\.e|eg|ie|vs|cf|approx|incl|excl|resp|mr|mrs|dr)\.|\.{2,}`)
	listMarker   = lazily(`(?m)^[ \t]*([-*+•]|\d{1,3}[.)]|\(?[a-z]\)|#{1,6})[ \t]+`)
	exampleStart = lazily("(?i)^(for (example|instance)\\b|e\\.?g\\b|i\\.e\\.|examples?( \\w+)?:|so\\b|that is,|>>>|```)")
)

// masked returns the text with "x" in the place of each byte at which it must not be cut.
func masked(text string) string {
	hide := func(found string) string { return strings.Repeat("x", len(found)) }
	mask := []byte(abbreviation().ReplaceAllStringFunc(quotation().ReplaceAllStringFunc(text, hide), hide))
	var open []int
	for i, b := range mask {
		switch last := len(open) - 1; {
		case b == '(' || b == '[' || b == '{':
			open = append(open, i)
		case (b == ')' || b == ']' || b == '}') && last >= 0: // of any shape, as in "[0, 1)"
			copy(mask[open[last]:], hide(text[open[last]:i+1]))
			open = open[:last]
		case b == '\n' && i > 0 && mask[i-1] == '\n':
			open = nil
		}
	}
	return string(mask)
}

// span is a part of a text.
type span struct {
	start, end int
	isItem     bool
}

// spans cuts a text at its list items, sentences and semicolons. Only blank space and list markers are in no span.
func spans(text string) (found []span) {
	mask, markers := masked(text), map[int]int{}
	for _, at := range listMarker().FindAllStringIndex(mask, -1) {
		markers[at[0]] = at[1]
	}
	var next span
	for i := 0; i < len(mask); i++ {
		if after, isMarker := markers[i]; isMarker {
			found = append(found, span{next.start, i, next.isItem})
			next, i = span{start: after, isItem: true}, after-1
		} else if endsClause(text, mask, i) {
			found = append(found, span{next.start, i + 1, next.isItem})
			next = span{start: i + 1}
		}
	}
	found = append(found, span{next.start, len(text), next.isItem})
	return slices.DeleteFunc(found, func(s span) bool { return strings.TrimSpace(text[s.start:s.end]) == "" })
}

func endsClause(text, mask string, i int) bool {
	if i == 0 || i+1 == len(mask) || !isMark(mask[i:i+1], ".;!?\n") {
		return false
	}
	before, after := rune(text[i-1]), rune(text[i+1])
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text[i+1:], " \t\n"))
	switch {
	case mask[i] == '\n': // a line that goes on from the one above was only wrapped
		return after == '\n' || after != ' ' && after != '\t' && unicode.IsUpper(first) && before != ',' && !endsOpen(text[max(0, i-20):i])
	case !unicode.IsSpace(after) || unicode.IsSpace(before):
		return false
	}
	return mask[i] == '.' && !strings.HasSuffix(text[:i], "etc") || mask[i] == ';' || !unicode.IsLower(first) // "n! for each n"
}

func endsOpen(line string) bool {
	words := strings.Fields(strings.ToLower(line))
	return len(words) > 0 && lexicon().Is("open end", words[len(words)-1])
}

// cut returns the clauses of a goal, word for word. An example is part of the clause that it follows.
func cut(goal string) (clauses []string) {
	goal = tidy(goal)
	var joined []span
	listsExamples := false
	for _, s := range spans(goal) {
		text := strings.TrimSpace(goal[s.start:s.end])
		isExample := exampleStart().MatchString(text)
		if len(joined) > 0 && (isExample || listsExamples && s.isItem) {
			joined[len(joined)-1].end = s.end
		} else {
			joined = append(joined, s)
		}
		listsExamples = isExample && strings.HasSuffix(text, ":") || listsExamples && s.isItem
	}
	for _, s := range joined {
		clauses = append(clauses, strings.TrimSuffix(strings.TrimSpace(goal[s.start:s.end]), ";"))
	}
	return clauses
}

func tidy(text string) string {
	return strings.TrimSpace(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text))
}
