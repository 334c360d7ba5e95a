package blueprint

import (
	"regexp"
	"slices"
	"strings"
)

var columnGaps = strings.NewReplacer(" ", "", "_", "", ".", "", "-", "")

// ColumnKey is the same for all the spellings of a column's name that a script takes as one.
func ColumnKey(name string) string { return strings.ToLower(columnGaps.Replace(name)) }

// ColumnIndex returns the place of a column among others, or -1.
func ColumnIndex(columns []string, name string) int {
	if at := slices.Index(columns, name); at >= 0 {
		return at
	}
	key := ColumnKey(name)
	return slices.IndexFunc(columns, func(column string) bool { return ColumnKey(column) == key })
}

// Reads returns the columns that the step names.
func (s ScriptStep) Reads() []string {
	var names []string
	for _, column := range s.Columns {
		names = append(names, column.Text)
	}
	for _, c := range slices.Concat(s.Where...) {
		names = append(names, c.Column.Text, c.Against)
	}
	for _, figure := range s.Figures {
		names = append(names, figure.Column.Text)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// After returns the columns that the step leaves of these, which include those that it reads.
func (s ScriptStep) After(columns []string) []string {
	var named []string
	for _, column := range s.Columns {
		named = append(named, columns[ColumnIndex(columns, column.Text)])
	}
	after := slices.Clone(columns)
	switch s.Kind {
	case StepSelect, StepGroup:
		after = named
		for _, figure := range s.Figures {
			after = append(after, figure.Name())
		}
	case StepDrop:
		after = slices.DeleteFunc(after, func(column string) bool { return slices.Contains(named, column) })
	case StepRename:
		for i, column := range named {
			after[slices.Index(columns, column)] = s.Names[i]
		}
	case StepHeadings:
		for i, column := range after {
			after[i] = heading(column, s.Value.Text)
		}
	case StepDescribe:
		after = describedColumns
	case StepTwins:
		after = append([]string{"set"}, after...)
	case StepPeriod, StepParent:
		if ColumnIndex(after, s.Value.Text) < 0 {
			after = append(after, s.Value.Text)
		}
	}
	return after
}

var (
	wordStart = regexp.MustCompile(`([a-z\d])([A-Z])`)
	wordGap   = regexp.MustCompile(`[\s.-]+`)
)

func heading(column, style string) string {
	switch style {
	case "upper":
		return strings.ToUpper(column)
	case "snake":
		column = wordGap.ReplaceAllString(wordStart.ReplaceAllString(column, "${1}_$2"), "_")
	}
	return strings.ToLower(column)
}

// InputColumns returns the columns that the source must have.
func (s *Script) InputColumns() []string {
	if s.Source.Medium == FromFolder {
		return FileColumns
	}
	var needed, made []string
	for _, step := range s.Steps {
		for _, name := range step.Reads() {
			if ColumnIndex(needed, name) < 0 && ColumnIndex(made, name) < 0 {
				needed = append(needed, name)
			}
		}
		made = append(made, step.Names...)
		switch step.Kind {
		case StepPeriod, StepParent:
			made = append(made, step.Value.Text)
		case StepSelect, StepGroup, StepDescribe:
			return needed
		}
	}
	return needed
}
