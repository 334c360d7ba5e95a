package scriptgoal

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

type (
	term      = blueprint.Term
	step      = blueprint.ScriptStep
	criterion = blueprint.Criterion
	class     = prose.Class
)

// asked returns a term that the user gives as an option.
func asked(option string) term {
	example, _ := lexicon().Lookup("example", option)
	return term{Text: example, Option: option}
}

// given accepts a phrase such as "a given column", whose noun is of the class.
func (p *parser) given(noun string) bool {
	return p.Try(func() bool {
		isOpen := p.Word("a", "an", "some", "any") || p.Peek(1) == "column" && len(p.Memory.steps) == 0 && p.Word("that", "this")
		p.Word("the")
		isOpen = p.Accept("given") || isOpen
		if kind, found := p.Value("option noun"); !found || !slices.Contains(strings.Fields(kind), noun) {
			return false
		}
		return p.Accept("given after") || isOpen && !p.Sees("called") && !p.atLiteral() || (p.AtPause() || p.At("with", "to")) && !p.At(":", "(")
	})
}

func (p *parser) atLiteral() bool {
	_, found := p.literalOf(p.Peek(0))
	return found
}

// atOpenWord reports whether the next word is one that may be a name or a value.
func (p *parser) atOpenWord() bool {
	first := []rune(p.Peek(0))[0]
	return unicode.IsLetter(first) && len(p.Peek(0)) < blueprint.MaxNameLength && !p.atLiteral() &&
		!p.Sees("reserved", "unbuildable", "language", "other kind", "filler", "determiner", "and", "then", "format", "row", "show", "discard",
			"keep", "write", "read", "sort", "direction", "figure", "operator", "field", "given", "merge", "dedupe", "statistics", "superlative", "number", "other verb")
}

var (
	verbLike   = regexp.MustCompile(`^[a-z]{3,}(ize|ise|ify|ly|ate)s?$`)
	participle = regexp.MustCompile(`^[a-z]{2,}[^e](ed|est|less|ly)$`)
	qualifier  = regexp.MustCompile(`^[a-z]{3,}(ed|est|ing|al|ive|ous|able)$`)
)

// column accepts the name of one, which may be left to the option.
func (p *parser) column(column *term, option string) bool {
	if p.ofFiles {
		*column = term{}
		return p.Try(func() bool { return p.skip("owner") && p.into(&column.Text, "file column") })
	}
	if option != "" && p.Try(func() bool {
		return p.maybe(func() bool { return p.skip("owner") && p.Accept("values of") }) && p.given("column")
	}) {
		*column = asked(option)
		return true
	}
	return p.Try(func() bool {
		p.Skip("owner", "values of")
		p.Accept("one column")
		isMarked := p.Accept("field")
		p.Skip("called")
		name, found := p.literal(func(l literal) bool {
			return blueprint.ColumnKey(l.text) != "" && formatOf(l.text) == "" && (l.isQuoted || !strings.ContainsAny(l.text, "*/@") && !unicode.IsDigit(rune(l.text[0])))
		})
		if !found {
			name = p.columnWords(isMarked)
		}
		*column = term{Text: strings.TrimSpace(name)}
		p.Accept("field", "cells")
		return name != ""
	})
}

// columnWords accepts up to three words. Only the first may be unknown, so that no wish passes for part of a name.
func (p *parser) columnWords(isMarked bool) string {
	start, isKnown := p.Pos, p.Sees("column")
	if p.Ahead(func() bool { p.Pos++; return p.Sees("field") }) && p.Sees("column if marked", "count", "figure", "time unit", "state") && !p.Sees("never a column") {
		return p.typedWord()
	}
	if p.Sees("other verb", "plain") && p.Ahead(p.atMarkedWord) ||
		p.Sees("noun too") && (p.inLayout || lexicon().Is("before column", p.Peek(-1)) || p.Ahead(p.atMarkedWord) || slices.Contains(p.Memory.declared, p.Peek(0))) && !lexicon().Is("column", p.Peek(1)) {
		return p.typedWord()
	}
	if p.At("value", "length") && !slices.Contains([]string{"of", "in", "for"}, p.Peek(1)) {
		return p.typedWord()
	}
	isMarked = isMarked || lexicon().Is("before column", p.Peek(-1)) && strings.HasSuffix(p.Peek(0), "ate") || p.atDateColumn()
	if !isKnown && !p.atKnownPlural() && (!p.atOpenWord() || !isMarked && !p.Ahead(p.atMarkedWord) && (verbLike.MatchString(p.Peek(0)) || participle.MatchString(p.Peek(0)) || p.Sees("judgement") || p.Sees("measure verb", "date verb"))) {
		return ""
	}
	mayGoOn := isKnown || !qualifier.MatchString(p.Peek(0))
	if !p.Accept("column") {
		p.typedWord()
	}
	for mayGoOn && p.Pos-start < 3 && !p.Sees("direction", "operator", "sort", "never last") && (p.Sees("column") || p.atKnownPlural()) {
		p.Pos += max(1, p.Span("column"))
	}
	if mayGoOn && p.Pos-start < 3 && p.atLastWord() {
		p.Pos++
	}
	if name := p.unmask(p.Source(start, p.Pos)); !lexicon().Is("never alone", p.Words(start, p.Pos)...) {
		return name
	}
	return ""
}

// atLastWord reports whether an unknown word can only be the end of a name: "the shipping zone column".
func (p *parser) atLastWord() bool {
	word := p.Peek(0)
	return p.atOpenWord() && !p.Sees("judgement", "value", "state", "place", "glue") && !strings.HasSuffix(word, "s") && !verbLike.MatchString(word) && !qualifier.MatchString(word) &&
		p.Ahead(func() bool { p.Pos++; return p.Sees("field", "is", "direction") || p.At("=", "<", ">") })
}

func (p *parser) atMarkedWord() bool {
	p.Pos++
	return p.Sees("field") || p.At("is", "=")
}

// usual returns the column that mostly holds what a phrase speaks of: "email" for "email address".
func (p *parser) usual(column term) term {
	if name, found := lexicon().Lookup("usual column", strings.Fields(column.Text)...); found && column.Option == "" && !lexicon().Is("field", p.Peek(-1)) && !p.ofFiles {
		return p.guess(name)
	}
	return column
}

func (p *parser) atKnownPlural() bool {
	return strings.HasSuffix(p.Peek(0), "s") && !p.Sees("cells", "row", "field", "files", "reserved", "sort", "figure") && lexicon().Is("column", blueprint.Singular(p.Peek(0)))
}

// columns accepts a list of names. It stops before a word that begins another clause, as in "name and order by age".
func (p *parser) columns(list *[]term, option string) bool {
	*list = nil
	if option != "" && !p.ofFiles && p.given("columns") {
		*list = []term{asked("columns")}
		return true
	}
	p.maybe(func() bool { return p.skip("owner") && p.Accept("field") && p.Word(":", "(") })
	// "Any columns named a or b" are all of them.
	join := p.andList
	if p.Try(func() bool { return p.skip("determiner") && p.Word("columns", "fields") && p.Accept("called") }) {
		join = p.List
	}
	return join(func() bool {
		if p.Try(func() bool { return p.skip("owner") && p.Accept("both names") && p.skip("field") }) {
			*list = append(*list, term{Text: "first name"}, term{Text: "last name"})
			return true
		}
		if p.atSmallName() {
			*list = append(*list, term{Text: p.typedWord()})
			return p.skip("field")
		}
		var column term
		isLater := len(*list) > 0
		isVerb, isKnown, start := p.Sees("also verb") || !p.Sees("column", "owner") && !p.atLiteral(), p.Sees("column", "owner"), p.Pos
		if !p.column(&column, option) || isLater && (p.Sees("operator", "is") && !p.At("in", "of") || isVerb && p.atObject(start)) {
			return false
		}
		if isLater && !isKnown && strings.Contains(column.Text, " ") && p.Pos-start > 1 && !lexicon().Is("field", p.Peek(-1)) && !p.ofFiles {
			return false
		}
		*list = append(*list, column)
		return true
	})
}

// atSmallName accepts any "the", and reports whether a word such as "from" is then a whole item in a list of columns.
func (p *parser) atSmallName() bool {
	return !p.ofFiles && p.Try(func() bool {
		p.Word("the")
		p.Word("columns", "fields")
		isInList := slices.Contains([]string{"the", "columns", "fields", ",", "and"}, p.Peek(-1))
		return isInList && p.Sees("small name") && (slices.Contains([]string{",", "and", "columns", "fields"}, p.Peek(1)) || p.Peek(1) == prose.Stop && p.Peek(-1) == "and")
	})
}

// atObject reports whether what follows shows that the word at start is a verb. Only a word that is known to be both a
// verb and a column is shown so by "by" or "of".
func (p *parser) atObject(start int) bool {
	return !lexicon().Is("field", p.Peek(-1)) && (p.Sees("sure object") && p.Peek(1) != "of" || p.Sees("object") && lexicon().Is("also verb", p.Tokens[start].Word))
}

// andList accepts a list with no "or" in it.
func (p *parser) andList(item func() bool) bool {
	return p.List(func() bool { return p.Peek(-1) != "or" && item() })
}

// singular names the column whose cells a plural stands for: "emails".
func singular(column term) term {
	last := column.Text[strings.LastIndexByte(column.Text, ' ')+1:]
	if one := strings.TrimSuffix(last, "s"); one == "ID" || strings.HasSuffix(one, "_id") {
		column.Text = strings.TrimSuffix(column.Text, "s")
	} else if one = blueprint.Singular(last); lexicon().Is("column", strings.ToLower(one)) && !lexicon().Is("column", strings.ToLower(last)) {
		column.Text = strings.TrimSuffix(column.Text, last) + one
	}
	return column
}

var (
	digits     = regexp.MustCompile(`^\d{1,3}(,\d{3})+(\.\d+)?$`)
	numberUnit = regexp.MustCompile(`^(\d{1,9}(?:\.\d{1,4})?)([a-z]+)$`)
)

// quantity accepts a number, and the phrase of the class that follows it or is joined to it, if there is one.
func (p *parser) quantity(units string) (n float64, unit string, found bool) {
	word := p.Peek(0)
	if l, isLiteral := p.literalOf(word); isLiteral {
		word = strings.ToLower(l.text)
	}
	if parts := numberUnit.FindStringSubmatch(word); parts != nil {
		if unit, found = lexicon().Lookup(class(units), parts[2]); found {
			n, _ = strconv.ParseFloat(parts[1], 64)
			p.Pos++
		}
		return n, unit, found
	}
	found = p.any(func() bool {
		p.Word("$", "€", "£")
		text, isLiteral := p.literal(func(l literal) bool { return digits.MatchString(l.text) && len(l.text) < 18 })
		n, _ = strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
		return isLiteral
	}, func() (isNumber bool) { n, isNumber = p.Number(); return isNumber })
	if found {
		p.into(&unit, class(units))
	}
	return n, unit, found
}

func decimal(n float64) term { return term{Text: strconv.FormatFloat(n, 'f', -1, 64)} }

// number accepts one, with any unit that leaves it as it is.
func (p *parser) number(value *term) bool {
	return p.bareNumber(value) && p.maybe(func() bool { return p.Accept("unit") && !p.Sees("ago") })
}

func (p *parser) bareNumber(value *term) bool {
	n, unit, found := p.quantity("multiple")
	if factor, err := strconv.ParseFloat(unit, 64); err == nil {
		n *= factor
	}
	*value = decimal(n)
	_, fraction, _ := strings.Cut(value.Text, ".")
	return found && len(fraction) < 6
}

// count accepts how many rows to keep.
func (p *parser) count(value *term) bool {
	if p.Word("n", "x") {
		*value = asked("count")
		return true
	}
	n, found := p.Number()
	*value = decimal(n)
	return found && n >= 1 && n <= 100000 && n == float64(int(n))
}

// value accepts text: a literal, a word, or words that begin with capitals.
func (p *parser) value(value *term) bool {
	*value = term{}
	if text, found := p.literal(func(l literal) bool { return hasText(l) && (l.isQuoted || formatOf(l.text) == "") }); found {
		value.Text = text
		return true
	}
	start := p.Pos
	isCapital := func() bool {
		return p.Pos < len(p.Tokens) && unicode.IsUpper([]rune(p.Text[p.Token(0).Start:] + " ")[0])
	}
	isCode := len(p.Peek(0)) < 3 && isCapital() && p.Ahead(func() bool { p.Pos++; return p.AtPause() || p.At("or") || !isCapital() })
	switch {
	case p.Accept("value"):
	case isCode || p.atOpenWord() && !p.Sees("judgement"):
		for goesOn := isCapital(); p.typedWord() != "" && goesOn && p.Pos-start < 3 && isCapital() && p.atOpenWord(); {
			continue
		}
	default:
		return false
	}
	value.Text = p.unmask(p.Source(start, p.Pos))
	return true
}

// listEnd accepts ", etc", if it is there.
func (p *parser) listEnd() bool {
	return p.maybe(func() bool { return p.maybe(func() bool { return p.Word(",") }) && p.Accept("and so on") })
}

// atDateColumn reports whether a word such as "issued" stands where only a column can.
func (p *parser) atDateColumn() bool {
	isListed := (p.Peek(-1) == "and" || p.Peek(-1) == ",") && (p.Peek(1) == "," || p.Peek(1) == prose.Stop)
	return p.Sees("dated") && participle.MatchString(p.Peek(0)) && (p.Peek(-1) == "by" || isListed)
}
