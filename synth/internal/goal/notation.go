package goal

import (
	"regexp"
	"slices"
	"strings"

	"forge/synth/internal/prose"
)

// This file rewrites the notations that programmers paste, such as a struct or a table, as lists of fields in brackets.

// added returns punctuation that stands where the cursor is, for no text.
func (p *parser) added(word string) prose.Token {
	at := p.Token(-1).End
	return prose.Token{Word: word, Start: at, End: at}
}

func (p *parser) typed() string {
	return p.Text[p.Token(0).Start:p.Token(0).End]
}

// declaration drops the keywords of "interface Drone {", "type Sensor struct {" and "class Book(BaseModel):".
func (p *parser) declaration() ([]prose.Token, bool) {
	if p.Peek(-1) != stop && p.Peek(-1) != ":" && p.Peek(-1) != "for" || !p.Accept("declarer") || !p.atOpenWord() {
		return nil, false
	}
	name := p.Token(0)
	p.Pos++
	p.Word("struct", "=")
	p.Try(func() bool { return p.Word("(") && p.Accept("base class") && p.Word(")") })
	isBlock := p.typed() == "{" || p.Ahead(func() bool { return p.Word(":") && p.Word(stop) && p.typedLine() })
	return []prose.Token{{Word: stop, Start: name.Start, End: name.Start}, name}, isBlock
}

// braces makes one list of the lines between braces. A comment goes in brackets after its field.
func (p *parser) braces() ([]prose.Token, bool) {
	if p.typed() != "{" {
		return nil, false
	}
	if p.Pos == 0 || p.Peek(-1) == "(" || p.Peek(-1) == "," {
		return p.settings()
	}
	tokens := []prose.Token{p.Token(0)}
	p.Pos++
	for n := 0; n < maxMembers && !p.Done() && p.typed() != "{"; n++ {
		switch {
		case p.typed() == "}":
			if tokens[len(tokens)-1].Word == "," {
				tokens = tokens[:len(tokens)-1]
			}
			p.Pos++
			return append(tokens, p.Token(-1)), true
		case p.Try(func() bool { p.Word(stop, ","); return !p.Token(-1).EndsLine && p.Word("/") && p.Word("/") }):
			tokens = append(tokens, p.added("("))
			for ; !p.Token(0).EndsLine; p.Pos++ {
				tokens = append(tokens, p.Token(0))
			}
			tokens = append(tokens, p.added(")"))
		case p.Try(func() bool { return p.Word("json", "db") && p.Word(":") && p.quoted() }):
		case p.Token(0).Quote > 0 && p.Peek(1) == ":":
			tokens = append(tokens, p.sampleField()...)
		case p.Accept("dotted type"):
			tokens = append(tokens, prose.Token{Word: "datetime", Start: p.Token(-3).Start, End: p.Token(-1).End})
		case p.Word(stop, ","):
			if last := tokens[len(tokens)-1].Word; last != "," && len(tokens) > 1 {
				tokens = append(tokens, p.added(","))
			}
		default:
			tokens = append(tokens, p.Token(0))
			p.Pos++
		}
	}
	return nil, false
}

// settings makes a line of each member of a JSON object that is the whole goal: {"entity": "boat", "fields": ["name"]}.
func (p *parser) settings() (tokens []prose.Token, found bool) {
	depth := 0
	if p.Pos > 0 {
		return nil, false
	}
	for p.Pos++; !p.Done() && p.typed() != "{" && p.typed() != "}"; p.Pos++ {
		t := p.Token(0)
		switch t.Quote = 0; {
		case p.typed() == "[":
			depth++
		case p.typed() == "]":
			depth--
		case p.At(stop):
		case p.At(",") && depth == 0:
			tokens = append(tokens, prose.Token{Word: stop, Start: t.Start, End: t.End})
		default:
			tokens = append(tokens, t)
		}
	}
	return tokens, !p.Done() && p.typed() == "}" && p.Word(")")
}

// quoted accepts the tokens between one pair of quotes.
func (p *parser) quoted() bool {
	quote := p.Token(0).Quote
	for quote > 0 && p.Token(0).Quote == quote {
		p.Pos++
	}
	return quote > 0
}

var sampleDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T|\b)`)

// sampleField accepts a member of a JSON object, and returns its name with the type of its value.
func (p *parser) sampleField() []prose.Token {
	name := p.Token(0)
	name.Quote = 0
	p.Pos += 2
	start, kind := p.Pos, ""
	switch date := sampleDate.FindStringSubmatch(p.Text[p.Token(0).Start:]); {
	case p.Sees("type"):
	case p.quoted():
		if kind = "string"; date != nil {
			kind = map[string]string{"": "date", "T": "datetime"}[date[1]]
		}
	case p.Word("true", "false"):
		kind = "boolean"
	case p.Try(func() bool { _, found := p.Number(); return found }):
		if kind = "number"; !strings.Contains(p.Peek(-1), ".") && !numeric(name.Parts) {
			kind = "integer"
		}
	}
	if kind == "" {
		return []prose.Token{name, p.Token(-1)}
	}
	value, _ := p.spelled(start, kind)
	return append([]prose.Token{name, p.Tokens[start-1]}, value...)
}

// table turns a table whose first column is of fields into a list of them, each with its other cells in brackets.
func (p *parser) table() ([]prose.Token, bool) {
	from := p.Pos
	header := p.row()
	if len(header) < 2 || len(header[0]) == 0 || !is("first column", header[0][0].Word) {
		return nil, false
	}
	tokens, _ := p.spelled(from, "fields", ":")
	for n := 0; n < maxMembers && p.Ahead(func() bool { return p.Word(stop) && p.row() != nil }); n++ {
		p.Pos++
		cells := p.row()
		if len(cells[0]) == 0 || len(cells[0][0].Parts) == 0 {
			continue // the rule under the header
		}
		tokens = append(tokens, cells[0]...)
		for i, cell := range cells[1:min(len(cells), len(header))] {
			if cell = answered(header[i+1], cell); len(cell) > 0 {
				open, shut := cell[0].Start, cell[len(cell)-1].End
				tokens = slices.Concat(tokens, []prose.Token{{Word: "(", Start: open, End: open}}, cell, []prose.Token{{Word: ")", Start: shut, End: shut}})
			}
		}
		if len(cells) > len(header) {
			return nil, false
		}
		tokens = append(tokens, p.added(","))
	}
	return tokens[:len(tokens)-1], len(tokens) > 2
}

// answered returns what a cell says: under "required", a "no" is "optional".
func answered(header, cell []prose.Token) []prose.Token {
	if len(cell) != 1 || len(header) == 0 {
		return cell
	}
	truth, isAnswer := lookup("truth", cell[0].Word)
	opposite, isTrait := lookup("opposite trait", header[0].Word)
	switch word := cell[0].Word; {
	case word == "-", word == "enum", isAnswer && isTrait && truth == "false" && opposite == "":
		return nil
	case isAnswer && isTrait:
		cell[0].Word = map[string]string{"true": header[0].Word, "false": opposite}[truth]
	case header[0].Word == "default":
		return []prose.Token{{Word: "default", Start: cell[0].Start, End: cell[0].Start}, cell[0]}
	}
	return cell
}

// row accepts a line that begins and ends with a bar, and returns its cells.
func (p *parser) row() (cells [][]prose.Token) {
	if p.Done() || p.typed() != "|" || !p.Token(-1).EndsLine {
		return nil
	}
	var cell []prose.Token
	for p.Pos++; !p.Token(0).EndsLine; p.Pos++ {
		if p.typed() == "|" {
			cells, cell = append(cells, cell), nil
		} else {
			cell = append(cell, p.Token(0))
		}
	}
	if cell != nil {
		return nil
	}
	return cells
}

// typedLine reports whether the line at the cursor is a name, a colon and a type.
func (p *parser) typedLine() bool {
	return p.Ahead(func() bool {
		_, found := p.noun()
		p.Word("?")
		if !found || !p.Word(":") || p.Sees("field") && p.Peek(1) == "," && !is("trait", p.Peek(2)) {
			return false
		}
		p.Word("optional")
		return p.Accept("type") && (p.AtPause() || p.At("=") || p.Sees("trait", "default"))
	})
}
