package goal

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// This file puts the words of a text into the forms that the grammar knows. Tokens keep their places in the text, so a
// claim still quotes what was typed.

// respell runs each rewriting over the whole text. One accepts some tokens and returns those to put in their place.
func (p *parser) respell() {
	for _, rewrite := range []func() ([]prose.Token, bool){p.table, p.declaration, p.braces, p.dataFile, p.marks, p.paraphrase, p.typo, p.paraphrase, p.compound, p.unpunctuated, p.which, p.numbered, p.pair, p.owner, p.possessive, p.phrasalNoun()} {
		var tokens []prose.Token
		for p.Pos = 0; !p.Done(); {
			start := p.Pos
			if replacement, found := rewrite(); found {
				tokens = append(tokens, replacement...)
			} else {
				tokens, p.Pos = append(tokens, p.Tokens[start]), start+1
			}
		}
		p.Tokens = tokens
	}
	p.Pos = 0
}

// spelled returns words that stand for the tokens from a position up to the cursor.
func (p *parser) spelled(from int, words ...string) ([]prose.Token, bool) {
	tokens := make([]prose.Token, len(words))
	for i, word := range words {
		tokens[i] = prose.Token{Word: word, Parts: strings.Fields(strings.ReplaceAll(blueprint.Snake(word), "_", " ")),
			Start: p.Tokens[from].Start, End: p.Token(-1).End, Quote: p.Tokens[from].Quote}
	}
	return tokens, true
}

var dataFileName = regexp.MustCompile(`(?i)^[~./\pL\pN_-]{0,200}[\pL\pN]\.(json|db|sqlite3?)\b`)

// dataFile turns "todos.json" into "json file", and notes the name.
func (p *parser) dataFile() ([]prose.Token, bool) {
	from, start := p.Pos, p.Token(0).Start
	if start > 0 && !strings.ContainsRune(" \n(\"':", rune(p.Text[start-1])) || p.Sees("spelling") {
		return nil, false
	}
	match := dataFileName.FindStringSubmatch(p.Text[start:])
	if match == nil {
		return nil, false
	}
	for p.Pos++; p.Pos < len(p.Tokens)-1 && p.Token(0).Start < start+len(match[0]); {
		p.Pos++
	}
	p.files[start] = match[0]
	if strings.EqualFold(match[1], "json") {
		return p.spelled(from, "json", "file")
	}
	return p.spelled(from, "sqlite", "file")
}

// marks drops the full stop of an abbreviation inside a list, and makes one word of "R&D".
func (p *parser) marks() ([]prose.Token, bool) {
	from, t := p.Pos, p.Token(0)
	switch {
	case p.Text[t.Start:t.End] == "." && !t.EndsLine && (p.Peek(1) == "," || p.Peek(1) == ")" || p.Peek(-1) == "no" && is("field", p.Peek(-2), "no") && is("trait", p.Peek(1)) || is("abbreviation", p.Peek(-1)) && !is("each", p.Peek(1))):
		p.Pos++
		return nil, true
	case t.Word == "/" && is("period", p.Peek(1)) && p.Text[t.Start] == '/' && is("priced", p.Peek(-1)):
		p.Pos++
		return p.spelled(from, "per")
	case t.Word == "to" && (p.Peek(1) == "do" || p.Peek(1) == "dos") && p.Text[t.End] == '-':
		p.Pos += 2
		return p.spelled(from, "to"+p.Peek(-1))
	case len(t.Word) == 1 && len(t.Parts) == 1 && len(p.Peek(2)) == 1 && len(p.Token(2).Parts) == 1 && p.Text[t.End] == '&':
		p.Pos += 3
		return p.spelled(from, t.Word+"n"+p.Peek(-1))
	}
	return nil, false
}

// unpunctuated puts the commas into "name breed age".
func (p *parser) unpunctuated() ([]prose.Token, bool) {
	const fewest = 3
	if !slices.Contains([]string{stop, ":", "(", "-", "with", "fields", "has", "have"}, p.Peek(-1)) {
		return nil, false
	}
	var tokens []prose.Token
	items := 0
	for ; items < lookahead && p.Sees("field") && p.atOpenWord(); items++ {
		from := p.Pos
		if p.Accept("field"); items > 0 {
			tokens = append(tokens, prose.Token{Word: ",", Start: p.Tokens[from].Start, End: p.Tokens[from].Start})
		}
		tokens = append(tokens, p.Tokens[from:p.Pos]...)
	}
	return tokens, items >= fewest && (p.At(stop, ")", "and") || p.At(",") && !is("field", p.Peek(1)))
}

// which turns "which member borrowed which book" into "a member, a book" in a list of fields, and else into a sentence.
func (p *parser) which() ([]prose.Token, bool) {
	from := p.Pos
	isHad := is("has", p.Peek(-1)) && len(p.Token(-2).Parts) > 0 && !is("function", p.Peek(-2))
	if !p.Word("which") || !p.atOpenWord() || (noun{p.Peek(0)}).plural() {
		return nil, false
	}
	first := p.Peek(0)
	for p.Pos++; p.Pos-from <= maxNounWords && !p.At("which") && !p.AtPause(); {
		p.Pos++
	}
	if !p.Word("which") || !p.openWord() || !p.AtPause() {
		return nil, false
	}
	if !isHad {
		return p.spelled(from, slices.Concat([]string{"each"}, p.Words(from+1, p.Pos-2), []string{"a", p.Peek(-1)})...)
	}
	return p.spelled(from, "a", first, ",", "a", p.Peek(-1))
}

// numbered turns "three options" into "option 1, option 2, option 3".
func (p *parser) numbered() ([]prose.Token, bool) {
	const most = 6
	from := p.Pos
	count, found := p.Number()
	name := blueprint.Singular(p.Peek(0))
	if !found || count < 2 || count > most || !is("alternative", name) || !p.openWord() || !p.AtPause() || p.At("(", ":") || is("bound", p.Token(from-p.Pos-1).Word) {
		return nil, false
	}
	var words []string
	for i := range int(count) {
		words = append(words, ",", name+"_"+strconv.Itoa(i+1))
	}
	return p.spelled(from, words[1:]...)
}

// pair turns "start and end dates" into "start date, end date".
func (p *parser) pair() ([]prose.Token, bool) {
	from := p.Pos
	if !p.Accept("first of pair") {
		return nil, false
	}
	joint := p.Pos
	if !p.Word("and", "/") || !p.Accept("second of pair") {
		return nil, false
	}
	head := noun{p.Peek(0)}
	if !is("field", head...) || is("field", head.singular()...) && !is("measure", head...) {
		head = head.singular()
	}
	if !p.atOpenWord() || !is("field", head...) && !is("thing", head...) || is("timestamps", p.Words(from, p.Pos+1)...) {
		return nil, false
	}
	p.Pos++
	return p.spelled(from, slices.Concat(p.Words(from, joint), head, []string{","}, p.Words(joint+1, p.Pos-1), head)...)
}

// paraphrase replaces an abbreviation, or another way to say something.
func (p *parser) paraphrase() ([]prose.Token, bool) {
	from := p.Pos
	if p.At("4") && is("service", p.Peek(-1)) && (noun{p.Peek(1)}).plural() && !is("heading", p.Peek(1)) {
		p.Pos++
		return p.spelled(from, "for")
	}
	if word, isShort := lookup("letter for", p.Peek(0)); isShort && len(p.Token(-1).Parts) > 0 && len(p.Token(1).Parts) > 0 && p.Text[p.Token(0).End] == ' ' {
		p.Pos++
		return p.spelled(from, word)
	}
	if p.At("2") && (is("service", p.Peek(-1)) || is("app", p.Peek(-1)) || is("cli", p.Peek(-1))) && is("record", p.Peek(1)) {
		p.Pos++
		return p.spelled(from, "to")
	}
	words, found := p.Value("spelling")
	if !found {
		return nil, false
	}
	return p.spelled(from, strings.Fields(words)...)
}

// owner drops the owner in "for a music school's instruments" and "my mother's recipes".
func (p *parser) owner() ([]prose.Token, bool) {
	from := p.Pos
	isOurs := p.At("my", "our")
	if !p.Accept("determiner") || !isOurs && !is("for", p.Token(from-p.Pos-1).Word) && !is("record", p.Token(from-p.Pos-1).Word) {
		return nil, false
	}
	isPlain := p.Accept("plain")
	owner, found := p.noun()
	if !found || owner.behaviour() && !owner.endsIn("thing") || !p.Word("'s") && !p.afterPluralOwner() || !owner.endsIn("domain", "kin") && (owner.endsIn("thing") && !owner.endsIn("person") && len(owner) == 1 && !isPlain || p.repeated(owner)) {
		return nil, false
	}
	return p.Tokens[from : from+1], true
}

// afterPluralOwner reports whether the word before the cursor is like that of "ships' logs".
func (p *parser) afterPluralOwner() bool {
	t := p.Token(-1)
	return len(t.Parts) > 0 && noun(t.Parts).plural() && strings.HasPrefix(p.Text[t.End:], "' ") && p.atOpenWord() && !strings.HasSuffix(p.Text[:t.Start], "'")
}

// possessive makes one name of "ships' logs" and of "my dog's walks".
func (p *parser) possessive() ([]prose.Token, bool) {
	from, owner := p.Pos, noun(p.Token(0).Parts)
	isOurs := p.Peek(-1) == "my" || p.Peek(-1) == "our" || (p.Peek(-2) == "for" || is("record", p.Peek(-2))) && p.Peek(-1) != "each"
	if p.Pos++; len(owner) == 0 || !p.afterPluralOwner() && (!isOurs || !p.Word("'s")) {
		return nil, false
	}
	if next := (noun{p.Peek(0)}).singular(); owner.plural() && is("field", next...) && !next.endsIn("thing", "effect", "records") && (p.Peek(1) == "and" || p.Peek(1) == ",") {
		return p.spelled(from, append(slices.Clone(owner), "with")...) // "my plants' names and locations"
	}
	return p.spelled(from, owner.singular()...)
}

// compound makes one word of a hyphenated one that has a function word in it, such as "on-call" or "walk-in".
func (p *parser) compound() ([]prose.Token, bool) {
	from := p.Pos
	isPhrasal := p.atOpenWord() && is("adverb", p.Peek(1)) && p.Peek(1) != "no" || p.atOpenWord() && (p.Peek(1) == "in" || p.Peek(1) == "up")
	if !p.Sees("prefix") && !isPhrasal || p.Token(0).Quote > 0 {
		return nil, false
	}
	known := 0
	for _, c := range []class{"provable", "relation", "trait", "value", "feature", "filler", "thing", "no", "everywhere", "spelling"} {
		known = max(known, p.Span(c))
	}
	if isPhrasal {
		known = max(known, p.Span("field name"), p.Span("field"), p.Span("first of pair"), p.Span("second of pair"), p.Span("phrasal nouns"), p.Span("marked state"),
			p.Span("operation"), p.Span("record"), p.Span("with"), p.Span("belongs"))
	}
	for p.Pos++; p.Pos-from < maxNounWords && len(p.Token(0).Parts) > 0 && p.Text[p.Token(-1).End:max(p.Token(-1).End, p.Token(0).Start)] == "-"; {
		p.Pos++
	}
	if p.Pos-from <= max(known, 1) || noun(p.Words(from, p.Pos)).behaviour() {
		return nil, false
	}
	return p.spelled(from, strings.Join(p.Words(from, p.Pos), "_"))
}

// phrasalNoun makes one word of "check-ins", and of "check-in" in a text that has the plural.
func (p *parser) phrasalNoun() func() ([]prose.Token, bool) {
	counted := map[string]bool{}
	for p.Pos = 0; !p.Done(); p.Pos++ {
		if name, found := p.Value("phrasal nouns"); found {
			counted[name] = true
		}
	}
	return func() ([]prose.Token, bool) {
		from := p.Pos
		name, plural := p.Value("phrasal nouns")
		if !plural {
			name = p.Peek(0)
			if p.Pos++; !counted[name] && name != "signup" {
				name += p.Peek(0)
				p.Pos++
			}
			isEvent := name == "signup" && is("signed up for", p.Token(from-p.Pos-1).Word)
			if !isEvent && (!counted[name] || p.Sees("field") || is("before verb", p.Token(from-p.Pos-1).Word)) {
				return nil, false
			}
		}
		tokens, _ := p.spelled(from, name+map[bool]string{true: "s"}[plural])
		tokens[0].Word = strings.Join(tokens[0].Parts, "") + "_" // no phrase of the vocabulary has it
		return tokens, true
	}
}

// The classes that a misspelt word may be corrected to. A slip in any other word only misspells a name.
var correctable = []class{"filler", "function", "record", "provable", "operation", "query", "trait", "type", "service", "app", "keeper",
	"feature", "effect", "dynamic", "cli", "cli command", "plain", "thing", "field"}

// typo corrects an unknown word that is one slip away from exactly one known word.
func (p *parser) typo() ([]prose.Token, bool) {
	const shortest, longest = 5, 16
	word := p.Peek(0)
	if len(word) < shortest || len(word) > longest || p.Token(0).Quote > 0 || !slices.Equal(p.Token(0).Parts, []string{word}) || is("called", p.Peek(-1)) ||
		lexicon().Knows(word) || lexicon().Knows(blueprint.Singular(word)) {
		return nil, false
	}
	meant := slices.DeleteFunc(slips(word), func(other string) bool {
		singular := blueprint.Singular(other)
		return !lexicon().Begins(other) && !lexicon().Begins(singular) || !slices.ContainsFunc(correctable, func(c class) bool {
			return is(c, other) || is(c, singular) && !strings.HasSuffix(singular, "ing")
		})
	})
	if slices.Sort(meant); len(slices.Compact(meant)) != 1 {
		return nil, false
	}
	p.Pos++
	p.assume("%q is read as %q.", word, meant[0])
	return p.spelled(p.Pos-1, meant[0])
}

// slips returns what a word may have been meant as. A short word differs from many real ones by a letter, so it may
// only have two letters swapped; a longer one may have a letter doubled, and a long one any letter missing or extra.
// The first letter and the ending are taken to be right.
func slips(word string) (words []string) {
	const medium, long, ending = 7, 8, 2
	for i := 1; i < len(word)-1; i++ {
		before, after := word[:i], word[i:]
		words = append(words, before+after[1:2]+after[:1]+after[2:])
		if len(word) >= medium {
			words = append(words, before+after[:1]+after)
		}
		isInner := len(word) >= long && len(after) > ending && !strings.HasSuffix(word, "ness")
		if len(word) >= medium && after[0] == after[1] || isInner {
			words = append(words, before+after[1:])
		}
		for letter := 'a'; isInner && letter <= 'z'; letter++ {
			words = append(words, before+string(letter)+after)
			if i > ending && strings.ContainsRune("aeiou", letter) && strings.IndexByte("aeiou", after[0]) >= 0 {
				words = append(words, before+string(letter)+after[1:])
			}
		}
	}
	return words
}
