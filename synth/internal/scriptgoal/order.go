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
	if !p.sortVerb() {
		return false
	}
	if lexicon().Is("ranking", p.Peek(-1)) {
		overall = "down"
	}
	if !p.Try(func() bool { return p.Accept("result") && (p.Sees("by", "direction") || p.AtPause()) }) {
		p.object()
	}
	isAlphabetical := p.Sees("alphabetical")
	isRanged := p.into(&overall, "direction") && p.Peek(-2) == "to" && p.Ahead(func() bool { return p.Sees("column") && p.atLaterKey() })
	s := step{Kind: blueprint.StepSort}
	if !p.Try(func() bool {
		return (isRanged || p.Accept("by") || p.Word("of")) && p.maybe(func() bool { return p.Accept("several columns") && p.maybe(p.Separator) }) && p.sortKey(&s, overall)
	}) {
		return (p.AtPause() || p.Sees("to") && p.Ahead(p.output) || p.Sees("within") && p.Ahead(func() bool { return p.from() && p.AtPause() })) && !p.At(":", "(") && p.impliedSort(overall, isAlphabetical)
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

// sortVerb accepts what opens a sorting. Some need no verb: "in descending order of price", "list the files by size".
func (p *parser) sortVerb() bool {
	return p.Try(func() bool {
		return p.Word("put", "puts", "list", "lists") && p.plainObject() && p.Word("in") && p.Word("order") && p.At("of", "by")
	}) || p.Accept("sort") || p.Try(func() bool {
		return p.Word("in") && p.Word("order") && p.At("of", "by") && !p.follows(blueprint.StepSort)
	}) ||
		p.Ahead(func() bool { return p.Accept("direction") && p.Word("of", "by") && !p.follows(blueprint.StepSort) }) ||
		p.ofFiles && p.Memory.lists && p.At("by") && !p.has(blueprint.StepGroup)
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
	return !p.Sees("direction") && p.column(&column, "") && (p.ofFiles || isKnown || p.Pos == start+1 || lexicon().Is("field", p.Peek(-1))) && (!isVerb && (isKnown || !p.Sees("sure object")) || !p.Sees("object"))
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
	if column.Text == "" && p.follows(blueprint.StepKeep) && (direction == "up" || direction == "down") {
		// In "quantity under 10, lowest first", one number has been named.
		if tests := slices.Concat(p.Memory.steps[len(p.Memory.steps)-1].Where...); len(tests) == 1 && tests[0].Orders() && !p.ofFiles {
			column = tests[0].Column
		}
	}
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
