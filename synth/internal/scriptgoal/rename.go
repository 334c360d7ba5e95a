package scriptgoal

import (
	"regexp"
	"strings"

	"forge/synth/internal/blueprint"
)

// edits accepts one change to the names of files.
func (p *parser) edits() bool {
	isRenaming := p.Memory.sink.Medium == blueprint.ToRename
	if isRenaming && p.Accept("extension stays") {
		return p.need(blueprint.NeedSink)
	}
	p.Skip("edit lead")
	var edit blueprint.NameEdit
	try := func(parse func(*blueprint.NameEdit) bool) func() bool {
		return func() bool { edit = blueprint.NameEdit{}; return parse(&edit) }
	}
	if !p.any(try(p.newExtension), try(p.numberPrefix), try(p.secondExtension), try(p.affix), try(p.numbering), try(p.lowerExtension), func() bool { return p.ofNames && p.any(try(p.newCase), try(p.replacement)) }) {
		return false
	}
	p.Memory.isAnchored = p.Memory.isAnchored || says("of file names", p.Words(0, len(p.Tokens)))
	p.Memory.sink.Edits = append(p.Memory.sink.Edits, edit)
	return len(p.Memory.sink.Edits) < 10 && settle(&p.Memory.sink.Medium, blueprint.ToRename) && p.need(blueprint.NeedSink)
}

// names accepts the files whose names change, if they are named here.
func (p *parser) names() bool {
	return p.any(p.files, func() bool { return p.Accept("their names") && p.inNames() }) || true
}

func (p *parser) inNames() bool {
	return p.maybe(func() bool {
		return p.Word("in", "from", "to", "of", "on", "for") && p.any(func() bool { return p.Accept("their names") && !p.At("of") }, p.files)
	})
}

// nameText accepts text for a file's name.
func (p *parser) nameText(text *term) bool {
	*text = term{}
	if p.into(&text.Text, "character") {
		text.Text = strings.Replace(text.Text, "space", " ", 1)
		return true
	}
	found := false
	if text.Text, found = p.literal(func(l literal) bool { return l.text != "" }); !found && p.atOpenWord() && !p.Sees("judgement", "column", "files") {
		text.Text, found = p.typedWord(), !strings.HasSuffix(p.Peek(-1), "s")
	}
	return found && !strings.ContainsAny(text.Text, `/\*{%`) && !strings.Contains(text.Text, "YY")
}

func (p *parser) lowerExtension(edit *blueprint.NameEdit) bool {
	edit.Kind = "lower_extension"
	return p.Accept("lower extension")
}

func (p *parser) newCase(edit *blueprint.NameEdit) bool {
	if p.Accept("change") {
		p.names()
		p.Skip("to")
	}
	isVerb := !lexicon().Is("edit lead", p.Peek(-1))
	return p.into(&edit.Kind, "case") && !p.Sees("extension noun") && (!isVerb || p.names())
}

func (p *parser) replacement(edit *blueprint.NameEdit) bool {
	edit.Kind = "replace"
	isFound := p.any(
		func() bool {
			return p.Accept("replace") && p.skip("the word", "determiner") && p.nameText(&edit.Text) && p.inNames() &&
				p.Word("with", "by", "to", "for", "into") && p.skip("article") && p.nameText(&edit.With)
		},
		func() bool { return p.nameText(&edit.Text) && p.Accept("become") && p.nameText(&edit.With) },
		func() bool { return p.nameText(&edit.With) && p.Accept("instead of") && p.nameText(&edit.Text) },
		func() bool {
			edit.Text, edit.With = asked("old"), asked("new")
			return p.Accept("find and replace")
		},
		func() bool {
			edit.With = term{}
			return p.Accept("strip") && p.skip("the word", "determiner") && p.nameText(&edit.Text)
		},
	)
	// Names change before their extension only.
	return isFound && !strings.Contains(edit.Text.Text, ".") && p.inNames()
}

func (p *parser) newExtension(edit *blueprint.NameEdit) bool {
	edit.Kind = "extension"
	var old string
	if p.Try(func() bool {
		return p.Accept("change", "rename") && p.skip("determiner", "files") && p.Accept("extension noun")
	}) {
		p.inNames()
	} else if p.Memory.sink.Medium != blueprint.ToRename || p.Peek(-1) != "to" && !p.At("from") {
		return p.Accept("change", "rename") && p.skip("determiner") && p.extension(&old) && p.Accept("extension noun") && p.Word("to") &&
			p.extension(&edit.Text.Text) && p.hadExtension(old)
	}
	if p.Try(func() bool { return p.Word("from") && p.extension(&old) }) {
		p.hadExtension(old)
	}
	p.Word("to")
	p.Skip("article", "owner")
	return p.extension(&edit.Text.Text) && p.skip("extension noun")
}

func (p *parser) hadExtension(extension string) bool {
	p.Memory.isAnchored = true
	return p.keeps(criterion{Column: term{Text: "extension"}, Op: "is", Values: []term{{Text: extension}}})
}

// affix accepts text or a date to add at one end of a name, or text to take from there.
func (p *parser) affix(edit *blueprint.NameEdit) bool {
	var end, day string
	isRemoval := p.Accept("strip")
	content := func() bool {
		return p.Try(func() bool { return p.skip("determiner") && p.into(&day, "name date") }) ||
			p.Try(func() bool { return p.skip("the word") && p.nameText(&edit.Text) })
	}
	noun := func() bool { return p.skip("determiner", "given") && p.into(&end, "affix") }
	isFound := p.any(
		func() bool {
			return !isRemoval && p.into(&end, "affix verb") && p.any(content, func() bool { return p.names() && p.Word("with") && content() })
		},
		func() bool { return p.skip("add", "determiner") && content() && p.skip("as") && noun() },
		func() bool { return p.Accept("add") && content() && p.into(&end, "at end") },
		func() bool { return p.skip("add") && noun() && p.skip("of text") && content() },
		func() bool {
			day = ""
			isFound := p.skip("add") && noun()
			edit.Text = asked(end)
			return isFound && p.skip("given after")
		},
		func() bool { end = "prefix"; return p.Accept("add") && p.ofNames && content() && day != "" },
	)
	switch edit.Kind = end; {
	case day != "":
		edit.Kind, edit.Text = "date_"+end, term{Text: day}
	case isRemoval:
		edit.Kind = "un" + end
	}
	p.maybe(func() bool {
		var again string
		return p.into(&again, "at end") && again == end
	})
	// What follows ".bak" would be the extension, and a leading dot would hide the file.
	return isFound && (!isRemoval || day == "") && !strings.HasPrefix(edit.Text.Text, ".") && p.inNames()
}

// numberPrefix accepts "prefix the files with a running number".
func (p *parser) numberPrefix(edit *blueprint.NameEdit) bool {
	edit.Kind = "number"
	var end string
	return p.any(
		func() bool {
			return p.into(&end, "affix verb") && p.names() && p.skip("with", "article") && p.Accept("numbering", "a number")
		},
		func() bool {
			return p.Accept("add") && p.skip("article") && p.Accept("numbering", "a number") && p.skip("as", "article") && (p.into(&end, "affix") || p.into(&end, "at end"))
		}) && end == "prefix" && p.inNames()
}

// secondExtension accepts "add a .bak extension".
func (p *parser) secondExtension(edit *blueprint.NameEdit) bool {
	edit.Kind = "second_extension"
	return (p.Accept("add") || p.Word("append", "appends")) && p.skip("determiner", "extension noun") && p.atLiteral() && p.extension(&edit.Text.Text) &&
		p.skip("extension noun") && p.inNames()
}

func (p *parser) numbering(edit *blueprint.NameEdit) bool {
	edit.Kind = "number"
	isNumbered := p.Try(func() bool { return p.Word("number", "numbers") && p.names() && p.Accept("numbering") }) ||
		p.Memory.sink.Medium == blueprint.ToRename && p.skip("add", "article") && p.Accept("numbering")
	isRenaming := isNumbered || p.Memory.sink.Medium == blueprint.ToRename
	return isRenaming && p.Try(func() bool { return p.numberExamples(edit) }) || isNumbered
}

var firstInSequence = regexp.MustCompile(`^([^/\\*\d]*|[^/\\*]*\D)(0{0,5}1)(\.\pL\w*)?$`)

// numberExamples accepts "like trip_001.jpg, trip_002.jpg, etc".
func (p *parser) numberExamples(edit *blueprint.NameEdit) bool {
	p.Word(",", "(", ":")
	p.Skip("such as")
	var examples []string
	p.List(func() bool {
		text, found := p.literal(hasText)
		if !found && strings.ContainsAny(p.Peek(0), "0123456789") {
			text, found = p.typedWord(), true
		}
		if found = found && strings.ContainsAny(text, "123"); found {
			examples = append(examples, text)
		}
		return found
	})
	if len(examples) == 0 {
		return false
	}
	parts := firstInSequence.FindStringSubmatch(examples[0])
	if parts == nil || len(examples) == 1 && len(parts[2]) == 1 || len(examples) > 1 && examples[1] != parts[1]+parts[2][:len(parts[2])-1]+"2"+parts[3] {
		return false
	}
	*edit = blueprint.NameEdit{Kind: "sequence", Text: term{Text: parts[1]}, With: decimal(float64(len(parts[2])))}
	return p.listEnd()
}
