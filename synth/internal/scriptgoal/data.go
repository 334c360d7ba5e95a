package scriptgoal

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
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
	// isDescribed and isOdd are set by words that can be true of an input, but that no output could be made to fit.
	isDescribed, isOdd bool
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
	word := p.Peek(0)
	if p.Sees("topic") || p.atKnownPlural() {
		return p.Word(word)
	}
	// In a file of employees, "the managers" are only some of the rows.
	isAll := p.subject == "" || p.subject == blueprint.Singular(word)
	return isAll && p.atUnknownPlural() && p.Word(word) && p.assume("Each row is one of the "+word+".")
}

func (p *parser) atUnknownPlural() bool {
	return p.atOpenWord() && strings.HasSuffix(p.Peek(0), "s") && !p.Sees("judgement", "appears")
}

// subjectOf returns what the goal says that its input holds, by a name such as "orders.csv" or by "a CSV of orders".
func subjectOf(words []string, literals []literal) string {
	for i := range words {
		if rest := words[i:]; len(rest) > 2 && rest[0] == "of" && i > 0 && lexicon().Is("holder", words[i-1]) {
			if at := slices.IndexFunc(rest[1:3], func(word string) bool { return blueprint.Singular(word) != word }); at >= 0 {
				return blueprint.Singular(rest[1+at])
			}
		}
	}
	for _, l := range literals {
		if stem := strings.ToLower(strings.TrimSuffix(path.Base(l.text), path.Ext(l.text))); formatOf(l.text) != "" {
			return render.When(lexicon().Is("topic", stem), blueprint.Singular(stem))
		}
	}
	return ""
}

// description accepts up to three words that say what a file holds, and that end where the test holds.
func (p *parser) description(file *dataFile, ends func() bool) bool {
	return p.Try(func() bool {
		for range 3 {
			isKnown := p.Sees("topic", "origin") || p.Sees("row") && !p.Sees("pronoun") || p.atKnownPlural()
			if !isKnown && !p.Sees("column") && (!p.atOpenWord() || p.Sees("judgement", "state") || participle.MatchString(p.Peek(0))) {
				return false
			}
			file.isDescribed = file.isDescribed || !isKnown
			if p.Pos += max(1, p.Span("origin")); ends() {
				return true
			}
		}
		return false
	})
}

func (p *parser) dataFile(file *dataFile) bool {
	*file = dataFile{}
	start := p.Pos
	for range 5 {
		file.isEach, file.isOne = file.isEach || p.At("each", "every"), file.isOne || p.Sees("one")
		if p.Accept("several") {
			file.isMany = true
		} else if !p.Accept("one", "determiner", "plain", "data adjective", "given") {
			break
		}
	}
	if described := *file; !p.Sees("format") && (p.Pos > start || p.Sees("topic")) && p.description(&described, func() bool { return p.Sees("format") }) {
		*file = described
	}
	file.isOdd = p.Sees("odd separator")
	file.isMany = file.isMany || p.Sees("plural format")
	var format string
	if p.into(&format, "format") {
		file.medium = blueprint.Medium(format)
	} else if !p.maybe(func() bool { return p.Accept("file noun") && p.skip("called") && p.atLiteral() }) || !p.dataPath(file) {
		return false
	}
	p.Skip("data noun")
	file.isMany = file.isMany || p.Peek(-1) == "files"
	p.details(file)
	return true
}

// details accepts a data file's name, and what it holds.
func (p *parser) details(file *dataFile) {
	named := func() bool {
		isBracketed := p.Word("(")
		p.Word(",")
		return file.path == "" && p.skip("called") && p.dataPath(file) && (!isBracketed || p.Word(")"))
	}
	if !p.At(",") {
		p.maybe(named)
	}
	p.maybe(func() bool {
		var where [][]criterion
		described := *file
		isFound := p.Accept("holding") && !p.Ahead(func() bool { return !p.Sees("format") && !p.atLiteral() && p.subset(&where) }) &&
			p.skip("list of", "determiner", "plain") && !p.Sees("figure", "only") && !p.Ahead(p.atColumnList) &&
			p.description(&described, func() bool {
				return !p.Sees("topic", "row") && !p.atKnownPlural() && !p.atUnknownPlural() && (strings.HasSuffix(p.Peek(-1), "s") || lexicon().Is("row", p.Peek(-1)) || lexicon().Is("topic", p.Peek(-1)))
			})
		if isFound = isFound && !p.Sees("field") && (!p.Sees("per") || !described.isDescribed); isFound {
			*file = described
		}
		return isFound
	})
	if p.At("(", "called", "named") {
		p.maybe(named)
	}
	p.maybe(func() bool { return p.Accept("provenance") && p.skip("determiner") && p.Accept("origin") })
}

func (p *parser) atColumnList() bool {
	var columns []term
	return (p.Sees("column") || p.atKnownPlural()) && p.columns(&columns, "") && len(columns) > 1 && !slices.ContainsFunc(columns, func(t term) bool { return !isOf("column", singular(t)) })
}

// rows accepts a noun for the rows: "all the records", "them", "orders".
func (p *parser) rows() bool {
	return p.Try(func() bool {
		p.Skip("determiner", "only", "every")
		p.maybe(func() bool { return p.topic() && p.Sees("row") })
		if p.Sees("row") && !p.Sees("pronoun") {
			p.Memory.isAnchored = p.Memory.isAnchored || p.At("row", "rows")
		}
		isFound := p.Accept("row", "pronoun") || p.topic() && p.maybe(func() bool {
			return lexicon().Is("topic", p.Peek(-1)) && !strings.HasSuffix(p.Peek(-1), "s") && p.topic()
		})
		p.Memory.noun = blueprint.Singular(p.Peek(-1))
		return isFound
	})
}

// object accepts what a step works on, if it is named: "the open tickets in a CSV file".
func (p *parser) object() bool {
	var where [][]criterion
	if !p.ofFiles && !p.Sees("where") && p.Try(func() bool { return p.subset(&where) }) {
		return p.add(step{Kind: blueprint.StepKeep, Where: where})
	}
	return p.plainObject()
}

// plainObject is object, where nothing may narrow the rows.
func (p *parser) plainObject() bool {
	if p.ofFiles {
		return p.maybe(p.files)
	}
	return p.any(p.source, func() bool { return p.rows() && p.from() }) || true
}

// from accepts "in a CSV file", if it is there.
func (p *parser) from() bool {
	return p.maybe(func() bool {
		return !p.ofFiles && p.Accept("within") && p.any(p.source, func() bool {
			return p.skip("determiner", "every") && p.Accept("row") && p.Accept("within") && p.source()
		})
	})
}

// source accepts a data file that is surely the one to read.
func (p *parser) source() bool {
	var file dataFile
	return p.dataFile(&file) && p.reads(file, true)
}

func (p *parser) reads(file dataFile, isSure bool) bool {
	m := &p.Memory
	// In "a CSV of VIP customers from users.json", the first was the output, and the words were a wish.
	if m.isDescribed && isSure && !m.sourceIsSure && (file.path != "" || file.medium != m.source.Medium) {
		return false
	}
	// And in "a CSV with name and email from users.json", the columns were those to keep.
	if len(m.declared) > 0 && isSure && !m.sourceIsSure && (file.path != "" || file.medium != m.source.Medium) {
		s := step{Kind: blueprint.StepSelect}
		for _, name := range m.declared {
			s.Columns = append(s.Columns, term{Text: name})
		}
		p.add(s)
		m.declared = nil
	}
	m.isDescribed, m.isReworked = m.isDescribed || file.isDescribed, m.isReworked || file.isOdd
	if isSure && !m.sourceIsSure && m.source.Medium != file.medium && m.sink.Medium == "" && len(m.source.Paths) < 2 {
		m.sink.Medium, m.sink.Path, m.source = m.source.Medium, strings.Join(m.source.Paths, ""), blueprint.ScriptSource{Merges: m.source.Merges}
	}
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

// layout accepts a list of the columns that the input has, which asks for nothing.
func (p *parser) layout() bool {
	var columns []term
	start := p.Pos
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
	return !isListed && p.writes(file)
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

// output accepts where the result goes.
func (p *parser) output() bool {
	var file dataFile
	hasVerb := p.Accept("write")
	if hasVerb {
		p.Word(":", "=")
		p.Skip("result")
		if p.Sees("one per line") {
			return p.output()
		}
		p.maybe(func() bool {
			return p.skip("determiner", "every", "result adjective") && p.Accept("row", "topic") && !p.Sees("format")
		})
	}
	if p.Try(func() bool { return p.skip("with") && p.Accept("one per line") }) && !p.ofFiles {
		isJSON := cmp.Or(p.Memory.sink.Medium, blueprint.AsJSON) == blueprint.AsJSON || p.Memory.sink.Medium == blueprint.AsJSONL
		p.Memory.sink.Medium = blueprint.AsJSONL
		return isJSON && p.need(blueprint.NeedSink)
	}
	if p.Try(p.resultsFolder) || p.Try(p.textFile) {
		return p.need(blueprint.NeedSink)
	}
	if p.Try(func() bool {
		return (p.Accept("to") || p.Word("on", "in")) && p.skip("determiner") && p.Accept("screen")
	}) {
		return p.need(blueprint.NeedSink)
	}
	isTo := p.Accept("to") || hasVerb && p.Word("in")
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

// bareRows accepts a verb whose object is told by what follows: "show the orders".
func (p *parser) bareRows() bool {
	p.Accept("show", "read")
	return p.skip("determiner") && (p.Accept("row") || p.Accept("topic")) && p.Sees("after rows")
}
