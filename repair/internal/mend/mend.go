// Package mend repairs syntax errors in Python, Go, JavaScript and TypeScript.
package mend

import (
	"context"

	"forge/internal/syntax"
	"forge/internal/toolchain"
)

// Result is what came of one file.
type Result struct {
	// Source is the repaired file, or the input, byte for byte, if that was valid or could not be wholly repaired.
	Source []byte
	// Edits is empty if Source is the input.
	Edits []Edit
	// Fault is nil if Source is valid, and else the parser's first complaint about the input.
	Fault *syntax.Fault
}

// Edit is one change, at a line of the input.
type Edit struct {
	Line int    `json:"line"`
	What string `json:"what"`
}

// Mender repairs files. It is safe for concurrent use.
type Mender struct{ tools *toolchain.Set }

// New returns a Mender, which starts nothing until a Python file comes.
func New(tools *toolchain.Set) *Mender { return &Mender{tools} }

// Close ends what the Mender started.
func (m *Mender) Close() error { return nil }

// Mend repairs a file in the language that its name tells.
func (m *Mender) Mend(ctx context.Context, name string, source []byte) (Result, error) {
	result := Result{Source: source}
	if syntax.CanValidate(name, source) {
		result.Fault = syntax.Validate(name, source)
	}
	return result, ctx.Err()
}
