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
	hasVerb := p.Accept("write")
	if hasVerb {
		p.Word(":", "=")
		p.Skip("result")
		p.maybe(func() bool {
			return !p.Sees("one per line") && p.skip("determiner", "every", "result adjective") && p.Accept("row", "topic") && !p.Sees("format")
		})
	}
	if p.any(p.onePerLine, p.resultsFolder, p.textFile, p.screen) {
		return p.need(blueprint.NeedSink)
	}
	isTo := p.Accept("to") || hasVerb && p.Word("in")
	// A folder's report needs no verb: "a CSV listing every file".
	hasVerb = hasVerb || p.ofFiles && p.At("a") && p.Ahead(func() bool { return p.dataFile(&file) && p.Sees("holding") })
	switch {
	case p.Try(func() bool { return (isTo || hasVerb || p.Word("in") && p.Ahead(p.atTable)) && p.dataFile(&file) }):
		// "export data.csv to JSON" names the input.
		isInput := !isTo && !p.ofFiles && p.Memory.source.Medium == "" && (p.Sees("to") || file.path != "" && len(p.Memory.steps) == 0)
		return isInput && p.reads(file, true) || !isInput && (isTo || !p.ofFiles || !strings.HasSuffix(p.Peek(-1), "s")) && p.writes(file)
	case isTo:
		p.Memory.source.Merges = p.Memory.source.Merges || p.Sees("one") && p.Memory.many > 0
		return p.Accept("some file") && p.need(blueprint.NeedSink)
	}
	return hasVerb && (p.Accept("some file") || p.AtPause() && !p.At(":")) && p.need(blueprint.NeedSink)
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
