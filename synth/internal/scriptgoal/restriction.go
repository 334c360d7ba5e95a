package scriptgoal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
)

// restriction accepts what is said of the files after their noun.
func (p *parser) restriction() bool {
	var where [][]criterion
	p.Accept("only")
	p.maybe(func() bool { return p.Memory.hasFiles && p.Accept("those") })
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
	if p.Try(func() bool { return p.Accept("untouched") && p.Accept("for the last") }) {
		*found = []criterion{{Column: term{Text: "modified"}, Op: "older"}}
		return !isNot && p.duration(&(*found)[0])
	}
	modified := term{Text: "modified"}
	isFound := p.any(
		func() bool {
			if isNot && p.Accept("changed") && p.Accept("for the last") {
				isNot, *found = false, []criterion{{Column: modified, Op: "older"}}
				return p.duration(&(*found)[0])
			}
			return false
		},
		func() bool {
			if p.Accept("created") {
				p.assume("A file's date is that of its last change; not every system knows when it was made.")
			}
			return p.skip("changed") && p.any(func() bool { return p.timeTest(found, modified) }, func() bool { return p.between(found, modified) })
		},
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
			return p.Word("with", "of", "by", "matching") && p.Sees("determiner", "given") && p.given("extension")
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
		if !isLiteral && p.Word("~") {
			text, isLiteral = "~", true
		}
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
		if c := (criterion{Column: term{Text: "path"}, Op: "matches"}); p.Try(func() bool { return p.subfolder(&c) }) {
			all = append(all, []criterion{c})
			return true
		}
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

// subfolder accepts a folder to leave out, at any depth: "node_modules", "the build folder".
func (p *parser) subfolder(c *criterion) bool {
	name, found := p.literal(func(l literal) bool {
		return hasText(l) && !strings.ContainsAny(strings.TrimSuffix(l.text, "/"), `/\*?[`)
	})
	if !found && (p.atOpenWord() || p.Sees("tool folder", "folder name")) && !p.Sees("judgement", "named kind", "vague") {
		name = p.typedWord()
	}
	isFolder := p.Accept("folder") || p.Word("folders", "directories") && lexicon().Is("tool folder", strings.Trim(name, "._")) || strings.HasSuffix(name, "/") || lexicon().Is("tool folder", strings.Trim(name, "._"))
	name = strings.TrimSuffix(name, "/")
	c.Values = []term{{Text: name + "/*"}, {Text: "*/" + name + "/*"}}
	return isFolder && name != "" && !p.Sees("files")
}
