package reply

import (
	"path"
	"regexp"
	"strings"
)

// longestLabel is the length of the longest line that is searched for a path.
const longestLabel = 400

var (
	pathShape = regexp.MustCompile(`^([A-Za-z]:/)?[\pL\pN_.@+$~/\[(-][\pL\pN_.@+$~/\[\]()-]*[\pL\pN_]$`)
	dotFile   = regexp.MustCompile(`^\.[a-z][\w.-]+$`)
	// ornament is a heading's or a list's marker, a comment's, a rule, a picture, or a verb.
	ornament = regexp.MustCompile(`^(#+|>|[-+•]\s|//\s|/\*|<!--|[-=]{2,}|;+|\d+[.)]\s|[\p{So}\x{FE0F}]+|(?i:step \d+[.:]|(create|updated?|modified|new|file)\s))`)
	caption  = regexp.MustCompile(`(?i)^((new|updated|modified|create) )?(file ?(name|path)?|path)( \d+)?\**\s*:`)
)

// label returns the path that a line holds with nothing but decoration, or "".
func label(line, language string) string {
	if line = strings.TrimSpace(line); len(line) < 2 || len(line) > longestLabel {
		return ""
	}
	word, declared := undecorated(line)
	name := strings.ReplaceAll(word, `\`, "/")
	if !strings.Contains(word, "/") && strings.Contains(word, `\_`) && strings.Count(word, `\`) == strings.Count(word, "_") {
		name = strings.ReplaceAll(word, `\`, "") // Markdown's escapes
	}
	if !pathShape.MatchString(name) || !declared && !isFileName(name, language, word == line) {
		return ""
	}
	for strings.HasPrefix(name, "./") {
		name = name[2:]
	}
	return name
}

// undecorated returns the words of a line, and whether a caption such as "File:" declared them a path.
func undecorated(line string) (word string, declared bool) {
	const mostLayers = 6
	for range mostLayers {
		word = line
		if lead := caption.FindString(line); lead != "" {
			line, declared = line[len(lead):], true
		}
		line = line[len(ornament.FindString(line)):]
		if at := strings.LastIndex(line, " ("); at > 0 && strings.HasSuffix(line, ")") && !strings.ContainsAny(line[at:], "./`") {
			line = line[:at] // a remark, such as "(new file)"
		}
		line = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(line, "*/"), "-->"), ":=-")
		line = strings.Trim(line, "*`\"'“”‘’ \t")
		for _, pair := range []string{"__", "[]", "<>", "()"} {
			if len(line) > 2 && line[0] == pair[0] && line[len(line)-1] == pair[1] {
				line = line[1 : len(line)-1]
			}
		}
		if line == word {
			break
		}
	}
	return line, declared
}

// isFileName tells a path from a word of prose. One that stands alone on its line, as models are told, needs least.
func isFileName(name, language string, alone bool) bool {
	base, extension := path.Base(name), extensionOf(name)
	switch {
	case products[name] || properties[name] || name == "."+extension && languageOf[extension] != "" && languageOf[extension] != "text":
		return false
	case bareNames[base] || dotFile.MatchString(base) || languageOfFile(name) != "" && extension != "":
		return true
	case extension != "":
		return extension == language || strings.Contains(name, "/") && strings.Trim(extension, "0123456789") != ""
	}
	return alone && strings.Contains(name, "/") && name == strings.ToLower(name) && name != "and/or" && strings.Trim(name, "0123456789/") != ""
}
