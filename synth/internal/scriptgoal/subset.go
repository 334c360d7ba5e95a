package scriptgoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// subset accepts the rows with what narrows them: "the unpaid invoices in a CSV that are over $500".
func (p *parser) subset(where *[][]criterion) bool {
	var before []criterion
	start := p.Pos
	if p.Try(func() bool { return p.definedRows(where) }) {
		return true
	}
	if p.Try(p.sourceRows) {
		p.maybe(func() bool {
			return p.Accept("narrowed to") && p.skip("keep", "show", "only") &&
				p.any(func() bool { return p.describedRows(&before) }, func() bool { return p.labelled(&before) }, func() bool { return p.Sees("where") })
		})
	} else {
		p.maybe(func() bool { return p.describedRows(&before) && p.from() })
	}
	hasNoun := p.Pos > start
	isNarrowed := p.any(
		func() bool {
			if !hasNoun && p.At("that", "which", "who") && !p.Sees("having") && !p.follows(blueprint.StepKeep) {
				return false // "a script that ..." narrows nothing
			}
			isHaving := p.Sees("having") || p.At("have", "has")
			return (p.Accept("where") || hasNoun && p.Word("have", "has", "are", "were") || hasNoun && p.Sees("operator", "without", "missing")) && p.conditions(where, isHaving)
		},
		func() bool {
			var found []criterion
			return hasNoun && p.Ahead(func() bool { return p.implied(&found) }) && p.conditions(where, false)
		})
	if !isNarrowed {
		*where = [][]criterion{nil}
	}
	for i, all := range *where {
		(*where)[i] = slices.Concat(before, all)
	}
	return isNarrowed || len(before) > 0
}

// definedRows accepts words whose meaning follows in brackets: "low stock items (quantity under 5)".
func (p *parser) definedRows(where *[][]criterion) bool {
	p.Skip("determiner", "only")
	if p.Try(func() bool {
		return p.atOpenWord() && p.Word(p.Peek(0)) && p.Word(",") && p.Accept("that is") && p.plainObject() && p.Accept("where") && p.conditions(where, false)
	}) {
		return true
	}
	for n := 0; n < 3 && !p.Ahead(func() bool { return p.rows() && p.from() && p.At("(", "who", "that", "which") }); n++ {
		if !p.atOpenWord() && !p.At("test", "empty", "blank", "new") {
			return false
		}
		p.Pos++
	}
	if p.rows() && p.from() && p.Word("who", "that", "which") {
		for n := 0; n < 4 && !p.AtPause() && !p.Sees("operator", "not", "column"); n++ {
			p.Pos++
		}
	}
	return p.Word("(") && p.skip("meaning") && p.conditions(where, false) && p.Word(")")
}

// describedRows accepts a noun for the rows, and the adjectives before it.
func (p *parser) describedRows(all *[]criterion) bool {
	var found, more []criterion
	p.Skip("determiner", "only", "every")
	for len(found) < 4 && p.Try(func() bool { return p.states(&more) || p.labelled(&more) && p.Ahead(p.rows) }) {
		found = append(found, more...)
	}
	if !p.rows() {
		return false
	}
	*all = found
	return true
}

// states accepts adjectives of which any may hold: "cancelled or refunded". The vocabulary gives each a column, and
// unless that holds the word itself, a test.
func (p *parser) states(found *[]criterion) bool {
	var c criterion
	isFound := p.List(func() bool {
		word, meaning := p.Peek(0), ""
		if !p.into(&meaning, "state") {
			return false
		}
		parts := strings.Fields(meaning)
		if len(parts) == 1 {
			parts = append(parts, "is", word)
		}
		op, isNot := strings.CutPrefix(parts[1], "!")
		if c.Op != "" && (c.Column.Text != parts[0] || c.Op != op || c.Not || isNot) {
			return false
		}
		c.Column, c.Op, c.Not = p.guess(parts[0]), op, isNot
		for _, value := range parts[2:] {
			c.Values = append(c.Values, term{Text: value})
		}
		return true
	})
	return isFound && yields(found, c)
}

// labelled accepts a value and then its column: "the Sales department", "high priority", "a given region".
func (p *parser) labelled(found *[]criterion) bool {
	c := criterion{Op: "is"}
	isFound := p.Try(func() bool {
		p.Skip("determiner")
		if p.Accept("given") {
			c.Values = []term{asked("value")}
		} else if !p.List(func() bool {
			var value term
			if p.Sees("state") || !p.value(&value) {
				return false
			}
			c.Values = append(c.Values, value)
			return true
		}) {
			return false
		}
		c.Column.Text = blueprint.Singular(p.Peek(0))
		return lexicon().Is("label", c.Column.Text) && p.Word(p.Peek(0)) && !p.Sees("field", "is") && p.skip("given after")
	})
	return isFound && yields(found, c)
}

// located accepts places whose kind the vocabulary knows: "Germany or France".
func (p *parser) located(found *[]criterion) bool {
	c := criterion{Op: "is"}
	isFound := p.List(func() bool {
		p.Word("the")
		start, column := p.Pos, ""
		if !p.into(&column, "place") || !settle(&c.Column.Text, column) {
			return false
		}
		c.Values = append(c.Values, term{Text: p.Source(start, p.Pos)})
		return true
	})
	c.Column = p.guess(c.Column.Text)
	return isFound && yields(found, c)
}

// implied accepts a condition whose words imply its column: "older than 30", "placed in the last 7 days", "over $50".
func (p *parser) implied(found *[]criterion) bool {
	var column string
	if p.Try(func() bool { return p.skip("is") && p.Accept("not") && p.implied(found) && len(*found) == 1 }) {
		(*found)[0].Not = !(*found)[0].Not
		return true
	}
	return p.any(
		func() bool {
			return lexicon().Is("person", p.Memory.noun) && p.At("older", "younger") && p.comparison(found, p.guess("age"), false) && !p.Sees("time unit")
		},
		func() bool { return p.Accept("year verb") && p.yearNumber(found) },
		func() bool {
			column = "date"
			p.into(&column, "date verb")
			return p.timeTest(found, p.guess(column)) || p.between(found, p.guess(column))
		},
		func() bool { return p.At("older", "younger") && p.comparison(found, p.guess("age"), false) },
		func() bool { return p.At("cheaper") && p.comparison(found, p.guess("price"), false) },
		func() bool { return p.into(&column, "measure verb") && p.measured(found, column) },
		func() bool {
			isMoney := slices.Contains([]string{p.Peek(1), p.Peek(2)}, "$") || slices.Contains([]string{p.Peek(1), p.Peek(2)}, "€")
			column, _ = lexicon().Lookup("measure of", p.Memory.noun)
			if isMoney && (column == "" || column == "age") || p.has(blueprint.StepGroup) && column == "" {
				column = "sum"
			}
			return column != "" && p.measured(found, column) && !p.Sees("column", "topic", "time unit")
		},
		func() bool {
			return p.Accept("located") && p.any(func() bool { return p.labelled(found) }, func() bool { return p.located(found) })
		},
		func() bool {
			c := criterion{Op: "is", Values: make([]term, 1)}
			return p.Word("in", "on", "from") && p.into(&c.Column.Text, "numbered") && p.bareNumber(&c.Values[0]) && p.AtPause() && !p.At("-") && yields(found, c)
		},
		func() bool {
			return p.skip("marked") && p.states(found) && !p.Sees("is", "operator if not place", "field", "column")
		},
	)
}

// measured accepts a comparison of a number. The column "sum" is the one figure of each group, or else an amount.
func (p *parser) measured(found *[]criterion, column string) bool {
	figure := p.impliedColumn("down")
	switch {
	case column == "sum" && figure.Text != "":
	case column == "sum" && lexicon().Is("person", p.Memory.noun):
		return false // what a person spent may be in one row or in many
	default:
		figure = p.guess(strings.Replace(column, "sum", "amount", 1))
	}
	return p.any(func() bool { return p.between(found, figure) }, func() bool {
		return p.comparison(found, figure, true) && (*found)[0].Orders() && (*found)[0].Against == "" && p.skip("in total")
	})
}

// yearNumber accepts "after 2000", of a column that holds years.
func (p *parser) yearNumber(found *[]criterion) bool {
	c := criterion{Column: p.guess("year"), Op: "is", Values: make([]term, 1)}
	if p.Try(func() bool { return p.between(found, c.Column) }) {
		return true
	}
	isFound := (p.into(&c.Op, "date order") || p.Word("in")) && p.number(&c.Values[0])
	return isFound && yields(found, c)
}

// guess returns a column that the goal implies and does not name. The script lets an option name another.
func (p *parser) guess(name string) term {
	p.Memory.guessed = append(p.Memory.guessed, name)
	return term{Text: name}
}

// yields stores what a parser found. A parser calls it last, so that a failure leaves nothing behind.
func yields(found *[]criterion, c criterion) bool {
	*found = []criterion{c}
	return true
}
