package scriptgoal

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// figure accepts one: "the average price", "the number of orders".
func (p *parser) figure(figure *blueprint.Figure) bool {
	*figure = blueprint.Figure{Func: "count"}
	p.Word("the", "a", "their", "its", "my", "our")
	if p.Accept("overall") && !p.Sees("figure", "count") {
		figure.Func = "total"
		return p.column(&figure.Column, "")
	}
	if p.Accept("count") {
		return p.counted(figure)
	}
	if p.Try(func() bool {
		return !p.ofFiles && p.Accept("topic") && p.Word("count", "counts") && !p.Sees("object but keys")
	}) {
		return true
	}
	if p.Accept("how much") {
		figure.Func, figure.Column = "total", p.guess("amount")
		return true
	}
	if p.Try(func() bool {
		return p.into(&figure.Func, "figure of times") && p.column(&figure.Column, "") && isOf("timed", singular(figure.Column))
	}) {
		return true
	}
	if *figure = (blueprint.Figure{}); !p.into(&figure.Func, "figure") {
		return false
	}
	if p.Peek(-1) != "total" && p.Try(func() bool {
		return p.skip("of text", "owner") && p.Word("count") && p.skip("field") && (p.AtPause() || p.Sees("per", "within")) && !p.At("of")
	}) {
		figure.Column.Text = "count"
		return true
	}
	if p.Sees("count") || p.Sees("countable") && figure.Func == "total" && !p.Ahead(p.atMeasure) {
		return figure.Func == "total" && (p.Sees("count") && p.figure(figure) || p.object() && counts(figure))
	}
	return p.measuredColumn(figure)
}

// measuredColumn accepts what a total or an average is of.
func (p *parser) measuredColumn(figure *blueprint.Figure) bool {
	p.Word("of", "for")
	p.Skip("all the", "my")
	// "Remove duplicates and sum their amounts" asks to merge them.
	if p.At("their") && p.follows(blueprint.StepUnique) {
		return false
	}
	if word := p.Peek(0); p.Try(func() bool { return p.Accept("measure participle") && !p.Sees("column", "field") }) {
		figure.Column = p.guess(map[bool]string{true: "quantity", false: "amount"}[word == "sold" || word == "shipped"])
		return lexicon().Is("of amounts", word)
	}
	if p.Try(func() bool {
		return p.skip("owner") && p.Word("total", "totals") && p.skip("field") && !p.Sees("column", "count")
	}) {
		figure.Column.Text = "total"
		return true
	}
	if noun := blueprint.Singular(p.Peek(0)); noun != p.Peek(0) && lexicon().Is("sum of money", noun) {
		figure.Column = p.guess("amount")
		return p.object()
	}
	isFound := (!p.Sees("figure") || p.Ahead(p.atMarkedWord)) && p.column(&figure.Column, "of")
	figure.Column = p.guessIfLoose(figure.Column)
	return isFound && p.skip("measure participle")
}

// counted accepts what follows "the number of".
func (p *parser) counted(figure *blueprint.Figure) bool {
	if p.skip("determiner") && p.Accept("unique") {
		figure.Func = "distinct"
		isFound := p.column(&figure.Column, "of")
		figure.Column = p.guessIfLoose(figure.Column)
		return isFound && p.skip("there are")
	}
	return p.Try(func() bool { return p.countedColumn(figure) }) || p.object() && p.skip("there are")
}

// countedColumn accepts what is counted if that is not the rows: hours, or the customers in a file of orders.
func (p *parser) countedColumn(figure *blueprint.Figure) bool {
	noun := blueprint.Singular(p.Peek(0))
	switch {
	case p.ofFiles:
		return false
	case p.Sees("uncounted"):
		figure.Func = "total"
	case lexicon().Is("buyer or bought", noun) && noun != p.subject && lexicon().Is("of money", p.subject+"s") || noun == "customer" && p.subject == "order":
		figure.Func = "distinct"
	default:
		return false
	}
	isFound := p.column(&figure.Column, "")
	figure.Column = p.guessIfLoose(figure.Column)
	return isFound && p.skip("measure participle", "there are")
}

func counts(figure *blueprint.Figure) bool {
	figure.Func = "count"
	return true
}

func (p *parser) atMeasure() bool {
	var column term
	return p.column(&column, "") && isOf("measure", singular(column))
}

// guessIfLoose treats as a guess a word that speaks of a column and may not be its name: "spending", "customers".
func (p *parser) guessIfLoose(column term) term {
	column = p.usual(singular(column))
	if lexicon().Is("loose column", column.Text) && !lexicon().Is("field", p.Peek(-1)) && !p.ofFiles {
		return p.guess(column.Text)
	}
	return column
}

// figureName accepts a figure as the name of a column that an earlier step made.
func (p *parser) figureName(column *term) bool {
	var figure blueprint.Figure
	if !p.has(blueprint.StepGroup) {
		return false
	}
	if p.Try(func() bool { return p.figure(&figure) }) {
		*column = term{Text: figure.Name()}
		return true
	}
	*column = term{}
	return p.skip("owner") && p.into(&column.Text, "figure")
}

// figures accepts "work out the min and max price and the total amount".
func (p *parser) figures() bool {
	p.Skip("show", "compute", "question", "report of")
	s := step{Kind: blueprint.StepGroup}
	var unit string
	if p.Try(func() bool {
		return p.skip("determiner") && p.into(&unit, "periodic") && p.Sees("figure", "count", "measure")
	}) {
		s.Columns = []term{p.period(unit)}
	}
	isFound := p.andList(func() bool {
		return p.any(func() bool { return p.sharedFigures(&s) }, func() bool { return p.sameFigure(&s) }, func() bool { return p.bareFigure(&s) })
	})
	p.Memory.lists = p.ofFiles
	return isFound && datesFigures(s.Figures) && p.add(s) && p.figuresObject()
}

// datesFigures makes the least and the greatest of a date the earliest and the latest, and fails for its sum or mean.
func datesFigures(figures []blueprint.Figure) bool {
	for i, f := range figures {
		if isOf("dated", f.Column) && f.Func != "distinct" {
			figures[i].Func = map[string]string{"min": "earliest", "max": "latest", "earliest": "earliest", "latest": "latest"}[f.Func]
		} else if f.OfDates() {
			return false
		}
	}
	return !slices.ContainsFunc(figures, func(f blueprint.Figure) bool { return f.Func == "" })
}

// figuresObject accepts the rows that figures are of.
func (p *parser) figuresObject() bool {
	return p.maybe(func() bool {
		p.Word("of", "for", "across", "among", "in", "from")
		start := p.Pos
		return lexicon().Is("figures of", p.Peek(-1)) && !p.Sees("every") && !p.ofFiles && p.object() && p.Pos > start
	})
}

// sharedFigures accepts one figure, or several of one column: "the min, max and count of the price".
func (p *parser) sharedFigures(s *step) bool {
	var figure blueprint.Figure
	var functions []string
	for p.Try(func() bool {
		return p.skip("owner") && p.into(&figure.Func, "figure") && p.Separator() && p.skip("owner") && p.Sees("figure", "count")
	}) {
		functions = append(functions, figure.Func)
	}
	isCounted := len(functions) > 0 && p.Try(func() bool { return p.Word("count") && p.Word("of", "for") && p.column(&figure.Column, "of") })
	if isCounted {
		figure.Func = "count"
	} else if !p.figure(&figure) || len(functions) > 0 && figure.Func == "count" {
		return false
	}
	for _, function := range functions {
		s.Figures = append(s.Figures, blueprint.Figure{Func: function, Column: figure.Column})
	}
	if isCounted {
		figure.Column = term{}
	}
	s.Figures = append(s.Figures, figure)
	return true
}

// bareFigure accepts a figure with no column, "and the average", or a column with no figure, "revenue per region".
func (p *parser) bareFigure(s *step) bool {
	figure := blueprint.Figure{Func: "total"}
	if p.skip("owner") && p.into(&figure.Func, "figure") {
		figure.Column = p.lastMeasure(*s)
		isClear := figure.Column.Text != "amount" || figure.Func == "total" || figure.Func == "average"
		return (p.AtPause() || p.Sees("per", "within", "to")) && isClear && addFigure(s, figure)
	}
	isSize := p.ofFiles && p.At("size", "sizes", "disk") && says("subfolder", p.Words(p.Pos, p.Pos+6))
	if len(s.Figures) > 0 || (!p.Sees("summable") || p.ofFiles) && !isSize || !p.column(&figure.Column, "") || !p.skip("measure participle") || !p.Sees("per") && s.Columns == nil {
		return false
	}
	figure.Column = p.guessIfLoose(figure.Column)
	return !p.Ahead(func() bool { return p.Accept("per") && p.Sees("measure") }) && p.assume("A number for each group is its total.") && addFigure(s, figure)
}

func addFigure(s *step, figure blueprint.Figure) bool {
	s.Figures = append(s.Figures, figure)
	return true
}

// lastMeasure returns the column of the latest figure, or else a guess.
func (p *parser) lastMeasure(s step) term {
	for _, figure := range slices.Backward(s.Figures) {
		if figure.Column.Text != "" {
			return figure.Column
		}
	}
	if p.ofFiles {
		return term{Text: "size"}
	}
	if lexicon().Is("measure", p.subject) {
		return p.guess(p.subject)
	}
	return p.guess("amount")
}

// sameFigure accepts a further column for the last figure: "the sum of price and quantity".
func (p *parser) sameFigure(s *step) bool {
	var column term
	if len(s.Figures) == 0 || s.Figures[len(s.Figures)-1].Func == "count" || !p.Ahead(p.atLaterKey) || !p.column(&column, "") || !isOf("measure", column) && !lexicon().Is("field", p.Peek(-1)) {
		return false
	}
	s.Figures = append(s.Figures, blueprint.Figure{Func: s.Figures[len(s.Figures)-1].Func, Column: column})
	return true
}

// statistics accepts "summary statistics for every numeric column", with or without a list of them.
func (p *parser) statistics() bool {
	p.Skip("show", "compute", "question", "determiner", "plain", "report of")
	isAllFirst := p.Try(func() bool {
		return p.maybe(p.Separator) && p.skip("about") && p.Accept("numeric columns") && p.from() && p.maybe(p.Separator) && p.skip("of text", "show", "compute", "determiner")
	})
	first := p.Pos
	isNamed := p.Accept("statistics") && !p.Sees("script noun")
	isListed := p.Try(func() bool {
		p.Word("(", ":", "like", "including")
		return p.andList(func() bool { return p.skip("owner") && p.Accept("statistic", "figure") }) && p.listEnd() && p.maybe(func() bool { return p.Word(")") })
	})
	start := p.Pos
	s := step{Kind: blueprint.StepDescribe}
	isAll := isAllFirst || p.Try(func() bool { return p.maybe(func() bool { return p.Accept("about") }) && p.Accept("numeric columns") })
	if !isAll && p.Accept("about") && !p.any(p.source, func() bool { return p.Sees("topic") && !p.Ahead(p.atMeasure) && p.object() }, func() bool { return p.columns(&s.Columns, "of") }) {
		p.Pos = start
	}
	hasSpread := says("spread", p.Words(first, start))
	if isListed && !isNamed && !isAll && p.follows(blueprint.StepDescribe) && p.Pos == start {
		return p.amend(blueprint.StepDescribe, func(*step) {})
	}
	return (isNamed || isListed && (isAll || hasSpread && p.Pos > start)) && p.add(s)
}
