// Package reply reads what a model wrote as text: its answer, the files and calls in it, or its JSON. Models are told
// one form and write many, so the reading is generous about decoration, and strict about what would write a wrong file.
package reply

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"strings"
)

// Action is one use of a tool.
type Action struct {
	Tool      string
	Arguments string // a JSON object
}

// Block is fenced source.
type Block struct {
	// Language is the usual name for the fence's tag, such as "python" for "py". It is empty if there is no tag.
	Language string
	Content  string
}

// Reading is what a reply asks for.
type Reading struct {
	Actions []Action // in the order written
	Unnamed []Block  // source with no file name
	// Unclosed is the path, or "a block", whose fence never closed. It gives no action.
	Unclosed string
	// Problems tell the model of the calls and edits that it clearly meant, and that cannot be read.
	Problems []string
}

const someBlock = "a block"

var (
	diffHeader = regexp.MustCompile(`(?m)^(diff --git |--- .*\n\+\+\+ |\*\*\* \w+ File: )`)
	diffStart  = regexp.MustCompile(`^\s*(diff --git |--- .*\n\+\+\+ |@@ -\d|\*\*\* Begin Patch)`)
	sourceLine = regexp.MustCompile(`(?m)^(def \w+\(|class \w+|import [\w{("*]|from [\w.]+ import |package \w+$|func \w|function \w|export \w|const \w+ =)`)
)

type reader struct {
	Reading
	tools []string
	// edited is the file of the last edit, which the next one need not name again.
	edited string
}

// Read returns what a reply's answer asks for. A file is its path on a line and then a fenced block; a diff block is
// a patch; a tool block is a call. JSON elsewhere is a call only if it names one of the tools.
func Read(text string, tools []string) Reading {
	r := reader{tools: tools}
	lines, next := linesOf(Answer(text)), 0
	for _, b := range blocksOf(lines) {
		r.prose(lines[next:b.start])
		r.block(b)
		next = b.end
	}
	r.prose(lines[next:])
	return r.Reading
}

func (r *reader) block(b block) {
	name, lines := b.file()
	content := joined(lines)
	extension := strings.ToLower(path.Ext(name))
	switch {
	case !b.closed:
		r.Unclosed = cmp.Or(r.Unclosed, name, someBlock)
	case b.language == "tool":
		r.toolBlock(content)
	case holdsEdits(lines):
		r.edits(name, lines)
	case (b.language == "diff" || diffStart.MatchString(content)) && extension != ".diff" && extension != ".patch":
		r.patch(name, content)
	case extension != ".json" && (name == "" || b.language == "json") && r.callsOnly(content):
	case name != "":
		for _, file := range b.files(name, lines) {
			r.act("write", map[string]string{"path": file.name, "content": joined(file.lines)})
		}
	case isSource(b.language, content):
		r.Unnamed = append(r.Unnamed, Block{b.language, content})
	}
}

func (r *reader) patch(name, diff string) {
	if name != "" && !diffHeader.MatchString(diff) {
		diff = "--- a/" + name + "\n+++ b/" + name + "\n" + diff
	}
	r.act("patch", map[string]string{"diff": diff})
}

func (r *reader) act(tool string, arguments map[string]string) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(arguments) // strings always encode
	r.Actions = append(r.Actions, Action{tool, strings.TrimSpace(encoded.String())})
}

// isSource tells code from the commands, output and data that a model shows as examples.
func isSource(language, content string) bool {
	switch content = strings.TrimSpace(content); language {
	case "":
		return sourceLine.MatchString(content)
	case "shell", "console", "text", "json", "markdown":
		return false
	}
	return content != "" && languageOf[language] != "" && !strings.HasPrefix(content, ">>>")
}

func linesOf(text string) []string {
	return strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

func joined(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
