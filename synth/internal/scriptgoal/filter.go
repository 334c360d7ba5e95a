package scriptgoal

import (
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

var mailDomain = regexp.MustCompile(`^@?[\w-]+(\.[\w-]+)+$`)

// filter accepts "keep the rows where ...", and its opposite.
func (p *parser) filter() bool {
	kind := blueprint.StepKeep
	if p.Span("discard") >= p.Span("keep") && p.discards() || p.Try(func() bool { return p.Word("without") && p.Ahead(p.atRows) }) {
		kind = blueprint.StepDiscard
	}
	hasVerb := kind == blueprint.StepDiscard || p.Accept("keep", "show", "only")
	// "Lowercase the email where ..." keeps the other rows too.
	if last := len(p.Memory.steps) - 1; !hasVerb && last >= 0 && p.Peek(-1) != "." && slices.Contains(p.Memory.steps[last].clauses, len(p.clauses)-1) &&
		(places[p.Memory.steps[last].Kind] == cleans || p.follows(blueprint.StepUnique) || p.follows(blueprint.StepRound)) {
		return false
	}
	if !hasVerb && !p.Sees("where") {
		p.Accept("of rows")
	}
	if hasVerb && p.Try(func() bool { return p.plainObject() && p.Accept("by") && p.askedFilter(kind) }) {
		return true
	}
	var where [][]criterion
	if p.Try(func() bool { return p.plainObject() && p.Accept("unless") && p.conditions(&where, false) }) {
		return p.add(step{Kind: map[bool]blueprint.StepKind{true: blueprint.StepDiscard, false: blueprint.StepKeep}[kind == blueprint.StepKeep], Where: where})
	}
	return p.any(
		func() bool { return p.skip("only", "for") && p.subset(&where) && p.moreSubsets(&where) },
		func() bool { return hasVerb && p.skip("only", "for") && p.conditions(&where, p.Sees("label")) },
		func() bool {
			where = make([][]criterion, 1)
			return len(p.Memory.steps) > 0 && p.skip("only") && p.Sees("during", "date order", "age") && p.timeTest(&where[0], p.guess("date"))
		},
		func() bool {
			where = make([][]criterion, 1)
			return (hasVerb || p.Word("for")) && p.skip("only", "for") && p.any(func() bool { return p.labelled(&where[0]) }, func() bool { return p.located(&where[0]) })
		},
	) && p.maybe(func() bool {
		// "rows with no email should be removed"
		if hasVerb || !p.skip("is") || !p.Accept("taken out") {
			return false
		}
		kind = blueprint.StepDiscard
		return p.from()
	}) && p.add(step{Kind: kind, Where: where})
}

func (p *parser) atRows() bool {
	return p.skip("determiner") && p.Sees("row", "topic", "state") && !p.Sees("also verb")
}

// moreSubsets accepts the others of "rows with no email and rows with no name", which are alternatives.
func (p *parser) moreSubsets(where *[][]criterion) bool {
	var more [][]criterion
	for len(*where) < blueprint.MaxSteps && p.Try(func() bool {
		return p.Separator() && !p.Sees("where", "only") && p.Ahead(p.atRows) && p.subset(&more)
	}) {
		*where = append(*where, more...)
	}
	return true
}

// askedFilter accepts what follows "filter by", and leaves the value to an option.
func (p *parser) askedFilter(kind blueprint.StepKind) bool {
	var where [][]criterion
	if p.Try(func() bool { return p.conditions(&where, false) }) {
		return p.add(step{Kind: kind, Where: where})
	}
	c := criterion{Op: "is", Values: []term{asked("value")}}
	if p.Try(func() bool { return p.skip("determiner", "given") && p.Accept("date range") }) {
		return p.add(step{Kind: kind, Where: [][]criterion{p.askedDates()}})
	}
	return p.column(&c.Column, "column") && p.maybe(func() bool { return p.Word("and") && (p.given("value") || p.Word("value")) }) &&
		p.add(step{Kind: kind, Where: [][]criterion{{c}}})
}

// conditions accepts some that "and" and "or" join. With isHaving, a column alone must not be empty.
func (p *parser) conditions(where *[][]criterion, isHaving bool) bool {
	var found []criterion
	p.Word("either", "both", ":")
	if p.Try(func() bool { return p.eitherEmpty(where) }) {
		return true
	}
	if !p.condition(&found, term{}, isHaving) {
		return false
	}
	*where = [][]criterion{found}
	for hasComma := false; len(*where) < blueprint.MaxSteps && p.Try(func() bool {
		isComma, isOr := p.Word(","), p.Word("or")
		isJoined := isOr || p.Word("and", "but")
		hasComma = hasComma || isComma && !isJoined
		p.Accept("where")
		last := found[len(found)-1]
		if !isComma && !isJoined || isOr && hasComma || !p.condition(&found, last.Column, isHaving && last.Op == "empty" && last.Not) {
			return false
		}
		if isOr {
			*where = append(*where, nil)
		}
		(*where)[len(*where)-1] = append((*where)[len(*where)-1], found...)
		return true
	}); {
		continue
	}
	return true
}

// condition accepts one, on the previous column if it names none.
func (p *parser) condition(found *[]criterion, previous term, isHaving bool) bool {
	var column term
	gives := func(c criterion) bool {
		c.Column = column
		*found = []criterion{c}
		return true
	}
	p.Skip("has")
	return p.any(
		func() bool { return p.Sees("measure verb", "date verb", "year verb", "located") && p.implied(found) },
		func() bool { return p.column(&column, "column") && p.predicate(found, column) },
		func() bool { return p.mention(found) },
		func() bool { return p.ofBoth(found) },
		func() bool {
			p.Skip("article")
			domain, isLiteral := p.literal(func(l literal) bool { return mailDomain.MatchString(l.text) })
			column = p.guess("email")
			return isLiteral && p.Accept("email noun") && gives(criterion{Op: "ends", Values: []term{{Text: "@" + strings.TrimPrefix(domain, "@")}}})
		},
		func() bool {
			return p.Sees("column") && p.column(&column, "") && p.Sees("date verb") && p.implied(found)
		},
		func() bool {
			c := criterion{Op: "is", Values: []term{{Text: "0"}}}
			isFound := p.skip("article") && (p.into(&c.Op, "sign") || p.Word("zero", "0")) && p.column(&column, "")
			column = singular(column)
			return isFound && gives(c)
		},
		func() bool { return p.Word("a", "an") && p.column(&column, "") && p.predicate(found, column) },
		func() bool {
			isFilled := p.skip("article") && p.Accept("filled")
			return (isFilled || p.Accept("missing", "without")) && p.skip("article") && p.skip("value in") && !p.Sees("cells") && p.column(&column, "column") &&
				p.absent(found, column, isFilled)
		},
		func() bool { return p.reversed(found) },
		func() bool {
			return previous.Text != "" && p.Sees("operator", "is", "not") && p.predicate(found, previous)
		},
		func() bool { return p.implied(found) },
		func() bool {
			c := criterion{Op: "is", Values: make([]term, 1)}
			number := func() bool {
				return p.number(&c.Values[0]) && p.maybe(func() bool { return p.into(&c.Op, "or beyond") })
			}
			return isHaving && p.Sees("column") && p.column(&column, "") &&
				p.any(number, func() bool { return !isMeasured(column) && p.value(&c.Values[0]) }) && gives(c)
		},
		func() bool {
			return isHaving && p.Word("a", "an") && p.Sees("column") && p.column(&column, "") && p.absent(found, column, true)
		},
	)
}

// ofBoth accepts "x and y are positive".
func (p *parser) ofBoth(found *[]criterion) bool {
	var first, second term
	var tests []criterion
	if !p.column(&first, "") || !p.Word("and") || !p.column(&second, "") || !p.At("are") || !p.predicate(&tests, first) {
		return false
	}
	*found = slices.Clone(tests)
	for _, c := range tests {
		c.Column = second
		*found = append(*found, c)
	}
	return true
}

// eitherEmpty accepts "name or email is missing", and "a missing name or email".
func (p *parser) eitherEmpty(where *[][]criterion) bool {
	var columns []term
	isBefore := p.skip("article") && p.Accept("missing")
	isFound := p.List(func() bool {
		var column term
		isFound := p.Peek(-1) != "and" && p.skip("article") && p.column(&column, "") && (!isBefore || !p.Sees("is", "operator") || p.Sees("within"))
		if isFound {
			columns = append(columns, p.usual(singular(column)))
		}
		return isFound
	})
	if !isFound || len(columns) < 2 || !isBefore && (!p.Accept("is") || !p.Accept("missing")) {
		return false
	}
	*where = nil
	for _, column := range columns {
		*where = append(*where, []criterion{{Column: column, Op: "empty"}})
	}
	return true
}

// absent notes that a column is empty, or filled. An "email address" is mostly in a column "email".
func (p *parser) absent(found *[]criterion, column term, isFilled bool) bool {
	*found = []criterion{{Column: p.usual(singular(column)), Op: "empty", Not: isFilled}}
	return true
}

// mention accepts "contains 'urgent' in the subject", and "'n/a' as the status".
func (p *parser) mention(found *[]criterion) bool {
	c := criterion{Op: "contains"}
	isFound := p.skip("containing", "matching") && (p.atLiteral() || p.Sees("the word") || p.Ahead(func() bool { return p.given("value") })) && p.values(&c)
	if p.Word("as", "for") {
		c.Op = "is"
	} else if !p.Word("in") {
		return false
	}
	isFound = isFound && p.column(&c.Column, "column")
	return isFound && yields(found, c)
}

// reversed accepts "more than 100 points".
func (p *parser) reversed(found *[]criterion) bool {
	c := criterion{Values: make([]term, 1)}
	isFound := p.any(
		func() bool {
			return !p.Sees("age") && p.into(&c.Op, "operator") && c.Orders() && p.bareNumber(&c.Values[0])
		},
		func() bool { return p.bareNumber(&c.Values[0]) && p.into(&c.Op, "or beyond") },
	) && p.maybe(func() bool { return p.Word("in") }) && p.column(&c.Column, "")
	// Only a group has "more than 5 orders".
	isPlural := blueprint.Singular(c.Column.Text) != c.Column.Text
	switch figure := p.impliedColumn("down"); {
	case figure.Text == "total_"+c.Column.Text:
		c.Column = figure
	case isPlural && p.has(blueprint.StepGroup) && !isOf("measure", c.Column):
		c.Column.Text = "count"
		p.add(step{Kind: blueprint.StepGroup, Figures: []blueprint.Figure{{Func: "count"}}})
	case isPlural && !isMeasured(c.Column):
		return false
	}
	return isFound && yields(found, c)
}

func isOf(kind class, column term) bool {
	words := strings.Split(blueprint.Snake(column.Text), "_")
	return column.Option == "" && lexicon().Is(kind, words[len(words)-1])
}

// isMeasured reports whether a word, as in "the amount is high", would judge the column's value and not spell it.
func isMeasured(column term) bool { return isOf("measure", column) || isOf("dated", column) }
