package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/internal/task"
)

// Go returns what `go fix` suggests with some flags, for the version of Go that each file's module names.
func (a *Adviser) Go(ctx context.Context, files, flags []string) (Advice, error) {
	advice := Advice{Unread: map[string]string{}}
	sources, err := a.refresh(files)
	if err != nil {
		return advice, err
	}
	for _, name := range files {
		advice.Unread[name] = "it is in no module that Forge builds, so `go fix` cannot read it"
	}
	for _, part := range a.project.parts {
		own := part.among(files)
		golang, isGo := part.tools.(*goPart)
		if !isGo || len(own) == 0 {
			continue
		}
		seen, suggestions, err := golang.suggest(ctx, a, flags, sources)
		why := "`go fix` does not read it: it uses cgo, or is not built on this system"
		if failed, isFault := errors.AsType[*InstallError](err); isFault {
			why = "`go fix` needs a module that compiles: " + a.project.WithoutCopies(lastLine(failed.output))
		} else if err != nil {
			return advice, err
		}
		for _, name := range own {
			if name = path.Join(part.dir, name); seen[name] {
				delete(advice.Unread, name)
			} else {
				advice.Unread[name] = why
			}
		}
		advice.Suggestions = append(advice.Suggestions, suggestions...)
	}
	return advice, nil
}

const goFilesFormat = `{{range .GoFiles}}{{$.Dir}}/{{println .}}{{end}}{{range .TestGoFiles}}{{$.Dir}}/{{println .}}{{end}}` +
	`{{range .XTestGoFiles}}{{$.Dir}}/{{println .}}{{end}}`

// suggest returns the files that `go fix` read, and its suggestions for those among sources.
func (p *goPart) suggest(ctx context.Context, a *Adviser, flags []string, sources map[string]string) (map[string]bool, []Suggestion, error) {
	if err := p.ready(); err != nil {
		return nil, nil, err
	}
	if version.Compare(p.env.GOVERSION, "go1.26") < 0 {
		return nil, nil, task.Errorf(task.ToolMissing, "`go fix` modernises from Go 1.26 on, and the one on PATH is %s: install a newer one", p.env.GOVERSION)
	}
	var outputs []string
	for _, args := range [][]string{{"list", "-f", goFilesFormat}, append([]string{"fix", "-json"}, flags...)} {
		result, output, err := RunToFile(ctx, p.golang.box, p.command(a.work, slices.Concat([]string{"go"}, args, []string{"./..."})...))
		switch {
		case err != nil:
			return nil, nil, err
		case result.TimedOut:
			return nil, nil, fmt.Errorf("go %s ran out of time", args[0])
		case result.ExitCode != 0:
			return nil, nil, &InstallError{what: "the Go module", output: tail(result.Stderr)}
		}
		outputs = append(outputs, output)
	}
	seen := map[string]bool{}
	for name := range strings.SplitSeq(outputs[0], "\n") {
		seen[p.path(name)] = true
	}
	var suggestions []Suggestion
	for decoder := json.NewDecoder(strings.NewReader(outputs[1])); decoder.More(); {
		var packages map[string]map[string][]goDiagnostic
		if err := decoder.Decode(&packages); err != nil {
			return nil, nil, fmt.Errorf("reading the report of go fix: %w", err)
		}
		for _, analyzers := range packages {
			for analyzer, diagnostics := range analyzers {
				suggestions = append(suggestions, p.suggestions(analyzer, diagnostics, sources)...)
			}
		}
	}
	return seen, suggestions, nil
}

type goDiagnostic struct {
	Posn, Message string
	Fixes         []struct {
		Edits []struct {
			Filename, New string
			Start, End    int
		}
	} `json:"suggested_fixes"`
}

var goPosition = regexp.MustCompile(`^(.*):(\d+):(\d+)$`)

func (p *goPart) suggestions(analyzer string, diagnostics []goDiagnostic, sources map[string]string) (found []Suggestion) {
	for _, d := range diagnostics {
		at := goPosition.FindStringSubmatch(d.Posn)
		if at == nil || sources[p.path(at[1])] == "" {
			continue
		}
		s := Suggestion{File: p.path(at[1]), Rule: analyzer, Message: d.Message}
		row, _ := strconv.Atoi(at[2])
		column, _ := strconv.Atoi(at[3])
		rows := rowStarts(sources[s.File])
		s.Start = min(rows[min(max(row, 1), len(rows))-1]+max(column, 1)-1, len(sources[s.File]))
		s.End = s.Start
		for _, fix := range d.Fixes[:min(1, len(d.Fixes))] {
			for _, edit := range fix.Edits {
				s.Edits = append(s.Edits, Edit{edit.Start, edit.End, edit.New})
				s.IsUnsafe = s.IsUnsafe || p.path(edit.Filename) != s.File
			}
		}
		found = append(found, s)
	}
	return found
}
