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
	return p.Word("each", "every") && p.groupKeys() && p.Accept("share verb") && p.from() && p.add(step{Kind: blueprint.StepGroup, Figures: []blueprint.Figure{figure}})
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
		if len(s.Columns) > 0 && (p.Ahead(func() bool { return p.skip("owner") && p.Sees("figure", "count") }) || !p.Ahead(p.atLaterKey) && !p.At("day", "week", "quarter", "weekday")) {
			return false
		}
		if unit := p.Peek(0); p.Accept("weekday") {
			column = p.period("weekday")
		} else if p.Word("month", "year", "day", "week", "quarter") {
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

// period notes the step that makes a column such as "month", and accepts the date that it comes from.
func (p *parser) period(unit string) term {
	var source term
	switch {
	case p.Try(func() bool { return p.Accept("taken from") && p.column(&source, "") && isOf("dated", source) }):
	case p.ofFiles:
		source = term{Text: "modified"}
	default:
		source = p.guess("date")
	}
	if !slices.ContainsFunc(p.Memory.steps, func(m mention) bool {
		return m.Kind == blueprint.StepPeriod && m.Value.Text == unit && m.Columns[0] == source
	}) {
		p.add(step{Kind: blueprint.StepPeriod, Columns: []term{source}, Value: term{Text: unit}})
	}
	return term{Text: unit}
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
