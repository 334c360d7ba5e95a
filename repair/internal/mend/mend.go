// Package mend repairs syntax errors in Python, Go, JavaScript and TypeScript. It searches for the few edits that a
// person most likely meant, and lets each language's own parser judge them. It deletes no code.
package mend

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair/internal/mend/guess"
)

const (
	// MaxSize is that of the largest file that Mend takes, in bytes.
	MaxSize = 1 << 20
	// maxDepth keeps a parser that runs in this process from using up its stack.
	maxDepth = 5000
	// maxSearchDepth is lower, as the time that a parser takes to fail can grow much faster than the depth.
	maxSearchDepth = 150
)

// Result is what came of one file.
type Result struct {
	// Source is the repaired file, or the input, byte for byte, if that was valid or could not be wholly repaired.
	Source []byte
	// Edits is empty if Source is the input.
	Edits []Edit
	// Fault is nil if the input was valid or is repaired. Else it is the parser's first complaint about the input, or
	// says why no parser can judge it.
	Fault *syntax.Fault
}

// Edit is one change, at a line of the input.
type Edit struct {
	Line int    `json:"line"`
	What string `json:"what"`
}

// Mender repairs files. It is safe for concurrent use.
type Mender struct{ python *toolchain.PythonParser }

// New returns a Mender, which starts nothing until a Python file comes.
func New(tools *toolchain.Set) *Mender { return &Mender{tools.Python.Parser()} }

// Close ends what the Mender started.
func (m *Mender) Close() error {
	m.python.Close()
	return nil
}

// Mend repairs a file in the language that its name tells. It fails only for a missing Python, an unknown language, a
// file larger than MaxSize, or the end of ctx.
func (m *Mender) Mend(ctx context.Context, name string, source []byte) (Result, error) {
	language := syntax.LanguageOf(name)
	switch {
	case language == "":
		return Result{}, task.Errorf(task.InvalidRequest, "%s is not Python, Go, JavaScript or TypeScript", name)
	case len(source) > MaxSize:
		return Result{}, task.Errorf(task.InvalidRequest, "%s has %d bytes, and syntax repair takes at most %d", name, len(source), MaxSize)
	}
	j := &job{name: name, style: guess.StyleOf(language, len(text.Decode(source))), judge: builtInJudge(name), doc: newDocument(source)}
	if language == syntax.Python {
		j.judge = pythonJudge(m.python)
	}
	result := Result{Source: source}
	if reason := j.obstacle(source); reason != "" {
		result.Fault = &syntax.Fault{Line: 1, Message: reason}
		return result, context.Cause(ctx)
	}
	err := j.mend(ctx, &result)
	if errors.Is(err, toolchain.ErrParserGaveUp) {
		result.Fault, err = cmp.Or(result.Fault, &syntax.Fault{Line: 1, Message: err.Error()}), nil
	}
	return result, err
}

// obstacle says why no parser can judge a file, if that is so.
func (j *job) obstacle(source []byte) string {
	switch {
	case bytes.HasPrefix(source, []byte("\xFF\xFE")) || bytes.HasPrefix(source, []byte("\xFE\xFF")) || bytes.Count(source, []byte{0}) > len(source)/3:
		return "the file is in UTF-16 or is not text: save it as UTF-8"
	case syntax.LanguageOf(j.name) == syntax.Python:
		return ""
	case !syntax.CanValidate(j.name, source):
		return "declaration files and files with Flow types cannot be judged, so they are left as they are"
	case j.style.Language.Read(j.doc.text).Depth > maxDepth:
		return "it is nested too deeply"
	}
	return ""
}

var conflict = regexp.MustCompile(`(?m)^\x{FEFF}?(<{7}|>{7})( |\r?$)`)

// mend fills in a result that holds the input. The first and the last verdict are on the very bytes of the file.
func (j *job) mend(ctx context.Context, result *Result) error {
	input := string(result.Source)
	first, err := j.judge.rule(ctx, []string{input})
	if err != nil || first[0].fault == nil {
		return err
	}
	fault := first[0].fault
	result.Fault = &syntax.Fault{Line: text.LineAt(input, min(fault.Start, len(input)-1)), Message: fault.Message}
	if at := conflict.FindStringIndex(input); at != nil { // only its author knows which side is meant
		result.Fault = &syntax.Fault{Line: text.LineAt(input, at[0]), Message: "a merge conflict is not resolved"}
		return nil
	}
	if first[0].parses || j.style.Language.Read(j.doc.text).Depth > maxSearchDepth {
		return nil
	}
	if ok, err := j.repair(ctx); !ok {
		return err
	}
	repaired := j.doc.bytes()
	last, err := j.judge.rule(ctx, []string{string(repaired)})
	if err == nil && last[0].parses {
		slices.SortStableFunc(j.doc.edits, func(a, b Edit) int { return a.Line - b.Line })
		*result = Result{Source: repaired, Edits: j.doc.edits}
	}
	return err
}
