package scriptgoal

import (
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// A feature is something that scripts have, and that people ask for in too many ways to list.
type feature struct {
	// words are all that may be said of it, besides the "small words".
	words class
	// marks must each be said.
	marks []class
	note  func(*parser) bool
}

func needing(kind blueprint.NeedKind) func(*parser) bool {
	return func(p *parser) bool { return p.need(kind) }
}

var features = []feature{
	{"of overwriting", []class{"denial", "overwriting"}, needing("no_overwrite")},
	{"of overwriting", []class{"passing over", "being there"}, needing("no_overwrite")},
	{"of previews", []class{"previewing"}, needing("dry_run")},
	{"of previews", []class{"seeing", "not yet done"}, needing("dry_run")},
	{"of chat", []class{"chat"}, func(*parser) bool { return true }},
	{"of originals", []class{"originals", "sparing"}, (*parser).sparesInput},
}

func (p *parser) sparesInput() bool { return p.promises("harmless") }

// freeWish accepts a clause that is made only of the words of one feature: "don't clobber anything that's already there".
func (p *parser) freeWish() bool {
	return slices.ContainsFunc(features, func(f feature) bool {
		return p.Try(func() bool {
			start := p.Pos
			classes := append([]class{f.words, "small words"}, f.marks...)
			say := func() {
				for !p.AtPause() && p.Pos-start < prose.Lookahead/3 && p.Peek(-1) != ":" || p.Pos == start {
					if !p.word(classes) {
						return
					}
				}
			}
			if say(); p.Tokens[start].Word == "if" && p.Word(",") {
				say()
			}
			words := p.Words(start, p.Pos)
			return (p.AtPause() || p.At("but") || p.Peek(-1) == ":") && !slices.ContainsFunc(f.marks, func(mark class) bool { return !says(mark, words) }) && f.note(p)
		})
	})
}

// word accepts the longest phrase of any of the classes.
func (p *parser) word(classes []class) bool {
	length := 0
	for _, c := range classes {
		length = max(length, p.Span(c))
	}
	p.Pos += length
	return length > 0
}
