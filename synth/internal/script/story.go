package script

import (
	"cmp"
	"fmt"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

var mediumNames = map[blueprint.Medium]string{
	blueprint.AsCSV: "CSV", blueprint.AsTSV: "TSV", blueprint.AsJSON: "JSON", blueprint.AsJSONL: "JSON Lines", blueprint.AsTable: "a table",
}

// Story says in sentences what the script does.
func (p *project) Story() []string {
	story := []string{"Read a " + mediumNames[p.Source.Medium] + " file."}
	switch {
	case p.IsFolder():
		story[0] = "List the files of a folder" + render.When(p.Source.Recursive, " and its subfolders") + "."
	case p.Source.Merges:
		story[0] = "Read " + mediumNames[p.Source.Medium] + " files, one after another."
	case p.Source.Apart:
		story[0] = "Read " + mediumNames[p.Source.Medium] + " files, and treat each on its own."
	}
	for _, s := range p.Steps {
		story = append(story, s.Story())
	}
	switch medium := p.Sink.Medium; {
	case medium.Archives():
		return append(story, "Pack the files into a "+string(medium)+" archive.")
	case medium.Acts():
		edits := render.Join(p.Sink.Edits, ", then ", func(e blueprint.NameEdit) string {
			return strings.NewReplacer("TEXT", said(e.Text), "WITH", said(e.With)).Replace(editStories[e.Kind])
		})
		return append(story, render.Capitalized(string(medium))+" the files"+render.When(edits != "", ": "+edits)+
			render.When(p.Sink.Folders != "", " into a folder for each "+p.Sink.Folders)+render.When(p.Sink.Flat, " into one folder")+".")
	}
	return append(story, "Write the result as "+mediumNames[p.Sink.Medium]+".")
}

// Description is the story as --help tells it.
func (p *project) Description() string {
	return strings.ReplaceAll(strings.Join(p.Story(), " "), "%(", "% (") // argparse would take it for a placeholder
}

var editStories = map[string]string{
	"lower": "lower case", "upper": "upper case", "title": "a capital for each word", "lower_extension": "the extension in lower case",
	"replace": "WITH in place of TEXT", "prefix": "TEXT at the start", "suffix": "TEXT at the end", "unprefix": "no TEXT at the start",
	"unsuffix": "no TEXT at the end", "extension": "the extension TEXT", "number": "a running number at the start",
	"second_extension": "the extension TEXT after the whole name", "sequence": "TEXT and a running number for a name",
	"date_prefix": "the date at the start", "date_suffix": "the date at the end",
}

// stepStories take the step's columns, and then its value.
var stepStories = map[blueprint.StepKind]string{
	blueprint.StepComplete: "Drop the rows with an empty cell", blueprint.StepNonBlank: "Drop the blank rows",
	blueprint.StepTrim: "Trim the spaces in COLUMNS", blueprint.StepLower: "Put COLUMNS in lower case",
	blueprint.StepUpper: "Put COLUMNS in upper case", blueprint.StepFill: "Fill the empty cells of COLUMNS with VALUE",
	blueprint.StepNumbers: "Write columns of numbers as numbers", blueprint.StepPeriod: "Take VALUE from COLUMNS, if no column has it",
	blueprint.StepSelect: "Keep only COLUMNS", blueprint.StepDrop: "Drop COLUMNS", blueprint.StepFirst: "Keep the first VALUE",
	blueprint.StepGaps: "Keep the rows with an empty cell", blueprint.StepTitle: "Give each word in COLUMNS a capital",
	blueprint.StepHeadings: "Put the names of the columns in VALUE case",
	blueprint.StepParent:   "Note the subfolder that each file is in",
	blueprint.StepSkip:     "Leave out the first VALUE", blueprint.StepRound: "Round COLUMNS to VALUE places",
	blueprint.StepLast: "Keep the last VALUE", blueprint.StepUnique: "Keep one of the rows that agree in COLUMNS",
	blueprint.StepRepeated: "Keep the rows that agree with another in COLUMNS", blueprint.StepDescribe: "Work out statistics of the numbers in COLUMNS",
	blueprint.StepTwins: "Find the files with the same content", blueprint.StepSpares: "Of files with the same content, take all but the first",
}

func (s *step) Story() string {
	columns := render.Join(s.Columns, ", ", named)
	switch s.Kind {
	case blueprint.StepKeep, blueprint.StepDiscard:
		return render.Capitalized(string(s.Kind)) + " those where " +
			render.Join(s.Where, ", or ", func(all []blueprint.Criterion) string { return render.Join(all, " and ", told) }) + "."
	case blueprint.StepSort, blueprint.StepRename:
		var parts []string
		for i, column := range s.Columns {
			if s.Kind == blueprint.StepRename {
				parts = append(parts, named(column)+" to "+s.Names[i])
			} else {
				parts = append(parts, "by "+named(column)+render.When(s.Descending[i], " in descending order"))
			}
		}
		return render.Capitalized(string(s.Kind)) + " " + strings.Join(parts, ", then ") + "."
	case blueprint.StepGroup:
		return "Work out " + render.Join(s.Figures, ", ", blueprint.Figure.Name) + render.When(columns != "", " for each "+columns) + "."
	}
	return strings.NewReplacer("COLUMNS", cmp.Or(columns, "all columns"), "VALUE", said(s.Value)).Replace(stepStories[s.Kind]) +
		render.When(s.IgnoresCase, ", in any letter case") + "."
}

var opStories = map[string]string{
	"empty": "empty", "is": "", "contains": "text that contains", "starts": "text that starts with", "ends": "text that ends with",
	"matches": "like", "<": "under", "<=": "at most", ">": "over", ">=": "at least", "older": "older than", "newer": "within the last",
	"during": "within",
}

func told(c blueprint.Criterion) string {
	values := render.Join(c.Values, " or ", said)
	if c.Op == "during" {
		values = render.When(!strings.HasSuffix(c.Values[0].Text, "day"), "this ") + c.Values[0].Text
	}
	return strings.Join(render.Present(named(c.Column), "is", render.When(c.Not, "not"), opStories[c.Op], values, c.Against, c.Unit), " ")
}

func named(t blueprint.Term) string {
	return cmp.Or(render.When(t.IsAsked(), option{Term: t}.flag()), t.Text)
}

func said(t blueprint.Term) string {
	if t.Option != "" || number(t.Text) != nil || isDate(t.Text) {
		return named(t)
	}
	return fmt.Sprintf("'%s'", t.Text)
}
