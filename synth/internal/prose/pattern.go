package prose

import "strings"

// pattern is an entry of a vocabulary. Its phrases are never listed out, since a few groups multiply to thousands.
type pattern struct {
	class Class
	value string
	slots []slot
}

// slot holds the choices for one place in a pattern. A choice is words with a space between them, or is empty.
type slot []string

// cutSlot cuts a pattern at its first space outside brackets.
func cutSlot(text string) (first, rest string) {
	inGroup := false
	for i := range len(text) {
		if c := text[i]; c == ' ' && !inGroup {
			return text[:i], text[i+1:]
		} else if c == '(' || c == ')' {
			inGroup = c == '('
		}
	}
	return text, ""
}

func alternatives(text string) slot {
	before, rest, found := strings.Cut(text, "(")
	if !found {
		return slot{text}
	}
	group, after, _ := strings.Cut(rest, ")")
	var choices slot
	for _, tail := range alternatives(after) {
		for choice := range strings.SplitSeq(group, "|") {
			choices = append(choices, before+choice+tail)
		}
	}
	return choices
}

// longest returns where the longest match of the slots ends, if they begin at a word, or else -1.
func longest(slots []slot, word func(i int) string, at int) int {
	if len(slots) == 0 {
		return at
	}
	end, first := -1, word(at)
	for _, choice := range slots[0] {
		if choice != "" && !strings.HasPrefix(choice, first) {
			continue
		}
		next := at
		for choice != "" {
			wanted, rest, _ := strings.Cut(choice, " ")
			if word(next) != wanted {
				break
			}
			next, choice = next+1, rest
		}
		if choice == "" {
			end = max(end, longest(slots[1:], word, next))
		}
	}
	return end
}
