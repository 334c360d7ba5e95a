package goal

import (
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/prose"
)

// This file reads the values of a choice.

var code = regexp.MustCompile(`^[\pL\pN][\pL\pN+.-]{0,15}$`)

// codes accepts values of one word each that no other rule can read: "(G, PG, PG-13)", "(across, down)".
func (p *parser) codes(name noun, traits *[]trait) bool {
	start := p.Pos
	if !p.skipBrackets() || p.Pos-start < len("(a,b)") {
		return false
	}
	values := strings.FieldsFunc(strings.Trim(p.Source(start, p.Pos), "()"), func(r rune) bool { return r == ',' || r == '/' })
	for i := range values {
		values[i] = strings.TrimSpace(values[i])
		if word := strings.ToLower(values[i]); !code.MatchString(word) || slices.Contains(values[:i], values[i]) || is("trait", word) || (noun{word}).behaviour() {
			return false
		}
	}
	*traits = append(*traits, trait{aspect: aspectValues, values: values})
	return len(values) > 2 || len(values) == 2 && choice(name)
}

var seriesOf = regexp.MustCompile(`^(?:(\pL{1,2})(\d) ?(?:-|to) ?(\pL{1,2})(\d)|([A-Za-z]) ?(?:-|to) ?([A-Za-z]))$`)

// series accepts values that are given by the first and the last: "P1-P4", "A to F".
func (p *parser) series(traits *[]trait) bool {
	start := p.Pos
	for p.Pos-start < 3 && !p.At(")", ",", "and", stop) {
		p.Pos++
	}
	if p.Pos == start {
		return false
	}
	match := seriesOf.FindStringSubmatch(p.Source(start, p.Pos))
	if match == nil || match[1] != match[3] {
		return false
	}
	var values []string
	first, last := (match[2] + match[5])[0], (match[4] + match[6])[0]
	for c := min(first, last); c <= max(first, last); c++ {
		values = append(values, match[1]+string(rune(c)))
	}
	const most = 10
	*traits = append(*traits, trait{aspect: aspectValues, values: values})
	return len(values) > 1 && len(values) <= most && !strings.EqualFold(match[5]+match[6], "mf") && !strings.EqualFold(match[5]+match[6], "sl")
}

// values accepts the values of an enum. A list that uses slashes ends at a comma, and any list ends after its "or".
func (p *parser) values(traits *[]trait, least int) bool {
	var values []string
	separator := ""
	for len(values) < lookahead && p.Try(func() bool {
		if len(values) > 0 {
			if separator == "or" || separator == "/" && !p.At("/") || !p.Separator() {
				return false
			}
			separator = strings.Replace(p.Peek(-1), "and", "or", 1)
		}
		if len(values) >= least && (p.Sees("trait", "default", "etc") || p.Peek(1) == ":") {
			return false
		}
		value, found := p.valueText()
		if found && p.Try(func() bool { return p.Word("(") && p.Word("default") && p.Word(")") }) {
			*traits = append(*traits, trait{aspect: aspectDefault, text: value})
		}
		if found = found && (p.atBoundary() || p.At("or") || p.Sees("default")); found && !slices.Contains(values, value) {
			values = append(values, value)
		}
		return found
	}) {
		continue
	}
	*traits = append(*traits, trait{aspect: aspectValues, values: values})
	return len(values) >= least
}

// valueText accepts one value. Words are joined as in a name; what is quoted or hyphenated stays as it was written.
func (p *parser) valueText() (string, bool) {
	start, quote := p.Pos, p.Token(0).Quote
	switch {
	case p.At(stop):
		return "", false
	case quote > 0:
		for p.Pos-start < lookahead && !p.Done() && p.Token(0).Quote == quote {
			p.Pos++
		}
		return p.Source(start, p.Pos), true
	case p.gluedValue():
		text := p.Text[p.Tokens[start].Start:]
		return text[:strings.IndexAny(text, ",/) ")], true
	case p.Span("value") > 1 || p.Sees("value") && p.Ahead(func() bool { p.Pos++; return p.AtPause() || p.At("or") }):
		p.Accept("value")
	case prose.DigitAt(p.Peek(0), 0):
		p.Pos++
	default:
		if is("before value", p.Peek(0)) && !is("function", p.Peek(1)) && slices.Contains([]string{",", "/", "(", "or"}, p.Peek(-1)) && !is("trait", p.Peek(0), p.Peek(1)) &&
			!is("unit", p.Peek(1)) {
			p.Pos++
		}
		if n, found := p.noun("default", "by default"); !found || len(n) > 3 || n.verbal() && !is("before value", n[0]) {
			return "", false
		}
		p.Try(func() bool { return p.Word("up", "out", "off", "in", "on") && (p.AtPause() || p.At("or")) })
	}
	return strings.ReplaceAll(p.Source(start, p.Pos), " ", "_"), true
}

var gluedValue = regexp.MustCompile(`^(?:\pL{1,2}[+-]|\d+\+|\d+-\d+)(?:[,/)]| or\b| [/|])`)

// gluedValue accepts a value with a sign in it: "AB+", "1-0".
func (p *parser) gluedValue() bool {
	start := p.Token(0).Start
	match := gluedValue.FindString(p.Text[start:])
	if match == "" {
		return false
	}
	end := start + strings.IndexAny(match, ",/) ")
	for !p.Done() && p.Token(0).Start < end {
		p.Pos++
	}
	return true
}
