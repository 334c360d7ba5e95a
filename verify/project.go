package verify

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/workspaces"
)

// maxSourceBytes is the largest file that Forge's own rules read. A larger one gets a note.
const maxSourceBytes = 2 << 20

// project is a snapshot of the files under check. No command is ever run in it.
type project struct {
	folder workspaces.Folder
	sha256 string
	files  []workspaces.File
	// unread has a note for each file that the snapshot or the rules leave out.
	unread []string
	// python parses each Python file once, on first use.
	python func() ([]pythonFile, error)
}

type pythonFile struct {
	path string
	*syntax.Python
}

func snapshot(source, folder workspaces.Folder) (*project, error) {
	original, err := source.List()
	if err != nil {
		return nil, err
	}
	p := &project{folder: folder}
	p.python = sync.OnceValues(p.parsePython)
	if err := source.CopyTo(string(folder)); err != nil {
		return nil, err
	}
	if p.sha256, err = folder.Hash(); err != nil {
		return nil, err
	}
	for _, file := range original {
		if !file.Mode.IsRegular() {
			p.unread = append(p.unread, file.Path+" is not a regular file, and was left out")
		} else if file.Size > maxSourceBytes {
			p.unread = append(p.unread, fmt.Sprintf("%s is larger than %d MiB, and was not scanned", file.Path, maxSourceBytes>>20))
		}
	}
	p.files, err = folder.List()
	return p, err
}

// named returns the paths of the files with one of these extensions.
func (p *project) named(extensions ...string) []string {
	var paths []string
	for _, file := range p.files {
		if slices.Contains(extensions, strings.ToLower(path.Ext(file.Path))) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// eachText visits the contents of every file small enough to scan.
func (p *project) eachText(wanted func(path string) bool, visit func(path string, data []byte) error) error {
	for _, file := range p.files {
		if file.Size > maxSourceBytes || !wanted(file.Path) {
			continue
		}
		data, err := p.folder.Read(file.Path, maxSourceBytes)
		if err == nil {
			err = visit(file.Path, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *project) parsePython() ([]pythonFile, error) {
	var parsed []pythonFile
	isPython := func(name string) bool { return strings.EqualFold(path.Ext(name), ".py") }
	err := p.eachText(isPython, func(name string, data []byte) error {
		tree, err := syntax.ParsePython(data)
		parsed = append(parsed, pythonFile{path: name, Python: tree})
		return err
	})
	return parsed, err
}

// folder returns a place in the run's scratch folder.
func (r *Run) folder(name string) workspaces.Folder {
	return workspaces.Folder(filepath.Join(string(r.scratch), name))
}

// copyFor gives a check its own copy to run commands in, so that no check sees what another one's commands wrote.
func (r *Run) copyFor(name task.CheckName) (workspaces.Folder, error) {
	folder := r.folder(string(name))
	return folder, r.project.folder.CopyTo(string(folder))
}

// noSource is the result of a check that has nothing to work on. The syntax check fails such a project.
var noSource = result{summary: "no Python source", notApplicable: true}

func (p *project) hasPython() bool { return len(p.named(".py")) > 0 }
