package goal

import (
	"cmp"
	"errors"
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

// mark accepts "mark tasks as done", which asks for a flag or a status that can be updated.
func (p *parser) mark() bool {
	var nouns []noun
	isPassive := p.Try(func() bool {
		return (p.Sees("can be") || p.objects(&nouns)) && p.Accept("can be") && p.Sees("mark", "marked state")
	})
	if !isPassive {
		nouns = nil
	}
	if !p.Accept("mark") && !isPassive {
		return false
	}
	if !isPassive && !p.Accept("one of them") && !p.At("as") && !p.Sees("marked state") && !participle(p.Peek(0)) {
		p.Accept("determiner")
		n, found := p.noun("marked state")
		if nouns = append(nouns, n); !found {
			return false
		}
	}
	p.Word("as")
	p.Word("a")
	from := p.Pos
	if !p.Accept("marked state") && !p.openWord() {
		return false
	}
	state := noun(slices.Concat(p.Tokens[from].Parts, p.Words(from+1, p.Pos)))
	if state.behaviour() {
		return false
	}
	if state.name() == "favourites" || state.name() == "favorites" {
		state = state.singular()
	}
	p.Accept("or not")
	reopens := p.Try(func() bool { return p.Separator() && p.Accept("undone") })
	focus := p.Memory.focus
	return p.do(phaseRules, func(m *model) error {
		if len(nouns) == 0 && len(focus) == 1 && focus[0].entity != nil {
			nouns = []noun{nounOf(focus[0].entity.Name)}
		}
		return m.each(nouns, func(e *entity) error {
			err := m.mark(e, state.name())
			if err == nil && reopens && m.kind == blueprint.KindCLI {
				return m.transition(e, "reopen", "-"+state.name())
			}
			return err
		})
	})
}

func (m *model) mark(e *entity, state string) error {
	if meaning, _ := lookup("marked state", state); m.kind == blueprint.KindCLI && meaning == "done" {
		return errors.Join(m.transition(e, "complete", state), m.transition(e, "done", state))
	} else if m.kind == blueprint.KindCLI {
		return m.transition(e, "mark-"+strings.ReplaceAll(state, "_", "-"), state)
	}
	if _, _, err := m.state(e, state); err != nil {
		return err
	}
	return m.serve(e, []string{string(blueprint.Update)})
}

// state returns the flag or the choice that holds a state, and its value then. A flag is added if there is neither.
func (m *model) state(e *entity, state string) (*blueprint.Field, any, error) {
	meaning, _ := lookup("marked state", state)
	means := func(word string) bool {
		word = strings.TrimPrefix(strings.ToLower(word), "is_")
		other, _ := lookup("marked state", word)
		return word == state || meaning != "" && other == meaning
	}
	name := state
	flags := slices.DeleteFunc(slices.Clone(e.Fields), func(f blueprint.Field) bool { return f.Type != blueprint.Boolean || f.Default != false })
	if i := slices.IndexFunc(e.Fields, func(f blueprint.Field) bool { return means(f.Name) || slices.ContainsFunc(f.Values, means) }); i >= 0 {
		name = e.Fields[i].Name
	} else if meaning == "done" && len(flags) == 1 && is("accomplished", flags[0].Name) {
		name = flags[0].Name
	} else if err := m.setField(e, name, []trait{{aspect: aspectType, text: "boolean"}}); err != nil {
		return nil, nil, err
	}
	f := cmp.Or(e.Field(name), e.field(nounOf(name)))
	m.needOf(blueprint.NeedField, e, f.Name)
	if i := slices.IndexFunc(f.Values, means); i >= 0 {
		return f, f.Values[i], nil
	} else if f.Type != blueprint.Boolean {
		return nil, nil, fmt.Errorf("the %s of %s is neither a flag nor a choice", name, e.Plural)
	}
	return f, true, nil
}

// negation accepts "without auth", "no delete endpoint" and "orders cannot be deleted".
func (p *parser) negation() bool {
	var nouns []noun
	var ops []string
	if p.Try(func() bool {
		return (p.Sees("cannot") || p.objects(&nouns)) && p.Accept("cannot") && (p.Word("be", "get") || participle(p.Peek(0))) && p.operationList(&ops)
	}) {
		return p.forbid(ops, nouns)
	}
	manner, found := p.Value("no")
	if !found || !p.List(func() bool { return p.negated(manner != "") }) {
		return false
	}
	p.Skip("unneeded")
	return true
}

// notNeeded accepts "authentication is not required".
func (p *parser) notNeeded() bool {
	return !p.Sees("field") && p.List(func() bool { return p.negated(true) }) && p.Accept("not needed")
}

// negated accepts one thing that is not wanted. If it is merely unneeded, it does no harm for the project to have it.
func (p *parser) negated(unneeded bool) bool {
	p.Accept("determiner")
	var ops []string
	var nouns []noun
	switch feature, _ := lookupEnding("feature", noun{p.Peek(0)}.singular()); {
	case p.Accept("auth"):
		p.Skip("auth", "operation noun")
		return p.prove(string(blueprint.NeedOpenAccess), nil)
	case p.operationList(&ops):
		p.Accept("operation noun", "command noun")
		if !p.Accept("everywhere", "one of them") {
			p.Try(func() bool { p.Word("for", "of", "on"); return !p.Sees("unneeded") && p.objects(&nouns) })
		}
		p.Accept("operation noun")
		return p.forbid(ops, nouns)
	case p.without(), p.Accept("absent"), unneeded && p.Accept("provable", "query", "feature"):
		return true
	case unneeded && p.Try(func() bool {
		_, found := p.noun("unneeded")
		return found && p.Peek(-2) != "," && (p.At(stop) || p.Sees("unneeded"))
	}):
		return true
	case feature != "" && feature != "this behaviour" && !p.Sees("provable"):
		p.Pos++
		return true
	}
	return false
}

// readOnly accepts "read-only" and "invoices are append-only".
func (p *parser) readOnly() bool {
	var nouns []noun
	if !p.Sees("read only") && (!p.objects(&nouns) || !p.Accept("copula") && !p.Sees("read only")) {
		return false
	}
	without, found := p.Value("read only")
	p.Accept("operation noun")
	if len(nouns) == 0 && !p.Accept("everywhere") {
		p.Try(func() bool { p.Word("access"); p.Word("for", "to"); return !p.Ahead(p.schema) && p.objects(&nouns) })
	}
	p.introduce(nouns)
	return found && p.forbid(strings.Fields(without), nouns)
}

func (p *parser) forbid(ops []string, nouns []noun) bool {
	return p.do(phaseRules, func(m *model) error {
		forbid := func(e *entity) error {
			for _, op := range ops {
				if words := strings.Fields(op); len(words) > 1 || strings.HasSuffix(op, " ") {
					if op = words[len(words)/2]; !slices.Contains(blueprint.Operations, blueprint.Operation(op)) {
						return errors.New("only the commands to add, list, show, update and delete can be left out")
					}
				}
				if e.Serves(blueprint.Operation(op)) {
					e.Without = append(e.Without, blueprint.Operation(op))
				}
				m.need(blueprint.Need{Kind: blueprint.NeedNoOperation, Entity: e.Name, Name: op})
			}
			return nil
		}
		for _, e := range m.entities {
			if e.link && len(nouns) == 0 {
				_ = forbid(e) // any fault is reported below
			}
		}
		return m.each(nouns, forbid)
	})
}
