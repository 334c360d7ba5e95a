package script

import (
	"math/rand/v2"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

type (
	term      = blueprint.Term
	criterion = blueprint.Criterion
	source    = blueprint.ScriptSource
	sink      = blueprint.ScriptSink
)

func terms(texts ...string) (list []term) {
	for _, text := range texts {
		list = append(list, term{Text: text})
	}
	return list
}

func test(column, op string, values ...string) criterion {
	return criterion{Column: term{Text: column}, Op: op, Values: terms(values...)}
}

func aged(column, op, days string) criterion {
	c := test(column, op, days)
	c.Unit = "days"
	return c
}

func keep(all ...criterion) blueprint.ScriptStep {
	return blueprint.ScriptStep{Kind: blueprint.StepKeep, Where: [][]criterion{all}}
}

func on(kind blueprint.StepKind, columns ...string) blueprint.ScriptStep {
	return blueprint.ScriptStep{Kind: kind, Columns: terms(columns...), Descending: make([]bool, len(columns))}
}

func with(s blueprint.ScriptStep, value term) blueprint.ScriptStep {
	s.Value = value
	return s
}

func edit(kind string, texts ...string) blueprint.NameEdit {
	texts = append(texts, "", "")
	return blueprint.NameEdit{Kind: kind, Text: term{Text: texts[0]}, With: term{Text: texts[1]}}
}

func scriptOf(from source, to sink, steps ...blueprint.ScriptStep) *blueprint.Blueprint {
	return &blueprint.Blueprint{Title: "Sample", Kind: blueprint.KindScript, Stack: blueprint.Python, Script: &blueprint.Script{Source: from, Steps: steps, Sink: to}}
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) coin() bool { return d.IntN(2) == 0 }

// some keeps each item, in order, with a chance of one in three.
func some[T any](d dice, items ...T) []T {
	return slices.DeleteFunc(items, func(T) bool { return d.IntN(3) > 0 })
}

// random returns a valid blueprint: of rows for an even seed, and of files for an odd one.
func random(seed uint64) *blueprint.Blueprint {
	d := dice{rand.New(rand.NewPCG(seed, 1))}
	for {
		if bp := []func() *blueprint.Blueprint{d.ofRows, d.ofFiles}[seed%2](); bp.Script.Validate() == nil {
			return bp
		}
	}
}

// filter takes one criterion from each of some groups, so that no two contradict each other.
func (d dice) filter(groups ...[]criterion) blueprint.ScriptStep {
	s := blueprint.ScriptStep{Kind: pick(d, blueprint.StepKeep, blueprint.StepDiscard), Where: make([][]criterion, 1)}
	for i, at := range d.Perm(len(groups))[:1+d.IntN(3)] {
		if i > 0 && d.coin() {
			s.Where = append(s.Where, nil)
		}
		c := pick(d, groups[at]...)
		c.Not = d.IntN(4) == 0
		s.Where[len(s.Where)-1] = append(s.Where[len(s.Where)-1], c)
	}
	return s
}

func (d dice) dateTests(column string) []criterion {
	return []criterion{
		aged(column, pick(d, "older", "newer"), pick(d, "1", "30", "365")), test(column, pick(d, "<", ">="), "2024-02-29"),
		{Column: term{Text: column}, Op: ">=", Values: []term{{Text: "2024-03-10", Option: "start"}}},
		test(column, "during", pick(d, "today", "yesterday", "week", "month", "year")),
	}
}

func (d dice) ofRows() *blueprint.Blueprint {
	formats := []blueprint.Medium{blueprint.AsCSV, blueprint.AsTSV, blueprint.AsJSON, blueprint.AsJSONL}
	from := source{Medium: pick(d, formats...), Merges: d.IntN(4) == 0, Recursive: d.coin(), Paths: some(d, "~/in put")}
	from.Apart = !from.Merges && d.IntN(4) == 0
	from.Flattens = d.coin() && slices.Contains(formats[2:], from.Medium)
	filter := d.filter(
		[]criterion{
			test("Unit Price", pick(d, "<", "<=", ">", ">=", "is"), pick(d, "0", "-2.5", "100")),
			{Column: term{Text: "Unit Price"}, Op: ">", Values: []term{{Text: "40", Option: "threshold"}}},
			{Column: term{Text: "Unit Price"}, Op: "<", Against: "budget"},
			{Column: term{Text: "amount", Option: "amount_column", IsDefault: true}, Op: ">", Values: terms("5")},
		},
		[]criterion{test("class", pick(d, "is", "contains", "starts", "ends"), "North", "é"), test("class", "matches", "a*?"), test("class", "empty")},
		d.dateTests("due"),
	)
	count := pick(d, term{Text: "2"}, term{Text: "3", Option: "count"})
	group := on(blueprint.StepGroup, some(d, "city", "class")...)
	group.Figures = []blueprint.Figure{{Func: "count"}, {Func: pick(d, "distinct", "total", "average", "median", "min", "max", "stdev"), Column: term{Text: "amount"}}}
	group.Figures = append(group.Figures, some(d, blueprint.Figure{Func: pick(d, "earliest", "latest"), Column: term{Text: "due"}})...)
	sort, rename := on(blueprint.StepSort, "amount", "city"), on(blueprint.StepRename, "city")
	sort.Descending, rename.Names = []bool{d.coin(), d.coin()}, []string{"Town name"}
	repeated := on(blueprint.StepRepeated, "city")
	repeated.IgnoresCase = d.coin()
	steps := slices.Concat(
		some(d, pick(d, on(blueprint.StepTrim), on(blueprint.StepLower, "city"), on(blueprint.StepUpper, "city"), on(blueprint.StepNonBlank),
			with(on(blueprint.StepRound, "amount"), term{Text: "1"}),
			on(blueprint.StepTitle, "city"), on(blueprint.StepComplete), with(on(blueprint.StepFill, "city"), term{Text: "n/a"}), with(on(blueprint.StepPeriod, "due"), term{Text: pick(d, "month", "weekday", "week", "quarter")}))),
		[]blueprint.ScriptStep{filter}[:min(1, d.IntN(4))],
		some(d, pick(d, on(blueprint.StepUnique), with(on(blueprint.StepUnique, "city"), term{Text: "last"}), repeated)),
		some(d, pick(d, group, group, on(blueprint.StepDescribe, "amount")), sort, with(on(pick(d, blueprint.StepFirst, blueprint.StepLast)), count),
			pick(d, on(blueprint.StepSelect, "city", "amount"), on(blueprint.StepDrop, "amount")), rename,
			with(on(blueprint.StepHeadings), term{Text: pick(d, "lower", "upper", "snake")})),
	)
	return scriptOf(from, sink{Medium: pick(d, append(formats, blueprint.AsTable)...), Path: pick(d, "", "out put.txt"), Counts: d.coin() && !from.Apart, Shows: d.coin() && !from.Apart}, steps...)
}

func (d dice) ofFiles() *blueprint.Blueprint {
	edits := []blueprint.NameEdit{
		pick(d, edit("replace", " ", "_"), edit("unprefix", "IMG_"), edit("unsuffix", "-old"), edit("lower"), edit("upper"), edit("title")),
		pick(d, edit("prefix", "a_"), edit("suffix", "_z"), edit(pick(d, "extension", "second_extension"), "bak"), edit("number"), edit("date_prefix", pick(d, "today", "now")), edit("date_suffix", "modified")),
	}
	if d.IntN(8) == 0 {
		edits[0] = edit("sequence", pick(d, "", "trip_"), pick(d, "1", "3"))
	}
	folders := pick(d, "", "kind", "extension", "year", "month", "day")
	to := pick(d, sink{Medium: blueprint.AsTable}, sink{Medium: blueprint.AsJSON}, sink{Medium: blueprint.ToDelete},
		sink{Medium: pick(d, blueprint.ToZip, blueprint.ToTar), Stamp: pick(d, "", "day", "time"), Path: pick(d, "", "~/old/a.zip")}, sink{Medium: blueprint.ToRename, Edits: edits[:1+d.IntN(2)]},
		sink{Medium: blueprint.ToCopy, Folders: folders}, sink{Medium: pick(d, blueprint.ToCopy, blueprint.ToMove), Flat: true, Path: "all"}, sink{Medium: blueprint.ToMove, Folders: folders, Path: pick(d, "", "~/sorted")})
	names := []criterion{test("extension", "is", "pdf", "log"), test("name", pick(d, "starts", "contains"), "draft"), test("name", "matches", "*.min.js")}
	if strings.HasPrefix(edits[0].Kind, "un") {
		names = names[:1] // the others can leave no name with the text to remove
	}
	filter := d.filter(
		[]criterion{test("size", pick(d, ">", "<="), pick(d, "0", "1024", "1073741824"))},
		names,
		d.dateTests("modified"),
	)
	steps := slices.Concat([]blueprint.ScriptStep{filter}[:min(1, d.IntN(4))],
		some(d, pick(d, on(blueprint.StepTwins), on(blueprint.StepSpares), with(on(blueprint.StepParent, "path"), term{Text: "folder"})), on(blueprint.StepSort, "size"), with(on(pick(d, blueprint.StepFirst, blueprint.StepSkip)), term{Text: "3"})))
	return scriptOf(source{Medium: blueprint.FromFolder, Recursive: d.coin(), Paths: some(d, "My files")}, to, steps...)
}
