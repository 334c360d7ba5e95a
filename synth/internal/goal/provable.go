package goal

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// provable accepts a technology or a quality that the stack can prove: "Pydantic v2", "pagination for books".
func (p *parser) provable() bool {
	if p.pluralNoun() {
		return false
	}
	for n := 0; n < maxNounWords && p.Span("provable") < 2 && p.Accept("determiner", "plain", "thorough"); {
		n++
	}
	isTechnology := p.isTechnology()
	needs, found := p.Value("provable")
	if !found || !isTechnology {
		return false
	}
	for n := 0; n < maxNounWords && !perEntity(needs) && p.Sees("provable") && !p.Sees("boundary"); n++ { // "pytest unit tests"
		p.prove(needs, nil)
		needs, _ = p.Value("provable")
	}
	p.provableNouns()
	var nouns []noun
	if !p.Accept("everywhere") && perEntity(needs) {
		p.Try(func() bool {
			return (p.Word("for", "on", "of") || is("absent row", p.Peek(-1))) && p.objects(&nouns) && p.AtPause() && !p.At("(", ":") ||
				p.Peek(-1) == "crud" && p.objects(&nouns)
		})
		if needs == string(blueprint.NeedEntity) {
			p.introduce(nouns)
		}
	} else {
		p.Try(func() bool { return p.Word("for", "as") && p.Accept("technical purpose") && p.atBoundary() })
	}
	return p.prove(needs, nouns)
}

// provableNouns accepts the "based" of "SQLite based", and leaves that of "based on SQLite".
func (p *parser) provableNouns() {
	for n := 0; n < maxNounWords && p.Span("provable noun") >= p.Span("with") && p.Accept("provable noun"); {
		n++
	}
}

func perEntity(needs string) bool {
	return slices.Contains([]blueprint.NeedKind{blueprint.NeedEntity, blueprint.NeedValidation, blueprint.NeedPagination}, blueprint.NeedKind(needs))
}

// prove adds needs in the form that the vocabulary gives them.
func (p *parser) prove(needs string, nouns []noun) bool {
	if perEntity(needs) {
		return p.do(phaseWishes, func(m *model) error {
			return m.each(nouns, func(e *entity) error {
				if needs != string(blueprint.NeedPagination) || e.Serves(blueprint.List) {
					m.needOf(blueprint.NeedKind(needs), e, "")
					return nil
				}
				return errNotServed(e, blueprint.List)
			})
		})
	}
	return p.do(phaseDescribed, func(m *model) error {
		for need := range strings.FieldsSeq(needs) {
			kind, name, _ := strings.Cut(need, ":")
			if noted := m.note(kind, strings.ReplaceAll(name, "_", " ")); noted.Kind != "" {
				m.need(noted)
			}
		}
		return nil
	})
}
