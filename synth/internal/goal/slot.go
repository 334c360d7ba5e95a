package goal

import (
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// slot is a part of a pattern that is not a list of words. It returns where it may end, if it begins at an offset.
type slot func(p *parser, at int) places

var slots = map[string]slot{
	"@start": test(func(p *parser) bool { return p.Peek(-1) == stop }),
	"@open":  test(func(p *parser) bool { return is("clause opener", p.Peek(-1)) || p.Peek(-1) == "," || p.Peek(-1) == "(" }),
	"@end":   test(func(p *parser) bool { return p.At(stop) }),
	"@pause": test(func(p *parser) bool {
		return p.At(stop, ",", ")", "-", "and", "but", "plus") || p.Sees("courtesy") || p.At("please", "too")
	}),
	"@early": test(func(p *parser) bool { return p.Token(0).Start < p.wording.namedAt }),
	"@cli":   test(func(p *parser) bool { return p.wording.earlier != nil && p.wording.earlier.kind == blueprint.KindCLI }),
	"@web": test(func(p *parser) bool {
		return p.wording.earlier != nil && p.wording.earlier.kind == blueprint.KindWebApp
	}),
	"@fields": test((*parser).fieldsAhead),
	"@linked": test(func(p *parser) bool { return p.wording.earlier.hasPicker() }),

	"@any":    oneWord(func(p *parser) bool { return !p.At(stop) }),
	"@word":   oneWord(func(p *parser) bool { return p.atOpenWord() && !noun(p.Token(0).Parts).behaviour() }),
	"@plural": oneWord(func(p *parser) bool { return p.atOpenWord() && noun(p.Token(0).Parts).plural() }),
	"@number": oneWord(func(p *parser) bool { return p.Sees("number") || prose.DigitAt(p.Peek(0), 0) }),
	"@risky":  oneWord((*parser).atRiskyWord),

	"@noun":    nounThat(func(_ *parser, n noun) bool { return !n.behaviour() }),
	"@person":  nounThat(func(_ *parser, n noun) bool { return n.endsIn("person") && !n.endsIn("privileged") && len(n) == 1 }),
	"@actor":   nounThat(func(p *parser, n noun) bool { return len(n) == 1 && p.wording.earlier.isOnlyActor(n) }),
	"@records": nounThat(func(p *parser, n noun) bool { return p.wording.earlier.hasRecords(n) }),
	"@choice":  nounThat(func(p *parser, n noun) bool { return p.wording.earlier.hasField(n, isPicked) }),
	"@field":   nounThat(func(p *parser, n noun) bool { return p.wording.earlier.hasField(n, nil) }),
}

// moved asks something of the parser with its cursor at an offset.
func moved[T any](p *parser, at int, ask func(*parser) T) T {
	p.Pos += at
	defer func() { p.Pos -= at }()
	return ask(p)
}

func test(holds func(*parser) bool) slot {
	return func(p *parser, at int) places { return placeIf(moved(p, at, holds), at) }
}

func oneWord(holds func(*parser) bool) slot {
	return func(p *parser, at int) places { return placeIf(moved(p, at, holds), at+1) }
}

func nounThat(holds func(*parser, noun) bool) slot {
	return func(p *parser, at int) (ends places) {
		var n noun
		for end := at; end < at+maxNounWords && moved(p, end, (*parser).atOpenWord); end++ {
			n = append(n, p.Token(end).Parts...)
			ends |= placeIf(holds(p, n), end+1)
		}
		return ends
	}
}

// phraseOf takes a phrase of a class, of any length.
func phraseOf(c class) slot {
	return func(p *parser, at int) (ends places) {
		longest, _ := lexicon().Longest(c, func(i int) string { return p.Peek(at + i) })
		for end := at + 1; end <= at+longest; end++ {
			ends |= placeIf(p.Token(at).Quote == 0 && is(c, p.Words(p.Pos+at, p.Pos+end)...), end)
		}
		return ends
	}
}

// atRiskyWord reports whether a word begins here that names behaviour, in the singular or the plural.
func (p *parser) atRiskyWord() bool {
	word := noun{p.Peek(0)}
	return p.Sees("feature", "dynamic", "stack", "kind", "front end") || word.behaviour() || word.endsIn("effect", "deed") ||
		doing(word[0]) || participle(word[0]) && doing(strings.TrimSuffix(word[0], "ed")+"ing")
}
