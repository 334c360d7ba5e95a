package scriptgoal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// opener accepts what leads up to a request and is no part of it.
func (p *parser) opener() bool {
	return p.any(p.courtesy, p.namedScript, p.persona, p.occasion, p.heading, p.remark, p.signature)
}

// courtesy accepts any polite way to "a script": "I'd be ever so grateful for", "what I'm after is".
func (p *parser) courtesy() bool {
	start := p.Pos
	for p.Pos-start < prose.Lookahead/3 && !p.Ahead(p.atScript) && p.word([]class{"courtesy", "filler"}) {
		continue
	}
	return p.Pos > start && p.Ahead(p.atScript)
}

func (p *parser) atScript() bool {
	return p.skip("determiner", "plain", "script adjective") && p.Sees("script noun")
}

// namedScript accepts "a wee script" and "my cleaning script".
func (p *parser) namedScript() bool {
	return p.skip("determiner", "plain") && p.Accept("script adjective") && !says("python", p.Words(max(0, p.Pos-2), p.Pos)) && p.skip("plain") && p.Sees("script noun", "python")
}

// persona accepts the "as a librarian" of a user story.
func (p *parser) persona() bool {
	start := p.Pos
	if p.Peek(-1) != prose.Stop || !p.Word("as") || !p.Word("a", "an", "the") {
		return false
	}
	for p.Pos-start < 6 && !p.AtPause() && !p.At("i", "i'd", "we") && !p.Sees("format", "language") {
		p.Pos++
	}
	return p.Ahead(func() bool { p.Word(","); return p.Word("i", "i'd", "we") }) && p.setsAside(start)
}

// occasion accepts "for my stats homework", and the end of "a script for our payroll export:".
func (p *parser) occasion() bool {
	start, isTitle := p.Pos, lexicon().Is("script noun", p.Peek(-1)) && lexicon().Is("determiner", p.Peek(1))
	if !p.Accept("occasion lead") {
		return false
	}
	for range 3 {
		if p.Accept("occasion") && (p.AtPause() || p.Sees("filler")) || isTitle && p.Accept("what is read") && p.At(":", prose.Stop) {
			return p.setsAside(start)
		}
		if p.AtPause() || p.Sees("unbuildable", "language") {
			return false
		}
		p.Pos++
	}
	return false
}

// heading accepts a first line such as "Ticket: export overdue rows", if the request follows in full.
func (p *parser) heading() bool {
	if p.Pos > 0 || !p.Accept("heading") {
		return false
	}
	for !p.At(prose.Stop) {
		if p.Pos > 9 || p.Sees("unbuildable", "language", "where", "unless", "operator", "and") || p.atLiteral() {
			return false
		}
		p.Pos++
	}
	return p.Token(0).EndsLine && says("script noun", p.Words(p.Pos, p.Pos+10)) && p.setsAside(0)
}

// remark accepts a sigh: "which is annoying", "I'm tired of doing it by hand".
func (p *parser) remark() bool {
	return p.skip("remark lead") && p.Accept("remark") && p.skip("remark", "by hand") && (p.AtPause() || p.At("so"))
}

// signature accepts the name after a last "thanks,".
func (p *parser) signature() bool {
	if !p.Accept("farewell") || !p.Word(",", "-") {
		return false
	}
	p.Word(prose.Stop)
	isName := p.atOpenWord() && !lexicon().Knows(p.Peek(0)) && p.Source(p.Pos, p.Pos+1) != p.Peek(0)
	return isName && p.Word(p.Peek(0)) && p.At(prose.Stop)
}

func (p *parser) setsAside(start int) bool {
	return p.assume("“" + p.unmask(p.Source(start, p.Pos)) + "” is background, and asks for nothing.")
}

// tale accepts a statement before the request that names no input: "The scanner gives everything a .jpeg extension".
// What could be a wish, a rule or a warning about the data is no tale.
func (p *parser) tale() bool {
	start := p.Pos
	if p.doesSomething() || p.Peek(-1) != prose.Stop || !p.Ahead(func() bool { return p.Accept("teller") || p.narrator() }) {
		return false
	}
	for p.Accept("teller"); !p.AtPause() && !p.At("so"); {
		if p.Try(p.harmlessWords) {
			continue
		}
		if p.atDemand(start) {
			return false
		}
		p.Pos++
	}
	rest := p.Words(p.Pos, p.Pos+prose.Lookahead/2)
	at := slices.Index(rest, prose.Stop)
	return at >= 0 && says("script noun", rest[at:]) && !says("pointing back", rest[at:]) && p.setsAside(start)
}

// harmlessWords accepts what a tale may say, though some of its words are elsewhere a sign of a wish.
func (p *parser) harmlessWords() bool {
	return p.Accept("remark", "doublet", "of old") || p.ofFiles && p.Accept("of spelling") ||
		says("format", p.Words(p.Pos, p.Pos+prose.Lookahead/2)) && p.Accept("sheet") ||
		p.Accept("doubling") && p.promises("duplicates") || p.Accept("too wide") && p.promises("fewer columns")
}

// atDemand reports whether the next word of a tale could bear on what the script must do.
func (p *parser) atDemand(start int) bool {
	if p.At("is", "are") { // "our weights are in stone" states a fact about the data, and "our folder is a mess" does not
		return !p.Ahead(func() bool {
			return p.Word("is", "are") && p.skip("remark lead") && p.Sees("remark", "clutter", "of old", "in a state")
		})
	}
	if p.atLiteral() {
		return !says("naming", p.Words(start, p.Pos)) && !p.Ahead(func() bool { return p.ofFiles && p.extension(new(string)) && p.Sees("extension noun") })
	}
	return p.Sees("caveat", "request", "rule", "unbuildable", "language", "format", "month", "state", "place", "judgement",
		"discard", "figure", "count", "sort", "merge", "dedupe", "case", "superlative", "direction", "other verb", "unit", "where but with") ||
		prose.DigitAt(p.Peek(0), 0) || p.Pos-start > prose.Lookahead/3
}

// thirdPerson accepts the subject and the verb of "the scanner at work gives".
func (p *parser) thirdPerson() bool {
	if !p.Word("the", "my", "our") && (!p.Word("a") || !p.Sees("someone")) || p.Sees("row", "field", "files", "column", "script noun", "result", "topic", "the task") {
		return false
	}
	for range 5 {
		if p.Pos++; p.AtPause() {
			return false
		} else if subject := p.Peek(-1); p.Accept("narration of others") {
			return !strings.HasSuffix(subject, "s") || !lexicon().Is("topic", subject) && !lexicon().Is("column", blueprint.Singular(subject))
		}
	}
	return false
}

// symptom accepts a complaint about duplicates, which holds only if the script deals with them: "some signed up twice".
func (p *parser) symptom() bool {
	start := p.Pos
	if p.doesSomething() || !p.Accept("symptom lead") {
		return false
	}
	for !p.AtPause() && !p.At("so") && p.word([]class{"doubling", "of doubling", "small words", "row", "topic"}) {
		continue
	}
	return (p.AtPause() || p.At("so")) && says("doubling", p.Words(start, p.Pos)) && p.promises("duplicates")
}

// consumer accepts the format that something else needs: "my accountant's software only takes JSON Lines".
func (p *parser) consumer() bool {
	if p.ofFiles || p.doesSomething() || !p.Word("the", "my", "our", "their") {
		return false
	}
	for n := 0; !p.Accept("consuming"); n++ {
		if n > 4 || p.AtPause() || p.Sees("script noun", "format", "caveat") {
			return false
		}
		p.Pos++
	}
	if p.Accept("spreadsheets") {
		return p.AtPause() && p.promises("csv output")
	}
	var file dataFile
	return p.dataFile(&file) && (p.AtPause() || p.At("so")) && p.writes(dataFile{medium: file.medium, path: file.path, isOdd: file.isOdd, isDescribed: file.isDescribed})
}
