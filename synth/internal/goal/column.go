package goal

import (
	"slices"

	"forge/synth/internal/prose"
)

// fieldColumn rewrites fields that stand one to a line as a list, so that all the ways to lead to a list lead to them
// too. Under a colon they are mostly read as they stand, so there it waits for a second reading.
func (p *parser) fieldColumn() ([]prose.Token, bool) {
	from, end := p.Pos, p.Token(0)
	isUnderColon := p.Peek(-1) == ":" && p.wording.earlier != nil
	if !end.EndsLine || !isUnderColon && end.Start == end.End {
		return nil, false
	}
	first := noun{p.Peek(1)}
	if p.Pos++; first.plural() || first.endsIn("thing", "person") && !is("naming", first...) || p.capital(0) != p.capital(2) && !isUnderColon {
		return nil, false // it heads the lines below
	}
	var list []prose.Token
	known := 0
	for start := p.Pos; !p.Done(); start = p.Pos {
		var n noun
		if !p.Try(func() bool { return p.loneField(&n) }) {
			break
		}
		if knownField(n) {
			known++
		}
		list = append(append(list, p.Tokens[start:p.Pos-1]...), prose.Token{Word: ",", Start: p.Token(-1).Start, End: p.Token(-1).End})
	}
	if known < 2 {
		return nil, false
	}
	p.Pos--
	if list = list[:len(list)-1]; isUnderColon {
		return list, true
	}
	label := []prose.Token{{Word: "fields", Parts: []string{"fields"}}, {Word: ":"}}
	for i := range label {
		label[i].Start, label[i].End = list[0].Start, list[0].Start
	}
	return slices.Concat(p.Tokens[from:from+1], label, list), true
}

// loneField accepts a whole line that holds the name of one field, and at most some brackets after it.
func (p *parser) loneField(n *noun) (found bool) {
	p.Skip("article", "trait")
	if !p.Sees("field") && p.Sees("provable", "query", "operation", "command", "heading", "auth") {
		return false
	}
	if p.Try(func() bool { return p.either(new(member)) && p.Token(0).EndsLine }) {
		*n = noun{"state"}
		return p.Word(stop)
	}
	isCount := p.Sees("count of")
	if *n, found = p.memberName(&member{}); !found || n.behaviour() || !isCount && !knownField(*n) && (len(*n) > 1 || n.plural() || n.process() || n.endsIn("thing")) {
		return false
	}
	p.skipBrackets()
	return p.Token(0).EndsLine && p.Word(stop)
}
