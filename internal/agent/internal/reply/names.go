package reply

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	comment = regexp.MustCompile(`^\s*(#|//|/\*|<!--|--\s|;)`)
	quoted  = regexp.MustCompile("`[^`\\s]+`|\\*\\*[^*\\s]+\\*\\*|\"[^\"\\s]+\"|'[^'\\s]+'")
	// partOnly marks words that introduce a piece of a file, or its use: writing that as the file would lose the rest.
	partOnly = regexp.MustCompile(`(?i)\b(append|insert|usage|example|snippet|to use|outputs?|prints|(top|end|bottom) of|` +
		`(this|these|following) (function|method|line|import|route|part)s?)\b`)
	command = regexp.MustCompile(`^\s*(\$|>|sudo|pip3?|python3?|pytest|npm|npx|node|go|docker|make|git|cat|echo|touch|cp|chmod|bash|sh)\s|^\s*\./`)
)

// file returns a block's path, or "", and its lines without one that only gave the path.
func (b block) file() (string, []string) {
	first, above := "", ""
	if len(b.lines) > 0 {
		first = b.lines[0]
	}
	if len(b.above) > 0 {
		above = label(b.above[len(b.above)-1], b.language)
	}
	if b.isExampleOf(above, first) {
		above = ""
	}
	inside := b.namedBy(first)
	if name := cmp.Or(b.named, above); name != "" {
		if inside == name && (!comment.MatchString(first) || languageOfFile(name) == "json") {
			return name, b.lines[1:]
		}
		return name, b.lines
	}
	if inside != "" && (comment.MatchString(first) || b.language != "" && b.language != "text" && b.language != "shell") {
		return inside, b.lines[1:]
	}
	return b.introduced(first), b.lines
}

// isExampleOf reports whether the block shows how a file is run, under that file's name.
func (b block) isExampleOf(name, first string) bool {
	own := languageOfFile(name)
	return b.language == "console" ||
		b.language == "shell" && own != "shell" && (command.MatchString(first) || !slices.Contains([]string{"", "text", "dockerfile", "makefile", "ini"}, own))
}

// namedBy returns the path that a line of the block gives, as a comment or alone.
func (b block) namedBy(line string) string {
	name := label(line, b.language)
	alone := strings.TrimSpace(line) == name || caption.MatchString(line)
	if (alone || comment.MatchString(line)) && (b.language == "" || fits(name, b.language)) {
		return name
	}
	return ""
}

// introduced returns the path in the sentence right above the block, or in a heading a little further up.
func (b block) introduced(first string) string {
	const reach = 4
	for distance := 1; distance <= min(reach, len(b.above)); distance++ {
		line := b.above[len(b.above)-distance]
		if len(line) > longestLabel || partOnly.MatchString(quoted.ReplaceAllString(line, "")) {
			break
		}
		names, isHeading := quotedPaths(line, b.language), strings.HasPrefix(line, "#")
		if name := label(line, b.language); name != "" && (isHeading || strings.HasPrefix(line, "**")) {
			names, isHeading = []string{name}, true
		}
		if len(names) == 1 && (distance == 1 || isHeading) && b.suits(names[0], first) {
			return names[0]
		}
		if isHeading {
			break
		}
	}
	return ""
}

func (b block) suits(name, first string) bool {
	if b.language == "diff" || markerOf(first) == searchMarker {
		return true
	}
	if b.language == "shell" && !strings.HasPrefix(first, "#!") || command.MatchString(first) && path.Base(name) != "go.mod" {
		return false
	}
	return fits(name, b.language)
}

func quotedPaths(line, language string) []string {
	var names []string
	for _, word := range quoted.FindAllString(line, -1) {
		if name := label(word, language); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

type file struct {
	name  string
	lines []string
}

// files splits a block that a comment named at each later comment that names another file.
func (b block) files(name string, lines []string) []file {
	if len(lines) == len(b.lines) || b.language == "markdown" {
		return []file{{name, lines}}
	}
	var files []file
	start := 0
	for i, line := range lines {
		if i > start && isBlank(lines[i-1]) && indentOf(line) == 0 && comment.MatchString(line) {
			if next := b.namedBy(line); next != "" && next != name {
				files, name, start = append(files, file{name, lines[start : i-1]}), next, i+1
			}
		}
	}
	return append(files, file{name, lines[start:]})
}

// readInfo reads what follows an opening fence: "python", "python app/x.py", "app/x.py", `ts title="x.ts"`.
func readInfo(info string) (language, name string) {
	if len(info) > longestLabel {
		return "", ""
	}
	for i, word := range strings.FieldsFunc(info, func(r rune) bool { return strings.ContainsRune(" \t:{},", r) }) {
		key, value, isPair := strings.Cut(word, "=")
		switch tag := strings.ToLower(word); {
		case i == 0 && (languageOf[tag] != "" || languageOf[tag[1:]] != "" && tag[0] == '.' && tag != ".env" && tag != ".gitignore"):
			language = languageOf[strings.TrimPrefix(tag, ".")]
		case isPair && slices.Contains([]string{"title", "file", "filename", "filepath", "path", "name"}, key):
			name = label(value, language)
		case i == 0 && !strings.ContainsAny(word, `./\`):
			language = tag
		case name == "":
			name = label(word, language)
		}
	}
	return language, name
}
