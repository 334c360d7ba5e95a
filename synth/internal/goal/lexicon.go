package goal

import (
	"embed"

	"forge/synth/internal/brief"
	"forge/synth/internal/prose"
)

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

var lexicon = brief.Value(func() *prose.Lexicon { return prose.NewLexicon(vocabularyFiles) })

type class = prose.Class

const stop, lookahead = prose.Stop, prose.Lookahead

func is(c class, words ...string) bool { return lexicon().Is(c, words...) }

func lookup(c class, words ...string) (string, bool) { return lexicon().Lookup(c, words...) }

func lookupEnding(c class, words []string) (string, bool) { return lexicon().LookupEnding(c, words) }

func lookupWithin(c class, words []string) (string, bool) { return lexicon().LookupWithin(c, words) }

func oneLine(text string) string { return lexicon().OneLine(text) }
