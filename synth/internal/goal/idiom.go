package goal

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	"forge/synth/internal/brief"
	"forge/synth/internal/prose"
)

//go:embed vocabulary/idioms/*.txt
var idiomFiles embed.FS

// idiom is a way to say something, with the words that the grammar knows for it.
type idiom struct {
	pattern *pattern
	// words replace a match. Each "{}" stands for the next capture, and "{_}" for the same as one word.
	words []string
	// assumption is told if it is not empty. "{}" in it stands for the match.
	assumption string
	// isLastResort keeps it for a second reading, and for words that the first did not understand.
	isLastResort bool
}

var idioms = brief.Value(readIdioms)

func readIdioms() (all []idiom) {
	r := patternReader{named: map[string]*pattern{}}
	for name, s := range slots {
		r.named[name] = &pattern{operator: slotted, slot: s}
	}
	names, _ := fs.Glob(idiomFiles, "vocabulary/idioms/*.txt") // the pattern is well-formed
	for _, name := range names {
		text, _ := idiomFiles.ReadFile(name) // an embedded file cannot fail to open
		for line := range strings.Lines(strings.ReplaceAll(string(text), "\n  ", " ")) {
			line, assumption, _ := strings.Cut(strings.TrimSpace(line), " // ")
			if name, body, found := strings.Cut(line, " = "); found && line[0] == '$' && !strings.Contains(name, " ") {
				r.named[name] = r.compile(body)
			} else if line != "" && line[0] != '#' {
				body, words, _ := strings.Cut(strings.Replace(line, " ~>", " =>", 1), " =>")
				all = append(all, idiom{r.compile(body), strings.Fields(words), assumption, strings.Contains(line, " ~>")})
			}
		}
	}
	return all
}

// wording is what a parser knows while it rewrites idioms.
type wording struct {
	// earlier is nil in a first reading.
	earlier *firstReading
	// namedAt is the offset of the first word for a project, or 0.
	namedAt int
	// doubted marks the bytes of the text that the first reading did not understand.
	doubted []bool
	title   string
}

// reword replaces idioms. What one leaves may be part of another, so it goes over the text a few times.
func (p *parser) reword(earlier *firstReading) {
	const passes = 3
	p.replaceAll(p.title)
	for pass := range passes {
		has := map[string]bool{}
		for p.Pos = len(p.Tokens) - 1; p.Pos >= 0; p.Pos-- {
			if has[p.Peek(0)] = true; p.Sees("project word") {
				p.wording.namedAt = p.Token(0).Start
			}
		}
		useful := slices.DeleteFunc(slices.Clone(idioms()), func(i idiom) bool {
			return i.isLastResort && (earlier == nil || pass == 0) || !i.pattern.possible(has)
		})
		if !p.replaceAll(func() ([]prose.Token, bool) { return p.idiom(useful) }) && (earlier == nil || pass > 0) {
			break
		}
	}
}

// replaceAll runs a rewriting over the whole text, and reports whether it found anything.
func (p *parser) replaceAll(rewrite func() ([]prose.Token, bool)) (changed bool) {
	var tokens []prose.Token
	for p.Pos = 0; !p.Done(); {
		start := p.Pos
		replacement, found := rewrite()
		if changed = changed || found; !found {
			replacement, p.Pos = p.Tokens[start:start+1], start+1
		}
		tokens = append(tokens, replacement...)
	}
	p.Tokens, p.Pos = tokens, 0
	return changed
}

// idiom accepts the longest of the idioms. Among equals the first wins.
func (p *parser) idiom(among []idiom) ([]prose.Token, bool) {
	var best idiom
	length := 0
	for _, i := range among {
		if end := i.pattern.match(p, 1).last(); end > length && p.Pos+end < len(p.Tokens) && (!i.isLastResort || p.isDoubted(end)) {
			best, length = i, end
		}
	}
	if length == 0 {
		return nil, false
	}
	from, captures := p.Pos, best.pattern.captures(p, length)
	if p.Pos += length; best.assumption != "" {
		p.assume("%s", strings.ReplaceAll(best.assumption, "{}", `"`+p.Source(from, p.Pos)+`"`))
	}
	var tokens []prose.Token
	for _, word := range best.words {
		more, _ := p.spelled(from, word)
		if word == "{}" || word == "{_}" {
			if more, captures = p.Tokens[from+captures[0][0]:from+captures[0][1]], captures[1:]; word == "{_}" {
				more = []prose.Token{joined(more)}
			}
		} else if !strings.ContainsFunc(word, func(r rune) bool { return 'a' <= r && r <= 'z' }) {
			more[0].Parts = nil
		}
		tokens = append(tokens, more...)
	}
	if n := len(tokens); n > 0 {
		tokens[n-1].End = p.Token(-1).End // so that a claim quotes the words after the last capture too
	}
	return tokens, true
}

// joined makes one name of some words, as if they had been typed with underscores.
func joined(tokens []prose.Token) prose.Token {
	name := prose.Token{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
	for _, t := range tokens {
		name.Parts = append(name.Parts, t.Parts...)
	}
	name.Word = strings.Join(name.Parts, "_")
	return name
}

// isDoubted reports whether the first reading failed at one of the tokens of a match, or at the one that it leads to.
func (p *parser) isDoubted(length int) bool {
	return slices.ContainsFunc(p.Tokens[p.Pos:p.Pos+length+1], func(t prose.Token) bool {
		return slices.Contains(p.wording.doubted[t.Start:t.End], true)
	})
}
