package scriptgoal

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// formatOf returns the format that a file's name shows, if any.
func formatOf(name string) blueprint.Medium {
	format, _ := lexicon().Lookup("format", strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")))
	if medium := blueprint.Medium(format); medium.IsData() {
		return medium
	}
	return ""
}

// dataFile is a phrase such as "a CSV file of orders" or "sales.csv".
type dataFile struct {
	medium                blueprint.Medium
	path                  string
	isMany, isEach, isOne bool
}

func (p *parser) dataPath(file *dataFile) bool {
	name, found := p.literal(func(l literal) bool { return formatOf(l.text) != "" })
	if !found {
		return false
	}
	switch base := path.Base(name); {
	case base == "*"+path.Ext(name):
		file.isMany, file.path = true, strings.TrimSuffix(strings.TrimSuffix(name, base), "/")
	case base != path.Ext(name):
		file.path = name
	}
	file.medium = cmp.Or(file.medium, formatOf(name))
	return !strings.Contains(file.path, "*")
}

// topic accepts a noun that only says what the rows are about.
func (p *parser) topic() bool {
	isNoun := p.Sees("topic") || p.atKnownPlural() || p.atOpenWord() && strings.HasSuffix(p.Peek(0), "s") && !p.Sees("judgement")
	return isNoun && p.Word(p.Peek(0))
}

func (p *parser) dataFile(file *dataFile) bool {
	*file = dataFile{}
	for range 5 {
		file.isEach, file.isOne = file.isEach || p.At("each", "every"), file.isOne || p.Sees("one")
		if p.Accept("several") {
			file.isMany = true
		} else if !p.Accept("one", "determiner", "plain", "data adjective", "given") {
			break
		}
	}
	p.maybe(func() bool { return p.topic() && p.maybe(p.topic) && p.Sees("format") })
	var format string
	p.into(&format, "format")
	file.medium = blueprint.Medium(format)
	if format == "" {
		p.maybe(func() bool { return p.Word("file") && p.skip("called") && p.atLiteral() })
		if !p.dataPath(file) {
			return false
		}
	}
	p.Skip("data noun")
	p.maybe(func() bool {
		isBracketed := p.Word("(")
		return file.path == "" && p.skip("called") && p.dataPath(file) && (!isBracketed || p.Word(")"))
	})
	p.maybe(func() bool { return p.Accept("holding") && p.rows() && !p.Sees("where", "operator") })
	return true
}

// rows accepts a noun for the rows: "all the records", "them", "orders".
func (p *parser) rows() bool {
	return p.Try(func() bool {
		p.Skip("determiner", "only", "every")
		p.maybe(func() bool { return p.topic() && p.Sees("row") })
		if p.Sees("row") && !p.Sees("pronoun") {
			p.Memory.isAnchored = p.Memory.isAnchored || p.At("row", "rows")
		}
		return p.Accept("row", "pronoun") || p.topic() && p.maybe(p.topic)
	})
}

// object accepts what a step works on, if it is named: "the rows of a CSV file".
func (p *parser) object() bool {
	if p.ofFiles {
		return p.maybe(p.files)
	}
	return p.any(p.source, func() bool { return p.rows() && p.from() }) || true
}

// from accepts "in a CSV file", if it is there.
func (p *parser) from() bool {
	return p.maybe(func() bool { return !p.ofFiles && p.Word("in", "from", "of") && p.source() })
}

// source accepts a data file that is surely the one to read.
func (p *parser) source() bool {
	var file dataFile
	return p.dataFile(&file) && p.reads(file, true)
}

func (p *parser) reads(file dataFile, isSure bool) bool {
	m := &p.Memory
	if isSure && !m.sourceIsSure && m.source.Medium != file.medium && m.sink.Medium == "" && len(m.source.Paths) < 2 {
		m.sink.Medium, m.sink.Path, m.source = m.source.Medium, strings.Join(m.source.Paths, ""), blueprint.ScriptSource{Merges: m.source.Merges}
	}
	if file.path != "" && !slices.Contains(m.source.Paths, file.path) {
		file.isMany, m.source.Paths = file.isMany || len(m.source.Paths) > 0, append(m.source.Paths, file.path)
	}
	var folder string
	if p.Try(func() bool { return p.Accept("in") && p.folder(&folder, true) }) {
		file.isMany = true
		if len(m.source.Paths) > 0 {
			return false
		}
		if folder != "" {
			m.source.Paths = []string{folder}
		}
	}
	if file.isMany {
		m.many, m.each = len(p.clauses)+1, m.each || file.isEach
	}
	m.isAnchored, m.sourceIsSure = true, m.sourceIsSure || isSure
	return file.medium.IsData() && settle(&m.source.Medium, file.medium) && p.need(blueprint.NeedSource) && p.maybe(p.layout)
}

// layout accepts a list of the columns that the input has, which asks for nothing.
func (p *parser) layout() bool {
	var columns []term
	start := p.Pos
	isBracketed := p.Word("(")
	return (p.Accept("has") || isBracketed) && p.columns(&columns, "") && !p.Sees("operator", "is") &&
		(isBracketed && len(columns) > 1 || says("field", p.Words(start, p.Pos)) || len(columns) > 2) && (!isBracketed || p.Word(")"))
}

// input accepts a data file with no word that makes it the output.
func (p *parser) input() bool {
	var file dataFile
	isListed := slices.Contains([]string{"and", ",", "/"}, p.Peek(-1))
	if p.any(func() bool { return p.Accept("flatten") && p.flattens() && p.object() }, func() bool { return p.Memory.many > 0 && p.depth() }) {
		return true
	}
	isSure := p.Accept("read")
	p.Word(":")
	p.maybe(func() bool { return p.rows() && p.Word("in", "from", "of") })
	if !isSure {
		p.Word("in", "of", "for", "on", "with")
	}
	if !p.dataFile(&file) {
		return false
	}
	if p.Memory.source.Medium == "" || isSure || file.medium == p.Memory.source.Medium {
		return p.reads(file, isSure)
	}
	return !isListed && p.writes(file)
}

func (p *parser) flattens() bool {
	p.Memory.source.Flattens = true
	return p.need(blueprint.NeedSource)
}

func (p *parser) merging() bool {
	p.Memory.source.Merges = true
	return p.Accept("merge") && p.need(blueprint.NeedSource) && p.object() &&
		p.maybe(func() bool { return p.Separator() && p.andList(func() bool { return p.atLiteral() && p.source() }) }) && p.skip("together")
}

// output accepts where the result goes.
func (p *parser) output() bool {
	var file dataFile
	hasVerb := p.Accept("write")
	if hasVerb {
		p.Word(":")
		p.Skip("result")
		p.maybe(func() bool { return p.skip("determiner") && p.Accept("row") })
	}
	if p.Try(func() bool { return p.Accept("to") && p.skip("determiner") && p.Accept("screen") }) {
		return p.need(blueprint.NeedSink)
	}
	isTo := p.Accept("to") || hasVerb && p.Word("in")
	switch {
	case p.Try(func() bool { return (isTo || hasVerb || p.Word("in") && p.Ahead(p.atTable)) && p.dataFile(&file) }):
		// "export data.csv to JSON" names the input.
		isInput := !isTo && !p.ofFiles && p.Memory.source.Medium == "" && (p.Sees("to") || file.path != "")
		return isInput && p.reads(file, true) || !isInput && (isTo || !p.ofFiles || !strings.HasSuffix(p.Peek(-1), "s")) && p.writes(file)
	case isTo:
		p.Memory.source.Merges = p.Memory.source.Merges || p.Sees("one") && p.Memory.many > 0
		return p.Accept("some file") && p.need(blueprint.NeedSink)
	}
	return hasVerb && (p.Accept("some file") || p.AtPause() && !p.At(":")) && p.need(blueprint.NeedSink)
}

func (p *parser) atTable() bool { return p.skip("determiner", "plain") && p.At("table") }

func (p *parser) writes(file dataFile) bool {
	m := &p.Memory
	m.source.Merges = m.source.Merges || file.isOne && m.many > 0
	return !file.isMany && settle(&m.sink.Medium, file.medium) && settle(&m.sink.Path, file.path) && p.need(blueprint.NeedSink) &&
		p.maybe(func() bool { return !p.ofFiles && p.Word("with") && p.skip("only") && p.chosenColumns(true) })
}

// bareRows accepts a verb whose object is told by what follows: "show the orders".
func (p *parser) bareRows() bool {
	p.Accept("show", "read")
	return p.skip("determiner") && (p.Accept("row") || p.Accept("topic")) && p.Sees("after rows")
}
