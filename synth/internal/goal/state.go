package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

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
