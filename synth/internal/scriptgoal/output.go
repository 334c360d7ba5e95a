package scriptgoal

import (
	"cmp"
	"path"
	"strings"

	"forge/synth/internal/blueprint"
)

// output accepts where the result goes.
func (p *parser) output() bool {
	var file dataFile
	if p.leftovers() {
		return false
	}
	p.maybe(func() bool { return p.theRest() && p.Sees("write") })
	hasVerb := p.outputVerb()
	if p.any(p.onePerLine, p.resultsFolder, p.textFile, p.screen) {
		return p.need(blueprint.NeedSink)
	}
	isTo := p.Accept("to") || (hasVerb || !p.ofFiles && p.Memory.source.Medium != "" && p.begins("converting")) && p.Word("in")
	// A folder's report needs no verb: "a CSV listing every file".
	hasVerb = hasVerb || p.ofFiles && p.At("a") && p.Ahead(func() bool { return p.dataFile(&file) && p.Sees("holding") })
	switch {
	case p.Try(func() bool { return (isTo || hasVerb || p.Word("in") && p.Ahead(p.atTable)) && p.dataFile(&file) }):
		if !isTo && p.isInput(file) {
			return p.reads(file, true)
		}
		return (isTo || !p.ofFiles || !strings.HasSuffix(p.Peek(-1), "s")) && p.writes(file)
	case isTo:
		p.Memory.source.Merges = p.Memory.source.Merges || p.Sees("one") && p.Memory.many > 0
		return (p.Accept("some file") || p.Memory.sink.Medium != "" && p.Accept("that format")) && p.need(blueprint.NeedSink)
	}
	return hasVerb && p.unnamedOutput() && p.need(blueprint.NeedSink)
}

// unnamedOutput accepts what may follow a verb of writing that names no place: "a new file", or nothing.
func (p *parser) unnamedOutput() bool {
	return p.Accept("some file") || p.AtPause() && !p.At(":") || !p.ofFiles && p.At("sorted", "ordered") && lexicon().Is("row", p.Peek(-1)) && p.Peek(-2) == "same"
}

// outputVerb accepts "save the remaining rows".
func (p *parser) outputVerb() bool {
	if !p.Accept("write") {
		return false
	}
	p.Word(":", "=")
	p.Skip("result")
	return p.maybe(func() bool {
		return !p.Sees("one per line") && p.skip("determiner", "every", "result adjective") && p.Accept("row", "topic") && !p.Sees("format")
	})
}

// isInput reports whether the file after a verb of writing is the one to read, as in "export data.csv to JSON".
func (p *parser) isInput(file dataFile) bool {
	switch source := p.Memory.source.Medium; {
	case p.ofFiles:
		return false
	case source == "":
		return p.Sees("to") || file.path != "" && len(p.Memory.steps) == 0
	default:
		return file.medium == source && p.Ahead(p.toOtherFormat)
	}
}

// leftovers reports whether "write the rest" follows a choice of rows, and so asks for those that were not chosen.
func (p *parser) leftovers() bool {
	return p.follows(blueprint.StepKeep) && p.Ahead(func() bool { return p.Accept("write") && p.Word("the") && p.Word("rest") })
}

// theRest accepts the rows that a removal has left.
func (p *parser) theRest() bool {
	return (p.follows(blueprint.StepDiscard) || p.follows(blueprint.StepUnique) || p.follows(blueprint.StepComplete)) && p.Accept("what remains")
}

func (p *parser) toOtherFormat() bool {
	var file dataFile
	return p.Accept("to") && p.dataFile(&file) && file.medium != p.Memory.source.Medium
}

func (p *parser) onePerLine() bool {
	medium := p.Memory.sink.Medium
	p.Memory.sink.Medium = blueprint.AsJSONL
	return !p.ofFiles && p.skip("with") && p.Accept("one per line") && (medium == "" || medium == blueprint.AsJSON || medium == blueprint.AsJSONL)
}

func (p *parser) screen() bool {
	return (p.Accept("to") || p.Word("on", "in")) && p.skip("determiner") && p.Accept("screen")
}

// resultsFolder accepts where the results of several files go.
func (p *parser) resultsFolder() bool {
	var folder string
	m := &p.Memory
	return m.many > 0 && !m.source.Merges && p.Word("to", "into", "in") && p.folder(&folder, false) && !p.Sees("holding") && settle(&m.sink.Path, cmp.Or(folder, "output"))
}

// textFile accepts "to a text file", which gets a table.
func (p *parser) textFile() bool {
	if !p.Accept("to") {
		return false
	}
	hasNoun := p.Accept("text file")
	p.Skip("called")
	name, isNamed := p.literal(func(l literal) bool {
		return path.Ext(l.text) == ".txt" && !strings.Contains(l.text, "*") && l.text != ".txt"
	})
	return (hasNoun || isNamed) && (len(p.Memory.steps) > 0 || p.Memory.lists) && !p.Sees("files") && settle(&p.Memory.sink.Medium, blueprint.AsTable) && settle(&p.Memory.sink.Path, name)
}

func (p *parser) atTable() bool { return p.skip("determiner", "plain") && p.At("table") }

func (p *parser) writes(file dataFile) bool {
	m := &p.Memory
	m.source.Merges = m.source.Merges || file.isOne && m.many > 0
	return (!file.isMany || m.many > 0 && !m.source.Merges) && !file.isDescribed && !file.isOdd && settle(&m.sink.Medium, file.medium) && settle(&m.sink.Path, file.path) && p.need(blueprint.NeedSink) &&
		p.maybe(func() bool {
			return !p.ofFiles && p.Accept("holding") && p.skip("only") && !p.Ahead(p.figures) && p.chosenColumns(true)
		})
}
