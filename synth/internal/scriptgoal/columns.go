package scriptgoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// selection accepts "keep only name and email", and "drop the notes column".
func (p *parser) selection() bool {
	s := step{Kind: blueprint.StepDrop}
	start := p.Pos
	if p.Try(func() bool { return p.Accept("all but", "without") || p.discards() }) {
		isDrop := p.Peek(-1) == "drop" || p.Peek(-1) == "drops"
		return p.columns(&s.Columns, "column") && p.areColumns(start, s.Columns, isDrop) && p.add(s)
	}
	if p.Try(func() bool {
		return p.skip("with") && p.columns(&s.Columns, "") && says("field", p.Words(start, p.Pos)) && p.skip("is") && p.Accept("taken out")
	}) {
		return p.add(s)
	}
	if p.Accept("reorder") {
		return p.from() && p.Accept("into order") && p.chosenColumns(true) && p.assume("Columns that the new order does not name are left out.")
	}
	isSure := p.Sees("select") || p.Sees("only")
	hasVerb := p.Accept("keep", "show", "write", "question", "holding")
	isSure = p.Accept("only") || isSure
	p.Skip("report of")
	if p.Ahead(func() bool { return p.skip("determiner") && p.Accept("count") && p.Peek(-1) == "of" }) || !p.chosenColumns(false) {
		return false
	}
	columns := p.Memory.steps[len(p.Memory.steps)-1].Columns
	// In "the names of the active users", one word is surely a column.
	isOfRows := len(columns) == 1 && isOf("column", columns[0]) && !lexicon().Is("topic", p.Peek(-1)) && p.At("of", "for")
	if len(columns) == 1 && p.At("whose", "who") && !says("field", p.Words(start, p.Pos)) {
		return false // "only the guests whose..." are rows
	}
	if !hasVerb && !isSure && (!says("field", p.Words(start, p.Pos)) || columns[0].Option != "" || len(p.Memory.steps) > 1) || !p.areColumns(start, columns, isSure || isOfRows) {
		return false
	}
	return p.maybe(func() bool {
		isJoined, before := p.Word("of", "for", "from"), p.Pos
		return isJoined && p.object() && p.Pos > before
	})
}

// paring accepts "cut a CSV down to the id and title columns".
func (p *parser) paring() bool {
	return p.Accept("pare") && p.plainObject() && p.skip("down") && p.Word("to") && p.skip("only") && p.chosenColumns(true)
}

// areColumns reports whether a list surely names columns, and not rows as "keep the winners" does.
func (p *parser) areColumns(start int, columns []term, mayBeOne bool) bool {
	isUnknown := func(t term) bool {
		return t.Option == "" && slices.ContainsFunc(strings.Split(blueprint.Snake(t.Text), "_"), func(word string) bool { return !lexicon().Is("column", word) }) && !strings.Contains(t.Text, "_")
	}
	_, isQuoted := p.literalOf(p.Peek(-1))
	unknown := len(slices.DeleteFunc(slices.Clone(columns), func(t term) bool { return !isUnknown(t) }))
	return says("field", p.Words(start, p.Pos)) || len(columns) > 1 && (isQuoted || unknown < len(columns) || mayBeOne) || mayBeOne && unknown == 0
}

// chosenColumns accepts a list of the columns to keep.
func (p *parser) chosenColumns(mustBeSure bool) bool {
	s, start := step{Kind: blueprint.StepSelect}, p.Pos
	isFound := p.columns(&s.Columns, "column")
	for i, column := range s.Columns {
		if !says("field", p.Words(start, p.Pos)) {
			s.Columns[i] = p.usual(singular(column))
		}
	}
	return isFound && (!p.Sees("operator", "is") || p.At("in", "of")) && (!mustBeSure || p.areColumns(start, s.Columns, false)) &&
		p.maybe(func() bool { return p.Word("only") && p.AtPause() }) && p.add(s)
}

func (p *parser) renaming() bool {
	s := step{Kind: blueprint.StepRename}
	isLoose := p.Sees("change") && says("of columns", p.Words(p.Pos, p.Pos+prose.Lookahead/2))
	return (p.Accept("rename") || isLoose && p.Accept("change") && (p.Sees("headings") || p.atLiteral())) &&
		p.maybe(func() bool { return p.skip("owner") && p.Accept("headings", "field") && p.from() && p.Word(":") }) && p.andList(func() bool {
		var old, name term
		if !p.column(&old, "") || !p.from() || !p.Word("to", "as") || !p.column(&name, "") {
			return false
		}
		s.Columns, s.Names = append(s.Columns, old), append(s.Names, name.Text)
		return !lexicon().Is("case", strings.Fields(name.Text)...)
	}) && p.add(s) && p.skip("in the header")
}

// cleaning accepts a change to cells, or the dropping of rows that lack some.
func (p *parser) cleaning() bool {
	var s step
	var kind string
	inColumns := func() bool {
		return p.maybe(func() bool {
			return p.Word("in", "from", "of", "on", "for", "around") && (p.Accept("all cells") || p.columns(&s.Columns, "column"))
		})
	}
	named := func() bool {
		isFound := p.skip("determiner") && p.columns(&s.Columns, "column")
		for i, column := range s.Columns {
			s.Columns[i] = p.usual(singular(column))
		}
		return isFound
	}
	isFound := p.any(
		func() bool {
			return (p.discards() || p.Accept("without")) && p.skip("determiner") && p.into(&kind, "lacking rows")
		},
		func() bool {
			isDropped := p.discards()
			kind = string(map[bool]blueprint.StepKind{false: blueprint.StepGaps, true: blueprint.StepComplete}[isDropped])
			return (isDropped || p.Accept("show", "keep", "question")) && p.skip("determiner", "only") &&
				(p.Word("incomplete") && p.rows() || p.plainObject() && p.Accept("with gaps") && !p.Ahead(func() bool { return p.Word("in", "for") && !p.source() }))
		},
		func() bool { kind = string(blueprint.StepTrim); return p.Accept("trim") && inColumns() },
		func() bool { kind = string(blueprint.StepTrim); return p.Word("trim", "trims") && named() },
		func() bool { kind = string(blueprint.StepNumbers); return p.Accept("type numbers") },
		func() bool { return p.into(&kind, "case") && named() },
		func() bool {
			s.Columns = p.lastColumns()
			return p.Accept("change") && p.Word("it", "them") && p.skip("to") && p.into(&kind, "case") && len(s.Columns) > 0
		},
		func() bool {
			return p.Accept("change") && named() && p.from() && p.skip("to") && p.into(&kind, "case")
		},
		func() bool {
			kind, s.Columns = string(blueprint.StepFill), nil
			return p.Accept("fill") && p.skip("determiner") && p.Accept("missing") && (p.Accept("cells", "field") || p.Sees("filled with", "within") || named()) &&
				inColumns() && p.from() && p.Accept("filled with") && p.any(func() bool { return p.number(&s.Value) }, func() bool { return p.value(&s.Value) })
		},
	)
	s.Kind = blueprint.StepKind(kind)
	return isFound && p.add(s)
}

// rounding accepts "round the price to 2 decimals". With no column, it is the figures that are rounded.
func (p *parser) rounding() bool {
	s := step{Kind: blueprint.StepRound}
	isBare := p.At("to", "with")
	if !isBare && !p.Accept("round") {
		return false
	}
	p.Skip("result")
	if !isBare && !p.any(func() bool { s.Columns = make([]term, 1); return p.figureName(&s.Columns[0]) }, func() bool { return p.columns(&s.Columns, "column") }) {
		s.Columns = nil
	}
	for i, column := range s.Columns {
		s.Columns[i] = singular(column)
	}
	for _, m := range p.Memory.steps {
		for _, figure := range m.Figures {
			if figure.Func != "count" && (isBare || lexicon().Is("round", p.Peek(-1)) || lexicon().Is("result", p.Peek(-1))) {
				s.Columns = append(s.Columns, term{Text: figure.Name()})
			}
		}
	}
	p.from()
	p.Word("to", "with")
	if s.Value.Text = "0"; !p.Accept("whole number") {
		n, found := p.Number()
		if s.Value = decimal(n); !found || n > 5 || n < 0 || n != float64(int(n)) || !p.Accept("decimals") {
			return false
		}
	}
	return len(s.Columns) > 0 && p.add(s)
}

// headings accepts "make the column names lowercase".
func (p *parser) headings() bool {
	s := step{Kind: blueprint.StepHeadings}
	style := func() bool {
		return p.into(&s.Value.Text, "heading case") || p.into(&s.Value.Text, "case") && s.Value.Text != "title"
	}
	noun := func() bool {
		return p.skip("determiner") && (p.Accept("headings") || p.Peek(-2) == "rename" && p.Word("columns")) && p.from()
	}
	return p.any(func() bool { return style() && noun() }, func() bool { return p.Accept("change", "rename") && noun() && p.skip("to") && style() }) && p.add(s)
}

// lastColumns returns what "it" means after a step that cleans some columns.
func (p *parser) lastColumns() []term {
	if at := len(p.Memory.steps) - 1; at >= 0 && places[p.Memory.steps[at].Kind] == cleans {
		return p.Memory.steps[at].Columns
	}
	return nil
}
