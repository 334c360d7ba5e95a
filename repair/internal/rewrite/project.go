// Package rewrite is what refactorings and fixers share: a project's sources, and edits that leave every other byte alone.
package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// MaxSourceBytes is the size of the largest file that is read.
const MaxSourceBytes = 2 << 20

// Project is a draft copy of some code, which may be changed freely. It is for one goroutine.
type Project struct {
	Folder workspaces.Folder
	Tools  *toolchain.Set
	// Files are all the regular files, and Sources those in Python, Go, JavaScript or TypeScript that are not vendored.
	Files, Sources []string

	only   []string
	kept   map[string]bool
	parsed map[string]*syntax.File
}

// Open lists a folder. If only names any files, no others may change.
func Open(folder workspaces.Folder, tools *toolchain.Set, only []string) (*Project, error) {
	p := &Project{Folder: folder, Tools: tools, only: only, kept: map[string]bool{}, parsed: map[string]*syntax.File{}}
	files, err := folder.List()
	for _, file := range files {
		if !file.Mode.IsRegular() {
			continue
		}
		p.Files = append(p.Files, file.Path)
		if syntax.LanguageOf(file.Path) != "" && !toolchain.IsForeign(file.Path) {
			p.Sources = append(p.Sources, file.Path)
		}
	}
	return p, err
}

// MayChange reports whether the caller has allowed a file to change.
func (p *Project) MayChange(name string) bool {
	return !p.kept[name] && (len(p.only) == 0 || slices.Contains(p.only, name))
}

// Keep takes files out of those that may change.
func (p *Project) Keep(names []string) {
	for _, name := range names {
		p.kept[name] = true
	}
}

// Targets returns the sources that may change.
func (p *Project) Targets() []string {
	return slices.DeleteFunc(slices.Clone(p.Sources), func(name string) bool { return !p.MayChange(name) })
}

// Parse returns a source as it is now. Offsets count its bytes as saved, with any byte order mark and CRs.
func (p *Project) Parse(name string) (*syntax.File, error) {
	data, err := p.Folder.Read(name, MaxSourceBytes)
	if err != nil {
		return nil, err
	}
	if file := p.parsed[name]; file != nil && file.Source == string(data) {
		return file, nil
	}
	p.parsed[name], err = syntax.Parse(name, data)
	return p.parsed[name], err
}

// Edit puts Text in the place of the bytes from Start to End. Its line ends are LF, unless it copies some of the file.
type Edit struct {
	Start, End int
	Text       string
}

// Replace returns the edit that puts text in the place of a node.
func Replace(n *syntax.Node, text string) Edit { return Edit{n.Start, n.End(), text} }

// Insert returns the edit that adds text at an offset.
func Insert(offset int, text string) Edit { return Edit{offset, offset, text} }

// Apply makes edits to a file, in the line ends that it has. Equal edits count once, and others must not overlap.
func (p *Project) Apply(file *syntax.File, edits ...Edit) error {
	if len(edits) == 0 {
		return nil
	} else if !p.MayChange(file.Path) {
		return fmt.Errorf("%s is not among the files that may change", file.Path)
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	isCRLF := 2*strings.Count(file.Source, "\r\n") > strings.Count(file.Source, "\n")
	var edited strings.Builder
	at := 0
	for _, edit := range slices.Compact(edits) {
		if edit.Start < at {
			return fmt.Errorf("two edits to %s overlap at byte %d", file.Path, edit.Start)
		}
		if isCRLF {
			edit.Text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(edit.Text)
		}
		edited.WriteString(file.Source[at:edit.Start] + edit.Text)
		at = edit.End
	}
	return p.Folder.Write(file.Path, []byte(edited.String()+file.Source[at:]))
}
