package script

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"forge/synth/internal/blueprint"
)

// now is the time at which the generated tests run: a Wednesday, far from any change of the clocks.
var now = time.Date(2024, time.July, 17, 12, 0, 0, 0, time.UTC)

var decimal = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// number returns nil for text that is none.
func number(text string) *big.Rat {
	if !decimal.MatchString(text) {
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

func written(value *big.Rat) string {
	return strings.TrimSuffix(strings.TrimRight(value.FloatString(6), "0"), ".")
}

// moment returns the zero time for text that is no date.
func moment(text string) time.Time {
	value, _ := time.Parse(time.DateTime[:min(max(len(text), len(time.DateOnly)), len(time.DateTime))], text)
	return value
}

func isDate(text string) bool { return !moment(text).IsZero() }

func age(c blueprint.Criterion) time.Duration {
	count, _ := strconv.Atoi(c.Values[0].Text)
	return time.Duration(count) * map[string]time.Duration{"minutes": time.Minute, "hours": time.Hour, "days": 24 * time.Hour}[c.Unit]
}

var leadingZero = regexp.MustCompile(`^0\d`)

// equatesNumbers reports whether "is" takes 5.0 for 5. It does not take 7 for 007.
func equatesNumbers(c blueprint.Criterion) bool {
	return c.Op == "is" && c.Column.Text != "extension" && !slices.ContainsFunc(c.Values, func(t blueprint.Term) bool {
		return t.Option != "value" && (number(t.Text) == nil || leadingZero.MatchString(t.Text))
	})
}

// meets reports whether a criterion holds for a row, whose cells the function gives.
func meets(c blueprint.Criterion, cellOf func(column string) string) bool {
	cell := strings.ToLower(strings.TrimSpace(cellOf(c.Column.Text)))
	if c.Op == "empty" {
		return (cell == "") != c.Not
	}
	values := c.Values
	if c.Against != "" {
		values = []blueprint.Term{{Text: cellOf(c.Against)}}
	}
	return c.Not != slices.ContainsFunc(values, func(t blueprint.Term) bool { return cellMeets(c, cell, strings.ToLower(t.Text)) })
}

func cellMeets(c blueprint.Criterion, cell, value string) bool {
	switch c.Op {
	case "is":
		return cell == strings.TrimSpace(value) || equatesNumbers(c) && inOrder(cell, "=", value)
	case "contains":
		return strings.Contains(cell, value)
	case "starts":
		return strings.HasPrefix(cell, value)
	case "ends":
		return strings.HasSuffix(cell, value)
	case "matches":
		return fits([]rune(cell), []rune(value))
	case "older":
		return isDate(cell) && moment(cell).Before(now.Add(-age(c)))
	case "newer":
		return isDate(cell) && !moment(cell).Before(now.Add(-age(c))) && !moment(cell).After(now)
	case "during":
		from, to := period(value)
		return !moment(cell).Before(from) && moment(cell).Before(to)
	}
	return inOrder(cell, c.Op, value)
}

// fits reports whether text fits a pattern with * and ?.
func fits(text, pattern []rune) bool {
	reached := make([]bool, len(text)+1)
	reached[0] = true
	for _, mark := range pattern {
		next := make([]bool, len(reached))
		for i := range next {
			if mark == '*' {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else {
				next[i] = i > 0 && reached[i-1] && (mark == '?' || mark == text[i-1])
			}
		}
		reached = next
	}
	return reached[len(text)]
}

func inOrder(cell, op, value string) bool {
	var order int
	switch {
	case isDate(cell) && isDate(value):
		order = strings.Compare(cell[:len(time.DateOnly)], value)
	case number(cell) != nil && number(value) != nil:
		order = number(cell).Cmp(number(value))
	default:
		return false
	}
	return strings.Contains(op, string("<=>"[order+1]))
}

// period returns the start of the named period, and that of the next.
func period(name string) (from, to time.Time) {
	today := now.Truncate(24 * time.Hour)
	switch name {
	case "yesterday":
		return today.AddDate(0, 0, -1), today
	case "week":
		from = today.AddDate(0, 0, int(time.Monday-now.Weekday()))
		return from, from.AddDate(0, 0, 7)
	case "month":
		from = today.AddDate(0, 0, 1-now.Day())
		return from, from.AddDate(0, 1, 0)
	case "year":
		from = today.AddDate(0, 0, 1-now.YearDay())
		return from, from.AddDate(1, 0, 0)
	}
	return today, today.AddDate(0, 0, 1)
}
