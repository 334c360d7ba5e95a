package goal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

const maxNounWords = 4

// noun is a run of open-class words, such as "job applications". It is never empty.
type noun []string

func nounOf(name string) noun { return strings.Split(name, "_") }

func (n noun) head() string { return n[len(n)-1] }

func (n noun) String() string { return strings.Join(n, " ") }

// name joins the words into a valid blueprint name.
func (n noun) name() string {
	const roomForSuffix = 8
	name := strings.Join(n, "_")
	if len(name) > blueprint.MaxNameLength-roomForSuffix {
		return blueprint.Snake(name)
	}
	return name
}

func (n noun) singular() noun {
	return append(slices.Clone(n[:len(n)-1]), blueprint.Singular(n.head()))
}

func (n noun) plural() bool { return blueprint.Singular(n.head()) != n.head() }

// uncounted reports whether the noun is its own plural, as "equipment" is.
func (n noun) uncounted() bool { return !n.plural() && blueprint.Plural(n.head()) == n.head() }

// endsIn reports whether the noun, in the singular, ends in a phrase of any of the classes.
func (n noun) endsIn(classes ...class) bool {
	singular := n.singular()
	return slices.ContainsFunc(classes, func(c class) bool {
		_, found := lookupEnding(c, singular)
		return found
	})
}

// holds reports whether a phrase of the class occurs anywhere in the noun.
func (n noun) holds(c class) bool {
	_, found := lookupWithin(c, n)
	if !found && len(n) > 0 && !is("harmless plural", n.head()) {
		_, found = lookupWithin(c, n.singular())
	}
	return found
}

// behaviour reports whether the noun asks for something other than stored data.
func (n noun) behaviour() bool {
	return len(n) > 0 && n.asksForMore()
}

func (n noun) asksForMore() bool {
	return n.worked() || n.holds("feature") || n.holds("dynamic") || n.holds("stack") || n.holds("our stack") || n.holds("front end") || n.holds("kind") ||
		len(n.head()) > len("automat") && strings.HasPrefix(n.head(), "auto") && !n.endsIn("thing", "field")
}

// worked reports whether a name says how the project comes by a value: "randomly drawn winner", "self-translating".
func (n noun) worked() bool {
	for i, word := range n[:len(n)-1] {
		next := n[i+1]
		if word == "self" && (hasSuffix(next, "ing") || pastForm(next)) && !is("harmless with self", next) ||
			hasSuffix(word, "ly") && !is("harmless adverb", word) && (pastForm(next) || doing(next)) ||
			is("machine", word) && pastForm(next) && i+2 < len(n) ||
			is("worked out", word) && !is("particle", next) && !is("named by doing", noun{next}.singular()...) {
			return true
		}
	}
	return false
}

// process reports whether the noun has the form of an activity or a quality, and is not known as anything else.
func (n noun) process() bool {
	return !n.endsIn("thing", "field") && hasSuffix(n.singular().head(), "ing", "tion", "sion", "sis", "ility", "ance", "ence",
		"ly", "able", "ible", "ize", "ise", "ify", "ful", "less", "ous")
}

// verbal reports whether the words are more likely a verb and its object, as "sends invoices" is.
func (n noun) verbal() bool {
	return slices.ContainsFunc(n[:len(n)-1], func(word string) bool {
		return blueprint.Singular(word) != word && !is("plural modifier", word) && !is("field", word) &&
			!is("boolean prefix", word) && !is("question", n[0])
	})
}

func participle(word string) bool {
	return len(word) > len("seed") && hasSuffix(word, "ed") && !hasSuffix(word, "eed")
}

// doing reports whether a word is the gerund of something that a program does, as "converting" is.
func doing(word string) bool {
	stem, found := strings.CutSuffix(word, "ing")
	return found && !is("record", word) && slices.ContainsFunc([]string{stem, stem + "e", stem[:max(0, len(stem)-1)]}, func(verb string) bool {
		return is("dynamic", verb) || is("done to data", verb) || is("changing verb", verb) || is("command", verb) && !is("noun too", verb)
	})
}

// pastForm reports whether a word is a past participle, regular or not.
func pastForm(word string) bool { return participle(word) || is("irregular participle", word) }

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		return len(word) > len(suffix)+1 && strings.HasSuffix(word, suffix)
	})
}

// atOpenWord reports whether the word at the cursor can be part of a name.
func (p *parser) atOpenWord() bool {
	parts := p.Token(0).Parts
	return len(parts) > 0 && !is("function", p.Peek(0)) && (len(parts) == 1 || !noun{p.Peek(0)}.behaviour()) // "2FA" would lose its spelling
}

// noun accepts open-class words. After the first, a phrase of any of the given classes ends it.
func (p *parser) noun(until ...class) (noun, bool) {
	var n noun
	for taken := range maxNounWords {
		if taken > 0 && (p.Sees(until...) || p.Sees("boundary", "courtesy", "relation") || p.verbAfter(n)) {
			break
		}
		parts, found := p.nameWord()
		if !found {
			break
		}
		n = append(n, parts...)
	}
	return n, len(n) > 0
}

// verbAfter reports whether the word at the cursor is a verb whose subject is these words: "students take courses".
func (p *parser) verbAfter(n noun) bool {
	isSubject := n.plural() && (n.endsIn("thing", "person") || p.repeated(n)) && !is("plural modifier", n.head()) && !is("field", n.head()) || n.head() == "staff"
	if n.plural() && !is("plural modifier", n.head()) && !is("field", n.head()) && (hasSuffix(p.Peek(0), "ing") && !p.Sees("keeper", "field", "thing") ||
		pastForm(p.Peek(0)) && n.endsIn("thing", "person") && !is("measure", n.head()) && is("function", p.Peek(1)) && p.Peek(1) != "and") {
		return true // "donations coming in"
	}
	if (noun{p.Peek(0)}).plural() && !n.plural() && !p.Sees("field") && (p.Peek(1) == "one" || is("many", p.Peek(1)) || is("article", p.Peek(1)) && p.repeated(n)) {
		return true // "each field grows one crop"
	}
	if n.plural() && p.repeated(n) && p.Span("joins") > 1 {
		return true
	}
	if (noun{p.Peek(0)}).plural() && !n.plural() && p.repeated(n) && !p.Sees("field") && is("preposition", p.Peek(1)) && (is("many", p.Peek(2)) || is("article", p.Peek(2))) {
		return true // "an allergen appears in many dishes"
	}
	return isSubject && !p.Sees("keeper", "records", "person") && (!p.Sees("field") || n.endsIn("person")) && (is("determiner", p.Peek(1)) || is("many", p.Peek(1)) || is("preposition", p.Peek(1)) && is("many", p.Peek(2)) || p.Sees("joins", "owns") ||
		noun{p.Peek(1)}.plural() && len(p.Token(1).Parts) > 0)
}

// repeated reports whether the text has the noun's last word more than once.
func (p *parser) repeated(n noun) bool { return p.counts[n.singular().head()] > 1 }

// nameWord accepts one word of a name. "To-do" is one.
func (p *parser) nameWord() ([]string, bool) {
	if p.At("to") && (p.Peek(1) == "do" || p.Peek(1) == "dos") && (p.Text[p.Token(0).End] == '-' || is("keeper", p.Peek(2))) {
		p.Pos += 2
		return []string{"to" + p.Peek(-1)}, true
	}
	if !p.atOpenWord() {
		return nil, false
	}
	p.Pos++
	return p.Token(-1).Parts, true
}

// promises reports whether the words before "API" say what the project does or is like, and not what it keeps: "tax
// estimator", "fraud-flagging payments", "collaborative".
func (n noun) promises() bool {
	if is("domain", n...) || is("thing", n.singular()...) {
		return false
	}
	isPlain := func(word string) bool {
		return noun{word}.endsIn("thing", "domain", "pastime", "person", "keeper", "no adjective")
	}
	last := n.head()
	isQuality := hasSuffix(last, "ive", "ible", "able", "less", "ful", "ous", "lingual") || participle(last) || len(n) == 1 && len(last) == 1
	isTongue := is("tongue", n[0]) && (len(n) == 1 || len(n) == 2 && last == "language")
	return (isQuality || isTongue) && !isPlain(last) || isTongue && len(n) == 2 || n.promisesByEnding() ||
		slices.ContainsFunc(n, func(word string) bool { return working(word) && !isPlain(word) })
}

// promisesByEnding reports whether a word after the first ends a compound such as "location-aware".
func (n noun) promisesByEnding() bool {
	return slices.ContainsFunc(n[1:], func(word string) bool { return is("promise", word) })
}

// working reports whether a word names the doing, or the doer, of something that only a program with logic does.
func working(word string) bool {
	for _, ending := range []string{"ing", "er", "or"} {
		stem, found := strings.CutSuffix(word, ending)
		if found && stem != "" && slices.ContainsFunc([]string{stem, stem + "e", stem[:len(stem)-1], stem[:len(stem)-1] + "y"}, func(verb string) bool { return is("work out", verb) }) {
			return true
		}
	}
	return false
}
