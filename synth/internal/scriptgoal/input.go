package scriptgoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// source accepts a data file that is surely the one to read.
func (p *parser) source() bool {
	var file dataFile
	return p.dataFile(&file) && p.reads(file, true)
}

func (p *parser) reads(file dataFile, isSure bool) bool {
	m := &p.Memory
	if isSure && !m.sourceIsSure && !p.replacesSource(file) {
		return false
	}
	m.isDescribed, m.isReworked = m.isDescribed || file.isDescribed, m.isReworked || file.isOdd
	if p.Try(func() bool { return p.Word("from", "on", "via") && p.Accept("standard input") }) {
		file.path = "-"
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

// replacesSource takes the file that was named before this one for the output, as in "a CSV with name and email from
// users.json". It fails for "a CSV of VIP customers from users.json", whose unknown words were a wish.
func (p *parser) replacesSource(file dataFile) bool {
	m := &p.Memory
	if file.path == "" && file.medium == m.source.Medium {
		return true
	}
	if len(m.declared) > 0 {
		s := step{Kind: blueprint.StepSelect}
		for _, name := range m.declared {
			s.Columns = append(s.Columns, term{Text: name})
		}
		p.add(s)
		m.declared = nil
	}
	if m.source.Medium != file.medium && m.sink.Medium == "" && len(m.source.Paths) < 2 {
		m.sink.Medium, m.sink.Path, m.source = m.source.Medium, strings.Join(m.source.Paths, ""), blueprint.ScriptSource{Merges: m.source.Merges}
	}
	return !m.isDescribed
}

// layout accepts a list of the columns that the input has, which asks for nothing.
func (p *parser) layout() bool {
	var columns []term
	start := p.Pos
	p.inLayout = true
	defer func() { p.inLayout = false }()
	isBracketed := p.Word("(")
	hasVerb := p.Accept("has") || p.Word("of") && p.Ahead(p.atColumnList)
	if !hasVerb && !isBracketed || p.Sees("only") || !p.columns(&columns, "") || p.Sees("operator", "is") || isBracketed && !p.Word(")") {
		return false
	}
	for _, column := range columns {
		p.Memory.declared = merged(p.Memory.declared, []string{singular(column).Text})
	}
	p.listEnd()
	return len(columns) > 1 || says("field", p.Words(start, p.Pos))
}

// declaration accepts a layout in a sentence of its own: "the columns are name and age".
func (p *parser) declaration() bool {
	var columns []term
	if len(p.Memory.steps) > 0 || p.Memory.sink.Medium != "" || !p.Accept("declaration") || !p.skip("field", "of text") || !p.columns(&columns, "") {
		return false
	}
	p.Memory.declared = merged(p.Memory.declared, step{Columns: columns}.Reads())
	return len(columns) > 1 && p.need(blueprint.NeedSource)
}

// input accepts a data file with no word that makes it the output.
func (p *parser) input() bool {
	var file dataFile
	start := p.Pos
	isListed := slices.Contains([]string{"and", ",", "/"}, p.Peek(-1))
	if p.any(func() bool { return p.skip("with") && p.Accept("flatten") && p.flattens() && p.object() }, func() bool { return p.Memory.many > 0 && p.depth() }, p.declaration) {
		return true
	}
	if p.Accept("one object a line") {
		return p.reads(dataFile{medium: blueprint.AsJSONL}, true)
	}
	isSure := p.Accept("read")
	p.Word(":", "=")
	if p.Accept("standard input") {
		p.maybe(func() bool { return p.skip("as") && p.source() })
		p.Memory.source.Paths, p.Memory.sourceIsSure = []string{"-"}, true
		return p.need(blueprint.NeedSource)
	}
	if isSure && p.Try(func() bool { return p.Accept("some input") && !p.Sees("called", "holding") && !p.atLiteral() }) {
		p.Memory.isAnchored = true
		return p.need(blueprint.NeedSource) && p.maybe(p.layout)
	}
	p.maybe(func() bool {
		return p.skip("determiner", "every") && (isSure || p.Sees("row", "topic")) && p.rows() && p.skip("is") && p.Accept("within")
	})
	if !isSure {
		isSure = p.Sees("within") && !p.At("of") || p.Peek(-1) == "have" || p.Peek(-1) == "got"
		_ = p.Accept("within") || p.Word("for", "on", "with")
	}
	if !p.dataFile(&file) {
		return false
	}
	isWanted := lexicon().Is("wanting", p.Peek(start-p.Pos-1)) && p.Memory.source.Medium != ""
	if p.Memory.source.Medium == "" || isSure || file.medium == p.Memory.source.Medium && !isWanted {
		return p.reads(file, isSure)
	}
	return (!isListed || p.Peek(-1) == "output") && p.writes(file)
}

func (p *parser) flattens() bool {
	p.Memory.source.Flattens = true
	return p.need(blueprint.NeedSource)
}

func (p *parser) merging() bool {
	p.Memory.source.Merges = true
	return p.Accept("merge") && p.need(blueprint.NeedSource) && p.plainObject() &&
		p.maybe(func() bool { return p.Separator() && p.andList(func() bool { return p.atLiteral() && p.source() }) }) && p.skip("together")
}

// inAndOut accepts either half of "JSON in, CSV out".
func (p *parser) inAndOut() bool {
	var file dataFile
	if p.Word(":"); !p.dataFile(&file) {
		return false
	}
	p.Word("goes", "comes")
	if p.Word("out") || p.Accept("as output") {
		return p.AtPause() && p.writes(file)
	}
	return (p.Word("in") || p.Accept("as input")) && (p.AtPause() || p.At("to")) && p.reads(file, true)
}
