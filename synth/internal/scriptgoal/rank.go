package scriptgoal

import (
	"cmp"
	"strings"

	"forge/synth/internal/blueprint"
)

// someRows is how many "the largest orders" are.
var someRows = term{Text: "10", Option: "count", IsDefault: true}

// limit accepts "the first 10 rows", "the top 5 by score" and "the 3 cheapest products".
func (p *parser) limit() bool {
	count, rank := term{Text: "1"}, ""
	p.Skip("keep", "show", "only", "limit", "question")
	p.Word("the")
	isLimit := lexicon().Is("limit", p.Peek(-2), p.Peek(-1)) || lexicon().Is("limit", p.Peek(-1))
	hasRank := p.into(&rank, "end")
	hasCount := p.Try(func() bool { return !p.At("one") && p.count(&count) })
	if !hasCount {
		count = term{Text: "1"}
	}
	var superlative string
	p.into(&superlative, "superlative")
	var column term
	if superlative != "" && p.Try(func() bool { return hasCount && p.Ahead(p.atMeasure) && p.column(&column, "") && !p.Sees("by") }) {
		column = p.guessIfLoose(column)
	}
	noun := p.rankedNoun(hasRank)
	p.any(func() bool {
		figure := blueprint.Figure{Func: "total"}
		if len(noun) == 0 || p.has(blueprint.StepGroup) || !p.into(&figure.Column.Text, "most of") {
			return false
		}
		superlative, column = "down", term{Text: figure.Name()}
		p.guess(figure.Column.Text)
		return p.add(step{Kind: blueprint.StepGroup, Columns: []term{p.guessIfLoose(term{Text: noun[0]})}, Figures: []blueprint.Figure{figure}})
	}, func() bool {
		return p.Accept("with the") && p.into(&superlative, "superlative") && p.rankedBy(&column, noun)
	},
		func() bool {
			return p.Accept("by") && p.maybe(func() bool { return p.into(&superlative, "superlative") }) && p.rankedBy(&column, noun)
		})
	if !hasRank && superlative == "" && !isLimit || !hasCount && len(noun) == 0 || p.Sees("field", "time unit") {
		return false
	}
	if !hasCount && noun[0] != blueprint.Singular(noun[0]) {
		count = someRows
	}
	return p.ranks(rank, superlative, column, count) && p.maybe(p.bestOfEach)
}

// rankedNoun accepts what is ranked: rows, or what groups them, as in "which month" and "the product category".
func (p *parser) rankedNoun(hasRank bool) []string {
	start := p.Pos
	p.object()
	if p.Pos > start && !p.Sees("label") {
		return p.Words(start, p.Pos)
	}
	p.Pos = start
	var key term
	if unit := p.Peek(0); !hasRank && p.Word("month", "year", "day") {
		return []string{p.period(unit).Text}
	}
	if p.Sees("label", "person", "thing", "topic") && p.Try(func() bool { return p.column(&key, "") }) {
		return []string{key.Text}
	}
	return nil
}

// bestOfEach accepts the end of "the latest record for each user", and keeps the first of each in place of the first.
func (p *parser) bestOfEach() bool {
	var columns []term
	last := p.Memory.steps[len(p.Memory.steps)-1]
	return last.Kind == blueprint.StepFirst && last.Value.Text == "1" && !p.At("by") && p.Accept("per") && p.columns(&columns, "key") &&
		p.amend(blueprint.StepFirst, func(s *step) { *s = step{Kind: blueprint.StepUnique, Columns: columns} })
}

// rankedBy accepts the column of a ranking. In "top customers by total amount", the noun is what to group by.
func (p *parser) rankedBy(column *term, noun []string) bool {
	var figure blueprint.Figure
	if len(noun) == 0 || lexicon().Is("row", noun[0]) || p.has(blueprint.StepGroup) || !p.Try(func() bool { return p.rankingFigure(&figure, noun[0]) }) {
		return p.any(func() bool { return p.figureName(column) }, func() bool { return p.column(column, "sort_by") })
	}
	*column = term{Text: figure.Name()}
	return p.add(step{Kind: blueprint.StepGroup, Columns: []term{p.guessIfLoose(term{Text: noun[0]})}, Figures: []blueprint.Figure{figure}})
}

// rankingFigure accepts a figure, or what surely adds up over the noun's rows: the "revenue" of "regions".
func (p *parser) rankingFigure(figure *blueprint.Figure, noun string) bool {
	if p.Try(func() bool { return p.figure(figure) && !figure.OfDates() && !isOf("dated", figure.Column) }) {
		return true
	}
	noun = blueprint.Singular(noun)
	if *figure = (blueprint.Figure{Func: "count"}); p.Sees("countable") && !p.Ahead(p.atMeasure) {
		return p.Accept("countable")
	}
	figure.Func = "total"
	isFound := (lexicon().Is("label", noun) || lexicon().Is("buyer or bought", noun)) && p.Sees("summable") && p.column(&figure.Column, "")
	figure.Column = p.guessIfLoose(figure.Column)
	return isFound && p.skip("measure participle") && p.assume("The rows of each "+noun+" are added up before they are ranked.")
}

// ranks notes the steps that keep some rows from one end, of an order if one is named.
func (p *parser) ranks(end, superlative string, column, count term) bool {
	if column.Text == "" && superlative != "" {
		if column = p.impliedColumn(superlative); column.Text == "" {
			return false
		}
	}
	if column.Text == "" {
		if end == "top" && !p.has(blueprint.StepSort) && p.has(blueprint.StepGroup) {
			return p.ranks("", "down", term{}, count)
		}
		if end == "top" && !p.Memory.isDirected {
			p.amend(blueprint.StepSort, p.highestFirst)
		}
		return p.add(step{Kind: map[bool]blueprint.StepKind{true: blueprint.StepLast, false: blueprint.StepFirst}[end == "last" || end == "bottom"], Value: count})
	}
	direction := cmp.Or(firstWord(superlative), map[string]string{"top": "down", "last": "down"}[end])
	p.add(step{Kind: blueprint.StepSort, Columns: []term{column}, Descending: []bool{descends(direction, column)}})
	p.maybe(p.direction)
	return p.add(step{Kind: blueprint.StepFirst, Value: count})
}

// highestFirst turns round a sorting by a number, whose "top" is its high end.
func (p *parser) highestFirst(s *step) {
	if column := s.Columns[0]; isOf("measure", column) || lexicon().Is("figure", strings.Split(column.Text, "_")[0]) {
		s.Descending = append([]bool{true}, s.Descending[1:]...)
		p.assume("The top rows are those with the highest " + column.Text + ".")
	}
}
