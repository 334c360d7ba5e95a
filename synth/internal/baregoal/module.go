package baregoal

import (
	"regexp"
	"strings"

	"forge/synth/internal/blueprint"
)

const (
	openQuote = "[`\"']?"
	aName     = `([A-Za-z][\w-]{0,39})`
)

// namings each capture the words that give a name, and then the name.
var namings = []func() *regexp.Regexp{
	lazily(`(?:^|[\s(])((?i:(?:called|named) )?` + openQuote + `(?:\./)?((?:[A-Za-z][\w-]{0,39}/){0,3}[A-Za-z][\w-]{0,39})\.(?:py|ts|js|mjs|go)\b` + openQuote + `)`),
	lazily(`(?i)\b(?:module|package|library|program|script|tool|cli),? ((?:called|named) ` + openQuote + aName + `\b` + openQuote + `)`),
	lazily("(?i)\\b(?:module|package|library) ([`\"']" + aName + "[`\"'])"),
	lazily(`(?i)\b(?:module|package) (` + aName + `)(?:$|[,:;]|\.(?:\s|$)| (?:with|that|which|exposing|exporting|providing|containing|implementing|in|for)\b)`),
}

// naming finds where a text names the code: "in roman.py", "a module called roman", "package stack".
func naming(text string) (at []int, name string) {
	for _, pattern := range namings {
		for _, match := range pattern().FindAllStringSubmatchIndex(text, -1) {
			name = text[match[4]:match[5]]
			lower := strings.ToLower(name)
			isTest := strings.HasPrefix(lower, "test_") || strings.HasSuffix(lower, "_test") || strings.HasPrefix(lower, "tests/")
			if !isTest && !lexicon().Is("no name", lower) {
				return match[2:4], name
			}
		}
	}
	return nil, ""
}

// Module returns the name that a request gives its code, in the form of blueprint.Bare.Module, or "".
func Module(in blueprint.Request) string {
	_, name := naming(whole(in))
	return name
}
