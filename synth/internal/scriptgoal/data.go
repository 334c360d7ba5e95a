package scriptgoal

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// formatOf returns the format that a file's name shows, if any.
func formatOf(name string) blueprint.Medium {
	format, _ := lexicon().Lookup("format", strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")))
	if medium := blueprint.Medium(format); medium.IsData() {
		return medium
	}
	return ""
}

// dataFile is a phrase such as "a CSV file of orders" or "sales.csv".
type dataFile struct {
	medium                blueprint.Medium
	path                  string
	isMany, isEach, isOne bool
	// isDescribed and isOdd are set by words that can be true of an input, but that no output could be made to fit.
	isDescribed, isOdd bool
}

func (p *parser) dataPath(file *dataFile) bool {
	name, found := p.literal(func(l literal) bool { return formatOf(l.text) != "" })
	if !found {
		return false
	}
	switch base := path.Base(name); {
	case base == "*"+path.Ext(name):
		file.isMany, file.path = true, strings.TrimSuffix(strings.TrimSuffix(name, base), "/")
	case base != path.Ext(name):
		file.path = name
	}
	file.medium = cmp.Or(file.medium, formatOf(name))
	return !strings.Contains(file.path, "*")
}

// description accepts up to three words that say what a file holds, and that end where the test holds.
func (p *parser) description(file *dataFile, ends func() bool) bool {
	return p.Try(func() bool {
		for range 3 {
			isKnown := p.Sees("topic", "origin") || p.Sees("row") && !p.Sees("pronoun") || p.atKnownPlural()
			if !isKnown && !p.Sees("column") && (!p.atOpenWord() || p.Sees("judgement", "state") || participle.MatchString(p.Peek(0))) {
				return false
			}
			file.isDescribed = file.isDescribed || !isKnown
			if p.Pos += max(1, p.Span("origin")); ends() {
				return true
			}
		}
		return false
	})
}

func (p *parser) dataFile(file *dataFile) bool {
	*file = dataFile{}
	start := p.Pos
	for range 5 {
		file.isEach, file.isOne = file.isEach || p.At("each", "every"), file.isOne || p.Sees("one")
		if p.Accept("several") {
			file.isMany = true
		} else if !p.Accept("one", "determiner", "plain", "data adjective", "given") {
			break
		}
	}
	if described := *file; !p.Sees("format") && (p.Pos > start || p.Sees("topic")) && p.description(&described, func() bool { return p.Sees("format") }) {
		*file = described
	}
	file.isOdd = p.Sees("odd separator")
	file.isMany = file.isMany || p.Sees("plural format")
	var format string
	if p.into(&format, "format") {
		file.medium = blueprint.Medium(format)
	} else if !p.maybe(func() bool { return p.Accept("file noun") && p.skip("called") && p.atLiteral() }) || !p.dataPath(file) {
		return false
	}
	p.Skip("data noun")
	file.isMany = file.isMany || p.Peek(-1) == "files"
	p.details(file)
	return true
}

// details accepts a data file's name, and what it holds.
func (p *parser) details(file *dataFile) {
	named := func() bool {
		isBracketed := p.Word("(")
		p.Word(",")
		return file.path == "" && p.skip("called") && p.dataPath(file) && (!isBracketed || p.Word(")"))
	}
	if !p.At(",") {
		p.maybe(named)
	}
	p.maybe(func() bool {
		var where [][]criterion
		described := *file
		isFound := !p.ofFiles && p.Accept("holding") && !p.Ahead(func() bool { return !p.Sees("format") && !p.atLiteral() && p.subset(&where) }) &&
			p.skip("list of", "determiner", "plain") && !p.Sees("figure", "only") && !p.Ahead(p.atColumnList) &&
			p.description(&described, func() bool {
				return !p.Sees("topic", "row") && !p.atKnownPlural() && !p.atUnknownPlural() && (strings.HasSuffix(p.Peek(-1), "s") || p.Peek(-2) == "of" && p.At(":", prose.Stop) || lexicon().Is("row", p.Peek(-1)) || lexicon().Is("topic", p.Peek(-1)))
			})
		if isFound = isFound && !p.Sees("field"); isFound {
			*file = described
		}
		return isFound
	})
	if p.At("(", "called", "named") {
		p.maybe(named)
	}
	p.maybe(func() bool { return p.Accept("provenance") && p.skip("determiner") && p.Accept("origin") })
}

func (p *parser) atColumnList() bool {
	var columns []term
	return (p.Sees("column") || p.atKnownPlural()) && p.columns(&columns, "") && len(columns) > 1 && !slices.ContainsFunc(columns, func(t term) bool { return !isOf("column", singular(t)) })
}
