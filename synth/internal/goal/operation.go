package goal

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

func errNotServed(e *entity, op blueprint.Operation) error {
	return fmt.Errorf("the goal also rules out the %s operation of %s", op, e.Plural)
}

// objects accepts the entities that a wish is about: "the books and authors".
func (p *parser) objects(nouns *[]noun) bool {
	const most = 12 // many rules try this at every comma
	first, start := true, len(*nouns)
	return p.List(func() bool {
		if len(*nouns)-start == most || !first && p.clauseAhead() {
			return false
		}
		p.Accept("determiner", "each")
		if p.Accept("container") {
			p.Accept("determiner")
		}
		p.Skip("particular")
		n, found := p.objectName()
		if found = found && (!n.behaviour() || is("thing", n.singular()...)); found {
			*nouns, first = append(*nouns, n), false
		}
		return found
	})
}

func (p *parser) objectName() (noun, bool) {
	if p.At("service") && p.Peek(-1) == "crud" || p.Sees("service", "provable", "app", "query") && !p.Sees("thing") && (!p.At("routes") || p.Peek(-1) == "crud") {
		return nil, false
	}
	n, found := p.noun("operation noun", "deletes", "the list", "service word", "read only", "query link")
	return withoutRecords(n), found
}

// introduce makes entities of the objects of a verb, unless they are entities already.
func (p *parser) introduce(nouns []noun) {
	for _, n := range nouns {
		if is("generic", n.singular()...) && len(p.Memory.focus) > 0 {
			continue
		}
		s := &subject{noun: n}
		p.do(phaseListed, func(m *model) error {
			if n.plural() && len(m.entities) == 0 && m.adopt(s, true) == nil {
				s.entity.listed = true
			}
			return nil
		})
		p.do(phaseTopics, func(m *model) error {
			if len(n) > 1 && n.head() == "service" && m.find(n[:len(n)-1]) != nil && m.named(n) == nil {
				m.find(n[:len(n)-1]).long = n.name() // "add a vending machine service"
			}
			if s.entity = m.find(n); s.entity != nil || !n.plural() && !n.endsIn("thing") && !s.described {
				return nil
			}
			return m.adopt(s, false)
		})
		p.Memory.focus = []*subject{s}
	}
}

func (p *parser) operationList(ops *[]string) bool {
	return p.List(func() bool {
		p.Word("to")
		word, length := p.Peek(0), p.Span("operation")
		op, found := "", false
		if length <= max(p.Span("cli command"), p.Span("transition")) {
			op, found = p.command()
		}
		if !found {
			if op, found = p.Value("operation"); p.isCLI && length == 1 && is("alias", word) && (len(*ops) > 0 || p.lead != leadNone) {
				op = "command " + op + " " + word
			}
		}
		if !found && (len(*ops) > 0 || p.Peek(1) == "," || p.Peek(1) == "/" || is("operation noun", p.Peek(1))) {
			op, found = p.Value("method")
		}
		if !found && p.verbAhead(len(*ops) > 0) {
			op, found = "verb "+word, p.Word(word)
		}
		if found {
			*ops = append(*ops, op)
			p.Accept("by id")
		}
		return found
	})
}

// operations accepts "add, edit and delete books", and "books can be deleted".
func (p *parser) operations() bool {
	var ops []string
	var nouns []noun
	if p.Try(func() bool { return p.objects(&nouns) && p.Accept("can be") && p.operationList(&ops) }) {
		return p.serve(ops, nouns)
	}
	ops, nouns = nil, nil
	first := p.Peek(0)
	if is("article", p.Peek(-1)) && hasSuffix(first, "ing") || !p.operationList(&ops) {
		return false
	}
	named := p.Accept("operation noun", "command noun")
	if len(ops) == 1 && !named && (first == "create" && p.lead == leadNone && len(p.clauses) == 0 || participle(first) && first != "done") {
		return false
	}
	if !p.Try(func() bool { return p.Accept("one of them", "everywhere") && (p.atBoundary() || p.Sees("by id")) }) {
		p.Try(func() bool { p.Word("for", "of", "on"); return p.objects(&nouns) })
	}
	if len(ops) == 1 && first == "add" && (p.lead == leadNone && len(nouns) > 0 && !nouns[0].endsIn("thing") && !p.isCLI || !p.atBoundary()) {
		return false
	}
	if len(ops) == 1 && len(nouns) == 1 && p.lead == leadWith && len(p.Memory.focus) > 0 && !p.Memory.focus[0].topic && !p.repeated(nouns[0]) && !is("generic", nouns[0].singular()...) {
		return false // "with read receipts"
	}
	if len(nouns) > 0 {
		p.asides()
	}
	p.Accept("by id")
	p.introduce(nouns)
	return p.serve(ops, nouns)
}

func (p *parser) serve(ops []string, nouns []noun) bool {
	return p.do(phaseWishes, func(m *model) error {
		if len(nouns) == 1 && m.find(nouns[0]) == nil && strings.Contains(ops[len(ops)-1], string(blueprint.Update)) {
			if e := m.holderOfAll([]fieldMention{{name: nouns[0]}}); e != nil {
				m.needOf(blueprint.NeedField, e, e.field(nouns[0]).Name)
				return m.serve(e, ops)
			}
		}
		return m.each(nouns, func(e *entity) error { return m.serve(e, ops) })
	})
}

func (m *model) serve(e *entity, ops []string) error {
	for _, op := range ops {
		if strings.Contains(op, " ") {
			if err := m.offer(e, op); err != nil {
				return err
			}
			continue
		}
		m.keepsRecords = m.keepsRecords || op == string(blueprint.Create)
		if !e.Serves(blueprint.Operation(op)) {
			return errNotServed(e, blueprint.Operation(op))
		}
		m.need(blueprint.Need{Kind: blueprint.NeedOperation, Entity: e.Name, Name: op})
	}
	return nil
}

// onlyOperations accepts "only create and list" and "GET and POST only", which leave out the others.
func (p *parser) onlyOperations() bool {
	var ops []string
	isOnly := p.Accept("only")
	if !p.operationList(&ops) {
		return false
	}
	p.Accept("operation noun", "command noun")
	if !p.Word("only") && !isOnly || !p.AtPause() || slices.ContainsFunc(ops, func(op string) bool { return strings.Contains(op, " ") }) {
		return false
	}
	if participle(p.Peek(-1)) {
		return p.serve(ops, nil) // "cannot be deleted, only updated"
	}
	var others []string
	for _, op := range []blueprint.Operation{blueprint.Create, blueprint.Update, blueprint.Delete} {
		if !slices.Contains(ops, string(op)) {
			others = append(others, string(op))
		}
	}
	return p.serve(ops, nil) && p.forbid(others, nil)
}
