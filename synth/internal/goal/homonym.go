package goal

import (
	"slices"
	"strings"

	"forge/synth/internal/prose"
)

// This file finds the words of the grammar that a goal uses as names: "each server is...", "a select, a where".

// asName accepts the word at the cursor, and returns it in a form that no phrase of the vocabulary has.
func (p *parser) asName() ([]prose.Token, bool) {
	t := p.Token(0)
	t.Word += "_"
	p.Pos++
	return []prose.Token{t}, true
}

// fieldsFollow reports whether a list of fields begins after the word at an offset.
func (p *parser) fieldsFollow(offset int) bool {
	return p.Ahead(func() bool {
		p.Pos += offset + 1
		p.Word(",")
		p.Word("each")
		return p.Word("(", ":", "with", "has", "have", "having") && p.mostlyFields()
	})
}

// fieldsLater reports whether one of the next words has a list of fields after it.
func (p *parser) fieldsLater() bool {
	for i := range maxNounWords {
		if len(p.Token(i+1).Parts) > 0 && !is("function", p.Peek(i+1)) && !is("fields", p.Peek(i+1)) && p.fieldsFollow(i+1) {
			return true
		}
	}
	return false
}

// entityHomonym returns a rewriting for the "server" of "each server", in a text that lists the fields of servers.
func (p *parser) entityHomonym() func() ([]prose.Token, bool) {
	described := map[string]bool{}
	for p.Pos = 0; !p.Done(); p.Pos++ {
		n := noun{p.Peek(0)}
		if is("homonym", n.singular()...) && (n.plural() && (p.fieldsFollow(0) || p.Peek(-1) == "for" || is("record", p.Peek(-1))) || p.afterEntityKey() || p.headsLine(n) || p.isDescribedInSentence()) {
			described[n.singular().head()] = true
		}
	}
	return func() ([]prose.Token, bool) {
		if described[p.Peek(0)] && p.atOneRecord() || p.beginsRecords() || p.amongFieldBullets() {
			return p.asName()
		}
		return nil, false
	}
}

// headsLine reports whether a word such as "Server" has its fields after it, in a line of its own.
func (p *parser) headsLine(n noun) bool {
	if p.Pos == 0 || p.Peek(-1) != stop || p.Peek(1) != ":" || !n.endsIn("thing") && !slices.Contains([]string{"server", "home", "request"}, n.head()) || n.endsIn("generic") {
		return false
	}
	isBelow := p.Ahead(func() bool { p.Pos += 2; return p.Word(stop) && p.Sees("field") && p.loneField(new(noun)) })
	return isBelow || !p.Token(2).EndsLine && p.fieldsFollow(0) && !p.Ahead(func() bool { p.Pos++; return p.ruleAfterColon() })
}

// isDescribedInSentence reports whether the cursor is at the noun of "a server has a name", in a text that lists servers.
func (p *parser) isDescribedInSentence() bool {
	return (is("article", p.Peek(-1)) || is("every", p.Peek(-1))) && p.Peek(1) == "has" && p.namedInPlural(p.Peek(0)) && p.fieldsFollow(0)
}

// amongFieldBullets reports whether a word of the grammar has a bullet to itself between two fields.
func (p *parser) amongFieldBullets() bool {
	return p.items[p.Peek(0)] && is("homonym", p.Peek(0)) && p.Peek(-1) == stop && p.Peek(1) == stop && is("field", p.Peek(-2)) && is("field", p.Peek(2))
}

func (p *parser) afterEntityKey() bool { return p.Peek(-2) == "entity" && p.Peek(-1) == ":" }

// atOneRecord reports whether the word at the cursor stands where a record does, and not where the project does.
func (p *parser) atOneRecord() bool {
	before, after := p.Peek(-1), p.Peek(1)
	isSubject := is("verb", after) || is("copula", after) || after == "belongs"
	isCounted := is("every", before) || is("article", before) && (isSubject || p.Pos > 1 && !is("filler", p.Peek(-2)) || p.Peek(-2) == "to") ||
		before == stop && after == ":" || p.afterEntityKey()
	return isCounted && (isSubject || is("modal", after) || slices.Contains([]string{"runs", stop, ",", ")", "and", ":", "("}, after))
}

// beginsRecords reports whether a word of the grammar begins the name of records that have fields: "for saved queries
// with...", "for endpoints with...".
func (p *parser) beginsRecords() bool {
	if p.Peek(-1) != "for" {
		return false
	}
	word := noun{p.Peek(0)}
	isModifier := p.Sees("state modifier") || p.Sees("provable") && !p.At("crud") && !participle(word[0]) && !word.process()
	return isModifier && (noun{p.Peek(1)}).plural() && p.fieldsFollow(1) || p.Sees("service") && word.plural() && p.fieldsFollow(0)
}

// keyword makes a name of a programmer's word that is a whole item in a list of fields.
func (p *parser) keyword() ([]prose.Token, bool) {
	sureness, isKeyword := lookup("keyword", p.Peek(0))
	hasArticle := p.Peek(-1) == "a" || p.Peek(-1) == "an" || p.Peek(-1) == "optional" || p.Peek(-1) == "unique"
	if !isKeyword || !hasArticle && !slices.Contains([]string{",", "(", ":", "and", "fields", "has"}, p.Peek(-1)) || !slices.Contains([]string{",", ")", "(", "and", stop, "as", "fields"}, p.Peek(1)) {
		return nil, false
	}
	if p.endsAsFields() {
		return p.asName()
	}
	if p.Peek(1) == "as" || p.Peek(1) == "fields" {
		return nil, false
	}
	opener, fields := p.listBehind()
	isInner := p.Ahead(func() bool { p.Pos++; return p.nextIsField() })
	isEnclosed := opener == "(" && (fields > 0 || isInner)
	switch {
	case opener == "", sureness == "bracketed" && !isEnclosed:
		return nil, false
	case p.amongCodeWords() && (sureness != "inner" || p.Peek(1) == ","):
		return p.asName()
	case fields == 0 && !isInner, sureness == "inner" && opener != "(":
		return nil, false
	case sureness == "" && (hasArticle || isEnclosed || isInner || opener == ":" && p.Peek(1) == stop && p.Peek(-1) == ","):
		return p.asName()
	case isInner && (hasArticle || fields > 0) || isEnclosed && fields > 0 && sureness != "inner":
		return p.asName()
	}
	return nil, false
}

// endsAsFields reports whether the cursor is in a list of single words that is then said to be of fields: "range, map
// and type as fields".
func (p *parser) endsAsFields() bool {
	return p.Ahead(func() bool {
		for p.Pos++; p.Separator() && !p.At(stop); {
			p.Pos++
		}
		p.Word("as")
		return p.Word("fields", "columns") && p.At(stop, ",")
	})
}

// amongCodeWords reports whether another item in the sentence is a word that only a programmer would list.
func (p *parser) amongCodeWords() bool {
	for _, step := range []int{-1, 1} {
		for i := step; max(i, -i) < lookahead && p.Peek(i) != stop; i += step {
			if is("code word", p.Peek(i)) && slices.Contains([]string{",", "(", ":", "and", "a", "an"}, p.Peek(i-1)) && slices.Contains([]string{",", ")", "and", stop}, p.Peek(i+1)) {
				return true
			}
		}
	}
	return false
}

// atKeyword reports whether the word at the cursor is one that keyword made a name of.
func (p *parser) atKeyword() bool {
	return strings.HasSuffix(p.Peek(0), "_") && is("keyword", p.Token(0).Parts...)
}

// listBehind returns the word that opened the list of the cursor, and how many known fields are in it so far. The word
// is empty if no entity's name comes before it. A list that is said to be of fields is as sure as one in brackets.
func (p *parser) listBehind() (opener string, fields int) {
	depth := 0
	for i := -1; i > -lookahead && p.Peek(i) != stop; i-- {
		switch word := p.Peek(i); {
		case word == ")":
			depth++
		case depth > 0:
			if word == "(" {
				depth--
			}
		case word != "field" && is("fields", word), word == ":" && is("fields", p.Peek(i-1)):
			return "(", fields + 1
		case word == "(" || word == ":" || is("has", word) && !is("field", word):
			if owner := (noun{p.Peek(i - 1)}); choice(owner) || word == ":" && is("heading", owner...) && !owner.endsIn("thing") {
				return "", 0
			}
			return word, fields
		case is("field", word) && (p.Peek(i+1) == "," || p.Peek(i+1) == "and" || p.Peek(i+1) == "("):
			fields++
		}
	}
	return "", 0
}

// shortNames returns the names of two or more words that a text gives once, and then only by their last word.
func shortNames(tokens []prose.Token) map[string]bool {
	type use struct {
		long        []string
		alone, lost bool
	}
	uses := map[string]*use{}
	isOpen := func(i int) bool {
		return i >= 0 && i < len(tokens) && len(tokens[i].Parts) > 0 && !is("function", tokens[i].Word) && !is("verb", tokens[i].Word) && !is("operation", tokens[i].Word) && !is("query", tokens[i].Word)
	}
	for i, t := range tokens {
		if !isOpen(i) || isOpen(i+1) && !is("relating verb", noun{tokens[i+1].Word}.singular()...) {
			continue
		}
		head := noun(t.Parts).singular().head()
		switch u := uses[head]; {
		case u == nil:
			uses[head] = &use{lost: !isOpen(i - 1)}
			if isOpen(i - 1) {
				uses[head].long = []string{noun(tokens[i-1].Parts).head(), head}
			}
		case isOpen(i-1) || i+1 < len(tokens) && tokens[i+1].Word == "(":
			u.lost = true
		case i == 0 || noun(t.Parts).plural() || !slices.Contains([]string{",", "(", ":"}, tokens[i-1].Word) || i+1 < len(tokens) && len(tokens[i+1].Parts) > 0:
			u.alone = true
		}
	}
	short := map[string]bool{}
	for head, u := range uses {
		if u.alone && !u.lost && !is("generic", head) && !is("naming", head) && !is("omissible", head) && !is("thing", u.long...) {
			short[noun(u.long).name()] = true
		}
	}
	return short
}
