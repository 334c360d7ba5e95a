package goal

import (
	"errors"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// projectName holds what the words around a topic said.
type projectName struct{ service, app, kept, hasTopic bool }

// projectWord accepts one of the words that stand around a topic: "FastAPI", "REST", "read-only", "app".
func (p *parser) projectWord(name *projectName) bool {
	needs := longestProvable(p)
	isLogin := slices.Contains(strings.Fields(needs), string(blueprint.NeedLogin))
	switch {
	case max(p.Span("front end"), p.Span("kind"), p.Span("feature")) > max(p.Span("provable"), p.Span("service")), p.pluralNoun():
		return false
	case isLogin && !p.Sees("login adjective") && !p.Ahead(func() bool { return p.Accept("provable") && p.Sees("service", "app") }):
		return false // "login attempts"
	case p.Span("provable") == 1 && p.Sees("stack word") && name.hasTopic && !p.isTechnology():
		return false
	case p.At("crud"):
		name.kept = true
		p.do(phaseWishes, func(m *model) error {
			for _, e := range m.resources() {
				m.needOf(blueprint.NeedEntity, e, "")
			}
			return nil
		})
	case p.Sees("read only"):
		without, _ := p.Value("read only")
		return p.forbid(strings.Fields(without), nil)
	case p.Span("provable") > p.Span("service") && !p.Sees("keeper") && !p.Sees("ambiguous"):
		p.Accept("provable")
		p.provableNouns()
		name.service = name.service || strings.Contains(needs, "kind:")
		p.Try(func() bool { return p.Word("and", "/", ",") && p.Sees("our stack", "stack word") && p.Sees("provable") }) // "Express + TypeScript API"
		return p.prove(needs, nil)
	}
	if p.isCLI && p.At("crud", "json") {
		return p.Word("crud")
	}
	if p.Accept("service") {
		name.service = true
		return p.prove(string(blueprint.NeedService), nil)
	}
	return p.Try(func() bool {
		thing := p.Sees("thing")
		if !p.Accept("app") || thing && !p.atBoundary() {
			return false
		}
		name.app = true
		return p.do(phaseWishes, func(m *model) error { m.need(blueprint.Need{Kind: needProject}); return nil })
	})
}

func (p *parser) projectWords(name *projectName) {
	for n := 0; n < lookahead && (p.projectWord(name) || !p.Sees("domain", "thing", "front end", "feature") && p.Accept("plain")); {
		n++
		p.Try(func() bool { return p.Word("/", ",") && p.Peek(-2) != "api" && is("plain", p.Peek(-2)) })
	}
}

// bareService accepts a name for the project that has no topic: "a FastAPI REST service".
func (p *parser) bareService() bool {
	var name projectName
	p.Accept("determiner")
	name.hasTopic = true // there is none to come, so a word such as "go" must show by itself what it is
	p.projectWords(&name)
	return name.service || name.app
}

// topic accepts a name for the project: "a small bookstore inventory API", "task tracking".
func (p *parser) topic() bool {
	if p.Sees("filler") && !p.Sees("thing") || p.Span("record") > p.Span("domain") && (len(p.clauses) > 0 || !p.Ahead(p.keeperOrService)) {
		return false
	}
	var name projectName
	start := p.Pos
	p.Accept("determiner")
	p.projectWords(&name)
	var nouns []noun
	if !name.service && !name.app || !p.recordVerb() && !p.Sees("boundary") {
		p.topicNouns(&nouns)
	}
	before := p.Pos
	name.hasTopic = true
	p.projectWords(&name)
	if len(nouns) == 0 {
		return name.service || name.app
	}
	last, kept := stripKeepers(nouns[len(nouns)-1])
	if nouns[len(nouns)-1] = last; p.Pos == before && !kept && (last.plural() || len(p.clauses) > 0 || !p.entitiesAhead()) && (!name.service || !last.plural() && !last.endsIn("thing", "domain")) {
		return false
	}
	if p.lead == leadVerb || !kept && !name.service && !name.app && is("command", nouns[0][0]) && p.projectNamed() || p.lead == leadWith && len(p.Memory.focus) > 0 {
		return false
	}
	if namesOtherStack(p.Words(start, p.Pos)) {
		return p.do(phaseTopics, func(m *model) error { return m.losePurpose(errors.New(otherStack)) })
	}
	p.takeTopics(nouns, kept || name.kept, name.service)
	return true
}

// takeTopics makes the nouns of a project's name its topics, and accepts the fields of the first.
func (p *parser) takeTopics(nouns []noun, kept, isService bool) {
	isLate := p.hasFields || len(p.Memory.focus) > 0 && !p.Memory.focus[0].topic
	p.Memory.focus = nil
	for _, n := range nouns {
		s := &subject{noun: n, topic: true, kept: kept, late: isLate && !isService, heads: len(nouns) == 1 && !p.repeated(n) && !p.At("with"), isLabel: p.At(":", "-")}
		p.Memory.focus = append(p.Memory.focus, s)
		p.do(phaseTopics, func(m *model) error { return m.resolveTopic(s) })
	}
	p.Memory.focus = p.Memory.focus[:1]
	isColumn := p.Token(0).EndsLine && is("field", p.Peek(1)) && p.Token(2).EndsLine && p.Token(4).EndsLine // one word on each line
	p.Try(func() bool { return (p.At("(", ":", "-") || isColumn) && p.fieldBlock(p.Memory.focus, styleLoose) })
}

func (p *parser) keeperOrService() bool { return p.Accept("record") && p.Sees("keeper", "service") }

// topicNouns accepts "books" or, before a word for a service, "books and authors".
func (p *parser) topicNouns(nouns *[]noun) {
	one := func() bool {
		var n noun
		for len(n) <= maxNounWords && !p.Ahead(func() bool { return p.projectWord(&projectName{hasTopic: true}) }) && (len(n) == 0 || !p.atBoundary()) {
			parts, found := p.nameWord()
			if !found {
				break
			}
			n = append(n, parts...)
		}
		if len(n) > 0 {
			*nouns = append(*nouns, n)
		}
		return len(n) > 0
	}
	if !one() {
		return
	}
	first := (*nouns)[0]
	if !p.Try(func() bool {
		return p.lead == leadNone && first.endsIn("thing") && p.Word("and", "/") && one() && (p.Sees("service", "app") || (*nouns)[1].endsIn("keeper"))
	}) {
		*nouns = (*nouns)[:1]
	}
}

// stripKeepers turns "expense tracker" into "expense", and reports whether it did.
func stripKeepers(n noun) (noun, bool) {
	kept := false
	for len(n) > 1 && is("keeper", n.head()) && !is("selective", n[len(n)-2]) && !is("domain", n...) && !is("thing", n.singular()...) {
		n, kept = n[:len(n)-1], true
	}
	if kept && n.endsIn("record kind") && !n.endsIn("thing") {
		n = append(slices.Clone(n), "record")
	}
	return n, kept || len(n) > 1 && is("domain", n...) && is("keeper", n.head())
}

// schema accepts "this schema" and its kin.
func (p *parser) schema() bool {
	p.Accept("from")
	p.Accept("each table")
	pointed := p.Accept("pointer") || p.Accept("determiner")
	p.Skip("pointer")
	var name noun
	if !p.Sees("schema") && p.At("sqlite") {
		p.Pos++
		p.prove("technology:sqlite", nil)
	} else if !p.Sees("schema") && pointed {
		name, _ = p.noun("schema")
	}
	sure, found := p.Value("schema")
	if !found || sure == "" && !pointed || len(name) > 0 && (sure == "" || name.behaviour()) {
		return false
	}
	p.Skip("schema", "pointer")
	if p.At(":") {
		return false
	}
	return p.do(phaseWishes, func(m *model) error {
		if m.spec == nil {
			return errNoSchema
		}
		m.need(blueprint.Need{Kind: needProject})
		for _, e := range m.resources() {
			m.needOf(blueprint.NeedEntity, e, "")
		}
		return nil
	})
}

// called accepts the project's title.
func (p *parser) called() bool {
	if !p.Accept("called") || p.At(stop) || len(p.Memory.focus) > 0 && !p.Memory.focus[0].topic {
		return false
	}
	start, quote := p.Pos, p.Token(0).Quote
	for p.Pos++; p.Pos-start < lookahead && !p.Done() && p.Token(0).Quote == quote && (quote > 0 || p.atOpenWord() && !p.atBoundary()); {
		p.Pos++
	}
	title := p.Source(start, p.Pos)
	return p.do(phaseWishes, func(m *model) error { m.title, m.isTitleMadeUp = title, false; return nil })
}

// heading accepts a label that asks for nothing, such as "Requirements:".
func (p *parser) heading() bool {
	if p.Pos > 0 && p.Peek(-1) != stop && !p.Ahead(func() bool { value, _ := p.Value("heading"); return value != "" }) {
		return false
	}
	thing := noun{p.Peek(0)}.endsIn("thing")
	if value, found := p.Value("heading"); !found || !p.At(":") && (value == "" || !p.At("-") || !p.Ahead(func() bool { p.Pos++; _, named := p.entityName(); return named && p.At(":", "(") })) && !p.Token(0).EndsLine {
		return false
	}
	return !thing || p.Ahead(p.projectLine) || p.ruleAfterColon() || !p.Ahead(func() bool { p.Word(":"); p.Word(stop); return p.Sees("field") && p.mostlyFields() })
}

// ruleAfterColon reports whether the cursor is at the colon of "Note: title and price are required".
func (p *parser) ruleAfterColon() bool {
	return p.Ahead(func() bool {
		isColon := p.Word(":")
		p.Word(stop)
		return isColon && p.ruleSubject()
	})
}

// projectLine accepts a colon and a few words that end in one for a project: "Title: Kiln firing service".
func (p *parser) projectLine() bool {
	if !p.Word(":") {
		return false
	}
	for n := 0; n <= maxNounWords && !p.AtPause(); {
		n++
		p.Pos++
	}
	return p.At(stop) && (is("service", p.Peek(-1)) || is("app", p.Peek(-1)) || is("cli", p.Peek(-1)))
}
