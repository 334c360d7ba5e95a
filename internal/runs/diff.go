package runs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"forge/internal/patch"
	"forge/internal/steps"
	"forge/internal/store"
	"forge/internal/text"
)

// Difference is how two runs differ.
type Difference struct {
	A               Run        `json:"a"`
	B               Run        `json:"b"`
	Shared          int        `json:"shared" doc:"How many steps their common prefix has"`
	Steps           []StepPair `json:"steps" doc:"Those after the prefix, aligned"`
	FirstDivergence *StepPair  `json:"first_divergence" doc:"Null if they differ in nothing but timings, models and costs"`
	FileDifference
}

// StepPair is a step of each run that stand in the same place.
type StepPair struct {
	Status string `json:"status" enum:"same,changed,only_a,only_b"`
	A      *Step  `json:"a,omitempty"`
	B      *Step  `json:"b,omitempty"`
}

// Marks are the signs for a pair's status in a terminal.
var Marks = map[string]string{"same": "=", "changed": "~", "only_a": "-", "only_b": "+"}

// FileDifference is what becomes of one run's files in another's.
type FileDifference struct {
	Files []FileChange `json:"files"`
	Diff  string       `json:"diff" doc:"Unified, with secrets masked"`
}

// FileChange is one file that differs.
type FileChange struct {
	Path   string `json:"path"`
	Status string `json:"status" enum:"added,removed,changed"`
}

// Diff compares two runs, and the files at their ends.
func (s *Service) Diff(ctx context.Context, nameA, nameB string) (d Difference, _ error) {
	a, err := s.load(ctx, nameA)
	if err != nil {
		return d, err
	}
	b, err := s.load(ctx, nameB)
	if err != nil {
		return d, err
	}
	shown, err := s.shown(ctx, a.Run, b.Run)
	if err != nil {
		return d, err
	}
	d.A, d.B, d.Shared = shown[0], shown[1], steps.Shared(a.path, b.path)
	pairs := steps.Align(a.path[d.Shared:], b.path[d.Shared:])
	d.Steps = make([]StepPair, len(pairs))
	for i, pair := range pairs {
		if d.Steps[i] = *s.shownPair(pair); !pair.IsSame && d.FirstDivergence == nil {
			d.FirstDivergence = &d.Steps[i]
		}
	}
	d.FileDifference, err = s.compareFiles(ctx, last(a.path), last(b.path))
	return d, err
}

func last(path []store.Step) store.Step { return path[len(path)-1] }

func (s *Service) shownPair(pair steps.Pair) *StepPair {
	shown := &StepPair{Status: "changed", A: s.brief(pair.A), B: s.brief(pair.B)}
	switch {
	case pair.IsSame:
		shown.Status = "same"
	case pair.B == nil:
		shown.Status = "only_a"
	case pair.A == nil:
		shown.Status = "only_b"
	}
	return shown
}

// divergences returns the pairs of two paths that differ.
func divergences(a, b []store.Step) (differing []steps.Pair) {
	shared := steps.Shared(a, b)
	for _, pair := range steps.Align(a[shared:], b[shared:]) {
		if !pair.IsSame {
			differing = append(differing, pair)
		}
	}
	return differing
}

// maxDiffBytes bounds a diff, and each file that is compared for it.
const maxDiffBytes = 2 << 20

// compareFiles takes the files as of two steps.
func (s *Service) compareFiles(ctx context.Context, a, b store.Step) (FileDifference, error) {
	before, beforeErr := s.graph.TreeAt(ctx, a)
	after, afterErr := s.graph.TreeAt(ctx, b)
	d := FileDifference{Files: []FileChange{}}
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return d, err
	}
	var diff strings.Builder
	for _, name := range before.Differing(after) {
		status := map[bool]string{true: "added", false: "changed"}[before[name] == ""]
		if after[name] == "" {
			status = "removed"
		}
		if d.Files = append(d.Files, FileChange{name, status}); diff.Len() > maxDiffBytes {
			continue
		}
		was, wasErr := s.graph.Contents(ctx, before[name])
		now, nowErr := s.graph.Contents(ctx, after[name])
		if err := errors.Join(wasErr, nowErr); err != nil {
			return d, fmt.Errorf("%s: %w", name, err)
		} else if isComparable(was) && isComparable(now) {
			diff.WriteString(patch.Patch{{Path: name, Before: was, After: now}}.Diff())
		} else {
			fmt.Fprintf(&diff, "Binary files a/%s and b/%[1]s differ\n", name)
		}
		if diff.Len() > maxDiffBytes {
			diff.WriteString("[any further files are left out]\n")
		}
	}
	d.Diff = s.masked(diff.String())
	return d, nil
}

func isComparable(data []byte) bool {
	return len(data) <= maxDiffBytes && text.Valid(data)
}
