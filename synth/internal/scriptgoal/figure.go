package scriptgoal

import (
	"forge/synth/internal/blueprint"
)

// grouping accepts "group the rows by region", and "per region" beside a figure.
func (p *parser) grouping() bool {
	if p.Accept("group") {
		return p.object() && p.Accept("by") && p.groupKeys()
	}
	if p.Accept("each group") {
		return p.has(blueprint.StepGroup) && p.add(step{Kind: blueprint.StepGroup})
	}
	isAfter := p.follows(blueprint.StepGroup) || p.has(blueprint.StepGroup) && !p.At("by") && !p.has(blueprint.StepFirst)
	return p.Accept("per") && p.groupKeys() && (isAfter || p.Ahead(func() bool { return p.maybe(func() bool { return p.Word(",", ":") }) && p.figures() }))
}

func (p *parser) groupKeys() bool {
	s := step{Kind: blueprint.StepGroup}
	return p.andList(func() bool {
		var column, source term
		p.Accept("per")
		if len(s.Columns) > 0 && (p.Sees("figure", "count") || !p.Ahead(p.atLaterKey)) {
			return false
		}
		if unit := p.Peek(0); p.Word("month", "year") {
			column, source = term{Text: unit}, term{Text: map[bool]string{true: "modified", false: "date"}[p.ofFiles]}
			var named term
			if p.Try(func() bool { return p.Word("of", "from", "using") && p.column(&named, "") && isOf("dated", named) }) {
				source = named
			}
			p.add(step{Kind: blueprint.StepPeriod, Columns: []term{source}, Value: column})
		} else if p.Sees("time unit") || !p.column(&column, "group_by") {
			return false
		}
		s.Columns = append(s.Columns, column)
		return true
	}) && p.add(s)
}

// figure accepts one: "the average price", "the number of orders".
func (p *parser) figure(figure *blueprint.Figure) bool {
	*figure = blueprint.Figure{Func: "count"}
	p.Word("the", "a", "their")
	if p.Accept("count") {
		if p.skip("determiner") && p.Accept("unique") {
			figure.Func = "distinct"
			isFound := p.column(&figure.Column, "of")
			figure.Column = singular(figure.Column)
			return isFound
		}
		return p.object() && p.skip("there are")
	}
	if !p.into(&figure.Func, "figure") {
		return false
	}
	if p.Sees("count") {
		return figure.Func == "total" && p.figure(figure)
	}
	p.Word("of", "for")
	isFound := !p.Sees("figure") && p.column(&figure.Column, "of")
	figure.Column = singular(figure.Column)
	return isFound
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
	p.Skip("show", "compute")
	s := step{Kind: blueprint.StepGroup}
	isFound := p.andList(func() bool {
		var figure blueprint.Figure
		var functions []string
		// Figures before the last share its column.
		for p.Try(func() bool {
			return p.skip("owner") && p.into(&figure.Func, "figure") && p.Separator() && p.skip("owner") && p.Sees("figure")
		}) {
			functions = append(functions, figure.Func)
		}
		if !p.Try(func() bool { return p.figure(&figure) }) {
			return p.sameFigure(&s)
		}
		for _, function := range functions {
			s.Figures = append(s.Figures, blueprint.Figure{Func: function, Column: figure.Column})
		}
		s.Figures = append(s.Figures, figure)
		return len(functions) == 0 || figure.Func != "count"
	})
	p.Memory.lists = p.ofFiles
	return isFound && p.from() && p.add(s)
}

// sameFigure accepts a further column for the last figure: "the sum of price and quantity".
func (p *parser) sameFigure(s *step) bool {
	var column term
	if len(s.Figures) == 0 || s.Figures[len(s.Figures)-1].Func == "count" || !p.Ahead(p.atLaterKey) || !p.column(&column, "") || !isOf("measure", column) {
		return false
	}
	s.Figures = append(s.Figures, blueprint.Figure{Func: s.Figures[len(s.Figures)-1].Func, Column: column})
	return true
}

// statistics accepts "summary statistics for every numeric column", with or without a list of them.
func (p *parser) statistics() bool {
	p.Skip("show", "compute", "determiner", "plain")
	first := p.Pos
	isNamed := p.Accept("statistics")
	isListed := p.Try(func() bool {
		p.Word("(", ":", "like", "including")
		return p.andList(func() bool { return p.skip("owner") && p.Accept("statistic", "figure") }) && p.maybe(func() bool { return p.Word(")") })
	})
	start := p.Pos
	s := step{Kind: blueprint.StepDescribe}
	isAll := p.Try(func() bool { return p.maybe(func() bool { return p.Accept("about") }) && p.Accept("numeric columns") })
	if !isAll && p.Accept("about") && !p.any(p.source, func() bool { return p.columns(&s.Columns, "of") }) {
		p.Pos = start
	}
	hasSpread := says("spread", p.Words(first, start))
	if isListed && !isNamed && !isAll && p.follows(blueprint.StepDescribe) && p.Pos == start {
		return p.amend(blueprint.StepDescribe, func(*step) {})
	}
	return (isNamed || isListed && (isAll || hasSpread && p.Pos > start)) && p.add(s)
}
