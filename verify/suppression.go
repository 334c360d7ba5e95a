package verify

import (
	"regexp"
	"slices"
	"strings"
)

var (
	suppression = regexp.MustCompile(`(?i)\bforge: ?ignore[\s:=(\[]+([\w./@-]*\w(?: *, *[\w./@-]*\w)*)(.*?)(?:\*/|-->|\s#|\s//|$)`)
	reason      = regexp.MustCompile(`\pL.*\pL`)
	// commentOrString finds whichever comes first, so that neither is seen inside the other.
	commentOrString = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|(/\*.*?\*/|(?:#|//|/\*|<!--).*)`)
)

// suppresses looks for "forge:ignore RULE REASON" in a comment on a finding's line, or alone on the line above.
func suppresses(rule, own, above string) (isSuppressed, lacksReason bool) {
	for _, line := range []string{own, above} {
		if !strings.Contains(strings.ToLower(line), "forge:") {
			continue
		}
		for _, found := range commentOrString.FindAllStringSubmatch(line, -1) {
			match := suppression.FindStringSubmatch(found[1])
			if match == nil || line != own && !strings.HasPrefix(strings.TrimPrefix(line, "{"), found[1]) {
				continue
			}
			if slices.ContainsFunc(strings.Split(match[1], ","), func(named string) bool { return ruleKey(named) == ruleKey(rule) }) {
				return reason.MatchString(match[2]), true
			}
		}
	}
	return false, false
}

// ruleKey is how the names of rules are compared.
func ruleKey(rule string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(rule)), "_", "-")
}
