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
	if !p.Accept("sort") {
		return false
	}
	p.object()
	p.into(&overall, "direction")
	s := step{Kind: blueprint.StepSort}
	if !p.Accept("by") || !p.sortKey(&s, overall) {
		return false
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

// atLaterKey accepts a column that surely begins no other clause.
func (p *parser) atLaterKey() bool {
	var column term
	isVerb, isKnown, start := p.Sees("also verb"), p.Sees("column", "owner"), p.Pos
	return !p.Sees("direction") && p.column(&column, "") && (p.ofFiles || isKnown || p.Pos == start+1) && (!isVerb || !p.Sees("object"))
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
	p.Ahead(func() bool { return p.into(&implied, "superlative") })
	if !p.into(&direction, "direction") {
		return false
	}
	if p.follows(blueprint.StepSort) {
		return p.amend(blueprint.StepSort, func(s *step) { s.Descending = slices.Repeat([]bool{descends(direction, s.Columns[0])}, len(s.Columns)) })
	}
	column := p.impliedColumn(implied)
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
	return term{Text: strings.Trim(words[1], "-")}
}

// limit accepts "the first 10 rows", "the top 5 by score" and "the 3 cheapest products".
func (p *parser) limit() bool {
	count, rank := term{Text: "1"}, ""
	p.Skip("keep", "show", "only", "limit")
	p.Word("the")
	isLimit := lexicon().Is("limit", p.Peek(-2), p.Peek(-1)) || lexicon().Is("limit", p.Peek(-1))
	hasRank := p.into(&rank, "end")
	hasCount := p.Try(func() bool { return p.count(&count) })
	if !hasCount {
		count = term{Text: "1"}
	}
	var superlative string
	p.into(&superlative, "superlative")
	start := p.Pos
	var column term
	if superlative != "" && p.Try(func() bool { return hasCount && p.Sees("measure") && p.column(&column, "") }) {
		start = p.Pos
	}
	p.object()
	noun := p.Words(start, p.Pos)
	p.any(func() bool {
		return p.Accept("with the") && p.into(&superlative, "superlative") && p.rankedBy(&column, noun)
	},
		func() bool {
			return p.Accept("by") && p.maybe(func() bool { return p.into(&superlative, "superlative") }) && p.rankedBy(&column, noun)
		})
	if !hasRank && superlative == "" && !isLimit || !hasCount && (len(noun) == 0 || noun[0] != blueprint.Singular(noun[0])) {
		return false
	}
	return p.ranks(rank, superlative, column, count)
}

// rankedBy accepts the column of a ranking. In "top customers by total amount", the noun is what to group by.
func (p *parser) rankedBy(column *term, noun []string) bool {
	var figure blueprint.Figure
	if len(noun) == 0 || lexicon().Is("row", noun[0]) || p.has(blueprint.StepGroup) || !p.Try(func() bool { return p.figure(&figure) }) {
		return p.any(func() bool { return p.figureName(column) }, func() bool { return p.column(column, "sort_by") })
	}
	*column = term{Text: figure.Name()}
	return p.add(step{Kind: blueprint.StepGroup, Columns: []term{singular(term{Text: noun[0]})}, Figures: []blueprint.Figure{figure}})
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
		return p.add(step{Kind: map[bool]blueprint.StepKind{true: blueprint.StepLast, false: blueprint.StepFirst}[end == "last" || end == "bottom"], Value: count})
	}
	direction := cmp.Or(firstWord(superlative), map[string]string{"top": "down", "last": "down"}[end])
	p.add(step{Kind: blueprint.StepSort, Columns: []term{column}, Descending: []bool{descends(direction, column)}})
	p.maybe(p.direction)
	return p.add(step{Kind: blueprint.StepFirst, Value: count})
}

func (p *parser) duplicates() bool {
	s := step{Kind: blueprint.StepUnique}
	isBare := false
	switch {
	case p.Accept("dedupe"):
		p.object()
	case p.Try(func() bool { return p.Accept("discard", "without") && p.skip("determiner") && p.Accept("duplicate") }):
		p.duplicated(&s)
	case p.Try(func() bool { return p.Accept("show", "keep") && p.skip("determiner", "only") && p.Accept("duplicate") }):
		s.Kind = blueprint.StepRepeated
		p.duplicated(&s)
	case p.skip("keep", "show", "only", "determiner") && p.Accept("unique"):
		isBare = p.duplicated(&s)
	default:
		return false
	}
	p.from()
	if len(s.Columns) == 0 && p.Accept("keyed by") && !p.columns(&s.Columns, "key") {
		return false
	}
	return p.add(s) && (!isBare || p.add(step{Kind: blueprint.StepSelect, Columns: s.Columns}))
}

// duplicated accepts what follows "duplicate", and reports whether that is a column and not the rows.
func (p *parser) duplicated(s *step) bool {
	if p.Try(func() bool { return p.Accept("cells") && p.Word("in", "of", "from") && p.columns(&s.Columns, "key") }) {
		return true
	}
	if p.Try(func() bool { return p.rows() && p.from() && p.Sees("keyed by") }) || p.Accept("row") || p.Sees("topic") && p.topic() {
		return false
	}
	var column term
	if !p.column(&column, "") {
		return false
	}
	s.Columns = []term{singular(column)}
	return true
}

// survivor accepts which of the duplicates stays.
func (p *parser) survivor() bool {
	var which string
	return p.Accept("keep") && p.skip("only", "determiner") && p.into(&which, "survivor") &&
		p.amend(blueprint.StepUnique, func(s *step) { s.Value.Text = which })
}
