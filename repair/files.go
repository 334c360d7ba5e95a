package repair

import (
	"context"
	"fmt"
	"strings"

	"forge/internal/patch"
	"forge/internal/redact"
	"forge/internal/toolchain"
	"forge/repair/internal/mend"
	"forge/workspaces"
)

// maxFileBytes bounds what is read. The mender has a limit of its own, which is lower.
const maxFileBytes = 16 << 20

// FileStatus is what syntax repair made of a file.
type FileStatus string

// The statuses.
const (
	FileValid      FileStatus = "valid"
	FileRepaired   FileStatus = "repaired"
	FileUnrepaired FileStatus = "unrepaired"
)

// File is the syntax repair of one file.
type File struct {
	Path   string      `json:"path"`
	Status FileStatus  `json:"status"`
	Edits  []mend.Edit `json:"edits"`
	// Diff is set by Named.
	Diff string `json:"diff"`
	// Fault is the parser's complaint about a file that is unrepaired.
	Fault string `json:"fault,omitempty"`

	change patch.Patch
}

// Named returns the result under the path that its user knows the file by, with secrets masked.
func (f File) Named(path string, redactor redact.Redactor) File {
	if f.Path, f.Fault = path, redactor.String(f.Fault); len(f.change) > 0 {
		f.Diff = redactor.String(patch.Patch{{Path: strings.TrimLeft(path, "/"), Before: f.change[0].Before, After: f.change[0].After}}.Diff())
	}
	return f
}

// Syntax repairs files, each on its own. It runs none of their code.
type Syntax struct{ mender *mend.Mender }

// NewSyntax returns one that is to be closed.
func NewSyntax(tools *toolchain.Set) Syntax { return Syntax{mend.New(tools)} }

// Close ends the parser that it may have started.
func (s Syntax) Close() error { return s.mender.Close() }

// Repair edits a file in place, unless this is a dry run. A file that cannot be wholly repaired is left as it is.
func (s Syntax) Repair(ctx context.Context, folder workspaces.Folder, name string, isDryRun bool) (File, error) {
	file, err := mendFile(ctx, s.mender, folder, name)
	if err != nil || isDryRun {
		return file, err
	}
	return file, file.change.ApplyTo(folder)
}

func mendFile(ctx context.Context, mender *mend.Mender, folder workspaces.Folder, name string) (File, error) {
	file := File{Path: name, Status: FileValid, Edits: []mend.Edit{}}
	source, err := folder.Read(name, maxFileBytes)
	if err != nil {
		return file, err
	}
	mended, err := mender.Mend(ctx, name, source)
	if len(mended.Edits) > 0 {
		file.change = patch.Patch{{Path: name, Before: source, After: mended.Source}}
		file.Status, file.Edits = FileRepaired, mended.Edits
	}
	if mended.Fault != nil {
		file.Status, file.Fault = FileUnrepaired, fmt.Sprintf("line %d: %s", mended.Fault.Line, mended.Fault.Message)
	}
	return file, err
}
