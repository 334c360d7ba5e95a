package scriptgoal

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
)

var extensionLiteral = regexp.MustCompile(`^\*?\.([\pL\d]+)$`)

func (p *parser) extension(value *string) bool {
	if text, found := p.literal(func(l literal) bool { return extensionLiteral.MatchString(l.text) }); found {
		*value = strings.ToLower(text[strings.IndexByte(text, '.')+1:])
		return true
	}
	word := p.Peek(0)
	if !lexicon().Is("extension", word) {
		word = strings.TrimSuffix(word, "s")
	}
	*value = word
	return lexicon().Is("extension", word) && p.Word(p.Peek(0))
}

func isPattern(l literal) bool {
	return !strings.ContainsAny(l.text, `/\[`) && (strings.ContainsAny(l.text, "*?") || strings.Contains(l.text, "."))
}

// kinds accepts a list of kinds of file, as alternatives: "images, .pdf and report_*".
func (p *parser) kinds(where *[][]criterion) bool {
	extensions := criterion{Column: term{Text: "extension"}, Op: "is"}
	names := criterion{Column: term{Text: "name"}, Op: "matches"}
	isFound := p.List(func() bool {
		var kind string
		p.maybe(func() bool { return len(extensions.Values) > 0 && p.skip("determiner") })
		switch {
		case p.into(&kind, "file kind"):
			// In "JPG images" the extension decides.
			p.assume("“" + p.Peek(-1) + "” means the extensions " + strings.ReplaceAll(kind, " ", ", ") + ".")
		case p.extension(&kind):
			p.Accept("file kind")
		default:
			pattern, found := p.literal(isPattern)
			if strings.HasPrefix(pattern, ".") && strings.Count(pattern, ".") > 1 {
				pattern = "*" + pattern
			}
			if !found {
				return false
			}
			names.Values = append(names.Values, term{Text: pattern})
		}
		for extension := range strings.FieldsSeq(kind) {
			extensions.Values = append(extensions.Values, term{Text: extension})
		}
		p.Accept("files")
		return !p.Sees("folder")
	})
	*where = nil
	for _, c := range []criterion{extensions, names} {
		if len(c.Values) > 0 {
			*where = append(*where, []criterion{c})
		}
	}
	return isFound
}

// files accepts the files that a verb works on: "the 10 largest PDF files in Downloads".
func (p *parser) files() bool {
	if p.Accept("pronoun") {
		return p.Memory.hasFiles
	}
	var folder string
	if p.Try(func() bool { return p.skip("contents") && p.folder(&folder, true) && !p.Sees("files") }) {
		// "delete the logs folder" and "rename a folder" are about the folder itself.
		return p.Memory.sink.Medium != blueprint.ToDelete && p.Memory.sink.Medium != blueprint.ToRename && p.looksIn(folder)
	}
	p.Skip("determiner", "only", "every", "names of")
	var count term
	var superlative string
	p.maybe(func() bool {
		count = term{Text: "1"}
		p.Word("top")
		hasCount := p.Try(func() bool { return p.count(&count) })
		if !hasCount {
			count = term{Text: "1"}
		}
		return p.into(&superlative, "superlative") && (hasCount || p.Try(func() bool { return p.count(&count) }) || p.At("file") || p.askedCount(&count))
	})
	p.adjectives()
	var where [][]criterion
	if p.Try(func() bool { return p.kinds(&where) }) {
		// "a CSV file" is data to read, and not a kind to look for.
		if p.Peek(-2) == "a" || p.Peek(-3) == "a" || len(where) == 1 && len(where[0][0].Values) == 1 && formatOf(where[0][0].Values[0].Text) != "" && !strings.Contains(where[0][0].Values[0].Text, "*") ||
			!strings.HasSuffix(p.Peek(-1), "s") && lexicon().Is("format", p.Peek(-1)) {
			return false
		}
		p.add(step{Kind: blueprint.StepKeep, Where: where})
	} else if p.Peek(-1) == "a" || !p.Accept("files") && (p.Peek(-1) != "duplicates" || !p.Memory.hasFiles && !p.Sees("in")) {
		return false
	}
	p.Memory.isAnchored, p.Memory.hasFiles = true, true
	p.need(blueprint.NeedSource)
	for p.any(p.place, p.restriction) {
		continue
	}
	return superlative == "" || p.ranks("", superlative, term{}, count)
}

func (p *parser) askedCount(count *term) bool {
	*count = asked("count")
	return true
}

func (p *parser) adjectives() {
	var word string
	for range 3 {
		switch {
		case p.into(&word, "vague"):
			p.Memory.vague = append(p.Memory.vague, word)
		case p.Accept("empty file"):
			p.keeps(criterion{Column: term{Text: "size"}, Op: "<=", Values: []term{{Text: "0"}}})
		case p.Accept("duplicate"):
			p.add(step{Kind: blueprint.StepTwins})
		case p.Try(func() bool { return p.into(&word, "period") && p.Word("'s") }):
			p.keeps(criterion{Column: term{Text: "modified"}, Op: "during", Values: []term{{Text: word}}})
		}
	}
}

func (p *parser) keeps(all ...criterion) bool {
	return p.add(step{Kind: blueprint.StepKeep, Where: [][]criterion{all}})
}

// firstFiles accepts the files where no verb stands before them. A second such phrase could widen the choice or narrow
// it, and is not understood unless "only" says which.
func (p *parser) firstFiles() bool {
	isOnly := p.Accept("only")
	p.Word("for", "in", "of", "to", "from", "on")
	isLinked := lexicon().Is("for names", p.Peek(-1))
	hasChosen := p.has(blueprint.StepKeep) || p.Memory.hasFiles && !isLinked
	return (isOnly || p.Sees("only") || !hasChosen) && !p.Sees("pronoun") && p.files()
}

// restriction accepts what is said of the files after their noun.
func (p *parser) restriction() bool {
	var where [][]criterion
	p.Accept("only")
	return p.Memory.hasFiles && p.fileTests(&where) && p.add(step{Kind: blueprint.StepKeep, Where: where})
}

func (p *parser) fileTests(where *[][]criterion) bool {
	var found []criterion
	if !p.Try(func() bool { return p.fileTest(&found) }) {
		return false
	}
	*where = [][]criterion{found}
	for isOr := false; len(*where) < blueprint.MaxSteps && p.Try(func() bool {
		isOr = p.Word("or")
		return (isOr || p.Word("and", "but")) && p.fileTest(&found)
	}); {
		if isOr {
			*where = append(*where, nil)
		}
		(*where)[len(*where)-1] = append((*where)[len(*where)-1], found...)
	}
	return true
}

func (p *parser) fileTest(found *[]criterion) bool {
	p.Skip("that")
	isNot := p.Accept("not")
	p.Skip("that")
	modified := term{Text: "modified"}
	isFound := p.any(
		func() bool {
			if isNot && p.Accept("changed") && p.Accept("for the last") {
				isNot, *found = false, []criterion{{Column: modified, Op: "older"}}
				return p.duration(&(*found)[0])
			}
			return false
		},
		func() bool { return p.skip("changed") && (p.timeTest(found, modified) || p.between(found, modified)) },
		func() bool { return p.sizeTest(found) },
		func() bool { return p.nameTest(found) },
	)
	if isFound && isNot {
		(*found)[0].Not = !(*found)[0].Not
	}
	return isFound && (!isNot || len(*found) == 1)
}

func (p *parser) sizeTest(found *[]criterion) bool {
	c := criterion{Column: term{Text: "size"}, Op: "<=", Values: []term{{Text: "0"}}}
	*found = []criterion{c}
	if p.Accept("empty file") {
		return !p.Sees("files", "folder")
	}
	p.Skip("size is")
	if !p.into(&c.Op, "operator") || !c.Orders() {
		return false
	}
	if p.given("size") {
		c.Values[0] = asked("size")
	} else {
		n, unit, isNumber := p.quantity("size unit")
		factor, _ := strconv.ParseFloat(unit, 64)
		if c.Values[0] = decimal(float64(int64(n * factor))); !isNumber || factor == 0 || n < 0 || n*factor > 1e15 {
			return false
		}
		p.assume("A kilobyte is 1,024 bytes, and each larger unit 1,024 of the one before.")
	}
	*found = []criterion{c}
	return p.skip("in size")
}

func (p *parser) nameTest(found *[]criterion) bool {
	c := criterion{Column: term{Text: "name"}}
	var value term
	isFound := p.any(
		func() bool {
			c.Column.Text, c.Op, c.Values = "extension", "is", []term{asked("extension")}
			return p.Word("with", "of", "by", "matching") && p.given("extension")
		},
		func() bool {
			c.Values = nil
			return p.Accept("with extension") && p.List(func() bool {
				isFound := p.extension(&value.Text)
				if isFound {
					c.Values = append(c.Values, value)
				}
				return isFound
			}) && (p.Accept("extension noun") || says("extension noun", p.Words(max(0, p.Pos-2*len(c.Values)-1), p.Pos)))
		},
		func() bool {
			c = criterion{Column: term{Text: "name"}, Op: "contains"}
			p.Accept("containing")
			return p.nameValues(&c) && p.Accept("in the name")
		},
		func() bool {
			isOfName := p.Accept("whose name")
			isNot := p.Accept("not")
			if c.Op = "is"; !p.into(&c.Op, "operator") && !p.Accept("called") {
				return false
			}
			c.Not = isNot
			return slices.Contains([]string{"starts", "ends", "matches", "is", map[bool]string{true: "contains"}[isOfName]}, c.Op) &&
				(c.Op != "is" || isOfName || lexicon().Is("called", p.Peek(-1))) && p.nameValues(&c)
		},
	)
	*found = []criterion{c}
	return isFound
}

// nameValues accepts the text to look for in names. An end or a whole name counts with or without the extension.
func (p *parser) nameValues(c *criterion) bool {
	c.Values = nil
	if c.Op == "matches" && p.given("pattern") {
		c.Values = []term{asked("pattern")}
		return true
	}
	p.Skip("the word")
	var texts []string
	isFound := p.List(func() bool {
		var value term
		text, isLiteral := p.literal(hasText)
		if !isLiteral && (p.Peek(-1) == "and" || p.Peek(-1) == "," || !p.value(&value)) {
			return false
		}
		texts = append(texts, cmp.Or(text, value.Text))
		return true
	})
	for _, text := range texts {
		isFound = isFound && !strings.ContainsAny(text, `/\[^$`) && (c.Op == "matches" || c.Op == "is" || !strings.ContainsAny(text, "*?"))
		if c.Op == "ends" {
			text = "*" + text
		}
		c.Values = append(c.Values, term{Text: text})
		if (c.Op == "ends" || c.Op == "is") && !strings.Contains(text, ".") {
			c.Values = append(c.Values, term{Text: text + ".*"})
		}
	}
	if c.Op == "ends" || c.Op == "is" {
		c.Op = "matches"
	}
	return isFound
}

// exclusion accepts the files to leave alone: "except PDFs and files over 1 MB".
func (p *parser) exclusion() bool {
	var all [][]criterion
	return p.Accept("except") && p.List(func() bool {
		kinds, tests := [][]criterion{nil}, [][]criterion{nil}
		var some [][]criterion
		p.Skip("determiner")
		hasKinds := p.Try(func() bool { return p.kinds(&some) })
		if hasKinds {
			kinds = some
		} else {
			p.Accept("files", "pronoun")
		}
		if p.Try(func() bool { return p.fileTests(&some) }) {
			tests = some
		} else if !hasKinds {
			return false
		}
		for _, kind := range kinds {
			for _, test := range tests {
				all = append(all, slices.Concat(kind, test))
			}
		}
		return true
	}) && p.add(step{Kind: blueprint.StepDiscard, Where: all})
}

// fileDetails accepts the columns of a listing: "with their size and date".
func (p *parser) fileDetails() bool {
	s := step{Kind: blueprint.StepSelect}
	if !p.Accept("details", "show", "write") || !p.skip("only") || !p.columns(&s.Columns, "") {
		return false
	}
	if p.Memory.sink.Medium.Acts() {
		return false
	}
	if !slices.Contains(s.Columns, term{Text: "name"}) && !slices.Contains(s.Columns, term{Text: "path"}) {
		s.Columns = append([]term{{Text: "path"}}, s.Columns...)
	}
	if p.has(blueprint.StepTwins) {
		s.Columns = append([]term{{Text: "set"}}, s.Columns...)
	}
	p.Memory.lists = true
	return p.add(s)
}
