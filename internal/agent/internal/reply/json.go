package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"forge/internal/task"
)

// maxDepth bounds the recursion of the parser.
const maxDepth = 200

var (
	errUnfinished = errors.New("the JSON object never closes")
	// objectStart also takes keys in the wrong quotes or none, so that a part of such an object is not read as the whole.
	objectStart = regexp.MustCompile(`\{\s*(["'}]|//|/\*|\w+\s*:)`)
)

// JSON returns the one JSON object in a reply's answer, compact, without comments and trailing commas. One in a fenced
// block outranks any in the prose. The error is written for the model.
func JSON(text string) (json.RawMessage, error) {
	text = Answer(text)
	var objects []object
	for _, b := range blocksOf(linesOf(text)) {
		if content := joined(b.lines); b.language == "json" || strings.HasPrefix(strings.TrimSpace(content), "{") {
			objects = append(objects, objectsIn(content)...)
		}
	}
	if len(objects) == 0 {
		objects = objectsIn(text)
	}
	if len(objects) == 0 {
		return nil, task.Errorf(task.InvalidRequest, "the reply holds no JSON object; write exactly one")
	}
	// Prose has small things in braces. They are not the answer, even if the answer is broken.
	longest := slices.MaxFunc(objects, func(a, b object) int { return (a.end - a.start) - (b.end - b.start) })
	if longest.err != nil {
		return nil, task.Errorf(task.InvalidRequest, "the reply's JSON is not valid: %v", longest.err)
	}
	if slices.ContainsFunc(objects, func(o object) bool { return o.err == nil && o.json != longest.json && o.json != "{}" }) {
		return nil, task.Errorf(task.InvalidRequest, "the reply holds several JSON objects; write exactly one")
	}
	return json.RawMessage(longest.json), nil
}

// object is a stretch of text that is meant as a JSON object.
type object struct {
	start, end int
	json       string // standard JSON, unless there is an error
	err        error
}

// objectsIn returns the outermost objects in a text.
func objectsIn(text string) []object {
	var objects []object
	for from := 0; ; {
		at := objectStart.FindStringIndex(text[from:])
		if at == nil {
			return objects
		}
		found := objectAt(text, from+at[0])
		if found.err == nil {
			found.json, found.err = standard(found.json)
		}
		objects, from = append(objects, found), found.end
	}
}

// objectAt finds where an object ends, and escapes the line ends and tabs that small models leave in strings.
func objectAt(text string, start int) object {
	var copied strings.Builder
	depth, deepest, inString := 0, 0, false
	for i := start; i < len(text); {
		piece := text[i : i+pieceLength(text[i:], inString)]
		i += len(piece)
		switch {
		case piece == `"`:
			inString = !inString
		case inString && piece[0] < ' ':
			piece = fmt.Sprintf(`\u%04x`, piece[0])
		case inString:
		case piece == "{" || piece == "[":
			depth++
			deepest = max(deepest, depth)
		case piece == "}" || piece == "]":
			depth--
		}
		copied.WriteString(piece)
		if depth == 0 && deepest > maxDepth {
			return object{start, i, "", fmt.Errorf("it is nested more than %d deep", maxDepth)}
		}
		if depth == 0 {
			return object{start, i, copied.String(), nil}
		}
	}
	return object{start, len(text), copied.String(), errUnfinished}
}

// pieceLength returns the length of the escape or comment that a text starts with, or 1.
func pieceLength(text string, inString bool) int {
	closer := ""
	switch {
	case inString && text[0] == '\\':
		return min(2, len(text))
	case !inString && strings.HasPrefix(text, "//"):
		closer = "\n"
	case !inString && strings.HasPrefix(text, "/*"):
		closer = "*/"
	default:
		return 1
	}
	_, rest, _ := strings.Cut(text[2:], closer)
	return len(text) - len(rest)
}

func standard(loose string) (string, error) {
	strict, err := hujson.Standardize([]byte(loose))
	if err != nil {
		const longest = 200 // the message quotes the literal that it could not read
		return loose, fmt.Errorf("%.*s", longest, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, strict)
	return compact.String(), err
}
