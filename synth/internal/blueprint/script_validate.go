package blueprint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxSteps bounds a script's steps, and the conditions of each.
const MaxSteps = 30

// StepError says which step cannot follow those before it.
type StepError struct {
	Step   int
	Reason string
}

func (e *StepError) Error() string { return e.Reason }

// Validate returns the first way in which the script's parts do not fit together.
func (s *Script) Validate() error {
	switch isFolder := s.Source.Medium == FromFolder; {
	case !isFolder && !s.Source.Medium.IsData():
		return errors.New("nothing says what the script reads")
	case s.Sink.Medium.Acts() && !isFolder:
		return errors.New("rows are not files")
	case (s.Sink.Medium == ToRename) != (len(s.Sink.Edits) > 0):
		return errors.New("nothing says what the new names are")
	case s.Sink.Medium == ToDelete && len(s.Steps) == 0:
		return errors.New("nothing says which files to delete")
	case s.Source.Apart && (s.Source.Merges || isFolder || s.Sink.Counts || s.Sink.Shows):
		return errors.New("files that are treated one by one give no common result")
	case len(s.Steps) > MaxSteps:
		return fmt.Errorf("%d steps; the limit is %d", len(s.Steps), MaxSteps)
	}
	columns := s.InputColumns()
	for i, step := range s.Steps {
		if reason := cmp.Or(step.misfit(s.Sink.Medium), step.lacks(columns)); reason != "" {
			return &StepError{i, reason}
		}
		columns = step.After(columns)
		for at, column := range columns {
			if ColumnIndex(columns[:at], column) >= 0 {
				return &StepError{i, fmt.Sprintf("two columns would be called %q", column)}
			}
		}
	}
	return nil
}

func (s ScriptStep) misfit(sink Medium) string {
	switch {
	case sink.Acts() && !slices.Contains([]StepKind{StepKeep, StepDiscard, StepSort, StepFirst, StepSkip, StepSpares}, s.Kind):
		return "a script either reports on files or acts on them"
	case slices.ContainsFunc(slices.Concat(s.Where...), func(c Criterion) bool { return c.Column.Text == "" }):
		return "a condition names no column"
	case len(slices.Concat(s.Where...)) > MaxSteps:
		return fmt.Sprintf("the limit is %d conditions", MaxSteps)
	}
	return ""
}

func (s ScriptStep) lacks(columns []string) string {
	for _, name := range s.Reads() {
		if ColumnIndex(columns, name) < 0 {
			return fmt.Sprintf("there is no column %q at that point, only %s", name, strings.Join(columns, ", "))
		}
	}
	return ""
}
