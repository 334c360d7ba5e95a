package toolchain

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"forge/internal/syntax"
)

// The versions of Python 3 that Ruff can write for.
const oldestRuffMinor, newestRuffMinor = 7, 14

// Python returns what some of Ruff's rules suggest, for the oldest Python that each file's part supports. The project's
// other settings for Ruff are not read; its noqa comments are.
func (a *Adviser) Python(ctx context.Context, files, rules []string) (Advice, error) {
	advice := Advice{Unread: map[string]string{}, Versions: map[string]string{}}
	sources, err := a.refresh(files)
	if err != nil {
		return advice, err
	}
	tools, err := a.set.Python.tools(ctx, a.project.Progress)
	if err != nil {
		return advice, err
	}
	byMinor, minors := map[int][]string{}, map[string]int{}
	for _, name := range files {
		dir, _ := a.project.manifestFor(syntax.Python, name)
		if _, isKnown := minors[dir]; !isKnown {
			minors[dir] = a.oldestPython(dir, tools.venv.base.Minor)
		}
		switch minor := min(minors[dir], newestRuffMinor); {
		case minor < oldestRuffMinor:
			advice.Unread[name] = fmt.Sprintf("the project supports a Python older than 3.%d, which Ruff cannot write for", oldestRuffMinor)
		case !utf8.ValidString(sources[name]):
			advice.Unread[name] = "it is not in UTF-8, which Ruff needs"
		default:
			byMinor[minor], advice.Versions[name] = append(byMinor[minor], name), fmt.Sprint("3.", minor)
		}
	}
	for _, minor := range slices.Sorted(maps.Keys(byMinor)) {
		for batch := range slices.Chunk(byMinor[minor], 1000) {
			args := []string{"check", "--isolated", "--no-cache", "--no-fix", "--exit-zero", "--output-format=json-lines",
				"--select=E902," + strings.Join(rules, ","), fmt.Sprint("--target-version=py3", minor), "--"}
			result, output, err := RunToFile(ctx, a.set.box, tools.venv.command(a.work, "ruff", append(args, batch...)...))
			if err == nil && (result.ExitCode != 0 || result.TimedOut) {
				err = fmt.Errorf("ruff failed: %s", OutputTail(result))
			}
			if err == nil {
				err = a.readRuff(&advice, output, sources)
			}
			if err != nil {
				return advice, err
			}
		}
	}
	return advice, nil
}

var (
	// pythonBound captures the versions that pyproject.toml, Poetry, Pipenv, setuptools or Ruff is told to support.
	pythonBound = regexp.MustCompile(`(?m)(?:^[ \t]*(?:requires-python|python|python_version|target-version)|\bpython_requires)[ \t]*=[ \t]*\[?["']?([^"'\n]*)`)
	lowerBound  = regexp.MustCompile(`(?:^|,|\|)\s*(?:[>~=^]=?=?\s*|py)?([23])\.?(\d*)`)
)

// oldestPython returns the minor version of the oldest Python 3 that a part says it runs on, or else the one given.
func (a *Adviser) oldestPython(dir string, otherwise int) int {
	var minors []int
	for _, name := range []string{"pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "ruff.toml", ".ruff.toml"} {
		settings, _ := a.project.Folder.Text(path.Join(dir, name)) // most are not there
		for _, bounds := range pythonBound.FindAllStringSubmatch(settings, -1) {
			if bound := lowerBound.FindStringSubmatch(bounds[1]); bound != nil {
				minor, _ := strconv.Atoi(bound[2]) // ">=3" starts at 0
				minors = append(minors, map[string]int{"3": minor}[bound[1]])
			}
		}
	}
	switch {
	case len(minors) > 0:
		return slices.Min(minors)
	case dir != ".":
		return a.oldestPython(path.Dir(dir), otherwise)
	}
	return otherwise
}

// ruffRange counts rows and characters from 1, and leaves out a byte order mark.
type ruffRange struct {
	Start struct{ Row, Column int } `json:"location"`
	End   struct{ Row, Column int } `json:"end_location"`
}

var lineEnd = regexp.MustCompile(`^\x{FEFF}|\r\n|\n|\r`)

// rowStarts returns the offset of each line.
func rowStarts(source string) (starts []int) {
	if !strings.HasPrefix(source, "\uFEFF") {
		starts = []int{0}
	}
	for _, at := range lineEnd.FindAllStringIndex(source, -1) {
		starts = append(starts, at[1])
	}
	return append(starts, len(source))
}

func (r ruffRange) offsets(source string, rows []int) (start, end int) {
	offset := func(row, column int) int {
		at := rows[min(max(row, 1), len(rows))-1]
		for range column - 1 {
			_, size := utf8.DecodeRuneInString(source[at:])
			at += size
		}
		return at
	}
	return offset(r.Start.Row, r.Start.Column), offset(r.End.Row, r.End.Column)
}

func (a *Adviser) readRuff(advice *Advice, output string, sources map[string]string) error {
	rows := map[string][]int{}
	for line := range strings.Lines(output) {
		var d struct {
			ruffRange
			Code, Filename, Message string
			Fix                     struct {
				Applicability string
				Edits         []struct {
					ruffRange
					Content string
				}
			}
		}
		if err := json.Unmarshal([]byte(line), &d); err != nil {
			return fmt.Errorf("reading Ruff's report: %w", err)
		}
		name := a.project.whole().path(d.Filename)
		if d.Code == "E902" || d.Code == "invalid-syntax" {
			advice.Unread[name] = fmt.Sprintf("Ruff cannot read line %d: %s", d.Start.Row, d.Message)
			continue
		}
		if rows[name] == nil {
			rows[name] = rowStarts(sources[name])
		}
		suggestion := Suggestion{File: name, Rule: d.Code, Message: d.Message, IsUnsafe: d.Fix.Applicability != "safe"}
		suggestion.Start, suggestion.End = d.offsets(sources[name], rows[name])
		for _, edit := range d.Fix.Edits {
			start, end := edit.offsets(sources[name], rows[name])
			suggestion.Edits = append(suggestion.Edits, Edit{start, end, edit.Content})
		}
		advice.Suggestions = append(advice.Suggestions, suggestion)
	}
	return nil
}
