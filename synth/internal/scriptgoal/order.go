package scriptgoal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// sorting accepts "sort the rows by price, highest first, then by name".
func (p *parser) sorting() bool {
	var overall string
	if !p.Accept("sort") && !p.Ahead(func() bool { return p.Accept("direction") && p.Word("of", "by") && !p.follows(blueprint.StepSort) }) && (!p.ofFiles || !p.Memory.lists || !p.At("by") || p.has(blueprint.StepGroup)) {
		return false
	}
	if lexicon().Is("ranking", p.Peek(-1)) {
		overall = "down"
	}
	if !p.Try(func() bool { return p.Accept("result") && (p.Sees("by", "direction") || p.AtPause()) }) {
		p.object()
	}
	isAlphabetical := p.Sees("alphabetical")
	p.into(&overall, "direction")
	s := step{Kind: blueprint.StepSort}
	if !p.Try(func() bool {
		return (p.Accept("by") || p.Word("of")) && p.maybe(func() bool { return p.Accept("several columns") && p.maybe(p.Separator) }) && p.sortKey(&s, overall)
	}) {
		return (p.AtPause() || p.Sees("within") && p.Ahead(func() bool { return p.from() && p.AtPause() })) && !p.At(":", "(") && p.impliedSort(overall, isAlphabetical)
	}
	for len(s.Columns) < 5 && p.Try(func() bool {
		isJoined := p.Word(",")
		isJoined = p.Word("and") || isJoined
		isJoined = p.Word("then") || isJoined
		isSure := p.Accept("by")
		return isJoined && (isSure || p.Ahead(p.atLaterKey)) && p.sortKey(&s, overall)
	}) {
		continue
	}
	p.Memory.lists = p.ofFiles
	return p.add(s)
}

// impliedSort notes a sorting by the one column that the goal can mean.
func (p *parser) impliedSort(direction string, isAlphabetical bool) bool {
	column := p.impliedColumn("down")
	for _, m := range p.Memory.steps {
		if len(m.Columns) == 1 && (m.Kind == blueprint.StepSelect || m.Kind == blueprint.StepGroup && isAlphabetical) {
			column = m.Columns[0]
		}
	}
	switch {
	case column.Text != "":
	case isAlphabetical:
		column = p.guess("name")
	case direction == "new" || direction == "old":
		column = p.impliedColumn("new date modified")
	case p.ofFiles:
		return false
	default:
		column = asked("sort_by")
	}
	return p.add(step{Kind: blueprint.StepSort, Columns: []term{column}, Descending: []bool{descends(direction, column)}})
}

// atLaterKey accepts a column that surely begins no other clause.
func (p *parser) atLaterKey() bool {
	var column term
	isVerb, isKnown, start := p.Sees("also verb"), p.Sees("column", "owner"), p.Pos
	return !p.Sees("direction") && p.column(&column, "") && (p.ofFiles || isKnown || p.Pos == start+1) && (!isVerb && (isKnown || !p.Sees("sure object")) || !p.Sees("object"))
}

func (p *parser) sortKey(s *step, direction string) bool {
	var column term
	p.into(&direction, "direction")
	if !p.any(func() bool { return p.figureName(&column) }, func() bool { return p.column(&column, "sort_by") }) {
		return false
	}
	p.maybe(func() bool {
		isBracketed := p.Word("(")
		p.Word(",", "-")
		return p.into(&direction, "direction") && (!isBracketed || p.Word(")"))
	})
	p.Memory.isDirected = direction != ""
	s.Columns, s.Descending = append(s.Columns, column), append(s.Descending, descends(direction, column))
	return true
}

// descends reports whether a direction puts a column's high values first. The oldest have low dates, but high ages.
func descends(direction string, column term) bool {
	isAge := blueprint.ColumnKey(column.Text) == "age"
	return direction == "down" || direction == "old" && isAge || direction == "new" && !isAge
}

// direction accepts "largest first", apart from any sorting or in place of it.
func (p *parser) direction() bool {
	var direction, implied string
	p.Skip("direction lead", "determiner")
	p.Ahead(func() bool { return p.into(&implied, "superlative") })
	isAlphabetical := p.Sees("alphabetical")
	if p.Try(func() bool {
		var column term
		return p.Accept("superlative") && p.maybe(func() bool {
			return p.rows() || p.Accept("files") || p.Sees("column") && !p.At("first") && p.column(&column, "")
		}) && p.Accept("at the top")
	}) {
		direction = firstWord(implied)
	} else if !p.into(&direction, "direction") {
		return false
	}
	if isAlphabetical && !p.follows(blueprint.StepSort) {
		return p.impliedSort(direction, true)
	}
	p.Memory.isDirected = true
	if p.follows(blueprint.StepSort) {
		return p.amend(blueprint.StepSort, func(s *step) { s.Descending = slices.Repeat([]bool{descends(direction, s.Columns[0])}, len(s.Columns)) })
	}
	column := p.impliedColumn(cmp.Or(implied, direction))
	return column.Text != "" && p.add(step{Kind: blueprint.StepSort, Columns: []term{column}, Descending: []bool{descends(direction, column)}})
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

// impliedColumn returns the column that a superlative ranks by when none is named. The superlative's value is a
// direction, and then perhaps a column of rows and one of files.
func (p *parser) impliedColumn(superlative string) term {
	words := append(strings.Fields(superlative), "", "", "")
	for _, m := range slices.Backward(p.Memory.steps) {
		if len(m.Figures) == 1 && superlative != "" && words[0] != "old" && words[0] != "new" {
			return term{Text: m.Figures[0].Name()}
		}
	}
	if p.ofFiles {
		return term{Text: words[2]}
	}
	if measure, found := lexicon().Lookup("measure of", p.Memory.noun); found && words[1] == "-" && (measure == "age") == (words[0] == "old") {
		return p.guess(measure)
	}
	if words[0] == "old" {
		return p.guess("date")
	}
	if words[1] == "-" || words[1] == "" {
		return term{}
	}
	return p.guess(words[1])
}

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
	start := p.Pos
	var column term
	if superlative != "" && p.Try(func() bool { return hasCount && p.Ahead(p.atMeasure) && p.column(&column, "") && !p.Sees("by") }) {
		start, column = p.Pos, p.guessIfLoose(column)
	}
	p.object()
	noun := p.Words(start, p.Pos)
	if len(noun) == 0 || p.Sees("label") {
		var key term
		if p.Pos = start; p.At("month", "year", "day") && !hasRank {
			noun = []string{p.Peek(0)}
			p.Pos++
			p.period(noun[0])
		} else if p.Sees("label", "person", "thing", "topic") && p.Try(func() bool { return p.column(&key, "") }) {
			noun = []string{key.Text}
		}
	}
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
	if p.Try(func() bool { return p.figure(figure) }) {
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
