package toolchain

import (
	"context"
	"errors"
	"os"

	"forge/internal/syntax"
	"forge/workspaces"
)

// Suggestion is a place that a tool would have written otherwise.
type Suggestion struct {
	File          string
	Rule, Message string
	// Start is where the place begins and End where it ends, in the file's bytes as saved.
	Start, End int
	// Edits are to be made together. There are none if the tool has no fix.
	Edits []Edit
	// IsUnsafe says that the tool does not vouch for the edits.
	IsUnsafe bool
}

// Edit puts Text in the place of the bytes from Start to End.
type Edit struct {
	Start, End int
	Text       string
}

// Advice is what a tool says of some files.
type Advice struct {
	Suggestions []Suggestion
	// Unread has the reason for each file that the tool could not judge.
	Unread map[string]string
	// Versions has the version of Python that each file was judged for, such as "3.9".
	Versions map[string]string
}

// Adviser asks tools for their suggestions, and changes nothing. They run in a copy, which is brought up to date with
// the files of each question. It is for one goroutine.
type Adviser struct {
	set     *Set
	project *Project
	work    workspaces.Folder
}

// NewAdviser returns one for a project. Its installs end with ctx.
func (s *Set) NewAdviser(ctx context.Context, project workspaces.Folder) (*Adviser, error) {
	dir, err := os.MkdirTemp("", "forge-advice-")
	if err != nil {
		return nil, err
	}
	scratch := workspaces.Folder(dir)
	survey, err := surveyByNames(project, scratch)
	for i, source := range survey.Sources {
		if source.Language == syntax.Go { // which decide the modules to fetch
			for _, imported := range importsOfGoFile(project, source.Path) {
				survey.Sources[i].Imports = append(survey.Sources[i].Imports, syntax.Dependency{Module: imported})
			}
		}
	}
	a := &Adviser{set: s, project: s.Detect(ctx, survey), work: scratch.Sub("work")}
	if err := errors.Join(err, project.CopyTo(string(a.work))); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Close deletes the copy.
func (a *Adviser) Close() error { return a.project.Scratch.Destroy() }

// refresh copies some files again, and returns their contents.
func (a *Adviser) refresh(files []string) (map[string]string, error) {
	sources := map[string]string{}
	for _, name := range files {
		data, err := a.project.Folder.Read(name, maxReportBytes)
		if err == nil {
			err = a.work.Write(name, data)
		}
		if sources[name] = string(data); err != nil {
			return nil, err
		}
	}
	return sources, nil
}
