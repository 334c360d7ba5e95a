// Package manifests repairs what a project declares that it depends on.
//
// Each fixer is given all the blocking findings of a report, and picks its own. Its notes say what it declined, and why.
// An error is the machine's, never the code's, and leaves the files as they were.
package manifests

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
	"forge/workspaces"
)

const maxManifestBytes = 64 << 20

// draft is a copy of a project that one fixer works in.
type draft struct {
	project *rewrite.Project
	folder  workspaces.Folder
	notes   []string
}

// inDraft runs a fix on a copy, and keeps its changes only if it ends well and all of them are allowed.
func inDraft(p *rewrite.Project, fix func(*draft) error) (notes []string, err error) {
	dir, err := os.MkdirTemp("", "forge-manifests-")
	if err != nil {
		return nil, err
	}
	d := &draft{project: p, folder: workspaces.Folder(dir)}
	defer func() { err = errors.Join(err, d.folder.Destroy()) }()
	if err := p.Folder.CopyTo(dir); err != nil {
		return nil, err
	}
	if err = fix(d); err == nil {
		err = d.keep()
	}
	return d.notes, err
}

func (d *draft) keep() error {
	files, err := d.folder.List()
	changed := map[string][]byte{}
	for _, file := range files {
		if file.Size > maxManifestBytes {
			continue
		}
		before, _ := d.project.Folder.Read(file.Path, maxManifestBytes) // it may be new
		after, readErr := d.folder.Read(file.Path, maxManifestBytes)
		if err = errors.Join(err, readErr); bytes.Equal(before, after) {
			continue
		}
		if changed[file.Path] = after; !d.project.MayChange(file.Path) {
			d.note("%s is not among the files that may change", file.Path)
			return err
		}
	}
	for name, contents := range changed {
		if err == nil {
			err = d.project.Folder.Write(name, contents)
		}
	}
	return err
}

func (d *draft) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(d.notes, note) {
		d.notes = append(d.notes, note)
	}
}

// declined turns a fault of the project's into a note, and returns any other error.
func (d *draft) declined(err error, what string) error {
	_, failed := errors.AsType[*toolchain.InstallError](err)
	if failed || slices.Contains([]task.Code{task.InvalidRequest, task.PayloadTooLarge}, task.CodeOf(err)) {
		d.note("%s: %v", what, err)
		return nil
	}
	return err
}

func (d *draft) noteUnknown(name string) {
	d.note("%s is not a known package, so it is not installed", name)
}

// partOf returns the folder whose manifests a file comes under.
func partOf(p *rewrite.Project, language syntax.Language, file string) string {
	return toolchain.PartFolder(p.Folder, p.Files, language, file)
}
