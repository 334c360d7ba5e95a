package scriptgoal

import (
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// duplicates accepts the removal of duplicates, or a search for them.
func (p *parser) duplicates() bool {
	s := step{Kind: blueprint.StepUnique}
	isBare := false
	switch {
	case p.Try(func() bool {
		return p.skip("with", "determiner") && p.Accept("duplicate") && p.skip("row", "is") && p.Accept("taken out")
	}):
	case p.Accept("dedupe"):
		if p.Sees("topic") || !p.Sees("column") && !p.atKnownPlural() || !p.Try(func() bool { return p.duplicated(&s) && !p.Sees("format") }) {
			s.Columns = nil
			p.plainObject()
		}
	case p.Try(func() bool { return p.skip("keep", "only") && p.Accept("one row per") }):
		return p.columns(&s.Columns, "key") && p.add(s)
	case p.Try(func() bool { return p.rowsAlike(&s) }):
		return p.add(s)
	case p.Try(func() bool {
		return (p.discards() || p.Accept("without")) && p.skip("determiner") && p.Accept("duplicate")
	}):
		p.duplicated(&s)
	case p.Try(func() bool { return p.Accept("show", "keep") && p.skip("determiner", "only") && p.Accept("duplicate") }):
		s.Kind = blueprint.StepRepeated
		p.duplicated(&s)
	case p.skip("keep", "show", "only", "determiner", "question", "report of") && p.Accept("unique"):
		isBare = p.duplicated(&s)
	default:
		return false
	}
	p.from()
	if len(s.Columns) == 0 {
		p.maybe(func() bool { return p.keys(&s) })
	}
	if isBare && p.Try(func() bool { return p.maybe(p.Separator) && p.Accept("with counts") }) {
		return p.add(step{Kind: blueprint.StepGroup, Columns: s.Columns, Figures: []blueprint.Figure{{Func: "count"}}})
	}
	return p.add(s) && (!isBare || p.add(step{Kind: blueprint.StepSelect, Columns: s.Columns}))
}

// keys accepts the columns that tell rows apart.
func (p *parser) keys(s *step) bool {
	var columns []term
	isBracketed := p.Word("(")
	p.Word(",")
	if !p.Accept("keyed by") || !p.columns(&columns, "key") || isBracketed && !p.Word(")") {
		return false
	}
	for _, column := range columns {
		s.Columns = append(s.Columns, p.usual(singular(column)))
	}
	return true
}

// rowsAlike accepts "find the rows that have the same phone number", and "drop rows with a duplicate id".
func (p *parser) rowsAlike(s *step) bool {
	kind := blueprint.StepRepeated
	if p.discards() {
		kind = blueprint.StepUnique
	} else if !p.Accept("show", "keep", "question") {
		return false
	}
	p.Skip("question")
	var columns []term
	isFound := p.any(
		func() bool { return p.plainObject() && p.Accept("alike in") && p.columns(&columns, "key") },
		func() bool { return p.plainObject() && p.Accept("more than once") },
		func() bool {
			return kind == blueprint.StepRepeated && p.columns(&columns, "key") && p.from() && p.Accept("more than once")
		})
	if isFound {
		s.Kind = kind
		for _, column := range columns {
			s.Columns = append(s.Columns, p.usual(singular(column)))
		}
	}
	return isFound
}

// duplicated accepts what follows "duplicate", and reports whether that is a column and not the rows.
func (p *parser) duplicated(s *step) bool {
	if p.Try(func() bool {
		return p.Accept("cells", "combinations") && p.Word("in", "of", "from", "for") && p.columns(&s.Columns, "key")
	}) {
		return true
	}
	if p.Try(func() bool { return p.rows() && p.from() && p.Sees("keyed by") }) || p.Accept("row") || p.Sees("topic") && !lexicon().Is("label", blueprint.Singular(p.Peek(0))) && p.topic() {
		return false
	}
	var column term
	if !p.column(&column, "") {
		return false
	}
	p.maybe(func() bool {
		var named term
		isFound := p.Word("from", "in") && p.column(&named, "") && lexicon().Is("field", p.Peek(-1))
		if isFound {
			column = named
		}
		return isFound
	})
	s.Columns = []term{p.usual(singular(column))}
	return true
}

// survivor accepts which of the duplicates stays, or what makes rows duplicates.
func (p *parser) survivor() bool {
	var which string
	if p.Accept("any case") {
		ignores := func(s *step) { s.IgnoresCase = true }
		return p.amend(blueprint.StepUnique, ignores) || p.amend(blueprint.StepRepeated, ignores) ||
			p.amend(blueprint.StepKeep, func(*step) {}) || p.amend(blueprint.StepDiscard, func(*step) {}) || p.amend(blueprint.StepSort, func(*step) {})
	}
	if !p.follows(blueprint.StepUnique) {
		return false
	}
	unique := p.Memory.steps[len(p.Memory.steps)-1]
	if len(unique.Columns) == 0 && p.Try(func() bool { return p.keys(&unique.ScriptStep) }) {
		return p.amend(blueprint.StepUnique, func(s *step) { s.Columns = unique.Columns })
	}
	if !p.Accept("keep") || !p.skip("only", "determiner") || !p.into(&which, "survivor") || !p.skip("survivor noun") {
		return false
	}
	if which == "first" || which == "last" {
		return !p.Sees("number") && !prose.DigitAt(p.Peek(0), 0) && p.amend(blueprint.StepUnique, func(s *step) { s.Value.Text = which })
	}
	var column term
	if !p.Try(func() bool { return p.Accept("by") && p.column(&column, "") }) {
		column = p.guess("date")
	}
	p.Memory.steps = slices.Clone(p.Memory.steps[:len(p.Memory.steps)-1])
	p.add(step{Kind: blueprint.StepSort, Columns: []term{column}, Descending: []bool{which == "new"}})
	p.Memory.steps = append(p.Memory.steps, unique)
	return len(unique.Columns) > 0
}
