package scriptgoal

import (
	"cmp"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// clause is a stretch of the caller's text that becomes one claim.
type clause struct {
	text  string
	words []string
	needs []blueprint.Need
	fault string
}

// mention is a step, and where the goal asks for it.
type mention struct {
	blueprint.ScriptStep
	clauses []int
	// phase counts the "then"s before it.
	phase int
}

// memory is what is undone when a parser fails. Its slices are never changed in place.
type memory struct {
	source blueprint.ScriptSource
	sink   blueprint.ScriptSink
	steps  []mention
	phase  int
	// needs are those of the present clause.
	needs   []blueprint.Need
	assumed []string
	// isAnchored is set once the goal has spoken of data or of files.
	isAnchored bool
	// sourceIsSure is false while the source's format was only named, and may yet prove to be the sink's.
	sourceIsSure bool
	// many is the number, from 1, of a clause that speaks of several data files, and each says to treat them apart.
	many int
	each bool
	// depthIsSaid is set if the goal says whether subfolders count.
	depthIsSaid    bool
	lists, backsUp bool
	hasFiles       bool
	// isDirected is set if the goal says which way the last sorting goes.
	isDirected bool
	// vague holds the columns of files that were called "old" or "large".
	vague []string
	// noun is the last word for the rows. declared are the columns that the input is said to have.
	noun              string
	declared, guessed []string
	promised          []promise
	// isDescribed is set if words that are not known say what the source holds, and isReworked if its separator is odd.
	isDescribed, isReworked bool
}

type parser struct {
	prose.Cursor[memory]
	literals []literal
	glance   glance
	// ofFiles is set if the rows are a folder's files.
	ofFiles bool
	// ofNames is set if the goal speaks of files' names, so that "replace" does not mean their content.
	ofNames bool
	// inLayout is set while the columns of the input are being listed.
	inLayout bool
	// subject is what the rows are, if the goal says so.
	subject string
	clauses []*clause
	// discardEnd is where the last clause that removes something ends.
	discardEnd int
}

func parse(cursor prose.Cursor[memory], literals []literal, seen glance, ofFiles bool) *parser {
	p := &parser{Cursor: cursor, literals: literals, glance: seen, ofFiles: ofFiles, ofNames: says("of names", cursor.Words(0, len(cursor.Tokens)))}
	p.subject = subjectOf(p.Words(0, len(p.Tokens)), literals)
	rules := []func() bool{p.wish, p.organizing, p.sorting, p.direction, p.grouping, p.figures, p.output, p.granted, p.tally, p.purpose}
	if ofFiles {
		p.Memory.source.Medium = blueprint.FromFolder
		rules = append(rules, p.action, p.depth, p.destination, p.place, p.edits, p.exclusion, p.restriction, p.fileDetails, p.firstFiles,
			p.retention, p.passive, p.topFiles, p.flattening, p.examples)
	} else {
		rules = append(rules, p.input, p.inAndOut, p.merging, p.filter, p.survivor, p.limit, p.frequencies, p.duplicates, p.statistics, p.selection, p.paring, p.renaming,
			p.cleaning, p.rounding, p.headings, p.bareRows)
	}
	rules = append(rules, p.intent, p.background, p.showing, p.freeWish, p.opener, p.tale, p.symptom, p.consumer)
	for !p.Done() {
		if p.clause(rules) || p.link() {
			continue
		}
		if p.giveUp(rules); p.isHopeless() {
			break
		}
	}
	return p
}

// longest returns the rule that accepts the most words, and where it ends. Among equals the first wins.
func (p *parser) longest(rules []func() bool) (best func() bool, end int) {
	end = p.Pos
	for _, rule := range rules {
		p.Ahead(func() bool {
			if rule() && p.Pos > end {
				best, end = rule, p.Pos
			}
			return true
		})
	}
	return best, end
}

func (p *parser) clause(rules []func() bool) bool {
	start := p.Pos
	best, end := p.longest(rules)
	if best == nil || p.linkSpan() > end-start || len(p.Memory.steps) > 2*blueprint.MaxSteps {
		return false
	}
	isDiscard := p.Ahead(p.discards)
	best()
	if isDiscard {
		p.discardEnd = end
	}
	if len(p.Memory.needs) > 0 || slices.ContainsFunc(p.Memory.steps, func(m mention) bool { return slices.Contains(m.clauses, len(p.clauses)) }) {
		p.clauses = append(p.clauses, &clause{text: p.unmask(p.Source(start, end)), words: p.Words(start, end), needs: p.Memory.needs})
	}
	p.Memory.needs = nil
	return true
}

// discards accepts a verb such as "remove", or nothing where one carries over: "remove duplicates and blank rows".
func (p *parser) discards() bool {
	if p.Accept("discard") {
		return true
	}
	between := p.Words(p.discardEnd, min(max(p.discardEnd, p.Pos), p.discardEnd+5))
	return p.discardEnd > 0 && len(between) > 0 && !p.Sees("keep", "show", "only", "write", "where") &&
		!slices.ContainsFunc(between, func(word string) bool { return word != "," && !lexicon().Is("carrying", word) })
}

func (p *parser) linkSpan() int {
	if p.At("that") && p.Peek(2) == "out" {
		return 1 // "that works out the total"
	}
	return max(p.Span("then"), p.Span("and"), p.Span("filler"), p.Span("plain"), p.Span("determiner"))
}

// link accepts marks, and words that join clauses or ask for nothing.
func (p *parser) link() bool {
	length := p.linkSpan()
	if length == 0 {
		if p.any(p.glue, p.contentLead) {
			return true
		}
		if p.At("by", "for") && strings.HasSuffix(p.Peek(1), "ing") || p.At("for") && lexicon().Is("script noun", p.Peek(-1)) {
			return p.Word("by", "for")
		}
		return p.Word(prose.Stop, ",", "(", ")", ":", "-", "/")
	}
	if p.Span("then") == length {
		p.Memory.phase++
	}
	p.Pos += length
	return true
}

// glue accepts words that only point at the data, if they cannot be the start of a wish that goes on.
func (p *parser) glue() bool {
	if !p.Accept("glue") {
		return p.Accept("show", "read") && p.Word("and") && (p.Sees("discard", "sort", "count", "keep", "show", "write", "merge") || p.ofFiles && p.Sees("action"))
	}
	p.Skip("glue")
	return p.AtPause() || p.Sees("sort", "group", "discard", "keep", "show", "write", "without", "to", "format") || p.atLiteral() && p.Ahead(p.source)
}

// contentLead accepts the "of" in "a CSV of the ten largest orders".
func (p *parser) contentLead() bool {
	_, isPath := p.literalOf(p.Peek(-1))
	return !p.ofFiles && (isPath || lexicon().Is("holder", p.Peek(-1))) && p.Accept("holding") &&
		p.Ahead(func() bool { return p.any(p.limit, p.filter, p.duplicates, p.frequencies, p.statistics, p.figures) })
}

// giveUp makes an unmet clause of the words up to the next place where reading can go on.
func (p *parser) giveUp(rules []func() bool) {
	start := p.Pos
	resumes := func() bool {
		if p.At("a", "an") && p.Ahead(p.atScript) {
			return true
		}
		if !p.Word(",", "and", "then") {
			return false
		}
		p.Skip("and")
		best, _ := p.longest(rules)
		return best != nil
	}
	for p.Pos++; !p.At(prose.Stop) && !p.Ahead(resumes); {
		p.Pos++
	}
	words := p.Words(start, p.Pos)
	feature, _ := lexicon().LookupWithin("unbuildable", words)
	fault := "these words were not understood"
	if feature != "" {
		fault = "a script with " + feature + " cannot be built without a model"
	}
	p.clauses = append(p.clauses, &clause{text: p.unmask(p.Source(start, p.Pos)), words: words, fault: fault})
}

// The methods that note something return true, so that they can end a chain of parsers.

func (p *parser) need(kind blueprint.NeedKind) bool {
	p.Memory.needs = append(p.Memory.needs, blueprint.Need{Kind: kind})
	return true
}

func (p *parser) assume(sentence string) bool {
	p.Memory.assumed = append(p.Memory.assumed, sentence)
	return true
}

func (p *parser) add(step blueprint.ScriptStep) bool {
	p.Memory.steps = append(p.Memory.steps, mention{step, []int{len(p.clauses)}, p.Memory.phase})
	return true
}

// amend changes the last step, if it is of this kind.
func (p *parser) amend(kind blueprint.StepKind, change func(*blueprint.ScriptStep)) bool {
	if !p.follows(kind) {
		return false
	}
	p.Memory.steps = slices.Clone(p.Memory.steps)
	last := &p.Memory.steps[len(p.Memory.steps)-1]
	last.clauses = append(slices.Clone(last.clauses), len(p.clauses))
	change(&last.ScriptStep)
	return true
}

func (p *parser) follows(kind blueprint.StepKind) bool {
	return len(p.Memory.steps) > 0 && p.Memory.steps[len(p.Memory.steps)-1].Kind == kind
}

func (p *parser) has(kind blueprint.StepKind) bool {
	return slices.ContainsFunc(p.Memory.steps, func(m mention) bool { return m.Kind == kind })
}

// maybe runs a parser that need not succeed.
func (p *parser) maybe(parse func() bool) bool { return p.Try(parse) || true }

// any accepts what the first of the parsers that succeeds does.
func (p *parser) any(parsers ...func() bool) bool { return slices.ContainsFunc(parsers, p.Try) }

// skip is Skip for a chain of parsers.
func (p *parser) skip(classes ...prose.Class) bool {
	p.Skip(classes...)
	return true
}

// into accepts a phrase of the class, and stores its value.
func (p *parser) into(value *string, class prose.Class) bool {
	found, ok := p.Value(class)
	if ok {
		*value = found
	}
	return ok
}

// settle gives a setting its value, and reports whether it had no other.
func settle[T comparable](setting *T, value T) bool {
	var none T
	*setting = cmp.Or(*setting, value)
	return value == none || *setting == value
}

// wish accepts a phrase about the project as a whole.
func (p *parser) wish() bool {
	p.Skip("wish lead")
	var wish string
	if !p.into(&wish, "wish") {
		return false
	}
	for word := range strings.FieldsSeq(wish) {
		kind, name, _ := strings.Cut(word, ":")
		p.Memory.needs = append(p.Memory.needs, blueprint.Need{Kind: blueprint.NeedKind(kind), Name: name})
	}
	return true
}
