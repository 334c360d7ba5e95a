package goal

import (
	"errors"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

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
