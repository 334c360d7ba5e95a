package names

import (
	"slices"
	"strings"
	"unicode"
)

// nearMatches returns the names that a misspelt one is close to, each once.
func nearMatches(name string, among []string) []string {
	near := slices.DeleteFunc(slices.Clone(among), func(other string) bool { return !isNear(name, other) })
	return slices.Compact(slices.Sorted(slices.Values(near)))
}

// opposites are a letter or two apart, and never a slip of the finger.
var opposites = [][2]string{{"get", "set"}, {"min", "max"}, {"encode", "decode"}, {"encrypt", "decrypt"}, {"inc", "dec"}, {"import", "export"}, {"", "un"}, {"", "de"}, {"", "re"}}

func isNear(name, other string) bool {
	a, b := strings.ToLower(name), strings.ToLower(other)
	noDigits := func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "") }
	switch {
	case name == other || len(name) < 3:
		return false
	case strings.ReplaceAll(a, "_", "") == strings.ReplaceAll(b, "_", ""):
		return true
	case min(len(a), len(b)) < 3 || max(len(a), len(b)) < 4 || noDigits(a) == noDigits(b):
		return false
	}
	for _, pair := range opposites {
		if strings.Replace(a, pair[0], pair[1], 1) == b || strings.Replace(b, pair[0], pair[1], 1) == a {
			return false
		}
	}
	allowed := 1
	if min(len(a), len(b)) >= 9 {
		allowed = 2
	}
	return distance([]rune(a), []rune(b)) <= allowed
}

// distance counts the insertions, deletions, replacements and swaps of neighbours between two words.
func distance(a, b []rune) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			default:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					rows[i][j] = min(rows[i][j], 1+rows[i-2][j-2])
				}
			}
		}
	}
	return rows[len(a)][len(b)]
}
