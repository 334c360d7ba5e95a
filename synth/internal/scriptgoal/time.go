package scriptgoal

import (
	"strconv"
	"strings"
	"time"
)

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

func (p *parser) askedDates() []criterion {
	return []criterion{{Column: p.guess("date"), Op: ">=", Values: []term{asked("start")}}, {Column: p.guess("date"), Op: "<=", Values: []term{asked("end")}}}
}

func (p *parser) date(value *term) bool {
	text, found := p.literal(func(l literal) bool {
		day, err := time.Parse(time.DateOnly, l.text)
		return err == nil && day.Year() > 1900 && day.Year() < 2200
	})
	*value = term{Text: text}
	return found || p.Try(func() bool { return p.spelledDate(value) })
}

// spelledDate accepts "March 5, 2024" and "5th March 2024".
func (p *parser) spelledDate(value *term) bool {
	var month, day string
	takeDay := func() bool { day = strings.TrimRight(p.Peek(0), "stndrh"); return p.Word(p.Peek(0)) }
	if !p.any(func() bool { return p.into(&month, "month") && takeDay() }, func() bool { return takeDay() && p.into(&month, "month") }) {
		return false
	}
	p.Word(",")
	date, err := time.Parse("2006-1-2", p.Peek(0)+"-"+month+"-"+day)
	*value = term{Text: date.Format(time.DateOnly)}
	return err == nil && date.Year() > 1900 && date.Year() < 2200 && p.Word(p.Peek(0))
}
