package scriptgoal

import (
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
)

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
	if p.At("in", "of") && (blueprint.Singular(column.Text) != column.Text || lexicon().Is("topic", column.Text)) && !isMeasured(column) &&
		!p.Ahead(func() bool {
			return p.Word("of") && p.skip("operator") && p.number(new(term)) && !p.Sees("topic", "row")
		}) {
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
	item := func() bool { return p.addValue(c) }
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

// addValue accepts one more value for a criterion.
func (p *parser) addValue(c *criterion) bool {
	var value term
	isWord := !p.atLiteral()
	if isOf("sort of row", c.Column) && p.Ahead(p.atVerbAsValue) {
		value.Text = p.typedWord()
	} else if !p.Try(func() bool { return p.number(&value) }) && (isWord && c.Op == "is" && (isMeasured(c.Column) || isOf("exact", c.Column)) || !p.value(&value)) {
		return false
	}
	// A word with a verb after it begins the next condition.
	if len(c.Values) > 0 && (p.Sees("is", "operator", "not", "field", "column") && !p.Sees("sort", "to", "in", "also verb")) {
		return false
	}
	c.Values = append(c.Values, value)
	return true
}

// atVerbAsValue accepts a word that can only be a value here, though it is mostly a wish: "the action is upload".
func (p *parser) atVerbAsValue() bool {
	isSaid := lexicon().Is("is", p.Peek(-1)) || p.Peek(-1) == "=" || p.Peek(-1) == "equals"
	return isSaid && p.Sees("unbuildable", "other verb", "other kind", "language", "action", "read", "write") && !participle.MatchString(p.Peek(0)) &&
		!p.Sees("judgement", "value", "given", "state") && p.Word(p.Peek(0)) && p.AtPause()
}
