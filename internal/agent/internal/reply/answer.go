package reply

import (
	"regexp"
	"strings"
)

var (
	openingTag = regexp.MustCompile(`(?i)^\s*<(think|thinking|thought|reasoning)>`)
	closingTag = regexp.MustCompile(`(?i)</(think|thinking|thought|reasoning)>`)
	// closingLine ends reasoning that left a fence open.
	closingLine = regexp.MustCompile(`(?im)</(think|thinking|thought|reasoning)>\s*?$`)
)

// mostThoughts bounds how many times a reply is read again for reasoning that follows reasoning.
const mostThoughts = 8

// Answer returns a reply without the reasoning ahead of it. Some servers put the opening tag in the prompt, so a
// closing one is enough. Reasoning that never ends leaves no answer: its drafts are not to be acted on. Tags in
// fenced blocks and in quotes stay.
func Answer(text string) string {
	text = strings.TrimPrefix(text, "\ufeff")
	for round := range mostThoughts {
		opened := openingTag.MatchString(text)
		if !opened && round > 0 {
			return text
		}
		end := reasoningEnd(text)
		switch {
		case end >= 0:
		case !opened:
			return text
		default:
			tag := closingLine.FindStringIndex(text)
			if tag == nil {
				return ""
			}
			end = tag[1]
		}
		text = strings.TrimLeft(text[end:], " \t\r\n")
	}
	return ""
}

// reasoningEnd returns the offset just past the first closing tag in prose, or -1.
func reasoningEnd(text string) int {
	if !closingTag.MatchString(text) {
		return -1
	}
	blocks, offset := blocksOf(linesOf(text)), 0
	for i, line := range strings.Split(text, "\n") {
		if len(blocks) > 0 && i >= blocks[0].end {
			blocks = blocks[1:]
		}
		if len(blocks) == 0 || i <= blocks[0].start {
			if end := unquotedTag(line); end >= 0 {
				return offset + end
			}
		}
		offset += len(line) + 1
	}
	return -1
}

// unquotedTag passes over tags in inline code and in the strings of a JSON call.
func unquotedTag(line string) int {
	quotes, ticks, from := 0, 0, 0
	for _, tag := range closingTag.FindAllStringIndex(line, -1) {
		passed := strings.ReplaceAll(line[from:tag[0]], `\\`, "")
		quotes += strings.Count(passed, `"`) - strings.Count(passed, `\"`)
		ticks += strings.Count(passed, "`")
		if from = tag[1]; quotes%2 == 0 && ticks%2 == 0 || isBlank(line[from:]) {
			return from
		}
	}
	return -1
}
