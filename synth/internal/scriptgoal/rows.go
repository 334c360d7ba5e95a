package scriptgoal

import (
	"path"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// topic accepts a noun that only says what the rows are about.
func (p *parser) topic() bool {
	word := p.Peek(0)
	if p.Sees("topic") || p.atKnownPlural() {
		return p.Word(word)
	}
	// In a file of employees, "the managers" are only some of the rows.
	isAll := p.subject == "" || p.subject == blueprint.Singular(word)
	return isAll && p.atUnknownPlural() && p.Word(word) && p.assume("Each row is one of the "+word+".")
}

func (p *parser) atUnknownPlural() bool {
	return p.atOpenWord() && strings.HasSuffix(p.Peek(0), "s") && !p.Sees("judgement", "appears", "duplicate")
}

// subjectOf returns what the goal says that its input holds, by a name such as "orders.csv" or by "a CSV of orders".
func subjectOf(words []string, literals []literal) string {
	for i := range words {
		if rest := words[i:]; len(rest) > 2 && rest[0] == "of" && i > 0 && lexicon().Is("holder", words[i-1]) {
			if at := slices.IndexFunc(rest[1:3], func(word string) bool { return blueprint.Singular(word) != word }); at >= 0 {
				return blueprint.Singular(rest[1+at])
			}
		}
	}
	for _, l := range literals {
		if stem := strings.ToLower(strings.TrimSuffix(path.Base(l.text), path.Ext(l.text))); formatOf(l.text) != "" {
			return render.When(lexicon().Is("topic", stem), blueprint.Singular(stem))
		}
	}
	return ""
}

// rows accepts a noun for the rows: "all the records", "them", "orders".
func (p *parser) rows() bool {
	return p.theRest() || p.Try(func() bool {
		p.Skip("determiner", "only", "every")
		p.maybe(func() bool { return p.topic() && p.Sees("row") })
		if p.Sees("row") && !p.Sees("pronoun") {
			p.Memory.isAnchored = p.Memory.isAnchored || p.At("row", "rows")
		}
		isFound := p.Accept("row", "pronoun") || p.topic() && p.maybe(func() bool {
			return lexicon().Is("topic", p.Peek(-1)) && !strings.HasSuffix(p.Peek(-1), "s") && p.topic()
		})
		p.Memory.noun = blueprint.Singular(p.Peek(-1))
		return isFound
	})
}

// object accepts what a step works on, if it is named: "the open tickets in a CSV file".
func (p *parser) object() bool {
	var where [][]criterion
	if !p.ofFiles && !p.Sees("where") && p.Try(func() bool { return p.subset(&where) }) {
		return p.add(step{Kind: blueprint.StepKeep, Where: where})
	}
	return p.plainObject()
}

// plainObject is object, where nothing may narrow the rows.
func (p *parser) plainObject() bool {
	if p.ofFiles {
		return p.maybe(p.files)
	}
	return p.any(p.sourceRows, func() bool { return p.rows() && p.from() }) || true
}

// sourceRows accepts "a CSV file" and "a CSV file's rows".
func (p *parser) sourceRows() bool {
	return p.source() && p.maybe(func() bool { return p.Word("'s") && p.Accept("row") })
}

// from accepts "in a CSV file", if it is there.
func (p *parser) from() bool {
	return p.maybe(func() bool {
		return !p.ofFiles && p.Accept("within") && p.any(p.source, func() bool {
			return p.skip("determiner", "every") && p.Accept("row") && p.Accept("within") && p.source()
		})
	})
}

// bareRows accepts a verb whose object is told by what follows: "show the orders".
func (p *parser) bareRows() bool {
	p.Accept("show", "read")
	return p.skip("determiner") && (p.Accept("row") || p.Accept("topic")) && p.Sees("after rows")
}
