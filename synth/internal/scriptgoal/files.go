package scriptgoal

import (
	"cmp"
	"regexp"
	"slices"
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
	if !lexicon().Is("extension", word) {
		return false
	}
	*value = word
	return p.Word(p.Peek(0))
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
		case p.Sees("named kind"):
			patterns, _ := p.Value("named kind")
			for pattern := range strings.FieldsSeq(patterns) {
				names.Values = append(names.Values, term{Text: pattern})
			}
			p.assume("“" + p.Peek(-1) + "” are told by their names: " + strings.ReplaceAll(patterns, " ", ", ") + ".")
		case p.into(&kind, "file kind"):
			p.spelledKind(&kind)
		case p.extension(&kind):
			// In "JPG images" the extension decides.
			if spellings, found := lexicon().Lookup("spellings", p.Peek(-1)); found {
				kind = spellings
			}
			p.Accept("file kind", "kind noun")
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
			extensions.Values = merged(extensions.Values, []term{{Text: extension}})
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

// spelledKind accepts the extensions in "images (jpg, png)", which replace the usual ones.
func (p *parser) spelledKind(kind *string) {
	var listed []string
	noun := p.Peek(-1)
	if p.Try(func() bool {
		return p.skip("files") && p.Word("(") && p.List(func() bool {
			var extension string
			isFound := p.extension(&extension)
			listed = append(listed, extension)
			return isFound
		}) && p.Word(")")
	}) {
		*kind = strings.Join(listed, " ")
		return
	}
	p.assume("“" + noun + "” means the extensions " + strings.ReplaceAll(*kind, " ", ", ") + ".")
}

// files accepts the files that a verb works on: "the 10 largest PDF files in Downloads".
func (p *parser) files() bool {
	if p.Memory.hasFiles && p.Span("pronoun") > 0 && !p.Ahead(func() bool { return p.skip("determiner", "every") && p.Sees("files") }) {
		return p.Accept("pronoun") && p.skip("all")
	}
	if p.Try(p.wholeFolder) {
		return true
	}
	var folder string
	p.maybe(func() bool {
		return p.folder(&folder, true) && (p.Accept("holding") || p.Word("'s")) && p.looksIn(folder)
	})
	p.Skip("lots of", "determiner", "only", "every", "names of")
	var count term
	var superlative string
	p.maybe(func() bool { return p.ranking(&superlative, &count) })
	p.adjectives()
	return p.fileNoun() && p.restrictions() && (superlative == "" || p.ranks("", superlative, term{}, count))
}

// wholeFolder accepts a folder that stands for its files.
func (p *parser) wholeFolder() bool {
	var folder string
	isContents := p.Accept("contents")
	if !p.folder(&folder, true) || p.Sees("files") || p.At("'s") && p.Peek(1) != "contents" || p.Ahead(func() bool { return p.Word("of", "full") && !p.Sees("given after") }) {
		return false
	}
	isContents = p.Try(func() bool { return p.Word("'s") && p.Word("contents") }) || isContents
	// "delete the logs folder" and "rename a folder" are about the folder itself.
	isItself := !isContents && (p.Memory.sink.Medium == blueprint.ToDelete || p.Memory.sink.Medium == blueprint.ToRename)
	return !isItself && p.looksIn(folder) && p.restrictions()
}

func (p *parser) restrictions() bool {
	p.Memory.isAnchored, p.Memory.hasFiles = true, true
	p.maybe(func() bool { return p.Word("'s") && p.Accept("their names") })
	for p.any(p.place, p.restriction) {
		continue
	}
	return p.need(blueprint.NeedSource)
}

// ranking accepts "the 10 largest".
func (p *parser) ranking(superlative *string, count *term) bool {
	counted := func() bool { return p.Try(func() bool { return p.count(count) }) }
	p.Word("top")
	hasCount := counted()
	if !p.into(superlative, "superlative") {
		return false
	}
	if !hasCount && !counted() {
		*count = map[bool]term{true: {Text: "1"}, false: someRows}[!strings.HasSuffix(p.Peek(0), "s") && p.Peek(1) != "files"]
	}
	return true
}

// fileNoun accepts "files", or their kinds.
func (p *parser) fileNoun() bool {
	var where [][]criterion
	if p.Try(func() bool { return p.definedFiles(&where) }) {
		return p.add(step{Kind: blueprint.StepKeep, Where: where})
	}
	if !p.Try(func() bool { return p.kinds(&where) }) {
		return p.Peek(-1) != "a" && (p.Accept("files") || p.Peek(-1) == "duplicates" && (p.Memory.hasFiles || p.Sees("in")))
	}
	// "a CSV file" is data to read, and not a kind to look for.
	only := where[0][0].Values[0].Text
	isData := p.Peek(-2) == "a" || p.Peek(-3) == "a" || len(where) == 1 && formatOf(only) != "" && !strings.Contains(only, "*") ||
		!strings.HasSuffix(p.Peek(-1), "s") && lexicon().Is("format", p.Peek(-1)) ||
		p.Peek(-1) == "file" && lexicon().Is("format", p.Peek(-2)) && !slices.Contains([]string{"every", "each", "any"}, p.Peek(-3))
	p.Word("ones")
	return !isData && p.add(step{Kind: blueprint.StepKeep, Where: where})
}

// definedFiles accepts words whose meaning follows in brackets: "config files (*.yml, *.ini)".
func (p *parser) definedFiles(where *[][]criterion) bool {
	for n := 0; n < 2 && !p.Sees("files") && !p.At("(") && (p.atOpenWord() || p.Sees("file kind", "folder name", "extension")); n++ {
		p.Pos++
	}
	p.Accept("files")
	return p.Word("(") && p.skip("meaning") && p.kinds(where) && p.Word(")")
}

// examples accepts names that only show what files to rename are called.
func (p *parser) examples() bool {
	return p.Memory.hasFiles && p.Memory.sink.Medium == "" && p.Accept("named like") && p.List(func() bool {
		_, found := p.literal(func(l literal) bool { return !strings.ContainsAny(l.text, "*?") })
		return found
	}) && p.listEnd() && p.promises("rename")
}

// retention accepts "keep the 5 newest files and delete the rest", and "all but the 5 newest".
func (p *parser) retention() bool {
	var superlative, verb string
	var count term
	hasVerb := p.Try(func() bool {
		return p.into(&verb, "action") && p.maybe(func() bool { return p.Word("all") || p.files() }) && p.skip("files") && p.Accept("but")
	})
	if !hasVerb && !p.Word("keep", "keeps", "keeping") {
		return false
	}
	p.Skip("only", "determiner")
	if !p.ranking(&superlative, &count) || count.IsDefault {
		return false
	}
	if p.Accept("backups") {
		p.assume("Every file in the folder is a backup.")
	} else if !p.Try(p.fileNoun) && !p.Memory.hasFiles {
		return false
	}
	p.restrictions()
	ofTheRest := func() bool {
		return p.maybe(p.Separator) && p.skip("and") && p.into(&verb, "action") && p.Accept("the rest")
	}
	if !hasVerb && p.Memory.sink.Medium == "" && !ofTheRest() {
		return false
	}
	medium := cmp.Or(blueprint.Medium(verb), p.Memory.sink.Medium)
	// With "old" files named before, the count says what old is.
	p.Memory.vague = nil
	return medium.Acts() && settle(&p.Memory.sink.Medium, medium) && p.need(blueprint.NeedSink) && p.ranks("", superlative, term{}, count) &&
		p.amend(blueprint.StepFirst, func(s *step) { s.Kind = blueprint.StepSkip })
}

// topFiles accepts "take up the most space", and "show the top 15" of files that are in some order.
func (p *parser) topFiles() bool {
	var count term
	if p.Try(func() bool {
		return p.skip("show", "question") && (p.Accept("space by type") || p.Accept("file types") && p.Accept("most space"))
	}) {
		figures := []blueprint.Figure{{Func: "total", Column: term{Text: "size"}}}
		p.Memory.lists, p.Memory.isAnchored = true, true
		return p.add(step{Kind: blueprint.StepGroup, Columns: []term{{Text: "extension"}}, Figures: figures}) &&
			p.add(step{Kind: blueprint.StepSort, Columns: []term{{Text: figures[0].Name()}}, Descending: []bool{true}})
	}
	if p.Try(func() bool {
		return p.skip("show", "question") && p.Accept("how big") && p.wholeFolder() && p.skip("is")
	}) {
		p.Memory.lists = true
		return p.add(step{Kind: blueprint.StepGroup, Figures: []blueprint.Figure{{Func: "total", Column: term{Text: "size"}}}})
	}
	if p.Accept("most space") {
		p.Memory.lists = true
		return p.Memory.hasFiles && p.add(step{Kind: blueprint.StepSort, Columns: []term{{Text: "size"}}, Descending: []bool{true}})
	}
	if !p.skip("show", "only", "limit", "determiner") || !p.Word("top", "first") || !p.count(&count) {
		return false
	}
	if p.follows(blueprint.StepFirst) && p.Memory.steps[len(p.Memory.steps)-1].Value.IsDefault {
		return p.amend(blueprint.StepFirst, func(s *step) { s.Value = count })
	}
	return p.has(blueprint.StepSort) && p.add(step{Kind: blueprint.StepFirst, Value: count})
}

func (p *parser) adjectives() {
	var word string
	for range 3 {
		switch {
		case p.into(&word, "vague"):
			p.Memory.vague = append(p.Memory.vague, word)
		case p.Memory.sink.Medium == blueprint.ToCopy && p.Word("new"):
			p.assume("A file is new if the destination has none of that name.")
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

// fileDetails accepts the columns of a listing: "with their size and date".
func (p *parser) fileDetails() bool {
	s := step{Kind: blueprint.StepSelect}
	if !p.Accept("details", "show", "write") && !p.Word("(", ":") || !p.skip("only", "field", "of text") || !p.columns(&s.Columns, "") {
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
	return p.add(s) && p.skip("field") && p.maybe(func() bool { return p.Word("of", "for") && p.files() })
}
