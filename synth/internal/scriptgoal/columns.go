package scriptgoal

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// selection accepts "keep only name and email", and "drop the notes column".
func (p *parser) selection() bool {
	s := step{Kind: blueprint.StepDrop}
	start := p.Pos
	if p.Try(func() bool { return p.Accept("all but") || p.Accept("discard", "without") }) {
		isDrop := p.Peek(-1) == "drop" || p.Peek(-1) == "drops"
		return p.columns(&s.Columns, "column") && p.areColumns(start, s.Columns, isDrop) && p.add(s)
	}
	isSure := p.Sees("select")
	hasVerb := p.Accept("keep", "show", "write")
	isSure = p.Accept("only") || isSure
	return p.chosenColumns(false) && (hasVerb || isSure) && p.areColumns(start, p.Memory.steps[len(p.Memory.steps)-1].Columns, isSure)
}

// areColumns reports whether a list surely names columns, and not rows as "keep the winners" does.
func (p *parser) areColumns(start int, columns []term, mayBeOne bool) bool {
	isUnknown := func(t term) bool { return !isOf("column", t) }
	_, isQuoted := p.literalOf(p.Peek(-1))
	unknown := len(slices.DeleteFunc(slices.Clone(columns), func(t term) bool { return !isUnknown(t) }))
	return says("field", p.Words(start, p.Pos)) || len(columns) > 1 && (isQuoted || unknown < len(columns) || mayBeOne) || mayBeOne && unknown == 0
}

// chosenColumns accepts a list of the columns to keep.
func (p *parser) chosenColumns(mustBeSure bool) bool {
	s, start := step{Kind: blueprint.StepSelect}, p.Pos
	return p.columns(&s.Columns, "column") && (!p.Sees("operator", "is") || p.Sees("in")) && (!mustBeSure || p.areColumns(start, s.Columns, false)) &&
		p.maybe(func() bool { return p.Word("only") && p.AtPause() }) && p.add(s)
}

func (p *parser) renaming() bool {
	s := step{Kind: blueprint.StepRename}
	return p.Accept("rename") && p.maybe(func() bool { return p.skip("owner") && p.Accept("field") && p.Word(":") }) && p.andList(func() bool {
		var old, name term
		if !p.column(&old, "") || !p.from() || !p.Word("to", "as") || !p.column(&name, "") {
			return false
		}
		s.Columns, s.Names = append(s.Columns, old), append(s.Names, name.Text)
		return true
	}) && p.add(s)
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
			s.Columns[i] = singular(column)
		}
		return isFound
	}
	isFound := p.any(
		func() bool {
			return p.Accept("discard", "without") && p.skip("determiner") && p.into(&kind, "lacking rows")
		},
		func() bool { kind = string(blueprint.StepTrim); return p.Accept("trim") && inColumns() },
		func() bool { kind = string(blueprint.StepNumbers); return p.Accept("type numbers") },
		func() bool { return p.into(&kind, "case") && kind != "title" && named() },
		func() bool {
			return p.Accept("change") && named() && p.skip("to") && p.into(&kind, "case") && kind != "title"
		},
		func() bool {
			kind, s.Columns = string(blueprint.StepFill), nil
			return p.Accept("fill") && p.skip("determiner") && p.Accept("missing") && (p.Accept("cells") || p.Sees("filled with") || named()) &&
				inColumns() && p.Accept("filled with") && p.any(func() bool { return p.number(&s.Value) }, func() bool { return p.value(&s.Value) })
		},
	)
	s.Kind = blueprint.StepKind(kind)
	return isFound && p.add(s)
}
