package scriptgoal

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// grouping accepts "group the rows by region", and "per region" beside a figure.
func (p *parser) grouping() bool {
	if p.Accept("group") {
		var column term
		if p.Try(func() bool {
			return !p.ofFiles && !p.Sees("topic") && p.column(&column, "") && isOf("measure", column) && p.from() && p.Sees("by")
		}) {
			p.add(step{Kind: blueprint.StepGroup, Figures: []blueprint.Figure{{Func: "total", Column: singular(column)}}})
		}
		return p.object() && p.Accept("by", "per") && p.groupKeys()
	}
	if p.any(p.possessive, p.shares, p.crowded) {
		return true
	}
	if p.Try(func() bool { return p.Accept("each group") && (p.AtPause() || p.Sees("to", "sort", "within")) }) {
		return p.has(blueprint.StepGroup) && p.add(step{Kind: blueprint.StepGroup})
	}
	if p.Try(func() bool { return p.Accept("one row per") && p.groupKeys() && p.Ahead(p.figures) }) {
		return true
	}
	isAfter := p.follows(blueprint.StepGroup) || p.follows(blueprint.StepDescribe) || p.has(blueprint.StepGroup) && !p.At("by") && !p.has(blueprint.StepFirst)
	return (p.Accept("per") || p.follows(blueprint.StepGroup) && p.Word("each", "every")) && p.groupKeys() && p.from() &&
		(isAfter || p.Ahead(func() bool {
			return p.maybe(func() bool { return p.Word(",", ":") }) && p.skip("filler") && p.figures()
		}))
}

func (p *parser) atPluralLabel() bool {
	one := blueprint.Singular(p.Peek(0))
	return one != p.Peek(0) && (lexicon().Is("label", one) || lexicon().Is("buyer or bought", one) || lexicon().Is("person", one))
}

// crowded accepts "the countries with more than 100 users", where the rows are users.
func (p *parser) crowded() bool {
	c := criterion{Column: term{Text: "count"}, Values: make([]term, 1)}
	p.Skip("show", "question", "determiner")
	isFound := !p.has(blueprint.StepGroup) && p.Ahead(p.atPluralLabel) && p.groupKeys() && (p.Accept("having") || p.Word("have")) &&
		p.into(&c.Op, "operator") && c.Orders() && p.bareNumber(&c.Values[0]) && blueprint.Singular(p.Peek(0)) == p.subject && p.Word(p.Peek(0))
	return isFound && p.add(step{Kind: blueprint.StepGroup, Figures: []blueprint.Figure{{Func: "count"}}}) && p.keeps(c)
}

// shares accepts "how many orders each customer has", and "how much each customer spent".
func (p *parser) shares() bool {
	figure := blueprint.Figure{Func: "count"}
	p.Skip("show", "compute", "question")
	if p.Word("how") && p.Word("much") {
		figure = blueprint.Figure{Func: "total", Column: p.guess("amount")}
	} else if p.Peek(-1) != "how" || !p.Word("many") || !p.rows() {
		return false
	}
	p.Word("did", "does", "has")
	return p.Word("each", "every") && p.groupKeys() && p.Accept("share verb") && p.add(step{Kind: blueprint.StepGroup, Figures: []blueprint.Figure{figure}})
}

// possessive accepts "each student's average score".
func (p *parser) possessive() bool {
	return p.skip("show", "compute", "question") && (p.Word("each", "every") || p.skip("determiner") && p.Ahead(p.atPluralLabel)) &&
		p.groupKeys() && p.from() && p.Accept("with its") && p.figures()
}

func (p *parser) groupKeys() bool {
	s := step{Kind: blueprint.StepGroup}
	p.maybe(func() bool { return p.Accept("several columns") && p.maybe(p.Separator) })
	return p.andList(func() bool {
		var column term
		p.Accept("per")
		if len(s.Columns) > 0 && (p.Sees("figure", "count") || !p.Ahead(p.atLaterKey)) {
			return false
		}
		if unit := p.Peek(0); p.Word("month", "year", "day") {
			column = p.period(unit)
		} else if p.ofFiles && p.Accept("subfolder") {
			column = term{Text: "folder"}
			p.Memory.source.Recursive, p.Memory.depthIsSaid, p.Memory.isAnchored = true, true, true
			p.add(step{Kind: blueprint.StepParent, Columns: []term{{Text: "path"}}, Value: column})
		} else if p.Sees("time unit") || !p.column(&column, "group_by") {
			return false
		} else if column = singular(column); lexicon().Is("person", column.Text) || lexicon().Is("thing", column.Text) {
			column = p.guess(column.Text)
		}
		s.Columns = append(s.Columns, column)
		return true
	}) && p.add(s) && p.maybe(p.furtherKeys)
}

// furtherKeys accepts the end of "per category per month".
func (p *parser) furtherKeys() bool {
	at := len(p.Memory.steps) - 1
	first := p.Memory.steps[at].Columns
	if !p.Word("per") || !p.groupKeys() {
		return false
	}
	p.Memory.steps = slices.Delete(slices.Clone(p.Memory.steps), at, at+1)
	return p.amend(blueprint.StepGroup, func(s *step) { s.Columns = merged(first, s.Columns) })
}

// period notes the step that makes a column "month", "year" or "day", and accepts the date that it comes from.
func (p *parser) period(unit string) term {
	source := term{Text: "modified"}
	if !p.Try(func() bool { return p.Accept("taken from") && p.column(&source, "") && isOf("dated", source) }) && !p.ofFiles {
		source = p.guess("date")
	}
	p.add(step{Kind: blueprint.StepPeriod, Columns: []term{source}, Value: term{Text: unit}})
	return term{Text: unit}
}

// figure accepts one: "the average price", "the number of orders".
func (p *parser) figure(figure *blueprint.Figure) bool {
	*figure = blueprint.Figure{Func: "count"}
	p.Word("the", "a", "their", "its")
	if p.Accept("overall") && !p.Sees("figure", "count") {
		figure.Func = "total"
		return p.column(&figure.Column, "")
	}
	if p.Accept("count") {
		if p.skip("determiner") && p.Accept("unique") {
			figure.Func = "distinct"
			isFound := p.column(&figure.Column, "of")
			figure.Column = p.guessIfLoose(figure.Column)
			return isFound && p.skip("there are")
		}
		if p.Try(func() bool { return p.countedColumn(figure) }) {
			return true
		}
		return p.object() && p.skip("there are")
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
	if !p.into(&figure.Func, "figure") {
		return false
	}
	if p.Sees("count") || p.Sees("countable") && figure.Func == "total" && !p.Ahead(p.atMeasure) {
		return figure.Func == "total" && (p.Sees("count") && p.figure(figure) || p.object() && counts(figure))
	}
	p.Word("of", "for")
	p.Skip("all the", "my")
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
	return isFound && p.add(s) && p.figuresObject()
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

// frequencies accepts "the 10 most common cities", and "how often each color appears".
func (p *parser) frequencies() bool {
	count, rank := term{}, ""
	p.Skip("show", "compute", "question", "determiner")
	p.Word("top")
	hasCount := p.Try(func() bool { return p.count(&count) })
	var column term
	if !p.into(&rank, "frequencies") || !p.skip("every") || !p.column(&column, "group_by") {
		return false
	}
	isOne := singular(column) == column && !hasCount && rank != "all"
	p.Skip("there are", "appears")
	p.add(step{Kind: blueprint.StepGroup, Columns: []term{p.guessIfLoose(column)}, Figures: []blueprint.Figure{{Func: "count"}}})
	if rank != "all" {
		p.add(step{Kind: blueprint.StepSort, Columns: []term{{Text: "count"}}, Descending: []bool{rank == "down"}})
	}
	if isOne {
		count = term{Text: "1"}
	}
	return !hasCount && !isOne || p.add(step{Kind: blueprint.StepFirst, Value: count})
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
	isNamed := p.Accept("statistics")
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
