package sqlschema

import (
	"slices"

	"forge/synth/internal/blueprint"
)

// mirrored gives, for each comparison, the one that says the same with its sides exchanged.
var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}

// addChecks turns each CHECK into limits and comparisons. The parts of an AND stand or fall separately.
func (e *entity) addChecks() {
	for _, check := range e.source.checks {
		for _, condition := range operands(check, "AND") {
			if !e.require(condition) {
				e.LeaveOut("CHECK ("+condition.String()+") of table "+e.Table,
					"only ranges, lengths, lists of values and comparisons of two like columns can be enforced")
			}
		}
	}
}

// operands flattens a chain of AND or of OR. OR binds more loosely, so a phrase with one is a single operand of AND.
func operands(p phrase, operator string) []phrase {
	p = p.bare()
	parts := p.split(operator)
	if len(parts) == 1 || p.find("CASE") >= 0 || operator == "AND" && p.find("OR") >= 0 {
		return []phrase{p}
	}
	var all []phrase
	for _, part := range parts {
		all = append(all, operands(part, operator)...)
	}
	return all
}

// require makes the entity enforce a condition. If it cannot, it reports false and leaves the entity as it was.
func (e *entity) require(condition phrase) bool {
	fields, comparisons := slices.Clone(e.Fields), e.Comparisons
	if e.express(condition) && e.canHoldRows(fields) {
		return true
	}
	e.Fields, e.Comparisons = fields, comparisons
	return false
}

// canHoldRows reports whether every field still admits a value, and each reference has kept its earlier type.
func (e *entity) canHoldRows(before []blueprint.Field) bool {
	for i := range e.Fields {
		f := &e.Fields[i]
		single := f.Min != nil && f.Max != nil && f.Min.Value == f.Max.Value
		if !f.Satisfiable() || f.Reference != nil && f.Type != before[i].Type || single && len(e.Key) == 1 && e.inKey(f) {
			return false
		}
	}
	return true
}

func (e *entity) express(p phrase) bool {
	if all := operands(p, "AND"); len(all) > 1 {
		return !slices.ContainsFunc(all, func(part phrase) bool { return !e.express(part) })
	}
	if choices := operands(p, "OR"); len(choices) > 1 {
		return e.expressEither(choices)
	}
	return e.expressTest(p.bare())
}

// expressEither handles the alternatives of an OR.
func (e *entity) expressEither(choices []phrase) bool {
	var excused []*blueprint.Field // optional fields for which the whole condition holds if they are null
	choices = slices.DeleteFunc(choices, func(choice phrase) bool {
		f := e.nullTested(choice, "IS NULL", "ISNULL")
		if f != nil && f.Optional {
			excused = append(excused, f)
		}
		return f != nil
	})
	// A blueprint's rules already hold for a null, but only for one in a field that the rule is about.
	for _, f := range excused {
		for _, choice := range choices {
			if slices.ContainsFunc(operands(choice, "AND"), func(part phrase) bool { return !part.mentions(f.Column) }) {
				return false
			}
		}
	}
	expressed := len(choices) == 1 && e.express(choices[0]) || len(choices) > 1 && (e.expressValues(choices) || e.expressPatterns(choices))
	for _, f := range excused {
		f.Optional = true
	}
	return expressed
}

// nullTested returns the field to which the phrase applies one of these tests, or nil.
func (e *entity) nullTested(p phrase, tests ...string) *blueprint.Field {
	for _, test := range tests {
		if p.is("_ " + test) {
			return e.operand(p[:1])
		}
	}
	return nil
}

// operand returns the field that the phrase names, or nil. A computed field is none: no caller could satisfy its rule.
func (e *entity) operand(p phrase) *blueprint.Field {
	p = p.bare()
	if p = p.from(p.match("_ .")); len(p) != 1 || p[0].kind != word && p[0].kind != quoted {
		return nil
	}
	if f := e.field(p[0].value()); f != nil && f.Auto != blueprint.AutoComputed {
		return f
	}
	return nil
}

// called returns the field that is the sole argument of a call to one of the functions, or nil.
func (e *entity) called(p phrase, functions string) *blueprint.Field {
	if p = p.bare(); p.is(functions + " ()") {
		return e.operand(p[1].inner)
	}
	return nil
}

// constant returns the text of a number, a truth value or a string, which may be in double quotes if it is no column.
func (e *entity) constant(p phrase) (string, bool) {
	p = p.bare()
	if len(p) == 1 && (p[0].kind == word && !p.is("TRUE|FALSE") || p[0].kind == quoted && e.field(p[0].value()) != nil) {
		return "", false
	}
	return constantIn(p)
}

// expressTest handles a condition with no AND or OR.
func (e *entity) expressTest(p phrase) bool {
	if f := e.nullTested(p, "IS NOT NULL", "NOT NULL", "NOTNULL"); f != nil {
		f.Optional = false
		return true
	}
	if f := e.called(p, "json_valid"); f != nil {
		return narrow(f, blueprint.JSON)
	}
	if f := e.called(p[:min(len(p), 2)], "date|time|datetime"); f != nil && p.is("_ () IS NOT NULL") {
		f.Optional = false
		return narrow(f, blueprint.Type(fold(p[0].text)))
	}
	if i := p.find("BETWEEN"); i > 0 && !p[i-1].is("NOT") {
		and := p.find("AND")
		return and > i && e.compare(p[:i], ">=", p[i+1:and]) && e.compare(p[:i], "<=", p[and+1:])
	}
	if e.expressValues([]phrase{p}) || e.expressPatterns([]phrase{p}) {
		return true
	}
	left, operator, right := comparison(p)
	if i := p.find("IS"); i >= 0 { // unlike =, it is false of a null, unless the other side is null too
		return e.holdsMoment(p[:i], p[i+1:]) || e.holdsMoment(p[i+1:], p[:i])
	}
	return operator != "" && (e.compare(left, operator, right) || e.compare(right, mirrored[operator], left))
}

// comparison cuts a phrase at its comparison, which it returns as a key of mirrored, or as "" if there is none.
func comparison(p phrase) (left phrase, operator string, right phrase) {
	i := p.find("<|<=|>|>=|=|==|!=|<>")
	switch {
	case i < 0:
		return nil, "", nil
	case p[i].is("=="):
		return p[:i], "=", p[i+1:]
	case p[i].is("<>"):
		return p[:i], "!=", p[i+1:]
	}
	return p[:i], p[i].text, p[i+1:]
}

// compare handles a comparison whose left side is a column or a function of one.
func (e *entity) compare(left phrase, operator string, right phrase) bool {
	value, isNumber := numberIn(right)
	if f := e.called(left, "length"); f != nil {
		return isNumber && limitLength(f, operator, value)
	}
	if a, b := e.called(left, "date|datetime|julianday"), e.called(right, "date|datetime|julianday"); a != nil && b != nil {
		// Dates compare as their days only if they hold nothing finer.
		moment := blueprint.DateTime
		if left.bare().starts("date") || a.Type == blueprint.Date {
			moment = blueprint.Date
		}
		return narrow(a, moment) && narrow(b, moment) && e.relate(a, operator, b)
	}
	f := e.operand(left)
	text, isConstant := e.constant(right)
	switch {
	case f == nil:
		return false
	case isNumber:
		return limit(f, operator, value)
	case isConstant && isNumeric(f.Type): // a numeric column converts the text
		value, isNumber = parseNumber(text)
		return isNumber && limit(f, operator, value)
	case isConstant && text == "" && (operator == "!=" || operator == ">"):
		return limitLength(f, ">", 0)
	case e.operand(right) != nil:
		return e.relate(f, operator, e.operand(right))
	}
	return operator == "=" && e.holdsMoment(left, right)
}

// holdsMoment handles the two sides of "day = date(day)", which is how SQLite is told that a text is a date.
func (e *entity) holdsMoment(column, call phrase) bool {
	f := e.operand(column)
	return f != nil && e.called(call, "date|time|datetime") == f && narrow(f, blueprint.Type(fold(call.bare()[0].text)))
}

// relate adds a comparison of two fields.
func (e *entity) relate(a *blueprint.Field, operator string, b *blueprint.Field) bool {
	if operator == ">" || operator == ">=" {
		a, operator, b = b, mirrored[operator], a
	}
	// Text that is compared with a moment holds one.
	for _, pair := range [][2]*blueprint.Field{{a, b}, {b, a}} {
		if _, isMoment := layouts[pair[0].Type]; isMoment {
			narrow(pair[1], pair[0].Type)
		}
	}
	_, isMoment := layouts[a.Type]
	ordered := isMoment || isNumeric(a.Type) || a.Type == blueprint.String
	if a == b || a.Type != b.Type || operator == "=" || operator != "!=" && !ordered {
		return false
	}
	if rule := (blueprint.Comparison{Left: a.Name, Op: operator, Right: b.Name}); !slices.Contains(e.Comparisons, rule) {
		e.Comparisons = append(e.Comparisons, rule)
	}
	return true
}
