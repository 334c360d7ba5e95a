package script

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// step is a function of pipeline.py, and its test.
type step struct {
	blueprint.ScriptStep
	Name   string
	Body   []string
	IsLast bool
	// Input and Output are a table that the step is given, and what it must make of it.
	Input, Output grid
	code
}

// code writes Python expressions, and notes the options that they read.
type code struct{ options []option }

func (c *code) TakesArgs() bool { return len(c.options) > 0 }

// Namespace writes the argument with which a test passes the options.
func (c *code) Namespace() string {
	var values []string
	for _, o := range c.options {
		values = append(values, o.Option+"="+o.literal())
	}
	return render.When(c.TakesArgs(), ", "+render.Call("Namespace", values...))
}

func (c *code) term(t blueprint.Term, read parser) string {
	if t.Option == "" {
		return option{t, read}.literal()
	}
	c.options = withOptions(c.options, option{t, read})
	return "args." + t.Option
}

func withOptions(options []option, more ...option) []option {
	for _, o := range more {
		if !slices.ContainsFunc(options, func(known option) bool { return known.Option == o.Option }) {
			options = append(options, o)
		}
	}
	return options
}

func (c *code) texts(terms []blueprint.Term) string {
	var items []string
	for _, t := range terms {
		items = append(items, c.term(t, ""))
	}
	return strings.Join(items, ", ")
}

func (c *code) list(terms []blueprint.Term) string {
	if len(terms) == 1 && terms[0].Option == "columns" {
		return c.term(terms[0], nameList)
	}
	return "[" + c.texts(terms) + "]"
}

var functionNames = map[blueprint.StepKind]string{
	blueprint.StepKeep: "keep_matching", blueprint.StepDiscard: "discard_matching", blueprint.StepComplete: "drop_incomplete_rows",
	blueprint.StepNonBlank: "drop_blank_rows", blueprint.StepTrim: "trim_cells", blueprint.StepLower: "to_lower_case",
	blueprint.StepUpper: "to_upper_case", blueprint.StepFill: "fill_empty_cells", blueprint.StepNumbers: "type_numbers",
	blueprint.StepPeriod: "add_period", blueprint.StepSelect: "select_columns", blueprint.StepDrop: "drop_columns",
	blueprint.StepRename: "rename_columns", blueprint.StepSort: "sort_rows", blueprint.StepFirst: "take_first",
	blueprint.StepLast: "take_last", blueprint.StepSkip: "skip_first", blueprint.StepRound: "round_numbers",
	blueprint.StepUnique: "drop_duplicates", blueprint.StepRepeated: "find_duplicates",
	blueprint.StepGroup: "summarize", blueprint.StepDescribe: "describe", blueprint.StepTwins: "find_identical",
	blueprint.StepSpares: "find_extra_copies", blueprint.StepGaps: "find_incomplete_rows", blueprint.StepTitle: "to_title_case",
	blueprint.StepHeadings: "respell_headings", blueprint.StepParent: "add_folder",
}

func (p *project) writeSteps() {
	names := render.Scope{}
	for i, source := range p.Script.Steps {
		s := &step{ScriptStep: source, Name: names.Take(functionNames[source.Kind], "", ""), IsLast: i == len(p.Script.Steps)-1}
		s.Body = s.body()
		s.Input, s.Output = stepSample(source)
		p.Steps, p.options = append(p.Steps, s), withOptions(p.options, s.options...)
		p.StepsTakeArgs = p.StepsTakeArgs || s.TakesArgs()
	}
}

var periodLayouts = map[string]string{"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d", "week": "%G-W%V", "weekday": "%A", "quarter": "%Y-Q{quarter}", "today": "%Y-%m-%d", "yesterday": "%Y-%m-%d"}

func (s *step) body() []string {
	returns := func(function string, arguments ...string) []string {
		return []string{"return " + render.Call(function, append([]string{"table"}, arguments...)...)}
	}
	switch kind := string(s.Kind); s.Kind {
	case blueprint.StepKeep, blueprint.StepDiscard:
		lines, test := s.predicate()
		return append(lines, returns("steps."+kind, "lambda row: "+test)...)
	case blueprint.StepComplete, blueprint.StepNonBlank:
		quantifier := cmp.Or(render.When(s.Kind == blueprint.StepComplete, "all"), "any")
		return returns("steps.keep", "lambda row: "+quantifier+"(text(row, column).strip() for column in table.columns)")
	case blueprint.StepTrim, blueprint.StepLower, blueprint.StepUpper:
		return returns("steps.change_text", s.list(s.Columns), "str."+strings.Replace(kind, "trim", "strip", 1))
	case blueprint.StepGaps:
		return returns("steps.discard", "lambda row: all(text(row, column).strip() for column in table.columns)")
	case blueprint.StepTitle:
		return returns("steps.change_text", s.list(s.Columns), `lambda cell: capwords(cell, " ")`)
	case blueprint.StepHeadings:
		name := cmp.Or(render.When(s.Value.Text == "snake", "steps.snake_case(column)"), "column."+s.Value.Text+"()")
		return returns("steps.rename", "{column: "+name+" for column in table.columns}")
	case blueprint.StepFill:
		return returns("steps.change_text", s.list(s.Columns), "lambda cell: cell if cell.strip() else "+s.term(s.Value, ""))
	case blueprint.StepNumbers:
		return returns("steps.type_numbers")
	case blueprint.StepPeriod:
		return returns("steps.add_period", s.term(s.Value, ""), s.texts(s.Columns), strconv.Quote(periodLayouts[s.Value.Text]))
	case blueprint.StepParent:
		return returns("steps.add_folder", s.term(s.Value, ""), s.texts(s.Columns))
	case blueprint.StepRename:
		var pairs []string
		for i, column := range s.Columns {
			pairs = append(pairs, s.term(column, "")+": "+strconv.Quote(s.Names[i]))
		}
		return returns("steps.rename", "{"+strings.Join(pairs, ", ")+"}")
	case blueprint.StepSort:
		return s.sorting()
	case blueprint.StepFirst:
		return []string{"return Table(table.columns, table.rows[:" + s.term(s.Value, wholeNumber) + "])"}
	case blueprint.StepLast:
		return []string{"return Table(table.columns, table.rows[max(0, len(table.rows) - " + s.term(s.Value, wholeNumber) + "):])"}
	case blueprint.StepSkip:
		return []string{"return Table(table.columns, table.rows[" + s.term(s.Value, wholeNumber) + ":])"}
	case blueprint.StepRound:
		return returns("steps.round_to", s.list(s.Columns), s.term(s.Value, wholeNumber))
	case blueprint.StepGroup:
		if len(s.Columns) == 0 {
			return returns("figures.overall", s.figures())
		}
		return returns("figures.group", s.list(s.Columns), s.figures())
	case blueprint.StepDescribe:
		return returns("figures.describe", cmp.Or(render.When(len(s.Columns) == 0, "figures.numeric_columns(table)"), s.list(s.Columns)))
	case blueprint.StepTwins, blueprint.StepSpares:
		return returns("folder." + kind)
	default:
		return returns("steps."+kind, s.list(s.Columns), render.When(s.Value.Text == "last", "keep_last=True"), render.When(s.IgnoresCase, "ignore_case=True"))
	}
}

func (s *step) sorting() []string {
	lines := render.Present(render.When(len(s.Columns) > 1, "# Sorting is stable, so the column that matters most comes last."))
	for i, column := range slices.Backward(s.Columns) {
		call := render.Call("steps.sort", "table", s.term(column, ""), render.When(s.Descending[i], "descending=True"))
		lines = append(lines, cmp.Or(render.When(i == 0, "return "), "table = ")+call)
	}
	return lines
}

func (s *step) figures() string {
	var items []string
	for _, f := range s.Figures {
		call := "len"
		switch {
		case f.OfDates():
			call = render.Call("figures.of_dates", "table", s.term(f.Column, ""), map[string]string{"earliest": "min", "latest": "max"}[f.Func])
		case f.Func == "distinct":
			call = render.Call("figures.distinct", "table", s.term(f.Column, ""))
		case f.Func != "count":
			call = render.Call("figures.of", "table", s.term(f.Column, ""), "figures."+f.Func+render.When(len(f.Func) == 3, "imum"))
		}
		items = append(items, strconv.Quote(f.Name())+": "+call)
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// predicate writes the lines that find the columns, and then the test of a row.
func (s *step) predicate() (lines []string, test string) {
	scope, variables := render.Scope{}, map[blueprint.Term]string{}
	variable := func(column blueprint.Term) string {
		if variables[column] == "" {
			stem := render.When(!column.IsAsked(), blueprint.Snake(column.Text))
			variables[column] = scope.Take(strings.TrimPrefix(stem+"_column", "_"), "find_column", "_name")
			lines = append(lines, variables[column]+" = find_column(table, "+s.term(column, "")+")")
		}
		return variables[column]
	}
	var alternatives []string
	for _, all := range s.Where {
		var tests []string
		for _, c := range all {
			tests = append(tests, render.When(c.Not, "not ")+"conditions."+s.criterion(c, variable))
		}
		alternative := strings.Join(tests, " and ")
		if len(all) > 1 && len(s.Where) > 1 {
			alternative = "(" + alternative + ")"
		}
		alternatives = append(alternatives, alternative)
	}
	return lines, strings.Join(alternatives, " or ")
}

var conditionNames = map[string]string{
	"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "empty": "is_empty", "is": "is_one_of", "contains": "contains",
	"starts": "starts_with", "ends": "ends_with", "matches": "matches", "older": "is_older", "newer": "is_newer", "during": "is_during",
}

func (s *step) criterion(c blueprint.Criterion, variable func(blueprint.Term) string) string {
	cell, name := "row, "+variable(c.Column), conditionNames[c.Op]
	switch {
	case c.Against != "":
		return render.Call("holds", "number("+cell+")", name, "number(row, "+variable(blueprint.Term{Text: c.Against})+")")
	case c.Orders() && isDate(c.Values[0].Text):
		return render.Call("holds", "day("+cell+")", name, s.term(c.Values[0], calendarDay))
	case c.Orders():
		return render.Call("holds", "number("+cell+")", name, s.term(c.Values[0], decimalNumber))
	case c.Unit != "":
		return render.Call(name, cell, "timedelta("+c.Unit+"="+s.term(c.Values[0], wholeNumber)+")")
	case c.Op == "during":
		return render.Call(name, cell, strconv.Quote(periodLayouts[c.Values[0].Text]), render.When(c.Values[0].Text == "yesterday", "days_ago=1"))
	case equatesNumbers(c):
		name = "equals"
	case c.Op == "is" && c.Values[0].Option == "extension":
		return render.Call(name, cell, s.texts(c.Values)+`.lstrip("*.")`)
	}
	return render.Call(name, cell, s.texts(c.Values))
}

func (p *project) writeEdits() {
	var c code
	for _, edit := range p.Sink.Edits {
		text := func() string { return c.term(edit.Text, "") }
		day := cmp.Or(render.When(edit.Text.Text == "modified", "folder.modified(path)"), "clock.now()") + ":%Y-%m-%d" + render.When(edit.Text.Text == "now", "_%H%M%S")
		var line string
		switch edit.Kind {
		case "lower", "upper":
			line = fmt.Sprintf("stem, suffix = stem.%s(), suffix.%[1]s()", edit.Kind)
		case "title":
			line = `stem = capwords(stem, " ")`
		case "lower_extension":
			line = "suffix = suffix.lower()"
		case "replace":
			line = "stem = stem.replace(" + text() + ", " + c.term(edit.With, "") + ")"
		case "prefix":
			line = "stem = " + text() + " + stem"
		case "suffix":
			line = "stem += " + text()
		case "unprefix", "unsuffix":
			line = "stem = stem.remove" + edit.Kind[2:] + "(" + text() + ")"
		case "extension":
			line = "suffix = " + cmp.Or(render.When(edit.Text.Option == "", strconv.Quote("."+edit.Text.Text)), `"." + `+text()+`.lstrip(".")`)
		case "second_extension":
			line = "stem, suffix = stem + suffix, " + strconv.Quote("."+edit.Text.Text)
		case "number":
			line = `stem = f"{position:03}_{stem}"`
		case "sequence":
			line = "stem = " + render.When(edit.Text.Text != "", text()+" + ") + `f"{position:0` + edit.With.Text + `}"`
		case "date_prefix":
			line = `stem = f"{` + day + `}_{stem}"`
		case "date_suffix":
			line = `stem = f"{stem}_{` + day + `}"`
		}
		p.Edits = append(p.Edits, line)
	}
	p.options, p.EditsTakeArgs = withOptions(p.options, c.options...), c.TakesArgs()
}
