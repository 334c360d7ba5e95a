package toolchain

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"forge/internal/task"
	"forge/sandbox"
	"forge/workspaces"
)

//go:embed python_compile.py
var compileScript string

// diagnostic is a line of JSON from the compile script or from mypy.
type diagnostic struct {
	File, Message, Code, Severity string
	Line                          int
}

func readDiagnostics(output string) []diagnostic {
	var found []diagnostic
	for line := range strings.Lines(output) {
		var d diagnostic
		if json.Unmarshal([]byte(line), &d) == nil {
			found = append(found, d)
		}
	}
	return found
}

// Compile has CPython itself judge whether the files are valid.
func (p *Python) Compile(ctx context.Context, project workspaces.Folder, files []string) (Outcome, error) {
	base, err := p.Interpreter(ctx)
	if err != nil {
		return Outcome{}, err
	}
	list, err := json.Marshal(files)
	if err != nil {
		return Outcome{}, err
	}
	result, err := p.box.Run(ctx, sandbox.Command{
		Args: []string{base.Executable, "-I", "-S", "-c", compileScript},
		Dir:  string(project), Read: base.folders(), Stdin: bytes.NewReader(list), Timeout: toolTimeout,
	})
	var findings []task.Finding
	for _, d := range readDiagnostics(result.Stdout) {
		findings = append(findings, fault("syntax-error", d.File, d.Line, d.Message))
	}
	return outcomeOf("python: compile each file", result, findings), err
}
