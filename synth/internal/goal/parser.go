package goal

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/prose"
)

// clause is a stretch of the caller's text that becomes one claim.
type clause struct {
	text  string
	words []string
	steps []step
	// skipped marks words that no rule accepted.
	skipped bool
	// purpose marks words that say what the project is for, and were not understood.
	purpose bool
	needs   []blueprint.Need
	faults  []string
	// strays are the items of its list that could not be built.
	strays []stray
}

func (c *clause) blame(err error) {
	if err != nil && !slices.Contains(c.faults, err.Error()) {
		c.faults = append(c.faults, err.Error())
	}
}

// lose notes that a fault, if there is one, lies in one item of the clause's list. It returns the fault.
func (c *clause) lose(item stray, err error) error {
	if err != nil {
		item.fault = err.Error()
		c.strays = append(c.strays, item)
	}
	return err
}

func (c *clause) reason() string {
	const most = 3
	return strings.Join(c.faults[:min(len(c.faults), most)], "; ")
}

// lead is the kind of word that came before a clause. It decides what a bare noun may mean.
type lead int

const (
	leadNone   lead = iota
	leadFor         // "for books"
	leadRecord      // "manage books"
	leadKeep        // "store books", which asks for no more than rows
	leadWith        // "with a title"
	leadVerb        // "should": no bare noun may follow
	leadVia         // "in": only a phrase from the vocabulary may follow
)

// memory is what is undone when a parser fails.
type memory struct {
	// steps are what the present clause asks of the model.
	steps []step
	// focus is what was last spoken of: the meaning of "it", and the owner of fields that name none.
	focus []*subject
}

type parser struct {
	prose.Cursor[memory]
	lead lead
	// section is the lead of each line under a line that ends in a colon.
	section lead
	// lost is set from words that were not understood to the end of their sentence: the nouns there are not entities.
	lost    bool
	clauses []*clause
	nesting int
	// probes counts the lists that are asking whether a clause begins.
	probes int
	// isCLI lets words such as "complete" and "export" be commands.
	isCLI bool
	// hasFields is set once a clause has listed fields.
	hasFields bool
	// files holds the names of data files, by their offsets in the text.
	files map[int]string
	// items holds the words that the layout shows to head no list.
	items map[string]bool
	// counts says how often each word occurs, in the singular or the plural.
	counts map[string]int
	// antecedent is what "them" means after "I have many books".
	antecedent  noun
	assumptions []string
	wording     wording
	// unnamed counts the first clauses, which are known not to name the project.
	unnamed int
}

func newParser(text string, earlier *firstReading) *parser {
	text, items := punctuated(text)
	p := &parser{Cursor: prose.NewCursor[memory](lexicon(), text), items: items, files: map[int]string{}, counts: map[string]int{}}
	if p.respell(); earlier != nil && earlier.spec != nil {
		p.replaceAll(p.specTalk)
	}
	p.replaceAll(p.keyword)
	p.wording = wording{earlier: earlier, doubted: earlier.doubts(p.Text)}
	p.replaceAll(p.fieldColumn)
	p.reword(earlier)
	p.replaceAll(p.entityHomonym())
	p.count()
	p.replaceAll(p.fieldsFirst)
	p.replaceAll(p.preamble)
	return p
}

func (p *parser) count() {
	for _, t := range p.Tokens {
		if len(t.Parts) > 0 {
			p.counts[noun(t.Parts).singular().head()]++
		}
	}
}

// parse cuts the text into clauses, starting from a focus.
func (p *parser) parse(focus []*subject, isCLI bool) {
	p.Memory.focus, p.isCLI = focus, isCLI
	for !p.Done() {
		if p.recall(); !p.punctuation() && !p.actor() && !p.opening() && !p.clause() && !p.moreMatter() && !p.link() && !p.subjectMatter() {
			p.giveUp()
		}
	}
}

// opening accepts background that would else be misread as a sentence about entities.
func (p *parser) opening() bool {
	return !p.Ahead(func() bool { return p.setting() && p.atBoundary() }) && p.background()
}

func (p *parser) assume(format string, args ...any) {
	p.assumptions = append(p.assumptions, fmt.Sprintf(format, args...))
}

func (p *parser) punctuation() bool {
	if p.At(stop) {
		if p.Peek(-1) == ":" {
			p.section = p.lead
		}
		p.lead, p.lost = p.lineLead(), false
	}
	return p.Word(stop, ",", "(", ")", ":", "-", "?") || !p.Sees("provable") && p.Word("/")
}

// closedRules accept only phrases of the vocabulary, or wishes about entities that are named elsewhere.
func (p *parser) closedRules() []func() bool {
	return []func() bool{p.negation, p.notNeeded, p.readOnly, p.provable, p.query, p.schema, p.timestamps, p.called, p.origins, p.accessRule, p.pageSize}
}

func (p *parser) rules() []func() bool {
	rules := p.closedRules()
	if p.lost {
		return append(rules, p.bareService)
	}
	if p.lead == leadVia {
		return append(rules, p.bareService, p.setting)
	}
	return append(rules, p.heading, p.operations, p.onlyOperations, p.placing, p.mark, p.cascade, p.uniqueTogether, p.allFields, p.chain, p.relationship, p.forEach,
		p.fieldHeading, p.setting, p.topic, p.fieldRule, p.both, p.statement, p.focusPredicates, p.focusMembers, p.looseFields, p.entities, p.looseTie)
}

// clause accepts the longest clause that any rule finds. Among equals the first rule wins.
func (p *parser) clause() bool {
	var best func() bool
	start, end := p.Pos, p.Pos
	for _, rule := range p.rules() {
		p.Ahead(func() bool {
			if rule() && p.Pos > end && p.atBoundary() {
				best, end = rule, p.Pos
			}
			return true
		})
	}
	if best == nil || p.linkSpan() > end-start {
		return false
	}
	if p.Ahead(func() bool {
		isField := p.Sees("field") || noun{p.Peek(0)}.endsIn("thing")
		return p.heading() && (!isField || p.entitiesAhead() || p.Peek(-1) == "data" || p.Pos == 1 && p.Peek(-1) == "service" || p.Ahead(p.projectLine) || p.ruleAfterColon())
	}) {
		best = p.heading
	}
	best()
	end = p.Pos
	p.nameFiles(start)
	p.hasFields = p.hasFields || slices.ContainsFunc(p.Memory.steps, func(s step) bool { return s.when == phaseImplied })
	if len(p.Memory.steps) > 0 {
		p.clauses = append(p.clauses, &clause{text: p.Source(start, end), words: p.Words(start, end), steps: p.Memory.steps})
	} else if p.Ahead(func() bool { p.Pos = start; value, _ := p.Value("heading"); return value != "" }) {
		p.lead = leadRecord
	}
	p.Memory.steps = nil
	return true
}

var linkClasses = []class{"record", "with", "for", "and", "via", "filler", "plain", "determiner"}

func (p *parser) linkSpan() int {
	longest := 0
	for _, cl := range linkClasses {
		longest = max(longest, p.Span(cl))
	}
	return longest
}

// link accepts words that join clauses or ask for nothing, and notes what they lead to.
func (p *parser) link() bool {
	length := p.linkSpan()
	if length == 0 || length < max(p.Span("front end"), p.Span("feature")) {
		return false
	}
	switch linkClasses[slices.IndexFunc(linkClasses, func(cl class) bool { return p.Span(cl) == length })] {
	case "record":
		if p.Peek(length) == stop && p.Sees("also noun") {
			return false // with no object it is a noun, and must not be lost
		}
		p.lead = leadRecord
		if p.Sees("keep") {
			p.lead = leadKeep
		}
	case "with":
		p.lead = leadWith
		if kind, _ := fieldKind(noun{p.Peek(-1)}); p.At("including", "includes") && kind == "decimal" {
			p.lead = leadVia // "a price including tax"
		}
	case "for":
		p.lead = leadFor
		if p.qualifiesField() {
			p.lead = leadVia
		}
	case "via":
		p.lead = leadVia
	case "determiner":
		if p.Peek(-1) == "it's" || p.Peek(-1) == "is" && (p.Peek(-2) == "it" || p.Peek(-2) == "this") {
			p.lead = leadNone // "it's a hostel management system"
		}
	case "filler":
		p.lead = leadNone
		if is("before verb", p.Peek(length-1)) || is("before verb", p.Peek(0)) {
			p.lead = leadVerb
		}
	}
	p.Pos += length
	return true
}

// qualifiesField reports whether a "for" narrows the field before it, as in "a discount for members".
func (p *parser) qualifiesField() bool {
	return len(p.Memory.focus) > 0 && !p.Memory.focus[0].topic && knownField(noun{p.Peek(-1)}.singular()) && !is("service", p.Peek(-1)) &&
		!slices.Equal(p.Memory.focus[0].noun[len(p.Memory.focus[0].noun)-1:], p.Token(-1).Parts)
}

// giveUp makes an unmet clause of the words up to the next place where reading can go on.
func (p *parser) giveUp() {
	start := p.Pos
	for start > 0 && (is("determiner", p.Tokens[start-1].Word) || is("plain", p.Tokens[start-1].Word)) {
		start--
	}
	purpose := p.lead != leadWith && p.lead != leadVia
	if !p.namedFeature() {
		p.lost = true
		for p.Pos++; !p.At(stop) && !p.resumes() && !p.recordsResume(); {
			p.Pos++
		}
		p.lost = !p.recordsResume()
	}
	words := p.Words(start, p.Pos)
	p.clauses = append(p.clauses, &clause{
		text: p.Source(start, p.Pos), words: words, skipped: true, purpose: purpose, faults: []string{explain(words)},
	})
}

// namedFeature accepts a short name of something that cannot be built. What follows it can still be read.
func (p *parser) namedFeature() bool {
	return p.Try(func() bool {
		start := p.Pos
		for p.Pos-start < maxNounWords && (p.Accept("feature", "front end", "stack") || !p.atBoundary() && p.openWord()) {
			continue
		}
		n := noun(p.Words(start, p.Pos))
		return len(n) > 0 && n.behaviour() && !n.verbal() && (p.AtPause() || p.At("with", "to") || p.At("for") && n.holds("front end"))
	})
}

func (p *parser) openWord() bool { return p.atOpenWord() && p.Word(p.Peek(0)) }

// resumes reports whether a link and then a closed clause begin here.
func (p *parser) resumes() bool {
	return p.Ahead(func() bool {
		if !p.Separator() && !p.Accept("with") && !p.At("without") {
			return false
		}
		p.Skip("with", "determiner")
		return slices.ContainsFunc(append(p.closedRules(), p.bareService), func(rule func() bool) bool {
			return p.Ahead(func() bool { return rule() && p.atBoundary() })
		})
	})
}

// recordsResume reports whether words that are surely the request begin here: a name for the project that leads to its
// records, or an entity with its fields or its owner.
func (p *parser) recordsResume() bool {
	return p.Ahead(func() bool { return p.Sees("article") && p.bareService() && p.At("for") }) || p.Ahead(func() bool {
		if !p.Separator() && !p.Word("for", ":", "-") {
			return false
		}
		p.Accept("each", "determiner")
		n, found := p.entityName()
		if found && p.Peek(-len(n)-1) == "each" && p.repeated(n) && p.Sees("belongs") {
			return true
		}
		return found && objection(n, true, true) == nil && (n.plural() || p.At("has")) && p.Word("(", "with", "has", "have") && p.fieldsAhead()
	})
}

// do adds a step to the present clause. It returns true, so that it can end a chain of parsers.
func (p *parser) do(when phase, run func(*model) error) bool {
	p.Memory.steps = append(p.Memory.steps, step{when, run})
	return true
}

// fail makes the present clause unmet, though its other steps still run.
func (p *parser) fail(err error) {
	p.do(phaseWishes, func(*model) error { return err })
}

// atBoundary reports whether a clause may end here.
func (p *parser) atBoundary() bool {
	endsName := is("service word", p.Peek(-1)) || is("cli", p.Peek(-1)) ||
		(p.Peek(-1) == "service" || is("app", p.Peek(-1))) && !p.Sees("thing", "keeper")
	return p.AtPause() || p.Sees("boundary", "courtesy") || endsName && p.Sees("record", "from")
}
