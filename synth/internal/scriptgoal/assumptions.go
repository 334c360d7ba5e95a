package scriptgoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

var stepAssumptions = map[blueprint.StepKind]string{
	blueprint.StepUnique:   "Rows are duplicates if their cells agree; letter case counts unless the goal says that it does not.",
	blueprint.StepSort:     "Sorting puts numbers in numeric order, then text in any letter case, then empty cells.",
	blueprint.StepGroup:    "Figures leave out empty cells, and averages are rounded to six places.",
	blueprint.StepDescribe: "The statistics are count, sum, mean, median, min, max and the standard deviation of a sample.",
	blueprint.StepPeriod:   "A period, such as a month, is the column of that name if there is one, and else comes from a date.",
	blueprint.StepTwins:    "Files are duplicates if their bytes are the same.",
	blueprint.StepSpares:   "Of files with the same bytes, the first by path stays.",
}

// assumptions say what the goal left open, and what was chosen.
func (p *parser) assumptions(script *blueprint.Script) []string {
	source, sink, when := script.Source, script.Sink, render.When
	columns := strings.Join(script.InputColumns(), ", ")
	all := slices.Concat(p.Memory.assumed, []string{
		when(p.Memory.source.Medium == "", "The input is a CSV file."),
		when(!p.ofFiles && columns != "", "The input has these columns, in any letter case: "+columns+"."),
		when(p.Memory.sink.Medium == "", "The result is written as "+string(sink.Medium)+"."),
		when(!sink.Medium.Acts() && sink.Path == "" && !source.Apart, "The result goes to standard output, unless a file is given."),
		when(strings.HasSuffix(string(source.Medium), "sv") && strings.HasPrefix(string(sink.Medium), "json") && !p.has(blueprint.StepNumbers),
			"Cells stay text in JSON, so that leading zeros survive; only figures are numbers."),
		when(source.Flattens, "Nested objects become columns with dotted names."),
		when(p.ofFiles && !p.Memory.depthIsSaid, "Subfolders are "+when(!source.Recursive, "not ")+"included; an option changes that."),
		when(sink.Medium.Destroys(), "Hidden files and symbolic links are left alone, and --dry-run shows what would happen."),
		when(sink.Medium != blueprint.ToDelete, "No file is ever overwritten."),
	})
	for _, s := range script.Steps {
		all = append(all, stepAssumptions[s.Kind], when(len(s.Where) > 0, "Conditions on text ignore letter case."),
			when(len(s.Where) > 1 && len(slices.Concat(s.Where...)) > len(s.Where), "“And” binds more tightly than “or”."))
	}
	var distinct []string
	for _, sentence := range render.Present(all...) {
		distinct = merged(distinct, []string{sentence})
	}
	return distinct
}
