package scriptgoal

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
)

// script puts what was understood together. A step that does not fit is left out, and its clauses become unmet.
func (p *parser) script() *blueprint.Script {
	script := &blueprint.Script{Source: p.Memory.source, Sink: p.Memory.sink, Steps: []step{}}
	mentions := arranged(p.oneResult(p.grouped(p.Memory.steps), &script.Sink))
	if p.ofFiles {
		mentions = p.completeFiles(script, mentions)
	} else {
		p.completeRows(script, mentions)
	}
	for {
		script.Steps = script.Steps[:0]
		for _, m := range mentions {
			script.Steps = append(script.Steps, m.ScriptStep)
		}
		misfit, found := errors.AsType[*blueprint.StepError](script.Validate())
		if !found {
			break
		}
		p.blame(mentions[misfit.Step], misfit.Reason)
		mentions = slices.Delete(mentions, misfit.Step, misfit.Step+1)
	}
	if !p.ofFiles {
		p.settleGuesses(script.Steps)
	}
	p.keepPromises(script)
	for i, m := range mentions {
		for _, at := range m.clauses {
			p.clauses[at].needs = append(p.clauses[at].needs, blueprint.Need{Kind: blueprint.NeedStep, Name: strconv.Itoa(i)})
		}
	}
	return script
}

func (p *parser) blame(m mention, reason string) {
	for _, at := range m.clauses {
		p.clauses[at].fault = reason
	}
}

func (p *parser) completeRows(script *blueprint.Script, mentions []mention) {
	source, sink := &script.Source, &script.Sink
	source.Medium = cmp.Or(source.Medium, blueprint.AsCSV)
	isSummary := slices.ContainsFunc(mentions, func(m mention) bool { return places[m.Kind] == groups })
	saves := sink.Path != "" || p.begins("saving")
	if sink.Medium == "" && isSummary && !saves {
		sink.Medium = blueprint.AsTable
	}
	sink.Medium = cmp.Or(sink.Medium, source.Medium)
	if at := p.Memory.many - 1; at >= 0 && !source.Merges {
		p.completeSeveral(script, p.clauses[at], isSummary)
	}
	sink.Shows = saves && p.begins("printing") && !source.Apart && sink.Medium != blueprint.AsTable
	isJSON := func(m blueprint.Medium) bool { return m == blueprint.AsJSON || m == blueprint.AsJSONL }
	isDotted := slices.ContainsFunc(mentions, func(m mention) bool { return strings.Contains(strings.Join(m.Reads(), ""), ".") })
	source.Flattens = isJSON(source.Medium) && (source.Flattens || isDotted || !isJSON(sink.Medium))
	if slices.Contains(source.Paths, sink.Path) {
		sink.Path, p.clauses[0].fault = "", "the input is never overwritten"
	}
}

// completeSeveral decides what becomes of several files that the goal does not say to merge.
func (p *parser) completeSeveral(script *blueprint.Script, c *clause, isSummary bool) {
	source, sink := &script.Source, &script.Sink
	switch {
	case formatOf(sink.Path) != "" || isSummary && !p.Memory.each:
		source.Merges = true
	case isSummary || sink.Counts:
		c.fault, source.Paths = "a report has the figures of all files together, and not of each", nil
	case sink.Medium == source.Medium && !p.Memory.each && says("few", c.words):
		c.fault, source.Paths = "the goal does not say whether the files are merged or treated one by one", nil
	default:
		source.Apart = true
		p.assume("Each file gets a result of its own, with the same name.")
		if sink.Medium == source.Medium {
			sink.Path = cmp.Or(sink.Path, "output")
		}
	}
}

// begins reports whether a clause, other than one that asks for a count, begins with a phrase of the class.
func (p *parser) begins(kind class) bool {
	return slices.ContainsFunc(p.clauses, func(c *clause) bool { return c.begins(kind) && !says("outcome", c.words[1:]) })
}

func (c *clause) begins(kind class) bool {
	length, _ := lexicon().Longest(kind, func(i int) string { return append(c.words[:len(c.words):len(c.words)], "")[min(i, len(c.words))] })
	return length > 0
}

// summarize gives statistics to a goal that asks for a summary and names no figure.
func (p *parser) summarize() {
	for _, promised := range p.Memory.promised {
		if promised.sort == "summary" && len(p.Memory.steps) == 0 && p.unmetLength() == 0 {
			p.Memory.steps = []mention{{step{Kind: blueprint.StepDescribe}, []int{promised.clause}, 0}}
		}
	}
}

// oneResult deals with figures that are asked for after the rows were: "save the rest and print the total". A count
// goes beside the rows, and anything else would be a second result.
func (p *parser) oneResult(mentions []mention, sink *blueprint.ScriptSink) []mention {
	at := slices.IndexFunc(mentions, func(m mention) bool { return places[m.Kind] == groups })
	if at < 0 {
		return mentions
	}
	group := mentions[at]
	first := group.clauses[0]
	isOutput := func(c *clause) bool { return c.begins("output verb") && !says("figure", c.words) }
	hasRows := slices.ContainsFunc(mentions[:at], func(m mention) bool { return slices.ContainsFunc(p.clauses[min(first, m.clauses[0]):first], isOutput) })
	switch {
	case !hasRows:
		return mentions
	case len(group.Columns) == 0 && slices.Equal(group.Figures, []blueprint.Figure{{Func: "count"}}):
		sink.Counts = true
		for _, c := range group.clauses {
			p.clauses[c].needs, p.clauses[c].words = append(p.clauses[c].needs, blueprint.Need{Kind: blueprint.NeedSink}), []string{"count"}
		}
	default:
		p.blame(group, "a script gives one result: either the rows or their figures")
	}
	return slices.Delete(mentions, at, at+1)
}

func (p *parser) completeFiles(script *blueprint.Script, mentions []mention) []mention {
	sink := &script.Sink
	if p.Memory.backsUp {
		sink.Medium = cmp.Or(sink.Medium, blueprint.ToZip)
	}
	sink.Medium = cmp.Or(sink.Medium, blueprint.AsTable)
	if sink.Medium == blueprint.ToMove && says("organize", p.Words(0, len(p.Tokens))) && sink.Folders == "" {
		sink.Folders = "extension"
		p.assume("Files are organized into a folder for each extension.")
	}
	if !p.Memory.depthIsSaid {
		// A report or a copy that left out subfolders would mislead; a move or a deletion that took them in would surprise.
		script.Source.Recursive = !sink.Medium.Destroys() && says("whole tree", p.Words(0, len(p.Tokens))) || sink.Medium == blueprint.ToCopy && !p.has(blueprint.StepKeep) && !p.has(blueprint.StepSort) || sink.Medium.Archives() || p.Memory.backsUp || p.has(blueprint.StepTwins) && !sink.Medium.Acts()
	}
	for _, column := range p.Memory.vague {
		if !slices.ContainsFunc(mentions, func(m mention) bool { return len(m.Where) > 0 && slices.Contains(m.Reads(), column) }) {
			c := criterion{Column: term{Text: column}, Op: ">", Values: []term{asked("size")}}
			if column == "modified" {
				c.Op, c.Unit, c.Values = "older", "days", []term{asked("days")}
			}
			mentions = slices.Insert(mentions, 0, mention{step{Kind: blueprint.StepKeep, Where: [][]criterion{{c}}}, []int{0}, 0})
		}
	}
	// "duplicates" may be said twice.
	isTwins := func(m mention) bool { return m.Kind == blueprint.StepTwins }
	if at := slices.IndexFunc(mentions, isTwins); at >= 0 {
		mentions = append(mentions[:at+1], slices.DeleteFunc(mentions[at+1:], isTwins)...)
		if sink.Medium.Acts() {
			mentions[at].Kind = blueprint.StepSpares
		}
	}
	return mentions
}

// grouped makes one step of all that is said of groups and their figures.
func (p *parser) grouped(mentions []mention) (result []mention) {
	at := -1
	for _, m := range mentions {
		if m.Kind == blueprint.StepDescribe && len(m.Columns) == 1 && p.has(blueprint.StepGroup) {
			m.ScriptStep = statisticsOf(m.Columns[0])
		}
		if m.Kind != blueprint.StepGroup || at < 0 {
			if m.Kind == blueprint.StepGroup {
				at = len(result)
			}
			result = append(result, m)
			continue
		}
		group := &result[at]
		if len(m.Columns) > 0 && len(group.Columns) > 0 && !slices.Equal(m.Columns, group.Columns) {
			p.blame(m, "a script groups its rows in one way only")
			continue
		}
		group.Columns, group.Figures = merged(group.Columns, m.Columns), merged(group.Figures, m.Figures)
		group.clauses = merged(group.clauses, m.clauses)
	}
	if at >= 0 && len(result[at].Columns) > 0 {
		for _, c := range result[at].clauses {
			if says("grand", p.clauses[c].words) {
				p.clauses[c].fault = "a script gives the figures of each group or of all rows, and not both"
			}
		}
	}
	if at >= 0 && len(result[at].Figures) == 0 {
		result[at].Figures = []blueprint.Figure{{Func: "count"}}
		if p.isAboutMoney() {
			result[at].Figures = append(result[at].Figures, blueprint.Figure{Func: "total", Column: p.guess("amount")})
		}
		p.assume("The goal names no figure, so each group gets a count of its rows, and if they are of money, their total.")
	}
	return result
}

func (p *parser) isAboutMoney() bool {
	words := strings.FieldsFunc(strings.ToLower(p.unmask(p.Text)), func(r rune) bool { return !unicode.IsLetter(r) })
	return !p.ofFiles && says("of money", words)
}

// statisticsOf returns the figures that describe a column, for each group.
func statisticsOf(column term) step {
	s := step{Kind: blueprint.StepGroup, Figures: []blueprint.Figure{{Func: "count"}}}
	for _, function := range []string{"total", "average", "median", "min", "max", "stdev"} {
		s.Figures = append(s.Figures, blueprint.Figure{Func: function, Column: column})
	}
	return s
}

func merged[T comparable](first, second []T) []T {
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(second), func(item T) bool { return slices.Contains(first, item) }))
}

// The places of steps in a pipeline.
const (
	cleans = iota
	filters
	thins
	groups
	filtersGroups
	sorts
	limits
	shapes
	renames
)

var places = map[blueprint.StepKind]int{
	blueprint.StepKeep: filters, blueprint.StepDiscard: filters, blueprint.StepComplete: filters, blueprint.StepGaps: filters,
	blueprint.StepSkip: limits, blueprint.StepRound: limits, blueprint.StepHeadings: renames, blueprint.StepUnique: thins,
	blueprint.StepRepeated: thins, blueprint.StepTwins: thins, blueprint.StepGroup: groups, blueprint.StepDescribe: groups,
	blueprint.StepSort: sorts, blueprint.StepFirst: limits, blueprint.StepLast: limits, blueprint.StepSelect: shapes,
	blueprint.StepDrop: shapes, blueprint.StepRename: renames, blueprint.StepNumbers: renames,
}

// arranged puts steps in the order that makes sense of them, except where a "then" has given one.
func arranged(mentions []mention) []mention {
	type placed struct {
		mention
		place int
	}
	var all []placed
	at := slices.IndexFunc(mentions, func(m mention) bool { return m.Kind == blueprint.StepGroup })
	for i, m := range mentions {
		one := placed{m, places[m.Kind]}
		before := func(test func(mention) bool) bool { return slices.ContainsFunc(mentions[i+1:], test) }
		for _, rename := range mentions[:i] {
			if rename.Kind == blueprint.StepRename {
				one.ScriptStep = respelled(one.ScriptStep, func(name string) string { return oldName(rename.ScriptStep, name) })
			}
		}
		isOfGroups := false
		if at >= 0 && i != at {
			one.ScriptStep, isOfGroups = ofGroups(one.ScriptStep, mentions[at].ScriptStep, i > at)
		}
		switch {
		case one.place == filters && isOfGroups:
			one.place, one.phase = filtersGroups, max(m.phase, mentions[at].phase)
		case one.place <= filters && at >= 0:
			one.phase = min(m.phase, mentions[at].phase)
		case one.place == sorts && at < 0 && before(func(m mention) bool { return m.Kind == blueprint.StepUnique }),
			one.place == shapes && !isOfGroups && before(func(m mention) bool {
				return places[m.Kind] == groups || places[m.Kind] == thins && len(m.Columns) == 0
			}):
			one.place = thins
		case one.place >= shapes:
			one.phase = len(mentions) + mentions[len(mentions)-1].phase
		}
		all = append(all, one)
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(a.phase-b.phase, a.place-b.place) })
	result := make([]mention, len(all))
	for i, one := range all {
		result[i] = one.mention
	}
	return result
}

func oldName(rename step, name string) string {
	if at := blueprint.ColumnIndex(rename.Names, name); at >= 0 {
		return rename.Columns[at].Text
	}
	return name
}

// ofGroups respells the columns of a step that speaks of the figures of groups, and reports whether it does. To a
// filter, "amount" is that of each row; to a later sorting, it is the one figure that was made of it.
func ofGroups(s, group step, isLater bool) (step, bool) {
	isOfGroups := false
	s = respelled(s, func(name string) string {
		var found []string
		for _, f := range group.Figures {
			words := strings.Split(blueprint.Snake(name), "_")
			function, _ := lexicon().Lookup("figure", words[0])
			rest := blueprint.ColumnKey(strings.Join(words[1:], ""))
			if function == f.Func && (rest == "" || rest == blueprint.ColumnKey(f.Column.Text)) || blueprint.ColumnKey(name) == blueprint.ColumnKey(f.Name()) ||
				isLater && f.Func == "count" && (words[len(words)-1] == "count" || lexicon().Is("topic", name) || lexicon().Is("frequency", name)) ||
				isLater && len(s.Where) == 0 && blueprint.ColumnKey(name) == blueprint.ColumnKey(f.Column.Text) {
				found = append(found, f.Name())
			}
		}
		if len(found) != 1 || !isLater && blueprint.ColumnIndex(group.Reads(), name) >= 0 {
			return name
		}
		isOfGroups = true
		return found[0]
	})
	return s, isOfGroups
}
