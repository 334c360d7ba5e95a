// Package edit changes a file's text as a model asks: whole, by replacing a part, or by a diff. A file keeps its line
// ends and its byte order mark. Errors are written for the model, and say what to send instead.
package edit

import (
	"regexp"
	"strings"

	"forge/internal/task"
	"forge/internal/text"
)

// Whole returns the text to save when a model writes all of a file. For a new file, before is "".
func Whole(path, before, after string) (string, error) {
	file, after := open(before), plain(after)
	if after != "" && !strings.HasSuffix(after, "\n") {
		after += "\n"
	}
	return file.save(path, after)
}

// Replace returns a file's text with the one place that matches old changed to fresh. If nothing matches exactly, whole
// lines match whatever their white space, and fresh is indented to fit.
func Replace(path, before, old, fresh string) (string, error) {
	file, old, fresh := open(before), plain(old), plain(fresh)
	if isBlank(old) {
		return "", refuse("the text to replace in %s is empty: give lines that are in the file, or write the whole file", path)
	}
	after, err := replace(path, file.text, old, fresh)
	if err != nil {
		return "", err
	}
	if after == file.text {
		return "", refuse("this edit changes nothing in %s: the new text is the same as the old", path)
	}
	return file.save(path, after)
}

func replace(path, content, old, fresh string) (string, error) {
	switch offsets := occurrences(content, old); {
	case len(offsets) > 1:
		var lines []int
		for _, offset := range offsets {
			lines = append(lines, text.LineAt(content, offset))
		}
		return "", ambiguous(path, "the text to replace", lines)
	case len(offsets) == 1:
		head := content[:offsets[0]]
		if lead := head[strings.LastIndexByte(head, '\n')+1:]; lead == "" || !isBlank(lead) || !isOutdented(lead, old, fresh) {
			return head + fresh + content[len(head)+len(old):], nil
		}
	}
	file, olds, news := indexOf(content), linesOf(old), linesOf(fresh)
	found := file.find(olds)
	if bare, separator := unnumbered(olds); len(found) == 0 && bare != nil {
		olds, news = bare, withoutNumbers(news, separator)
		found = file.find(olds)
	}
	switch {
	case file.exhausted():
		return "", repetitive(path)
	case len(found) == 0:
		return "", file.missing(path, "the text to replace", olds)
	case len(found) > 1:
		return "", ambiguous(path, "the text to replace", file.numbers(found))
	}
	from, to := file.span(found[0], olds)
	news = file.fitter(found[0], olds, news).all(withoutMargins(news, olds))
	return file.text(append(append(file.lines[:from:from], news...), file.lines[to:]...)), nil
}

// occurrences returns where the first few copies of a part start, overlapping ones too.
func occurrences(content, part string) []int {
	var offsets []int
	for from := 0; len(offsets) <= mostNamed; {
		at := strings.Index(content[from:], part)
		if at < 0 {
			break
		}
		offsets, from = append(offsets, from+at), from+at+1
	}
	return offsets
}

var continues = regexp.MustCompile(`^\s*([})\]]|</|(else|elif|except|finally|case|default)\b)`)

// isOutdented judges one line that matched without the lead that the file has before it. It reports whether the
// further lines of fresh lack that lead too, or the line is to go, so that the edit is one of whole lines.
func isOutdented(lead, old, fresh string) bool {
	olds, news := linesOf(old), linesOf(fresh)
	if len(olds) > 1 {
		return false
	}
	if len(news) == 0 {
		return strings.HasSuffix(old, "\n")
	}
	own := width(lead + indentOf(old))
	if len(news) > 1 && strings.HasSuffix(news[0], ":") && !isBlank(news[1]) && width(indentOf(news[1])) <= own {
		return true
	}
	for _, line := range news[1:] {
		if isBlank(line) {
			break
		}
		if indentOf(line) == indentOf(news[0]) && width(indentOf(line)) < own && !continues.MatchString(line) {
			return true
		}
	}
	return false
}

// withoutMargins drops from fresh the blank lines that old has at its ends, since the file keeps its own.
func withoutMargins(news, olds []string) []string {
	for i := 0; len(news) > 0 && isBlank(news[0]) && isBlank(olds[i]); i++ {
		news = news[1:]
	}
	for i := len(olds) - 1; len(news) > 0 && isBlank(news[len(news)-1]) && isBlank(olds[i]); i-- {
		news = news[:len(news)-1]
	}
	return news
}

var lineNumber = regexp.MustCompile(`^\s*\d+(\t|:| ?[|│→]| |$)`)

// unnumbered returns lines that were copied from a listing without their numbers, and what followed each number. It
// returns nil for any other lines.
func unnumbered(lines []string) (bare []string, separator string) {
	for _, line := range lines {
		match := lineNumber.FindStringSubmatch(line)
		if match == nil && !isBlank(line) {
			return nil, ""
		}
		if match != nil && separator == "" {
			separator = match[1]
		}
	}
	return withoutNumbers(lines, separator), separator
}

func withoutNumbers(lines []string, separator string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		if match := lineNumber.FindStringSubmatch(line); match != nil && (match[1] == separator || match[1] == "") {
			if line = line[len(match[0]):]; !isBlank(separator) && separator != "→" {
				line = strings.TrimPrefix(line, " ")
			}
		}
		bare[i] = line
	}
	return bare
}

func refuse(format string, args ...any) error {
	return task.Errorf(task.InvalidRequest, format, args...)
}
