package scriptgoal

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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
	) && p.add(step{Kind: kind, Where: where})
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

func (p *parser) askedDates() []criterion {
	return []criterion{{Column: p.guess("date"), Op: ">=", Values: []term{asked("start")}}, {Column: p.guess("date"), Op: "<=", Values: []term{asked("end")}}}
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
		func() bool { return p.Sees("measure verb", "date verb", "year verb") && p.implied(found) },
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
			var value term
			return isHaving && p.Sees("column") && p.column(&column, "") &&
				p.any(func() bool { return p.number(&value) }, func() bool { return !isMeasured(column) && p.value(&value) }) && gives(criterion{Op: "is", Values: []term{value}})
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
	*found = []criterion{c}
	return isFound
}

// reversed accepts "more than 100 points".
func (p *parser) reversed(found *[]criterion) bool {
	c := criterion{Values: make([]term, 1)}
	isFound := !p.Sees("age") && p.into(&c.Op, "operator") && c.Orders() && p.bareNumber(&c.Values[0]) && p.maybe(func() bool { return p.Word("in") }) && p.column(&c.Column, "")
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
	*found = []criterion{c}
	return isFound
}

func isOf(kind class, column term) bool {
	words := strings.Split(blueprint.Snake(column.Text), "_")
	return column.Option == "" && lexicon().Is(kind, words[len(words)-1])
}

// isMeasured reports whether a word, as in "the amount is high", would judge the column's value and not spell it.
func isMeasured(column term) bool { return isOf("measure", column) || isOf("dated", column) }

// predicate accepts what is said of a column.
func (p *parser) predicate(found *[]criterion, column term) bool {
	isSaid := p.Accept("is")
	isNot := p.Accept("not")
	p.Accept("is")
	gives := func(c criterion) bool {
		c.Column, c.Not = column, c.Not != isNot
		*found = []criterion{c}
		return true
	}
	var state string
	return p.any(
		func() bool {
			if !p.timeTest(found, column) {
				return false
			}
			return !isNot || len(*found) == 1 && gives((*found)[0])
		},
		func() bool {
			return p.Accept("missing") && p.maybe(func() bool { return p.Word("or") && p.Accept("missing") }) && gives(criterion{Op: "empty"})
		},
		func() bool { return p.Accept("filled") && gives(criterion{Op: "empty", Not: true}) },
		func() bool { return p.into(&state, "sign") && gives(criterion{Op: state, Values: []term{{Text: "0"}}}) },
		func() bool { return !isNot && p.between(found, column) },
		func() bool { return p.comparison(found, column, isSaid || isNot) && gives((*found)[0]) },
	)
}

func (p *parser) between(found *[]criterion, column term) bool {
	var low, high term
	joins := func() bool { return p.Word("and", "to", "-") }
	isFound := p.Word("between", "from") && p.any(
		func() bool { return p.date(&low) && joins() && p.date(&high) },
		func() bool { return !isOf("dated", column) && p.number(&low) && joins() && p.number(&high) })
	*found = []criterion{{Column: column, Op: ">=", Values: []term{low}}, {Column: column, Op: "<=", Values: []term{high}}}
	return isFound && p.maybe(func() bool { return p.Word("inclusive") }) && p.assume("A range includes both of its ends.")
}

// comparison accepts an operator and its values. With mayEqual, values alone will do.
func (p *parser) comparison(found *[]criterion, column term, mayEqual bool) bool {
	c := criterion{Column: column, Op: "is"}
	if p.At("in", "of") && (blueprint.Singular(column.Text) != column.Text || lexicon().Is("topic", column.Text)) && !isMeasured(column) {
		return false // "the people in Sales" names rows, and no column
	}
	if !p.into(&c.Op, "operator") && !mayEqual {
		return false
	}
	c.Op, c.Not = strings.CutPrefix(c.Op, "not ")
	var isFound bool
	if c.Orders() {
		isFound = p.bound(&c)
	} else if isFound = p.values(&c); isFound && c.Op == "is" && isDecimal(c.Values[0]) {
		p.into(&c.Op, "or beyond")
	}
	if c.Op == "matches" && !slices.ContainsFunc(c.Values, func(t term) bool { return strings.ContainsAny(t.Text, "*?") }) {
		c.Op = "is"
	}
	*found = []criterion{c}
	return isFound && (c.Op != "matches" || !strings.ContainsAny(c.Values[0].Text, `\^$[+`))
}

func isDecimal(t term) bool {
	_, err := strconv.ParseFloat(t.Text, 64)
	return err == nil && t.Option == "" && strings.Trim(t.Text, "-.0123456789") == ""
}

// bound accepts what a cell is more or less than.
func (p *parser) bound(c *criterion) bool {
	var value term
	switch {
	case p.given("value"), p.Word("n", "x"):
		value = asked("threshold")
	case p.date(&value), !isOf("dated", c.Column) && p.Try(func() bool { return p.number(&value) }):
	case !isOf("dated", c.Column) && !p.Sees("figure") && p.column(&value, "") && (isOf("measure", value) || strings.Contains(value.Text, "_") || strings.HasSuffix(value.Text, " level")):
		c.Against = value.Text
		return true
	default:
		return false
	}
	c.Values = []term{value}
	return true
}

// values accepts one, or several with "or" between them.
func (p *parser) values(c *criterion) bool {
	if p.given("value") {
		c.Values = []term{asked("value")}
		return true
	}
	isList := p.Peek(-1) == "in" || p.Peek(-1) == "of"
	p.Skip("the word")
	isBracketed := p.Word("(")
	item := func() bool {
		var value term
		isWord := !p.atLiteral()
		if !p.Try(func() bool { return p.number(&value) }) && (isWord && c.Op == "is" && (isMeasured(c.Column) || isOf("exact", c.Column)) || !p.value(&value)) {
			return false
		}
		// A word with a verb after it begins the next condition.
		if len(c.Values) > 0 && (p.Sees("is", "operator", "not", "field", "column") && !p.Sees("sort", "to", "in", "also verb")) {
			return false
		}
		c.Values = append(c.Values, value)
		return true
	}
	if !p.Try(item) {
		return false
	}
	// Commas join values only in a list that "in" opens or "or" closes.
	sure, count := p.Pos, 1
	for len(c.Values) < blueprint.MaxSteps && p.Try(func() bool {
		isComma := p.Word(",")
		isOr := p.Word("or", "nor", "/") || isList && p.Word("and")
		if !isComma && !isOr || !item() {
			return false
		}
		if isOr || isList {
			sure, count = p.Pos, len(c.Values)
		}
		return true
	}) {
		continue
	}
	p.Pos, c.Values = sure, c.Values[:count]
	return !isBracketed || p.Word(")")
}

// timeTest accepts when a date is: "today", "in the last 7 days", "before 2024-01-01", "in 2023".
func (p *parser) timeTest(found *[]criterion, column term) bool {
	c := criterion{Column: column, Values: make([]term, 1)}
	gives := func() bool { *found = []criterion{c}; return true }
	return p.any(
		func() bool {
			c.Op = "during"
			return p.skip("during") && p.into(&c.Values[0].Text, "period") && gives()
		},
		func() bool {
			*found = p.askedDates()
			(*found)[0].Column, (*found)[1].Column = column, column
			return !p.ofFiles && p.Accept("between dates")
		},
		func() bool {
			c.Op, c.Unit, c.Values[0] = "newer", "days", term{Text: "1"}
			return p.Accept("since yesterday") && gives() && p.assume("“Since yesterday” means the last 24 hours.")
		},
		func() bool { return isOf("dated", column) && p.month(found, column) },
		func() bool { c.Unit = ""; return p.into(&c.Op, "age") && p.duration(&c) && p.skip("ago") && gives() },
		func() bool { return p.into(&c.Op, "age if ago") && p.duration(&c) && p.Accept("ago") && gives() },
		func() bool { c.Unit = ""; return p.into(&c.Op, "date order") && p.date(&c.Values[0]) && gives() },
		func() bool { return isOf("dated", column) && p.year(found, column) },
		func() bool {
			return isOf("dated", column) && p.Word("on", "=") && p.date(&c.Values[0]) && p.spans(found, column, c.Values[0].Text, c.Values[0].Text)
		},
	)
}

func (p *parser) spans(found *[]criterion, column term, first, last string) bool {
	*found = []criterion{{Column: column, Op: ">=", Values: []term{{Text: first}}}, {Column: column, Op: "<=", Values: []term{{Text: last}}}}
	return true
}

func (p *parser) year(found *[]criterion, column term) bool {
	var op string
	if !p.into(&op, "date order") && !p.Accept("during") {
		return false
	}
	year := p.Peek(0)
	if n, err := strconv.Atoi(year); err != nil || n < 1901 || n > 2199 || !p.Word(year) {
		return false
	}
	p.spans(found, column, year+"-01-01", year+"-12-31")
	if op != "" {
		*found = (*found)[map[string]int{">": 1, "<=": 1}[op]:][:1]
		(*found)[0].Op = op
	}
	return true
}

// month accepts "in March 2024".
func (p *parser) month(found *[]criterion, column term) bool {
	var month string
	if !p.Accept("during") || !p.into(&month, "month") {
		return false
	}
	first, err := time.Parse("2006-1", p.Peek(0)+"-"+month)
	return err == nil && first.Year() > 1900 && p.Word(p.Peek(0)) && p.spans(found, column, first.Format(time.DateOnly), first.AddDate(0, 1, -1).Format(time.DateOnly))
}

// duration accepts a length of time.
func (p *parser) duration(c *criterion) bool {
	if p.given("days") {
		c.Values, c.Unit = []term{asked("days")}, "days"
		return true
	}
	n, unit, found := p.quantity("time unit")
	if !found {
		p.Word("a", "an")
		n, found = 1, p.into(&unit, "time unit")
	}
	factor, name, _ := strings.Cut(unit, " ")
	times, _ := strconv.ParseFloat(factor, 64)
	if n *= times; times > 7 {
		p.assume("A month is 30 days, and a year 365.")
	}
	c.Values, c.Unit = []term{decimal(n)}, name
	return found && n >= 1 && n < 15000 && n == float64(int(n))
}
